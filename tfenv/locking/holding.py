"""How a stored lock holds a plan to its versions, whatever the catalogue has gained since."""

from __future__ import annotations

from dataclasses import replace

from tfenv.catalog import releases
from tfenv.errors import RefusalError
from tfenv.locking import staleness
from tfenv.locking.lock import Lock
from tfenv.locking.store import LockStore
from tfenv.planning.candidates import Candidates
from tfenv.planning.plan import Plan
from tfenv.planning.request import Request
from tfenv.project.dependencies import Dependencies
from tfenv.project.evidence import HISTORY, Evidence, Hint
from tfenv.project.hints import LAST_OF_VERSION_1


def with_locked_history(request: Request, store: LockStore) -> Request:
    """A shallow clone or an archive lacks the commits that dated the code. The lock stands in."""
    declared = request.declared
    lock = store.readable(request) if any(e.is_keras_alone for e in declared.code) else None
    if not lock or lock.bridge != {"from": LAST_OF_VERSION_1}:
        return request
    evidence = Evidence(str(store.path(request)), 0, f"bridges it from {LAST_OF_VERSION_1}")
    hint = Hint(HISTORY, LAST_OF_VERSION_1, evidence)
    return replace(request, declared=declared + Dependencies(hints=(hint,)))


def held_plan(candidates: Candidates, store: LockStore) -> Plan:
    """The candidate that a build would follow: a fresh lock's, or the nearest to a stale one."""
    best = candidates.best()
    lock, path = store.stored(best.request), store.path(best.request)
    if not lock:
        return best
    changed = staleness.changes(lock, best.request)
    if _declines_move(lock, best) and "gpu" not in changed:
        candidates = Candidates.unmoved(best.request)
        best = candidates.best()
    if lock.stack == best.stack:
        return best if changed else following(best, lock)
    if changed:
        plan = candidates.nearest_to(lock.stack, _unaffected_by(changed))
    elif abort := candidates.abort_of(lock.stack):
        raise RefusalError(
            f"{path} holds TensorFlow {lock.stack.tensorflow}, which {abort}.",
            f"Run `tfenv lock --upgrade` with the same selection, to move to {best.stack}.",
        )
    else:
        plan = following(best, lock)
    note = f"{path} holds these versions; `tfenv lock --upgrade` renews them."
    return best if plan.stack == best.stack else replace(plan, reasons=(note, *plan.reasons))


def following(plan: Plan, lock: Lock) -> Plan:
    """`plan` with the lock's versions, and with the reasons and warnings that go with those."""
    stack, is_unmoved = lock.stack, _declines_move(lock, plan)
    if stack != plan.stack or is_unmoved:
        candidates = (Candidates.unmoved if is_unmoved else Candidates.of)(plan.request)
        plan = candidates.best() if is_unmoved else plan
        found = candidates.find(method=stack.method, **stack.versions)
        release = plan.release if plan.criteria.wheel else releases.find(stack.tensorflow)
        plan = found or replace(plan, release=release, reasons=(), warnings=())
    reasons = (*lock.notes, *plan.reasons)
    return replace(plan, stack=stack, reasons=reasons, warnings=plan.lasting_warnings)


def _declines_move(lock: Lock, plan: Plan) -> bool:
    """A lock outranks a hint, and so the move that only a hint calls for."""
    return bool(plan.move and plan.move.is_hinted and not lock.move_record)


def _unaffected_by(changed: list[str]) -> set[str]:
    """The versions of a stale lock that are worth keeping."""
    keys = set() if "wheel" in changed else {"tensorflow", "python", "cuda", "cudnn"}
    if "slim" in changed:
        keys -= {"cuda", "cudnn"}
    return keys - {each.removeprefix("stack.") for each in changed}
