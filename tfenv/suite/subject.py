"""What is under test: the TensorFlow that this interpreter finds, and what is expected of it."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tfenv.gpucode.arch import Arch
from tfenv.suite.child import Session
from tfenv.suite.cuda_config import CudaConfig
from tfenv.suite.report import FAILED, PASSED, Check
from tfenv.versions import minor_of, numbers


@dataclass(frozen=True)
class Expectations:
    """What the suite is to check, and the catalogue's facts for that. It arrives as JSON."""

    name: str = ""
    gpus: Sequence[str] = ()
    tensorflow: str = ""  # the locked version, if there is a lock
    lock: str = ""  # its digest
    min_driver: str = ""
    smoke: str = ""
    project: str = ""  # its folder, where the suite runs
    own_code: Sequence[str] | None = None  # its files that count, if the folder may hold others
    deadline: float = 600  # seconds, for each child process
    releases: Mapping[str, Any] = field(default_factory=dict)  # by minor: cuda, cudnn, sonames
    drivers: Mapping[str, str] = field(default_factory=dict)  # the least for each CUDA toolkit
    checks: Sequence[str] = ()  # only these, and those that they build on; by default, all

    # Of an image, where the suite runs in one. `command` is its entry point with its command.
    is_image: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    command: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)

    # For rehearsals.
    stand_in: str = ""  # the compiled library, in base64
    no_stand_in: str = "this copy of the suite has no stand-in driver"  # or why there is none
    cards: Sequence[Mapping[str, Any]] = ()  # a `stand_in.Card`, or several, for each target
    program: Sequence[str] = ()  # a command, in place of the workload
    program_deadline: float | None = None  # seconds for that command, in place of `deadline`
    folder: str = ""  # a throw-away folder to run it in
    is_confined: bool = False  # whether it must be kept from writing anywhere else
    is_offline: bool = False  # whether it gets no network

    is_emulated: bool = False  # whether the image runs on an Arm engine


@dataclass
class Subject:
    """The TensorFlow under test, with what the checks so far have found out about it."""

    expected: Expectations
    gpus: list[Arch]
    version: str = ""  # set once TensorFlow has imported
    is_cuda_build: bool = False
    host: Mapping[str, Any] = field(default_factory=dict)  # what `driver.devices` found
    libraries: dict[str, str] = field(default_factory=dict)  # soname: path, of those that load
    device: str = ""  # the GPU under test, as CUDA_VISIBLE_DEVICES names it
    no_device: str = ""  # or why there is none
    cudnn: str = ""  # the version that loads
    session: Session = field(default_factory=Session)  # keeps TensorFlow imported
    devices: dict[str, str] = field(default_factory=dict)  # `device`, for each target that works

    def ask(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """`function(*arguments)`, in a process that has TensorFlow and sees no GPU."""
        return self.session.call(function, *arguments, deadline=self.expected.deadline)

    def after(self, check: Check) -> Subject:
        """A copy with the findings of `check`, for the checks that build on it."""
        data = check.data
        if check.id == "import" and "tensorflow" in data:
            return replace(self, version=data["tensorflow"], is_cuda_build=data["cuda_build"])
        if check.id == "libraries" and "paths" in data:
            loaded = {**data["paths"], **data["need_driver"]}
            return replace(self, libraries=loaded, cudnn=data["cudnn"])
        if check.id == "device":
            working = [card.data for card in check.cards if card.status == PASSED]
            if working:
                devices = {each["gpu"]: each["visible_as"] for each in working}
                return replace(self, device=working[0]["visible_as"], devices=devices, no_device="")
            why = "the device check failed" if check.status == FAILED else check.detail
            return replace(self, no_device=why)
        return self

    @property
    def site_packages(self) -> Path | None:
        spec = importlib.util.find_spec("tensorflow")
        return Path(spec.origin).parent.parent if spec and spec.origin else None

    def stack(self) -> Mapping[str, Any]:
        """The CUDA that this build wants: by its own header, else by the catalogue."""
        known = self.expected.releases.get(minor_of(self.version), {})
        config = CudaConfig.find(self.site_packages) if self.site_packages else None
        own = {"cuda": config.cuda, "sonames": config.sonames(self.version)} if config else {}
        in_catalogue = {"cuda": known.get("cuda"), "sonames": list(known.get("sonames", ()))}
        return own if own and own != in_catalogue else dict(known)

    def is_at_least(self, version: str) -> bool:
        return numbers(self.version) >= numbers(version)
