"""Reads data files, and assigns each public sentence to a split by a hash of its normalized text."""

import csv
import hashlib
import html
from pathlib import Path
from typing import Literal

from persona_engine.errors import PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.language.normalization import normalize_text

type Split = Literal["train", "dev", "test"]
type Row = dict[str, str]

IPIP50_TEXTS = frozenset(normalize_text(item.text) for item in IPIP50)
_SEED = "2023"
_SPLIT_OF_BUCKET: tuple[Split, ...] = ("test", "dev", "train", "train", "train")


def compute_fingerprint(text: str) -> str:
    """Return a hash that identifies a public sentence without quoting it."""
    return hashlib.sha256(f"{_SEED}:{normalize_text(text)}".encode()).hexdigest()[:10]


def get_split(text: str) -> Split:
    """A fifth of all texts is in the test split, and a fifth in development. The IPIP-50 is always trained on."""
    if normalize_text(text) in IPIP50_TEXTS:
        return "train"
    return _SPLIT_OF_BUCKET[int(compute_fingerprint(text), 16) % len(_SPLIT_OF_BUCKET)]


def read_table(path: Path) -> list[Row]:
    """Read one of the project's TSV files, or a public CSV file."""
    if not path.is_file():
        raise PersonaError(
            f"{path} is missing. The public data is not shipped: docs/training.md gives its sources and format. "
            "Pass its directory with --data."
        )
    with path.open(encoding="utf-8-sig", newline="") as file:
        if path.suffix == ".tsv":
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        rows = list(csv.DictReader(file))
    # Some public files have HTML escapes from the web pages that showed their items.
    return [row | {"text": html.unescape(row["text"])} if "text" in row else row for row in rows]
