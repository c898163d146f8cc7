import os
import resource
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from persona_engine.scaffold import initialize_project
from persona_engine.scaffold.plugin import SMALL_TALK_INTENTS
from persona_engine.scaffold.project import RasaProject

NOBODY_USER_ID = 65534
IMPORT = "import persona_engine.rasa_plugin.actions"
FALLBACK_RULE = "rules:\n- rule: r\n  steps:\n  - or:\n    - intent: nlu_fallback\n  - action: utter_hi\n"


def load_yaml(host, name):
    return YAML(typ="safe").load(host.read_text(name))


def test_plugin_is_added_without_small_talk(host):
    host.run_init()
    bot = RasaProject.from_directory(host.path)
    intents = [*bot.get_names("intents")]
    assert intents[:3] == ["greet", "no", "persona_question"]
    assert not set(SMALL_TALK_INTENTS) & {*intents, *bot.get_examples()}
    assert [*bot.get_names("responses")] == ["utter_hi"]
    routes = {rule["steps"][0]["intent"]: rule["steps"][1]["action"] for _, rule in bot.iterate_blocks("rules")}
    assert routes.keys() == {*intents[2:], "nlu_fallback"}
    assert set(routes.values()) == bot.get_names("actions").keys()


def test_crlf_and_byte_order_mark_are_preserved(host):
    names = {"domain.yml": host.read_text("domain.yml"), "endpoints.yml": "# none\n", "actions.py": "x = 1\n"}
    names[".gitignore"] = "*.log\n"
    host.run_init({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in names.items()})
    for name, text in names.items():
        assert len(host.read_text(name).splitlines()) > len(text.splitlines())
        assert "\n" not in host.read_text(name).replace("\r\n", "")
        assert host.read_text(name).rfind("\ufeff") == 0


def test_domain_directory_gets_new_file(host):
    changes = host.run_init({"domain/shop/a.yaml": host.read_text("domain.yml"), "domain.yml": None})
    assert "persona" in load_yaml(host, "domain/persona_plugin.yml")["slots"]
    assert not (host.path / "domain.yml").exists()
    assert any("--domain domain" in note for note in changes.notes)


def test_symlinked_domain_keeps_link_and_mode(host):
    real = (host.path / "domain.yml").rename(host.path / "real.yml")
    real.chmod(0o640)
    (host.path / "domain.yml").symlink_to(real)
    host.run_init()
    assert "persona_question" in real.read_text()
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("files", "importer"),
    [
        ({}, "actions/__init__.py"),
        ({"actions.py": "x = 1\n"}, "actions.py"),
        ({"actions/mine.py": ""}, "actions/persona_plugin.py"),
        ({"actions.py": "", "actions/mine.py": ""}, "actions.py"),
        ({"actions.py": "", "actions/__init__.py": ""}, "actions/persona_plugin.py"),
        ({"actions/mine.py": f"{IMPORT}\n"}, "actions/mine.py"),
    ],
)
def test_import_is_added_to_module_that_action_server_loads(host, files, importer):
    host.run_init(files)
    assert [path for path in host.path.rglob("*.py") if IMPORT in path.read_text()] == [host.path / importer]


@pytest.mark.parametrize("text", ["#action_endpoint:\n#  url: x\n", "action_endpoint:\nnlg:\n  url: x\n", ""])
def test_unset_action_endpoint_is_set(host, text):
    host.run_init({"endpoints.yml": text})
    assert load_yaml(host, "endpoints.yml")["action_endpoint"] == {"url": "http://127.0.0.1:5055/webhook"}


def test_existing_action_endpoint_is_preserved(host):
    text = "action_endpoint:\n  url: ${ACTIONS}\n"
    changes = host.run_init({"endpoints.yml": text})
    assert host.read_text("endpoints.yml") == text
    assert any("Install persona-engine where that runs" in note for note in changes.notes)


@pytest.mark.parametrize("text", ["language: en\n", "policies: null\n", "policies:\n- name: RulePolicy\n"])
def test_config_with_rule_policy_is_unchanged(host, text):
    host.run_init({"config.yml": text})
    assert host.read_text("config.yml") == text


def test_missing_rule_policy_is_added_without_fallback(host):
    host.run_init({"config.yml": "policies:\n- name: TEDPolicy\n# - name: RulePolicy\n"})
    added = {"name": "RulePolicy", "enable_fallback_prediction": False}
    assert load_yaml(host, "config.yml")["policies"] == [{"name": "TEDPolicy"}, added]


@pytest.mark.parametrize(
    "files",
    [
        {"data/more/rules.yml": FALLBACK_RULE},
        {"data/stories.yml": FALLBACK_RULE.replace("rules", "stories").replace("rule", "story")},
        {"data/responses.yml": "responses:\n  utter_default:\n  - text: Sorry?\n"},
        {"domain.yml": "actions:\n- action_default_fallback\n"},
        {"config.yml": "policies:\n- name: RulePolicy\n  core_fallback_action_name: utter_hi\n"},
        {"config.yml": "pipeline:\n- name: DIETClassifier\n"},
        {"config.yml": "language: no\n"},
    ],
)
def test_host_fallback_handling_is_preserved(host, files):
    host.run_init(files)
    assert "nlu_fallback" not in host.read_text("data/persona_rules.yml")


def test_non_english_bot_gets_note(host):
    assert any("English only" in note for note in host.run_init({"config.yml": "language: de\n"}).notes)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"domain.yml": "slots:\n  persona: {type: text}\n"}, "`persona` is among your slots"),
        ({"domain.yml": "entities: [{persona: {roles: [a]}}]\n"}, "`persona` is among your entities"),
        ({"domain.yml": "intents: [choose_persona]\n"}, "`choose_persona` is among your intents"),
        ({"domain.yml": "actions: [action_persona_greet]\n"}, "`action_persona_greet` is among your actions"),
        ({"domain.yml": None, "domain/a.yml": "actions: [action_persona_answer]\n"}, "a.yml: `action_persona_answer`"),
        ({"data/a.yml": "nlu:\n- intent: persona_list\n"}, "a.yml: `persona_list` is among your intents"),
        ({"domain.yml": "intents:\n\t- a\n"}, "domain.yml:2: This is not valid YAML"),
        ({"domain.yml": "intents: [0x_]\n"}, "domain.yml: This is not valid YAML"),
        ({"domain.yml": "intents: greet\n"}, "`intents` to be a list"),
        ({"domain.yml": "- greet\n"}, "not a Rasa file"),
        ({"domain.yml": "intents: [é]\n".encode("utf-16")}, "Save it as UTF-8"),
        ({"domain.yml": "intents: &all [a]\nentities: *all\n"}, "no anchor"),
        ({"domain.yml": None}, "no domain.yml"),
        ({"config.yml": None}, "no config.yml"),
        ({"config.yml": "policies: []\n", "data/rules.yml": FALLBACK_RULE}, "would also enable the rules"),
        ({"config.yml": "recipe: graph.v1\n"}, "Add one to the graph"),
        ({"endpoints.yml": "a: [\n"}, "endpoints.yml:2"),
        ({"data/persona_rules.yml": "rules: []\n"}, "persona_rules.yml already exists"),
        ({"data/personas/nlu.yml": "nlu: []\n"}, "is read as personas"),
        ({"tests": "a file where the last directory must go"}, "Cannot use"),
    ],
)
def test_error_names_cause_and_changes_nothing(host, files, expected):
    assert expected in host.get_init_error(files)


@pytest.fixture
def unprivileged_host(host, monkeypatch):
    """Root may write any file, so under root this sets the real user id, which `os.access` checks, to nobody's."""
    monkeypatch.chdir(host.path)
    host.path = Path()  # a relative path needs no permission on the parent directories
    host.path.chmod(0o755)
    user_id = os.getuid()
    os.setreuid(user_id or NOBODY_USER_ID, -1)
    yield host
    os.setreuid(user_id, -1)


def test_read_only_domain_is_rejected(unprivileged_host):
    domain = Path("domain.yml")
    domain.chmod(0o444)
    assert "domain.yml is read-only" in unprivileged_host.get_init_error({})
    domain.chmod(0o666)
    assert domain in [change.path for change in unprivileged_host.run_init().files]


def test_failed_write_rolls_back_earlier_files(host):
    """The last file to be written, .gitignore, exceeds the file size limit."""
    original_limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    host.write_files({".gitignore": "#" * 2**20})
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, original_limits[1]))
    try:
        error = host.get_init_error({})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
    assert ".gitignore: File too large" in error


def test_second_run_preserves_admin_edits(host):
    host.run_init()
    edited = host.read_text("domain.yml").replace("- persona_mirror\n", "")
    host.write_files(
        {"domain.yml": edited, "data/persona_nlu.yml": None, "tests/e2e/persona.yml": None, ".gitignore": ""}
    )
    before = host.take_snapshot()
    [note] = initialize_project(host.path).notes
    assert "lacks examples for persona_question." in note
    assert host.take_snapshot() == before


def get_added_examples(host):
    return {block["intent"]: block["examples"] for block in load_yaml(host, "data/persona_nlu.yml")["nlu"]}


def test_generic_examples_are_excluded(host):
    host.run_init()
    questions = get_added_examples(host)["persona_question"]
    assert "- Do you enjoy parties?\n" in questions
    assert "- I worry about things.\n" not in questions
    assert "- Am always prepared.\n" not in questions
    assert "who can I talk to" not in host.read_text("data/persona_nlu.yml")


@pytest.mark.parametrize(
    "files",
    [
        {"data/a.yml": "nlu:\n- intent: book\n  examples: |\n    - Cancel [test](what)!\n    - WHY\n"},
        {"data/a.yml": "nlu:\n- intent: book\n  examples:\n  - text: cancel test\n  - text: why\n"},
        {
            "data/a.json": '{"rasa_nlu_data": {"common_examples": '
            '[{"intent": "book", "text": "cancel test"}, {"intent": "book", "text": "why"}]}}'
        },
    ],
)
def test_near_duplicates_of_host_examples_are_excluded(host, files):
    host.run_init(files)
    examples = get_added_examples(host)
    assert "cancel the test" not in examples["persona_leave_test"]
    assert "- why?\n" not in examples["persona_why"]
    assert "- how come?\n" in examples["persona_why"]
    assert "book" not in examples


def test_host_bot_challenge_intent_gets_paraphrases(host):
    host.run_init({"data/a.yml": "nlu:\n- intent: chitchat/is_bot\n  examples: |\n    - Are you a bot\n"})
    added = get_added_examples(host)["chitchat/is_bot"]
    assert "- are you a real person?\n" in added
    assert "- are you a bot?\n" not in added
