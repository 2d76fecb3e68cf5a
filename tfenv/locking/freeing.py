"""Finding which of a project's pins must move when its release does."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tfenv.catalog import facts
from tfenv.catalog.companions import name_of, overlap
from tfenv.errors import InputError
from tfenv.index.pins import Pin
from tfenv.index.solving import Resolution
from tfenv.locking.resolver import Resolver
from tfenv.planning.constraints import applies, parsed
from tfenv.planning.move import Move
from tfenv.planning.plan import Plan


class Freed(NamedTuple):
    resolver: Resolver  # without the versions of those lines
    lines: list[str]


def freed(plan: Plan, move: Move, resolver: Resolver) -> Freed:
    """The pins become preferences, and those that the resolver cannot keep are freed.

    Ranges give way only if that is not enough, and only for TensorFlow's own dependencies. What the
    user typed as `packages` never does.
    """
    deps, python = resolver.deps, plan.stack.python
    own = _needed_by_release(plan, move, resolver)
    resolver = replace(resolver, timeless=(*own, *move.freed))
    typed = plan.request.spec.packages
    lines = [
        e for e in (*deps.packages, *deps.constraints) if e not in typed and applies(e, python)
    ]
    pins = {line: pin for line in lines if (pin := _pin(line))}
    ranges = [each for each in lines if name_of(each) in own and parsed(each).specifier]
    liked = {pin.name: pin for pin in pins.values()}
    liking = replace(resolver, prefer=[*liked.values()], timeless=(*resolver.timeless, *liked))
    liking = replace(liking, keeps_names=False)  # no pin moves for the sake of a dropped name
    floors = facts.table("packages")["building"]["compiles_from"]
    liking = replace(liking, demands=(*liking.demands, *floors))
    for loose in (list(pins), list(dict.fromkeys([*pins, *ranges]))):
        with suppress(InputError):
            found = _loosened(liking, loose).resolution(plan) if loose else Resolution({})
            unmet = [each for each in loose if not _is_met(each, found)]
            _loosened(resolver, unmet).resolution(plan)
            return Freed(_loosened(resolver, unmet), unmet)
    return Freed(_loosened(resolver, ranges), ranges)  # choice.py says what else is in the way


def set_back(lines: Iterable[str], versions: Mapping[str, str]) -> list[str]:
    """The freed lines that ask for a later version than they got."""
    got = ((each, versions.get(name_of(each))) for each in lines)
    return [e for e, version in got if version and overlap(str(parsed(e).specifier), f">{version}")]


def _needed_by_release(plan: Plan, move: Move, resolver: Resolver) -> Collection[str]:
    """What an old Keras needs is not among these, since it is of the project's age."""
    needs = tuple(each for each in move.requirements if name_of(each) != "keras")
    criteria = replace(plan.criteria, move=replace(move, requirements=needs))
    alone = replace(resolver, links=()).for_deps(replace(resolver.only(()).deps, overrides=()))
    return alone.resolution(replace(plan, criteria=criteria)).packages.keys()


def _pin(line: str) -> Pin | None:
    versions = (e.version for e in parsed(line).specifier if e.operator in ("==", "==="))
    return next((Pin(name_of(line), each, ()) for each in versions if "*" not in each), None)


def _is_met(line: str, resolution: Resolution) -> bool:
    found = resolution.packages.get(name_of(line))
    return not found or parsed(line).specifier.contains(found.pin.version, prereleases=True)


def _loosened(resolver: Resolver, lines: Collection[str]) -> Resolver:
    def unversioned(some: Iterable[str]) -> tuple[str, ...]:
        return tuple(_unversioned(each) if each in lines else each for each in some)

    deps = resolver.deps
    limits = tuple(each for each in deps.constraints if each not in lines)
    return resolver.for_deps(replace(deps, packages=unversioned(deps.packages), constraints=limits))


def _unversioned(line: str) -> str:
    extras = ",".join(sorted(parsed(line).extras))
    return f"{name_of(line)}[{extras}]" if extras else name_of(line)
