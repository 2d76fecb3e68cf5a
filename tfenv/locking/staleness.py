"""When a lock is stale: what it records of a request, and how the two are compared."""

from __future__ import annotations

import json

from tfenv.catalog.companions import name_of
from tfenv.config.spec import Spec
from tfenv.index.package_source import PackageSource
from tfenv.locking import build_tools, debian, glibc, hashes
from tfenv.locking.consistency import contradictions
from tfenv.locking.lock import Inputs, Lock
from tfenv.planning import code_fit, constraints
from tfenv.planning.candidates import Candidates
from tfenv.planning.criteria import Criteria
from tfenv.planning.libraries import driver_suffices
from tfenv.planning.request import Request

# A lock's digest covers the order of its inputs. Any other comes after these.
_ORDER = (
    *("gpu", "tensorflow", "python", "cuda", "cudnn", "driver", "method", "packages"),
    *("constraints", "overrides", "scoped_overrides", "own_index", "links", "conda"),
    *("requires_python", "as_of", "slim", "wheel"),
)
_TOOL_LAYERS = ("tools", "builder", "retarget")


def changes(lock: Lock, request: Request) -> list[str]:
    """What has changed since `lock` was made. With nothing, it is fresh."""
    wanted = inputs_of(request)
    changed = {key for key in {*wanted, *lock.inputs} if wanted.get(key) != lock.inputs.get(key)}
    if request.is_driver_detected and driver_suffices(request.driver, lock.stack.min_driver):
        changed.discard("driver")
    if not _obeys_hashes(lock, request):
        changed.add("hashes")
    if not _suits_code(lock, request):
        changed.add("code")
    if (known := glibc.known(request)) and lock.too_new_for(known):
        changed.add("glibc")
    if lock.debian and lock.debian.asked != debian.wanted(request, lock).asked:
        changed.add("apt")
    tools = lock.build_tools.get(build_tools.PROJECT)
    if tools and tools.asked != build_tools.of_project(request).asked:
        changed.add("build_tools")
    return sorted(changed) or list(contradictions(lock))


def is_fresh(lock: Lock, request: Request) -> bool:
    return not changes(lock, request)


def inputs_of(request: Request) -> Inputs:
    """Each key that is declared with `lock=True`. An empty one is left out."""
    values: Inputs = dict.fromkeys(_ORDER, "")
    for name, key in Spec.declared().items():
        if key.lock and (value := getattr(request.spec, name)):
            values[name] = _as_text(value)
    return {name: value for name, value in (values | _found(request)).items() if value}


def _as_text(value: object) -> str | list[str]:
    if isinstance(value, tuple):
        return sorted(map(str, value))
    return "true" if value is True else str(value)


def _found(request: Request) -> Inputs:
    """For the keys that only point to something, what they point to."""
    deps, wheel = request.deps, request.spec.wheel
    tables = (json.loads(text) for _, text in deps.scoped_overrides)
    freed_in_scope = [str(line) for table in tables for line in table.get("dependencies", ())]
    return {
        "gpu": [str(gpu) for gpu in request.gpus],
        "driver": request.driver or "",
        "wheel": f"sha256:{wheel.sha256}" if wheel else "",
        "requirements": "",  # the lines count, and not the files that they are in
        "project": "",
        "packages": sorted(deps.packages),
        "constraints": sorted({*deps.constraints, *request.held}),
        "overrides": sorted([*deps.overrides, *freed_in_scope]),
        "scoped_overrides": sorted(map(" ".join, deps.scoped_overrides)),
        "own_index": sorted(each.name for each in PackageSource.among(deps.index_options)),
        "links": sorted(map(str, deps.links)),
        "conda": sorted(deps.conda),
        "requires_python": sorted(deps.pythons),
        "cuda_ops": "true" if deps.cuda_ops else "",
    }


def _suits_code(lock: Lock, request: Request) -> bool:
    """Whether the lock has what the project's code needs, as far as any allowed stack has."""
    stack, deps = lock.stack, request.deps
    fit = code_fit.of(deps, stack.tensorflow, stack.python)
    lines = constraints.unless_contradicted(fit.requirements, deps, stack.python)
    if lock.move_record:
        criteria = Candidates.of(request).criteria
        if not criteria.move or criteria.move.record != lock.move_record:
            return False
        lines = [e for e in criteria.move.requirements if name_of(e) not in lock.freed]
        lines = constraints.unless_contradicted(lines, deps, stack.python)
    elif fit.failing() and not Candidates(Criteria.of(request)).allow(stack):
        return False
    versions = {pin.name: pin.version for pin in lock.pip_pins}
    needed = map(constraints.parsed, lines)
    return all(each.name in versions and versions[each.name] in each.specifier for each in needed)


def _obeys_hashes(lock: Lock, request: Request) -> bool:
    layers = (pins for name, pins in lock.pip.items() if name not in _TOOL_LAYERS)
    return all(
        pin.sha256 and set(pin.sha256) <= set(digests)
        for pin in (pin for layer in layers for pin in layer)
        for _, digests in hashes.allowed(pin, request, lock.stack.python)
    )
