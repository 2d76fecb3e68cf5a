"""Results go to stdout and everything else to stderr; colour only to a terminal."""

from __future__ import annotations

import json
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from tfenv.errors import TfenvError

_COLOURS = {
    **dict.fromkeys(("passed", "native"), "green"),
    **dict.fromkeys(("failed", "broken", "fault", "error"), "red"),
    **dict.fromkeys(("incomplete", "not_run", "jit", "warning"), "yellow"),
}


def say(text: str = "") -> None:
    typer.echo(text)


def note(text: str) -> None:
    typer.echo(text, err=True)


def warn(text: str) -> None:
    note(f"{coloured('warning')}: {text}")


def error(fault: TfenvError, subject: str = "") -> None:
    note(f"{coloured('error')}: {f'{subject}: ' if subject else ''}{fault}")


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def bold(text: str) -> str:
    return typer.style(text, bold=True)


def coloured(word: str, text: str | None = None) -> str:
    """`text`, or else `word` itself, in the colour of the status `word`."""
    return typer.style(text or word, fg=_COLOURS.get(word))


def table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    """Aligned columns. The last is never padded, and its further lines hang under it."""
    rows = list(rows)
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for *cells, last in rows:
        lead = indent
        for cell, width in zip(cells, widths, strict=False):
            lead += cell + " " * (width - _width(cell) + 2)
        if sys.stdout.isatty():
            room = max(40, shutil.get_terminal_size().columns - _width(lead))
            last = "\n".join(_wrap(line, room) for line in last.split("\n"))
        say((lead + last.replace("\n", "\n" + " " * _width(lead))).rstrip())


def _wrap(line: str, room: int) -> str:
    """A command in backticks stays on one line, to be copied."""
    glued = re.sub(r"`[^`]*`", lambda command: command[0].replace(" ", "\0"), line)
    filled = textwrap.fill(glued, room, break_long_words=False, break_on_hyphens=False)
    return filled.replace("\0", " ")


def _width(text: str) -> int:
    return len(re.sub(r"\x1b\[[\d;]*m", "", text))


@contextmanager
def progress(subject: str, live: bool = True) -> Iterator[Callable[[str], None]]:
    """Steps as timed lines, and on a terminal a spinner under them."""
    started, last_transfer = time.monotonic(), 0.0

    def line(step: str) -> str:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        return f"[{minutes}:{seconds:02}] {subject}: {step}"

    def log(step: str) -> None:
        nonlocal last_transfer
        if step.endswith(" GB"):  # a running count, many times a second
            if time.monotonic() - last_transfer < 10:
                return
            last_transfer = time.monotonic()
        if step:
            print(line(step), file=sys.stderr, flush=True)

    if not (live and sys.stderr.isatty()):
        yield log
        return
    from rich.console import Console

    with Console(stderr=True).status(""):
        yield log
