"""Running the suite under an interpreter on this machine, with no Docker."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tfenv.catalog import cuda, releases
from tfenv.errors import InputError
from tfenv.suite.archive import zipapp
from tfenv.suite.report import Report
from tfenv.suite.subject import Expectations


def with_catalogue(expected: Expectations) -> Expectations:
    """Add what the suite must know of every release."""
    known = {
        each.minor: {"cuda": each.cuda, "cudnn": each.fact("cudnn"), "sonames": each.sonames}
        for each in releases.releases()
    }
    drivers = {toolkit.version: toolkit.driver for toolkit in cuda.toolkits()}
    return replace(expected, releases=known, drivers=drivers)


def validate(
    python: str, expected: Expectations, progress: Callable[[str], None], device: str = "all"
) -> Report:
    """`python` is an interpreter's path or name, or the folder of a virtual environment."""
    found = shutil.which(python) or shutil.which(Path(python, "bin/python"))
    if not found:
        raise InputError(f"{python} is not a program.", "Name one such as .venv/bin/python.")
    with tempfile.TemporaryDirectory() as folder:
        suite, output = Path(folder, "suite.pyz"), Path(folder, "report.json")
        suite.write_bytes(zipapp(with_catalogue(expected)))
        visible = {} if device == "all" else {"CUDA_VISIBLE_DEVICES": device.replace("none", "")}
        lines = []
        with subprocess.Popen(
            [Path(found).absolute(), suite, "--report", output],
            env=os.environ | visible,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        ) as process:
            try:
                for line in process.stderr or ():
                    lines.append(line.strip())
                    if line.startswith("checking "):
                        progress(lines[-1])
            except BaseException:
                process.terminate()
                raise
        if not output.is_file():
            raise InputError(
                f"The suite did not run under {python}: {lines[-1] if lines else 'no output'}",
                "It needs Python 3.7 or later, on Linux.",
            )
        return Report.from_json(json.loads(output.read_bytes()))
