"""What becomes of a project's lock file when the user names another release of TensorFlow."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tfenv.catalog import companions, facts
from tfenv.catalog.companions import name_of
from tfenv.project import lock_files
from tfenv.project.dependencies import Dependencies


def giving_way(deps: Dependencies, named: str) -> Dependencies:
    """If the lock file's release is outside the range `named`, what goes with it is only preferred.

    The lock file's other versions still bind.
    """
    locked = {
        line: Requirement(line)
        for line in (*deps.packages, *deps.constraints)
        if any(lock_files.is_one(Path(each.file)) for each in deps.evidence(line))
    }
    own = [str(each.specifier) for line, each in locked.items() if companions.is_provider(line)]
    if not own or any(companions.overlap(named, each) for each in own):
        return deps
    loose = {line: each for line, each in locked.items() if is_tied_to_release(line)}
    pins = ((name_of(e), s) for e, each in loose.items() for s in each.specifier)
    note = "TensorFlow's dependencies and companions keep those versions only where they fit."
    return replace(
        deps,
        packages=tuple(unversioned(each) if each in loose else each for each in deps.packages),
        constraints=tuple(each for each in deps.constraints if each not in loose),
        preferred=tuple((name, each.version) for name, each in pins if each.operator == "=="),
        notes=(*deps.notes, note),
    )


def is_tied_to_release(line: str) -> bool:
    """Whether that package's version must change with TensorFlow's."""
    name = name_of(line)
    return name in facts.table("packages")["tied_to_release"] or companions.is_known(name)


def unversioned(line: str) -> str:
    requirement = Requirement(line)
    requirement.specifier = SpecifierSet()
    return str(requirement)
