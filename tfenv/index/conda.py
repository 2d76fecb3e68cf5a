"""conda-forge, for Python itself and for CUDA that is older than NVIDIA's wheels."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Final

import rattler

from tfenv.index.pins import Pin, failure
from tfenv.index.settings import IndexSettings

# What the image's machine is taken to be; the one that resolves may be a Mac.
_SYSTEM = {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}
_PLATFORMS: Final = ("linux-64", "noarch")


def resolve(specs: Sequence[str]) -> list[Pin]:
    return [
        Pin(record.name.normalized, str(record.version), (record.sha256.hex(),), str(record.build))
        for record in sorted(_solve(specs), key=lambda record: record.name.normalized)
        if record.sha256
    ]


def install(specs: Sequence[str], prefix: Path, cache: Path) -> None:
    records = _solve(specs)
    asyncio.run(rattler.install(records, prefix, cache_dir=cache, show_progress=False))


def _solve(specs: Sequence[str]) -> list[rattler.RepoDataRecord]:
    settings = IndexSettings.from_host()
    os.environ.update(settings.variables())  # py-rattler takes its CA and proxy from nowhere else
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
        )
        for name, version in _SYSTEM.items()
    ]
    pauses = [1, 3]  # unlike pip and uv, py-rattler gives up at the first dropped connection
    while True:
        solving = rattler.solve(
            [settings.conda_channel], specs, platforms=_PLATFORMS, virtual_packages=system
        )
        try:
            return asyncio.run(solving)
        except Exception as error:  # its errors have no common base
            is_unsolvable = "Cannot solve" in str(error)
            if is_unsolvable or not pauses:
                raise failure(
                    f"resolve {', '.join(specs)} from conda-forge",
                    str(error) if is_unsolvable else f"Failed to fetch: {error}",
                    "Choose another --python or --cuda.",
                ) from error
            time.sleep(pauses.pop(0))
