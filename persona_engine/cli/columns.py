"""Tables for the terminal."""

from collections.abc import Sequence

import typer


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    """Print one plain line per row, so that grep works and no cell is truncated or parsed as markup."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(set_cell_size(*cell) for cell in zip(row, widths, strict=True) if cell[1]) for row in rows)
    typer.echo("\n".join(line.rstrip() for line in lines))
