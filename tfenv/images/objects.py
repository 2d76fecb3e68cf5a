"""What is passed to and from a Docker engine, in terms that need no SDK."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


class TransferError(Exception):
    """A pull, a push or a look-up in a registry failed, in the engine's words."""


class StartError(Exception):
    """A container could not be started, in the engine's words."""


@dataclass(frozen=True)
class Image:
    id: str
    tags: tuple[str, ...]
    digests: tuple[str, ...]  # repository@sha256:...
    labels: Mapping[str, str]
    size: int


@dataclass(frozen=True)
class Devices:
    """GPUs for a container: by `--gpus`, or by CDI."""

    ids: tuple[str, ...]  # `all`, indices or UUIDs
    cdi: bool = False

    def flag(self) -> str:
        if self.cdi:
            return " ".join(f"--device nvidia.com/gpu={id}" for id in self.ids)
        return "--gpus all" if self.ids == ("all",) else f"--gpus '\"device={','.join(self.ids)}\"'"


@dataclass(frozen=True)
class CachedStep:
    id: str
    parents: Sequence[str]
    description: str
    is_mount: bool


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str
