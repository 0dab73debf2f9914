"""Labelling by a person"""

import csv
import json
import subprocess

import numpy as np
from harness import ROOT, dataset, program, read_part, scratch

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

    def errors(self, rows, seed):
        self.write(rows)
        return 100 * (1 - self.call("run", "--answers", ANSWERS, "--seed", seed)["pool_accuracy"])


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


def more_questions(job):
    trials = []
    for seed in range(1 if job.large else 3):
        first = rows = job.select([], seed)["representatives"]
        while len(rows) < 200:
            rows = rows + job.select(rows, seed, "--budget", 25)["representatives"]
        uniform = job.select(first, seed, "--budget", 150, "--select", "random")["representatives"]
        afresh = job.select([], seed, "--budget", 200)["representatives"]
        trials.append([job.errors(r, seed) for r in (first, rows, first + uniform, afresh)])
    start, ours, uniform, afresh = np.mean(trials, axis=0)
    row(
        "Pool errors from 50 to 200 answers, 25 at a time",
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
