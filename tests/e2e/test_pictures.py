"""PNG and JPEG files, and folders of them."""

from pathlib import Path

import numpy as np
import pytest
from formats import assert_loads, loaded, write, write_picture, write_pictures
from PIL import Image, ImageOps

RANDOM = np.random.default_rng(0)
GREY = RANDOM.integers(0, 256, (6, 8), np.uint8)
COLOUR = RANDOM.integers(0, 256, (6, 8, 3), np.uint8)


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA"])
def test_grey_is_grey_however_it_is_stored(labelprop, mode):
    assert_loads(labelprop, [write_picture("a.png", GREY, mode)], [GREY])


def test_other_depths_and_palettes(labelprop):
    Image.fromarray(GREY.astype(np.uint16) * 257).save("deep.png")
    assert_loads(labelprop, ["deep.png"], [GREY])
    write_picture("bits.png", (GREY > 127) * 255, "1")
    assert_loads(labelprop, ["bits.png"], [(GREY > 127) * 255])
    write_picture("palette.png", COLOUR, "P")
    assert_loads(labelprop, ["palette.png"], [np.array(Image.open("palette.png").convert("RGB"))])


@pytest.mark.parametrize(("ink", "shown"), [(0, 255 - GREY), (255, GREY)])
def test_ink_on_a_transparent_ground_stays_visible(labelprop, ink, shown):
    write_picture("a.png", np.dstack([np.full((6, 8, 3), ink), GREY]))
    assert_loads(labelprop, ["a.png"], [shown])


@pytest.mark.parametrize(
    ("mode", "orientation"), [*(("RGB", code) for code in range(1, 9)), ("L", 6), ("CMYK", 1)]
)
def test_a_jpeg_is_what_a_viewer_shows(labelprop, mode, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    write_picture("a.jpg", COLOUR, mode, exif=exif)
    shown = ImageOps.exif_transpose(Image.open("a.jpg")).convert("L" if mode == "L" else "RGB")
    np.testing.assert_allclose(loaded(labelprop, "a.jpg")["x"][0] * 1.0, np.array(shown), atol=1)


def test_a_folder_as_it_really_is(labelprop):
    write_picture("d/cat/b.PNG", GREY)
    write_picture("d/cat/more/a", GREY.repeat(3, 0).repeat(2, 1), format="PNG")
    write_picture("d/Dog/9.png", 255 - GREY)
    write_picture("d/loose.jpg", GREY // 2, format="PNG")
    write_picture("d/.cache/copy.png", GREY)
    for stray in (".DS_Store", "cat/Thumbs.db", "cat/._b.PNG", "train.txt"):
        write(f"d/{stray}", b"\0\1")
    Path("d/cat/loop").symlink_to("..")
    x, y = [255 - GREY, GREY, GREY, GREY // 2], ["Dog", "cat", "cat", ""]
    assert_loads(labelprop, ["d/"], x, y)
    names = loaded(labelprop, "d")["file_names"].tolist()
    assert names == ["Dog/9.png", "cat/b.PNG", "cat/more/a", "loose.jpg"]
    notes = labelprop("info", "d").stderr
    assert "4 of its files are not pictures" in notes and "labels: Dog, cat" in notes
    assert "1 of its pictures are brought to 6x8" in notes


def test_size_and_colour(labelprop):
    write_pictures("d", [np.full((300, 400), 9)] * 20 + [np.full((300, 400, 3), [200, 100, 0])])
    x = loaded(labelprop, "d")["x"]
    assert x.shape == (21, 24, 32, 3) and (x[0] == 9).all() and (x[-1] == [200, 100, 0]).all()
    x = loaded(labelprop, "d", "--size", "5x7", "--grey")["x"]
    assert x.shape == (21, 5, 7) and abs(x[-1] - 118.5).max() < 1
    assert "smaller --size" in labelprop.error("info", "d", "--size", "600x600")


def test_train_and_test_folders_are_parts_unless_train_is_a_class(labelprop):
    write_pictures("d/train", [GREY, GREY], "ab")
    write_pictures("d/test", [GREY.repeat(2, 0)], "b")
    got = loaded(labelprop, "d")
    assert got["y_train"].tolist() == ["a", "b"] and got["y_test"].tolist() == ["b"]
    assert got["x_test"].tolist() == [GREY.tolist()]
    write_pictures("vehicles", [GREY, GREY], ["bus", "train"])
    assert_loads(labelprop, ["vehicles"], [GREY, GREY], ["bus", "train"])


def test_no_output_joins_the_pool_or_replaces_a_picture(labelprop):
    write_pictures("d", RANDOM.integers(0, 256, (12, 6, 8)))
    labelprop("select", "d", "--answers", "d/answers.csv", "--budget", 3)
    assert labelprop.json("info", "d")["rows"] == 12
    before = Path("d/0003.png").read_bytes()
    assert "is an input" in labelprop.error("export", "d", "--format", "npz", "--out", "d/0003.png")
    assert Path("d/0003.png").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("a.tif", "TIFF", "cannot read TIFF"),
        ("a.jpg", "GIF", "cannot read GIF"),
        ("a.HEIC", None, "cannot read HEIC"),
        ("a.png", None, "not a PNG or JPEG"),
        ("a.png", "PNG", "cut short"),
        ("a.jpg", "JPEG", "cut short"),
    ],
)
def test_a_picture_that_cannot_be_read_is_an_error(labelprop, name, kind, cause):
    write_pictures("d", [GREY] * 3)
    path = write(f"d/{name}", b"\0" * 400)
    if kind:
        write_picture(path, RANDOM.integers(0, 256, (50, 50)), format=kind)
    write(path, path.read_bytes()[:-200])
    message = labelprop.error("info", "d")
    assert f"d/{name}" in message and cause in message


def test_a_claim_of_too_many_pixels_is_refused(labelprop):
    content = bytearray(Path(write_picture("a.jpg", GREY)).read_bytes())
    at = content.index(b"\xff\xc0") + 5
    content[at : at + 4] = b"\xf0\x00\xf0\x00"
    assert "past the limit" in labelprop.error("info", write("a.jpg", content))
