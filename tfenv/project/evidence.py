"""What a project shows, and where."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

HISTORY = "history"  # a hint of the release, which counts only for code that is plainly not current


class Evidence(NamedTuple):
    file: str
    line: int  # 0 for the whole file
    says: str  # follows the place in a sentence, as in "model.py:12 uses tf.placeholder"

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file

    def __str__(self) -> str:
        return f"{self.place} {self.says}"


class Hint(NamedTuple):
    """A version that the project mentions, and does not require."""

    subject: str  # tensorflow, python or HISTORY
    version: str  # a minor
    evidence: Evidence
    more: int = 0  # how many other lines say the same


def a_few(evidence: Sequence[object], most: int = 2) -> str:
    """`a and b`, or `a, b, and 41 more`"""
    shown = list(map(str, evidence[:most]))
    if len(evidence) > most:
        return f"{', '.join(shown)}, and {len(evidence) - most:,} more"
    return " and ".join(shown) if len(shown) < 3 else f"{', '.join(shown[:-1])} and {shown[-1]}"
