"""The reports, as Chromium shows them."""

import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from support import answer, digits, read_csv, write_csv, write_idx_folder, write_table

# Text in a plot that covers other text or leaves the plot, and pictures that did not load.
FAULTS = """
const faults = [...document.images].filter(image => !image.naturalWidth).map(image => image.src);
for (const plot of document.querySelectorAll('svg')) {
  const frame = plot.getBoundingClientRect(), texts = [...plot.querySelectorAll('text')];
  const boxes = texts.map(text => text.getBoundingClientRect());
  if (frame.width && frame.width < 0.75 * plot.getAttribute('width'))
    faults.push('a plot is shrunk until it cannot be read');
  boxes.forEach((a, i) => {
    if (a.left < frame.left || a.right > frame.right ||
        a.top < frame.top || a.bottom > frame.bottom)
      faults.push(texts[i].textContent);
    boxes.slice(0, i).forEach((b, j) => {
      if (a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom)
        faults.push(texts[i].textContent + ' / ' + texts[j].textContent);
    });
  });
  if (/nan|inf/.test([...plot.querySelectorAll('path')].map(path => path.getAttribute('d'))))
    faults.push('a coordinate is not finite');
}
for (const matrix of document.querySelectorAll('.confusion'))
  if (matrix.offsetWidth > matrix.parentNode.offsetWidth) faults.push('the matrix is cut');
if (document.documentElement.scrollWidth > innerWidth) faults.push('the page is too wide');
return faults.concat([...document.querySelectorAll('script, link, [href], [src]:not([src^=data])')]
  .map(element => element.outerHTML));
"""


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox", "--window-size=1000,800"):
        options.add_argument(argument)
    with webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def report(labelprop, chromium):
    """Runs a command, opens its report, and gives its JSON and a reader of the page's texts."""

    def texts(selector):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
        )
        return chromium.execute_script(script, selector)

    def show(*arguments):
        result = labelprop.json(*arguments, "--out", "out")
        chromium.get(Path("out/report.html").resolve().as_uri())
        for width in (390, 1000):
            size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
            chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            assert chromium.execute_script(FAULTS) == []
        return result, texts

    return show


def percent(fraction):
    return f"{100 * fraction:.2f}%"


def test_the_scores_are_those_of_the_predictions(labelprop, report):
    images, labels = digits()
    write_idx_folder("data", images, labels)
    result, texts = report("run", "data", "--recipe", "tutorial")
    lines = labelprop("predict", "out/model.lp", "data").stdout.splitlines()[1:]
    expected = np.zeros((10, 10), int)
    np.add.at(expected, (labels[-400:], [int(line.split(",")[1]) for line in lines]), 1)
    assert [int(cell or 0) for cell in texts(".confusion td")] == expected.ravel().tolist()
    right, actual, predicted = expected[8, 8], expected[8].sum(), expected[:, 8].sum()
    shares = [right / predicted, right / actual, 2 * right / (actual + predicted)]
    by_class = texts(".grid table:not(.confusion) tr:nth-child(9) td")
    assert by_class == ["8", str(actual), *map(percent, shares)]
    assert texts(".row small")[:50] == [f"row {row}" for row in result["representatives"]]


def test_the_gains_are_those_of_the_runs_without_each_stage(labelprop, report):
    _, texts = report("run", "--recipe", "tutorial")
    steps = [["--recipe", "random"], ["--propagate", "none"], ["--percentile", 100], []]
    runs = [labelprop.json("run", "--recipe", "tutorial", *step) for step in steps]
    assert texts("svg text[font-size='11']")[:4] == [percent(run["test_accuracy"]) for run in runs]


def test_the_command_on_the_page_reproduces_it(labelprop, report):
    images, labels = digits()
    write_idx_folder("it's <my> $data", images, labels)
    _, texts = report("run", "it's <my> $data", "--seed", 3)
    page = Path("out/report.html").read_bytes()
    shutil.rmtree("out")
    labelprop(*shlex.split(texts("pre")[0])[1:], env={"OMP_NUM_THREADS": "1"})
    assert Path("out/report.html").read_bytes() == page


def test_without_true_labels_it_shows_what_can_be_known(labelprop, report):
    images, labels = digits()
    write_idx_folder("data", images, None)
    labelprop("select", "data", "--answers", "answers.csv")
    answer("answers.csv", labels)
    _, texts = report("run", "data", "--answers", "answers.csv")
    assert not texts(".confusion")
    assert {"A map of the pool", "The least confident labels"} <= set(texts("h2"))

    rows = [{k: r[k] for k in ("row", "label", "purpose")} for r in read_csv("answers.csv")]
    audited = sorted(set(range(40)) - {int(row["row"]) for row in rows})
    audit = [{"row": row, "label": labels[row], "purpose": "audit"} for row in audited]
    write_csv("answers.csv", rows + audit)
    _, texts = report("run", "data", "--answers", "answers.csv")
    assert sum(int(cell or 0) for cell in texts(".confusion td")) == len(audited)


@pytest.mark.parametrize(("classes", "columns"), [(2, 1), (3, 2), (10, 6), (60, 6)])
def test_labels_stay_text_in_any_number(report, classes, columns):
    names = [f"<script>&{c}' " + "Größe und Gewicht, " * (c % 4) + "x" for c in range(classes)]
    random = np.random.default_rng(0)
    of_row = np.arange(600) % classes
    values = random.normal(size=(classes, columns))[of_row] * 4 + random.normal(size=(600, columns))
    write_table("<b>.csv", values * 1e6, [names[c] for c in of_row])
    _, texts = report("run", "<b>.csv", "--budget", 4 * classes)
    assert texts("h1")[0].startswith("<b>.csv")
    assert set(names) <= set(texts("td.text"))


@pytest.mark.parametrize(
    "options",
    [
        ["--budget", "10,100", "--trials", 2],
        ["iris", "--trials", 1],
        ["--budget", 20, "--trials", 2, "--percentile", "25,50,75,100", "--noise", "0,0.1"],
    ],
)
def test_a_sweep_shows_every_result(report, options):
    result, texts = report("sweep", *options)
    assert {percent(r["mean"]) for r in result["results"]} <= set(texts("td"))
    assert {r["method"] for r in result["results"]} <= set(texts("svg text"))


def test_the_tutorial_shows_the_digits_and_the_slip(report):
    _, texts = report("tutorial")
    assert len(texts(".row")) == 50
    assert texts(".flagged small") == ["row 891\nis 1"]
    assert {"Published", percent(411 / 450), percent(422 / 450)} <= set(texts("svg text"))


def test_many_classes_are_all_in_the_matrix_and_on_the_map(report):
    draw, names = np.random.default_rng(0), [f"character_{c}_kha" for c in range(46)]
    centres = draw.normal(size=(46, 8)).repeat(20, axis=0)
    write_table("t.csv", 4 * centres + draw.normal(size=centres.shape), np.repeat(names, 20))
    _, texts = report("run", "t.csv", "--budget", 120)
    assert texts(".confusion tbody th") == names
    assert len(set(names) & set(texts(".broad text"))) > 40


def test_clusters_have_axes_and_a_key(report):
    _, texts = report("cluster", "iris", "--clusters", 3)
    assert {"Map axis 1", "cluster 0", "cluster 2", "setosa"} <= set(texts("svg text"))
