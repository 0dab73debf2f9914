"""Picture files: each is read as a viewer shows it."""

from pathlib import Path

import numpy as np
import pytest
from formats import assert_loads, loaded, write, write_picture, write_pictures
from picture_files import linear_profile, png16_bytes, tiff_bytes
from PIL import Image, ImageCms, ImageOps
from support import ROOT, digits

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


def test_a_claim_of_too_many_pixels_is_refused(labelprop):
    content = bytearray(Path(write_picture("a.jpg", GREY)).read_bytes())
    at = content.index(b"\xff\xc0") + 5
    content[at : at + 4] = b"\xf0\x00\xf0\x00"
    assert "past the limit" in labelprop.error("info", write("a.jpg", content))


NOISE = RANDOM.integers(0, 256, (50, 50), np.uint8)
KINDS = ["PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP", "PPM"]


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        *(("a.tif", mode, {}) for mode in ("1", "L", "LA", "P", "RGB", "RGBA", "CMYK")),
        ("a.tif", "1", {"compression": "group4"}),
        ("a.tif", "RGB", {"compression": "tiff_lzw"}),
        ("a.webp", "RGB", {"lossless": True}),
        ("a.webp", "RGB", {}),
        ("a.gif", "P", {}),
        *(("a.bmp", mode, {}) for mode in ("1", "L", "P", "RGB")),
        *(("a.pnm", mode, {"format": "PPM"}) for mode in ("1", "L", "RGB")),
    ],
)
def test_the_formats_of_scanners_and_the_web(labelprop, name, mode, options):
    shown = Image.open(write_picture(name, COLOUR, mode, **options))
    assert_loads(labelprop, [name], [np.array(shown.convert("L" if mode[0] in "1L" else "RGB"))])
    assert "first page" not in labelprop("info", name).stderr


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("P1\n# a comment\n3 1\n01 0", [[255, 0, 255]]),
        ("P2 3 1 15\n0 5\n15\n", [[0, 85, 255]]),
        ("P3\r\n1 1\r\n255\r\n1 2 3\r\n", [[[1, 2, 3]]]),
    ],
)
def test_plain_netpbm(labelprop, text, shown):
    assert_loads(labelprop, [write("a.pnm", text)], [shown])


def test_a_table_that_starts_like_a_picture_is_a_table(labelprop):
    for header in ("P1 P2", "BMI age", "GIF8 x"):
        assert_loads(labelprop, [write("t.txt", f"{header}\n5 2\n3 7\n")], [[5, 2], [3, 7]])


@pytest.mark.parametrize("layout", [{"tile": 16}, {"planes": True}, {"tile": 16, "planes": True}])
def test_tiles_and_planes(labelprop, layout):
    pixels = RANDOM.integers(0, 256, (20, 35, 3), np.uint8)
    assert_loads(labelprop, [write("a.tif", tiff_bytes(pixels, **layout))], [pixels])


DEEP = {
    "dim.png": lambda x: png16_bytes(x * 3 + 900),
    "interlaced.png": lambda x: png16_bytes(x * 257, interlaced=True),
    "12-bit.tif": lambda x: tiff_bytes(np.rint(x * 4095 / 255).astype("u2"), bits=12),
    "signed.tif": lambda x: tiff_bytes((x * 8 - 1000).astype("i2")),
    "float.tif": lambda x: tiff_bytes((x * 1e-5 + 0.02).astype("f4")),
    "double.tif": lambda x: tiff_bytes(x / 255),
    "10-bit.pgm": lambda x: b"P5 8 8 1023\n" + np.rint(x * 1023 / 255).astype(">u2").tobytes(),
}


def levels(count=40):
    """Digits from 0 to 255, of which every other one is darker."""
    return digits()[0][:count].astype(int) * 255 // 16 // (1 + np.arange(count) % 2)[:, None, None]


@pytest.mark.parametrize("name", DEEP)
def test_deep_pictures_are_their_8_bit_twins(labelprop, name):
    for row, x in enumerate(levels()):
        write(f"d/{row:02}-{name}", DEEP[name](x))
    assert_loads(labelprop, ["d"], levels())


def test_no_hot_pixel_and_no_one_picture_decides_the_range(labelprop):
    deep = levels() + 1000
    deep[:, 0, 0] = 65535
    deep[7] = 40000
    for row, x in enumerate(deep):
        write(f"d/{row:02}.png", png16_bytes(x))
    assert_loads(labelprop, ["d"], np.minimum(deep - 1000, 255))
    notes = labelprop("info", "d").stderr
    assert "1000 is taken as black and 1255 as white" in notes and "cut off in 07.png\n" in notes


def test_a_deep_picture_that_the_sample_misses(labelprop):
    write_pictures("d", [levels()[0]] * 300)
    write("d/0001.png", png16_bytes(levels()[2] + 500))
    assert (loaded(labelprop, "d")["x"][1] == levels()[2]).all()


def test_the_range_is_kept_in_the_model(labelprop):
    """Only their brightness tells these apart, so a picture's own range would not do."""
    for row in range(40):
        level = 1000 + 200 * (row % 2) + RANDOM.integers(0, 20, (8, 8))
        write(f"d/{'ab'[row % 2]}/{row:02}.png", png16_bytes(level))
    labelprop("run", "d", "--budget", 10, "--features", "raw", "--out", "out")
    for name in ("a/00", "b/01"):
        assert labelprop("predict", "out/model.lp", f"d/{name}.png").stdout.count(f",{name[0]},")


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.webp"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_every_format_is_turned_upright(labelprop, name, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    upright = Image.fromarray(COLOUR)
    upright.info["exif"] = exif.tobytes()
    write_picture(name, COLOUR, exif=exif, lossless=True)
    assert_loads(labelprop, [name], [np.array(ImageOps.exif_transpose(upright))])


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "a.webp"])
@pytest.mark.parametrize("pixels", [COLOUR, np.dstack([GREY] * 3)], ids=["colour", "grey"])
def test_a_colour_profile_is_applied(labelprop, name, pixels):
    stored = Image.open(write_picture(name, pixels, icc_profile=linear_profile(), lossless=True))
    light = np.array(stored) / 255
    shown = 255 * np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    x = loaded(labelprop, name)["x"][0] * 1.0
    np.testing.assert_allclose(x, shown if pixels is COLOUR else shown[..., 0], atol=2)


def test_srgb_and_a_damaged_profile_change_nothing(labelprop):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for profile in (srgb, linear_profile()[:150]):
        assert_loads(labelprop, [write_picture("a.tif", COLOUR, icc_profile=profile)], [COLOUR])


def test_faint_ink_and_light_ink_beside_a_speck_stay_visible(labelprop):
    write_picture("faint.png", np.dstack([np.zeros((6, 8)), GREY // 4]))
    assert_loads(labelprop, ["faint.png"], [255 - GREY // 4])
    ink, alpha = np.full((50, 50), 255), 255 * (NOISE > 200)
    ink[0, 0], alpha[0, 0] = 0, 255
    write_picture("light.png", np.dstack([ink, alpha]))
    assert_loads(labelprop, ["light.png"], [np.minimum(ink, alpha)])


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.gif", "a.webp"])
def test_further_pages_are_named(labelprop, name):
    more = [Image.fromarray(255 - GREY)]
    write_picture(name, GREY, save_all=True, append_images=more, lossless=True)
    assert_loads(labelprop, [name], [GREY])
    assert "only the first page or frame" in labelprop("info", name).stderr


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_that_is_cut_short_is_never_filled_in(labelprop, kind):
    whole = Path(write_picture("a", NOISE, format=kind)).read_bytes()
    assert "cut short" in labelprop.error("info", write("a", whole[:-200]))


@pytest.mark.parametrize("soft", [False, True])
def test_quantize_keeps_what_is_transparent(labelprop, soft):
    alpha = NOISE.T * (NOISE > 127) if soft else 255 * (NOISE > 127)
    inks = np.array([[0, 255, 0], [0, 255, 0], [200, 0, 0], [0, 0, 200]])[NOISE // 64]
    labelprop("quantize", write_picture("a.png", np.dstack([inks, alpha])), "b.png", "--colors", 2)
    got = np.array(Image.open("b.png").convert("RGBA"))
    assert (got[..., 3] == alpha).all() and (got[alpha > 0, :3] == inks[alpha > 0]).all()


def test_a_model_of_the_first_release_reads_pictures_as_that_did(labelprop):
    model = ROOT / "tests/fixtures/format-1/images-graph.lp"
    exif = Image.Exif()
    exif[0x112] = 6
    x = levels()[2]
    write_picture("d/plain.png", x, "RGB")
    write_picture("d/tagged.png", x, "RGB", exif=exif, icc_profile=linear_profile())
    write("d/dim-16.png", png16_bytes(x // 2 * 257))
    write_picture("d/dim-8.png", x // 2)
    lines = [line.split(",")[1:3] for line in labelprop("predict", model, "d").stdout.split()[1:]]
    assert lines[0] == lines[1] != lines[2] == lines[3]
