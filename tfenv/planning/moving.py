"""The shortest step to a release that the GPU can run, when it cannot run the project's own.

That is the nearest later release on which the code runs as it is, or else the bridge.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from tfenv.catalog import companions, facts, releases
from tfenv.catalog.bridge import FIRST_KERAS_WITHIN, HOSTS, Bridge
from tfenv.catalog.companions import FIRST_WITH_KERAS_3, name_of, overlap
from tfenv.catalog.names import TENSORFLOW
from tfenv.config.method import AUTO, SOURCE
from tfenv.config.targets import gpu_list
from tfenv.errors import RefusalError
from tfenv.planning import code_fit, constraints, hints, refusals, search
from tfenv.planning.code_fit import Fit
from tfenv.planning.criteria import Criteria
from tfenv.planning.move import Move
from tfenv.project.code import Demand, ProjectCode
from tfenv.project.evidence import a_few
from tfenv.versions import minor_of, numbers

_KERAS = ("keras", "keras-nightly")  # TensorFlow 2.5 asks for the second, which has the same files


def settled(criteria: Criteria) -> Criteria:
    """With a move, if one is needed, allowed and possible; or else with the project's hints."""
    spec, deps = criteria.request.spec, criteria.deps
    is_named = spec.tensorflow or spec.wheel or any(map(companions.is_provider, spec.packages))
    may_move = spec.bridge and deps.code and not is_named and criteria.method != SOURCE
    origin = may_move and (_Origin.before_catalogue(criteria) or _Origin.on_older_gpu(criteria))
    return (origin and _shortest_step(origin)) or hints.followed(criteria)


def _shortest_step(origin: _Origin) -> Criteria | None:
    if (lines := origin.criteria.deps.code[0].python_2) and not origin.is_hinted:
        raise RefusalError(
            f"No stack that tfenv has can start your code: {a_few(lines, 8)}.",
            "Convert those files to Python 3, as `2to3 -w` does, or name the program that you "
            "will run under `command`.",
        )
    later = [each.minor for each in releases.releases() if origin.precedes(each.minor)]
    for step in filter(None, map(origin.as_it_is, later)):
        if hints.has_quick_plan(step):
            return step
    for host in (each for each in HOSTS if each in later):
        step, blocking = origin.bridged(host)
        if hints.has_quick_plan(step):
            if blocking and not origin.is_hinted:
                raise origin.refusal(host, blocking)
            return None if blocking else step
    return None


@dataclass(frozen=True)
class _Origin:
    """The stack that the project would get on a GPU of its own time."""

    criteria: Criteria  # those that give `version`, but for the GPU
    written_for: str  # a minor. It is below `version` if the catalogue has none so old
    version: str
    python: str
    why_not: str  # completes "TensorFlow 1.15, which"
    is_hinted: bool = False  # nothing but a hint rules out the releases that the GPU can run

    @classmethod
    def before_catalogue(cls, criteria: Criteria) -> _Origin | None:
        """For a project that asks for an earlier release than any that tfenv has."""
        deps, oldest = criteria.deps, releases.releases()[0]
        limits = (e for e in (*deps.packages, *deps.constraints) if companions.is_provider(e))
        for line in limits:
            specifier = constraints.parsed(line).specifier
            if not overlap(str(specifier), f">={oldest.minor}"):
                named = max((minor_of(each.version) for each in specifier), key=numbers)
                kept = _without(criteria, companions.PROVIDERS)
                why = f"is older than any that tfenv has: {deps.cite(line)}"
                return cls(kept, named, oldest.version, oldest.pythons[0], why)
        return None

    @classmethod
    def on_older_gpu(cls, criteria: Criteria) -> _Origin | None:
        """For one whose own release has no plan on these GPUs, whatever the other keys say."""
        free = replace(criteria, python=None, cuda=None, cudnn=None, driver=None, method=AUTO)
        hinted = hints.first(free)
        of_release = tuple(each for each in hinted.hints if each.subject != "python")
        if search.first(replace(free, hints=of_release)):
            return None
        version, pythons = next(iter(constraints.allowed(hinted).pairs.items()))
        why = f"has no code for {gpu_list(criteria.gpus)}"
        return cls(hinted, minor_of(version), version, pythons[-1], why, bool(search.first(free)))

    def precedes(self, minor: str) -> bool:
        is_later = numbers(minor) > numbers(self.written_for)
        return is_later and numbers(minor) >= numbers(hints.OLDEST_CHECKED)

    @cached_property
    def fit(self) -> Fit:
        return code_fit.of(self.criteria.deps, self.version, self.python)

    @cached_property
    def broken(self) -> set[Demand]:
        """The uses that failed on its own release too, if that is measured."""
        return set(self.fit.failing()) if self.written_for == minor_of(self.version) else set()

    def as_it_is(self, minor: str) -> Criteria | None:
        """The step to that release with no bridge, if the code gives the same results there."""
        for row in facts.table("code")["changes"]:
            is_crossed = numbers(self.written_for) < numbers(row["in"]) <= numbers(minor)
            if is_crossed and _is_affected(self.criteria.deps.code[0], row):
                return None
        fit = self._fit_on(minor)
        if set(fit.failing()) - self.broken or self._ended(minor):
            return None
        needs = list(fit.requirements)
        if numbers(self.written_for) < FIRST_WITH_KERAS_3 <= numbers(minor):
            needs += ["tf-keras", "numpy<2"]
        said = f"It runs as it is on {minor}, the nearest release that will do."
        return self._step(minor, None, needs, fit.failing(), said)

    def bridged(self, host: str) -> tuple[Criteria, list[str]]:
        """The step to that host, and the lines that stand in its way."""
        keras, needs = self._keras()
        bridge, there = Bridge.between(self.written_for, host, keras), self._fit_on(host)
        lacking = [
            demand
            for family, demands in there.demands.items()
            for demand in demands
            if not any(
                bridge.carries(name, there.columns[family], demand not in self.broken)
                for name in demand.names
            )
        ]
        has_core = any(each.is_core for some in there.demands.values() for each in some)
        blocking = [
            each
            for each in lacking
            if (each.is_core or not has_core) and (each.at_start or each not in self.broken)
        ]
        said = f"tfenv's bridge runs it on {host}, with the names and the defaults of then."
        step = self._step(host, bridge, [*needs, *bridge.requirements], lacking, said)
        ended = [f"{each}, which has no version for {host}" for each in self._ended(host)]
        return step, [*(str(each.evidence) for each in blocking), *ended]

    def refusal(self, host: str, blocking: Sequence[str]) -> RefusalError:
        cards = " ".join(refusals.other_gpus(self.criteria))
        return RefusalError(
            f"{self._cause} The bridge to {host} cannot carry all of it: {a_few(blocking, 8)}.",
            f"Mend those lines, or list their files under `exclude`. {cards}".strip(),
        )

    @property
    def _cause(self) -> str:
        return f"Your code is for TensorFlow {self.written_for}, which {self.why_not}."

    def _keras(self) -> tuple[str | None, list[str]]:
        """The version of the project's Keras, if that stands alone, and the line that keeps it."""
        deps = self.criteria.deps
        measured = self.fit.columns[TENSORFLOW].partition("keras==")[2] or self.version
        theirs = [e for e in (*deps.packages, *deps.constraints) if name_of(e) == "keras"]
        specifiers = [each for line in theirs for each in constraints.parsed(line).specifier]
        pins = [each.version.removesuffix(".*") for each in specifiers if each.operator == "=="]
        version = next(iter(pins), measured)
        is_wanted = theirs or deps.code[0].may_import("keras")
        if numbers(version) >= FIRST_KERAS_WITHIN or not is_wanted:
            return None, []
        is_allowed = overlap(f"=={version}", *map(str, specifiers))
        return version, [f"keras=={version}" if is_allowed and not pins else theirs[0]]

    def _python_on(self, minor: str) -> str:
        pythons = releases.find(minor).pythons
        nearest = next((e for e in pythons if numbers(e) >= numbers(self.python)), pythons[-1])
        return minor_of(self.criteria.request.spec.python or nearest)

    def _fit_on(self, minor: str) -> Fit:
        """With Keras 2, wherever the code had it."""
        is_kept = numbers(minor) < (2,)
        deps = _without(self.criteria, () if is_kept else ("keras", "numpy")).deps
        fit = code_fit.of(deps, releases.find(minor).version, self._python_on(minor))
        return fit.with_keras_2() if numbers(self.written_for) < FIRST_WITH_KERAS_3 else fit

    def _ended(self, minor: str) -> list[str]:
        """The project's packages that have no version for that release."""
        deps, version = self.criteria.deps, releases.find(minor).version
        return [
            deps.cite(line)
            for line in deps.packages
            if companions.is_known(name_of(line))
            and not companions.going_with(name_of(line), version)
        ]

    def _misfits(self, minor: str) -> Iterator[str]:
        """The project's lines for packages that go with one release, and not with that one."""
        deps, version = self.criteria.deps, releases.find(minor).version
        for line in (*deps.packages, *deps.constraints):
            is_companion = companions.is_known(name_of(line)) and name_of(line) != "keras"
            if is_companion and not constraints.goes_with(line, version):
                yield line

    def _step(
        self,
        minor: str,
        bridge: Bridge | None,
        needs: Sequence[str],
        lacking: Sequence[Demand],
        said: str,
    ) -> Criteria:
        """Its dependencies have no code: the move has judged that."""
        request, deps = self.criteria.request, self.criteria.deps
        misfits = list(self._misfits(minor))
        own_keras = [each for each in needs if name_of(each) == "keras"] if bridge else []
        has_keras = own_keras or "keras" in map(name_of, (*deps.packages, *deps.constraints))
        keras = _KERAS if has_keras and numbers(minor) >= (2, 2) else ()
        freed = (*map(name_of, misfits), *keras)
        kept = _without(self.criteria, (*companions.PROVIDERS, *freed)).deps
        allowed = constraints.allowed(self.criteria)
        notes = [f"{self._cause} {said}"]
        notes += constraints.causes(self.criteria, self.version, self.python)
        notes += (f"{deps.cite(each)} moves with it." for each in misfits)
        uses = a_few([each.evidence for each in lacking], 5)
        warnings = [f"This stack lacks some of what your code uses: {uses}."] if lacking else []
        kept = replace(
            kept,
            packages=(*kept.packages, *(name_of(e) for e in misfits if e in deps.packages)),
            overrides=(*kept.overrides, *own_keras),
            pythons=() if request.spec.python else (f"=={self._python_on(minor)}.*",),
            notes=(*notes, *kept.notes),
            warnings=(*warnings, *kept.warnings),
            code=(),
            hints=(),
        )
        if own_keras:
            kept = replace(kept, overrides=(*kept.overrides, "keras-nightly; python_version < '0'"))
        # What is added to a lock, such as JupyterLab, is not of the project's age.
        dated = releases.find(minor).version if request.held else self.version
        day = str(constraints.day_of(self.criteria, dated))
        move = Move(
            self.written_for, bridge, day, tuple(needs), freed, allowed.evidence, self.is_hinted
        )
        return replace(Criteria.of(request), tensorflow=minor, deps=kept, move=move)


def _is_affected(code: ProjectCode, change: Mapping[str, str]) -> bool:
    def has(names: Iterable[str], key: str) -> bool:
        return key in change and any(re.match(change[key], name) for name in names)

    is_spared = has(code.main_names, "unless") and not has(code.main_names, "even")
    return has(code.names, "for") and not is_spared


def _without(criteria: Criteria, packages: Sequence[str]) -> Criteria:
    """Without the lines for those packages."""

    def others(lines: Sequence[str]) -> tuple[str, ...]:
        return tuple(each for each in lines if name_of(each) not in packages)

    deps = criteria.deps
    deps = replace(deps, packages=others(deps.packages), constraints=others(deps.constraints))
    return replace(criteria, deps=deps)
