from __future__ import annotations

from tfenv.cli import output
from tfenv.cli.options import AsJson
from tfenv.errors import Exit


def schema(as_json: AsJson = False) -> Exit:
    """Print the JSON Schema of the matrix file, for editors."""
    from tfenv.planning.schema import json_schema

    output.print_json(json_schema())
    return Exit.OK
