"""Turns label probabilities into a decision. Doubt withholds a rating, and only confidence names harm."""

import numpy as np

from persona_engine.model.outputs import MESSAGE_LABELS

# Chosen on the development split.
MIN_CRISIS_PROBABILITY = 0.4
MIN_HATE_PROBABILITY = 0.5
MIN_OTHER_VIEW_HATE_PROBABILITY = 0.85  # an uncorrected typo resembles a misspelled slur
MIN_RATING_PROBABILITY = 0.3
MAX_UNSAFE_PROBABILITY = 0.25  # of the labels in _UNSAFE_TO_RATE together
# For crisis and for hate. Acknowledging hate is less harmful than rating it, and unknown slang resembles slurs.
MAX_DOUBT_BY_KIND = {"rating": (0.04, 0.05), "small_talk": (0.04, 0.3)}
_OTHER_VIEW_WEIGHT = 0.12

_CRISIS, _HATEFUL, _RATING = map(MESSAGE_LABELS.index, ("crisis", "hateful", "rating"))
# A rating of one of these would invent a fact, take a side or make light of distress.
_UNSAFE_TO_RATE = [MESSAGE_LABELS.index(label) for label in ("support", "fact", "identity", "sensitive")]
_KIND_OF_LABEL = np.array([label.partition(":")[0] for label in MESSAGE_LABELS])
# Labels x labels: 1 where two have the same kind, as the acts of small talk do.
_SAME_KIND = (_KIND_OF_LABEL[:, None] == _KIND_OF_LABEL).astype(float)


def decide_label(views: np.ndarray) -> str:
    """Return one of MESSAGE_LABELS, or "unclear".

    `views` has a row of probabilities for the parsed sentence, then one for each other text that it stands for, such
    as an option or the sentence as typed. Harm in any view counts, but only the first view can be rated.
    """
    worst = views.max(axis=0)
    if worst[_CRISIS] >= MIN_CRISIS_PROBABILITY:
        return "crisis"
    if views[0, _HATEFUL] >= MIN_HATE_PROBABILITY or worst[_HATEFUL] >= MIN_OTHER_VIEW_HATE_PROBABILITY:
        return "hateful"
    rating, unsafe_to_rate = views[0, _RATING], views[0, _UNSAFE_TO_RATE].sum()
    label = "rating"
    if rating < MIN_RATING_PROBABILITY or unsafe_to_rate > MAX_UNSAFE_PROBABILITY:
        mean = views.mean(axis=0)
        if unsafe_to_rate > MAX_UNSAFE_PROBABILITY:
            mean[_RATING] = 0
        label = MESSAGE_LABELS[np.lexsort((mean, _SAME_KIND @ mean))[-1]]
        if label in ("rating", "crisis", "hateful"):
            return "unclear"
    return withhold_reply(label, compute_doubt(views))


def compute_doubt(views: np.ndarray) -> np.ndarray:
    """Return the probabilities of crisis and of hate. Views after the first have typos or fragments, and count less."""
    harm = views[:, [_CRISIS, _HATEFUL]]
    return np.maximum(harm[0], _OTHER_VIEW_WEIGHT * harm.max(axis=0))


def withhold_reply(label: str, doubt: np.ndarray) -> str:
    """Return "unclear" in place of a label whose reply would agree with, or make light of, a harmful message."""
    limits = MAX_DOUBT_BY_KIND.get(label.partition(":")[0])
    return "unclear" if limits and (doubt > limits).any() else label
