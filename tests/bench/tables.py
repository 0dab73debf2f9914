"""The published tables, which hold their class in `label`, and a run on one."""

import json

from harness import dataset, program

SEEDS = range(3)
AT_ONCE = ()
IN_ROUNDS = ("--budget", 200, "--rounds", 7)


def tables():
    return {path.name.split(".")[0]: path for path in sorted(dataset("tables").glob("*.csv*"))}


def result(*arguments):
    return json.loads(program("run", *arguments, "--json")())
