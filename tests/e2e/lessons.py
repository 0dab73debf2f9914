"""Runs the commands of docs/clustering.md. As a script, it redraws that page's pictures."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from support import PROGRAM, ROOT

PAGE = (ROOT / "docs" / "clustering.md").read_text()
FOLDER = ROOT / "docs" / "clustering"
WIDTH = 900


def landscape():
    """Stands in for a photograph: hills under a sunset."""
    y, x = np.mgrid[0:1:120j, 0:1.6:192j][..., None]
    pixels = (1 - y) * [50, 80, 170] + y * [330, 150, 20]
    pixels += np.exp(-((x - 1.1) ** 2 + (y - 0.42) ** 2) / 0.02) * [130, 130, 60]
    for i, colour in enumerate(([110, 70, 120], [50, 100, 100], [40, 110, 40])):
        depth = y - 0.55 - 0.14 * i - 0.06 * np.sin((4 + i) * x + 2 * i)
        pixels = np.where(depth > 0, (1.2 - 2 * depth) * colour, pixels)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def run(folder):
    landscape().save(folder / "photo.png")
    commands = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))
    env = {**os.environ, "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", commands], cwd=folder, env=env, check=True)


def side_by_side(plots):
    parts, left, top, bottom = [], 0, 0, 0
    for plot in plots:
        width, height = map(float, re.search(r"viewBox='0 0 (\S+) (\S+)'", plot).groups())
        if left + width > WIDTH:
            left, top = 0, bottom
        parts.append(f"<g transform='translate({left} {top})'>{plot}</g>\n")
        left, bottom = left + width, max(bottom, top + height)
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {bottom}'>"
        f"<rect width='100%' height='100%' fill='white'/>\n{''.join(parts)}</svg>\n"
    )


def pictures(folder):
    """NAME.svg has the plots of NAME/report.html; other pictures are the commands' own files."""
    for name in re.findall(r"\]\(clustering/(.*?)\)", PAGE):
        if name.endswith(".svg"):
            report = (folder / name[:-4] / "report.html").read_text()
            yield (
                name,
                side_by_side(
                    re.findall(r"(?<!'narrow'>)<svg.*?</svg>", report, re.DOTALL)
                ).encode(),
            )
        else:
            yield name, (folder / name).read_bytes()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(Path(scratch))
        for name, content in pictures(Path(scratch)):
            (FOLDER / name).write_bytes(content)
