"""Resolving the user's packages beside one candidate's TensorFlow and CUDA."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tfenv.catalog import companions, cuda, facts
from tfenv.catalog.companions import name_of
from tfenv.catalog.cuda import Package
from tfenv.errors import ConflictError, InputError
from tfenv.index import uv
from tfenv.index.pins import Pin
from tfenv.index.settings import IndexSettings
from tfenv.index.solving import Query, Resolution, solve
from tfenv.index.unbuilt import SourcePackages
from tfenv.index.uv_input import EMPTY, EmptyWheel
from tfenv.locking import glibc, hashes
from tfenv.locking.old_packages import for_version_1, is_met, keeping_names
from tfenv.planning import constraints
from tfenv.planning.candidates import Candidates, Pair
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.progress import Progress
from tfenv.project.dependencies import Dependencies
from tfenv.versions import minor_of, numbers, with_patch


@dataclass(frozen=True)
class Resolver:
    """It asks the index about the packages of its candidates' criteria."""

    candidates: Candidates
    indexes: IndexSettings
    links: Sequence[str] = ()
    prefer: Sequence[Pin] = ()
    demands: Sequence[str] = ()  # more constraints
    only_wheels: Sequence[str] = ()
    timeless: Sequence[str] = ()  # the packages that are not taken as of an old release's day
    is_advised: bool = True  # by the catalogue's limits on other packages
    keeps_one_cuda: bool = True
    keeps_names: bool = True  # those that the code uses, and that a package has since dropped
    source_packages: SourcePackages | None = None
    progress: Progress = lambda step: None

    @property
    def request(self) -> Request:
        return self.candidates.criteria.request

    @property
    def deps(self) -> Dependencies:
        return self.candidates.criteria.deps

    @property
    def packages(self) -> list[str]:
        """The user's, without TensorFlow itself."""
        return constraints.others(self.deps)

    @property
    def lines(self) -> list[str]:
        return [*self.packages, *self.links]

    def for_deps(self, deps: Dependencies) -> Resolver:
        return replace(self, candidates=self.candidates.where(deps=deps))

    def for_packages(self, packages: Iterable[str]) -> Resolver:
        return self.for_deps(replace(self.deps, packages=tuple(packages)))

    def only(self, lines: Sequence[str]) -> Resolver:
        """Without the user's other packages and constraints."""
        limits = tuple(each for each in self.deps.constraints if each in lines)
        packages = tuple(each for each in self.deps.packages if each in lines)
        return self.for_deps(replace(self.deps, packages=packages, constraints=limits))

    def solve(self, query: Query) -> Resolution:
        return solve(self.indexes, query)

    def attempt(self, plan: Plan) -> tuple[Plan, Resolution]:
        """If packages bring CUDA libraries of their own, as torch does, the plan may take those."""
        self.progress(
            f"resolving for TensorFlow {plan.stack.tensorflow}, Python {plan.stack.python}"
        )
        free = self.resolution(plan, with_libraries=False)
        brought = {name: each.pin.version for name, each in free.packages.items()}
        stems = {
            name.rpartition("-cu")[0] for name in brought.keys() - {p.name for p in plan.libraries}
        }
        displaced = [each for each in plan.libraries if each.name.rpartition("-cu")[0] in stems]
        spare = [each for each in displaced if _is_spare(each, plan)]
        plan = replace(plan, libraries=tuple(p for p in plan.libraries if p not in spare))
        if all(brought.get(each.name, each.version) == each.version for each in plan.libraries):
            return plan, free
        others = list(_with_libraries(self.candidates, plan, brought))
        adopted = next((each for each in others if _has_only(each, brought)), None)
        try:
            ours = self.resolution(plan)
        except ConflictError:
            if adopted:
                return adopted, free
            for other in others:  # they pin some libraries, and took the newest of the rest
                with suppress(ConflictError):
                    return other, self.resolution(other)
            raise
        asked = filter(brought.__contains__, map(name_of, self.lines))
        is_as_good = all(ours.packages[name].pin.version == brought[name] for name in asked)
        return (plan, ours) if is_as_good or not adopted else (adopted, free)

    def resolution(self, plan: Plan, with_libraries: bool = True, python: str = "") -> Resolution:
        """`python` is the very patch, once that is known."""
        version, ours = plan.stack.tensorflow, [each for each in plan.libraries if not each.conda]
        wheel = plan.criteria.wheel
        provider = wheel.name if wheel else plan.release.distribution
        empty = [EmptyWheel(name, version) for name in companions.PROVIDERS if name != provider]
        limits = [f"{each.name}=={version}{EMPTY}" for each in empty]
        if self.keeps_one_cuda:
            limits += [f"{name}<0" for each in ours for name in _twins(each, plan)]
        libraries = [each.requirement for each in ours if with_libraries and not each.is_modelled]
        with tensorflow_requirements(plan, self.deps) as own:
            query = self.query([*own, *libraries, *self.lines], python or plan.stack.python)
            query = replace(
                query,
                constraints=[*query.constraints, *limits, *self.advice(plan)],
                empty_wheels=empty,
                timeless=[*query.timeless, *(p.name for p in ours), *(w.name for w in empty)],
                glibc=glibc.target(self.request, plan.stack.method),
            )
            resolution = self._solved_in_its_day(query, plan)
        if wheel:  # uv has seen only its outline
            outline = resolution.packages[wheel.name]
            pin = replace(outline.pin, sha256=(wheel.sha256,))
            own_wheel = outline._replace(pin=pin, wheel=wheel.path.resolve().as_uri())
            return replace(resolution, packages={**resolution.packages, wheel.name: own_wheel})
        return resolution

    def _solved_in_its_day(self, query: Query, plan: Plan) -> Resolution:
        """Old code gets packages of its own time, unless those do not resolve."""
        deps, stack = plan.criteria.deps, plan.stack
        solved = partial(self._solved, deps=deps, python=stack.python, release=stack.tensorflow)
        codes = self.request.deps.code if self.keeps_names else ()
        pinned = [name_of(e) for e in (*self.packages, *self.deps.constraints) if "==" in e]
        timeless = [*query.timeless, *self.timeless, *pinned, plan.release.distribution]
        dated = replace(query, timeless=timeless)
        for day in () if query.as_of else plan.days:
            with suppress(InputError):
                return keeping_names(replace(dated, as_of=day), codes, solved)
        return keeping_names(query, codes, solved)

    def _solved(
        self, query: Query, deps: Dependencies, python: str, release: str = ""
    ) -> Resolution:
        """With what the packages need and do not declare, and held to the user's hashes."""
        resolution = self.solve(query)
        if more := dict(_also_needed(resolution, deps, python, release)):
            try:
                resolution = self.solve(replace(query, requirements=[*query.requirements, *more]))
            except InputError as error:
                why = (f"tfenv adds {line}, which {name} needs." for line, name in more.items())
                error.output = "\n".join([error.output.strip(), *why])
                raise
        return hashes.bind(resolution, self.request, python)

    def advice(self, plan: Plan) -> list[str]:
        version, python = plan.stack.tensorflow, plan.stack.python
        if not self.is_advised:
            return []
        limits = list(constraints.undeclared_limits(self.deps, version, python))
        return constraints.unless_contradicted(limits, self.deps, python)

    def newest_release(self, python: str, versions: Sequence[str]) -> str | None:
        """Of these, the newest that is not ruled out. One query stands for all the rest.

        Many mirrors let nothing be cached, so uv would read each release's metadata anew. The
        attempt that came before has just refreshed the listings of the user's packages.
        """
        newest, aliases = None, ("tensorflow-cpu", "tensorflow-gpu")
        empty = [EmptyWheel(name, v, f"tensorflow=={v}") for name in aliases for v in versions]
        with suppress(ConflictError):
            while newest != versions[0]:  # uv need not give the newest that would do
                floor = f">{newest}" if newest else f">={versions[-1]}"
                query = self.query([f"tensorflow{floor},<={versions[0]}", *self.lines], python)
                resolution = self.solve(
                    replace(query, empty_wheels=empty, prefer=(), from_cache=True)
                )
                newest = resolution.packages["tensorflow"].pin.version
        return newest

    def resolves_alone(self, python: str) -> bool:
        """False only where no TensorFlow could help."""
        try:
            self.solve(replace(self.query(self.lines, python), prefer=()))
        except InputError as error:
            return not isinstance(error, ConflictError)
        return True

    def resolution_alone(self, python: str, from_cache: bool = False) -> Resolution:
        """For the user's lines with no TensorFlow beside them."""
        query = replace(self.query(self.lines, python), prefer=(), from_cache=from_cache)
        return self._solved(query, self.deps, python)

    def conflict_alone(self, python: str, from_cache: bool = False) -> ConflictError | None:
        """Why the user's lines do not resolve, if TensorFlow has no part in that."""
        try:
            self.resolution_alone(python, from_cache)
        except InputError as error:
            if isinstance(error, ConflictError) and not names_tensorflow(error):
                return error
        return None

    def query(self, requirements: Sequence[str], python: str) -> Query:
        table, deps = facts.table("packages"), self.deps
        theirs = [each for each in deps.constraints if not companions.is_provider(each)]
        preferred = (Pin(name, version, ()) for name, version in deps.preferred)
        query = Query(
            requirements,
            with_patch(python),
            constraints=[*theirs, *self.demands],
            prefer=list({pin.name: pin for pin in (*preferred, *self.prefer)}.values()),
            only_wheels=[*table["only_wheels"], *companions.PROVIDERS, *self.only_wheels],
            overrides=_overrides(deps.overrides, requirements),
            scoped_overrides=deps.scoped_overrides,
            source_packages=self.source_packages,
            as_of=self.candidates.criteria.as_of,
            timeless=["setuptools", "wheel"],
            index_options=deps.index_options,
            glibc=glibc.target(self.request),
        )
        return for_version_1(query, self.candidates.criteria)


def names_tensorflow(error: InputError) -> bool:
    return not uv.names_in(error.output).isdisjoint(companions.PROVIDERS)


@contextmanager
def tensorflow_requirements(plan: Plan, deps: Dependencies) -> Iterator[list[str]]:
    """uv unpacks a wheel file into its cache for each query, so it gets only the outline."""
    itself, *limits = plan.tensorflow_requirements(deps)
    with tempfile.TemporaryDirectory() as folder:
        if wheel := plan.criteria.wheel:
            itself = f"{wheel.name} @ {wheel.write_outline(Path(folder)).as_uri()}"
        yield [itself, *limits]


def _overrides(theirs: Sequence[str], requirements: Sequence[str]) -> list[str]:
    """An override frees a package from what others ask of it, but not from the plan's version.

    Nor does it free a package from its URL.
    """
    names = set(map(name_of, theirs))
    links = [each for each in requirements if " @ " in each]
    ours = (
        e
        for e in requirements
        if companions.is_provider(e) or e.startswith("nvidia-") or e in links
    )
    unlinked = (each for each in theirs if name_of(each) not in map(name_of, links))
    freed = (name_of(each) if companions.is_provider(each) else each for each in unlinked)
    return [*freed, *(each for each in ours if name_of(each) in names)]


def _twins(library: Package, plan: Plan) -> list[str]:
    """The same library for another CUDA, where it would write to the same files.

    CUDA 13 has a folder of its own, except for cuDNN 9 and the collectives.
    """
    stem, _, major = library.name.rpartition("-cu")
    is_shared = "libcudnn.so.9" in library.sonames or cuda.is_collective(library.name)
    others = ({"11", "12", "13"} if is_shared else {"11", "12"}) - {major}
    return [] if _is_spare(library, plan) else [f"{stem}-cu{other}" for other in sorted(others)]


def _is_spare(library: Package, plan: Plan) -> bool:
    """Up to 2.20, TensorFlow asks for NCCL's wheel, but has its own NCCL built in."""
    return cuda.is_collective(library.name) and plan.release.has_own_nccl


def _also_needed(
    resolution: Resolution, deps: Dependencies, python: str, release: str
) -> Iterator[tuple[str, str]]:
    """Each further requirement, with the package that needs it. `release` may be empty."""
    table, found = facts.table("packages"), resolution.packages
    if numbers(release) >= companions.FIRST_WITH_KERAS_3 and "tf-keras" not in found:
        yield from (("tf-keras", name) for name in table["keras_2"] if name in found)
    limits = dict(table["needs"])
    for name, other in table["never_ahead"].items():
        if found.keys() >= {name, other}:
            limits[f"{name}<={found[other].pin.version}"] = [other]
    for limit, names in limits.items():
        if not is_met(resolution, limit) and constraints.unless_contradicted([limit], deps, python):
            yield from ((limit, name) for name in names if name in found)


def _with_libraries(candidates: Candidates, plan: Plan, brought: dict[str, str]) -> Iterator[Plan]:
    """The plan's siblings: with the cuDNN that the packages bring, and a CUDA that they name."""
    asked, stack = candidates.criteria, plan.stack
    siblings = candidates.where(**Pair.of(plan)._asdict(), method=stack.method)
    named = [
        toolkit.version
        for toolkit in cuda.toolkits()
        if any(brought.get(each.name) == each.version for each in toolkit.packages)
    ]
    toolkits: list[str | None] = [None, *reversed(named)]
    for each in plan.libraries:
        if each.name in brought and "cuda-runtime" in each.name:
            toolkits = [minor_of(brought[each.name])]
        elif each.name in brought and "cudnn" in each.name:
            siblings = siblings.where(cudnn=asked.cudnn or brought[each.name])
    seen = {plan.libraries}
    for toolkit in [asked.cuda] if asked.cuda else toolkits:
        other = siblings.find(cuda=toolkit)
        libraries = tuple(
            replace(each, version=brought.get(each.name, each.version))
            if cuda.is_collective(each.name)
            else each
            for each in (other.libraries if other else ())
        )
        if other and libraries not in seen:
            seen.add(libraries)
            yield replace(other, libraries=libraries)


def _has_only(plan: Plan, brought: dict[str, str]) -> bool:
    """Whether each library that the packages bring is the plan's own version."""
    measured = (each for each in plan.libraries if not each.is_modelled)
    return all(brought.get(each.name, each.version) == each.version for each in measured)
