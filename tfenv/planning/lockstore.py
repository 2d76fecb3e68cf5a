"""Where locks are kept, and when one is made anew."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tfenv.errors import CheckError
from tfenv.planning.lock import Lock, inputs_of
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.planning.resolver import resolve, try_resolve
from tfenv.storage import cache_dir, shipped, write_atomically

_SUFFIX = ".lock.json"


@dataclass(frozen=True)
class LockStore:
    """`locks/NAME.lock.json` in the user's project.

    A project is a folder with a matrix, or one where `tfenv lock` has run. Elsewhere a build
    leaves no files: it uses a shipped lock, or keeps its own in the cache.
    """

    folder: Path
    is_project: bool

    def path(self, request: Request) -> Path:
        return self.folder / f"{request.name}{_SUFFIX}"

    def stored(self, request: Request) -> Lock | None:
        return Lock.read(self.path(request)) if self.path(request).is_file() else None

    def plan(self, request: Request) -> Plan:
        """The plan that a build would follow: a fresh lock outranks a newer catalogue."""
        plan, lock = resolve(request), self.stored(request)
        if not lock or lock.changes_for(request) or lock.stack == plan.stack:
            return plan
        note = f"{self.path(request)} holds these versions; `tfenv lock --upgrade` renews them."
        held = _held(request, lock) or replace(plan, reasons=(), warnings=())
        return replace(held, request=request, stack=lock.stack, reasons=(note, *held.reasons))

    def check(self, request: Request) -> Lock:
        lock, fix = self.stored(request), "Run `tfenv lock` with the same selection."
        if not lock and not self.is_project:
            lock = next((each for each in _shipped() if not each.changes_for(request)), None)
        if not lock:
            raise CheckError(f"{request.name} has no lock at {self.path(request)}.", fix)
        if changed := lock.changes_for(request):
            raise CheckError(f"{self.path(request)} is stale: {', '.join(changed)} changed.", fix)
        return lock

    def obtain(self, plan: Plan, upgrade: bool = False) -> tuple[Lock, Path | None]:
        """A fresh lock, and the project file that had to be written for it, if any."""
        request = plan.request
        previous = None if upgrade else self.stored(request)
        if previous and not previous.changes_for(request):
            return previous, None
        key = hashlib.sha256(json.dumps([inputs_of(request), str(plan.stack)]).encode()).hexdigest()
        cached = cache_dir("locks") / f"{key[:32]}{_SUFFIX}"

        if not previous and not upgrade:
            known = [Lock.read(cached)] if cached.is_file() else _shipped()
            alike = (lock for lock in known if str(lock.stack) == str(plan.stack))
            previous = min(alike, key=lambda lock: len(lock.changes_for(request)), default=None)
        if previous and not previous.changes_for(request):
            lock = previous
        else:
            from tfenv.planning.locking import make_lock  # the index clients are slow to import

            lock = make_lock(plan, previous)
        in_project = self.is_project or self.path(request).exists()
        write_atomically(self.path(request) if in_project else cached, lock.dumps())
        return lock, self.path(request) if in_project else None


def _held(request: Request, lock: Lock) -> Plan | None:
    stack = lock.stack
    versions = {key: getattr(stack, key) for key in ("tensorflow", "python", "cuda", "cudnn")}
    return try_resolve(replace(request, method=stack.method, **versions))


def _shipped() -> Iterator[Lock]:
    return map(Lock.read, sorted((shipped("envs") / "locks").glob(f"*{_SUFFIX}")))
