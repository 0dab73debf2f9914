from pathlib import Path

import pytest
from support import read_csv, write_csv

REPRESENTATIVES = """
1022 1312 535 817 704 74 175 407 753 589 841 194 702 737 598 481 50 937 114 159 1056 891 577 1005
731 256 1311 205 73 1267 1290 325 1343 357 26 559 159 137 1057 1194 1235 648 525 715 795 771 498
1050 855 151"""
STEPS = ["all_labels", "first_50", "representatives", "propagated", "percentile", "distances"]


@pytest.mark.parametrize("kernels", ["plain", "avx2", "avx512"])
def test_the_published_figures_come_out(labelprop, kernels):
    result = labelprop.json("tutorial", env={"LABELPROP_KERNELS": kernels})
    assert result["representatives"] == list(map(int, REPRESENTATIVES.split()))
    assert result["inertia"] == pytest.approx(533708.479432, abs=0.01)
    assert [result["correct"][step] for step in STEPS] == [436, 375, 411, 416, 417, 441]
    truth = result["correct_with_true_labels"]
    assert [truth[step] for step in STEPS] == [436, 375, 416, 422, 417, 441]


def test_a_reader_types_their_own_labels(labelprop):
    labelprop("tutorial", "--answers", "mine.csv")
    assert Path("mine.png").exists()
    corrected = "01327646951295278186315454032617791865485336797849"
    rows = read_csv("mine.csv")
    write_csv("mine.csv", [{**r, "label": c} for r, c in zip(rows, corrected, strict=True)])
    assert labelprop.json("tutorial", "--answers", "mine.csv")["correct"]["propagated"] == 422


def test_keeping_everything_equals_whole_clusters(labelprop):
    assert labelprop.json("tutorial", "--percentile", 100)["correct"]["percentile"] == 416


def test_the_grid_search_finds_57(labelprop):
    result = labelprop.json("tutorial", "--grid", "--out", "out")
    assert (result["best_k"], result["grid"]["correct"]) == (57, 441)
    validation = result["grid"]["validation_correct"]
    assert (len(validation), validation["57"], validation["55"]) == (98, 1302, 1300)
    assert "distances to 57 centres classify best" in Path("out/report.html").read_text()
