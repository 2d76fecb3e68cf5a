"""The selected environments: read, planned and locked, with each failing alone."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from tfenv.config.environment import Environment
from tfenv.config.method import SOURCE
from tfenv.config.names import local_tag
from tfenv.config.spec import Spec
from tfenv.errors import Exit, InputError, TfenvError
from tfenv.images import bases, debian_pins
from tfenv.images.metadata_sandbox import MetadataSandbox
from tfenv.locking import staleness
from tfenv.locking.holding import following, held_plan, with_locked_history
from tfenv.locking.installation import Installation
from tfenv.locking.lock import Lock
from tfenv.locking.locker import Locker, Obtained
from tfenv.locking.store import LockStore
from tfenv.planning.candidates import Candidates
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request, read_declared
from tfenv.progress import Progress
from tfenv.project.dependencies import Dependencies
from tfenv.settings import HostSettings
from tfenv.text import plain
from tfenv.workflows import implied, project_metadata
from tfenv.workflows.events import Event, Failed, Noted, Produced, Warned, perhaps_working_on
from tfenv.workflows.selection import Selection

T = TypeVar("T")

_IDLE_KERAS_2 = (
    "`tf.keras` is Keras 3, and `tf_keras` is Keras 2. To make both Keras 2, set "
    "TF_USE_LEGACY_KERAS to 1 under `env` in a matrix, or with `tfenv run -e`."
)


@dataclass(frozen=True)
class Outcome:
    """What every workflow over environments returns. Each kind adds its own results."""

    errors: Mapping[str, TfenvError]  # by environment; empty unless `keep_going` was asked for

    @property
    def exit_code(self) -> Exit:
        return max((error.exit_code for error in self.errors.values()), default=Exit.OK)

    def to_json(self) -> dict[str, Any]:
        """The results are in a kind's first field, and go under that field's name."""
        key = fields(self)[1].name
        return self._json(key, getattr(self, key))

    def _json(self, key: str, results: Sequence[Any], **more: Any) -> dict[str, Any]:
        errors = [{"name": name, **error.to_json()} for name, error in self.errors.items()]
        return plain({key: [each.to_json() for each in results], "errors": errors, **more})


@dataclass(frozen=True)
class Environments:
    selection: Selection
    settings: HostSettings
    selected: Sequence[Environment]
    locks: LockStore
    host: str | None  # the engine, should a package's code have to run in a container
    errors: dict[str, TfenvError] = field(default_factory=dict)
    _locked_earlier: set[str] = field(default_factory=set)  # whose notes an earlier command gave
    _read: Callable[..., Dependencies] = field(default_factory=lambda: cache(read_declared))

    @classmethod
    def select(
        cls, selection: Selection, host: str | None = None, writes_locks: bool = False
    ) -> Environments:
        """What was selected, or else what this folder and this machine imply."""
        return cls.of(implied.completed(selection), host, writes_locks)

    @classmethod
    def of(cls, selection: Selection, host: str | None, writes_locks: bool = False) -> Environments:
        """With `writes_locks`, locks go to the user's folder even where there is no matrix."""
        settings, keys = HostSettings.read(), Spec.declared()
        selected = selection.environments(settings)
        matrix_folder = selected[0].matrix_folder
        usual = (matrix_folder or Path()) / "locks"
        folder = Path(selection.lock_dir or usual)
        # A key with no suffix changes the lock but not its name, and the matrix's must stay.
        given = (keys[name] for name, value in selection.layer.given.items() if value)
        is_added_to = any(key.lock and not key.suffix for key in given)
        is_the_matrixs = bool(matrix_folder) and folder.resolve() == usual.resolve()
        locks = LockStore(
            folder,
            settings,
            is_project=bool(writes_locks or selection.lock_dir or matrix_folder),
            is_read_only=is_the_matrixs and is_added_to and not writes_locks,
        )
        return cls(selection, settings, selected, locks, host)

    def report(self, event: Event) -> None:
        self.selection.reporter(event)

    @contextmanager
    def catching(self, name: str) -> Iterator[None]:
        try:
            yield
        except TfenvError as error:
            if not self.selection.keep_going:
                raise
            self.errors[name] = error
            self.report(Failed(name, error, len(self.selected) > 1))

    def for_each(self, plans: Sequence[Plan], work: Callable[[Plan], T]) -> list[T]:
        results = []
        for plan in plans:
            with self.catching(plan.request.name):
                results.append(work(plan))
                self.report(Produced(results[-1]))
        return results

    def plans(self, upgrade: bool = False) -> list[Plan]:
        """The plans that can be made. A stored lock holds one, unless it is to be upgraded."""
        plans = []
        for each in self.selected:
            with self.catching(each.name):
                plans.append(self._plan(self.request(each), upgrade))
        slow = [plan.request.name for plan in plans if plan.stack.method == SOURCE]
        if slow and self.selection.is_whole_matrix and not self.selection.include_source:
            left_out = f"Left out, as source builds: {', '.join(slow)}. Add --include-source."
            self.report(Noted(left_out))
            plans = [plan for plan in plans if plan.stack.method != SOURCE]
        if not plans and not self.errors:
            raise InputError("No environment is selected.", "Name one, or add --include-source.")
        return self.selection.in_shard(plans)

    def request(self, environment: Environment) -> Request:
        """With its files read. Environments often share them, so each is read once."""
        spec = environment.spec
        command = (*(spec.entrypoint or ()), *(spec.command or ()))
        code = (command, spec.include, spec.exclude)
        declared = self._read(spec.project, spec.requirements, *code, spec.packages)
        return with_locked_history(Request(environment, declared, self.settings.glibc), self.locks)

    def _plan(self, request: Request, upgrade: bool = False) -> Plan:
        def plan(declared: Dependencies) -> Plan:
            candidates = Candidates.of(Request(request.environment, declared, self.settings.glibc))
            return candidates.best() if upgrade else held_plan(candidates, self.locks)

        if not request.declared.unread:
            return plan(request.declared)
        stored = None if upgrade else self.locks.stored(request)
        python = request.spec.python or (stored.stack.python if stored else None)
        with perhaps_working_on(f"reading {request.name}", self.report) as progress:
            build = self._sandbox(request, progress).of_project
            return project_metadata.planned(request.declared, python, build, plan)

    def lock(self, plan: Plan, frozen: bool = False, is_quiet: bool = False) -> Lock:
        """The plan's lock, renewed if need be. Unless `is_quiet`, its warnings are reported."""
        if self.locks.fresh(plan.request):
            self._locked_earlier.add(plan.request.name)
        lock, written = Obtained(self.locks.check(plan.request)) if frozen else self.obtain(plan)
        if written:
            self.report(Noted(f"{plan.request.name}: wrote {written}"))
        if not is_quiet:
            self.tell_of(plan, lock)
        return lock

    def obtain(self, plan: Plan, upgrade: bool = False, completes: bool = False) -> Obtained:
        name = plan.request.name
        with perhaps_working_on(f"locking {name}", self.report) as progress:
            locker = self.locker(plan.request, progress)
            obtained = locker.obtain(plan, upgrade, completes)
            asked = self.request(plan.request.environment)
            if asked.declared.unread and obtained.lock.stack.python != plan.stack.python:
                # The lock has stepped back, and a setup.py may need other things on that Python.
                again = self._plan(asked)
                if not staleness.is_fresh(obtained.lock, again.request):
                    return locker.obtain(again)
            return obtained

    def locker(self, request: Request, progress: Progress) -> Locker:
        def build(folder: Path, python: str) -> str:
            return self._sandbox(request, progress).of_dependency(folder, python)

        pin_debian = partial(debian_pins.resolve, self.host, self.settings, progress)
        return Locker(self.locks, partial(bases.pin, self.host), pin_debian, build, progress)

    def _sandbox(self, request: Request, progress: Progress) -> MetadataSandbox:
        options = request.deps.index_options
        return MetadataSandbox(request.base, self.host, self.settings.indexes, options, progress)

    def tell_of(self, plan: Plan, lock: Lock) -> None:
        request = plan.request
        notes = [] if request.name in self._locked_earlier else list(lock.notes)
        for warning in following(plan, lock).warnings:
            self.report(Warned(f"{request.name}: {warning}"))
        is_decided = "TF_USE_LEGACY_KERAS" in request.spec.env
        if not is_decided and Installation.of(request, lock).has_idle_keras_2:
            notes.append(_IDLE_KERAS_2)
        for note in notes:
            self.report(Noted(f"{request.name}: {note}"))


def local_tags(plans: Sequence[Plan], pattern: str | None) -> dict[str, str]:
    """The name of each environment's image in the engine."""
    if pattern and "{name}" not in pattern and len(plans) > 1:
        raise InputError("One --tag cannot name several images.", "Write it like team/tf:{name}.")
    return {plan.request.name: local_tag(plan.request.name, pattern) for plan in plans}
