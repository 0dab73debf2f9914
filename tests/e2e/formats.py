"""Writers of every format, for the tests of reading."""

import struct
from pathlib import Path

import numpy as np
from PIL import Image

IDX_TYPES = {"u1": 0x08, "i1": 0x09, "i2": 0x0B, "i4": 0x0C, "f4": 0x0D, "f8": 0x0E}


def idx_bytes(array, kind="u1"):
    array = np.asarray(array).astype(">" + kind)
    header = struct.pack(f">HBB{array.ndim}I", 0, IDX_TYPES[kind], array.ndim, *array.shape)
    return header + array.tobytes()


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def table_text(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def write_picture(path, pixels, mode=None, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image = Image.fromarray(np.asarray(pixels, dtype=np.uint8))
    (image.convert(mode) if mode else image).save(path, **options)
    return path


def write_pictures(folder, images, labels=None):
    """Rows keep their order if the labels are sorted."""
    for row, image in enumerate(images):
        write_picture(f"{folder}/{'' if labels is None else labels[row]}/{row:04}.png", image)


def loaded(labelprop, *arguments, **options):
    """The arrays that the program makes of some DATA."""
    labelprop("export", *arguments, "--out", "loaded.npz", **options)
    with np.load("loaded.npz") as arrays:
        return dict(arrays)


def assert_loads(labelprop, arguments, x, y=None, **options):
    arrays = loaded(labelprop, *arguments, **options)
    np.testing.assert_array_equal(arrays["x"], np.asarray(x).astype(arrays["x"].dtype))
    np.testing.assert_allclose(arrays["x"], x, rtol=1e-7)
    assert ("y" in arrays) == (y is not None)
    assert y is None or list(map(str, arrays["y"])) == list(map(str, y))
