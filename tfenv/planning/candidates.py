"""The plans that meet a request, best first. locking/choice.py takes the first that resolves.

The rest of tfenv sees planning only through `Candidates`. There are too many to list (every
release, patch, Python, CUDA and cuDNN), so each is worked out when it is asked for.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tfenv.catalog import releases
from tfenv.catalog.releases import Release
from tfenv.config.method import SOURCE
from tfenv.planning import bases, constraints, hints, moving, refusals, search
from tfenv.planning.criteria import Criteria
from tfenv.planning.libraries import Obstacle
from tfenv.planning.plan import Plan, Stack
from tfenv.planning.request import Request
from tfenv.project.dependencies import Dependencies
from tfenv.versions import minor_of


class Pair(NamedTuple):
    """The two versions on which it depends whether the user's packages resolve."""

    tensorflow: str
    python: str

    @classmethod
    def of(cls, plan: Plan) -> Pair:
        return cls(plan.stack.tensorflow, plan.stack.python)

    def __str__(self) -> str:
        return f"TensorFlow {self.tensorflow} with Python {self.python}"

    def unlike(self, other: Pair) -> str:
        """As text, without the release if both have the same."""
        return f"Python {self.python}" if self.tensorflow == other.tensorflow else str(self)


@dataclass(frozen=True)
class Candidates:
    criteria: Criteria
    measured: Release | None = None  # in place of a release that the catalogue lacks

    @classmethod
    def of(cls, request: Request) -> Candidates:
        settled = moving.settled(Criteria.of(request))
        return cls(replace(settled, deps=settled.deps + Dependencies(constraints=request.held)))

    @classmethod
    def unmoved(cls, request: Request) -> Candidates:
        """Those that are left if a move that only a hint calls for is not made."""
        return cls(hints.followed(Criteria.of(request)))

    def __iter__(self) -> Iterator[Plan]:
        """If there is none, it raises a refusal that names the nearest thing that works."""
        criteria = self.criteria
        search.check_gpus(criteria)
        refusals.check_one_driver(criteria)
        search.check_wheel(criteria)
        for image in filter(None, (criteria.request.spec.base, criteria.source.builder)):
            bases.check_name(image)
        plans = search.plans(criteria, self.measured)
        try:
            best = next(plans)
        except Obstacle as obstacle:
            raise refusals.refusal(criteria, obstacle) from None
        refusals.check_code_starts(best)
        yield best
        with suppress(Obstacle):
            yield from plans

    def best(self) -> Plan:
        return next(iter(self))

    def where(self, **criteria: Any) -> Candidates:
        """The candidates under other values of some criteria."""
        return replace(self, criteria=replace(self.criteria, **criteria))

    def find(self, **criteria: Any) -> Plan | None:
        """The best one under these values, if there is one."""
        return search.first(replace(self.criteria, **criteria))

    def pairs(self) -> list[Pair]:
        """By release, patch and Python. Source builds are left out unless the best is one."""
        stacks = [plan.stack for plan in self]
        pythons: dict[str, list[str]] = {}
        for stack in stacks:
            if (stack.method == SOURCE) == (stacks[0].method == SOURCE):
                pythons.setdefault(minor_of(stack.tensorflow), []).append(stack.python)
        return [
            Pair(version, python)
            for minor, some in pythons.items()
            for version in constraints.allowed(self.criteria).pairs
            if minor_of(version) == minor
            for python in some
        ]

    def allow(self, stack: Stack) -> bool:
        """Whether the user's dependencies allow this release and Python."""
        if not constraints.exist(self.criteria):
            return True
        pythons = constraints.allowed(self.criteria).pairs.get(stack.tensorflow, ())
        return bool(pythons) and (bool(self.criteria.python) or minor_of(stack.python) in pythons)

    def nearest_to(self, stack: Stack, keys: Collection[str]) -> Plan:
        """The one that keeps the most of these versions of `stack`, short of a new source build."""
        plan, settled = self.best(), dict[str, str]()
        for key, version in stack.versions.items():
            found = self.find(**settled, **{key: version}) if key in keys else None
            is_dearer = found and found.stack.method == SOURCE != plan.stack.method
            if found and self.allow(found.stack) and not is_dearer:
                plan = found
            settled[key] = plan.stack.versions[key]
        return plan

    def abort_of(self, stack: Stack) -> str | None:
        """How that stack is known to abort on these GPUs, if it is."""
        return search.known_abort(self.criteria, releases.find(stack.tensorflow), stack.method)
