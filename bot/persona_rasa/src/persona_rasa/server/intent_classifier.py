"""A fast path for an NLU pipeline of count vectors and logistic regression, as in the ready-made bot.

Rasa's components spend a quarter of a turn building and concatenating sparse matrices. Summing the coefficients of
the message's terms gives the same logits.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from scipy.special import softmax

Node = Callable[..., tuple[str, Any]]  # maps (source name, value) pairs to a (node name, output) pair

# Class names, to avoid importing components that the pipeline does not use.
_FEATURIZER, _CLASSIFIER = "CountVectorsFeaturizer", "LogisticRegressionClassifier"
_LEADING_NODES, _TRAILING_NODES = ["NLUMessageConverter", "WhitespaceTokenizer"], ["RegexMessageHandler"]


def build_replacement_nodes(pipeline: Mapping[str, Any]) -> dict[str, Node]:
    """Return replacements for nodes of the ordered `pipeline`, or none if another component may need the features."""
    class_names = [type(node._component).__name__ for node in pipeline.values()]
    count = class_names.count(_FEATURIZER)
    is_stock = all(type(node._component).__module__.startswith("rasa.") for node in pipeline.values())
    if not (
        count and is_stock and class_names == [*_LEADING_NODES, *[_FEATURIZER] * count, _CLASSIFIER, *_TRAILING_NODES]
    ):
        return {}
    *skipped, last = list(pipeline)[len(_LEADING_NODES) : -len(_TRAILING_NODES)]
    featurizers, classifier = [pipeline[name]._component for name in skipped], pipeline[last]._component
    if len(classifier.clf.classes_) < 3 or classifier.clf.solver == "liblinear":  # its probabilities are not a softmax
        return {}

    def classify_messages(source: tuple[str, list[Message]]) -> tuple[str, list[Message]]:
        for message in source[1]:
            _set_intent(message, featurizers, classifier)
        return source

    return {**dict.fromkeys(skipped, lambda source: source), last: classify_messages}


def _set_intent(message: Message, featurizers: Sequence[Any], classifier: Any) -> None:
    probabilities = softmax(
        classifier.clf.coef_[:, _get_feature_indexes(message, featurizers)].sum(axis=1) + classifier.clf.intercept_
    )
    ranking = [
        {"name": str(classifier.clf.classes_[index]), "confidence": float(probabilities[index])}
        for index in np.argsort(-probabilities, kind="stable")[: max(classifier.config["ranking_length"], 0) or None]
    ]
    message.set("intent", ranking[0], add_to_output=True)
    message.set("intent_ranking", ranking, add_to_output=True)


def _get_feature_indexes(message: Message, featurizers: Sequence[Any]) -> list[int]:
    """Return the feature index of each term in `message`, once per occurrence."""
    indexes, offset = [], 0
    for featurizer in featurizers:
        vocabulary, analyze = featurizer.vectorizers[TEXT].vocabulary_, featurizer.vectorizers[TEXT].build_analyzer()
        terms = analyze(" ".join(featurizer._get_processed_message_tokens_by_attribute(message)))
        indexes += [offset + vocabulary[term] for term in terms if term in vocabulary]
        offset += len(vocabulary)
    return indexes
