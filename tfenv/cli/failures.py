"""Going on with the other environments after one of them has failed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tfenv.cli import output
from tfenv.errors import Exit, TfenvError


@dataclass
class Failures:
    environments: int
    errors: dict[str, TfenvError] = field(default_factory=dict)

    @contextmanager
    def catching(self, name: str) -> Iterator[None]:
        try:
            yield
        except TfenvError as error:
            self.errors[name] = error
            output.error(error, name if self.environments > 1 else "")

    def exit_code(self, *others: Exit) -> Exit:
        return max([Exit.OK, *others, *(error.exit_code for error in self.errors.values())])

    def to_json(self) -> list[dict[str, Any]]:
        return [{"name": name, **error.to_json()} for name, error in self.errors.items()]
