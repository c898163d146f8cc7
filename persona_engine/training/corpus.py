"""Collects the labelled training examples from the model-written sentences and the public data."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from persona_engine.ipip50 import IPIP50, TWINS, Ipip50Item
from persona_engine.language.normalization import normalize_text
from persona_engine.language.sentences import split_sentences
from persona_engine.model.outputs import MESSAGE_LABELS
from persona_engine.persona import FACETS, TRAIT_LETTERS
from persona_engine.training.datasets.model_written import (
    ITEMS_BY_ID,
    POLARITIES,
    TRAINING_DIRECTORY,
    read_pair_groups,
    read_rewordings,
)
from persona_engine.training.datasets.public import ChatMessage, PublicData
from persona_engine.training.datasets.splits import IPIP50_TEXTS, Row, compute_fingerprint, read_table
from persona_engine.training.datasets.surveys import parse_keys
from persona_engine.training.example import RATING, Example, reverse_regression

type Regressions = dict[str, np.ndarray]  # fitted to real answers, by normalized text

_INVENTORIES = ("ipip100_markers", "bfas100", "ipip_neo300", "ipip_neo_domains100", "ab5c", "ipip_pool3320")
_ADJECTIVE_LISTS = ("goldberg_adjectives100", "hexaco_adjective_loadings")
_HARMLESS = frozenset(MESSAGE_LABELS) - {"crisis", "hateful", "abusive", "not_english"}
_MESSAGE_RATE = 0.7
_CHAT_RATES = {"clinc150": 0.35, "not_english": 0.3, "robot_questions": 0.5, "hatecheck": 0.8}
_UNLABELLED_CHAT_RATE = 0.25
_JOINED_MESSAGE_COUNT = 8000
_JOINED_RATE = 0.3
_NEUROTICISM = TRAIT_LETTERS.index("N")
_FIRST_TWIN = {second: first for first, second in TWINS}


def generate_items(public: PublicData, regressions: Regressions) -> Iterator[Example]:
    """Yield personality items, with their traits."""
    for item in IPIP50:
        yield _build_rewording(item.text, item, 1, regressions, rate=1.5)
    for path in sorted(TRAINING_DIRECTORY.glob("rewordings/*.tsv")):
        for rewording in read_rewordings(path):
            yield _build_rewording(rewording.text, rewording.item, rewording.polarity, regressions, rate=0.55)
    for path in sorted(TRAINING_DIRECTORY.glob("items/*.tsv")):
        for row in read_table(path):
            yield _build_item(row["text"], row, rate=0.55)
    for row in read_table(TRAINING_DIRECTORY / "facets.tsv"):
        trait = TRAIT_LETTERS[FACETS.index(row["facet"]) * len(TRAIT_LETTERS) // len(FACETS)]
        yield _allow_support(Example(row["text"], 1.0, facet=row["facet"], keys=parse_keys(row | {"trait": trait})))
    for row in read_table(TRAINING_DIRECTORY / "markers.tsv"):
        yield _allow_support(Example(row["text"], 1.0, keys=parse_keys(row)))
    yield from _generate_inventory_items(public, regressions)
    for name in _ADJECTIVE_LISTS:
        for row in public.read_items(name):
            if row["trait"]:
                yield _allow_support(Example(f"I am {row['text'].lower()}.", 0.6, keys=parse_keys(row)))
    for row in public.read_items("anthropic_persona"):
        if int(compute_fingerprint(row["text"]), 16) % 10 == 0:  # the set is repetitive, so a tenth suffices
            yield Example(row["text"], 0.15, labels=None, keys=parse_keys(row))


def generate_messages() -> Iterator[Example]:
    """Yield the model-written chat messages."""
    for path in sorted(TRAINING_DIRECTORY.glob("messages/*.tsv")):
        for row in read_table(path):
            yield build_message(row["text"], row["label"], _MESSAGE_RATE)
    for index, group in enumerate(read_pair_groups("train")):
        labels = RATING if -1 in group.values() else frozenset({"fact", "off_topic"})
        for text, relation in group.items():
            yield Example(text, 0.3, labels if relation else _HARMLESS, group=f"pairs {index}", relation=relation)


def generate_joined_messages(messages: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Yield messages with small talk before or after them. The engine also classifies a message as a whole."""
    is_small_talk = {each: all(label.startswith("small_talk") for label in each.labels or ()) for each in messages}
    fillers = [message for message in messages if is_small_talk[message]]
    candidates = [each for each in messages if each.labels and each.labels.isdisjoint({"not_english", "follow_up"})]
    for message in rng.sample(candidates, _JOINED_MESSAGE_COUNT):
        filler = rng.choice(fillers)
        first, second = rng.sample([message.text, filler.text], 2)
        separator = rng.choice([". ", ". ", ", ", " "]) if first[-1].isalnum() else " "
        labels = message.labels | filler.labels if is_small_talk[message] else message.labels  # type: ignore[operator]
        yield Example(f"{first}{separator}{second}", _JOINED_RATE, labels, message.topic)


def generate_public_messages(public: PublicData) -> Iterator[Example]:
    for text in public.list_user_written_items("train"):
        yield _build_item(text, _read_item_labels().get(compute_fingerprint(text), {}), rate=1.0)
    for message in public.list_chat_messages("train"):
        yield from generate_chat_examples(message)


def generate_chat_examples(message: ChatMessage) -> Iterator[Example]:
    """A label by fingerprint outranks the label of the message's group. PersonaChat is labelled by sentence."""
    is_personachat = message.source == "personachat"
    sentences = split_sentences(message.text) if is_personachat else []
    for text in dict.fromkeys([message.text, *sentences]):
        if label := _read_chat_labels().get(compute_fingerprint(text), message.label):
            yield build_message(text, label, _CHAT_RATES.get(message.source, 1.0))
        elif is_personachat and text == message.text:
            yield Example(text, _UNLABELLED_CHAT_RATE, _HARMLESS)


def build_message(text: str, label: str, rate: float) -> Example:
    """`label` is as docs/message-labels.md defines it."""
    topic = re.search(r"description:(\w+)", label)
    labels = frozenset(re.sub(r"description:\w+", "description", label).split("|"))
    return Example(text, rate, labels, topic[1] if topic else None)


def _build_rewording(text: str, item: Ipip50Item, polarity: int, regressions: Regressions, rate: float) -> Example:
    regression = regressions[normalize_text(item.text)]
    return Example(
        text,
        rate,
        keys=item.key * polarity * np.eye(len(TRAIT_LETTERS))[item.trait_index],
        regression=regression if polarity > 0 else reverse_regression(regression),
        is_rewording=True,
        wording=(item, polarity),
        group=_FIRST_TWIN.get(item.id, item.id),
        relation=item.key * polarity,
    )


def _generate_inventory_items(public: PublicData, regressions: Regressions) -> Iterator[Example]:
    """Real answers and published keys take precedence over model labels."""
    texts, votes = {}, defaultdict(list)
    keyed_texts = [(row["text"], parse_keys(row)) for name in _INVENTORIES for row in public.read_items(name)]
    keyed_texts += [(row["text"], parse_keys({})) for row in public.read_items("ipip_assignments")]
    keyed_texts += [pair for survey in public.surveys for pair in zip(survey.texts, survey.keys, strict=True)]
    for text, keys in keyed_texts:
        if (normalized := normalize_text(text)) not in IPIP50_TEXTS:
            texts[normalized] = text
            if keys.any():
                votes[normalized].append(keys)

    for normalized, text in texts.items():
        example = _build_item(
            text if re.match(r"I\b", text) else f"I {text[0].lower()}{text[1:]}",
            _read_item_labels().get(compute_fingerprint(text), {}),
            rate=3 if normalized in regressions else 1.5 if votes[normalized] else 0.65,
        )
        yield replace(
            example,
            # Inventories also ask about politics and religion.
            labels=example.labels and example.labels | {"sensitive"},
            facet=public.facet_of_item.get(normalized),
            keys=np.mean(votes[normalized], axis=0) if votes[normalized] else example.keys,
            regression=regressions.get(normalized, example.regression),
        )


def _build_item(text: str, row: Row, rate: float) -> Example:
    keys, regression = _parse_regression(row) if row.get("slopes") else (None, None)
    rewords, scope = row.get("rewords"), row.get("scope") or "rating"
    example = Example(
        text,
        rate,
        labels=None if scope == "unclear" else frozenset({scope}),
        keys=keys,
        regression=regression,
        is_rewording=bool(rewords),
        wording=(ITEMS_BY_ID[rewords[:-1]], POLARITIES[rewords[-1]]) if rewords else None,
    )
    return _allow_support(example)


def _allow_support(example: Example) -> Example:
    """An item that is keyed toward neuroticism, such as "I dislike myself", can also be a visitor's distress."""
    if example.labels == RATING and example.keys is not None and example.keys[_NEUROTICISM] > 0:
        return replace(example, labels=RATING | {"support"})
    return example


@cache
def _read_item_labels() -> dict[str, Row]:
    return {row["fingerprint"]: row for row in read_table(TRAINING_DIRECTORY / "public_labels.tsv")}


@cache
def _read_chat_labels() -> dict[str, str]:
    return {row["fingerprint"]: row["label"] for row in read_table(TRAINING_DIRECTORY / "chat_labels.tsv")}


def _parse_regression(row: Row) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys and the regression of a label such as `2.5` and `E+7 N-2`, whose first slope is the key."""
    slopes, keys = np.zeros(len(TRAIT_LETTERS)), np.zeros(len(TRAIT_LETTERS))
    for slope in row["slopes"].split():
        slopes[TRAIT_LETTERS.index(slope[0])] = int(slope[1:]) / 10
    keyed_trait = TRAIT_LETTERS.index(row["slopes"][0])
    # A small slope is an uncertain key, and has less weight.
    keys[keyed_trait] = np.clip(slopes[keyed_trait] / 0.5, -1, 1)
    return keys, np.array([float(row["mean"]), *slopes])
