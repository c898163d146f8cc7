"""The output of `persona evaluate`: the metrics as JSON, and one self-contained HTML page."""

import base64
import io
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure as Plot

from persona_engine.training.evaluation.kinds import ConfusionMatrix
from persona_engine.training.evaluation.metrics import HEADINGS, Metric
from persona_engine.training.evaluation.plots import plot_accuracy, plot_answers, plot_similarities
from persona_engine.training.evaluation.rewordings import DECLINED, RewordingResults

FIGURES_FILE = "figures.json"
REPORT_FILE = "report.html"

_MAX_ERROR_ROWS = 30
_ERROR_HEADINGS = ("Item", "Original", "Rewording", "Kind", "Meaning", "Exact", "Mean miss", "Similarity")
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.5rem; overflow-wrap: anywhere; }
img { max-width: 100%; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #ddd; text-align: left; vertical-align: top; }
#figures :is(th, td):nth-child(n+2), #errors :is(th, td):nth-child(n+6) { text-align: right; white-space: nowrap; }
#kinds { font-size: .75rem; }
#kinds :is(th, td) { padding: .2rem; }
.missed { color: #b00020; font-weight: 600; }
"""


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str
    metrics: Sequence[Metric]
    rewordings: RewordingResults
    similarities: np.ndarray  # of each rewording to its original, under the measured system's own encoder
    confusion_matrix: ConfusionMatrix = field(default_factory=Counter)
    notes: Sequence[str] = ()

    def list_confusion_rows(self) -> list[list[str]]:
        """Return a heading row of predicted kinds, then one row of counts for each expected kind."""
        expected_kinds = list(dict.fromkeys(expected for expected, _ in self.confusion_matrix))
        kinds = list(dict.fromkeys([*expected_kinds, *(predicted for _, predicted in self.confusion_matrix)]))
        rows = [[row, *(str(self.confusion_matrix[row, kind] or "") for kind in kinds)] for row in expected_kinds]
        return [["Expected", *kinds], *rows] if rows else []

    def write_files(self, output_directory: Path) -> None:
        # A correlation with constant answers is NaN, which JSON cannot hold.
        values = {metric.name: None if math.isnan(metric.value) else float(metric.value) for metric in self.metrics}
        (output_directory / FIGURES_FILE).write_text(json.dumps(values, indent=1) + "\n", encoding="utf-8")
        (output_directory / REPORT_FILE).write_text(self.render_html(), encoding="utf-8")

    def render_html(self) -> str:
        personas, errors = len(self.rewordings.expected), self.list_worst_errors()
        wrong, total = (self.rewordings.accuracy < 1).sum(), len(self.rewordings.rewordings)
        confusion_rows = self.list_confusion_rows()
        parts = [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            _render_element("title", self.title),
            f"<style>{_STYLE}</style>",
            _render_element("h1", self.title),
            _render_table("figures", HEADINGS, map(Metric.format_cells, self.metrics)),
            *(_render_element("p", note) for note in self.notes),
            _render_element("h2", "Expected against predicted kinds") if confusion_rows else "",
            _render_table("kinds", confusion_rows[0], confusion_rows[1:]) if confusion_rows else "",
            _render_section(
                "Accuracy against similarity",
                f"After the paper's Figure 7. Each of {personas:,} random personas should give a rewording the "
                "original's answer, or its mirror for an opposite. Each item has one point for either meaning.",
                plot_accuracy(self.rewordings, self.similarities),
            ),
            _render_section(
                "Similarity of rewordings to their originals",
                "After the paper's Figure 8. Embeddings are the mean token vectors of this system's own encoder.",
                plot_similarities(self.rewordings, self.similarities),
            ),
            _render_section(
                "Expected against obtained answers",
                "After the paper's Figure 9. Each row sums to 100%. A declined question counts as wrong.",
                plot_answers(self.rewordings),
            ),
            _render_element("h2", "Worst errors"),
            _render_element("p", f"{wrong} of {total} rewordings got a wrong answer from at least one persona."),
            _render_table("errors", _ERROR_HEADINGS, errors) if errors else "",
            "</html>\n",
        ]
        return "\n".join(parts)

    def list_worst_errors(self) -> list[tuple[str, ...]]:
        """Return table rows, sorted by accuracy and then by descending mean error."""
        results, accuracy = self.rewordings, self.rewordings.accuracy
        mean_errors = np.abs(results.actual - results.expected).mean(axis=0)
        declined = (results.actual == DECLINED).any(axis=0)
        worst = sorted(np.flatnonzero(accuracy < 1).tolist(), key=lambda index: (accuracy[index], -mean_errors[index]))
        return [
            (
                (rewording := results.rewordings[index]).item.id,
                rewording.item.text,
                rewording.text,
                rewording.kind.replace("_", " "),
                "same" if rewording.polarity > 0 else "opposite",
                f"{accuracy[index]:.1%}",
                "declined" if declined[index] else f"{mean_errors[index]:.2f}",
                f"{self.similarities[index]:.2f}",
            )
            for index in worst[:_MAX_ERROR_ROWS]
        ]


def _render_element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>"


def _render_table(id_: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f'<table id="{id_}">', f"<tr>{''.join(_render_element('th', heading) for heading in headings)}</tr>"]
    for row in rows:
        opening = '<tr class="missed">' if row[-1] == "missed" else "<tr>"
        lines.append(f"{opening}{''.join(_render_element('td', cell) for cell in row)}</tr>")
    return "\n".join([*lines, "</table>"])


def _render_section(heading: str, caption: str, plot: Plot) -> str:
    png = io.BytesIO()
    plot.savefig(png, format="png", dpi=110)
    image = f'<img alt="{escape(heading)}" src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
    return "\n".join([_render_element("h2", heading), _render_element("p", caption), image])
