"""Getting a fresh lock for a plan: by reusing one, by renewing one, or from nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tfenv.locking import build_tools, debian, staleness
from tfenv.locking.lock import Lock, PinSet
from tfenv.locking.pinning import make_lock
from tfenv.locking.store import LockStore, shipped_locks
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.progress import Progress
from tfenv.project.dependencies import BuildMetadata


class Obtained(NamedTuple):
    lock: Lock
    written: Path | None = None  # the file in the project, if one had to be written


@dataclass(frozen=True)
class Locker:
    """What takes an engine is given to it, since locking itself needs none."""

    store: LockStore
    pin_base: Callable[[Request, Lock | None], str]  # gives NAME@DIGEST, or nothing
    pin_debian: Callable[[PinSet, PinSet | None], PinSet | None]  # what is wanted, and the old pins
    build_metadata: BuildMetadata  # for a dependency whose code must run to describe it
    progress: Progress

    def obtain(self, plan: Plan, upgrade: bool = False, completes: bool = False) -> Obtained:
        """With `completes`, even a fresh lock gains pins that it lacks, or that Debian dropped."""
        request = plan.request
        stored = None if upgrade else self.store.stored(request)
        if stored and staleness.is_fresh(stored, request):
            if not completes:
                return Obtained(stored)
            whole = self._completed(request, stored, stored, completes)
            return Obtained(whole, self.store.save(plan, whole))
        lock = None if upgrade else self._closest(plan, stored)
        if not lock or not staleness.is_fresh(lock, request):
            lock = self._resolve(plan, lock)
        lock = replace(lock, base=self._base(request, lock, stored))
        lock = self._completed(request, lock, stored, completes)
        return Obtained(lock, self.store.save(plan, lock))

    def extend(self, plan: Plan, below: Lock) -> Obtained:
        """As `obtain`, for a plan that adds to `below`, whose lower layers it keeps."""

        def serves(lock: Lock) -> bool:
            is_on_it = (lock.conda, lock.base) == (below.conda, below.base)
            return is_on_it and staleness.is_fresh(lock, plan.request)

        stored, lock = self.store.stored(plan.request), self.store.cached(plan)
        if stored and serves(stored):
            return Obtained(stored)
        if not lock or not serves(lock):
            lock = replace(self._resolve(plan, below), base=below.base)
            lock = self._completed(plan.request, lock, below)
        return Obtained(lock, self.store.save(plan, lock))

    def _closest(self, plan: Plan, stored: Lock | None) -> Lock | None:
        """The known lock that needs the fewest changes. Its versions are kept where they fit."""
        if stored and not self.store.is_read_only:
            return stored
        known = [stored] if stored else [] if plan.move else shipped_locks()
        if cached := self.store.cached(plan):
            known.append(cached)
        alike = [
            lock
            for lock in known
            if lock.stack.versions == plan.stack.versions
            or (lock.notes and staleness.is_fresh(lock, plan.request))  # it has stepped back
        ]
        return min(alike, key=lambda e: len(staleness.changes(e, plan.request)), default=stored)

    def _resolve(self, plan: Plan, previous: Lock | None) -> Lock:
        indexes = self.store.settings.indexes
        return make_lock(plan, previous, indexes, self.build_metadata, self.progress)

    def _completed(
        self, request: Request, lock: Lock, previous: Lock | None, completes: bool = False
    ) -> Lock:
        """With its Debian packages and its build tools. Only a project's lock pins those anew."""
        wanted, is_written = debian.wanted(request, lock), self.store.writes_to_project(request)
        old = previous or self.store.readable(request)
        pins = old.debian if old and old.debian and old.debian.answers(wanted) else None
        if is_written and wanted.asked and (completes or not pins):
            pins = self.pin_debian(wanted, pins if previous else None) or pins
        indexes, tools = self.store.settings.indexes, {}
        if is_written or (previous and previous.build_tools):
            tools = build_tools.resolve(indexes, request, lock, previous)
        return replace(lock, debian=pins, build_tools=tools)

    def _base(self, request: Request, lock: Lock, stored: Lock | None) -> str:
        """Only a project's lock pins its base. One in the cache follows the engine's copy."""
        if not self.store.writes_to_project(request):
            return (stored or lock).base
        if pinned := self.pin_base(request, stored):
            return pinned
        # The registry cannot be asked, as in a job that has not logged in, so the old pin stays.
        old = self.store.readable(request)
        return old.base if old else ""
