"""`label` without a browser: the server's guards, the answers file's safety, the terminal."""

import json
import os
import pty
import re
import resource
import socket
import subprocess
import termios
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import numpy as np
import pytest
from formats import write_pictures
from labelling import Server, saved
from PIL import Image
from support import PROGRAM, read_csv, write_csv

JOB = ("digits", "--no-labels", "--answers", "a.csv")
AT_ONCE = ("--select", "random")  # It does not follow the answers.


@pytest.fixture
def server(labelprop):
    with Server(*JOB, *AT_ONCE) as running:
        running.rows = running.open_rows()
        yield running


def test_the_server_listens_on_loopback_alone(server):
    listening = [
        fields[1]
        for name in ("tcp", "tcp6")
        if Path(f"/proc/net/{name}").exists()
        for fields in map(str.split, Path(f"/proc/net/{name}").read_text().splitlines())
        if fields[1].endswith(f":{server.port:04X}") and fields[3] == "0A"
    ]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_a_request_needs_the_token_and_the_pages_own_host_and_origin(server):
    body = json.dumps([{"row": server.rows[0], "was": None, "label": "x"}])
    target = f"/answers?{server.query}"
    for path in ("/", "/state", "/labels.csv", "/?token=", f"/?{server.query[:-1]}x"):
        assert server.request(path)[0] == 403
    assert server.request("/answers", body)[0] == 403
    for host in ("example.test", f"localhost.example.test:{server.port}", "localhost:1@x"):
        assert server.request(target, body, Host=host)[0] == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        assert server.request(target, body, Origin=origin)[0] == 403
    assert saved() == {}
    assert server.request(target, body, Origin=f"http://127.0.0.1:{server.port}")[0] == 200
    with Server(*JOB) as other:
        assert other.query != server.query and len(other.query) > 32
        other.open_rows()


def test_no_file_is_served_and_bad_requests_change_nothing(server):
    for path in ("/a.csv", "/../a.csv", "/%2e%2e/a.csv", os.path.abspath("a.csv")):
        assert server.request(f"{path}?{server.query}")[0] == 404
    for query in (
        'photo?with="a.csv"',
        "photo?with=[0,99]",
        "pictures?with=[-1]",
        "fields?with=[1347]",
    ):
        assert server.request(f"/{query}&{server.query}")[0] == 400
    target = f"/answers?{server.query}"
    assert server.request(target, "", **{"Content-Length": str(2**21)})[0] == 413
    valid = json.dumps([{"row": 0, "was": None, "label": "x"}]).encode()
    with pytest.raises((OSError, HTTPException)):
        server.request(target, iter([b" " * 2**21, valid]))
    for body in ("", "[", "[1]", '[{"row": 1347, "was": null, "label": "x"}]', '[{"row": 1}]'):
        assert server.request(target, body)[0] == 400
    assert "longer than" in server.answer(0, "x" * 256, status=409)
    assert server.call("undo", {})["changed"] == []
    for path, body in (("list", {"dots": [9999]}), ("list", {"rows": [-1]}), ("rename", {})):
        server.call(path, body, status=400)
    assert saved() == {}


def test_a_port_in_use_is_named(labelprop):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: Address" in labelprop.error("label", *JOB, "--port", port)


@pytest.mark.parametrize("count", [1, 7, 23])
def test_a_kill_loses_no_acknowledged_answer_and_the_same_command_resumes(server, count):
    acknowledged, enough = {}, threading.Event()

    def answer_all():
        with suppress(OSError, HTTPException):
            for row in server.rows[:-1]:
                server.answer(row, f"class {row}")
                acknowledged[row] = f"class {row}"
                if len(acknowledged) == count:
                    enough.set()

    with ThreadPoolExecutor() as threads:
        threads.submit(answer_all)
        assert enough.wait(60)
        server.kill()
    assert acknowledged.items() <= saved().items()
    with Server(*JOB) as again:
        assert again.open_rows() == [row for row in server.rows if row not in saved()]


def test_a_full_disk_refuses_the_answer_and_keeps_the_file(server):
    server.answer(server.rows[0], "kept")
    before = Path("a.csv").read_bytes()
    _, hard = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (100, hard))
    assert "cannot write" in server.answer(server.rows[1], "late", status=500)
    assert Path("a.csv").read_bytes() == before and os.listdir() == ["a.csv"]
    assert server.open_rows() == server.rows[1:]
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (hard, hard))
    server.answer(server.rows[1], "late")
    assert list(saved().values()) == ["kept", "late"]


def test_processes_that_write_at_once_keep_each_others_work(labelprop, server):
    with Server(*JOB) as other, ThreadPoolExecutor(5) as threads:
        other.open_rows()
        audit = threads.submit(labelprop, "select", *JOB, "--audit", 9)
        list(threads.map(lambda i: (server, other)[i % 2].answer(server.rows[i], "x"), range(40)))
        audit.result()
        assert saved() == dict.fromkeys(server.rows[:40], "x") and len(saved("purpose")) == 59
        assert "'x' elsewhere" in other.answer(server.rows[0], "y", status=409)


def test_undo_spares_an_answer_that_was_changed_since(server):
    server.answer(server.rows[1], "earlier")
    server.answer(server.rows[0], "mine")
    with Server(*JOB) as other:
        other.open_rows()
        other.answer(server.rows[0], "theirs", was="mine")
    assert "'theirs'" in server.call("undo", {}, status=409)
    assert server.call("undo", {})["changed"] == [server.rows[1]]


def test_a_spreadsheets_stale_save_is_merged_and_told(server):
    a, b, c, d = server.rows[:4]
    server.answer(a, "old")
    sheet = [{**line, "remark": f"about {line['row']}"} for line in read_csv("a.csv")]
    server.answer(b, "page")
    sheet[0]["label"], sheet[2]["label"] = "edited", "sheet"
    write_csv("a.csv", sheet[::-1])
    notes = server.answer(d, "later")["notes"]
    assert saved() == {a: "edited", b: "page", c: "sheet", d: "later"}
    assert saved("remark")[b] == f"about {b}"
    assert "from 'old' to 'edited'" in notes[0] and "without 1 of the answers" in notes[1]
    write_csv("a.csv", sheet)
    server.call("state")
    assert saved() == {a: "edited", b: "page", c: "sheet", d: "later"}


def test_a_file_that_was_spoilt_meanwhile_is_left_alone(server):
    Path("a.csv").write_text("row,label\nseven,x\n")
    assert "line 2" in server.answer(server.rows[0], "y", status=409)
    assert Path("a.csv").read_text() == "row,label\nseven,x\n"
    Path("a.csv").write_text("row,label\n7,x\n")


def test_a_pipe_gives_an_answer_a_line_and_resumes(labelprop):
    command = ("label", *JOB, "--terminal", "--budget", 5)
    assert "▀" in labelprop(*command, input="=1+1\r\n\n <b> \n").stdout
    rows = list(saved("purpose"))
    assert saved() == {rows[0]: "'=1+1", rows[2]: "<b>"}
    result = labelprop.json(*command, input="b\nc\nd")
    assert (result["answered"], result["open"]) == (5, 0)
    assert [saved()[row] for row in rows] == ["'=1+1", "b", "<b>", "c", "d"]
    assert labelprop.json("run", *JOB)["classes"] == ["<b>", "=1+1", "b", "c", "d"]


class Terminal:
    def __init__(self, *arguments):
        self.master, self.slave = pty.openpty()
        self.process = subprocess.Popen(
            [PROGRAM, "label", *arguments, "--terminal"], stdin=self.slave, stdout=subprocess.PIPE
        )
        self.press("")

    def press(self, keys):
        """Returns the row that is asked about next, or None."""
        os.write(self.master, keys.encode())
        screen = b""
        while not screen.endswith(b"\n> "):
            piece = self.process.stdout.read1()
            assert piece, screen
            screen += piece
        self.screen = screen.decode()
        asked = re.search(r"Row (\d+)", self.screen)
        self.row = asked and int(asked[1])
        return self.row


def test_the_terminal_has_the_pages_keys(labelprop):
    terminal = Terminal(*JOB, "--budget", "4")
    rows = list(saved("purpose"))
    assert terminal.row == rows[0] and "▀" in terminal.screen
    assert terminal.press("\x1b[A") == rows[0]
    assert terminal.press("cax\x7ft\n\n") == rows[1]
    assert terminal.press("1") == rows[2]
    assert saved() == {rows[0]: "cat", rows[1]: "cat"}
    assert terminal.press("\x7f") == rows[1] and saved() == {rows[0]: "cat"}
    assert terminal.press(" ") == rows[2]
    assert terminal.press("\nbär\n\n") == rows[3]
    assert terminal.press("/") == list(saved("purpose"))[4]
    assert [terminal.press(key) for key in "122"][-1] is None and "rows  bär" in terminal.screen
    doubted = terminal.press("!")
    terminal.press("cats\n\n")
    assert saved()[doubted] == "cats"
    kept = terminal.row
    terminal.press(" ")
    assert saved("purpose")[kept] == "confirmed"
    terminal.press("~ca\t\nBÄR\n")
    assert saved()[doubted] == "bär"
    assert terminal.press("+") == list(saved("purpose"))[7]
    audited = terminal.press("#")
    assert saved("purpose")[audited] == "audit"
    os.write(terminal.master, b"\x03")
    assert b"Answers" in terminal.process.communicate()[0] and terminal.process.returncode == 0
    assert termios.tcgetattr(terminal.slave)[3] & termios.ECHO


def test_a_larger_budget_asks_more_while_questions_are_open(labelprop):
    for budget in (5, 8):
        assert (
            labelprop.json("label", *JOB, "--terminal", "--budget", budget, input="")["open"]
            == budget
        )


def test_a_digit_is_no_key_while_it_begins_a_name(labelprop):
    with Server(*JOB, "--classes", "1, 2,12,junk") as server:
        server.open_rows()
        assert server.call("state")["keys"] == {"2": "2"}


def test_the_contact_sheet_is_drawn_from_the_pictures_files(labelprop):
    stripes = np.tile(np.array([0, 255], np.uint8), (12, 120, 80))
    write_pictures("photos", stripes // np.arange(1, 13, dtype=np.uint8)[:, None, None] | 1)
    labelprop("select", "photos", "--answers", "a.csv", "--budget", 1)
    picture = np.array(Image.open("a.png"))[50:170, 10:170, 0]
    assert (picture[:, 1::2] > picture[:, ::2]).all()
