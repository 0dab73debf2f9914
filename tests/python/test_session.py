"""Session, load, and what a notebook shows of them."""

import base64
import gc
import json
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import labelprop
import nbformat
import numpy as np
import pandas as pd
import pytest
from labelprop import _library
from nbclient import NotebookClient

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
DIGITS = labelprop.read("digits")
TRUTH = DIGITS.labels


def answered(count=50, **options):
    session = labelprop.Session(DIGITS, **options)
    rows = session.ask(count)
    session.answer_all(rows, TRUTH[rows])
    return session, rows


def test_a_dataframes_job_is_the_programs_on_its_file(customers, program):
    table, truth = customers
    table.to_csv("table.csv", index=False)
    session = labelprop.Session(table, answers="answers.csv", seed=3)
    for row in session.ask(12):
        session.answer(row, truth[row])
    program("select", "table.csv", "--answers", "own.csv", "--budget", 12, "--seed", 3)
    assert pd.read_csv("own.csv").row.tolist() == [q.row for q in session.questions()]

    program("run", "table.csv", "--answers", "answers.csv", "--seed", 3, "--out", "out")
    result, expected = session.result(), pd.read_csv("out/labels.csv")
    assert result["label"].tolist() == expected.label.tolist()
    assert result["source"].tolist() == expected.source.tolist()
    assert np.allclose(result["confidence"], expected.confidence, atol=1e-3)
    assert bytes(result.model) == Path("out/model.lp").read_bytes()
    assert np.mean(labelprop.load("out/model.lp").predict(table) == truth) > 0.95


def test_answers_follow_their_rows(customers):
    table, truth = customers
    first = labelprop.Session(table)
    first.answer_all([4, 9], truth[[4, 9]])
    first.save("answers.csv")
    again = labelprop.Session(table[::-1], "answers.csv")
    assert {(q.row, q.label) for q in again.questions()} == {(295, truth[4]), (290, truth[9])}


def test_a_later_round_prepares_nothing(monkeypatch):
    stages, callback = [], _library.Call.callback

    def listening(call, kind, function, failure=None):
        def heard(*arguments):
            if len(arguments) == 3:
                stages.append(_library.text(arguments[1]))
            return function(*arguments)

        return callback(call, kind, heard, failure)

    monkeypatch.setattr(_library.Call, "callback", listening)
    session, _ = answered(20)
    preparing = {s for s in stages if re.search("features|neighbours", s)}
    assert len(preparing) >= 2
    stages.clear()
    session.answer_all(rows := session.ask(10), TRUTH[rows])
    session.result()
    assert not preparing & set(stages)


def test_undo_split_and_members():
    session = labelprop.Session(DIGITS, budget=10)
    rows = session.ask()
    members = [session.members(row) for row in rows]
    assert sorted(sum(members, list(rows))) == list(range(len(DIGITS)))
    assert len(session.members(rows[0], 4)) == 4
    parts = session.split(rows[0])
    assert len(parts) > 1 and set(parts) <= set(members[0])
    assert session.pending() == rows[1:] + parts
    assert session.undo() == [rows[0], *parts] and session.pending() == rows
    session.answer(rows[1], 7)
    session.rename(7, "seven")
    assert session.questions()[1] == (rows[1], "seven", "train")
    session.answer(rows[1], np.nan)
    assert session.pending() == rows


def test_find_doubts_and_audit():
    session, rows = answered()
    assert set(TRUTH[session.find("4", 5)]) == {"4"}
    session.undo()
    sample = session.audit(40)
    session.answer_all(sample, TRUTH[sample])
    result = session.result()
    assert result.audit["low"] < np.mean(result["label"] == TRUTH) < result.audit["high"]
    assert result.model.classes[result.probabilities.argmax(1)].tolist() == result["label"].tolist()
    slip = next(row for row in rows if TRUTH[row] == "0")
    session.answer(slip, "1")
    assert session.doubts()[0][:3] == (slip, "1", "0")


def test_a_model_outlives_its_session_and_pickles():
    model = answered()[0].result().model
    gc.collect()
    labels = pickle.loads(pickle.dumps(model)).predict(DIGITS.test.values)
    assert np.mean(labels == DIGITS.test.labels) > 0.95
    assert labels.tolist() == model.predict("digits").tolist()


def test_mistakes_change_nothing():
    session, rows = answered(5)
    before = session.questions()
    for mistake in (
        lambda: session.answer(len(DIGITS), "a"),
        lambda: session.answer(-1, "a"),
        lambda: session.answer_all([0, 1], ["a"]),
        lambda: session.answer_all([0, rows[0]], ["a", "a"]),
        lambda: session.data.fields(len(DIGITS)),
        lambda: session.page(),
        lambda: labelprop.Session(DIGITS, budget=-1),
    ):
        with pytest.raises(ValueError):
            mistake()
    assert session.questions() == before


def test_ctrl_c_stops_a_long_call_and_the_session_goes_on():
    script = """if 1:
        import labelprop, numpy, os, signal, threading
        session = labelprop.Session(numpy.random.default_rng(0).random((400000, 50)), threads=1)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            session.ask(5000)
        finally:
            session.answer(7, "a")
            print(len(session.questions()))
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (-signal.SIGINT, "1\n")
    assert "Exception ignored" not in done.stderr


def test_questions_are_drawn_and_text_stays_text():
    drawn = labelprop.Session(DIGITS).ask(6)._repr_html_()
    assert base64.b64decode(re.search('base64,(.*)"', drawn)[1]).startswith(b"\x89PNG")
    table = pd.DataFrame({"<i>": np.linspace(0, 1, 30), "kind": ["<script>", "b"] * 15})
    drawn = labelprop.Session(table).show([0])._repr_html_()
    assert "<th>&lt;i&gt;</th>" in drawn and "<td>&lt;script&gt;</td>" in drawn


def test_the_page_works_on_the_same_session():
    session = labelprop.Session(DIGITS, "answers.csv")
    get = build_opener(ProxyHandler({})).open
    with session.page(["cat", "dog"]) as page:
        assert session.page() is page and b"<html" in get(page.url).read()
        row = session.pending()[0]
        answer = json.dumps([{"row": row, "label": "dog", "was": None}])
        get(page.url.replace("/?", "/answers?"), answer.encode())
        assert session.questions()[0] == (row, "dog", "train")
    with pytest.raises(URLError):
        get(page.url)


def test_the_example_notebook_runs():
    notebook = nbformat.read(Path(__file__).parents[2] / "examples/labelling.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=300).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    html = "".join(data.get("text/html", "") for data in shown)
    assert "<img" in html and "Open the labelling page" in html
