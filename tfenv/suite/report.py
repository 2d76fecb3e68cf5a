"""The result of a validation, as it is printed, stored and sent between machines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from tfenv.errors import Exit, InputError

VERSION = 1
PASSED, FAILED, NOT_RUN, NOT_APPLICABLE = "passed", "failed", "not_run", "not_applicable"
INCOMPLETE = "incomplete"
GPU_CHECKS = ("device", "placement", "jit", "speed")


@dataclass(frozen=True)
class Check:
    id: str
    status: str
    detail: str
    warnings: Sequence[str] = ()
    data: Mapping[str, Any] = field(default_factory=dict)
    seconds: float = 0.0


@dataclass(frozen=True)
class Report:
    checks: Sequence[Check]
    gpus: Sequence[str] = ()  # the targets
    name: str = ""  # of the environment
    target: str = ""  # the image or the interpreter
    image_id: str = ""
    lock: str = ""  # the digest of the lock that the image was built from
    host: str = ""
    time: str = ""

    @property
    def status(self) -> str:
        statuses = {check.status for check in self.checks}
        if FAILED in statuses:
            return FAILED
        return PASSED if PASSED in statuses and statuses <= {PASSED, NOT_APPLICABLE} else INCOMPLETE

    def ids(self, status: str) -> list[str]:
        return [check.id for check in self.checks if check.status == status]

    def check(self, id: str) -> Check | None:
        return next((check for check in self.checks if check.id == id), None)

    @property
    def had_gpu(self) -> bool:
        device = self.check("device")
        return device is not None and device.status != NOT_RUN

    def exit_code(self, require_gpu: bool = False) -> Exit:
        if require_gpu and not self.had_gpu:
            return Exit.HOST_FAULT
        return Exit.CHECK_FAILED if self.status == FAILED else Exit.OK

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, "status": self.status, **asdict(self)}

    @classmethod
    def from_json(cls, data: Any) -> Report:
        """Keys that a later release has added are passed over."""
        try:
            if data["version"] > VERSION:
                raise InputError("This report is from a newer tfenv.", "Upgrade tfenv.")
            checks = [Check(**_known(Check, check)) for check in data["checks"]]
            return cls(**{**_known(cls, data), "checks": checks})
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(
                "This is not a tfenv report.", "`tfenv validate --json` writes one."
            ) from error


def _known(kind: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key in kind.__dataclass_fields__}
