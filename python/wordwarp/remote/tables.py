"""Printing rows for people, programs and spreadsheets."""

import csv
import json
import sys
from typing import Any

FORMATS = ("text", "tsv", "csv", "json")


def printable(text: str) -> str:
    """Blanks control characters, so that a host's output cannot drive the terminal."""
    return "".join(char if char.isprintable() else " " for char in text)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"
    return "" if value is None else printable(str(value))


def print_table(rows: list[dict[str, Any]], format: str) -> None:
    if format == "json":
        print(json.dumps(rows, indent=2))
        return
    if not rows:
        return
    lines = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    if format == "csv":
        for line, row in zip(lines[1:], rows, strict=True):
            for at, value in enumerate(row.values()):
                if isinstance(value, str) and line[at].lstrip().startswith(("=", "+", "-", "@")):
                    line[at] = "'" + line[at]
        sys.stdout.write("\ufeff")
        csv.writer(sys.stdout).writerows(lines)
        return
    widths = [max(map(len, column)) * (format == "text") for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (cell.ljust(width) for cell, width in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip() if format == "text" else "\t".join(cells))
