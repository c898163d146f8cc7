"""Builds the training set: removes evaluation sentences from the corpus, and augments the rest."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, chain

import numpy as np
from rich.progress import Progress

from persona_engine.language.framing import strip_framing
from persona_engine.language.normalization import normalize_text
from persona_engine.language.question import Question, to_encoder_text
from persona_engine.language.sentence_form import SentenceForm
from persona_engine.language.spelling import BigramModel, SpellingCorrector, remove_typos
from persona_engine.language.statement import negate_question, restate_question
from persona_engine.model.files import fetch_encoder
from persona_engine.model.network import Encoder
from persona_engine.model.prepare import select_device
from persona_engine.training import corpus
from persona_engine.training.datasets.model_written import EVALUATION_DIRECTORY, list_evaluation_sentences
from persona_engine.training.datasets.public import PublicData
from persona_engine.training.datasets.splits import IPIP50_TEXTS, read_table
from persona_engine.training.datasets.typos import add_typo
from persona_engine.training.example import Example, TrainingSet, Variant

_TEACHER = ("sentence-transformers/paraphrase-MiniLM-L6-v2", "c9a2bfebc254878aee8c3aca9e6844d5bbb102d1")
_TEACHER_COMPONENTS = 96
_TEXTS_PER_PROGRESS_STEP = 5000

_NEGATION_RATE = 0.12  # relative to the rate of the negated example
_TYPO_COUNT = 3
_TYPO_SHARE = 0.27  # the speller corrects most typos, and the encoder learns to tolerate the rest
_RAW_TYPO_SHARE = 0.06
_RAW_SHARES = {False: 0.08, True: 0.3}  # by whether parsing drops words, in which case the engine reads both texts
# These labels hold for a statement and for its question alike. "I am married" and "Are you married?" differ.
_FORM_INDEPENDENT_LABELS = frozenset({"rating", "crisis", "hateful"})
_FORM_SHARES = {SentenceForm.QUESTION: 0.35, SentenceForm.SECOND_PERSON: 0.05}
_SECOND_PERSON = {"i am": "are you", "i": "do you", "my": "your", "me": "you", "myself": "yourself", "am": "are"}


def list_reserved_sentences(public: PublicData, held_out_items: Iterable[str]) -> list[str]:
    """Return every sentence that must not be trained on. Of the survey items, those are `held_out_items`."""
    items = list(held_out_items)
    sentences = [*items, *filter(None, map(negate_question, items))]
    sentences += [row["text"] for row in read_table(EVALUATION_DIRECTORY / "cases.tsv")]
    for split in ("test", "dev"):
        sentences += [*list_evaluation_sentences(split), *public.list_user_written_items(split)]
        sentences += [message.text for message in public.list_chat_messages(split)]
    return sentences


def build_training_set(
    public: PublicData,
    regressions: corpus.Regressions,
    reserved_sentences: Sequence[str],
    seed: int,
    progress: Progress,
) -> tuple[TrainingSet, BigramModel]:
    """Also return the speller's language model, which is counted on the training sentences."""
    rng = random.Random(seed)
    # An evaluation sentence that merely asks an IPIP-50 item does not reserve that item.
    reserved = {form for text in reserved_sentences for form in _list_normalized_forms(text)} - IPIP50_TEXTS

    def drop_reserved(examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if reserved.isdisjoint(_list_normalized_forms(example.text))]

    # Held-out items are dropped before negation, or their keys would be learned from their negations.
    items = drop_reserved(corpus.generate_items(public, regressions))
    items += drop_reserved(_generate_negations(items))
    messages = drop_reserved(corpus.generate_messages())
    # These are excluded from the word counts: they repeat the others, or have real typos.
    uncounted = drop_reserved(
        chain(corpus.generate_joined_messages(messages, rng), corpus.generate_public_messages(public))
    )

    english = [example.text for example in items + messages if example.labels != {"not_english"}]
    bigrams = BigramModel.from_sentences(form for text in english for form in (text, _to_second_person(text)))
    bigrams = remove_typos(bigrams)
    speller = SpellingCorrector(bigrams)
    corrected = {normalize_text(Question.from_text(text, speller).encoder_text) for text in reserved_sentences}
    reserved |= corrected - IPIP50_TEXTS

    examples, variants = [], []
    for example in progress.track(items + messages + _merge_duplicates(uncounted), description="Restating sentences"):
        candidates = _list_variants(example, speller, rng)
        if normalize_text(candidates[0].text) not in reserved:
            examples.append(example)
            variants.append([variant for variant in candidates if normalize_text(variant.text) not in reserved])
    embeddings = embed_with_teacher([first.text for first, *_ in variants], progress)
    return TrainingSet(examples, variants, _reduce_dimensions(embeddings)), bigrams


def embed_with_teacher(texts: Sequence[str], progress: Progress) -> np.ndarray:
    teacher = Encoder(fetch_encoder(*_TEACHER)).to(select_device())
    chunks = progress.track(
        list(batched(texts, _TEXTS_PER_PROGRESS_STEP, strict=False)), description="Embedding sentences"
    )
    return np.concatenate([teacher.embed_texts(chunk) for chunk in chunks])


def _reduce_dimensions(embeddings: np.ndarray) -> np.ndarray:
    centered = embeddings - embeddings.mean(axis=0)
    return centered @ np.linalg.eigh(centered.T @ centered).eigenvectors[:, -_TEACHER_COMPONENTS:]


def _merge_duplicates(examples: Sequence[Example]) -> list[Example]:
    """A message that real visitors repeat is sampled more often, by the square root of its count."""
    counts = Counter(example.text for example in examples)
    unique = {example.text: example for example in examples}
    return [replace(example, rate=example.rate * counts[text] ** 0.5) for text, example in unique.items()]


def _list_variants(example: Example, speller: SpellingCorrector, rng: random.Random) -> list[Variant]:
    question = Question.from_text(example.text, speller)
    raw_share = _RAW_SHARES[question.has_dropped_words]
    parsed = [(question, 1 - raw_share - _TYPO_SHARE - _RAW_TYPO_SHARE)]
    parsed += [
        (Question.from_text(add_typo(example.text, rng), speller), _TYPO_SHARE / _TYPO_COUNT)
        for _ in range(_TYPO_COUNT)
    ]
    is_form_independent = bool(example.labels and example.labels & _FORM_INDEPENDENT_LABELS) and not any(
        label.startswith("small_talk") for label in example.labels or ()
    )
    shares: Counter[tuple[str, SentenceForm]] = Counter()
    for each, share in parsed:
        other_forms = _FORM_SHARES if is_form_independent and each.form is SentenceForm.FIRST_PERSON else {}
        for form, form_share in {each.form: 1 - sum(other_forms.values()), **other_forms}.items():
            shares[each.encoder_text, form] += share * form_share  # type: ignore[assignment]
    shares[to_encoder_text(example.text), SentenceForm.VERBATIM] += raw_share  # type: ignore[assignment]
    shares[to_encoder_text(add_typo(example.text, rng)), SentenceForm.VERBATIM] += _RAW_TYPO_SHARE  # type: ignore[assignment]
    return [Variant(text, form, share) for (text, form), share in shares.items()]


def _generate_negations(examples: Sequence[Example]) -> Iterator[Example]:
    for example in examples:
        if example.labels and "rating" in example.labels and (negation := negate_question(example.text)):
            negated = example.negate_labels(negation, rate=example.rate * _NEGATION_RATE)
            # "I am not happy" may be distress, whatever its opposite is.
            yield negated if example.wording else replace(negated, labels=example.labels | {"support"})


def _list_normalized_forms(text: str) -> set[str]:
    unframed = strip_framing(text)
    statement = restate_question(unframed)
    return {normalize_text(text), normalize_text(statement.text if statement else unframed)}


def _to_second_person(text: str) -> str:
    """An approximation, which only has to show the speller which words follow "you" and "your"."""
    return re.sub(
        r"\b(i am|i|my|me|myself|am)\b(?!')",
        lambda match: "you" if match[0] == "i" and match.start() else _SECOND_PERSON[match[0]],
        text.lower(),
    )
