"""Recognizes the column headings of questionnaire and answer tables."""

import re
from collections.abc import Sequence

from persona_engine.persona import TRAITS

_HEADINGS_BY_ROLE = {
    "text": "text,item,items,question,questions,statement,statements,item text,question text,wording,stem",
    "id": "id,item id,question id,qid,code,item code,number,no,nr,#,item number,item no,item #,question number,"
    "question no,question #,variable,column",
    "trait": "trait,domain,factor,dimension,big five,big five trait",
    "key": "key,keyed,keying,direction,sign,scoring,polarity",
    "reverse": "reverse,reversed,rev,is reversed,reverse keyed,reverse scored,reverse coded",
    "left": "left,left pole,pole left,pole 1,pole a,option 1,option a,choice 1,choice a,first,a,either",
    "right": "right,right pole,pole right,pole 2,pole b,option 2,option b,choice 2,choice b,second,b,or",
    "answer": "answer,answers,response,responses,rating,value,score,my answer,your answer",
    "persona": "persona",
    "min": "min,minimum,scale min",
    "max": "max,maximum,scale max",
    "respondent": "respondent,respondent id,response id,participant,participant id,subject,subject id,person,name,"
    "email,email address,username",
}
_ROLE_BY_HEADING = {
    name.replace(" ", ""): role for role, names in _HEADINGS_BY_ROLE.items() for name in names.split(",")
}
_ID = re.compile(r"[\w.#-]*\d[\w.-]*")

FOOTER_PATTERN = re.compile(r"(?:grand |sub)?totals?\W*$|(?:source|notes?):|(?:exported|generated) ", re.I)
# Normalized headings of the columns that describe a response or a respondent, not an item.
METADATA_HEADING = re.compile(
    r"timestamp|(?:start|end|recorded)?date|(?:start|completion|lastmodified)time|status|responsetype|ipaddress"
    r"|progress|duration|finished|recipient.*|external(?:data)?reference|location(?:lat|long)itude|distributionchannel"
    rf"|userlanguage|(?:total)?(?:score|points)|age|gender|sex|(?:true)?(?:{'|'.join(TRAITS)})|"
)
NUMBERED_ID = re.compile(r"(?:q|i|item|question)?[ _]?(\d{1,4})(?:\.0)?")


def normalize_heading(heading: str) -> str:
    """Remove case, spaces, punctuation and parenthesized text: "Item_ID (optional)" becomes "itemid"."""
    return re.sub(r"\([^()]*\)|[^\w#]|_", "", heading.casefold())


def get_column_role(heading: str) -> str | None:
    return _ROLE_BY_HEADING.get(normalize_heading(heading))


def count_heading_roles(cells: Sequence[str]) -> int:
    """Return the number of distinct column roles in `cells`, or 0 if they cannot be the header of an item table."""
    if any(cell.startswith("I ") for cell in cells):  # as in "I listen, question, and decide"
        return 0
    roles = {get_column_role(cell) for cell in cells} - {None}
    return len(roles) if "text" in roles or roles >= {"left", "right"} or roles >= {"id", "answer"} else 0


def is_id(cell: str) -> bool:
    """Return whether `cell` has the form of an item id, such as "E1", "17" or "Q3_2"."""
    return len(cell) <= 40 and bool(_ID.fullmatch(cell))
