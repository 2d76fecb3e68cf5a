from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Gpus, Registry
from tfenv.errors import Exit, InputError


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="The project's folder.")] = Path(),
    gpu: Gpus = None,
    install: Annotated[
        str | None,
        Option(metavar="SPEC", help="What CI installs tfenv from, such as git+https://..."),
    ] = None,
    registry: Registry = None,
    force: Annotated[bool, Option("--force", help="Replace files that are there.")] = False,
    as_json: AsJson = False,
) -> Exit:
    """Write a commented matrix, its schema, and a GitHub workflow that builds and publishes it."""
    from tfenv.images import ci
    from tfenv.images.publish import parse_repository
    from tfenv.planning import local_gpus
    from tfenv.planning.request import matching
    from tfenv.planning.selection import parse_gpus
    from tfenv.storage import write_atomically

    gpus = parse_gpus(gpu or (["auto"] if local_gpus.query().cards else ["sm_86"]))
    spec = install or ci.install_spec()
    if spec:
        matching(r"[\w./:@+=#&~ \[\]-]+", spec, "something that pip installs", "git+https://...")
    repository = parse_repository(registry) if registry else None
    texts = ci.project_files(list(map(str, gpus)), spec, repository)
    files = {folder / path: text for path, text in texts.items()}
    taken = [str(path) for path in files if path.exists()]
    if taken and not force:
        raise InputError(f"Already there: {', '.join(taken)}.", "--force replaces them.")
    for path, text in files.items():
        write_atomically(path, text)

    if as_json:
        output.print_json({"files": list(map(str, files))})
    else:
        output.say("\n".join(f"Wrote {path}" for path in files))
        output.say("Name your GPUs in tfenv.yaml, run `tfenv lock --all`, and commit it all.")
    if not spec:
        output.note("For the workflow, set the repository variable TFENV_INSTALL to tfenv's URL.")
    if not repository:
        output.note(
            "For the workflow, set the repository variable TFENV_REGISTRY to where images go."
        )
    return Exit.OK
