"""Where locks are kept: in the user's project, in the cache, or shipped with tfenv."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tfenv.errors import CheckError, InputError
from tfenv.index.redaction import without_logins
from tfenv.locking import staleness
from tfenv.locking.lock import Lock
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.settings import HostSettings
from tfenv.storage import cache_dir, claim, shipped, starts_like, write_atomically

_SUFFIX = ".lock.json"
_RENEW = "Run `tfenv lock` with the same selection."
_IS_LOCK = starts_like(rb'.*"(inputs|stack|sha256)"')  # a spoilt one too


@dataclass(frozen=True)
class LockStore:
    """`locks/NAME.lock.json` in the user's project.

    A project is a folder with a matrix, or one where `tfenv lock` has run. Elsewhere a build
    leaves no files: it uses a shipped lock, or keeps its own in the cache.
    """

    folder: Path
    settings: HostSettings
    is_project: bool
    is_read_only: bool = False  # flags have added to the matrix, whose locks must stay as they are

    def path(self, request: Request) -> Path:
        return self.folder / f"{request.name}{_SUFFIX}"

    def stored(self, request: Request) -> Lock | None:
        return _read(self.path(request))

    def readable(self, request: Request) -> Lock | None:
        """The stored lock, or None if it is spoilt."""
        with suppress(InputError):
            return self.stored(request)
        return None

    def cached(self, plan: Plan) -> Lock | None:
        return _read(self._cached_path(plan))

    def fresh(self, request: Request) -> Lock | None:
        lock = self.stored(request)
        return lock if lock and staleness.is_fresh(lock, request) else None

    def check(self, request: Request, fix: str = _RENEW) -> Lock:
        """A fresh lock, or a `CheckError`."""
        lock = self.stored(request)
        if not lock and not self.is_project:
            lock = next((e for e in shipped_locks() if staleness.is_fresh(e, request)), None)
        if not lock:
            raise CheckError(f"{request.name} has no lock at {self.path(request)}.", fix)
        if changed := staleness.changes(lock, request):
            raise CheckError(f"{self.path(request)} is stale: {', '.join(changed)} changed.", fix)
        return lock

    def writes_to_project(self, request: Request) -> bool:
        return (self.is_project or self.path(request).exists()) and not self.is_read_only

    def save(self, plan: Plan, lock: Lock) -> Path | None:
        """Returns the file if one was written in the project: not in the cache, nor unchanged."""
        if not self.writes_to_project(plan.request):
            write_atomically(self._cached_path(plan), lock.dumps())
            return None
        path = self.path(plan.request)
        if self.readable(plan.request) == lock:
            return None
        claim(path, _IS_LOCK)
        write_atomically(path, lock.dumps())
        return path

    def _cached_path(self, plan: Plan) -> Path:
        """A change to this key would lose the locks that users have cached."""
        request = plan.request
        inputs = staleness.inputs_of(request)
        if request.is_driver_detected:
            inputs.pop("driver", None)
        parts: list[object] = [inputs, str(plan.stack)]
        if plan.move and plan.move.is_hinted:  # a lock with no move would count as fresh too
            parts.append(plan.move.record)
        if request.deps.packages:  # the same name is another package on another index
            indexes = self.settings.indexes.with_options(request.deps.index_options)
            parts += map(without_logins, indexes.locations)
        key = hashlib.sha256(json.dumps(parts).encode()).hexdigest()
        return cache_dir("locks") / f"{key[:32]}{_SUFFIX}"


def shipped_locks() -> list[Lock]:
    return list(map(Lock.read, sorted((shipped("envs") / "locks").glob(f"*{_SUFFIX}"))))


def _read(path: Path) -> Lock | None:
    return Lock.read(path) if path.is_file() else None
