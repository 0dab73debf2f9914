"""The labelling page's latencies in Chromium, as rows of bench_labelling.py's table."""

import time
from statistics import median

from bench_labelling import ANSWERS, Job, row
from labelling import Page, Server, start_chromium  # On the path that the suite has set.

# From the key to the frame after the next question's pictures are drawn, and to the new result.
TIMER = """
addEventListener("keydown", ({ timeStamp }) => {
  window.timed = {};
  const until = (name, test, then) => (function check() {
    if (!test()) return setTimeout(check, 2);
    then(() => (timed[name] = performance.now() - timeStamp));
  })();
  until("question", () => !document.querySelector(".question canvas:not([data-drawn])"),
    (record) => requestAnimationFrame(() => setTimeout(record)));
  until("result", () => document.body.dataset.current === "true", (record) => record());
});
"""


def latencies(job):
    browser = start_chromium()
    started = time.perf_counter()
    with browser, Server(job.source, "--no-labels", "--answers", ANSWERS) as server:
        page = Page(browser, server)
        page.row()
        row("Seconds to the first question", job.name, f"{time.perf_counter() - started:.1f}", "")
        page.wait("store.map")
        while not page.all("body.has-result"):
            page.press(str(job.labels[page.row()]))
            page.wait("!store.unsaved.length && (store.state.classes.length < 2 || store.result)")
        browser.execute_script(TIMER)
        calm, hurried = [], []
        for _ in range(15):
            page.press(str(job.labels[page.row()]))
            calm.append(page.wait("timed.question && timed.result && timed"))
        for _ in range(12):
            page.press(str(job.labels[page.row()]))
            hurried.append(page.wait("timed.question"))
    for title, times in (
        ("the next question", [times["question"] for times in calm]),
        ("the next question, while the result is being refreshed", hurried),
        ("the refreshed result", [times["result"] for times in calm]),
    ):
        beside = f"longest {max(times):.0f}"
        row(f"Milliseconds from a key to {title}, median", job.name, f"{median(times):.0f}", beside)


if __name__ == "__main__":
    latencies(Job("mnist"))
