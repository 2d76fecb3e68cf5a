"""The versions that a project mentions outside its dependency files, and what it installs there."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from packaging.requirements import Requirement

from tfenv.catalog.companions import is_provider
from tfenv.catalog.releases import published, releases
from tfenv.errors import InputError
from tfenv.project import dockerfiles, git, install_lines
from tfenv.project.dockerfiles import Dockerfile
from tfenv.project.evidence import HISTORY, Evidence, Hint
from tfenv.pycode.modules import LARGEST_NOTEBOOK
from tfenv.pycode.notebooks import Notebook
from tfenv.storage import read_text
from tfenv.versions import numbers

LAST_OF_VERSION_1 = "1.15"

_STATED = re.compile(
    r"(?i)tensorflow(?:-gpu)?(\W{1,6}?)(?:version\W{1,3})?[vr]?([012]\.\d+)[.\dx]*"
)
_PLAIN = re.compile(r"[\s=:`*(\[|-]+")  # between the name and a version that is no bound
# A line with one of these gives a range, or tells of another release than the one in use.
_DOUBT = re.compile(
    r"(?i)\d\s*(\+|%2B|[-~]\s*\d+\.\d| to \d)|later|newer|higher|above|greater|\bup\b|least"
    r"|minim|以上|migrat|\bport|convert|original|upgrad|drop|\bnot?\b|n't|\blast\b|\bwas\b"
)


class Mentions:
    """What the Dockerfile, `.python-version`, the notebooks and the README say, in that order."""

    def __init__(self, folder: Path, notebooks: Iterable[Path], are_central: bool) -> None:
        """The notebooks give hints only if they `are_central` to the project."""
        self.hints: list[Hint] = []
        self.installed: list[tuple[str, Evidence]] = []
        with suppress(InputError):  # a file that is no text only hints at nothing
            self.hints += _python_version(folder / ".python-version")
        with suppress(InputError):
            if path := dockerfiles.best_in(folder):
                dockerfile = Dockerfile.read(path)
                self._add_installs(dockerfile.pip.values())
                self.hints += dockerfile.hints
        before = len(self.hints)
        for path in notebooks:
            with suppress(InputError, ValueError):
                self._add_notebook(path)
        newest = sorted(self.hints[before:], key=lambda e: numbers(e.version), reverse=True)
        self.hints[before:] = newest if are_central else []
        with suppress(InputError):
            self.hints += _of_readme(folder)

    def _add_installs(self, installs: Iterable[tuple[str, Evidence]]) -> None:
        for line, evidence in installs:
            if not is_provider(line):
                self.installed.append((line, evidence))
            elif version := _ceiling(line):
                self.hints.append(Hint("tensorflow", version, evidence))

    def _add_notebook(self, path: Path) -> None:
        notebook = Notebook.parse(read_text(path, LARGEST_NOTEBOOK))
        code = "\n".join(line.text for cell in notebook.cells for line in cell)
        has_other_index = install_lines.names_other_index(code)
        for number, text in notebook.shell_lines():
            lines = install_lines.read(text, has_other_index).pip
            self._add_installs((e, Evidence(str(path), number, f"installs {e}")) for e in lines)
            if text.startswith("tensorflow_version 1"):  # Colab's
                evidence = Evidence(str(path), number, "asks for TensorFlow 1")
                self.hints.append(Hint("tensorflow", "1.15", evidence))
        if notebook.python and (minor := re.match(r"3\.\d+", notebook.python.text)):
            evidence = Evidence(str(path), notebook.python.number, f"ran on Python {minor[0]}")
            self.hints.append(Hint("python", minor[0], evidence))


def of_history(folder: Path) -> list[Hint]:
    """Code for the separate Keras may have no name that tells 2018 from 2022, but its commits do.

    Those since Keras 3 are passed over: they are a later user's, who has yet to run it.
    """
    days = published()
    with suppress(InputError):
        repository = git.Repository.holding(folder)
        day = repository and repository.last_change(folder, days["2.16.1"], ("*.py", "*.ipynb"))
        if repository and day and day < days["2.0.0"]:
            place = os.path.relpath(repository.top / ".git")
            says = f"dates the code to {day}, before TensorFlow 2"
            return [Hint(HISTORY, LAST_OF_VERSION_1, Evidence(place, 0, says))]
    return []


def _ceiling(line: str) -> str | None:
    """The minor that a requirement of TensorFlow pins, or the latest that it stops at."""
    if pinned := re.search(r"[=~]=(\d+\.\d+)", line):
        return pinned[1]
    allowed = (e.minor for e in reversed(releases()) if e.version in Requirement(line).specifier)
    return next(allowed, None) if "<" in line else None


def _python_version(path: Path) -> Iterator[Hint]:
    lines = read_text(path).splitlines() if path.is_file() else []
    for number, line in enumerate(lines, 1):
        if minor := re.match(r"\s*(?:c?python[@-]?)?(3\.\d+)", line):
            yield Hint("python", minor[1], Evidence(str(path), number, f"says {minor[1]}"))


def _of_readme(folder: Path) -> list[Hint]:
    """The latest release that it names as the one in use, and not as a least or an earlier one."""
    found = []
    for path in filter(Path.is_file, sorted(folder.glob("[Rr][Ee][Aa][Dd][Mm][Ee]*"))):
        for number, line in enumerate(read_text(path).splitlines(), 1):
            for match in _STATED.finditer(line[:2000]):
                nearby = line[max(0, match.start() - 60) : match.end() + 40]
                if not _PLAIN.fullmatch(match[1]) or _DOUBT.search(nearby):
                    return []
                if not match[0].endswith(" 2.0"):  # that often means any 2
                    evidence = Evidence(str(path), number, f"names TensorFlow {match[2]}")
                    found.append(Hint("tensorflow", match[2], evidence))
    return sorted(found, key=lambda each: numbers(each.version))[-1:]
