"""How the user's dependencies constrain the release and the Python, judged with no index."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version

from tfenv.catalog import companions, facts, releases
from tfenv.catalog.companions import name_of, overlap
from tfenv.catalog.names import NUMPY, PYTHON, TENSORFLOW
from tfenv.config.parsing import is_range
from tfenv.errors import InputError, RefusalError
from tfenv.planning import code_fit
from tfenv.planning.criteria import Criteria
from tfenv.project import markers
from tfenv.project.dependencies import Dependencies
from tfenv.project.evidence import Evidence, Hint, a_few
from tfenv.versions import is_within, minor_of, numbers

MOST_EVIDENCE = 10  # lines for each cause
Pairs = Mapping[str, tuple[str, ...]]  # each release, newest first, with its Pythons


@dataclass(frozen=True)
class Allowed:
    """The releases that are left, and why."""

    pairs: Pairs
    deciding: tuple[str, ...] = ()  # the lines, cited, that ruled a release out
    warnings: tuple[str, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # all that held the choice: those lines, code and hints
    causes: Mapping[str, str] = field(default_factory=dict)  # by limit, such as "Python 3.9"


@cache
def parsed(line: str) -> Requirement:
    return Requirement(line)


@cache
def applies(line: str, python: str) -> bool:
    """Whether its marker holds in an image."""
    marker = parsed(line).marker
    try:
        return markers.holds(marker, python)
    except (ValueError, LookupError):
        raise InputError(f"The marker of `{line}` compares unlike things.", "Correct it.") from None


def exist(criteria: Criteria) -> bool:
    """Whether anything but a plain version constrains the release."""
    return bool(criteria.deps != Dependencies() or criteria.as_of or is_range(criteria.tensorflow))


def allowed(criteria: Criteria) -> Allowed:
    own = criteria.wheel.release if criteria.wheel else None
    start = ((own.version, own.pythons),) if own else None
    settings = (criteria.tensorflow, criteria.python, criteria.as_of, criteria.hints)
    return _allowed(criteria.deps, criteria.deps.origins, *settings, start)


@lru_cache(256)
def _allowed(
    deps: Dependencies,
    origins: object,  # they are no part of how `deps` compare, and the messages quote them
    asked: str | None,
    python: str | None,
    as_of: str | None,
    hints: tuple[Hint, ...],
    own_wheel: tuple[tuple[str, tuple[str, ...]], ...] | None,
) -> Allowed:
    lines = [e for e in deps.packages if any(applies(e, each) for each in releases.pythons())]
    providers = list(filter(companions.is_provider, lines))
    limits = [*providers, *filter(companions.is_provider, deps.constraints)]
    pairs = dict(own_wheel or ()) or _asked_for(asked, limits)
    state = _Narrowing(pairs, deps, is_settled=bool(asked or own_wheel))

    for line in limits:
        state.by(line, _meets)
    state.prefer(lambda _, p: not providers or any(applies(line, p) for line in providers))
    days = releases.published()
    if as_of and not own_wheel and not state.prefer(lambda v, _: days.get(v, "9") <= as_of):
        raise RefusalError(
            f"No TensorFlow that is asked for, and that tfenv has, had come out by {as_of}.",
            "Give a later day.",
        )
    state.is_settled |= bool(state.deciding)
    for line in filter(lambda each: companions.is_known(name_of(each)), lines):
        state.by(line, goes_with)
        state.is_settled |= bool(state.deciding)
    for specifier in deps.pythons:
        if not python:
            state.by_python(specifier)
        elif not overlap(specifier, f"=={python}.*"):
            cited = deps.cite(f"python{specifier}")
            state.warnings.append(f"--python {python} is taken over {cited}.")
    for family in (TENSORFLOW, PYTHON, NUMPY) if deps.code else ():
        state.by_code(family)
    for hint in hints:
        state.by_hint(hint)
    return Allowed(
        state.pairs,
        tuple(state.deciding),
        tuple(state.warnings),
        tuple(state.evidence),
        state.causes,
    )


def _asked_for(asked: str | None, lines: Sequence[str]) -> Pairs:
    """A release that is newer than the catalogue counts only where it is named exactly."""
    if asked and not is_range(asked) and asked.count(".") > 1:
        release = releases.find(asked)
        return {release.version: release.pythons}
    versions = list(releases.published())
    ranges = [*(str(parsed(line).specifier) for line in lines), asked if is_range(asked) else ""]
    for each in SpecifierSet(",".join(map(str, ranges))):
        with suppress(InputError, InvalidVersion):
            named = releases.find(_whole(each.version.removesuffix(".*")))
            is_later = Version(named.version) > Version(named.modelled_on or named.version)
            if each.operator == "==" and (is_later or "rc" in named.version):
                versions.append(named.version)
    if is_range(asked):
        versions = list(SpecifierSet(str(asked)).filter(versions, prereleases=True))
        if not versions:
            minors = ", ".join(release.minor for release in releases.releases())
            raise RefusalError(f"tfenv has no TensorFlow {asked}.", f"Choose among {minors}.")
    else:
        versions = [each for each in versions if is_within(each, asked)]
    in_order = sorted(set(versions), key=Version, reverse=True) or [asked or ""]
    return {each.version: each.pythons for each in map(releases.find, in_order)}


def _whole(version: str) -> str:
    """2.15 as 2.15.0"""
    parts = Version(version)
    return f"{parts.major}.{parts.minor}.{parts.micro}" + "".join(map(str, parts.pre or ()))


def _meets(line: str, version: str) -> bool:
    """A nightly stands for the release that it led to."""
    specifier = parsed(line).specifier
    if "nightly" in name_of(line):
        pinned = [each.version for each in specifier if each.operator == "=="]
        return not pinned or minor_of(version) == minor_of(pinned[0])
    return specifier.contains(version, prereleases=True)


def goes_with(line: str, tensorflow: str) -> bool:
    known = companions.going_with(name_of(line), tensorflow)
    return bool(known) and overlap(str(known), str(parsed(line).specifier))


@dataclass
class _Narrowing:
    pairs: Pairs
    deps: Dependencies
    is_settled: bool  # by something that outranks the lines to come
    deciding: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    causes: dict[str, str] = field(default_factory=dict)

    @property
    def best(self) -> tuple[str, str]:
        version, pythons = next(iter(self.pairs.items()))
        return version, pythons[-1]

    def prefer(self, is_fit: Callable[[str, str], bool]) -> bool:
        """Keep the pairs that fit, if any does."""
        fit = {v: tuple(p for p in pythons if is_fit(v, p)) for v, pythons in self.pairs.items()}
        self.pairs = {v: pythons for v, pythons in fit.items() if pythons} or self.pairs
        return any(fit.values())

    def by(self, line: str, suits: Callable[[str, str], bool]) -> None:
        """Keep the releases that suit `line`. If none does, warn or refuse."""
        before, cited = self.pairs, self.deps.cite(line)
        if self.prefer(lambda version, python: not applies(line, python) or suits(line, version)):
            if self.pairs != before:
                self.deciding.append(cited)
                self.evidence += self.deps.evidence(line)
        elif not companions.is_provider(line):
            self.warnings.append(
                f"{cited} was not made for TensorFlow {minor_of(next(iter(before)))}. "
                "The `packages` check shows whether it imports."
            )
        elif self.is_settled:
            self.warnings.append(f"The TensorFlow that you named is taken over {cited}.")
        elif self.deciding:
            clashing = " and ".join([*self.deciding, cited])
            raise RefusalError(f"No TensorFlow meets {clashing}.", "Correct one of those lines.")
        else:
            edges = [numbers(each.version) for each in parsed(line).specifier] or [()]
            later = [each for each in reversed([*before]) if numbers(each) >= edges[0]]
            raise RefusalError(
                f"tfenv has no TensorFlow that meets {cited}.",
                f"The nearest is --tf {minor_of((later or [*before])[0])}, which is then taken "
                "over that line.",
            )

    def by_code(self, family: str) -> None:
        """Keep the pairs on which the fewest of the project's files fail."""

        def cost(version: str, python: str) -> tuple[int, int]:
            return code_fit.of(self.deps, version, python).costs[family]

        before = self.best
        least = min(cost(v, python) for v, pythons in self.pairs.items() for python in pythons)
        self.prefer(lambda version, python: cost(version, python) == least)
        still = set(code_fit.of(self.deps, *self.best).failing())
        cured = [e.evidence for e in code_fit.of(self.deps, *before).failing() if e not in still]
        self._note(before, cured, a_few(cured))

    def by_hint(self, hint: Hint) -> None:
        """A release is a ceiling, so that the user's packages can still step back from it."""
        before = self.best
        if hint.subject == PYTHON:
            self.prefer(lambda _, python: python == hint.version)
        else:
            self.prefer(lambda version, _: numbers(version)[:2] <= numbers(hint.version))
        more = f", and {hint.more:,} more" if hint.more else ""
        self._note(before, [hint.evidence], f"{hint.evidence}{more}")

    def _note(self, before: tuple[str, str], evidence: list[Evidence], cause: str) -> None:
        if self.best != before:
            version, python = self.best
            is_same_release = minor_of(version) == minor_of(before[0])
            limit = f"Python {python}" if is_same_release else f"TensorFlow {minor_of(version)}"
            self.causes[limit] = cause
            self.evidence += evidence[:MOST_EVIDENCE]

    def by_python(self, specifier: str) -> None:
        """Keep the Pythons that meet it, or else the nearest. Many projects still name 3.6."""
        if self.prefer(lambda _, python: overlap(specifier, f"=={python}.*")):
            return
        wanted = f"python{specifier}"
        pythons = sorted({each for some in self.pairs.values() for each in some}, key=numbers)
        nearest = pythons[0 if overlap(specifier, f"<{pythons[0]}") else -1]
        self.prefer(lambda _, python: python == nearest)
        self.warnings.append(
            f"Python is {nearest}, the nearest that tfenv has to {self.deps.cite(wanted)} "
            "for this TensorFlow."
        )


def day_of(criteria: Criteria, version: str) -> str | None:
    """The day as of which code for that release gets its packages.

    1.15 had patches until 2021, when pandas, scikit-learn and others had dropped much that its
    programs use. So in version 1, a patch's own day counts only if that patch is asked for.
    """
    patches = [each for each in allowed(criteria).pairs if minor_of(each) == minor_of(version)]
    is_early = patches and numbers(version) < (2,)
    return releases.published().get(min(patches, key=numbers) if is_early else version)


def others(deps: Dependencies) -> list[str]:
    """The user's packages, without those that are TensorFlow itself."""
    return [each for each in deps.packages if not companions.is_provider(each)]


def unless_contradicted(limits: Sequence[str], deps: Dependencies, python: str) -> list[str]:
    """tfenv's own limits give way to a line of the user's that none of their versions meets."""
    every = (*deps.packages, *deps.constraints, *deps.overrides)
    lines = [each for each in every if applies(each, python)]

    def is_contradicted(limit: str) -> bool:
        theirs = [str(parsed(each).specifier) for each in lines if name_of(each) == name_of(limit)]
        return bool(theirs) and not overlap(str(parsed(limit).specifier), *theirs)

    return [limit for limit in limits if not is_contradicted(limit)]


def undeclared_limits(deps: Dependencies, tensorflow: str, python: str) -> Iterator[str]:
    """The limits that the packages need, and do not state."""
    table = facts.table("packages")
    lines = [each for each in others(deps) if applies(each, python)]
    yield from companions.limits(tensorflow)
    for limit, old_ones in table["limits"].items():
        for old in map(parsed, old_ones):
            theirs = [str(parsed(each).specifier) for each in lines if name_of(each) == old.name]
            if theirs and not overlap(str(old.specifier).replace("<", ">="), *theirs):
                yield limit


def causes(criteria: Criteria, version: str, python: str) -> Iterator[str]:
    """What in the project holds the release and the Python."""
    if deciding := allowed(criteria).deciding:
        yield f"The release is held by {' and '.join(deciding)}."
    chosen = (f"TensorFlow {minor_of(version)}", f"Python {minor_of(python)}")
    for limit, cause in allowed(criteria).causes.items():
        yield f"{limit}{'' if limit in chosen else ' at the latest'}, because {cause}."


def explanations(criteria: Criteria, distribution: str, version: str, python: str) -> Iterator[str]:
    yield from criteria.deps.notes
    yield from causes(criteria, version, python)
    for what, uses in code_fit.of(criteria.deps, version, python).explanations():
        yield f"{what}, because {a_few([each.evidence for each in uses])}."
    for line in filter(companions.is_provider, criteria.deps.packages):
        is_other = name_of(line) != distribution or parsed(line).extras
        if is_other and applies(line, python):
            build = "the GPU build" if name_of(line) != distribution else "with tfenv's CUDA"
            yield f"{distribution} {version}, {build}, replaces {criteria.deps.cite(line)}."


def evidence(criteria: Criteria, version: str, python: str) -> list[Evidence]:
    """What in the project held the choice of this release, its Python and its limits."""
    explained = code_fit.of(criteria.deps, version, python).explanations()
    more = (each.evidence for _, uses in explained for each in uses[:MOST_EVIDENCE])
    return list(dict.fromkeys([*(criteria.move or allowed(criteria)).evidence, *more]))


def warnings(criteria: Criteria, version: str, python: str) -> Iterator[str]:
    yield from (*allowed(criteria).warnings, *criteria.deps.warnings)
    fit = code_fit.of(criteria.deps, version, python)
    if failing := [each.evidence for each in fit.failing()]:
        yield f"This stack lacks some of what your code uses: {a_few(failing, 5)}."
    if stale := [e.evidence for code in criteria.deps.code for e in fit.failing(code.passed_over)]:
        yield f"Some scripts look stale, and do not hold the rest back: {a_few(stale, 3)}."
    project = criteria.request.project
    inside = project.resolve() if project else None
    for folder in criteria.deps.folders:
        if not (inside and folder.is_relative_to(inside)):
            yield (
                f"The dependencies of the package in {folder} are installed. Its code is not "
                "put in an image: that takes --project, with a folder that holds it."
            )
