"""Output files: whose they are, whose they stay, and that a folder holds one run's."""

import json
import os
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from support import PROGRAM

RUN = ["labels.csv", "model.lp", "report.html", "result.json"]


def names(folder):
    return sorted(os.listdir(folder))


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def test_only_our_own_sheet_is_replaced(labelprop):
    Path("scan.png").write_bytes(b"a picture of the user's")
    labelprop("select", "iris", "--answers", "scan.csv", "--budget", 3)
    first = Path("scan-2.png").read_bytes()
    assert "scan-2.png" in labelprop("select", "iris", "--answers", "scan.csv").stdout
    assert Path("scan.png").read_bytes() == b"a picture of the user's"
    assert Path("scan-2.png").read_bytes() != first
    assert names(".") == ["scan-2.png", "scan.csv", "scan.png"]


def test_the_sheet_is_a_sound_png_as_private_as_the_answers(labelprop):
    image = pytest.importorskip("PIL.Image")
    labelprop("select", "iris", "--answers", "a.csv", "--budget", 3)
    os.chmod("a.csv", 0o600)
    labelprop("select", "iris", "--answers", "a.csv", "--budget", 3)
    assert mode("a.csv") == mode("a.png") == 0o600
    image.open("a.png").verify()


def test_group_and_mode_stay(labelprop):
    groups = {12345} if os.geteuid() == 0 else set(os.getgroups()) - {os.getegid()}
    if not groups:
        pytest.skip("the user is in one group only")
    labelprop("select", "iris", "--answers", "a.csv", "--budget", 3)
    os.chown("a.csv", -1, min(groups))
    os.chmod("a.csv", 0o660)
    labelprop("select", "iris", "--answers", "a.csv", "--budget", 3)
    assert (os.stat("a.csv").st_gid, mode("a.csv")) == (min(groups), 0o660)


def test_a_dangling_link_is_written_through(labelprop):
    os.mkdir("here")
    os.symlink("../there/table.csv", "here/link.csv")
    labelprop("export", "iris", "--out", "here/link.csv")
    assert os.path.islink("here/link.csv") and names("there") == ["table.csv"]


@pytest.mark.parametrize("command", ["run", "cluster", "classify", "sweep", "export", "select"])
def test_a_bad_out_is_found_before_the_data_is_read(labelprop, command):
    Path("file").touch()
    option = "--answers" if command == "select" else "--out"
    message = labelprop.error(command, "missing.csv", option, "file/below/x.csv")
    assert "file/below" in message and "Not a directory" in message


@pytest.mark.parametrize("out", ["x.npz", "x.csv"])
def test_a_failed_write_names_its_cause(labelprop, out):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert "File too large" in labelprop.error("export", "digits", "--out", out, preexec_fn=limit)
    assert names(".") == []


def test_an_earlier_run_leaves_nothing_behind(labelprop):
    labelprop("run", "iris", "--out", "o")
    Path("o/notes.txt").touch()
    Path("o/model.lp.99999999-1.part").touch()
    labelprop("cluster", "iris", "--clusters", "2,3", "--out", "o")
    assert names("o") == ["notes.txt", "report.html", "result.json"]


def test_a_result_that_was_edited_or_is_an_input_stays(labelprop):
    labelprop("run", "iris", "--out", "o")
    os.utime("o/model.lp", (1, 1))
    done = labelprop(
        "cluster", "iris", "--labels", "o/labels.csv", "--clusters", "2,3", "--out", "o"
    )
    assert names("o") == RUN and "model.lp is not of this run" in done.stderr


def test_a_sweeps_folder_is_refused(labelprop):
    os.mkdir("o")
    Path("o/trials.csv").touch()
    assert "trials.csv" in labelprop.error("run", "iris", "--out", "o")


def start(budget, **options):
    command = [PROGRAM, "run", "iris", "--budget", str(budget), "--out", "o", "--quiet"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)


def assert_one_run():
    assert names("o") == RUN
    assert len({os.stat(f"o/{name}").st_mtime_ns for name in RUN}) == 1
    json.loads(Path("o/result.json").read_text())


def test_runs_side_by_side_leave_the_files_of_one(labelprop):
    assert [run.wait() for run in [start(budget) for budget in range(6, 12)]] == [0] * 6
    assert_one_run()


def test_a_signal_in_the_commit_waits_for_its_end(labelprop):
    labelprop("run", "iris", "--out", "o")
    for _ in range(5):
        run = start(9)
        while run.poll() is None and names("o") == RUN:
            pass
        run.send_signal(signal.SIGTERM)
        assert run.wait() in (0, -signal.SIGTERM)
        assert_one_run()
