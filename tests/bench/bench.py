"""Prints a Markdown table for each suite named, or for all: bench_NAME.py has a `run()`.

With --update, each table also replaces the one under its heading in docs/performance.md.
"""

import importlib
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "performance.md"


class Echo:
    def __init__(self):
        self.text = ""

    def write(self, text):
        self.text += text
        sys.__stdout__.write(text)

    def flush(self):
        sys.__stdout__.flush()


def measure(suite):
    header = getattr(suite, "HEADER", "| Job | Seconds | Fastest peer | Its seconds | Ratio |")
    print(f"\n## {suite.__doc__}\n")
    with redirect_stdout(Echo()) as table:
        print(header)
        print("|---" * (header.count("|") - 1) + "|", flush=True)
        suite.run()
    return table.text


named = [argument for argument in sys.argv[1:] if argument != "--update"]
usual = {path.stem[6:] for path in HERE.glob("bench_*.py")} - {"encoder"}  # It has its own peers.
for name in named or sorted(usual):
    suite = importlib.import_module(f"bench_{name}")
    table = measure(suite)
    if "--update" in sys.argv:
        page = PAGE.read_text()
        old = re.search(rf"^## {re.escape(suite.__doc__)}\n\n((?:\|.*\n)*)", page, re.M)
        PAGE.write_text(page[: old.start(1)] + table + page[old.end(1) :])
