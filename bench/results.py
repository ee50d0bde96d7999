"""What a benchmark yields: tables, sentences and plots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        """In Markdown, lined up."""
        widths = [max(3, *map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [
            f"| {' | '.join(map(str.ljust, row, widths))} |"
            for row in [self.header, ["-" * width for width in widths], *self.rows]
        ]
        return "\n".join([f"{self.title}:", "", *lines])


@dataclass(frozen=True)
class Bars:
    quantity: str
    values: dict[str, float]


@dataclass(frozen=True)
class Curves:
    """Both axes are logarithmic."""

    quantity: str
    across: str
    points: dict[str, list[tuple[float, float]]]


Plot = Bars | Curves
Result = Table | Plot | str
Results = Iterator[Result]
