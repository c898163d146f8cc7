"""Benchmarks the Python API against baseline A."""

import statistics
from collections.abc import Iterator

import numpy as np
from bert_large import BertLarge
from timing import Row, measure_median_seconds, measure_seconds, take_items

from persona_engine import Engine, Persona
from persona_engine.ipip50 import IPIP50
from persona_engine.persona import FALLBACK_PERSONA, TRAITS


def benchmark_api(questions: Iterator[str]) -> Iterator[Row]:
    engine, bert = Engine.load(), BertLarge()

    def compare_latency(name: str, texts: list[str], target: float | None = None) -> Row:
        # Alternate in blocks of ten, so that variation in system load affects both equally.
        engine_seconds, bert_seconds = [], []
        for start in range(0, len(texts), 10):
            engine_seconds += [
                measure_seconds(engine.ask, FALLBACK_PERSONA, text) for text in texts[start : start + 10]
            ]
            bert_seconds += [measure_seconds(bert.embed_texts, [text]) for text in texts[start : start + 10]]
        return Row(f"`ask`, {name}", statistics.median(engine_seconds), "A", statistics.median(bert_seconds), target)

    new_texts = take_items(questions, 100)
    yield compare_latency("a new question", new_texts, target=20)
    yield compare_latency("a cached question", new_texts[:20])
    yield compare_latency(
        "a new question with a typo", [text.replace("ing", "nig", 1) for text in take_items(questions, 30)]
    )
    long_prefix = (
        "Thinking back over the last few years, and leaving aside the times when you were ill or worn out by work"
    )
    yield compare_latency(
        "a new question of 30 words", [f"{long_prefix}, {text.lower()}" for text in take_items(questions, 20)]
    )

    batch = take_items(questions, 1000)
    engine_seconds = measure_seconds(engine.answer_all, [FALLBACK_PERSONA], batch)
    yield Row(
        "`answer_all`, 1,000 new questions",
        engine_seconds,
        "A in batches",
        measure_seconds(bert.embed_texts, batch),
        10,
    )
    yield _benchmark_million_personas(engine)


def _benchmark_million_personas(engine: Engine) -> Row:
    scores = np.random.default_rng(0).integers(0, 41, (1_000_000, len(TRAITS)))
    personas = [Persona(name="P", **dict(zip(TRAITS, row, strict=True))) for row in scores.tolist()]  # type: ignore[arg-type]
    items = [item.text for item in IPIP50]
    matrix, weights = scores.astype(float), np.ones((len(TRAITS), len(items)))
    engine_seconds = measure_median_seconds(lambda _: engine.answer_all(personas, items), range(7))
    numpy_seconds = measure_median_seconds(lambda _: matrix @ weights > 100, range(7))
    return Row(
        "`answer_all`, a million personas on 50 items",
        engine_seconds,
        "A numpy product and threshold",
        numpy_seconds,
        1 / 3,
    )
