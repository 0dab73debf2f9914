"""Folders of pictures, and zip archives of them."""

import io
import os
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from formats import assert_loads, loaded, write, write_picture, write_pictures
from labelling import Server
from picture_files import png16_bytes
from PIL import Image, ImageDraw
from support import answer, read_csv

RANDOM = np.random.default_rng(0)
GREY = RANDOM.integers(0, 256, (6, 8), np.uint8)


def write_tree(*paths):
    for path in paths:
        write_picture(path, RANDOM.integers(0, 256, (6, 8)))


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


def test_class_folders_are_found_at_their_depth(labelprop):
    write_tree("d/x/y/ant/0.png", "d/x/y/bee/0.png", "d/x/y/bee/old/1.png", "d/x/unlabeled/0.png")
    assert loaded(labelprop, "d")["y"].tolist() == ["", "ant", "bee", "bee"]
    assert "deeper folders, such as x/y/bee/old," in labelprop("info", "d").stderr


def test_unlabelled_pictures_beside_the_parts_join_the_pool(labelprop):
    write_tree(*(f"d/all/{part}/{label}/0.png" for part in ("train", "test") for label in "ab"))
    write_tree("d/all/unlabelled/0.png", "d/all/masks/0.png", "d/all/val/a/0.png", "d/loose.png")
    got = loaded(labelprop, "d")
    assert got["y_train"].tolist() == ["a", "b", "", ""] and got["y_test"].tolist() == ["a", "b"]
    notes = labelprop("info", "d").stderr
    assert "2 unlabelled files" in notes and "left out: all/masks, all/val" in notes
    write_tree("e/train/a/0.png", "e/train/b/0.png", "e/unlabelled/0.png")
    got = loaded(labelprop, "e")
    assert got["file_names"].tolist() == ["a/0.png", "b/0.png", "../unlabelled/0.png"]
    labelprop("select", "e", "--answers", "a.csv", "--budget", 3)
    answer("a.csv", "pqr")
    assert loaded(labelprop, "e", "--answers", "a.csv")["y"].tolist() == list("pqr")
    write_tree("e/val/b/0.png", "e/samples/0.png")
    assert loaded(labelprop, "e")["y_test"].tolist() == ["b"]


def test_folders_keep_their_case(labelprop):
    labels = ["A", "Ant", "a", "ant"]
    write_pictures("d", [GREY] * 4, labels)
    assert_loads(labelprop, ["d"], [GREY] * 4, labels)


def test_a_few_bad_pictures_are_skipped_and_listed(labelprop):
    write_pictures("d", [GREY + row for row in range(6)], "aaabbb")
    write("d/a/empty.jpg", b"")
    write("d/a/cut.png", Path("d/a/0000.png").read_bytes()[:60])
    write("d/c/photo.HEIC", bytes(400))
    Path("d/gone.png").symlink_to("nowhere")
    assert_loads(labelprop, ["d"], [GREY + row for row in range(6)], "aaabbb")
    info = labelprop.json("info", "d")
    causes = {bad["file"]: bad["cause"] for bad in info["unreadable"]}
    assert list(causes) == ["a/cut.png", "a/empty.jpg", "c/photo.HEIC", "gone.png"]
    assert causes["a/empty.jpg"] == "the file is empty" and "HEIC" in causes["c/photo.HEIC"]
    assert [c["label"] for c in info["classes"]] == ["a", "b"]
    done = labelprop("info", "d")
    assert "4 of its pictures cannot be read" in done.stderr and "a/empty.jpg: the" in done.stdout
    in_order = write("labels.txt", "label\n" + "\n".join("pqrXXstuXX"))
    assert loaded(labelprop, "d", "--labels", in_order)["y"].tolist() == list("pqrstu")


def test_mostly_bad_pictures_are_refused(labelprop):
    write_tree("d/good.png")
    for name in "ab":
        write(f"d/{name}.png", bytes(400))
    message = labelprop.error("info", "d")
    assert "2 of its 3 pictures" in message and "d/a.png: not a picture" in message


def test_names_that_are_not_utf8_survive_every_output(labelprop):
    raw = os.fsdecode(b"caf\xe9")
    write_tree(*(f"d/{label}/{raw}-{row}.png" for label in (raw, "thé") for row in range(4)))
    labelprop("select", "d", "--answers", "a.csv", "--budget", 4)
    answer("a.csv", "xxxxyyyy")
    labelprop("run", "d", "--answers", "a.csv", "--out", "out")
    assert read_csv("out/labels.csv")[0]["file"] == "caf%E9/caf%E9-0.png"
    assert "caf%E9" in Path("out/report.html").read_text(encoding="utf-8")
    assert "thé/caf%E9-0.png" in labelprop.json("predict", "out/model.lp", "d")["files"]
    labelprop("export", "d", "--labels", "out/labels.csv", "--format", "folders", "--out", "sorted")
    assert len(list(Path("sorted").glob(f"*/*{raw}-*.png"))) == 8


@pytest.mark.parametrize("parts", [[""], ["train", "test"]])
@pytest.mark.parametrize("root", [("d",), (".", "d")], ids=["contents", "folder"])
def test_a_zip_is_its_folder(labelprop, parts, root):
    write_tree(*(f"d/{part}/{c}/{row}.png" for part in parts for c in "aé" for row in range(5)))
    write_tree("d/unlabelled/0.png", "d/__MACOSX/a/0.png")
    write(f"d/{parts[0]}/a/empty.png", b"")
    np.save("d/notes.npy", GREY)
    shutil.make_archive("z", "zip", *root)
    np.testing.assert_equal(loaded(labelprop, "z.zip"), loaded(labelprop, "d"))
    with open("z.zip", "rb") as piped:
        assert labelprop.json("info", "-", stdin=piped) == labelprop.json("info", "d")
    results = []
    for name, source in (("folder", "d"), ("zip", "z.zip")):
        labelprop("run", source, "--budget", 4, "--out", name)
        labelprop("export", source, "--format", "folders", "--out", f"{name}/sorted")
        files = [Path(name, "labels.csv"), *sorted(Path(name).glob("sorted/**/*.png"))]
        results.append([path.read_bytes() for path in files])
        results[-1].append(labelprop("predict", f"{name}/model.lp", source).stdout)
    assert results[0] == results[1] and len(results[0]) > 12


def test_a_zip_from_windows_with_a_damaged_member(labelprop):
    picture = Path(write_picture("a.png", GREY)).read_bytes()
    with zipfile.ZipFile("z.zip", "w") as archive:
        for name in ("d\\ant\\0.png", "d\\ant\\1.png", "d\\bee\\0.png"):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, picture)
    write("z.zip", Path("z.zip").read_bytes().replace(b"IDAT", b"IDAX", 1))
    assert_loads(labelprop, ["z.zip"], [GREY, GREY], ["ant", "bee"])


def test_the_page_shows_any_picture_in_its_own_shape(labelprop):
    large = GREY.repeat(20, 0).repeat(30, 1)
    write_picture("d/0.tif", large)
    write("d/1.png", png16_bytes(large.astype(int) * 257))
    for row in range(2, 6):
        write_picture(f"d/{row}.jpg", large + row)
    with Server(shutil.make_archive("z", "zip", "d"), "--answers", "a.csv", "--budget", 2) as page:
        assert page.open_rows() and page.call("pool")["kind"] == "photos"
        photos = [page.request(f"/photo?{page.query}&with=[{row},1024]")[1] for row in range(3)]
    for photo in photos[:2]:
        shown = Image.open(io.BytesIO(photo))
        assert shown.format == "PNG" and (np.array(shown) == large).all()
    assert photos[2] == Path("d/2.jpg").read_bytes()


def write_crop(path, height, width):
    """A bright ellipse that touches every edge."""
    crop = Image.new("L", (width, height), 20)
    ImageDraw.Draw(crop).ellipse((0, 0, width - 1, height - 1), 200)
    write_picture(path, np.array(crop) + RANDOM.integers(0, 10, (height, width)))


def test_crops_keep_their_shape_and_their_size_counts(labelprop):
    for row, side in enumerate(RANDOM.integers(18, 23, 20)):
        write_crop(f"d/large/{row}.png", 4 * side, 4 * side)
        write_crop(f"d/rod/{row}.png", side, 4 * side)
        write_crop(f"d/small/{row}.png", side, side)
    ink = loaded(labelprop, "d")["x"].reshape(3, 20, 32, 32) > 110
    heights, widths = ink.any(3).sum(2), ink.any(2).sum(2)
    assert abs(widths[1] / heights[1] - 4).max() < 0.7 and (widths[2] < 0.6 * widths[0]).all()
    labelprop("run", "d", "--budget", 9, "--out", "out")
    for text in (
        Path("out/labels.csv").read_text(),
        labelprop("predict", "out/model.lp", "d").stdout,
    ):
        labels = [line.split(",")[1] for line in text.split()[1:]]
        assert labels == ["large"] * 20 + ["rod"] * 20 + ["small"] * 20


def test_photographs_of_mixed_sizes_fill_the_frame(labelprop):
    colours = RANDOM.integers(0, 256, (12, 3))
    sizes = [(90, 120), (240, 160), (100, 100)] * 4
    write_pictures("d", [np.full((*size, 3), c) for size, c in zip(sizes, colours, strict=True)])
    assert (loaded(labelprop, "d")["x"] == colours[:, None, None]).all()
