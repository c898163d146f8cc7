"""Exports a completed questionnaire as a table that `persona fit` can read, or as a self-contained HTML report."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from persona_engine.atomic import write_atomically
from persona_engine.errors import PersonaError
from persona_engine.persona import MAX_SCORE, TRAITS, Persona, get_level
from persona_engine.population.norms import percentile
from persona_engine.questionnaires.answers import Response
from persona_engine.questionnaires.questionnaire import Questionnaire
from persona_engine.questionnaires.sheet import escape_formula

type Table = Sequence[Sequence[str | float | None]]

_MAX_COLUMN_WIDTH = 70
_TRAIT_POLES = {
    "openness": ("Practical", "Imaginative"),
    "conscientiousness": ("Easygoing", "Organised"),
    "extraversion": ("Reserved", "Outgoing"),
    "agreeableness": ("Blunt", "Warm"),
    "neuroticism": ("Calm", "Anxious"),
}


@dataclass(frozen=True)
class Report:
    """The content of an exported file."""

    persona: Persona
    questionnaire: Questionnaire
    points: int
    rows: list[tuple[Response, str, str | None]]  # each item's response, label and flag
    scores: dict[str, float]  # keyed scores, by trait


def export_report(report: Report, path: Path) -> None:
    writer = get_writer(path)
    with write_atomically(path) as temporary_path:
        writer(report, temporary_path)


def get_writer(path: Path) -> Callable[[Report, Path], None]:
    writers: dict[str, Callable[[Report, Path], None]] = {
        ".csv": partial(_write_delimited, delimiter=","),
        ".tsv": partial(_write_delimited, delimiter="\t"),
        ".xlsx": _write_workbook,
        ".html": _write_html,
        ".htm": _write_html,
    }
    if path.suffix.lower() not in writers:
        raise PersonaError(f"Cannot infer the output format of {path}. Use the suffix .csv, .tsv, .xlsx or .html.")
    return writers[path.suffix.lower()]


def _build_answer_table(report: Report) -> Table:
    rows = [
        {
            "id": item.id,
            "text": item.text,
            "left": item.poles and item.poles[0],
            "right": item.poles and item.poles[1],
            "answer": value,
            "label": label,
            "min": 1,
            "max": points,
            "trait": item.trait,
            "key": item.key,
            "note": "reverse-keyed; the answer is raw" if item.key == -1 else None,
            "flag": flag,
            "persona": report.persona.name,
        }
        for (item, value, points), label, flag in report.rows
    ]
    has_poles = any(item.poles for item in report.questionnaire.items)
    headings = [heading for heading in rows[0] if has_poles or heading not in ("left", "right")]
    return [headings, *([row[heading] for heading in headings] for row in rows)]


def _write_delimited(report: Report, path: Path, delimiter: str) -> None:
    # Excel needs the byte-order mark to decode the file as UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        rows = (
            [escape_formula(cell) if isinstance(cell, str) else cell for cell in row]
            for row in _build_answer_table(report)
        )
        csv.writer(file, delimiter=delimiter).writerows(rows)


def _write_workbook(report: Report, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Font

    keyed_scores = report.scores
    scores = [
        (trait, score, keyed_scores.get(trait)) for trait, score in zip(TRAITS, report.persona.scores, strict=True)
    ]
    tables = {
        "Answers": _build_answer_table(report),
        "Scores": [("trait", "persona (0-40)", "by the keys (0-40)"), *scores],
    }
    workbook = Workbook()
    workbook.remove(workbook.active)
    for title, table in tables.items():
        sheet = workbook.create_sheet(title)
        for row in table:
            sheet.append(row)
        for column in sheet.columns:
            column[0].font = Font(bold=True)
            max_length = max(len(str(cell.value or "")) for cell in column)
            sheet.column_dimensions[column[0].column_letter].width = min(max_length + 2, _MAX_COLUMN_WIDTH)
            for cell in column:
                if cell.data_type in ("f", "e"):  # openpyxl inferred a formula or an error from the text
                    cell.data_type, cell.quotePrefix = "s", True
        sheet.freeze_panes = "A2"
    workbook.save(path)


def _write_html(report: Report, path: Path) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["to_percent"] = lambda score: f"{100 * score / MAX_SCORE:.1f}%"
    keyed_scores = report.scores
    traits = [
        {
            "name": trait,
            "poles": _TRAIT_POLES[trait],
            "score": score,
            "level": get_level(score),
            "percentile": percentile(trait, score),
            "interquartile_range": [
                candidate for candidate in range(MAX_SCORE + 1) if 25 <= percentile(trait, candidate) <= 75
            ],
            "keyed_score": keyed_scores.get(trait),
        }
        for trait, score in zip(TRAITS, report.persona.scores, strict=True)
    ]
    page = environment.get_template("report.html").render(
        report=report, traits=traits, rows=report.rows, is_keyed=bool(keyed_scores)
    )
    path.write_text(page, encoding="utf-8")
