"""From a plan to a lock, by asking the package indexes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from tfenv.catalog import companions, cuda
from tfenv.config.method import RETARGET, SOURCE
from tfenv.errors import ConflictError, InputError
from tfenv.index import access, conda, wheels
from tfenv.index.package_source import PACKAGE_OPTIONS
from tfenv.index.pins import Pin
from tfenv.index.settings import IndexSettings
from tfenv.index.solving import Resolution, with_real_cause
from tfenv.index.unbuilt import SourcePackages
from tfenv.locking import freeing, from_conda, glibc, source_packages, sources
from tfenv.locking.backtracking import Choice
from tfenv.locking.choice import choose
from tfenv.locking.clashes import refuse_clashes
from tfenv.locking.consistency import contradictions
from tfenv.locking.installation import PIP_LAYERS
from tfenv.locking.lock import Lock
from tfenv.locking.resolver import Resolver
from tfenv.locking.staleness import inputs_of
from tfenv.locking.unmeasured import verified
from tfenv.planning import nvcc
from tfenv.planning.candidates import Candidates
from tfenv.planning.move import Move
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.progress import Progress, Stage
from tfenv.project.dependencies import BuildMetadata, Dependencies

# They install the image's packages, under the base image's own Python, and are left behind.
_TOOLS = ("uv>=0.9", "py-rattler>=0.30,<0.31")
_TOOLS_PYTHON = "3.11"
# Source builds of TensorFlow 2.11 to 2.13 fail with later ones.
_BUILD_REQUIREMENTS = ("setuptools<70", "wheel<0.40")
_STEPS = _CHOOSING, _SCANNING, _CONDA, _PACKAGES, _BUILD_TOOLS = (
    "choosing the versions",
    "scanning what the catalogue lacks",
    "pinning Python",
    "pinning the packages",
    "pinning the build's tools",
)


def make_lock(
    plan: Plan,
    previous: Lock | None,
    indexes: IndexSettings,
    build: BuildMetadata,
    progress: Progress,
) -> Lock:
    """`plan`, if the user's packages resolve with it; otherwise the first candidate that does.

    Versions in `previous` are kept where they still fit, so that image layers are too.
    """
    make = partial(_lock_among, previous=previous, indexes=indexes, build=build, progress=progress)
    candidates = Candidates.of(plan.request)
    if candidates.criteria.move and not plan.move:  # the lock that is renewed made none
        candidates = Candidates.unmoved(plan.request)
    try:
        return make(candidates, plan)
    except ConflictError:
        if not (plan.move and plan.move.is_hinted):
            raise
    unmoved = Candidates.unmoved(plan.request)  # the user's packages outrank the project's hints
    return make(unmoved, unmoved.best())


def _lock_among(
    candidates: Candidates,
    plan: Plan,
    previous: Lock | None,
    indexes: IndexSettings,
    build: BuildMetadata,
    progress: Progress,
) -> Lock:
    request, deps = plan.request, plan.criteria.deps
    steps = [each for each in _STEPS if each != _SCANNING or not plan.verified]

    def begin(step: str) -> None:
        progress(Stage(step, steps.index(step) if step in steps else 1, len(steps)))

    begin(_CHOOSING)
    kept = previous.pip_pins if previous else []
    of_conda = from_conda.sort(indexes, deps.conda, glibc.target(request), deps.conda_channels)
    resolver = Resolver(
        candidates,
        indexes,
        sources.requirements(request, previous),
        kept,
        source_packages=SourcePackages(partial(source_packages.read, build)),
        progress=lambda attempt: progress(Stage(attempt, 0, len(steps))),
    ).for_packages([*deps.packages, *of_conda.pip])
    access.check(indexes, map(companions.name_of, resolver.packages), deps.index_options)

    notes, chosen = list(of_conda.notes), []
    lines: Sequence[str] = ()  # the pins that the move frees
    if plan.move:
        with _real_cause(resolver):
            resolver, lines = freeing.freed(plan, plan.move, resolver)
    if resolver.lines:
        with _real_cause(resolver):
            plan, resolver, resolution, why = _chosen(plan, resolver, of_conda.pip)
        notes, chosen = [*why, *notes], [each.pin for each in resolution.packages.values()]
    if not plan.verified:
        begin(_SCANNING)
        plan = verified(indexes, plan, progress)

    begin(_CONDA)
    layers = _conda_layers(indexes, plan, previous, of_conda.programs)
    begin(_PACKAGES)
    # Markers may name a patch release of Python, which is known only now.
    python = next(pin.version for pin in layers["python"] if pin.name == "python")
    with _real_cause(resolver):
        pip = _pip_layers(plan, replace(resolver, prefer=_newest(kept, chosen)), python, notes)
    on_indexes = (pin.name for layer in pip.values() for pin in layer if not pin.url)
    access.check(indexes, on_indexes, deps.index_options)
    begin(_BUILD_TOOLS)
    pip |= _tool_layers(indexes, plan, kept)
    pip = {layer: [_as_before(pin, kept) for pin in pins] for layer, pins in pip.items()}
    lock = Lock(inputs_of(request), plan.stack, _filled(layers), _filled(pip), tuple(notes))
    return _with_move(lock, plan.move, lines, deps) if plan.move else lock


def _with_move(lock: Lock, move: Move, lines: Sequence[str], deps: Dependencies) -> Lock:
    """The lock, with a record of the move, and a note on what became of the pins in `lines`."""
    versions = {pin.name: pin.version for pin in lock.pip_pins}
    if move.is_hinted and (newer := freeing.set_back(lines, versions)):
        cause = f"{deps.cite(newer[0])} is too new for TensorFlow {lock.stack.tensorflow}."
        raise ConflictError(cause, "Name a later release with --tf.")

    def outcome(line: str) -> str:
        version = versions.get(companions.name_of(line))
        return f"{deps.cite(line)} {f'becomes {version}' if version else 'is left out'}"

    lead = f"Some pins cannot stay with TensorFlow {lock.stack.tensorflow}"
    notes = (f"{lead}: {', '.join(map(outcome, lines))}.", *lock.notes) if lines else lock.notes
    freed = tuple(sorted({*move.freed, *map(companions.name_of, lines)}))
    bridge, moved = move.record.get("bridge"), move.record.get("moved")
    return replace(lock, bridge=bridge, moved=moved, freed=freed, notes=notes)


def _chosen(plan: Plan, resolver: Resolver, loose: Sequence[str]) -> Choice:
    """The user's packages outrank the project's hints."""
    try:
        return choose(plan, resolver, loose)
    except ConflictError:
        if not resolver.candidates.criteria.hints:
            raise
    unhinted = resolver.candidates.where(hints=())
    return choose(unhinted.best(), replace(resolver, candidates=unhinted), loose)


@contextmanager
def _real_cause(resolver: Resolver) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        indexes = resolver.indexes.with_options(resolver.deps.index_options)
        raise with_real_cause(indexes, error) from None


def _tool_layers(indexes: IndexSettings, plan: Plan, kept: list[Pin]) -> dict[str, list[Pin]]:
    """What only serves the build. It comes from the project's indexes, but not its folders."""
    stack, unshared = plan.stack, ("find_links", *PACKAGE_OPTIONS)
    shared = (each for each in plan.request.deps.index_options if each[0] not in unshared)
    pinned = partial(wheels.resolve, indexes.with_options(shared))
    layers = {"tools": pinned(_TOOLS, _TOOLS_PYTHON, kept, with_deps=False)}
    if stack.method == SOURCE:
        layers["builder"] = pinned(_BUILD_REQUIREMENTS, stack.python, kept)
    if stack.method == RETARGET:
        _, nvfatbin = cuda.retarget_tools(cuda.toolkit(stack.cuda).major)
        layers["retarget"] = pinned([nvfatbin], stack.python)
    return layers


def _as_before(pin: Pin, kept: Iterable[Pin]) -> Pin:
    """An index may list more files for a version than it did, which is no reason to rebuild."""
    same = (each for each in kept if replace(each, sha256=pin.sha256) == pin)
    return next((each for each in same if set(each.sha256) <= set(pin.sha256)), pin)


def _pip_layers(
    plan: Plan, resolver: Resolver, python: str, notes: list[str]
) -> dict[str, list[Pin]]:
    resolution = resolver.resolution(plan, python=python)
    if in_step := _stand_ins_in_step(resolution, resolver.deps):
        resolver = replace(resolver, prefer=_newest(resolver.prefer, in_step))
        resolution = resolver.resolution(plan, python=python)
    resolution = _with_one_build_of_each(resolution, resolver.request, notes)
    own = refuse_clashes(plan, resolver, resolution) if resolver.lines else resolution.packages
    layers: dict[str, list[Pin]] = {name: [] for name in ("tools", *PIP_LAYERS)}
    libraries = {each.name for each in plan.libraries}
    for name, (pin, wheel, *_) in resolution.packages.items():
        if name in libraries:
            layers["cuda"].append(pin)
        elif name in own:
            is_own_wheel = plan.criteria.wheel and name == plan.criteria.wheel.name
            layers["tensorflow"].append(replace(pin, url="") if is_own_wheel else pin)
        else:
            layers["packages" if wheel else "built"].append(pin)
    if resolution.emptied:
        version, emptied = plan.stack.tensorflow, ", ".join(resolution.emptied)
        notes.append(f"TensorFlow {version} stands for {emptied}, which a package needs.")
    return layers


def _stand_ins_in_step(resolution: Resolution, deps: Dependencies) -> list[Pin]:
    """A build that will serve for one that the user named should have that one's version."""
    versions = {name: each.pin.version for name, each in resolution.packages.items()}
    named = set(map(companions.name_of, deps.packages)) & versions.keys()
    return [
        Pin(best, versions[name], ())
        for name, best in companions.stand_ins(versions).items()
        if name in named and versions[name] != versions[best]
    ]


def _with_one_build_of_each(
    resolution: Resolution, request: Request, notes: list[str]
) -> Resolution:
    """Projects and packages often bring two OpenCVs. Two that were typed are left to clash."""
    typed = set(
        map(companions.name_of, set(request.spec.packages) - set(request.declared.packages))
    )
    packages = dict(resolution.packages)
    for name, best in companions.stand_ins(packages).items():
        if name in packages and not {name, best} <= typed:
            kept, gone = (f"{each} {packages[each].pin.version}" for each in (best, name))
            notes.append(f"{kept} stands for {gone}, which would write over it.")
            del packages[name]
    return replace(resolution, packages=packages)


def _conda_layers(
    indexes: IndexSettings, plan: Plan, previous: Lock | None, programs: Sequence[Pin]
) -> dict[str, Sequence[Pin]]:
    def resolve(specs: list[str]) -> Sequence[Pin]:
        target = glibc.target(plan.request, plan.stack.method)
        return conda.resolve(indexes, specs, target) if specs else ()

    kept = _reusable_conda_layers(plan, previous) if previous else {}
    libraries = [each.requirement for each in plan.libraries if each.conda]
    return {
        "python": kept.get("python") or resolve([f"python {plan.stack.python}.*", "pip"]),
        "cuda": (libraries and kept.get("cuda")) or resolve(libraries),
        "programs": kept.get("programs") or programs,
        "nvcc": kept.get("nvcc") or resolve(nvcc.specs(plan.request, plan.stack)),
    }


def _reusable_conda_layers(plan: Plan, previous: Lock) -> dict[str, tuple[Pin, ...]]:
    """Such a layer is kept whole or not at all."""
    old, new = previous.stack, plan.stack
    too_new = previous.too_new_for(glibc.target(plan.request))
    if any(contradictions(previous)) or any(pin.build for pin in too_new):
        return {}
    is_unchanged = {
        "python": old.python == new.python,
        "cuda": (old.cuda, old.cudnn) == (new.cuda, new.cudnn),
        "programs": previous.inputs.get("conda") == inputs_of(plan.request).get("conda"),
        "nvcc": nvcc.specs(plan.request, old) == nvcc.specs(plan.request, new) != [],
    }
    return {name: pins for name, pins in previous.conda.items() if is_unchanged.get(name)}


def _newest(*groups: Iterable[Pin]) -> list[Pin]:
    return list({pin.name: pin for group in groups for pin in group}.values())


def _filled(layers: Mapping[str, Sequence[Pin]]) -> dict[str, tuple[Pin, ...]]:
    return {name: tuple(pins) for name, pins in layers.items() if pins}
