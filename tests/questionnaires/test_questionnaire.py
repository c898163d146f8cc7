from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from persona_engine import PersonaError
from persona_engine.questionnaires.questionnaire import Questionnaire

TEXTS = ["I like cats, dogs and cafés.", 'I say "no" easily.', "=I plan; then I act."]
A, B, C = TEXTS
QUOTED = '"I say ""no"" easily."'


def load_items(path):
    return Questionnaire.from_source(path).items


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", f"{A}\n{B}\n{C}"),
        ("numbered.txt", f"1. {A}\n\n2) {B}\n\n\n3. {C}\n"),
        ("titled.txt", f"My survey\n=========\nRate each, honestly.\n\n1.\t{A}\n2.\t{B}\n3.\t{C}\n"),
        ("bullets.md", f"# Survey\n- {A}\n- {B}\n## More\n- {C}\n"),
        ("windows.txt", f"\ufeffQuestions\r\n{A}\r\n{B}\r\n{C}\r\n"),
        ("old_mac.txt", f"{A}\r{B}\r{C}\r"),
        ("item.csv", [["Item"], [A], [B], [C]]),
        ("question.tsv", [["Question", "Comment"], [A, "new"], [B], [C]]),
        ("text.xlsx", [["My survey"], [], [None, " TEXT "], [None, A], [None, B], [], [None, C]]),
        ("no_heading.xlsx", [[A], [B], [C]]),
        ("unquoted.csv", f"text\n{A}\n{B}\n{C}\n"),
        ("semicolons.csv", f'\ufeffSurvey, wave 2;\r\n;\r\nid;Item\r\nq1;{A}\r\nq2;{QUOTED}\r\nq3;"{C}"\r\n'),
        ("item_is_the_id.csv", [["Item", "Text"], ["q1", A], ["q2", B], ["q3", C]]),
        ("from_excel.txt", f"Item ID\tItem text\nq1\t{A}\nq2\t{QUOTED}\nq3\t{C}\n"),
    ],
)
def test_file_variants_parse_to_same_items(write_file, name, content):
    expected = load_items(write_file("clean.csv", [["text"], [A], [B], [C]]))
    assert [item.text for item in expected] == TEXTS
    assert load_items(write_file(name, content)) == expected


@pytest.mark.parametrize(
    "lines", [["Kind", "Prompt", "Mean"], ["I rest.", "I listen, question, and act.", "#metoo moves me."]]
)
def test_items_are_not_parsed_as_heading_footer_or_comment(write_file, lines):
    for path in (
        write_file("list.txt", "\n".join(lines)),
        write_file("list.csv", [["text"], *([line] for line in lines)]),
    ):
        assert [item.text for item in load_items(path)] == lines


@pytest.mark.parametrize(
    "table",
    [
        "trait,key|E,+|N,-",
        "trait,key|extroversion,1|Neuroticism,-1",
        "trait,key|E,+1.0|N,−1",
        "trait,key|E,|N,R",
        "domain,keyed|E,forward|N,reverse-keyed",
        "trait,reversed|E,0|N,1",
        "trait,Reverse scored?|E,|N,yes",
        "trait|E+|N-",
        "trait|E|N (R)",
        "trait,key|Introversion,-|Emotional Stability,+",
    ],
)
def test_common_key_notations_are_parsed(write_file, table):
    rows = [f"{text},{cells}" for text, cells in zip(["text", "I chat.", "I relax."], table.split("|"), strict=True)]
    items = load_items(write_file("keys.csv", "\n".join(rows)))
    assert [(item.trait, item.key) for item in items] == [("extraversion", 1), ("neuroticism", -1)]


def test_reverse_mark_is_removed_from_text(write_file):
    items = load_items(write_file("marked.csv", "text,trait\nI chat.,E\nI hide. (R),E"))
    assert [(item.text, item.key) for item in items] == [("I chat.", 1), ("I hide.", -1)]


def test_trait_without_key_stays_unkeyed(write_file):
    assert load_items(write_file("traits.csv", "text,trait\nI hide.,E"))[0].key is None


def test_poles_are_parsed_from_columns_separator_or_question(write_file):
    table = load_items(write_file("poles.csv", 'text,left,right\n"At parties, I...",Mingle,Hide\n,Tidy,Messy\n'))
    lines = load_items(write_file("poles.txt", "Tidy | Messy\nWould you rather go out or read?\n"))
    assert [item.poles for item in table + lines] == [("Mingle", "Hide"), *[("Tidy", "Messy")] * 2, ("go out", "read")]
    assert table[0].statements == ["At parties, I mingle", "At parties, I hide"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "\n\n", "empty"),
        ("a.csv", "text,trait\n", "nothing under the headings"),
        ("a.csv", "text\nI like cafés.".encode("cp1252"), "Save it as UTF-8"),
        ("a.txt", "I am tidy.".encode("utf-16"), "Save it as UTF-8"),
        ("a.csv", "Frage,Skala\nI chat.,E", "headed Text, Item or Question"),
        ("a.csv", "Frage\nI chat.", "headed Text, Item or Question"),
        ("a.csv", "id,text\n1,I like cats, and dogs.", r"a.csv:2: .*quotation marks"),
        ("a.csv", 'id,text\n1,"I chat.\n2,I rest.', r"a.csv:2: .*quotation marks"),
        ("a.csv", "id,text\n1,I chat.\n1,I rest.", "a.csv:3: .*already on line 2"),
        ("a.csv", "id,text\n1,I chat.\n2,", "a.csv:3: .*no item"),
        ("a.csv", "text,trait\nI chat.,extravert", "not a Big Five trait"),
        ("a.csv", "text,trait,key\nI chat.,E,0", "not a key"),
        ("a.csv", "text,trait,reverse\nI chat.,E,-1", "yes or no"),
        ("a.csv", "text,trait,key\nI chat.,E+,-1", "both forward and in reverse"),
        ("a.csv", "item,question\nI chat.,Do you chat?", "could each be the text"),
        ("a.csv", "left,right\nTidy,", "both poles"),
        ("a.txt", "1. I chat with\nanyone.\n2. I rest.\n3. I run.", "a.txt:2: .*no number"),
        ("a.txt", "My survey\n\nI chat.\nI rest.", "may be a title"),
        ("a.txt", "I am " + "very " * 100, "over 500 characters"),
        ("a.txt", "I chat.\n" * 5001, "5,001 items"),
        ("a.txt", "\n" * 200_001, "200,000 lines"),
        ("a.csv", "x" * (10 * 2**20 + 1), "over 10 MB"),
        ("a.xlsx", "not a workbook", "not a readable xlsx"),
        ("a.docx", "PK", "Save it as .csv"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_invalid_file_error_states_cause(write_file, name, content, message):
    with pytest.raises(PersonaError, match=message):
        Questionnaire.from_source(write_file(name, content))


def test_missing_file_error_includes_path():
    with pytest.raises(PersonaError, match="Cannot read ipip100"):
        Questionnaire.from_source("ipip100")


def test_oversized_uncompressed_workbook_is_rejected(tmp_path):
    with ZipFile(tmp_path / "big.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(51 * 2**20))
    with pytest.raises(PersonaError, match="unpacks to over 50 MB"):
        Questionnaire.from_source(tmp_path / "big.xlsx")


def test_item_sheet_is_selected_unless_ambiguous(tmp_path):
    workbook, path = Workbook(), tmp_path / "book.xlsx"
    workbook.active.append(["Read this first."])
    for title in ("Short", "Long"):
        sheet = workbook.create_sheet(title)
        sheet.append(["Item"])
        sheet.append(["I chat."])
    workbook.save(path)
    with pytest.raises(PersonaError, match="Short, Long"):
        Questionnaire.from_source(path)
    del workbook["Long"]
    workbook.save(path)
    assert [item.text for item in load_items(path)] == ["I chat."]
