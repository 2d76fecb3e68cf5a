from __future__ import annotations

from typing import Annotated

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, Host
from tfenv.errors import Exit, HostError


def clean(
    everything: Annotated[
        bool, Option("--all", help="Also the caches of Bazel and `ptxas` inside the engine.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would go.")] = False,
    host: Host = None,
    as_json: AsJson = False,
) -> Exit:
    """Remove the images, build cache and downloads that tfenv made. Your locks stay."""
    from tfenv.images import cleaning
    from tfenv.images.engine import Engine

    removed: list[str] = []
    kept: list[str] = []
    freed = 0
    try:
        engine = Engine(host)
    except HostError as error:
        if host:
            raise
        output.warn(f"Only files are removed. {error.cause}")
    else:
        if not dry_run:
            engine.remove_stray_containers()
        for image in cleaning.built_images(engine):
            is_gone = dry_run or cleaning.remove_image(engine, image)
            (removed if is_gone else kept).append(", ".join(image.tags) or image.id[:19])
        if not dry_run:
            freed = cleaning.prune_build_cache(engine, cleaning.ALL_STEPS, mounts=everything)
    files = cleaning.empty_cache(dry_run)

    if as_json:
        output.print_json(
            {"images": removed, "in_use": kept, "build_cache_bytes": freed, "file_bytes": files}
        )
        return Exit.OK
    verb = "Would remove" if dry_run else "Removed"
    lines = [f"{verb} {name}" for name in removed] + [f"Kept {name}: it is in use" for name in kept]
    cache = "tfenv's" if dry_run else f"{freed / 1e9:.1f} GB of"
    output.say("\n".join([*lines, f"{verb} {cache} build cache and {files / 1e9:.1f} GB of files"]))
    return Exit.OK
