from __future__ import annotations

from dataclasses import replace
from typing import Annotated

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Selected, selecting
from tfenv.errors import Exit, InputError


@selecting
def lock(
    selected: Selected,
    check: Annotated[
        bool, Option("--check", help="Change nothing; exit with 1 if a lock is stale or missing.")
    ] = False,
    upgrade: Annotated[
        bool, Option("--upgrade", help="Move to the newest versions that the request allows.")
    ] = False,
    as_json: AsJson = False,
) -> Exit:
    """Pin every package by hash, in locks/NAME.lock.json."""
    if check and upgrade:
        raise InputError("--check changes nothing, and --upgrade does.", "Give one of them.")
    plans, failures = selected.plans(upgrade)
    store = selected.locks if check else replace(selected.locks, is_project=True)
    rows = []
    for plan in plans:
        name, path = plan.request.name, store.path(plan.request)
        with failures.catching(name):
            locked, written = (
                (store.check(plan.request), None) if check else store.obtain(plan, upgrade)
            )
            count = sum(map(len, [*locked.pip.values(), *locked.conda.values()]))
            rows.append(
                {"name": name, "path": str(path), "digest": locked.digest, "changed": bool(written)}
            )
            if not as_json:
                state = f"wrote {path}" if written else "the lock is fresh"
                output.say(f"{name}: {state} ({count} packages; {locked.stack})")
    if as_json:
        output.print_json({"locks": rows, "errors": failures.to_json()})
    return failures.exit_code()
