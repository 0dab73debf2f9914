"""End-to-end tests drive the program that $LABELPROP names, each in a folder of its own."""

import json
import os
import subprocess

import pytest
from support import PROGRAM


class Program:
    def __call__(self, *arguments, status=0, env=None, **options):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=300,
            env={**os.environ, **(env or {})},
            **options,
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def error(self, *arguments, status=1, **options):
        """The one line that a failing command prints."""
        done = self(*arguments, "--quiet", status=status, **options)
        assert done.stdout == ""
        (line,) = done.stderr.splitlines()
        return line


@pytest.fixture(scope="session", autouse=True)
def no_user_caches(tmp_path_factory):
    """No test finds an encoder that the user has fetched, or adds to their vectors."""
    for variable in ("LABELPROP_CACHE", "HF_HUB_CACHE"):
        os.environ[variable] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("LABELPROP_CACHE", str(folder))
    return folder


@pytest.fixture
def labelprop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Program()
