"""A move: running a project on a later release than the one that it was written for."""

from __future__ import annotations

from dataclasses import dataclass

from tfenv.catalog.bridge import Bridge
from tfenv.project.evidence import Evidence


@dataclass(frozen=True)
class Move:
    """moving.py chooses it. With no `bridge`, the code runs on the later release as it is."""

    written_for: str  # a minor
    bridge: Bridge | None
    day: str  # that of the old release
    requirements: tuple[str, ...]  # what the code and the bridge need beside TensorFlow
    freed: tuple[str, ...]  # the packages on which the project's or TensorFlow's word gives way
    evidence: tuple[Evidence, ...]
    is_hinted: bool  # only a hint says that it was written for that release

    @property
    def record(self) -> dict[str, dict[str, str]]:
        """As a plan's JSON, a lock, an image's labels and a report have it."""
        return {"bridge" if self.bridge else "moved": {"from": self.written_for}}
