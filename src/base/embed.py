#!/usr/bin/env python3
"""Write a file as C: `digits.csv` becomes the NUL-terminated array `lp_digits_csv`."""

import re
import sys
from pathlib import Path


def main(source: Path, target: Path) -> None:
    name = "lp_" + re.sub(r"\W", "_", source.name)
    values = ",".join(f"{byte - 256 * (byte > 127)}" for byte in source.read_bytes() + b"\0")
    target.write_text(f"const char {name}[] = {{{values}}};\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
