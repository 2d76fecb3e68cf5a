"""What a project shows outside its dependency files: in its code, and in its hints."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfenv.catalog import facts, names
from tfenv.catalog.companions import is_known, name_of
from tfenv.project import cuda_ops, files
from tfenv.project.code import ProjectCode
from tfenv.project.dependencies import Dependencies
from tfenv.project.evidence import Evidence, a_few
from tfenv.project.hints import Mentions, of_history

_MOST_NAMED = 5
_RENAMED = {"sklearn": "scikit-learn"}  # old guides install this name, which now only fails


def read_code(
    folder: Path,
    command: Sequence[str],
    include: Sequence[str],
    exclude: Sequence[str],
    declared: Dependencies | None,
    typed: Sequence[str],
) -> Dependencies:
    """`declared` is None if there is no dependency file. Then the imports take its place.

    `typed` are the packages that the user has named apart from the project.
    """
    paths = dict(itertools.islice(files.walk(folder, include, exclude), files.MAX_FILES))
    code = ProjectCode.read(folder, paths, command)
    mentions = Mentions(folder, code.notebooks, code.is_mostly_notebooks)
    warnings = [f"{each.place} is not read whole: {each.says}." for each in code.unparsed]
    if len(warnings) > _MOST_NAMED:
        warnings[_MOST_NAMED:] = [f"Nor are {len(warnings) - _MOST_NAMED:,} more files."]
    if old := [each for module, each in code.imports.items() if module in _of_python_2()]:
        warnings.append(f"No image has the modules of Python 2: {a_few(old, _MOST_NAMED)}.")
    deps = Dependencies(
        code=(code,),
        hints=(*mentions.hints, *(of_history(folder) if code.is_keras_alone else ())),
        cuda_ops=cuda_ops.find(folder, paths, command),
        warnings=tuple(warnings),
    )
    if declared is None:
        return deps + _from_imports(code, mentions, typed)
    return deps + _left_out(code, declared) if code.needs_version_1 else deps


def _left_out(code: ProjectCode, declared: Dependencies) -> Dependencies:
    """Lists of that time were seldom whole, and a project that old has nobody to mend its own."""
    listed = " ".join(map(_letters, map(name_of, (*declared.packages, *declared.conda))))
    lines: dict[str, Evidence] = {}
    for module, evidence in code.imports.items():
        name = names.packages().get(module)
        if not name or is_known(name) or name in facts.table("imports")["old"]:
            continue
        # A fork, such as Pillow-SIMD, is usually named after the package or its module.
        if _letters(module) not in listed and _letters(name) not in listed:
            lines.setdefault(name, evidence)
    if not lines or declared.unread or declared.links:  # those may bring anything
        return Dependencies()
    return Dependencies(
        packages=tuple(lines),
        origins=tuple((line, evidence.place) for line, evidence in lines.items()),
        notes=(f"The code also imports {a_few(sorted(lines), 8)}, which its files leave out.",),
    )


def _from_imports(code: ProjectCode, mentions: Mentions, typed: Sequence[str]) -> Dependencies:
    """What a Dockerfile or a notebook installs comes first, since that may have a version."""
    lines: dict[str, tuple[str, Evidence]] = {}
    for line, evidence in (*mentions.installed, *_known_imports(code)):
        line = _RENAMED.get(line, line)
        lines.setdefault(name_of(line), (line, evidence))
    standard = {"__main__", *sys.stdlib_module_names, *_of_python_2()}
    given = {*standard, *facts.table("imports")["given"], *names.packages()}
    named = {*lines, *map(name_of, typed)}
    unknown = [
        f"{module} ({evidence.place})"
        for module, evidence in code.imports.items()
        if not (module in given or name_of(module) in named or names.family_of(module))
    ]
    found = a_few(sorted(lines), 8) or "none beyond TensorFlow's own"
    note = f"There is no dependency file, so the code gives the packages: {found}."
    warning = (
        f"tfenv does not know which package gives {a_few(unknown, 5)}, and never guesses. "
        "Name it with --package."
    )
    return Dependencies(
        packages=tuple(line for line, _ in lines.values()),
        origins=tuple((line, evidence.place) for line, evidence in lines.values()),
        notes=(note,),
        warnings=(warning,) if unknown else (),
    )


def _letters(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def _of_python_2() -> list[str]:
    return str(facts.table("imports")["python_2"]).split()


def _known_imports(code: ProjectCode) -> Iterator[tuple[str, Evidence]]:
    table = names.packages()
    yield from ((table[module], each) for module, each in code.imports.items() if module in table)
