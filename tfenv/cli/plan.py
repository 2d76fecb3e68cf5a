from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Selected, selecting
from tfenv.errors import Exit

if TYPE_CHECKING:
    from tfenv.planning.plan import Plan


@selecting
def plan(
    selected: Selected,
    pip: Annotated[
        bool, Option("--pip", help="Print the commands that install it with no container.")
    ] = False,
    as_json: AsJson = False,
) -> Exit:
    """Say what would be built, and why. Needs no network and no Docker."""
    from tfenv.planning.pip_commands import pip_commands

    plans, failures = selected.plans()
    rows = []
    for each in plans:
        with failures.catching(each.request.name):
            commands = pip_commands(each) if pip else []
            rows.append(each.to_json() | ({"pip": commands} if pip else {}))
            if as_json:
                continue
            if pip:
                for warning in each.warnings:
                    output.warn(warning)
                output.say("\n".join(commands))
            else:
                show(each)
            if each is not plans[-1]:
                output.say()
    if as_json:
        output.print_json({"environments": rows, "errors": failures.to_json()})
    return failures.exit_code()


def show(plan: Plan) -> None:
    stack = plan.stack
    output.say(f"{output.bold(plan.request.name)}: {stack}")
    rows = [("GPUs", ", ".join(stack.gpus)), ("method", stack.method)]
    rows += [("driver", f"{stack.min_driver} or later"), ("why", "\n".join(plan.reasons))]
    output.table(rows + [(output.coloured("warning"), text) for text in plan.warnings], "  ")
