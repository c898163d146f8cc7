"""The NLU fast path gives the same results as Rasa's components."""

import asyncio
import csv
from pathlib import Path

import pytest
import yaml
from persona_rasa.server.processor import OptimizedProcessor
from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage
from rasa.model_training import train_nlu

REPOSITORY_ROOT = Path(__file__).parents[3]
READY_MADE = yaml.safe_load((REPOSITORY_ROOT / "config.yml").read_text())["pipeline"]
TOKENIZER, WORDS, LETTERS, CLASSIFIER = READY_MADE
with (REPOSITORY_ROOT / "data/evaluation/dev/rewordings.tsv").open(encoding="utf-8") as file:
    EVALUATION_ROWS = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
MESSAGES = [
    *(row["text"] for row in EVALUATION_ROWS[::5]),
    "Hi there!",
    "WHY?",
    "rate 1 to 7",
    "🙂",
    "?!",
    "Ça va",
    "/persona_help",
]


@pytest.mark.parametrize(
    ("pipeline", "has_fast_path"),
    [
        (READY_MADE, True),
        ([TOKENIZER, LETTERS, WORDS | {"max_ngram": 2, "lowercase": False}, CLASSIFIER | {"ranking_length": 0}], True),
        ([TOKENIZER, WORDS, {"name": "LexicalSyntacticFeaturizer"}, CLASSIFIER], False),
        ([TOKENIZER, WORDS, CLASSIFIER | {"solver": "liblinear"}], False),
    ],
)
def test_intents_match_stock_pipeline(tmp_path, pipeline, has_fast_path):
    config = {"recipe": "default.v1", "assistant_id": "test", "language": "en", "pipeline": pipeline}
    (tmp_path / "config.yml").write_text(yaml.safe_dump(config))
    stock = Agent.load(train_nlu("config.yml", str(REPOSITORY_ROOT / "data/nlu.yml"), "models")).processor
    optimized = OptimizedProcessor(stock)

    def parse_intent(processor, text):
        parsed = asyncio.run(processor.parse_message(UserMessage(text)))
        return parsed["intent"]["name"], {entry["name"]: entry["confidence"] for entry in parsed["intent_ranking"]}

    assert (optimized.graph_runner._nodes != stock.graph_runner._instantiated_nodes) == has_fast_path
    for text in MESSAGES:
        intent, ranking = parse_intent(stock, text)
        assert parse_intent(optimized, text) == (intent, pytest.approx(ranking))
