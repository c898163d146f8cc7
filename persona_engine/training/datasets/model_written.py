"""The project's own sentences and labels, all of them model-written."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from persona_engine.ipip50 import IPIP50, Ipip50Item
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.training.datasets.splits import Row, Split, get_split, read_table

TRAINING_DIRECTORY = SHIPPED_PROJECT / "data" / "training"
EVALUATION_DIRECTORY = SHIPPED_PROJECT / "data" / "evaluation"

ITEMS_BY_ID = {item.id: item for item in IPIP50}
POLARITIES = {"+": 1, "-": -1}
# A sentence's relation to its group's proposition. 0 is a similar sentence that the proposition does not decide.
RELATIONS = {"same": 1, "opposite": -1, "unrelated": 0}


@dataclass(frozen=True)
class Rewording:
    text: str
    item: Ipip50Item
    polarity: int  # +1 has the item's meaning, and -1 the opposite
    kind: str


def read_rewordings(path: Path) -> list[Rewording]:
    return [
        Rewording(row["text"], ITEMS_BY_ID[row["item"]], POLARITIES[row["polarity"]], row.get("kind", ""))
        for row in read_table(path)
    ]


def read_evaluation_rewordings(split: Split) -> list[Rewording]:
    return read_rewordings(EVALUATION_DIRECTORY / split / "rewordings.tsv")


def read_evaluation_table(split: Split, name: Literal["scope", "messages", "look_alikes", "markers"]) -> list[Row]:
    return read_table(EVALUATION_DIRECTORY / split / f"{name}.tsv")


def read_pair_groups(split: Split) -> list[dict[str, int]]:
    """Return the groups of `split`. Each maps a sentence to one of RELATIONS' values."""
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for row in read_table(TRAINING_DIRECTORY / "pairs.tsv"):
        groups[row["group"]][row["text"]] = RELATIONS[row["relation"]]
    return [group for name, group in groups.items() if get_split(f"group {name}") == split]


def list_evaluation_sentences(split: Split) -> list[str]:
    rows = [row for path in sorted((EVALUATION_DIRECTORY / split).glob("*.tsv")) for row in read_table(path)]
    return [*(row["text"] for row in rows), *(text for group in read_pair_groups(split) for text in group)]
