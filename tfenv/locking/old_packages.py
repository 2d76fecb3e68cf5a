"""Holding a package back to a version that the project's old code was written for."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from tfenv.catalog import facts
from tfenv.catalog.companions import name_of
from tfenv.errors import InputError
from tfenv.index.solving import Query, Resolution
from tfenv.planning import constraints
from tfenv.planning.criteria import Criteria
from tfenv.project.code import ProjectCode
from tfenv.versions import numbers


def keeping_names(
    query: Query, codes: Iterable[ProjectCode], solve: Callable[[Query], Resolution]
) -> Resolution:
    """A package is held back for a name that the code uses, where that resolves.

    Where it does not, the bridge may supply the name, and then needs the same other packages.
    """
    resolution = solve(query)
    for lines in (each for code in codes for each in code.limits_for_dropped_names):
        for wanted in (lines, lines[1:]) if name_of(lines[0]) in resolution.packages else ():
            if not all(is_met(resolution, each) for each in wanted):
                held = replace(query, requirements=[*query.requirements, *wanted])
                with suppress(InputError):
                    resolution, query = solve(held), held
    return resolution


def for_version_1(query: Query, criteria: Criteria) -> Query:
    """With the versions that are written for TensorFlow 1, less the caps that would bar them."""
    for name, capped in facts.table("packages")["for_version_1"].items():
        if name not in map(name_of, query.requirements):
            continue
        own = [criteria.move.written_for] if criteria.move else constraints.allowed(criteria).pairs
        limits = constraints.unless_contradicted([f"{name}<2"], criteria.deps, query.python)
        if limits and all(numbers(each) < (2,) for each in own):
            table = json.dumps({"package": {"name": name}, "dependencies": capped})
            query = replace(
                query,
                constraints=[*query.constraints, *limits],
                scoped_overrides=[*query.scoped_overrides, ("override-dependencies", table)],
            )
    return query


def is_met(resolution: Resolution, line: str) -> bool:
    """Whether the resolution has that package, at a version that the line allows."""
    found = resolution.packages.get(name_of(line))
    return bool(found and found.pin.version in constraints.parsed(line).specifier)
