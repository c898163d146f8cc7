"""The requests that a visitor can make, and the English patterns that identify them unambiguously."""

import re
from enum import StrEnum
from typing import NamedTuple

from persona_engine.language.normalization import expand_shorthand, normalize_text


class Request(StrEnum):
    ANSWER = "answer"
    EXPLAIN = "explain"
    CHOOSE = "choose"
    LIST = "list"
    FILL_IN = "fill_in"  # the persona takes the IPIP-50
    TEST = "test"  # the visitor takes the short test
    LEAVE_TEST = "leave_test"
    VISITOR_SCORES = "visitor_scores"
    MIRROR = "mirror"
    UNMIRROR = "unmirror"
    INTRODUCE = "introduce"
    HELP = "help"
    GREET = "greet"
    GOODBYE = "goodbye"


class RequestMatch(NamedTuple):
    request: Request
    includes_name: bool  # the text matched only after the persona's name was removed from it


_HELLO = r"(?:hi+|he+y+|hello+|hiya|heya|howdy|yo|greetings|good (?:morning|afternoon|evening|day))(?: there| again)?"
_THANKS = r"(?:thanks|thank you|thx|cheers)(?: a lot| so much| very much| for (?:the chat|chatting|your time))?"
FILLER = rf"(?:{_HELLO}|{_THANKS}|ok|okay|alright|so|and|but|oh|well|hm+|now|please|sorry|wait|really|cool|great)"
_TELL_ME = r"(?:(?:can|could|would|will) you (?:please )?)?(?:(?:tell|show|give) me )?"
_PERSONAS = r"(?:personas?|characters|personalities)"
_TALK = r"(?:talk(?:ing)?|speak(?:ing)?|chat(?:ting)?) (?:to|with)"
_THAT = r"(?:that|this|it|so|(?:your|that|the)(?: last)? (?:answer|rating|reply)s?)"
_I_WOULD = r"(?:(?:can|could|may) (?:i|we)(?: please)?|let me|lets|ill|(?:want|need|would like|id like) to)"
_YOU_WOULD = r"(?:you|(?:want|would like|id like) you to|why do not you)"
_TAKE = r"(?:take|retake|do|try|complete|answer|fill (?:in|out))"
_TEST = (
    r"(?:(?:the|a|this|that|your|my) )?(?:(?:short|quick|personality|big five|big 5) ){0,3}"
    r"(?:test|quiz|questionnaire|ipip(?: ?50)?(?: test| questionnaire)?)"
)
_MINE = r"my (?:own |test |personality )?(?:scores?|results?|traits|personality)"

_EXPRESSIONS = {
    Request.EXPLAIN: (
        rf"(?:wh?y+|how come|how so|(?:explain|elaborate)(?: why)?)(?: not|(?: is|s)? {_THAT})?",
        rf"(?:why (?:do|did|would) you|what (?:makes|made) you) (?:say|think|answer|give|choose|pick) {_THAT}(?: way)?",
        r"why (?:do|did) you (?:slightly )?(?:dis)?agree",
        r"what(?:s| is| was) (?:the|your) reason(?:ing)?|(?:what|which) trait (?:is|was) that",
    ),
    Request.CHOOSE: (
        rf"(?:switch|change|swap|choose|pick)(?: (?:the |your |a )?{_PERSONAS})?",
        rf"(?:(?:can i|let me|want to|would like to|id like to) )?(?:be|switch to|change to|{_TALK}) "
        r"(?:(?:someone|somebody) else|(?:another|a different) (?:persona|character))",
    ),
    Request.LIST: (
        rf"(?:list|(?:list |show )?(?:all |every )?(?:the |your )?(?:other |available )?{_PERSONAS})",
        rf"(?:what|which|who are the)(?: other)? {_PERSONAS}(?: are there| are available| do you have| can .+)?",
        rf"are there (?:any )?(?:other|more) {_PERSONAS}",
        rf"who(?: else)? (?:can (?:i {_TALK}|i choose|i switch to|you be)|is available)|who else(?: is t?here)?",
    ),
    Request.FILL_IN: (rf"(?:{_YOU_WOULD} )?(?:{_TAKE} {_TEST}(?: yourself| again| too)?|test yourself)",),
    Request.TEST: (
        rf"(?:{_YOU_WOULD} )?(?:(?:test|quiz|retest) (?:me|my personality)|give me {_TEST})(?: again| too)?",
        rf"{_I_WOULD} (?:{_TAKE} {_TEST}|be tested|test myself)(?: myself| again| too)?",
        rf"(?:{_I_WOULD} )?(?:start|begin|continue|resume|go on with) {_TEST}(?: again)?",
    ),
    Request.VISITOR_SCORES: (
        rf"(?:what(?:s| is| are| were) |show )?{_MINE}(?: again)?",
        r"how did i (?:do|score)|what am i like|(?:the )?(?:test )?results",
    ),
    Request.MIRROR: (
        rf"(?:{_YOU_WOULD} |yes )?(?:(?:mirror|copy|imitate|mimic|match) (?:me|{_MINE})|(?:be|act|talk) like me)",
        r"be me|(?:be my )?mirror",
    ),
    Request.UNMIRROR: (
        r"(?:stop|quit|no more) (?:mirror(?:ing)?|copying|imitating)(?: me)?",
        r"(?:do not |un)mirror(?: me)?(?: any ?more)?",
        r"be yourself again|(?:go )?back to (?:being )?yourself",
    ),
    Request.INTRODUCE: (
        r"(?:who|what) are you|who you are|who(?:s| is) (?:this|that|there|speaking)|(?:what(?:s| is) )?your name",
        rf"who am i {_TALK}|(?:which|what) persona (?:are you|is this)",
        r"(?:introduce|describe|(?:a bit |more )?about) yourself",
        r"what (?:should|do|can) i call you",
        r"what are you like|(?:what(?:s| is| are) |describe |about )?your (?:personality|traits|scores)(?: like)?",
    ),
    Request.HELP: (
        r"(?:need )?help(?: me)?|options|commands|instructions|(?:some |an )?example(?:s| questions?)?",
        r"how (?:does (?:this|it)|do you) work",
        r"what(?: else)? (?:can you|you can) (?:do|help(?: me)? with)",
        r"how (?:can you help(?: me)?|do i use (?:this|you))",
        r"what(?: else| (?:(?:kinds?|sorts?) of )?questions)? (?:can|should|do) i (?:ask|say)(?: you)?(?: about)?",
    ),
    Request.GOODBYE: (
        r"(?:good ?bye|bye+(?: bye)?|good ?night|see you(?: later| soon| around| tomorrow)?|cya|talk to you later)"
        r"(?: for now)?",
        r"(?:have to|got to|gotta|must) go(?: bye)?|thats all(?: for now)?|have a (?:good|nice) day|quit|exit|stop",
    ),
    Request.LEAVE_TEST: (
        rf"(?:{_I_WOULD} )?(?:leave|stop|quit|cancel|exit|abort)(?: {_TEST}| testing(?: me)?)?",
        rf"(?:{_I_WOULD} )?(?:end|skip) {_TEST}",
    ),
    Request.GREET: (
        rf"{_HELLO}|(?:good )?morning|(?:nice|pleased) to meet you|how are you(?: doing| today)?",
        r"how(?:s| is) it going|whats up|sup",
    ),
}
_PATTERNS = {
    request: re.compile(rf"(?:{FILLER} ){{0,4}}{_TELL_ME}(?:i )?(?:{'|'.join(expressions)})(?: {FILLER}){{0,3}}")
    for request, expressions in _EXPRESSIONS.items()
}


def match_request(text: str, persona_name: str) -> RequestMatch | None:
    """Match all of `text` against the request patterns, ignoring filler words and `persona_name` at either end."""
    normalized = normalize_text(expand_shorthand(text))
    name = normalize_text(persona_name)
    for candidate in dict.fromkeys(
        (normalized, normalized.removesuffix(f" {name}"), normalized.removeprefix(f"{name} "))
    ):
        for request, pattern in _PATTERNS.items():
            if pattern.fullmatch(candidate):
                return RequestMatch(request, includes_name=candidate != normalized)
    return None
