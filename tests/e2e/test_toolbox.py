"""What every clustering method must stand, and what each command must do."""

import json
from pathlib import Path

import lessons
import numpy as np
import pytest
from PIL import Image
from support import read_csv, write_table

METHODS = [
    "kmeans --clusters 3",
    "kmeans --clusters 3 --init range",
    "meanshift --bandwidth 3",
    "meanshift --bandwidth 3 --bin-seeding",
    "dbscan --eps 2 --min-samples 1",
    "affinity --damping 0.8 --preference -300",
    *(
        f"agglomerative --clusters 3 --linkage {linkage} {graph}"
        for linkage in ("ward", "complete", "average", "single")
        for graph in ("", "--neighbors 12")
    ),
    "spectral --clusters 3 --neighbors 15",
    "spectral --clusters 3 --sigma 2",
    "gmm --clusters 3",
    "gmm --clusters 3 --covariance diag",
]
CENTRES = np.array([[0, 0], [12, 0], [6, 12]])


def blobs(rows, deviation=0.6):
    classes = np.arange(rows) % 3
    return CENTRES[classes] + np.random.default_rng(0).normal(0, deviation, (rows, 2)), classes


def cluster(labelprop, values, *options, labels=None):
    write_table("rows.csv", values, labels)
    return labelprop.json("cluster", "rows.csv", *options)


def generate(labelprop, *options):
    Path("made.csv").write_text(labelprop("generate", *options).stdout)
    table = np.loadtxt("made.csv", delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_awkward_rows(self, labelprop, method):
        options = ["--method", *method.split(), "--scores", "all"]
        x, y = blobs(90)
        for values, labels in (
            (np.repeat(x, 2, axis=0), np.repeat(y, 2)),
            (np.c_[x, np.full(90, 7.3)], y),
            (x + [1e9, -1e7], y),
        ):
            scores = cluster(labelprop, values, *options, labels=labels)["scores"]
            assert scores["adjusted_rand"] == 1 and scores["silhouette"] > 0.85
        for rows in (1, 40):
            found = cluster(labelprop, [[1.5, 2.5]] * rows, *options)
            assert found["assignments"] == [0] * rows and found["scores"]["silhouette"] is None

    def test_threads_change_nothing(self, labelprop, method):
        grid = [[x, y] for x in (0.5, 1.5, 2.5) for y in (0.5, 1.5)]
        for values in (grid, blobs(400 if "affinity" in method else 2500, 2.5)[0]):
            np.save("rows.npy", values)
            options = ["rows.npy", "--method", *method.split(), "--scores", "all", "--threads"]
            assert labelprop.json("cluster", *options, 1) == labelprop.json("cluster", *options, 3)

    def test_the_model_answers_in_the_labels(self, labelprop, method):
        x, y = blobs(90)
        names = np.array(["oak", "<elm>", "ash"])
        options = ["--method", *method.split(), "--out", "out"]
        found = cluster(labelprop, x + 1e6, *options, labels=names[y])
        write_table("new.csv", np.r_[CENTRES, [[1e6, 1e6]]] + 1e6)
        predicted = labelprop.json("predict", "out/model.lp", "new.csv")
        assert predicted["labels"][:3] == list(names) and 0 < predicted["confidence"][3] <= 1
        assert [row["label"] for row in read_csv("out/clusters.csv")] == list(names[y])
        assert json.loads(Path("out/result.json").read_text()) == found
        assert "<elm>" not in Path("out/report.html").read_text()
        if "centres" in found:
            assert np.allclose(sorted(found["centres"]), 1e6 + CENTRES[[0, 2, 1]], rtol=0, atol=0.6)


def test_there_are_no_more_clusters_than_distinct_rows(labelprop):
    write_table("rows.csv", [[i % 9 + 0.5, (i % 9) ** 2] for i in range(17)])
    methods = "kmeans,agglomerative,gmm"
    done = labelprop("cluster", "rows.csv", "--method", methods, "--clusters", 10, "--json")
    assert [found["clusters"] for found in json.loads(done.stdout)["results"]] == [9, 9, 9]
    assert "only 9 rows are distinct" in done.stderr


def test_empty_clusters_are_refilled(labelprop):
    for seed in range(5):
        options = ["--clusters", 12, "--init", "range", "--restarts", 1, "--seed", seed]
        assert len(set(cluster(labelprop, blobs(90)[0], *options)["assignments"])) == 12


def test_dbscan_on_dense_blobs(labelprop):
    rng = np.random.default_rng(0)
    np.save("rows.npy", rng.normal(0, 15, (180_000, 2)) + 2000 * (np.arange(180_000) % 12)[:, None])
    found = labelprop.json(
        "cluster", "rows.npy", "--method", "dbscan", "--eps", 40, "--min-samples", 10
    )
    assert found["assignments"] == [row % 12 for row in range(180_000)]


@pytest.mark.parametrize("columns", [1, 3, 20])
def test_dbscan_follows_its_definition(labelprop, columns):
    x = np.random.default_rng(0).integers(0, {1: 256, 3: 14, 20: 2}[columns], (700, columns))
    near = ((x[:, None] - x) ** 2).sum(axis=2) <= (4 if columns == 20 else 1)
    found = cluster(labelprop, x, "--method", "dbscan", "--eps", 2 if columns == 20 else 1)
    clusters, core = np.array(found["assignments"]), near.sum(axis=1) >= 5
    assert found["core"] == list(np.flatnonzero(core)) and found["clusters"] > 1
    least = np.where(core, np.arange(700), 700)
    for _ in range(100):
        least = np.where(core, np.where(near, least, 700).min(axis=1), 700)
    least = np.where(near, least, 700).min(axis=1)
    assert list(clusters) == list(np.where(least < 700, np.unique(least, False, True)[1], -1))


def test_dbscan_places_new_points(labelprop):
    generate(labelprop, "moons", "--rows", 1000, "--noise", 0.05)
    write_table("new.csv", [[-0.5, 0], [0, 0.5], [1, -0.1], [2, 1]])
    for more, labels in (
        ([], ["0", "1", "0", "1"]),
        (["--neighbors", 50], ["0", "1", "0", "1"]),
        (["--neighbors", 1, "--max-distance", 0.2], ["-1", "1", "0", "-1"]),
    ):
        labelprop("cluster", "made.csv", "--method", "dbscan", "--eps", 0.2, "--out", "out", *more)
        assert labelprop.json("predict", "out/model.lp", "new.csv")["labels"] == labels
    wider = labelprop.json("predict", "out/model.lp", "new.csv", "--max-distance", 5)
    assert wider["labels"] == ["0", "1", "0", "1"]
    labelprop("cluster", "made.csv", "--method", "dbscan", "--eps", 1e-9, "--out", "out")
    assert labelprop.json("predict", "out/model.lp", "new.csv")["labels"] == ["-1"] * 4


def test_a_small_cluster_is_not_outvoted(labelprop):
    x = np.r_[blobs(300)[0], [[30 + i / 10, 30] for i in range(6)]]
    found = cluster(labelprop, x, "--method", "dbscan", "--eps", 1.5, "--out", "out")
    predicted = labelprop.json("predict", "out/model.lp", "rows.csv")["labels"]
    assert predicted == list(map(str, found["assignments"])) and found["clusters"] == 4


def test_affinity_says_when_it_was_stopped(labelprop):
    done = labelprop("cluster", "iris", "--method", "affinity", "--max-iter", 2, "--json")
    assert json.loads(done.stdout)["converged"] is False and "not converged" in done.stderr


@pytest.mark.parametrize("linkage", ["ward", "complete", "average", "single"])
def test_a_graphs_parts_stay_apart(labelprop, linkage):
    x = [[i, 0] for i in range(60)] + [[i / 100, 3] for i in range(10)]
    options = ["--method", "agglomerative", "--linkage", linkage, "--neighbors", 2]
    two, one = cluster(labelprop, x, *options, "--clusters", "2,1")["results"]
    assert two["assignments"] == [0] * 60 + [1] * 10 and one["assignments"] == [0] * 70


def test_spectral_separates_the_circles_unless_sigma_is_wide(labelprop):
    generate(labelprop, "circles", "--step", 0.1)
    options = ["--method", "spectral", "--clusters", 3, "--sigma", "0.05,0.1,0.2,0.5"]
    results = labelprop.json("cluster", "made.csv", *options)["results"]
    assert [found["scores"]["adjusted_rand"] == 1 for found in results] == [True] * 3 + [False]


@pytest.mark.parametrize(("clusters", "sigma"), [(8, 3), (30, 50), (100, 50)])
def test_spectral_converges_when_all_weights_are_alike(labelprop, clusters, sigma):
    options = ["--method", "spectral", "--clusters", clusters, "--sigma", sigma]
    found = labelprop.json("cluster", "iris", *options)
    assert found["converged"] and found["clusters"] == clusters


def test_a_mixture_finds_the_count_and_the_anomalies(labelprop):
    x = np.r_[blobs(297)[0], [[3, 2], [9, -2], [6, 8]]]
    results = cluster(labelprop, x[:-3], "--method", "gmm", "--clusters", "1,2,3,4,5")["results"]
    assert np.argmin([found["bic"] for found in results]) == 2
    assert np.argmax([found["scores"]["silhouette"] or 0 for found in results]) == 2
    found = cluster(labelprop, x, "--method", "gmm", "--clusters", 3, "--anomalies", 0.01)
    assert found["anomalies"] == [297, 298, 299]


@pytest.mark.parametrize(
    "method",
    [
        "affinity",
        "agglomerative --linkage complete",
        "agglomerative --linkage average",
        "spectral --sigma 1",
    ],
)
def test_too_many_pairs_are_refused(labelprop, method):
    np.save("rows.npy", np.arange(2_000_000, dtype=np.float32)[:, None] / 3)
    line = labelprop.error("cluster", "rows.npy", "--method", *method.split())
    assert "GB of memory" in line and "would fit" in line


def test_held_out_rows_are_scored_and_keep_their_places(labelprop):
    x, y = blobs(90)
    found = cluster(labelprop, x, "--clusters", 3, "--test-fraction", 0.1, labels=y)
    assert [found["cluster_labels"][c] for c in found["assignments"]] == list(map(str, y))
    assert found["test_rows"] == sorted(np.random.RandomState(0).permutation(90)[:9])
    assert found["test_accuracy"] == 1


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("cluster iris --method ward", 2, "choose from kmeans"),
        ("cluster iris --clusters 0", 2, "--clusters takes"),
        ("cluster iris --method spectral --sigma 1 --neighbors 5", 2, "not both"),
        ("cluster iris --method spectral --sigma 1e-9", 1, "far too small"),
        ("cluster iris --test-fraction 1", 2, "leaves none"),
        ("classify iris --no-labels", 1, "no labels"),
        ("score iris digits", 1, "150 labels"),
        ("quantize in.png out.jpg", 2, "would be a PNG"),
        ("quantize in.png out.png --compare out.png", 2, "of its own"),
        ("generate stars", 2, "choose from blobs"),
        ("generate blobs --noise 1,2", 2, "2 deviations for 3"),
        ("generate blobs --centres 1,2;3", 2, "3 numbers"),
    ],
)
def test_refusals(labelprop, arguments, status, cause):
    assert cause in labelprop.error(*arguments.split(), status=status)


def test_a_million_random_labels(labelprop):
    rng = np.random.default_rng(0)
    for name in ("a.txt", "b.txt"):
        Path(name).write_text("\n".join(rng.choice(["1", "2"], 1_000_000)))
    scores = labelprop.json("score", "a.txt", "b.txt")
    assert abs(scores["adjusted_rand"]) < 1e-4 and scores["rand"] == pytest.approx(0.5, abs=1e-3)


def test_a_classifiers_model_predicts_as_it_was_scored(labelprop):
    for method in ("knn", "logistic"):
        found = labelprop.json(
            "classify", "digits", "--method", method, "--features", "distances", "--out", "out"
        )
        Path("found.csv").write_text(labelprop("predict", "out/model.lp", "digits").stdout)
        scores = labelprop.json("score", "digits", "found.csv")
        assert scores["matched_accuracy"] == found["test_accuracy"] > 0.93


def test_generate(labelprop):
    options = ["--centres", "0, 0, 5; -9,1,2", "--noise", "0.1,2", "--outliers", 0.1]
    x, y = generate(labelprop, "blobs", "--rows", 2000, *options)
    assert [sum(y == label) for label in (0, 1, -1)] == [900, 900, 200]
    assert np.allclose([x[y == c].mean(axis=0) for c in (0, 1)], [[0, 0, 5], [-9, 1, 2]], atol=0.2)
    assert np.allclose([x[y == c].std(axis=0) for c in (0, 1)], [[0.1], [2]], rtol=0.1)
    x, y = generate(labelprop, "circles", "--radii", "1,4", "--step", 0.1)
    assert len(x) == 126 and np.allclose(np.hypot(*x.T), 1 + 3 * y)


@pytest.mark.parametrize("name", ["in.png", "in.jpg"])
def test_quantize(labelprop, name):
    lessons.landscape().save(name)
    found = labelprop.json("quantize", name, "out.png", "--colors", 8, "--compare", "both.png")
    before, after = (np.array(Image.open(path).convert("RGB"), int) for path in (name, "out.png"))
    assert Image.open("out.png").mode == "P" and len(found["palette"]) == 8
    errors = ((before[:, :, None] - np.array(found["palette"])) ** 2).sum(axis=3).min(axis=2)
    assert (((before - after) ** 2).sum(axis=2) == errors).all()
    assert found["error"] == pytest.approx(errors.mean()) and errors.mean() < 1500
    both, width = np.array(Image.open("both.png")), before.shape[1]
    assert (both[:, :width] == before).all() and (both[:, -width:] == after).all()
    assert "both.png" in labelprop.error("quantize", "both.png", "both.png")


def test_quantize_keeps_a_drawings_rare_colours(labelprop):
    pixels = np.full((500, 500, 3), 255, np.uint8)
    pixels[7, 7:10] = np.eye(3) * 200
    Image.fromarray(pixels).save("in.png")
    assert labelprop.json("quantize", "in.png", "out.png")["colors"] == 4
    assert (np.array(Image.open("out.png").convert("RGB")) == pixels).all()


def test_the_lessons_commands_run_and_draw(tmp_path):
    lessons.run(tmp_path)
    pictures = dict(lessons.pictures(tmp_path))
    assert set(pictures) == {path.name for path in lessons.FOLDER.iterdir()}
    assert all(len(content) > 2000 for content in pictures.values())
