"""These tests compare the installed package with the program that $LABELPROP names."""

import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test finds an encoder that the user has fetched."""
    monkeypatch.chdir(tmp_path)
    for variable in ("LABELPROP_CACHE", "HF_HUB_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path / "cache"))


@pytest.fixture
def program():
    def run(*arguments):
        command = [os.environ["LABELPROP"], *map(str, arguments), "--json", "--quiet"]
        return json.loads(subprocess.check_output(command))

    return run


@pytest.fixture
def customers():
    """A table with every kind of column, and each row's class."""
    random, rows = np.random.default_rng(0), 300
    truth = random.integers(3, size=rows)

    def gappy(column):
        return pd.Series(column).mask(random.random(rows) < 0.05)

    table = {
        "customer_id": random.permutation(rows) + 2**60,
        "spend": gappy(random.normal(4.0 * truth).round(3)),
        "visits": gappy(pd.array(random.poisson(2 + 6 * truth), "Int64")),
        "town": gappy(pd.Categorical(np.array(["Łódź", "Ulm", "Pau, FR"])[truth])),
        "plan": gappy(random.choice(["basic", " basic ", "full"], rows)),
        "member": random.random(rows) < 0.2 + 0.3 * truth,
        "since": gappy(
            pd.to_datetime(18000 + 90 * truth + random.integers(60, size=rows), unit="D")
        ),
        "price": [f"${value}.50" for value in random.integers(9, size=rows)],
    }
    return pd.DataFrame(table).set_axis(range(rows, 0, -1)), np.array(["a", "b", "c"])[truth]
