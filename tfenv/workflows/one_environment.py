"""The one environment that `run` and `install` work with, and its variants with more packages."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tfenv.catalog import companions
from tfenv.config.spec import Spec
from tfenv.errors import InputError
from tfenv.locking.installation import Installation
from tfenv.locking.lock import Lock
from tfenv.planning.candidates import Candidates
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.workflows import implied
from tfenv.workflows.environments import Environments
from tfenv.workflows.events import Noted, perhaps_working_on
from tfenv.workflows.selection import Selection


def select_one(
    selection: Selection, otherwise: str = "", host: str | None = None
) -> tuple[Environments, Plan]:
    """The one selected environment, and its plan. `otherwise` is a GPU for a machine with none."""
    selection = replace(selection, keep_going=False)
    selection = implied.completed(selection, only_one=True, otherwise=otherwise)
    environments = Environments.of(selection, host)
    plans = environments.plans()
    if len(plans) != 1:
        raise InputError(f"{len(plans)} environments are selected.", "Name only one.")
    return environments, plans[0]


def variant_with(
    more: Mapping[str, Sequence[str]],
    environments: Environments,
    plan: Plan,
    lock: Lock,
    frozen: bool,
) -> tuple[Request, Lock]:
    """Another environment, named after `more`'s keys, with its packages on top of the lock's."""
    below, stack = plan.request, lock.stack
    packages = tuple(each for some in more.values() for each in some)
    keys = {"packages": packages, "method": stack.method, **stack.versions}
    if lock.move_record:  # a named release would be taken as it is, with no bridge
        del keys["tensorflow"]
    layer = Spec().model_copy(update=keys)
    name = "-".join([below.name, *more])
    free = set(map(companions.name_of, packages))
    pins = (pin for pin in Installation.of(below, lock).pins if not pin.url)
    held = tuple(f"{pin.name}=={pin.version}" for pin in pins if pin.name not in free)
    environment = replace(below.environment, name=name, spec=below.spec.merged(layer))
    variant = replace(below, environment=environment, held=held)
    if frozen:
        return variant, environments.locks.check(variant, "Run this once without --locked.")
    with perhaps_working_on(f"locking {name}", environments.report) as progress:
        locker = environments.locker(variant, progress)
        wider, written = locker.extend(Candidates.of(variant).best(), lock)
    if written:
        environments.report(Noted(f"{name}: wrote {written}"))
    return variant, wider
