"""Running the suite under an interpreter on this machine, with no Docker."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from tfenv import process
from tfenv.catalog.expectations import with_catalogue
from tfenv.errors import InputError
from tfenv.suite.archive import zipapp
from tfenv.suite.report import Report
from tfenv.suite.subject import Expectations


def validate(
    python: str, expected: Expectations, progress: Callable[[str], None], device: str = "all"
) -> Report:
    """`python` is an interpreter's path or name, or the folder of a virtual environment."""
    found = shutil.which(python) or shutil.which(Path(python, "bin/python"))
    if not found:
        raise InputError(f"{python} is not a program.", "Name one such as .venv/bin/python.")
    lines: list[str] = []

    def read(line: str) -> None:
        lines.append(line.strip())
        if line.startswith("checking "):
            progress(lines[-1])

    with tempfile.TemporaryDirectory() as folder:
        suite, output = Path(folder, "suite.pyz"), Path(folder, "report.json")
        suite.write_bytes(zipapp(with_catalogue(expected)))
        visible = {} if device == "all" else {"CUDA_VISIBLE_DEVICES": device.replace("none", "")}
        process.follow([Path(found).absolute(), suite, "--report", output], visible, read)
        if not output.is_file():
            raise InputError(
                f"The suite did not run under {python}: {lines[-1] if lines else 'no output'}",
                "It needs Python 3.7 or later, on Linux.",
            )
        return Report.from_json(json.loads(output.read_bytes()))
