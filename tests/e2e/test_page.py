"""The labelling page, in Chromium and by keyboard alone."""

import urllib.request
from pathlib import Path

import numpy as np
import pytest
from formats import write_pictures
from labelling import Page, Server, saved, start_chromium
from selenium.webdriver import Keys
from support import digits, write_idx, write_table

IMAGES, LABELS = digits()


@pytest.fixture(scope="module")
def browser():
    with start_chromium() as chromium:
        yield chromium


@pytest.fixture
def server(labelprop):
    write_idx("bare.gz", IMAGES)
    with Server("bare.gz", "--answers", "a.csv") as running:
        yield running


@pytest.fixture
def page(browser, server):
    browser.get("about:blank")
    browser.get_log("browser")
    return Page(browser, server)


def answer(page, count):
    for _ in range(count):
        page.press(str(LABELS[page.row()]))


def test_fifty_keys_give_what_run_gives(labelprop, page):
    page.wait("document.querySelectorAll('.sample [data-drawn]').length > 3")
    answer(page, 50)
    page.settle()
    assert len(saved()) == 50 and all(saved()[row] == str(LABELS[row]) for row in saved())
    assert sum(int(rows) for rows in page.all("#classes span:last-child")) == len(IMAGES)
    labelprop("run", "bare.gz", "--answers", "a.csv", "--out", "o")
    labels, model, report = (
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link).read()
        for link in page.all(".downloads a", "href")
    )
    assert labels == Path("o/labels.csv").read_bytes()
    assert model == Path("o/model.lp").read_bytes()
    assert b"labelprop run bare.gz --answers a.csv" in report
    assert page.browser.get_log("browser") == []


def test_skip_mixed_and_undo(page):
    first = page.row()
    page.press(Keys.SPACE)
    second = page.row()
    page.press("7")
    third = page.row()
    page.press("/")
    part = page.row()
    assert saved() == {second: "7"}
    assert list(saved("purpose").items())[2] == (third, "mixed")
    assert list(saved("purpose"))[50:][0] == part and len(saved("purpose")) == 53
    for row in (third, second, first):
        page.press(Keys.BACKSPACE)
        assert page.row() == row
    page.wait("$('#saved').textContent === 'Saved'")
    assert saved() == {} and list(saved("purpose").values()) == ["train"] * 50


def test_names_stay_text_and_get_keys(page):
    names, rows = ["<b>", "=1+1", 'a "b", <img src=x>'], []
    for name in names:
        rows.append(page.row())
        page.press(name[0])
        page.press(name[1:], Keys.ENTER)
    page.settle()
    assert page.all(".chip span") == names and page.all("#view b, #classes b, img") == []
    rows.append(page.row())
    page.press("2")
    page.settle()
    assert [saved()[row] for row in rows] == ["<b>", "'=1+1", names[2], "'=1+1"]


def test_the_grid_answers_many_and_the_other_views_correct(page, server):
    rows = server.open_rows()
    page.row()
    page.press("]", Keys.SHIFT, Keys.RIGHT, Keys.RIGHT, Keys.NULL, "4", "5")
    page.settle()
    assert saved() == dict(zip(rows[:4], "4445", strict=True))

    truth = {row: str(LABELS[row]) for row in rows}
    slip = {**truth, rows[0]: str((LABELS[rows[0]] + 1) % 10)}
    server.call("answers", [{"row": r, "was": saved().get(r), "label": slip[r]} for r in rows])
    page.wait("$('#count').textContent === '50 of 50'")
    page.settle()
    page.press("!", truth[rows[0]])
    page.settle()
    assert saved() == truth

    page.press("[", Keys.RIGHT, Keys.DOWN)
    unsure = int(page.wait("$('[aria-selected=true]')?.dataset.row"))
    page.press("3")
    page.settle()
    assert unsure not in truth and saved() == {**truth, unsure: "3"}
    page.press(Keys.BACKSPACE)
    page.settle()
    assert list(saved("purpose")) == rows


def test_more_questions_and_an_audit_without_hints(page):
    answer(page, 6)
    page.press("+")
    assert page.row() == list(saved("purpose"))[50] and len(saved("purpose")) == 75
    page.press("#")
    audited = page.row()
    assert saved("purpose")[audited] == "audit" and len(page.all(".question canvas")) == 1
    answer(page, 3)
    page.settle()
    assert "from 3 random rows" in page.all("#audit")[0]


def test_another_tabs_answer_is_not_overwritten_in_silence(page, server):
    row = page.row()
    server.answer(row, "first")
    page.wait("$('.question .tag')")
    assert page.row() == row
    page.press(Keys.ENTER)
    page.press("second", Keys.ENTER)
    assert "'first'" in page.wait("$('#notices').textContent")
    assert saved() == {row: "first"}


def test_an_answer_that_cannot_be_saved_says_so_and_is_asked_again(page, server):
    row = page.row()
    page.wait("store.map")
    server.kill()
    page.press("1")
    page.wait("$('#notices').textContent.includes('Not saved') && !store.unsaved.length")
    assert page.all("#count") == ["0 of 50"]
    page.press(Keys.SPACE)
    assert page.row() == row


def test_a_tables_rows_show_as_fields(labelprop, browser):
    write_table("t.csv", [[i + 0.5, -i] for i in range(40)])
    with Server("t.csv", "--answers", "a.csv", "--budget", 4) as server:
        page = Page(browser, server)
        row = page.row()
        page.wait("$('.question dd') && $('.question td')")
        assert page.all(".question dt") == ["x0", "x1"]
        assert page.all(".question dd") == [str(row + 0.5), str(-row)]


def test_a_folders_pictures_show_at_their_own_size(labelprop, browser):
    write_pictures("photos", np.kron(IMAGES[:30] * 15, np.ones((12, 12), np.uint8)))
    with Server("photos", "--answers", "a.csv", "--budget", 4) as server:
        page = Page(browser, server)
        assert page.wait("$('.photo')?.width") == 96
        assert page.wait("$('.question small').textContent") == saved("file")[page.row()]
