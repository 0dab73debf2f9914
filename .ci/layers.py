"""Fails if a file in src/ includes from a later layer of src/meson.build, if files include each
other in a circle, or if the library calls a function that follows the host's locale.

A source file and the header of the same name count as one.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

FRONT_ENDS = ("web", "cli")
LOCALISED = re.compile(r"\b(strn?casecmp|strcasestr|tolower|toupper|isalnum|isalpha|strtod)\b")


def faults(src: Path) -> Iterator[str]:
    listed = (src / "meson.build").read_text().split("foreach layer")[1].split("subdir")[0]
    layers = re.findall(r"(?<!get_option\()'(\w+)'", listed)
    uses = defaultdict(set)
    for path in sorted(src.glob("*/**/*.[ch]")):
        file = path.relative_to(src)
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
        for included in map(Path, re.findall(r'^#include "(.+/.+)"', code, flags=re.M)):
            if layers.index(included.parts[0]) > layers.index(file.parts[0]):
                yield f"{file} includes {included}, of a later layer"
            if included.with_suffix("") != file.with_suffix(""):
                uses[str(file.with_suffix(""))].add(str(included.with_suffix("")))
        if file.parts[0] not in FRONT_ENDS:
            for name in LOCALISED.findall(code):
                yield f"{file} calls {name}; see base/ascii.h and base/number.h"
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield "a circle: " + " includes ".join(circle)
            uses[circle[0]].remove(circle[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
