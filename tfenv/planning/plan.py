"""A plan: one stack that meets a request, with the reasons for it."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from tfenv.catalog.cuda import Package
from tfenv.catalog.releases import Release, fact, find, published, releases
from tfenv.config.method import Method
from tfenv.planning import code_fit, constraints, drivers
from tfenv.planning.criteria import Criteria
from tfenv.planning.move import Move
from tfenv.planning.request import Request
from tfenv.project.dependencies import Dependencies
from tfenv.project.evidence import Evidence
from tfenv.text import plain
from tfenv.versions import minor_of


@dataclass(frozen=True)
class Stack:
    """The versions in an image, and how it comes by native code."""

    gpus: tuple[str, ...]
    tensorflow: str
    python: str
    cuda: str
    cudnn: str
    method: Method
    min_driver: str

    @property
    def versions(self) -> dict[str, str]:
        """By the keys that would ask for them."""
        return {key: getattr(self, key) for key in ("tensorflow", "python", "cuda", "cudnn")}

    @property
    def layers(self) -> tuple[str, ...]:
        """Sorted by this, images that share layers are neighbours."""
        return (self.cuda, self.cudnn, self.python, self.tensorflow, self.method)

    def __str__(self) -> str:
        return (
            f"TensorFlow {self.tensorflow}, Python {self.python}, CUDA {self.cuda}, "
            f"cuDNN {self.cudnn}"
        )


@dataclass(frozen=True)
class Plan:
    criteria: Criteria  # those by which it was found
    release: Release
    stack: Stack
    libraries: tuple[Package, ...]
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    verified: bool  # False: the catalogue has not measured this release
    until_locked: tuple[str, ...] = ()  # those of the warnings that locking settles

    @property
    def lasting_warnings(self) -> tuple[str, ...]:
        return tuple(each for each in self.warnings if each not in self.until_locked)

    @property
    def request(self) -> Request:
        return self.criteria.request

    @property
    def move(self) -> Move | None:
        return self.criteria.move

    @property
    def max_driver(self) -> str | None:
        """The last branch that supports all its GPUs. Locks leave it out: NVIDIA sets it later."""
        return drivers.last(self.criteria.gpus)

    @property
    def driver_range(self) -> str:
        return drivers.span(self.stack.min_driver, self.max_driver)

    def tensorflow_requirements(self, deps: Dependencies) -> list[str]:
        """TensorFlow itself, then the limits that it or the code needs, and `deps` can meet."""
        version, wheel = self.stack.tensorflow, self.criteria.wheel
        itself = str(wheel.path) if wheel else f"{fact('distribution', version)}=={version}"
        python = self.stack.python
        needs = (self.move or code_fit.of(deps, version, python)).requirements
        limits = [*fact("pins", version), *needs]
        return [itself, *constraints.unless_contradicted(limits, deps, python)]

    @property
    def evidence(self) -> list[Evidence]:
        return constraints.evidence(self.criteria, self.stack.tensorflow, self.stack.python)

    @property
    def day(self) -> str | None:
        """For old code, the release's own day. Packages with no pin are taken as of then."""
        if self.move:
            return self.move.day
        is_old = self.criteria.hints or code_fit.is_old(self.criteria.deps)
        is_newest = self.release.minor == releases()[-1].minor
        is_dated = is_old and not is_newest
        return constraints.day_of(self.criteria, self.stack.tensorflow) if is_dated else None

    @property
    def days(self) -> list[str]:
        """The days to try in turn.

        After a move, the packages of the old day may have no wheel for this Python. Next come the
        day on which TensorFlow first had one, and then the new release's own.
        """
        if not self.move:
            return [self.day] if self.day else []
        python, days = minor_of(self.stack.python), published()
        first = min(day for version, day in days.items() if python in find(version).pythons)
        tried = (self.move.day, first, days[self.stack.tensorflow])
        return list(dict.fromkeys(max(self.move.day, each) for each in tried))

    def to_json(self) -> dict[str, Any]:
        document = {
            "name": self.request.name,
            **asdict(self.stack),
            "max_driver": self.max_driver,
            "wheel": str(self.criteria.wheel.path) if self.criteria.wheel else None,
            "verified": self.verified,
            "bridge": None,
            "moved": None,
            **(self.move.record if self.move else {}),
            "evidence": [each._asdict() for each in self.evidence],
            "reasons": self.reasons,
            "warnings": self.warnings,
        }
        return plain(document)
