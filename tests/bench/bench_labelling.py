"""Labelling by a person"""

import csv
import json
import subprocess
import sys

import numpy as np
from harness import ROOT, dataset, program, read_part, scratch

sys.path.append(str(ROOT / "tests" / "e2e"))
from labelling import Server

HEADER = "| Measure | Data | Result | Beside |"
ANSWERS = scratch("answers.csv")


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


class Job:
    """A data set, and a person who knows its labels."""

    def __init__(self, name):
        self.name, self.source = name, dataset(name) if name != "digits" else name
        if name == "digits":  # With every row asked about, the labels are the data's own.
            out = scratch("all")
            program("run", "--recipe", "random", "--budget", 1347, "--out", out)()
            self.labels = np.loadtxt(out / "labels.csv", int, delimiter=",", skiprows=1, usecols=1)
        elif name == "pendigits":
            self.labels = np.loadtxt(self.source / "train.csv", int, delimiter=",", skiprows=1)[
                :, -1
            ]
        else:
            self.labels = read_part(self.source, "train")[1].astype(int)
        self.large = len(self.labels) > 20000

    def call(self, command, *arguments):
        return json.loads(program(command, self.source, *arguments, "--json")())

    def write(self, rows, labels=None, audit=()):
        labels = self.labels[list(rows)] if labels is None else labels
        with open(ANSWERS, "w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["row", "label", "purpose"])
            writer.writerows((r, label, "train") for r, label in zip(rows, labels, strict=True))
            writer.writerows((r, self.labels[r], "audit") for r in audit)

    def select(self, rows, seed, *arguments):
        self.write(rows)
        return self.call("select", "--answers", ANSWERS, "--seed", seed, *arguments)


def slips(job):
    found, alarms = [], []
    for seed in range(2 if job.large else 4):
        rows, random = job.select([], seed)["representatives"], np.random.default_rng(seed)
        for _ in range(2 if job.large else 5):
            wrong, labels = random.choice(50, 5, replace=False), job.labels[rows]
            labels[wrong] = (labels[wrong] + random.integers(1, 10, 5)) % 10
            job.write(rows, labels)
            doubtful = job.call("review", "--answers", ANSWERS, "--seed", seed)["doubtful"]
            slipped = {rows[i] for i in wrong}
            found += [r in {doubt["row"] for doubt in doubtful[:10]} for r in slipped]
            alarms += [doubt["row"] in slipped for doubt in doubtful if doubt["strong"]]
    row(
        "Of 5 wrong answers in 50, among the 10 most doubtful",
        job.name,
        f"{sum(found)} of {len(found)}",
        f"{sum(alarms)} of {len(alarms)} strong doubts were wrong answers",
    )


def ask_on_page(job, first, seed):
    """Leaves 200 answers in the file. The server spares each round the preparation."""
    job.write(first)
    with Server(job.source, "--answers", ANSWERS, "--seed", seed) as server:
        for _ in range(6):
            server.call("more", {})
            while server.call("follow", {}) and (rows := server.open_rows()):
                for asked in rows:
                    server.answer(asked, str(job.labels[asked]))


def more_questions(job):
    trials = []
    for seed in range(3):
        start, afresh = (job.call("run", "--seed", seed, "--budget", n) for n in (50, 200))
        first = start["representatives"]
        ask_on_page(job, first, seed)
        ours = job.call("run", "--answers", ANSWERS, "--seed", seed)
        others = np.setdiff1d(np.arange(len(job.labels)), first)
        job.write([*first, *np.random.default_rng(seed).choice(others, 150, replace=False)])
        uniform = job.call("run", "--answers", ANSWERS, "--seed", seed)
        trials.append([100 - 100 * r["pool_accuracy"] for r in (start, ours, uniform, afresh)])
    start, ours, uniform, afresh = np.mean(trials, axis=0)
    row(
        "Pool errors from 50 to 200 answers, as the page asks, mean of 3 seeds",
        job.name,
        f"{start:.2f}% to {ours:.2f}%",
        f"random rows {uniform:.2f}%, clustering afresh {afresh:.2f}%",
    )


def audits(job, *options):
    rows, held = job.select([], 0, *options)["representatives"], 0
    for seed in range(200):
        job.write(rows, audit=job.select(rows, seed, "--audit", 100)["audit_rows"])
        result = job.call("run", "--answers", ANSWERS, *options)
        held += result["audit"]["low"] <= result["pool_accuracy"] <= result["audit"]["high"]
    row(
        "Audits of 100 rows whose interval holds the accuracy",
        " ".join([job.name, *map(str, options)]),
        f"{held} of 200",
        f"accuracy {result['pool_accuracy']:.1%}",
    )


def run():
    jobs = {name: Job(name) for name in ("digits", "usps", "pendigits", "mnist", "fashion-mnist")}
    for name in ("digits", "usps", "mnist"):
        slips(jobs[name])
    for job in jobs.values():
        more_questions(job)
    audits(jobs["digits"])
    audits(jobs["digits"], "--recipe", "random")
    # Selenium comes with the system's Python, as it does for the tests.
    subprocess.run(["/usr/bin/python3", ROOT / "tests" / "bench" / "page_latency.py"], check=True)
