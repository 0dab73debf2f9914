"""The labelling page's latencies in Chromium, as rows of bench_labelling.py's table."""

import time
from statistics import median

import numpy as np
from bench_labelling import ANSWERS, Job, row
from harness import read_part, scratch
from labelling import Page, Server, start_chromium  # On the path that the suite has set.
from selenium.webdriver import Keys

# From a key to the frame after the next rows are drawn, and to the new result.
TIMER = """
addEventListener("keydown", ({ timeStamp }) => {
  window.timed = {};
  const until = (name, test, then) => (function again() {
    if (!test()) return setTimeout(again, 2);
    then(() => (timed[name] = performance.now() - timeStamp));
  })();
  const has = (selector) => document.querySelector(selector);
  until("shown", () => has(".question, .tile") && !has(".loading"),
    (record) => requestAnimationFrame(() => setTimeout(record)));
  until("result", () => document.body.dataset.current === "true", (record) => record());
});
"""


def report(title, name, times):
    beside = f"longest {max(times):.0f}"
    row(f"Milliseconds from a key to {title}, median", name, f"{median(times):.0f}", beside)


def latencies(job, warming, budget):
    """Nobody waits for the result, but for the first few keys. The others come 3 a second."""
    browser = start_chromium()
    started = time.perf_counter()
    arguments = (job.source, "--no-labels", "--answers", ANSWERS, "--budget", budget)
    with browser, Server(*arguments) as server:
        page = Page(browser, server)
        page.row()
        row("Seconds to the first question", job.name, f"{time.perf_counter() - started:.1f}", "")
        for _ in range(warming):
            page.press(str(job.labels[page.row()]))
        page.wait("store.map")
        page.settle()
        browser.execute_script(TIMER)
        results, questions, pages = [], [], []
        for _ in range(5):
            page.press(str(job.labels[page.row()]))
            results.append(page.wait("timed.result"))
        for _ in range(30):
            page.press(str(job.labels[page.row()]))
            questions.append(page.wait("timed.shown"))
            time.sleep(1 / 3)
        page.press("]]")
        for key in [Keys.PAGE_DOWN, ">", "="] * 5:
            page.wait("$('#controls .primary:enabled')")
            page.press(key)
            pages.append(page.wait("timed.shown"))
    report("the next question", job.name, questions)
    report("the next page of rows", job.name, pages)
    report("the refreshed result", job.name, results)


def large_job():
    """MNIST, and most of it again moved by a pixel, with a fifth of the rows answered."""
    job = Job("mnist")
    images, _ = read_part(job.source, "train")
    job.name, job.source = "100,000 digits, 20,000 answers", scratch("large.npy")
    np.save(job.source, np.concatenate([images, np.roll(images[:40000], 1, axis=2)]))
    job.labels = np.concatenate([job.labels, job.labels[:40000]])
    job.write(range(0, 100000, 5))
    return job


if __name__ == "__main__":
    latencies(Job("mnist"), warming=12, budget=50)
    latencies(large_job(), warming=0, budget=20100)
