"""Scale, threads and start-up"""

import json
import subprocess

import numpy as np
from harness import PROGRAM, dataset, program, read_part, scratch, seconds
from PIL import Image

HEADER = "| Measure | Figure |"


def row(title, figure):
    print(f"| {title} | {figure} |", flush=True)


def tenfold(images, labels):
    """The originals, and nine copies that are shifted by up to two pixels and have noisy ink."""
    random = np.random.default_rng(0)
    copies = [images]
    for _ in range(9):
        copy = np.roll(images, random.integers(-2, 3, 2), axis=(1, 2)).astype(np.int16)
        copy += random.integers(-20, 21, copy.shape, np.int16) * (copy > 0)
        copies.append(copy.clip(0, 255).astype(np.uint8))
    return np.concatenate(copies), np.tile(labels, 10)


def megabytes(*arguments):
    command = ["/usr/bin/time", "-f", "%M", PROGRAM, *map(str, arguments), "--quiet"]
    return int(subprocess.run(command, capture_output=True, check=True).stderr) * 1024 / 1e6


def result(*arguments):
    return json.loads(program("run", *arguments, "--json")())


def work_seconds(*arguments):
    times = [result(*arguments)["seconds"] for _ in range(5)]
    return min(time["total"] - time["read"] for time in times)


def run():
    mnist = dataset("mnist")
    (x, y), (test_x, test_y) = read_part(mnist, "train"), read_part(mnist, "t10k")
    one, ten = scratch("one.npz"), scratch("ten.npz")
    for path, (images, labels) in ((one, (x, y)), (ten, tenfold(x, y))):
        np.savez(path, x_train=images, y_train=labels, x_test=test_x, y_test=test_y)
    small, large = seconds(program("run", one)), seconds(program("run", ten), 10)
    row("MNIST, peak memory", f"{megabytes('run', mnist):.0f} MB")
    row("Ten times MNIST", f"{large:.2f} s, {large / small:.1f}x MNIST's time from the same format")
    row("Ten times MNIST, peak memory", f"{megabytes('run', ten):.0f} MB")
    row("Ten times MNIST, test accuracy", f"{100 * result(ten)['test_accuracy']:.2f}%")
    gain = work_seconds(mnist, "--threads", 1) / work_seconds(mnist, "--threads", 2)
    row("Two threads against one, reading aside", f"{gain:.2f}x")

    row("`run` on the built-in digits", f"{1000 * seconds(program('run')):.0f} ms")
    out, picture = scratch("out"), scratch("picture.png")
    row(
        "`run mnist --out`, with its report",
        f"{seconds(program('run', mnist, '--out', out)):.2f} s",
    )
    Image.fromarray(test_x[0]).save(picture)
    time = seconds(program("predict", out / "model.lp", picture))
    row("`predict` on one picture", f"{1000 * time:.0f} ms")
    row(
        "`predict` on MNIST's test set",
        f"{seconds(program('predict', out / 'model.lp', mnist)):.2f} s",
    )
