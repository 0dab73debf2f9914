"""Other sizes and shapes"""

import numpy as np
from bench_pipeline import scaled, tutorial_pipeline, tutorial_steps
from harness import compare, dataset, program, read_part, scratch, seconds
from threadpoolctl import threadpool_limits

RANDOM = np.random.default_rng(0)


def blobs(rows, columns, classes):
    labels = RANDOM.integers(classes, size=rows)
    centres = RANDOM.normal(size=(classes, columns)) * 8 / np.sqrt(columns)
    return (centres[labels] + RANDOM.normal(size=(rows, columns))).astype(np.float32), labels


def coloured(images):
    """At 64x64, each in a colour of its own."""
    large = np.pad(images, ((0, 0), (2, 2), (2, 2))).repeat(2, axis=1).repeat(2, axis=2)
    tints = RANDOM.uniform(0.3, 1, (len(images), 1, 1, 3)).astype(np.float32)
    return (large[..., None] * tints).astype(np.uint8)


def inputs():
    x, y = read_part(dataset("mnist"), "train")
    yield "200 images", x[:200], y[:200], 50
    yield "60,000 images as floats", (x / np.float32(256)), y, 50
    yield "10,000 colour images of 64x64", coloured(x[:10000]), y[:10000], 50
    yield "20,000 images, budget 2,000", x[:20000], y[:20000], 2000
    yield "600,000 rows of 5 columns", *blobs(600000, 5, 10), 50
    yield "10,000 rows of 5,000 columns", *blobs(10000, 5000, 10), 50
    yield "50,000 rows of 64 columns, 100 classes, budget 300", *blobs(50000, 64, 100), 300


def run():
    path = scratch("data.npz")
    for title, x, y, budget in inputs():
        np.savez(path, x_train=x, y_train=y)

        def peer(budget=budget):
            saved = np.load(path)
            x = saved["x_train"]
            rows = scaled(x) if x.dtype == np.uint8 else x.reshape(len(x), -1)
            tutorial_steps(rows, saved["y_train"], budget).predict(rows)

        compare(title, program("run", path, "--budget", budget), {"scikit-learn, tutorial": peer})

    mnist = dataset("mnist")
    peer = {"scikit-learn, tutorial": seconds(lambda: tutorial_pipeline(mnist))}
    compare("MNIST, AVX2 only", program("run", mnist, LABELPROP_KERNELS="avx2"), peer)
    with threadpool_limits(1):
        peer = {"scikit-learn, one thread": seconds(lambda: tutorial_pipeline(mnist))}
    compare("MNIST, one thread", program("run", mnist, "--threads", 1), peer)
