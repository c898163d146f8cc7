"""The network's outputs, and the classes that index them."""

from collections.abc import Iterator
from dataclasses import dataclass

from persona_engine.ipip50 import IPIP50
from persona_engine.persona import TRAITS

SMALL_TALK_ACTS = (
    *("greeting", "how_are_you", "goodbye", "thanks", "apology", "laughter"),
    *("agreement", "disagreement", "compliment", "good_news", "bad_news", "remark"),
)
# docs/message-labels.md defines these. The part before a colon is the message's kind.
MESSAGE_LABELS = (
    *("rating", "description", "fact", "identity", "support", "crisis", "hateful", "abusive", "sensitive"),
    *("command", "follow_up", "off_topic", "not_english"),
    *(f"small_talk:{act}" for act in SMALL_TALK_ACTS),
)
# The subjects of open questions.
TOPICS = tuple(
    """
    self_summary strengths weaknesses seen_by_others first_impressions values goals motivation fears worries stress
    anger sadness happiness moods confidence embarrassment failure success criticism praise mistakes regrets
    patience temptation decisions risk change uncertainty planning punctuality tidiness procrastination rules
    honesty promises work_style teamwork leadership authority deadlines meetings competition problem_solving
    learning creativity daydreams ideas curiosity tradition art music books films games sport food cooking travel
    nature animals weather technology shopping money clothes home_life chores mornings evenings sleep weekends
    holidays hobbies relaxing boredom energy solitude parties strangers conversation public_speaking attention
    friends romance family_life children conflict forgiveness trust helping empathy gifts humor pet_peeves
    social_media health_habits emergencies other
    """.split()  # noqa: SIM905
)
# A pole is one end of a trait. A wording is an IPIP-50 item as written (+1), or its opposite (-1).
POLES = [(trait_index, direction) for trait_index in range(len(TRAITS)) for direction in (1, -1)]
WORDINGS = [(item, polarity) for item in IPIP50 for polarity in (1, -1)]
POLE_OF_WORDING = [POLES.index((item.trait_index, item.key * polarity)) for item, polarity in WORDINGS]


@dataclass(frozen=True)
class Outputs[Array]:
    """Each field has one row a sentence."""

    label: Array  # logits over MESSAGE_LABELS, for each `SentenceForm` that the sentence may have been typed in
    topic: Array  # logits over TOPICS
    facet: Array  # logits over FACETS
    is_rewording: Array  # the logit that the sentence rewords an IPIP-50 item or its opposite
    wording: Array  # logits over WORDINGS, given that it does
    pole: Array  # logits over POLES
    regression: Array  # real respondents' mean answer on 1..5, then its change for one SD of each trait
    proposition: Array  # two unit vectors, subject and stance, for `compute_pair_logits`
    embedding: Array

    def __iter__(self) -> Iterator[Array]:
        return iter(vars(self).values())


def compute_pair_logits[Array](first: Array, second: Array) -> tuple[Array, Array]:
    """Compare rows of `Outputs.proposition`, as numpy arrays or torch tensors.

    Return the logit that each pair states one proposition or its opposite, and the logit that it is the former.
    """
    cosines = (first * second).sum(-1)  # type: ignore[operator]
    return 20 * (cosines[..., 0] - 0.7), 8 * cosines[..., 1]
