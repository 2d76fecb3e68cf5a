"""The catalogue's dropped names, on the real versions on each side of their limits."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.support import environments
from tfenv.catalog import facts

pytestmark = [pytest.mark.index, pytest.mark.matrix]
ROWS = facts.table("packages")["dropped_names"]
HAS = """
import sys
for name in sys.argv[1:]:
    module, _, last = name.rpartition(".")
    try:
        exec(f"from {module} import {last}")
    except ImportError:
        continue
    print(name)
"""
# Without these, versions of that age do not import.
BESIDE = {"librosa": ["numba<0.49", "resampy<0.3", "setuptools"]}


def spelled_out(pattern):
    """Each name that a pattern of groups and `?` stands for."""
    pattern = re.sub(r"(\w)\?", r"(\1|)", pattern)
    if not (group := re.search(r"\(([^()]*)\)", pattern)):
        return {pattern}
    start, end = pattern[: group.start()], pattern[group.end() :]
    return {name for each in group[1].split("|") for name in spelled_out(start + each + end)}


@pytest.mark.parametrize("row", [each for each in ROWS if not each.startswith("tensorlayer")])
def test_a_limit_is_the_first_version_without_its_names(row):
    limit, *others = row.split()
    name, version = limit.split("<")
    names, others = spelled_out(ROWS[row]), [*others, *BESIDE.get(name, ())]

    def present(line, folder):
        minor = "3.8" if name == "pillow" else "3.7"
        python = environments.create(Path(folder), minor, line, *others)
        return set(subprocess.check_output([python, "-c", HAS, *names], text=True).split())

    assert present(limit, "before") == names
    assert not present(f"{name}=={version}.*", "after")
