"""`info` and `export`, and what a fault while writing leaves behind."""

import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from formats import loaded, write, write_picture, write_pictures
from support import PROGRAM, digits, read_csv

IMAGES, LABELS = digits()


def tree(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_info_says_how_data_was_understood(labelprop):
    about = labelprop.json("info", "digits")
    assert (about["rows"], about["shape"], about["test"]["rows"]) == (1347, [8, 8, 1], 450)
    assert [entry["label"] for entry in about["classes"]] == list("0123456789")
    assert sum(entry["rows"] for entry in about["classes"]) == about["labelled"] == 1347
    write("t.csv", 'id,width,Class\n7,1.5,"a\x1b[2J"\n8,2,\n')
    text = " ".join(labelprop("info", "t.csv").stdout.split())
    for part in ("Rows 2", "id id, left out", "Label column Class", "Labelled 1", "0 1.5 a [2J"):
        assert part in text
    write_picture("a.png", np.tril(np.full((12, 12), 255), -6))
    assert labelprop("info", "a.png").stdout.splitlines()[-1].startswith("@@@@@")


@pytest.mark.parametrize("kind", ["csv", "npz", "idx", "folders"])
def test_an_export_is_read_back_as_it_was(labelprop, kind):
    y = np.sort(LABELS[:40])
    arrays = {"x_train": IMAGES[:40], "y_train": y, "x_test": IMAGES[40:50], "y_test": y[:10]}
    np.savez("source.npz", **arrays)
    labelprop("export", "source.npz", "--format", kind, "--out", "new/copy")
    got = loaded(labelprop, "new/copy", "--shape", "8x8")
    assert {name: got[name].tolist() for name in arrays} == {
        name: array.tolist() for name, array in arrays.items()
    }


@pytest.mark.parametrize("kind", ["csv", "idx"])
def test_floats_and_missing_labels_survive(labelprop, kind):
    x = np.random.default_rng(0).normal(size=(9, 3)) * [1e-9, 1e9, 1] + [0, 0, 1e8]
    np.savez("source.npz", x=x, y=[0, 300, -1] * 3)
    before = loaded(labelprop, "source.npz")
    labelprop("export", "source.npz", "--format", kind, "--out", "copy")
    after = loaded(labelprop, "copy")
    assert after["y"].tolist() == [0, 300, -1] * 3
    np.testing.assert_allclose(after["x"] - [0, 0, 1e8], before["x"] - [0, 0, 1e8], 1e-7, 0)


def test_a_table_goes_back_with_its_own_columns(labelprop):
    rows = [f"s{i},note,{i % 2 * 100 + i / 10:g},{i * 1000000}" for i in range(20)]
    write("t.csv", "\n".join(["id,remark,a,b", *rows]))
    write("a.csv", "row,label\n0,low\n19,high\n")
    labelprop("run", "t.csv", "--answers", "a.csv", "--out", "o")
    labelprop("export", "t.csv", "--labels", "o/labels.csv", "--out", "done.csv")
    labels = [",".join(line[1:4]) for line in read_csv("o/labels.csv", dict_rows=False)]
    expected = [f"{a},{b}" for a, b in zip(["id,remark,a,b", *rows], labels, strict=True)]
    assert Path("done.csv").read_text().splitlines() == expected
    labelprop("export", "t.csv", "--answers", "a.csv", "--format", "idx", "--out", "idx")
    names = {row["number"]: row["label"] for row in read_csv("idx/class-names.csv")}
    codes = loaded(labelprop, "idx")["y"]
    assert [names.get(str(code)) for code in codes] == ["low", *[None] * 18, "high"]


def test_pictures_go_back_as_the_files_they_were(labelprop):
    for i, name in enumerate(["a/1.jpg", "b/1.jpg", "c.png", "d.png"]):
        write_picture(f"d/{name}", np.full((90, 90), i * 50))
    write("y.csv", "file,label\nb/1.jpg,cat\na/1.jpg,cat\nc.png,../up\n")
    labelprop("export", "d", "--labels", "y.csv", "--format", "folders", "--out", "sorted")
    names = ["cat/1.jpg", "cat/1-1.jpg", "%2E.%2Fup/c.png", "unlabelled/d.png"]
    originals = [content for _, content in sorted(tree("d").items())]
    assert tree("sorted") == {Path("sorted", n): c for n, c in zip(names, originals, strict=True)}


def test_an_export_never_touches_its_source(labelprop):
    write("t.csv", "a,label\n1,x\n")
    Path("link.csv").symlink_to("t.csv")
    write_pictures("d", IMAGES[:2], "ab")
    before = tree()
    assert "is an input" in labelprop.error("export", "t.csv", "--out", "link.csv")
    with open("t.csv") as file:
        assert "is an input" in labelprop.error("export", "-", "--out", "t.csv", stdin=file)
    assert "inside" in labelprop.error("export", "d", "--format", "folders", "--out", "d/new/x")
    assert "already exists" in labelprop.error("export", "t.csv", "--format", "idx", "--out", "d")
    assert tree() == before


def fill_disk():
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


@pytest.mark.parametrize(
    "command",
    [
        "run digits --out o",
        "export digits --out o/labels.csv",
        "export digits --format idx --out n",
    ],
)
def test_a_full_disk_leaves_earlier_outputs_whole(labelprop, command):
    labelprop("run", "iris", "--out", "o")
    before = tree()
    assert "cannot write" in labelprop.error(*command.split(), preexec_fn=fill_disk)
    assert tree() == before and os.listdir() == ["o"]


def test_a_read_only_folder_or_file_is_left_alone(labelprop):
    labelprop("run", "iris", "--out", "o")
    before = tree()
    # Root writes anywhere unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if prefix and (not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode):
        pytest.skip("cannot give up root's rights")
    for path in ("o", "o/labels.csv"):
        os.chmod(path, 0o555)
        done = subprocess.run([*prefix, PROGRAM, "run", "--out", "o"], capture_output=True)
        os.chmod(path, 0o755)
        assert done.returncode == 1 and b"cannot write: Permission denied" in done.stderr
        assert tree() == before


def test_a_closed_pipe_leaves_whole_outputs(labelprop):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([PROGRAM, "run", "iris", "--out", "o"], stdout=writer)
    os.close(writer)
    assert done.returncode != 0 and len(read_csv("o/labels.csv")) == 150
    assert len(labelprop("predict", "o/model.lp", "iris").stdout.splitlines()) == 151


def has_open_output(process):
    try:
        targets = [os.readlink(link) for link in Path(f"/proc/{process.pid}/fd").iterdir()]
    except OSError:
        return False
    return any(target.startswith(os.path.abspath("o")) for target in targets)


@pytest.mark.parametrize("target", [["o/old.csv"], ["o/new", "--format", "folders"]])
def test_an_interruption_leaves_earlier_outputs_and_no_litter(labelprop, target):
    np.save("x.npy", np.random.default_rng(0).random((20_000, 8, 8), np.float32))
    write("o/old.csv", "earlier")
    with subprocess.Popen([PROGRAM, "export", "x.npy", "--out", *target]) as process:
        while not (has_open_output(process) or len(os.listdir("o")) > 1):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert os.listdir("o") == ["old.csv"] and Path("o/old.csv").read_text() == "earlier"
