from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Selected, selecting
from tfenv.errors import Exit


@selecting
def render(
    selected: Selected,
    folder: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Where to write.")],
    portable: Annotated[
        bool, Option("--portable", help="Leave out your index, proxy and CA settings.")
    ] = False,
    as_json: AsJson = False,
) -> Exit:
    """Write a standalone build context; one sub-folder each, if several are selected."""
    from tfenv.images.render import render as render_context
    from tfenv.index.settings import IndexSettings

    plans, failures = selected.plans()
    settings = IndexSettings() if portable else IndexSettings.from_host()
    is_many = selected.selection.everything or len(selected.selection.requests) > 1
    rows = []
    for plan in plans:
        name = plan.request.name
        with failures.catching(name):
            lock, path = selected.lock(plan), folder / name if is_many else folder
            render_context(plan.request, lock, settings).write_folder(path)
            rows.append({"name": name, "path": str(path), "lock": lock.digest})
            if not as_json:
                output.say(f"{name}: wrote {path}; build it with `docker buildx build {path}`")
    if rows and settings.has_credentials:
        output.warn("host/env.sh holds your index or proxy password. To share it, use --portable.")
    if as_json:
        output.print_json({"contexts": rows, "errors": failures.to_json()})
    return failures.exit_code()
