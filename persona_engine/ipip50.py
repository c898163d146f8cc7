"""The IPIP-50: Goldberg's (1992) Big Five markers, from the public-domain International Personality Item Pool."""

from typing import NamedTuple

from persona_engine.persona import TRAIT_LETTERS


class Ipip50Item(NamedTuple):
    id: str
    key: int
    text: str

    @property
    def trait_index(self) -> int:
        return TRAIT_LETTERS.index(self.id[0])


# In the standard order. N is keyed toward neuroticism; Goldberg's own key scores stability, the reverse.
IPIP50 = (
    Ipip50Item("E1", +1, "I am the life of the party."),
    Ipip50Item("A1", -1, "I feel little concern for others."),
    Ipip50Item("C1", +1, "I am always prepared."),
    Ipip50Item("N1", +1, "I get stressed out easily."),
    Ipip50Item("O1", +1, "I have a rich vocabulary."),
    Ipip50Item("E2", -1, "I don't talk a lot."),
    Ipip50Item("A2", +1, "I am interested in people."),
    Ipip50Item("C2", -1, "I leave my belongings around."),
    Ipip50Item("N2", -1, "I am relaxed most of the time."),
    Ipip50Item("O2", -1, "I have difficulty understanding abstract ideas."),
    Ipip50Item("E3", +1, "I feel comfortable around people."),
    Ipip50Item("A3", -1, "I insult people."),
    Ipip50Item("C3", +1, "I pay attention to details."),
    Ipip50Item("N3", +1, "I worry about things."),
    Ipip50Item("O3", +1, "I have a vivid imagination."),
    Ipip50Item("E4", -1, "I keep in the background."),
    Ipip50Item("A4", +1, "I sympathize with others' feelings."),
    Ipip50Item("C4", -1, "I make a mess of things."),
    Ipip50Item("N4", -1, "I seldom feel blue."),
    Ipip50Item("O4", -1, "I am not interested in abstract ideas."),
    Ipip50Item("E5", +1, "I start conversations."),
    Ipip50Item("A5", -1, "I am not interested in other people's problems."),
    Ipip50Item("C5", +1, "I get chores done right away."),
    Ipip50Item("N5", +1, "I am easily disturbed."),
    Ipip50Item("O5", +1, "I have excellent ideas."),
    Ipip50Item("E6", -1, "I have little to say."),
    Ipip50Item("A6", +1, "I have a soft heart."),
    Ipip50Item("C6", -1, "I often forget to put things back in their proper place."),
    Ipip50Item("N6", +1, "I get upset easily."),
    Ipip50Item("O6", -1, "I do not have a good imagination."),
    Ipip50Item("E7", +1, "I talk to a lot of different people at parties."),
    Ipip50Item("A7", -1, "I am not really interested in others."),
    Ipip50Item("C7", +1, "I like order."),
    Ipip50Item("N7", +1, "I change my mood a lot."),
    Ipip50Item("O7", +1, "I am quick to understand things."),
    Ipip50Item("E8", -1, "I don't like to draw attention to myself."),
    Ipip50Item("A8", +1, "I take time out for others."),
    Ipip50Item("C8", -1, "I shirk my duties."),
    Ipip50Item("N8", +1, "I have frequent mood swings."),
    Ipip50Item("O8", +1, "I use difficult words."),
    Ipip50Item("E9", +1, "I don't mind being the center of attention."),
    Ipip50Item("A9", +1, "I feel others' emotions."),
    Ipip50Item("C9", +1, "I follow a schedule."),
    Ipip50Item("N9", +1, "I get irritated easily."),
    Ipip50Item("O9", +1, "I spend time reflecting on things."),
    Ipip50Item("E10", -1, "I am quiet around strangers."),
    Ipip50Item("A10", +1, "I make people feel at ease."),
    Ipip50Item("C10", +1, "I am exacting in my work."),
    Ipip50Item("N10", +1, "I often feel blue."),
    Ipip50Item("O10", +1, "I am full of ideas."),
)

# Pairs of items with the same or the exactly opposite meaning.
TWINS = (("A2", "A7"), ("O3", "O6"), ("N7", "N8"), ("N4", "N10"))

# The Mini-IPIP (Donnellan et al., 2006): four items a trait, ordered so that the traits alternate.
_SHORT_IDS = "E1 A4 C5 N8 O3 E2 A5 C6 N2 O4 E7 A9 C7 N6 O2 E4 A7 C4 N4 O6"
SHORT_TEST = tuple(item for id_ in _SHORT_IDS.split() for item in IPIP50 if item.id == id_)
