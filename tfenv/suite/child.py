"""Running a function in a process of its own: TensorFlow can abort, or hang, at any point."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).absolute().parents[2]  # a folder, or the zipapp
# Our root leaves the path again before TensorFlow is imported: it may be another site-packages.
_BOOTSTRAP = """\
import importlib, json, sys
root, module, name, arguments = sys.argv[1:]
sys.path.insert(0, root)
function = getattr(importlib.import_module(module), name)
sys.path.remove(root)
result = function(*json.loads(arguments))
with open("result.json", "w") as file:
    json.dump(result, file)
__import__("os")._exit(0)
"""
_ENVIRONMENT = {"TF_FORCE_GPU_ALLOW_GROWTH": "true", "NVIDIA_TF32_OVERRIDE": "0"}


class ChildError(Exception):
    """A child process gave no result. The message says how it ended, with its last lines."""


def call(
    function: Callable[..., Any],
    *arguments: Any,
    deadline: float,
    environment: Mapping[str, str] | None = None,
) -> Any:
    """`function(*arguments)`, with the arguments and the result passed as JSON."""
    with tempfile.TemporaryDirectory() as folder:
        name = [function.__module__, function.__name__]
        command = [sys.executable, "-c", _BOOTSTRAP, str(_ROOT), *name, json.dumps(arguments)]
        fresh = {"CUDA_CACHE_PATH": folder, "KERAS_HOME": folder}
        run(command, deadline, {**_ENVIRONMENT, **fresh, **(environment or {})}, folder)
        try:
            return json.loads(Path(folder, "result.json").read_text())
        except FileNotFoundError:
            raise ChildError("it exited before it had a result") from None


def run(
    command: Sequence[str],
    deadline: float,
    environment: Mapping[str, str] | None = None,
    folder: str | None = None,
) -> str:
    """What `command` printed. It and its own children are gone when this returns."""
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=folder,
                env={**os.environ, **(environment or {})},
                start_new_session=True,
            )
        except OSError as error:
            raise ChildError(f"it could not be started: {error.strerror}") from error
        try:
            ending = _ending(process.wait(deadline))
        except subprocess.TimeoutExpired:
            ending = f"it was stopped after {deadline:g} s"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(max(0, log.seek(0, os.SEEK_END) - 65536))
        output = log.read().decode(errors="replace")
    if ending:
        last_lines = [line[:400] for line in output.splitlines() if line.strip()][-12:]
        raise ChildError("\n".join([ending, *last_lines]))
    return output


def _ending(code: int) -> str:
    if code < 0:
        return f"it was killed by {signal.Signals(-code).name}"
    return f"it exited with status {code}" if code else ""
