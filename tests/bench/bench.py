"""Prints a Markdown table for each suite named, or for all: bench_NAME.py has a `run()`."""

import importlib
import sys
from pathlib import Path

suites = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))
for name in sys.argv[1:] or suites:
    suite = importlib.import_module(f"bench_{name}")
    print(f"\n## {suite.__doc__}\n")
    print(getattr(suite, "HEADER", "| Job | Seconds | Fastest peer | Its seconds | Ratio |"))
    print("|---" * getattr(suite, "HEADER", "|" * 6)[1:].count("|") + "|", flush=True)
    suite.run()
