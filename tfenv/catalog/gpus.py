"""GPU architectures, and the names that people know them by."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass
from functools import cache

from tfenv.catalog import facts
from tfenv.errors import InputError
from tfenv.gpucode.arch import Arch

# Words of a name, as a shop or nvidia-smi gives it, that do not tell two chips apart.
_NOISE = re.compile(
    r"\b(NVIDIA|GEFORCE|TESLA|QUADRO|GENERATION|LAPTOP|MOBILE|GPU|WITH|MAX Q|DESIGN|BLACKWELL"
    r"|WORKSTATION|SERVER|EDITION|PASCAL|PCIE|SXM\d?|NVL|HBM\dE?|LHR|\d+ ?GB)\b"
    r"|(?<=\bK[24]0)(XM|[CMX])\b"
)
_SERIES = re.compile(r"^(GTX|RTX|GT)(?=\d)|^RTX(?=A\d)")


@dataclass(frozen=True)
class Architecture:
    arch: Arch
    family: str
    cards: tuple[str, ...]
    first_driver: str = "0"
    last_driver: str | None = None

    def __str__(self) -> str:
        return f"{self.arch} ({self.family})"


@cache
def architectures() -> dict[Arch, Architecture]:
    return {
        Arch.parse(name): Architecture(Arch.parse(name), **{**row, "cards": tuple(row["cards"])})
        for name, row in facts.table("gpus").items()
    }


def describe(arch: Arch) -> str:
    """`sm_86 (Ampere)`."""
    return str(architectures().get(arch, arch))


def cards_named(name: str) -> list[tuple[str, Arch]]:
    """Each card that `name` can mean, with its capability."""
    key, cards = _key(name), _cards()
    if "QUADRO" not in name.upper():  # a bare "RTX 4000" is a Quadro, or an Ada card
        return cards.get(key, []) + (cards.get(key + "ADA", []) if key in cards else [])
    return cards.get(key, [])


def parse(text: str) -> Arch:
    """The capability meant by `sm_86`, `8.6`, `86` or `RTX 3080`."""
    cards = cards_named(text)
    choices = sorted({arch for _, arch in cards})
    if len(choices) == 1:
        return choices[0]
    if choices:
        is_one_card = len({card for card, _ in cards}) == 1
        options = (describe(a) if is_one_card else f"{card}, {describe(a)}" for card, a in cards)
        raise InputError(
            f"{text!r} {'was sold as' if is_one_card else 'can mean'} {' or '.join(options)}.",
            f"Which one is yours? Name it as {' or '.join(map(str, choices))}; "
            "or, on the machine that has it, as auto.",
        )
    try:
        arch = Arch.parse(text)
    except ValueError:
        raise InputError(f"{text!r} is not a GPU that tfenv knows.", _advice(text)) from None
    if arch not in architectures():
        known = ", ".join(map(str, architectures()))
        raise InputError(f"No GPU that tfenv knows has capability {arch.dotted}.", f"Try {known}.")
    return arch


def _advice(text: str) -> str:
    if "," in text:
        return f"To name several, repeat --gpu; in a matrix, write [{text}]."
    close = difflib.get_close_matches(_key(text), _cards(), n=3, cutoff=0.7)
    names = list(dict.fromkeys(_cards()[key][0][0] for key in close))
    guess = f"Did you mean {' or '.join(map(repr, names))}? " if names else ""
    return f"{guess}A capability such as sm_86 or 8.6 always works."


def _key(name: str) -> str:
    words = re.sub(r"[^A-Z0-9]+", " ", name.upper())
    return _NOISE.sub("", words).replace(" ", "")


@cache
def _cards() -> dict[str, list[tuple[str, Arch]]]:
    index: dict[str, list[tuple[str, Arch]]] = {}
    for architecture in architectures().values():
        for card in architecture.cards:
            key = _key(card)
            for alias in dict.fromkeys((key, _SERIES.sub("", key))):
                index.setdefault(alias, []).append((card, architecture.arch))
    return index
