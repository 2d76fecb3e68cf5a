"""What a project's code asks of its stack. The code is read, and never run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from tfenv.catalog import companions, facts, names
from tfenv.catalog.names import TENSORFLOW
from tfenv.project import code_cache
from tfenv.project.evidence import Evidence
from tfenv.pycode import idioms
from tfenv.pycode.modules import IS_PYTHON_2
from tfenv.pycode.program import Program
from tfenv.pycode.uses import Use

_SHORT = {"tensorflow": "tf", "numpy": "np"}


class Demand(NamedTuple):
    """A use of a name that some releases lack."""

    evidence: Evidence
    mask: int  # the columns of its family that have it
    is_core: bool
    at_start: bool
    names: tuple[str, ...]  # any one of them would do


@dataclass(frozen=True, eq=False)
class ProjectCode:
    demands: Mapping[str, Sequence[Demand]]  # by family
    passed_over: Mapping[str, Sequence[Demand]]  # of stale scripts, which do not hold the rest back
    imports: Mapping[str, Evidence]  # each module from outside that it cannot do without
    optional_imports: frozenset[str]
    unparsed: Sequence[Evidence]
    notebooks: Sequence[Path]  # those that count
    is_mostly_notebooks: bool
    names: frozenset[str]  # all that it uses from outside
    main_names: frozenset[str]  # those that its command, or else its main scripts, use
    python_2: Sequence[Evidence]  # its lines in that language, if they stop every way to start it

    @classmethod
    @code_cache.collector_paused()
    def read(cls, folder: Path, files: Mapping[str, Path], command: Sequence[str]) -> ProjectCode:
        program = Program(code_cache.parsed(folder, files), command)
        paths = [*sorted(program.core), *sorted(program.rest)]
        uses = [(path, use) for path in paths for use in program.outside_uses(path)]
        imports: dict[str, Evidence] = {}
        optional = set()
        for path, use in (each for each in uses if each[1].is_import):
            root = use.names[0].partition(".")[0]
            if use.is_guarded:
                optional.add(root)
            elif root not in imports and (not program.has_module(root) or _is_known(root, program)):
                imports[root] = Evidence(str(folder / path), use.line, f"imports {root}")

        used = frozenset(name for _, use in uses for name in use.names)
        keras = _keras_of(used)
        found: dict[str, list[Demand]] = defaultdict(list)
        for path, use in (each for each in uses if not each[1].is_guarded):
            if judged := _mask(use.names, keras):
                family, mask = judged
                evidence = Evidence(str(folder / path), use.line, _said(use))
                is_core = path in program.core
                judged_by = tuple(_counterpart(name, keras) or name for name in use.names)
                found[family].append(Demand(evidence, mask, is_core, use.at_start, judged_by))
        demands, passed_over = {}, {}
        for family in names.families():
            demands[family], passed_over[family] = _weighed(found[family], family, program)
        broken = ((path, program.files[path]) for path in paths if program.files[path].problem)
        unparsed = [
            Evidence(str(folder / p), each.problem_line, each.problem) for p, each in broken
        ]
        notebooks = [each for each in paths if each.endswith(".ipynb")]
        users = program.with_framework.intersection(paths)
        is_mostly = len(users.intersection(notebooks)) * 2 > len(users)
        places = [folder / each for each in notebooks]
        maybe = frozenset(optional)
        started = set().union(*program.runs)
        main = frozenset(name for path, use in uses if path in started for name in use.names)
        old = _python_2(folder, program)
        return cls(
            demands, passed_over, imports, maybe, unparsed, places, is_mostly, used, main, old
        )

    @cached_property
    def limits_for_dropped_names(self) -> list[list[str]]:
        """For each name in use that a package has dropped, the requirements that keep it."""
        return list(companions.keeping(self.names))

    @property
    def needs_version_1(self) -> bool:
        """Whether a name that it uses is in TensorFlow 1, and in no later release."""
        table = names.families()[TENSORFLOW]
        later = sum(table.bit(each) for each in table.columns if not each.startswith("1."))
        return any(each.mask and not each.mask & later for each in self.demands[TENSORFLOW])

    @property
    def is_keras_alone(self) -> bool:
        """Such code runs in a graph as it does eagerly, so its names may not show its age."""
        return "keras" in self.imports and not self.may_import("tensorflow")

    def may_import(self, module: str) -> bool:
        return module in self.imports or module in self.optional_imports


def cost(demands: Sequence[Demand], bit: int) -> tuple[int, int]:
    """How many of the core's files, and of the others, would fail in that column."""
    failing = {(e.evidence.file, e.is_core) for e in demands if e.mask and not e.mask & bit}
    core = sum(is_core for _, is_core in failing)
    return core, len(failing) - core


def _weighed(
    demands: list[Demand], family: str, program: Program
) -> tuple[list[Demand], list[Demand]]:
    """Those that count, and those of a few stale scripts beside a program that has moved on."""
    core = [each for each in demands if each.is_core]
    bits = [1 << index for index in reversed(range(len(names.families()[family].columns)))]
    least = min(cost(core, bit) for bit in bits)
    newest = [bit for bit in bits if cost(core, bit) == least][: 2 if family == TENSORFLOW else 1]
    best = min(reversed(newest), key=lambda bit: cost(demands, bit))  # with either Keras
    stale = {e.evidence.file for e in demands if not e.is_core and not e.mask & best}
    users = len(program.with_framework & (program.core | program.rest))
    if program.core & program.with_framework:
        are_few = program.has_command or len(stale) == 1 or len(stale) * 4 <= users
    else:
        are_few = len(stale) * 2 < users
    if not are_few:
        return demands, []
    kept = [each for each in demands if each.evidence.file not in stale]
    return kept, [each for each in demands if each.evidence.file in stale]


def _python_2(folder: Path, program: Program) -> list[Evidence]:
    """A notebook does not count, since its other cells still run."""
    files = program.files
    old = {e for e in files if e.endswith(".py") and files[e].problem == IS_PYTHON_2}
    if not all(run & old for run in program.runs):
        return []
    stopping = sorted(old & set().union(*program.runs))
    return [Evidence(str(folder / e), files[e].problem_line, "is Python 2") for e in stopping]


def _is_known(root: str, program: Program) -> bool:
    """Whether the import is of a library, although the project has a folder or a file like it."""
    return bool(names.family_of(root) or (root in names.packages() and not program.has_file(root)))


def _keras_of(used: frozenset[str]) -> str:
    """Whose methods the project's models have. It is empty if the project has no Keras."""
    for keras in ("keras", "tensorflow.keras"):
        if any(f"{name}.".startswith(f"{keras}.") for name in used):
            return keras
    return ""


def _counterpart(name: str, keras: str) -> str | None:
    """For a method that the bridge's hosts have disabled, the name by which the bridge knows it."""
    found = facts.table("code")["disabled_methods"].get(name)
    return f"{keras}.{found}" if found else None


@cache
def _mask(used: tuple[str, ...], keras: str) -> tuple[str, int] | None:
    """The use's family and its mask, unless every release has it or its callee says the same."""
    first = used[0]
    is_of_keras = first.startswith((".", idioms.PREFIX))
    family = TENSORFLOW if is_of_keras and keras else names.family_of(first)
    if not family:
        return None
    table, mask = names.families()[family], 0
    if _counterpart(first, keras):  # only the bridge can lack it
        return family, table.everywhere
    for name in used:
        is_other = not is_of_keras and names.family_of(name) != family
        mask |= table.everywhere if is_other else names.mask(family, name, keras)
    is_callees = first.endswith("=") and mask == names.mask(family, first.rpartition(".")[0], keras)
    return None if mask == table.everywhere or is_callees else (family, mask)


def _said(use: Use) -> str:
    """`uses tf.placeholder`, or `uses keras.optimizers.Adam(lr=)`"""
    name = use.names[0]
    if use.is_import:
        return f"imports {name}"
    if idiom := facts.table("code")["keras_2_idioms"].get(name):
        return str(idiom["says"])
    if name.endswith("="):
        name = "{0}({2})".format(*name.rpartition("."))
    root, dot, rest = name.partition(".")
    return f"uses {_SHORT.get(root, root)}{dot}{rest}"
