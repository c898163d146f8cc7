"""The minimal networks' results: saved, tabled and drawn as in the paper's Figure 1."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure as Plot
from matplotlib.ticker import ScalarFormatter
from rich import box
from rich.table import Table

from persona_engine.errors import PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.training.baselines.minimal import NODES, SCALES, Outcome

RESULTS_FILE = "results.json"
PLOT_FILE = "epochs.png"


@dataclass(frozen=True)
class MinimalResults:
    epoch_limit: int
    outcomes: list[Outcome]

    @classmethod
    def from_directory(cls, model_directory: Path) -> MinimalResults:
        try:
            saved = json.loads((model_directory / RESULTS_FILE).read_bytes())
            return cls(saved["epoch_limit"], [Outcome(**outcome) for outcome in saved["outcomes"]])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise PersonaError(
                f"{model_directory} holds no results of the minimal networks. "
                f"Train them with `persona train --system minimal --out {model_directory}`."
            ) from error

    def write_files(self, model_directory: Path) -> None:
        (model_directory / RESULTS_FILE).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")
        self.plot_epochs().savefig(model_directory / PLOT_FILE, dpi=110)

    def build_table(self) -> Table:
        table = Table(
            "Answers",
            title=f"Minimal networks, trained for up to {self.epoch_limit:,} epochs",
            caption="Epochs are those of the networks that reached 100%.",
            box=box.SIMPLE_HEAD,
        )
        for heading in ("Nodes", "At 100%", "Epochs: min", "mean", "max", "Worst accuracy"):
            table.add_column(heading, justify="right")
        for outcome in self.outcomes:
            epochs = outcome.converged_epochs
            table.add_row(
                outcome.scale,
                str(outcome.nodes),
                f"{len(epochs)} of {len(outcome.epochs)}",
                *((str(min(epochs)), f"{mean(epochs):.1f}", str(max(epochs))) if epochs else "---"),
                f"{min(outcome.accuracy):.2%}",
            )
        return table

    def plot_epochs(self) -> Plot:
        plot = Plot(figsize=(11, 7), layout="constrained")
        grid = plot.add_gridspec(2, len(SCALES))
        by_item = plot.add_subplot(grid[0, :], ylabel="Epochs to 100%")
        by_item.set_title(f"Each item's network, with {max(NODES)} hidden nodes (x marks any that never reached 100%)")
        by_item.set_xticks(range(len(IPIP50)), [item.id for item in IPIP50], rotation=90, fontsize=8)
        for column, scale in enumerate(SCALES):
            outcomes = {outcome.nodes: outcome for outcome in self.outcomes if outcome.scale == scale}
            epochs, color = outcomes[max(NODES)].epochs, f"C{column}"
            by_item.plot([count or float("nan") for count in epochs], "o", color=color, label=scale, alpha=0.8)
            by_item.plot([float("nan") if count else self.epoch_limit for count in epochs], "x", color=color)

            by_size = plot.add_subplot(grid[1, column], xscale="log", xlabel="Epochs", ylim=(0, len(IPIP50) + 2))
            by_size.set(title=scale.capitalize(), ylabel="" if column else "Networks at 100%")
            by_size.xaxis.set_major_formatter(ScalarFormatter())
            every_epoch = range(1, self.epoch_limit + 1)
            for nodes, outcome in outcomes.items():
                finished = outcome.converged_epochs
                done = [sum(count <= epoch for count in finished) for epoch in every_epoch]
                style = (":", "-.", "--", "-")[NODES.index(nodes)]
                by_size.step(every_epoch, done, style, where="post", color=color, label=str(nodes))
            by_size.legend(title="Nodes", fontsize=8)
        by_item.set_ylim(bottom=0)
        by_item.legend(ncol=len(SCALES))
        return plot
