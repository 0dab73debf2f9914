"""Reading data"""

import gzip
import json
import subprocess
import sys

import numpy as np
import pandas as pd
from harness import PROGRAM, dataset, program, read_part, scratch, seconds
from PIL import Image

HEADER = "| Input | Seconds | Peer | Its seconds | Ratio | Values, MB | Peak above start-up, MB |"
PEAK = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], {}), 0)[2][2])"


def peak_megabytes(source):
    """Through a bare Python, since a child of this one would inherit its peak."""
    command = [sys.executable, "-S", "-c", PEAK, PROGRAM, "info", str(source), "--quiet"]
    return int(subprocess.check_output(command).split()[-1]) * 1024 / 1e6


def values_megabytes(about):
    if about is None:
        return 0
    size = about["rows"] * about["columns"] * (1 if about["values"] == "bytes" else 4)
    return size / 1e6 + values_megabytes(about.get("test"))


def measure(title, source, peer, job):
    """Ours is the whole `info` command; the peer's is one call in a running Python."""
    info = program("info", source, "--json")
    own, other = seconds(info), seconds(job)
    values, peak = values_megabytes(json.loads(info())), peak_megabytes(source)
    figures = f"{other / own:.1f}x | {values:.0f} | {peak - peak_megabytes('iris'):.0f}"
    print(f"| {title} | {own:.3f} | {peer} | {other:.3f} | {figures} |", flush=True)


def measure_table(title, path):
    size = path.stat().st_size / 1e6
    measure(f"{title}, {size:.0f} MB", path, "pandas", lambda: pd.read_csv(path))


def read_pictures(folder, size=None):
    pictures = (Image.open(path) for path in sorted(folder.rglob("*.*")))
    if size is None:
        return np.stack([np.asarray(picture) for picture in pictures])
    return np.stack([np.asarray(shrunk(picture, size)) for picture in pictures])


def shrunk(picture, size):
    picture.thumbnail(size)
    return picture


def run():
    mnist = dataset("mnist")
    measure(
        "MNIST, gzipped IDX",
        mnist,
        "gzip, NumPy",
        lambda: (read_part(mnist, "train"), read_part(mnist, "t10k")),
    )
    table, packed = scratch("mnist.csv"), scratch("mnist.csv.gz")
    program("export", mnist, "--out", table)()
    measure_table("MNIST as CSV", table)
    packed.write_bytes(gzip.compress(table.read_bytes(), 1))
    measure_table("The same, gzipped", packed)

    random = np.random.default_rng(0)
    floats = pd.DataFrame(random.normal(size=(100_000, 50))).add_prefix("x")
    for title, frame in (("Floats in full as CSV", floats), ("To 4 decimals", floats.round(4))):
        frame.to_csv(scratch("floats.csv"), index=False)
        measure_table(title, scratch("floats.csv"))

    archive, small, large = scratch("mnist.npz"), scratch("small"), scratch("large")
    images, labels = read_part(mnist, "t10k")
    np.savez(archive, x=images, y=labels)
    program("export", archive, "--format", "folders", "--out", small)()
    measure("10,000 PNG files of 28x28", small, "Pillow", lambda: read_pictures(small))
    large.mkdir()
    for i in range(200):
        noise = Image.fromarray(random.integers(0, 256, (150, 200, 3), np.uint8))
        noise.resize((1600, 1200), Image.BICUBIC).save(large / f"{i}.jpg")
    measure("200 JPEG files of 1600x1200", large, "Pillow", lambda: read_pictures(large, (32, 32)))
