"""The Spec: what the user asks of one environment. Every key is declared here.

The matrix's schema, the flags, the API's keywords, variants' names, what makes a lock or an image
stale, and the reference tables in the docs all follow from these declarations. matrix.py says which
of the keys can be the axes of a matrix.
"""

from __future__ import annotations

import operator
from typing import Annotated

from pydantic import PositiveInt, model_validator

from tfenv.config import types
from tfenv.config.keys import Key, Layer, joined
from tfenv.config.method import AUTO, SOURCE, Method
from tfenv.config.types import Many


class Source(Layer):
    """Settings for a source build."""

    url: Annotated[types.Address | None, Key()] = None
    """A git repository, in place of upstream's."""
    ref: Annotated[types.GitRef | None, Key()] = None
    """A tag, a branch or a commit; the release's tag by default."""
    path: Annotated[types.ExistingPath | None, Key()] = None
    """A local folder, in place of a repository."""
    patches: Annotated[Many[types.ExistingPath], Key(merge=joined)] = ()
    """Patch files, applied in order with -p1."""
    builder: Annotated[types.ImageName | None, Key(flags=("--builder",), metavar="IMAGE")] = None
    """The base image of a source build's compile."""
    bazel_flags: Annotated[Many[types.BazelFlag], Key(merge=joined)] = ()
    """More flags for `bazel build`."""
    remote_cache: Annotated[
        types.Endpoint | None, Key(flags=("--remote-cache",), metavar="URL")
    ] = None
    """A cache for a source build's Bazel."""
    remote_executor: Annotated[types.Endpoint | None, Key()] = None
    """Bazel's --remote_executor."""
    jobs: Annotated[PositiveInt | None, Key()] = None
    """Bazel's --jobs; by default one for each core and 4 GB."""
    cpu_flags: Annotated[types.Line | None, Key()] = None
    """Compiler flags for the CPU, such as -march=native; portable by default."""
    xla: Annotated[bool | None, Key()] = None
    """Whether XLA is built; on for sm_35 and later."""
    preflight: Annotated[bool, Key()] = True
    """false leaves out the checks that come before the long compile."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Source:
        if self.path and (self.url or self.ref):
            raise ValueError("give `path`, or `url` and `ref`")
        return self

    def merged(self, upper: Source) -> Source:
        """A folder and a repository exclude each other, so the upper layer's one prevails."""
        replaced = {"url": None, "ref": None} if upper.path else {}
        if upper.url or upper.ref:
            replaced = {"path": None}
        return Layer.merged(self.model_copy(update=replaced), upper)

    @property
    def is_upstream(self) -> bool:
        """Whether the sources are the release's own, unchanged."""
        return not (self.url or self.ref or self.path or self.patches)


def _method_suffix(method: Method) -> str:
    return "" if method == AUTO else method


def _slim_suffix(slim: bool) -> str:
    return "slim" if slim else "full"


class Spec(Layer):
    """One image."""

    gpu: Annotated[types.Gpus, Key(flags=("--gpu",), metavar="GPU", lock=True)] = ()
    """The GPUs that the image is for: sm_86, 8.6, "RTX 3080", or auto for this machine's."""
    tensorflow: Annotated[
        types.VersionRange | None,
        Key(flags=("--tf", "--tensorflow"), metavar="VERSION", suffix="tf{}".format, lock=True),
    ] = None
    """A release or a range: 2.15, 2.15.1, ">=2.12,<2.16". By default the newest that works."""
    python: Annotated[
        types.Version | None,
        Key(flags=("--python",), metavar="VERSION", suffix="py{}".format, lock=True),
    ] = None
    """By default the newest that the release supports."""
    cuda: Annotated[
        types.Version | None,
        Key(flags=("--cuda",), metavar="VERSION", suffix="cuda{}".format, lock=True),
    ] = None
    """A CUDA toolkit, such as 12.5."""
    cudnn: Annotated[
        types.Version | None,
        Key(flags=("--cudnn",), metavar="VERSION", suffix="cudnn{}".format, lock=True),
    ] = None
    """A cuDNN version, such as 9.10."""
    driver: Annotated[
        types.Driver | None,
        Key(flags=("--driver",), metavar="VERSION", suffix="driver{}".format, lock=True),
    ] = None
    """The oldest driver that the image must run on."""
    method: Annotated[
        types.MethodName,
        Key(flags=("--method",), metavar="METHOD", suffix=_method_suffix, lock=True),
    ] = AUTO
    """How to get native code: auto, wheel, retarget or source."""
    as_of: Annotated[
        types.Day | None, Key(flags=("--as-of",), metavar="DAY", suffix=str, lock=True)
    ] = None
    """A day, such as 2021-06-30. No Python package that was published later is taken."""
    wheel: Annotated[
        types.Wheel | None,
        Key(flags=("--wheel",), metavar="FILE", suffix=lambda _: "own-wheel", lock=True),
    ] = None
    """A TensorFlow wheel of your own, in place of the stock one."""
    bridge: Annotated[bool, Key(flags=("--no-bridge",))] = True
    """Old code moves to a later release if the GPU needs that, unless this is turned off."""

    packages: Annotated[
        Many[types.PipRequirement],
        Key(merge=joined, flags=("--package",), metavar="SPEC", lock=True),
    ] = ()
    """More pip packages."""
    requirements: Annotated[
        Many[types.ExistingPath],
        Key(merge=joined, flags=("--requirements", "-r"), metavar="FILE", lock=True),
    ] = ()
    """Dependency files: pip's, pyproject.toml, setup.cfg or conda's."""
    project: Annotated[
        types.Project | None, Key(flags=("--project",), metavar="DIR", lock=True, label="project")
    ] = None
    """A folder. Its dependencies and its code go into the image."""
    include: Annotated[
        Many[types.FilePattern], Key(merge=joined, label="project", image_only=True)
    ] = ()
    """Project files to take in although they are ignored. A credential needs its exact path."""
    exclude: Annotated[Many[types.FilePattern], Key(merge=joined, label="project")] = ()
    """Project files to leave out, as patterns like those of a .gitignore."""

    smoke: Annotated[str | None, Key(label="smoke")] = None
    """A shell command that validation runs in the image; each of its steps must succeed."""
    apt: Annotated[Many[types.AptPackage], Key(merge=joined, label="apt", image_only=True)] = ()
    """Debian packages."""
    env: Annotated[types.Variables, Key(merge=operator.or_, label="env")] = {}
    """Environment variables, taken literally; but in a search path, `$PATH` is the image's own."""
    base: Annotated[
        types.ImageName | None, Key(flags=("--base",), metavar="IMAGE", label="base")
    ] = None
    """The base image: Debian or Ubuntu. TFENV_BASE takes the place of a matrix's."""
    trim: Annotated[bool, Key(flags=("--no-trim",), label="trim")] = True
    """Headers and build-time files are left out, unless this is turned off for custom ops."""
    slim: Annotated[bool, Key(flags=("--slim",), suffix=_slim_suffix, lock=True, label="slim")] = (
        False
    )
    """The smallest stack that works, for jobs that use one GPU at a time."""

    setup: Annotated[Many[str], Key(merge=operator.add, label="service", image_only=True)] = ()
    """Shell commands that are run as the image is built, as root, after the project is copied."""
    command: Annotated[types.Command | None, Key(label="service", image_only=True)] = None
    """What the image runs, as one line or a list of words; `python` by default."""
    entrypoint: Annotated[types.Entrypoint | None, Key(label="service", image_only=True)] = None
    """The words that come before the command."""
    user: Annotated[types.User | None, Key(label="service", image_only=True)] = None
    """Who the image runs as: a name, which is made if need be, or an id.
    The default is root, or an unprivileged user if there is a command or an entry point."""
    labels: Annotated[
        dict[types.Label, types.Value], Key(merge=operator.or_, label="service", image_only=True)
    ] = {}
    """More labels for the image."""

    source: Annotated[Source, Key(merge=Source.merged, label="source")] = Source()
    """Settings for a source build."""

    def merged(self, upper: Spec) -> Spec:
        """A wheel and a source build exclude each other, so the upper layer's one prevails."""
        lower = self
        if upper.wheel and self.method == SOURCE:
            lower = self.model_copy(update={"method": AUTO})
        elif upper.method == SOURCE:
            lower = self.model_copy(update={"wheel": None})
        return Layer.merged(lower, upper)
