"""The catalogue's facts, in the form in which they travel with the suite."""

from __future__ import annotations

from dataclasses import replace

from tfenv.catalog import cuda, releases
from tfenv.suite.subject import Expectations


def with_catalogue(expected: Expectations) -> Expectations:
    """Add what the suite must know of every release."""
    known = {
        each.minor: {"cuda": each.cuda, "cudnn": each.fact("cudnn"), "sonames": each.sonames}
        for each in releases.releases()
    }
    drivers = {toolkit.version: toolkit.driver for toolkit in cuda.toolkits()}
    return replace(expected, releases=known, drivers=drivers)
