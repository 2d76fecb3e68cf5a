from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tfenv.cli import output
from tfenv.cli.options import AsJson, AttestDir, Candidate, Host, Registry, Selected, Tag, selecting
from tfenv.errors import CheckError, Exit, InputError

if TYPE_CHECKING:
    from tfenv.images.objects import Image
    from tfenv.images.publish import Published, Publisher
    from tfenv.planning.lock import Lock
    from tfenv.planning.request import Request

_BUILD_IT = "Run `tfenv build` with the same selection."


@selecting
def publish(
    selected: Selected,
    registry: Registry = None,
    tag: Tag = None,
    candidate: Candidate = "",
    require_gpu: Annotated[
        bool, Option("--require-gpu", help="Refuse an image that has not been checked on a GPU.")
    ] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what would be pushed.")] = False,
    attest_dir: AttestDir = Path("attestations"),
    host: Host = None,
    as_json: AsJson = False,
) -> Exit:
    """Push validated images, and write each one's report and SBOM."""
    from tfenv.images import records

    plans, failures = selected.plans()
    tags = selected.tags(plans, tag)
    publisher = make_publisher(host, registry, attest_dir, candidate, require_gpu, dry_run)
    results = []
    for plan in plans:
        name = plan.request.name
        with failures.catching(name):
            image = publisher.engine.image(tags[name])
            if not image:
                raise InputError(f"There is no image {tags[name]}.", _BUILD_IT)
            report, lock = records.latest_report(image.id), _lock_of(image, plan.request, selected)
            with output.progress(name) as progress:
                results.append(publisher.publish(name, image, report, lock, progress))
            show_published(results[-1], as_json)
    if as_json:
        images = [each.to_json() for each in results]
        output.print_json({"images": images, "errors": failures.to_json()})
    return failures.exit_code()


def _lock_of(image: Image, request: Request, selected: Selected) -> Lock:
    from tfenv.images import labels, records

    digest = image.labels.get(labels.LOCK, "")
    lock = selected.locks.stored(request) or records.lock_with_digest(digest)
    if not lock or lock.digest != digest or lock.changes_for(request):
        raise CheckError(
            f"{image.tags[0]} was not built from the present lock of {request.name}, "
            "so it is not validated as that, and is not published.",
            _BUILD_IT,
        )
    return lock


def make_publisher(
    host: str | None,
    registry: str | None,
    folder: Path,
    candidate: str,
    require_gpu: bool,
    dry_run: bool = False,
) -> Publisher:
    from tfenv.images.engine import Engine
    from tfenv.images.publish import Publisher, parse_repository
    from tfenv.planning.request import matching

    if not registry:
        raise InputError("No registry is named.", "Add --registry registry.example.com/team/tf.")
    repository = parse_repository(registry)
    suffix = matching(r"[\w.-]{0,36}", candidate, "a tag suffix", "candidate-42")
    return Publisher(Engine(host), repository, folder, suffix, require_gpu, dry_run)


def show_published(result: Published, quiet: bool) -> None:
    for warning in result.warnings:
        output.warn(warning)
    if quiet:
        return
    verb = "pushed" if result.pushed else "is already at" if result.digest else "would push"
    output.say(f"{result.name}: {verb} {' and '.join(result.references)}")
    rows = [("digest", result.digest or "not known until it is pushed")]
    output.table(rows + [("wrote", str(path)) for path in result.files], "  ")
