"""One file of a program: a module or a notebook."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Mapping, Sequence
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from tfenv.pycode import notebooks
from tfenv.pycode.notebooks import Notebook
from tfenv.pycode.uses import Use, UseFinder

SUFFIXES = (".py", ".ipynb")
LARGEST_MODULE, LARGEST_NOTEBOOK = 1 << 20, 32 << 20  # a notebook holds its pictures

_IMPORT = re.compile(r"(from [\w.]+ )?import [\w., ]*\w\s*(#.*)?")
_PYTHON_2 = (
    (re.compile(r"^([ \t]*)print[ \t]+(?![(=])(?:>>)?(.*)", re.MULTILINE), r"\1pass"),
    (re.compile(r"^([ \t]*except [\w.]+), *(\w+):", re.MULTILINE), r"\1 as \2:"),
)
IS_PYTHON_2 = "it is Python 2"


class SourceFile(NamedTuple):
    uses: list[Use]
    defined: list[str]  # see `UseFinder.defined`
    problem: str = ""  # why it cannot be parsed, to follow its name and a colon
    problem_line: int = 0
    lent: Mapping[str, Sequence[str]] = {}  # see `UseFinder.lent`
    runs: Sequence[str] = []  # the paths after a notebook's `%run`


def read(path: Path) -> SourceFile:
    """It never raises. Python 2 is read as far as it can be, and is still a `problem`."""
    limit = LARGEST_NOTEBOOK if path.suffix == ".ipynb" else LARGEST_MODULE
    try:
        if path.stat().st_size > limit:
            return SourceFile([], [], f"it is over the limit of {limit >> 20} MB")
        if path.suffix == ".py":
            return _read([(decode_source(path.read_bytes()), None)])
        notebook = Notebook.parse(path.read_text("utf-8-sig"))
        cells = [(notebooks.as_python(e), [line.number for line in e]) for e in notebook.cells]
        return _read(cells, list(notebook.runs()))
    except (RecursionError, MemoryError):
        return SourceFile([], [], "it is nested too deeply")
    except (OSError, ValueError, SyntaxError) as error:  # the last is of an encoding
        return SourceFile([], [], str(getattr(error, "strerror", None) or error))


def _read(pieces: Sequence[tuple[str, list[int] | None]], runs: Sequence[str] = ()) -> SourceFile:
    """Each piece is some text, with the numbers of its lines if it is a notebook's cell."""
    reader, problem, line = UseFinder(), "", 0
    if runs:
        reader.borrow()
    for text, numbers in pieces:
        tree, error = _parsed(text)
        if error and not problem:
            problem = error.msg
            line = _renumbered(error.lineno or 1, numbers)
        if tree:
            for node in ast.walk(tree) if numbers else ():
                if hasattr(node, "lineno"):
                    node.lineno = _renumbered(node.lineno, numbers)
            reader.visit(tree)
    lent = reader.lent()
    return SourceFile(reader.finish(), sorted(reader.defined), problem, line, lent, list(runs))


def _parsed(text: str) -> tuple[ast.AST | None, SyntaxError | None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of escapes such as "\d"
        try:
            return ast.parse(text), None
        except SyntaxError as error:
            for pattern, replacement in _PYTHON_2:
                text = pattern.sub(replacement, text)
            old = SyntaxError(IS_PYTHON_2, ("", error.lineno, 0, ""))
            try:
                return ast.parse(text.expandtabs()), old
            except SyntaxError:
                is_old = error.msg.startswith("Missing parentheses in call to")
                return _only_imports(text), old if is_old else error


def _only_imports(text: str) -> ast.AST | None:
    """What can be had of a file that does not parse, such as one for a newer Python."""
    lines = (each if _IMPORT.fullmatch(each) else "" for each in text.split("\n"))
    try:
        return ast.parse("\n".join(lines))
    except SyntaxError:
        return None


def _renumbered(line: int, numbers: list[int] | None) -> int:
    return numbers[min(line, len(numbers)) - 1] if numbers else line
