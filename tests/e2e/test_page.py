"""The labelling page, in Chromium, and its main path in Firefox too."""

import random
import urllib.request
from pathlib import Path

import numpy as np
import pytest
from firefox import Firefox
from formats import write_pictures
from labelling import Page, Server, saved, start_chromium
from selenium.webdriver import Keys
from support import digits, read_csv, write_csv, write_idx, write_table

IMAGES, LABELS = (part[:600] for part in digits())
JOB = ("bare.gz", "--answers", "a.csv")
NEW = Keys.ENTER * 2


@pytest.fixture(scope="module")
def browser():
    with start_chromium() as chromium:
        yield chromium


@pytest.fixture
def start(labelprop, browser):
    """Starts `label`, after stopping the last one, and opens its page. No script may fail."""
    write_idx("bare.gz", IMAGES)
    running = []

    def stop():
        browser.get("about:blank")
        while running:
            running.pop().__exit__()

    def open_page(*arguments):
        stop()
        running.append(Server(*arguments))
        page = Page(browser, running[0])
        page.resize(1366, 657)
        return page

    yield open_page
    stop()
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def page(start):
    return start(*JOB)


def write_answers(labels):
    write_csv("a.csv", [{"row": row, "label": label} for row, label in labels.items()])


@pytest.fixture
def learned(start):
    """A page on a file with 60 right answers."""
    write_answers(dict(enumerate(LABELS[:60])))
    page = start(*JOB)
    page.wait("store.map")
    return page


def answer(page, count):
    for _ in range(count):
        page.press(str(LABELS[page.row()]))


def say(page, *keys):
    """The label that these keys save for the question on show, or None."""
    row = page.row()
    page.press(*keys)
    page.wait("$('#saved').textContent !== 'Saving'")
    return saved().get(row)


def button(name):
    return f"#classes [data-with='\"{name}\"']"


def check_page(page):
    page.wait("$('#controls .primary:enabled')")
    return page.tiles()


def main_path(page):
    answer(page, 20)
    page.settle()
    assert len(saved()) == 20 and 20 < len(saved("purpose")) <= 30
    answer(page, 30)
    page.settle()
    assert saved() == {row: str(LABELS[row]) for row in saved("purpose")} and len(saved()) == 50
    assert sum(map(int, page.all("#classes small"))) == len(IMAGES)
    page.press("]]")
    rows = check_page(page)
    page.press("=")
    page.settle()
    assert {saved()[row] for row in rows} == {"0"}
    page.press(Keys.BACKSPACE, "]]")
    page.wait("$('#sizes tbody')")
    page.settle()
    assert len(saved("purpose")) == 50


def test_fifty_keys_give_what_run_gives(labelprop, page):
    main_path(page)
    labelprop("run", *JOB, "--out", "o")
    labels, model, report = (
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link).read()
        for link in page.all(".downloads a", "href")
    )
    assert labels == Path("o/labels.csv").read_bytes()
    assert model == Path("o/model.lp").read_bytes()
    assert b"labelprop run bare.gz --answers a.csv" in report


def test_the_main_path_in_firefox(labelprop):
    write_idx("bare.gz", IMAGES)
    with Server(*JOB) as server, Firefox() as firefox:
        page = Page(firefox, server)
        main_path(page)
        page.press("+")
        assert say(page, "smudge", NEW) == say(page, "smu", Keys.ENTER) == "smudge"


# ---- Picking a class ----


def test_a_typed_name_is_one_answer_and_new_only_on_purpose(start):
    names = ["rose", "daisy", "petchiryakha", "thaa", "digit_12", *(f"class {c}" for c in "uvwxyz")]
    page = start(*JOB, "--classes", ",".join(names))
    assert say(page, "chhya", Keys.ENTER) is None and saved() == {}
    assert say(page, Keys.ENTER) == "chhya"
    assert say(page, "digit_1", NEW) == "digit_1"
    assert say(page, "petch", Keys.ENTER) == "petchiryakha"
    assert say(page, "cl z", Keys.ENTER) == "class z"
    assert say(page, "DAISY", Keys.ENTER) == "daisy"
    assert say(page, "tha", Keys.DOWN, Keys.ENTER) == "tha"
    row = page.row()
    page.press("ro")
    page.click(button("rose"))
    assert say(page, "daisy", Keys.ENTER) == "daisy" and saved()[row] == "rose"
    assert len(saved()) == 8


def test_names_stay_text(page):
    names = ["<b>", "=1+1", 'a "b", <img src=x>']
    assert [say(page, Keys.ENTER, name, NEW) for name in names] == ["<b>", "'=1+1", names[2]]
    page.settle()
    assert page.all("#classes span") == names and page.all("#classes b, #told b, img") == []


def test_keys_and_colours_outlast_skips_a_restart_and_a_rename(start):
    def looks():
        page.settle()
        return page.all("#classes kbd"), page.all(
            "#classes button", "style.getPropertyValue('--class')"
        )

    page = start(*JOB)
    page.row()
    page.press("  ")
    say(page, "late", NEW)
    page.reload()
    say(page, "early", NEW)
    before = looks()
    page = start(*JOB)
    assert looks() == before and say(page, "1") == "late" and say(page, "2") == "early"
    page.press("~")
    page.click("#new-name")
    page.press("zebra", Keys.ENTER)
    assert looks() == before and say(page, "2") == "zebra"
    page.press("~")
    page.click("#new-name")
    page.press("Zebra")
    assert page.all("#renaming") == ["Merge into zebra"]
    page.click("#renaming")
    page.settle()
    assert list(saved().values()) == ["zebra"] * 5


@pytest.mark.parametrize("count", [20, 46, 130, 500])
def test_many_long_names_are_readable_and_reachable(start, count):
    names = [f"character_{c}_yakhaa" for c in range(count)]
    write_answers({row: names[row % count] for row in range(min(count, 130))})
    page = start(*JOB, "--classes", ",".join(names), "--budget", 140)
    page.settle()
    for width, height, pointer in ((1366, 657, "mouse"), (768, 1024, "touch")):
        page.resize(width, height)
        assert page.wait("[document.documentElement.scrollWidth]") == [width]
        assert not any(page.all("#classes button", "scrollWidth > e.clientWidth + 1"))
        assert not any(page.all("#classes button", "scrollHeight > e.clientHeight + 1"))
        row = page.row()
        page.click(button(names[-1]), pointer=pointer)
        page.wait(f"store.questions.saved({row})?.label === '{names[-1]}'")
    page.click("nav [data-do=result]")
    page.settle()
    assert len(page.all("#sizes tbody .tag")) == len(set(saved().values())) >= min(count, 130)


# ---- One action, and what is on show is what is in the file ----


def test_a_double_click_is_one_action(learned):
    page = learned
    page.click("[data-do=audit]", times=2)
    row = page.row()
    page.press("#")
    page.click(button("3"), times=2)
    page.settle()
    assert list(saved("purpose").values()).count("audit") == 50
    assert len(saved()) == 61 and saved()[row] == "3"
    page.press("!")
    page.click(button("4"), times=2)
    page.settle()
    assert list(saved("purpose").values()).count("confirmed") == 1


def test_a_key_too_many_in_the_grid_overwrites_nothing(start):
    page = start(*JOB, "--budget", 4)
    page.row()
    page.press("]")
    page.press(Keys.RIGHT * 2, holding=Keys.SHIFT)
    page.press("456][7")
    page.settle()
    assert list(saved().values()) == list("4445")


def test_skip_mixed_and_undo_leave_no_dead_tile(start):
    page = start(*JOB, "--budget", 20)
    first = page.row()
    page.press(" ")
    second = page.row()
    page.press("7")
    third = page.row()
    page.press("/")
    assert page.row() == list(saved("purpose"))[20] and saved("purpose")[third] == "mixed"
    page.press("]", Keys.BACKSPACE)
    page.settle()
    assert page.tiles() == list(saved("purpose")) and len(page.tiles()) == 20
    page.press("[", Keys.BACKSPACE)
    page.wait(f"ask.row === {second}")
    page.press(Keys.BACKSPACE)
    assert page.row() == first and saved() == {}
    page.server.call("mixed", {"row": first})
    page.wait("$('.question').textContent.includes('Split elsewhere') && !$('.spinner')")


def test_undo_works_after_a_reload_and_shows_what_it_did(page):
    row = page.row()
    page.press("7]")
    page.click(f".tile[data-row='{row}']")
    page.press("8")
    page.settle()
    page.reload()
    page.row()
    page.press(Keys.BACKSPACE)
    page.wait("$('#told').textContent.includes('is again 7')")
    assert page.tiles("[aria-selected=true]") == [row] and saved() == {row: "7"}
    page.press("[", Keys.BACKSPACE, "9")
    page.settle()
    assert saved() == {row: "9"}


def test_another_tabs_answer_is_not_overwritten_in_silence(page):
    row = page.row()
    page.server.answer(row, "first")
    page.wait("$('.question .tag')")
    assert say(page, "second", NEW) == "first" and "'first'" in page.all("#notices")[0]


def test_a_tab_whose_server_is_gone_takes_nothing_and_says_what_to_open(page):
    page.row()
    page.server.kill()
    page.press("1")
    page.wait("$('#offline').open && !store.unsaved.length")
    assert page.all("#count") == ["0 of 50"] and "new address" in page.all("#why-offline")[0]
    with Server(*JOB, "--port", page.server.port) as again:
        again.open_rows()
        page.wait("$('#why-offline').textContent.includes('Open the address')")
        page.press(Keys.ESCAPE, Keys.ESCAPE, "2")
        page.wait("$('#offline').open")
        assert page.all("#count") == ["0 of 50"] and saved() == {}


def test_random_keys_clicks_undos_and_reloads_end_in_agreement(start):
    page, draw = start(*JOB, "--classes", "cat,dog,eel"), random.Random(15)
    keys = [*"112233 /[]]=+!<>", Keys.BACKSPACE, Keys.BACKSPACE, Keys.DELETE, Keys.RIGHT, Keys.DOWN]
    keys += [Keys.PAGE_DOWN, Keys.ESCAPE, f"do{Keys.ENTER}", f"fox{NEW}{Keys.ESCAPE}"]
    page.row()
    for step in range(1, 37):
        page.press(*draw.choices(keys, k=6))
        target = draw.choice([".tile", ".tile:last-child", "#classes button", "#controls button"])
        page.wait(f"[$('{target}')?.click()]")
        if step % 12 == 0:
            page.settle()
            page.reload()
    page.click("nav [data-do=grid]")
    page.settle()
    lines = [line for line in read_csv("a.csv") if line["purpose"] != "mixed"]
    shown = page.all(".tile", "querySelector('.tag')?.textContent ?? ''")
    assert len(saved()) > 10 and len(lines) <= 200
    assert list(zip(page.tiles(), shown, strict=True)) == [
        (int(q["row"]), q["label"]) for q in lines
    ]


# ---- Rows as they are ----


def test_a_wide_table_shows_its_neighbours_and_what_is_not_zero_first(start):
    draw = np.random.default_rng(0)
    values = draw.integers(1, 99, (200, 57)) * (draw.random((200, 57)) < 0.2)
    write_table("t.csv", values)
    page = start("t.csv", "--answers", "a.csv", "--budget", 4)
    row = page.row()
    page.settle()
    cells = zip(page.all("tbody th"), page.all("tbody td:nth-child(2)"), strict=True)
    assert dict(cells) == {f"x{j}": str(value) for j, value in enumerate(values[row])}
    assert len(page.all("thead th")) == 8
    assert page.all(".scroll", "scrollWidth <= e.clientWidth") == [True]
    page.press("]")
    page.settle()
    assert "0" not in page.all(".tile dd") and len(page.all(".tile dd")) == 24


def test_text_is_shown_in_full_and_can_be_searched(start):
    texts = [
        f"<i>{i} {'Ärger' if i % 9 else 'Freude'} mit der Karte " * 12 + "." for i in range(45)
    ]
    write_csv("t.csv", [{"text": text, "size": i % 7} for i, text in enumerate(texts)])
    page = start("t.csv", "--answers", "a.csv", "--budget", 4, "--text", "text")
    row = page.row()
    page.settle()
    assert page.all(".subject .prose") == [texts[row]] and page.all("#view i") == []
    for query, total in (("FREUDE", 5), ("ärger", 40)):
        page.click("#search")
        page.press("a", holding=Keys.CONTROL)
        page.press(query, Keys.ENTER)
        page.wait(f"check.page?.total === {total}")
        assert all(query.lower() in texts[row].lower() for row in page.tiles())


def test_pictures_are_sharp_and_in_their_own_shape(start):
    write_pictures("photos", np.kron(IMAGES[:30] * 15, np.ones((12, 18), np.uint8)))
    page = start("photos", "--answers", "a.csv", "--budget", 4)
    for keys in ("[]", "]"):
        page.row()
        page.press(keys)
        page.settle()
        assert set(page.all("#view img", "naturalWidth + 'x' + e.naturalHeight")) == {"144x96"}


# ---- Checking ----


def test_a_page_is_confirmed_but_for_its_exceptions(learned):
    page = learned
    page.press("]]>")
    wrong, marked, *rest = check_page(page)
    sureness = [int(note[:-1]) for note in page.all(".caption small")]
    assert sureness == sorted(sureness)
    page.click(f".tile[data-row='{wrong}']")
    page.press("7", Keys.RIGHT, Keys.RIGHT, " ==")
    page.settle()
    assert {r: saved()[r] for r in saved() if r >= 60} == {wrong: "7", **dict.fromkeys(rest, "1")}
    assert marked in saved("purpose") and not {wrong, marked, *rest} & set(page.tiles())
    assert page.all("#count") == [f"{len(saved()) / 6:.1f}% checked"]


def test_no_row_is_confirmed_that_has_left_the_screen(learned):
    page = learned
    page.press("]]")
    before = check_page(page)
    page.resize(1000, 500)
    page.wait(f"tiles.shown.length < {len(before)}")
    shown = page.tiles()
    assert max(page.all(".tile", "getBoundingClientRect().bottom")) <= page.box("#view")["bottom"]
    page.press("=")
    page.settle()
    assert list(saved())[60:] == shown


def test_a_cleared_correction_is_gone_and_a_class_can_be_hunted(learned):
    page = learned
    page.press("]]")
    row = check_page(page)[0]
    for key, there in (("7", True), (Keys.DELETE, False)):
        page.click(f".tile[data-row='{row}']")
        page.press(key)
        page.settle()
        assert (row in saved("purpose")) == there
    page.click("[data-do=find]")
    page.row()
    assert np.mean(LABELS[list(saved("purpose"))[60:]] == 0) > 0.9


def test_a_part_of_the_map_opens(learned):
    page = learned
    x, y = page.wait("dotsOn($('#map'))[0]")
    box = page.box("#map")
    move = {"type": "pointerMove", "x": int(box["x"] + x), "y": int(box["y"] + y), "duration": 0}
    press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    page.perform({"type": "pointer", "id": "mouse"}, [move, *press])
    assert np.mean(LABELS[check_page(page)] == LABELS[0]) > 0.8
    assert page.wait("check.page.total") < 120


def test_every_doubt_can_be_reached_and_settled(start):
    write_answers({**dict(enumerate(LABELS[:300])), 10: 4, 20: 7})
    page = start(*JOB)
    page.wait("store.result")
    page.press("!")
    assert {10, 20} <= set(page.tiles(".strong")) and len(page.tiles()) == 200
    strong = int(page.all("#strong")[0])
    for row, key in ((10, "0"), (20, " ")):
        page.click(f".tile[data-row='{row}']")
        page.press(key)
        page.settle()
        assert page.all(f".tile[data-row='{row}'] small") == ["✓"]
    assert (saved()[10], saved()[20]) == ("0", "7")
    page = start(*JOB)
    page.wait("store.result")
    page.press("!")
    assert not {10, 20} & set(page.tiles(".strong")) and int(page.all("#strong")[0]) <= strong - 2


def test_an_audit_gives_no_hint_and_shows_who_disagreed(learned):
    page = learned
    page.press("#")
    odd = page.row()
    assert len(page.all(".question canvas")) == 1
    page.press(str((LABELS[odd] + 5) % 10), "[")
    page.settle()
    assert "from 1 random row" in page.all("#figures")[0]
    page.click("#figures [data-do=doubts]")
    assert page.tiles() == [odd]


def test_rows_that_no_answer_reaches_are_shown(start):
    draw = np.random.default_rng(0)
    write_table("t.csv", draw.normal(size=(180, 3)) + 50 * np.eye(3).repeat(60, axis=0))
    write_answers({0: "a", 60: "b"})
    page = start("t.csv", "--answers", "a.csv", "--budget", 2, "--recipe", "graph")
    page.press("[")
    page.click("#sizes [data-with*=unreached]")
    assert min(check_page(page)) >= 120 and page.wait("check.page.total") == 60


def test_a_dispute_is_listed_and_decided(start):
    votes = [(r, LABELS[r], who) for r in range(30) for who in ("ann", "bob")]
    votes[1] = (0, 6, "bob")
    write_csv("a.csv", [dict(zip(("row", "label", "annotator"), v, strict=True)) for v in votes])
    page = start(*JOB, "--annotator", "ann", "--budget", 30)
    page.press("[")
    assert "κ 0.96" in page.wait("$('#figures').textContent")
    page.click("#figures [data-do=doubts]")
    assert page.all(".tile small") == ["ann: 0\nbob: 6"]
    page.press("0")
    page.settle()
    assert [(q["label"], q["annotator"]) for q in read_csv("a.csv")[60:]] == [("0", "(decision)")]
    assert page.all(".tile .tag") == ["0"] and page.wait("[store.disputes.length]") == [0]
