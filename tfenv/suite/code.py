"""The `code` check: the project's imports, and the names that it uses, exist here.

The project's files are parsed, and none of them is run.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from tfenv.pycode import modules
from tfenv.pycode.program import FRAMEWORKS, Program
from tfenv.pycode.uses import Use
from tfenv.suite import child
from tfenv.suite.report import FAILED, NOT_RUN, PASSED, Check
from tfenv.suite.subject import Subject

ID = "code"
_MOST_SHOWN = 10
_NO_PACKAGE = "no package here gives"
_STACK = (*FRAMEWORKS, "numpy")
_LIBRARIES = ("scipy", "sklearn", "skimage")  # old code uses much that these have dropped


def check_code(subject: Subject) -> Check:
    """The project's imports, and its names under TensorFlow, Keras and NumPy, exist here.

    A fault in the main program fails it, and one elsewhere is a warning. A missing package is a
    fault only if it stops the command, or with none, at least half of the main scripts. So is a
    name that a file imports from SciPy, scikit-learn or scikit-image, whose other names only warn.
    Keyword arguments and methods are not tried.
    """
    expected = subject.expected
    if not expected.project:
        return Check(ID, NOT_RUN, "there is no project here")
    if not subject.version:
        return Check(ID, NOT_RUN, "TensorFlow does not import")
    program = Program(dict(_files(Path(expected.project), expected.own_code)), expected.command)
    paths = [*sorted(program.core), *sorted(program.rest)]
    uses = [(path, use) for path in paths for use in _checked_uses(program, path)]
    wanted = sorted({(name, use.is_import) for _, use in uses for name in use.names})
    lacking = child.call(_lacking, wanted, deadline=expected.deadline) if wanted else {}

    files = ((path, program.files[path]) for path in paths)
    found = [
        (p, e.problem_line, f"it does not parse: {e.problem}") for p, e in files if e.problem_line
    ]
    absent = [(path, use) for path, use in uses if lacking.keys() >= set(use.names)]
    found += [(path, use.line, lacking[use.names[0]]) for path, use in absent]
    main = program.core if program.core & program.with_framework else program.core | program.rest

    # Of several main scripts, a few may need packages that the project leaves optional.
    short = {(path, lacking[use.names[0]]) for path, use in absent if _stops(use, lacking)}
    stopped = [files for files in program.runs if any(path in files for path, _ in short)]
    needed = set().union(*stopped) if len(stopped) * 2 >= len(program.runs) else set()

    def is_fault(path: str, why: str) -> bool:
        if why.startswith((_NO_PACKAGE, *_LIBRARIES)):
            return path in needed and (path, why) in short
        return path in main

    found = list(dict.fromkeys(found))
    faults = _listed([(path, line, why) for path, line, why in found if is_fault(path, why)])
    others = _listed([(path, line, why) for path, line, why in found if not is_fault(path, why)])
    data = {
        "faults": [{"file": p, "line": n, "why": why} for p, n, why in found if is_fault(p, why)]
    }
    if faults:
        return Check(ID, FAILED, "\n".join(faults), warnings=others, data=data)
    where = paths[0] if len(paths) == 1 else f"{len(paths):,} files"
    count = f"{len(wanted):,} imports and names of {where}"
    detail = f"{count} were sought, and the main program has all of its own"
    return Check(ID, PASSED, detail if others else f"all {count} exist here", warnings=others)


def _stops(use: Use, lacking: Mapping[str, str]) -> bool:
    """Whether a file cannot do without what another package fails to give it."""
    why, is_imported = lacking[use.names[0]], use.is_import and use.at_start
    return why.startswith(_NO_PACKAGE) or (is_imported and why.startswith(_LIBRARIES))


def _files(root: Path, named: Sequence[str] | None) -> Iterator[tuple[str, modules.SourceFile]]:
    if named is not None:
        yield from ((each, modules.read(root / each)) for each in named)
        return
    for folder, inner, names in os.walk(root):
        inner[:] = (e for e in inner if e != ".git" and not Path(folder, e, "pyvenv.cfg").exists())
        for path in (Path(folder, each) for each in names if each.endswith(modules.SUFFIXES)):
            yield path.relative_to(root).as_posix(), modules.read(path)


def _checked_uses(program: Program, path: str) -> Iterator[Use]:
    """Every import, and the names under TensorFlow, Keras, NumPy and a few libraries."""
    for use in program.outside_uses(path):
        root = use.names[0].partition(".")[0]
        is_ours = all(each.partition(".")[0] in (*_STACK, *_LIBRARIES) for each in use.names)
        is_wanted = is_ours or (use.is_import and not program.has_module(root))
        if is_wanted and not use.is_guarded and not use.names[0].endswith("="):
            yield use


def _listed(found: Sequence[tuple[str, int, str]]) -> list[str]:
    lines = [f"{path}:{line}: {why}" for path, line, why in found]
    more = len(lines) - _MOST_SHOWN
    return [*lines[:_MOST_SHOWN], f"and {more:,} more"] if more > 0 else lines


def _lacking(wanted: Sequence[tuple[str, bool]]) -> dict[str, str]:
    """Why each name that is not here is not. It runs in a process of its own."""
    warnings.simplefilter("ignore")
    found = {}
    # Imports add names, and those of sklearn.experimental do nothing else.
    for name, is_import in sorted(wanted, key=lambda e: (not e[1], ".experimental." not in e[0])):
        why = _why_not(name, is_import)
        if why:
            found[name] = why
    return found


def _why_not(name: str, is_import: bool) -> str:
    root, *parts = name.split(".")
    if root not in _STACK and not _is_standard(root):
        if root != "__main__" and not importlib.util.find_spec(root):
            return f"{_NO_PACKAGE} `{root}`; add the one that does" if is_import else ""
        if root not in _LIBRARIES:
            return ""
        is_import = True  # any other file may have imported the submodule
    try:
        thing = _imported(root)
        path = root
        for part in parts:
            if not isinstance(thing, (ModuleType, type)):  # such as FLAGS, which a program fills
                break
            path = f"{path}.{part}"
            thing = _member(thing, path, is_import)
    except Exception as error:
        return f"{name} is not here: {' '.join(str(error).split())[:160]}"
    return ""


def _imported(root: str) -> object:
    """The module as the project gets it, which is through the bridge if there is one."""
    bridge = sys.modules.get("tfenv_bridge.start")
    return bridge.IMPORTER.old(root) if bridge else importlib.import_module(root)


def _member(owner: object, path: str, is_import: bool) -> object:
    name = path.rpartition(".")[2]
    try:
        return getattr(owner, name)
    except AttributeError as error:
        is_bridged = type(owner).__module__.startswith("tfenv_bridge")
        if is_bridged or (not is_import and path not in sys.modules):
            raise
        # The two differ for an alias, and where a package's own name hides its submodule.
        for module in (f"{getattr(owner, '__name__', '')}.{name}", path):
            with suppress(ModuleNotFoundError):
                return importlib.import_module(module)
        raise error from None


def _is_standard(root: str) -> bool:
    spec = importlib.util.find_spec(root) if root != "__main__" else None
    return bool(spec and "-packages" not in str(spec.origin or spec.submodule_search_locations))
