"""The types of the keys. Each checks a value, gives its one spelling, and has a JSON Schema."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    TypeAdapter,
    ValidationInfo,
    WithJsonSchema,
)

from tfenv.catalog.own_wheel import OwnWheel
from tfenv.config import parsing
from tfenv.config.method import METHODS, Method
from tfenv.config.targets import capability_name, name_to_keep
from tfenv.errors import InputError
from tfenv.project.extras import split_extras

T = TypeVar("T")

_RESERVED_VARIABLES = {"CUDA_VERSION": "NVIDIA's container toolkit takes it for a legacy image"}


@dataclass(frozen=True)
class ProjectFolder:
    """The value of `project`."""

    path: Path  # as it was named, perhaps with extras: app[gpu]
    finds_requirements: bool  # False if `requirements` beside it take the place of its own file

    def __str__(self) -> str:
        return str(self.path)

    @property
    def folder(self) -> Path:
        return split_extras(self.path)[0]


def _checked(parse: Callable[[str], object]) -> AfterValidator:
    def validate(text: str) -> object:
        try:
            return parse(text)
        except InputError as error:
            raise ValueError(error) from None

    return AfterValidator(validate)


def _like(pattern: str, what: str, example: str) -> AfterValidator:
    return _checked(partial(parsing.matching, pattern, what=what, example=example))


def _gpu(text: str) -> str:
    return name_to_keep(text, capability_name(text))


def _words(line: object, takes_more: bool = False) -> object:
    """A line that needs a shell is given to one, which passes on any more words."""
    if not isinstance(line, str):
        return line
    if re.search(r"[$|&;<>*`\n]|^\w+=", line := line.strip()):
        script = line if "$@" in line else f'{line} "$@"'
        return ["sh", "-c", script, "sh"] if takes_more else ["sh", "-c", line]
    return shlex.split(line)


def _path(name: str, info: ValidationInfo) -> Path:
    """The context of a validation is the folder that its paths are from: a matrix's own."""
    folder: Path = info.context or Path()
    with suppress(RuntimeError):  # ~nobody
        return folder / Path(name).expanduser()
    return folder / name


def _existing(path: Path) -> Path:
    if not split_extras(path)[0].exists():
        raise ValueError(InputError(f"Cannot read {path}: it does not exist.", "Check the path."))
    return path


def _project(path: Path, info: ValidationInfo) -> ProjectFolder:
    if not (folder := split_extras(path)[0]).is_dir():
        state = "is not a folder" if folder.exists() else "does not exist"
        fix = "Name its folder; for a file, use -r."
        raise ValueError(InputError(f"The project {folder} {state}.", fix))
    return ProjectFolder(path, finds_requirements=not info.data.get("requirements"))


def _unreserved(name: str) -> str:
    if name in _RESERVED_VARIABLES:
        raise ValueError(f"{name} cannot be set: {_RESERVED_VARIABLES[name]}")
    return name


def _search_path(value: str) -> str:
    folders = value.replace(":-}", "}").split(":")
    if not {"$PATH", "${PATH}", "/opt/python/bin"} & set(folders):
        raise ValueError(
            "this PATH leaves out the image's own folders, and so its Python. "
            f'Write it like "{folders[0] or "/my/bin"}:$PATH".'
        )
    return value


def _with_sound_path(variables: dict[str, str]) -> dict[str, str]:
    """It is validated as a mapping, so that a fault is reported at the line of PATH itself."""
    if "PATH" in variables:
        _SEARCH_PATHS.validate_python({"PATH": variables["PATH"]})
    return variables


_SEARCH_PATHS = TypeAdapter(dict[str, Annotated[str, AfterValidator(_search_path)]])

_from_text = GetPydanticSchema(lambda _, handler: handler(str))
_listed = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
_one_or_many = GetPydanticSchema(
    get_pydantic_json_schema=lambda core, handler: {
        "anyOf": [handler(core)["items"], handler(core)]
    }
)
_unquoted = WithJsonSchema({"type": ["string", "number"]})
_one_line = _like(r"[^\x00-\x1f\x7f\x85\u2028\u2029]*", "one line of text", "a plain value")

Many = Annotated[tuple[T, ...], _listed, _one_or_many]  # `gpu: T4` means `gpu: [T4]`
Line = Annotated[str, _one_line]
Name = Annotated[str, _checked(parsing.parse_name)]

Gpu = Annotated[str, _checked(_gpu), _unquoted]
Gpus = Annotated[Many[Gpu], Field(min_length=1)]
Version = Annotated[str, _checked(parsing.parse_version), _unquoted]
VersionRange = Annotated[str, _checked(parsing.parse_release), _unquoted]
Driver = Annotated[str, _checked(parsing.parse_driver), _unquoted]
Day = Annotated[str, _checked(parsing.parse_day)]
MethodName = Annotated[
    Method, _from_text, _checked(parsing.parse_method), WithJsonSchema({"enum": list(METHODS)})
]
PipRequirement = Annotated[str, _checked(parsing.parse_requirement)]
AptPackage = Annotated[str, _like(r"[a-z0-9][a-z0-9+.-]+(=[\w.+:~-]+)?", "an apt package", "git")]

_FromPath = Annotated[T, _from_text, _one_line, AfterValidator(_path)]
ExistingPath = Annotated[_FromPath[Path], AfterValidator(_existing)]
Wheel = Annotated[_FromPath[OwnWheel], AfterValidator(lambda path: OwnWheel(path))]
Project = Annotated[_FromPath[ProjectFolder], AfterValidator(_project)]
FilePattern = Annotated[str, _checked(parsing.parse_file_pattern)]

ImageName = Annotated[str, _checked(parsing.parse_image)]
Value = Annotated[str, _one_line, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Variable = Annotated[
    str,
    _like(r"[A-Za-z_]\w*", "a variable's name", "TF_CPP_MIN_LOG_LEVEL"),
    AfterValidator(_unreserved),
]
Variables = Annotated[dict[Variable, Value], AfterValidator(_with_sound_path)]
Label = Annotated[
    str, _like(r"(?!tfenv\.)[A-Za-z0-9][\w./-]*", "a label's name of your own", "com.example.team")
]
_ACCOUNT = r"([a-z_][\w-]{0,31}|\d{1,9})"
User = Annotated[str, _like(f"{_ACCOUNT}(:{_ACCOUNT})?", "a user", "app or 1000:1000"), _unquoted]
Command = Annotated[tuple[str, ...], BeforeValidator(lambda line: _words(line)), _one_or_many]
Entrypoint = Annotated[
    tuple[str, ...], BeforeValidator(lambda line: _words(line, takes_more=True)), _one_or_many
]

Address = Annotated[str, _checked(parsing.parse_address)]
Endpoint = Annotated[str, _checked(parsing.parse_endpoint)]
GitRef = Annotated[
    str, _like(r"[^\x00-\x20\x7f-][^\x00-\x20\x7f]*", "one word", "v2.15.1"), _unquoted
]
BazelFlag = Annotated[str, _like(r"--[^\x00-\x1f\x7f]+", "a Bazel flag", "--config=nonccl")]
