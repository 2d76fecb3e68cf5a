"""Following another program's output as it comes."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path


def follow(
    command: Sequence[str | Path], variables: Mapping[str, str], read: Callable[[str], None]
) -> int:
    """Give `read` each line of stdout and stderr, and return the exit status.

    On an interrupt the program is asked to end, and is waited for, so that it can clean up.
    """
    with subprocess.Popen(
        command,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                read(line)
        except BaseException:
            process.terminate()
            process.communicate()
            raise
    return process.returncode
