"""What the benchmark suites share: data, and timing the program beside its peers."""

import gzip
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LABELPROP", str(ROOT / "build" / "labelprop"))
DATA = Path(os.environ.get("LABELPROP_DATA", ROOT / "datasets"))
SCRATCH = tempfile.TemporaryDirectory()


def dataset(name):
    """The folder of a data set, which must be there."""
    for folder in (DATA / name, Path("/usr/share/datasets") / name):
        if folder.exists():
            return folder
    sys.exit(f"bench: {DATA / name} is missing; see datasets/README.md")


def scratch(name):
    return Path(SCRATCH.name) / name


def read_idx(path):
    content = gzip.decompress(Path(path).read_bytes())
    shape = np.frombuffer(content, ">u4", content[3], 4)
    return np.frombuffer(content, np.uint8, offset=4 + 4 * len(shape)).reshape(shape)


def read_part(folder, part):
    """The images and labels of "train" or "t10k"."""
    images = read_idx(folder / f"{part}-images-idx3-ubyte.gz")
    return images, read_idx(folder / f"{part}-labels-idx1-ubyte.gz")


def seconds(job, budget=3.0):
    """The best of up to five tries, within about `budget` seconds."""
    times = []
    while len(times) < 5 and sum(times) < budget:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def program(*arguments, **environment):
    """A job that runs the whole command and returns what it printed."""
    command = [PROGRAM, *map(str, arguments), "--quiet"]
    env = {**os.environ, **environment}
    return lambda: subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout


def compare(title, ours, peers):
    """Prints a row for `ours` and the fastest of `peers`, which maps names to jobs or seconds."""
    own = seconds(ours)
    times = {name: seconds(job) if callable(job) else job for name, job in peers.items()}
    name = min(times, key=times.get)
    ratio = times[name] / own
    print(f"| {title} | {own:.3f} | {name} | {times[name]:.3f} | {ratio:.1f}x |", flush=True)
