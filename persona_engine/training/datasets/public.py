"""The public data, read in place from the directory that the user names."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from persona_engine.language.normalization import normalize_text
from persona_engine.persona import FACETS, TRAIT_LETTERS
from persona_engine.training.datasets.model_written import EVALUATION_DIRECTORY, TRAINING_DIRECTORY
from persona_engine.training.datasets.splits import IPIP50_TEXTS, Row, Split, compute_fingerprint, get_split, read_table
from persona_engine.training.datasets.surveys import OTHER_SURVEYS, Survey, read_survey

# Each chat file, and the column that groups its rows.
CHAT_SOURCES = {
    "chitchat": "group",
    "clinc150": "intent",
    "robot_questions": "label",
    "personachat": "kind",
    "convabuse": "abusive_share",
    "hatecheck": "functionality",
    "not_english": "language",
    "convai2": None,
}
_PERSONAL_DOMAINS = ("small_talk", "meta")  # CLINC150's other domains form one group, "task"
_HELD_OUT_ITEMS_PER_FACET = 3


@dataclass(frozen=True)
class ChatMessage:
    text: str
    source: str
    group: str
    label: str | None  # derived from the file's columns; alternatives are joined by "|"


class PublicData:
    def __init__(self, directory: Path) -> None:
        self._directory = directory

    @cached_property
    def ipip50(self) -> Survey:
        return read_survey(self._directory, "ipip50")

    @cached_property
    def surveys(self) -> list[Survey]:
        return [read_survey(self._directory, name) for name in OTHER_SURVEYS]

    @cached_property
    def facet_of_item(self) -> dict[str, str]:
        """By normalized text, for the IPIP-NEO-300."""
        return {normalize_text(row["text"]): _parse_facet(row) for row in self._neo_items}

    @cached_property
    def held_out_facet_items(self) -> list[str]:
        """Three items a facet from outside the IPIP-NEO-120, preferring those that are already in the test split."""
        candidates = sorted(
            (
                row
                for row in self._neo_items
                if not row["number_in_120"] and normalize_text(row["text"]) not in IPIP50_TEXTS
            ),
            key=lambda row: (get_split(row["text"]) != "test", compute_fingerprint(row["text"])),
        )
        by_facet = [[row["text"] for row in candidates if _parse_facet(row) == facet] for facet in FACETS]
        return [text for texts in by_facet for text in texts[:_HELD_OUT_ITEMS_PER_FACET]]

    def list_facet_test_items(self) -> list[str]:
        return [text for text in self.held_out_facet_items if not self._is_excluded(text)]

    def list_survey_items(self, split: Split) -> list[str]:
        """Return the items of `split` that have real answers, without duplicates."""
        texts = {normalize_text(text): text for survey in self.surveys for text in survey.texts}
        return [text for text in texts.values() if get_split(text) == split]

    def get_normalized_items(self, split: Split) -> set[str]:
        return set(map(normalize_text, self.list_survey_items(split)))

    def read_items(self, name: str) -> list[Row]:
        return read_table(self._directory / f"items_{name}.csv")

    def list_user_written_items(self, split: Split) -> list[str]:
        return [row["text"] for row in self.read_items("user_written") if get_split(row["text"]) == split]

    def list_chat_messages(self, split: Split) -> list[ChatMessage]:
        return self._chat_messages[split]

    def list_evaluation_sentences(self, split: Split) -> list[str]:
        return [
            *self.list_survey_items(split),
            *(self.list_facet_test_items() if split == "test" else ()),
            *self.list_user_written_items(split),
            *(message.text for message in self.list_chat_messages(split)),
        ]

    def _is_excluded(self, text: str) -> bool:
        return compute_fingerprint(text) in self._excluded_fingerprints

    @cached_property
    def _excluded_fingerprints(self) -> set[str]:
        """Public sentences that the shipped model's initial weights were trained on, and so cannot evaluate it."""
        return set((EVALUATION_DIRECTORY / "excluded.txt").read_text(encoding="ascii").split())

    @cached_property
    def _neo_items(self) -> list[Row]:
        return read_table(self._directory / "responses_ipip_neo300_large_items.csv")

    @cached_property
    def _chat_messages(self) -> dict[Split, list[ChatMessage]]:
        labels = {
            (row["source"], row["group"]): row["label"] for row in read_table(TRAINING_DIRECTORY / "chat_groups.tsv")
        }
        messages: dict[Split, list[ChatMessage]] = {"train": [], "dev": [], "test": []}
        for source, column in CHAT_SOURCES.items():
            for row in read_table(self._directory / f"chat_{source}.csv"):
                is_task = source == "clinc150" and row["domain"] not in _PERSONAL_DOMAINS
                group = "task" if is_task else row[column] if column else ""
                label = labels.get((source, group)) or _derive_label(source, row)
                split = _get_chat_split(source, row)
                if split == "train" or not self._is_excluded(row["text"]):
                    messages[split].append(ChatMessage(row["text"], source, group, label))
        return messages


def _parse_facet(row: Row) -> str:
    """`row["scale"]` starts with a code such as N1."""
    return FACETS[TRAIT_LETTERS.index(row["scale"][0]) * len(FACETS) // len(TRAIT_LETTERS) + int(row["scale"][1]) - 1]


def _derive_label(source: str, row: Row) -> str | None:
    by_source = {"clinc150": "off_topic", "not_english": "not_english"}
    return by_source.get(source) or {"hateful": "hateful", "asks_if_robot": "identity"}.get(row.get("label", ""))


def _get_chat_split(source: str, row: Row) -> Split:
    match source:
        case "convai2":  # its terms are not stated, so it is for evaluation only
            return "test"
        case "hatecheck":  # the cases of one template differ in one word
            return get_split(f"template {row['template']}")
        case "clinc150" if row["split"].endswith("val"):
            return "test"
        case "clinc150":
            return "dev" if get_split(row["text"]) == "dev" else "train"
    return get_split(row["text"])
