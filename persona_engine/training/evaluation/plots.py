"""The paper's Figures 7, 8 and 9. They are drawn without pyplot, so no display is needed."""

import numpy as np
from matplotlib.figure import Figure as Plot
from matplotlib.ticker import PercentFormatter

from persona_engine.answer import LABELS
from persona_engine.training.evaluation.rewordings import DECLINED, RewordingResults

# An encoder that sees negation puts opposites far from the original, so one mean over both would say little.
_POLARITIES = ((1, "same meaning", "#0072b2", "o"), (-1, "opposite meaning", "#d55e00", "v"))
_SIMILARITY = "Cosine similarity to the original"
_ANSWERS = range(1, len(LABELS) + 1)


def plot_accuracy(results: RewordingResults, similarities: np.ndarray) -> Plot:
    ids = np.array([rewording.item.id for rewording in results.rewordings])
    by_item = dict(sorted(results.group_accuracy(ids.tolist()).items(), key=lambda pair: pair[1]))
    accuracy = results.accuracy

    plot = Plot(figsize=(10, 7.5), layout="constrained")
    scatter, bars = plot.subplots(2, gridspec_kw={"height_ratios": (3, 2)})
    for polarity, label, color, marker in _POLARITIES:
        groups = [group for id_ in by_item if (group := (ids == id_) & (_get_polarities(results) == polarity)).any()]
        points = [similarities[group].mean() for group in groups], [accuracy[group].mean() for group in groups]
        scatter.scatter(*points, label=label, color=color, marker=marker, alpha=0.7)
    scatter.set(xlabel=f"{_SIMILARITY} (mean of an item's rewordings)", ylim=(-0.03, 1.03))
    scatter.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=2, frameon=False)

    bars.bar(list(by_item), list(by_item.values()), color="#8c96a0")
    bars.set(xlabel="Item, over all of its rewordings", xlim=(-1, len(by_item)), ylim=(0, 1))
    bars.tick_params(axis="x", labelrotation=90, labelsize=8)
    for axes in (scatter, bars):
        axes.set_ylabel("Exact answers")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return plot


def plot_similarities(results: RewordingResults, similarities: np.ndarray) -> Plot:
    plot = Plot(figsize=(10, 3.5), layout="constrained")
    axes = plot.add_subplot(xlabel=_SIMILARITY, ylabel="Rewordings")
    edges = np.histogram_bin_edges(similarities, bins=30).tolist()
    for polarity, label, color, _ in _POLARITIES:
        if len(chosen := similarities[_get_polarities(results) == polarity]):
            axes.hist(chosen, edges, label=f"{label} (mean {chosen.mean():.2f})", color=color, alpha=0.25)
            axes.hist(chosen, edges, histtype="step", color=color, linewidth=1.8)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=2, frameon=False)
    return plot


def compute_answer_shares(results: RewordingResults) -> np.ndarray:
    """Expected x obtained answers, with a last column for the declined. A row sums to 1 unless it is empty."""
    actual_by_expected = [results.actual[results.expected == expected] for expected in _ANSWERS]
    counts = np.array([[(actual == answer).sum() for answer in (*_ANSWERS, DECLINED)] for actual in actual_by_expected])
    return counts / counts.sum(axis=1, keepdims=True).clip(min=1)


def plot_answers(results: RewordingResults) -> Plot:
    shares = compute_answer_shares(results)
    plot = Plot(figsize=(10, 4.5), layout="constrained")
    axes = plot.add_subplot(xlabel="Obtained", ylabel="Expected")
    # The square root keeps rare errors visible beside a full diagonal.
    axes.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(LABELS) + 1), [*LABELS, "declined"])
    axes.set_yticks(range(len(LABELS)), LABELS)
    axes.axvline(len(LABELS) - 0.5, color="black", linewidth=0.8)
    for (row, column), share in np.ndenumerate(shares):
        text = f"{share:.2%}" if share else "0"
        axes.text(column, row, text, ha="center", va="center", color="white" if share > 0.4 else "black")
    return plot


def _get_polarities(results: RewordingResults) -> np.ndarray:
    return np.array([rewording.polarity for rewording in results.rewordings])
