"""Following a project's hints, as far as the GPU allows. They never rule a plan out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from tfenv.catalog import releases
from tfenv.config.method import SOURCE
from tfenv.config.parsing import is_range
from tfenv.planning import code_fit, constraints, search
from tfenv.planning.criteria import Criteria
from tfenv.project.evidence import HISTORY, Hint
from tfenv.versions import minor_of, numbers

OLDEST_CHECKED = "1.14"  # 1.13 does not import without a driver, so no check could run on it


def followed(criteria: Criteria) -> Criteria:
    """With a hint for the release and one for the Python, where a plan can follow them."""
    if criteria.wheel or not criteria.deps.code:
        return criteria
    for choices in (_for_tensorflow, _for_python):
        hinted = (replace(criteria, hints=(*criteria.hints, each)) for each in choices(criteria))
        criteria = next(filter(has_quick_plan, hinted), criteria)
    return criteria


def first(criteria: Criteria) -> Criteria:
    """With the weightiest hints, whether or not the GPU allows them."""
    for choices in (_for_tensorflow, _for_python):
        criteria = replace(criteria, hints=(*criteria.hints, *islice(choices(criteria), 1)))
    return criteria


def has_quick_plan(criteria: Criteria) -> bool:
    plan = search.first(criteria)
    return bool(plan and (plan.stack.method != SOURCE or criteria.method == SOURCE))


def _for_tensorflow(criteria: Criteria) -> Iterator[Hint]:
    """The hinted release, and then each later one, for a GPU that is too new for it."""
    if criteria.tensorflow and not is_range(criteria.tensorflow):
        return
    pairs = constraints.allowed(criteria).pairs
    minors = sorted(set(map(minor_of, pairs)), key=numbers)
    deps, oldest = criteria.deps, OLDEST_CHECKED
    own = [each for each in deps.hints if each.subject == "tensorflow"]
    own += (each for each in deps.hints if each.subject == HISTORY and code_fit.is_old(deps))
    wanted = [each._replace(version=max(each.version, oldest, key=numbers)) for each in own]
    wanted += _for_keras_2(criteria, pairs)
    if hint := next((each for each in wanted if each.version in minors), None):
        yield from (hint._replace(version=each) for each in minors[minors.index(hint.version) :])


def _for_keras_2(criteria: Criteria, pairs: constraints.Pairs) -> list[Hint]:
    """A release with Keras 2 of its own is better for such code than a later one with tf-keras."""
    fits = {v: code_fit.of(criteria.deps, v, pythons[-1]) for v, pythons in pairs.items()}
    uses = next(iter(fits.values())).keras_2_uses
    plain = (minor_of(version) for version, fit in fits.items() if not fit.keras_2_uses)
    version = next(plain, None) if uses else None
    return [Hint("tensorflow", version, uses[0].evidence, len(uses) - 1)] if version else []


def _for_python(criteria: Criteria) -> Iterator[Hint]:
    oldest = releases.pythons()[0]
    pythons = {each for some in constraints.allowed(criteria).pairs.values() for each in some}
    for hint in (each for each in criteria.deps.hints if each.subject == "python"):
        version = max(hint.version, oldest, key=numbers)
        if version in pythons and not criteria.python:
            yield hint._replace(version=version)
