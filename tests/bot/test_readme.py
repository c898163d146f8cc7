"""Runs the README's examples, and checks the links in the docs."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from serving import start_server
from terminal import PERSONA

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def find_code_blocks(language):
    code_blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```$", README)
    assert code_blocks
    return code_blocks


COMMANDS = [shlex.split(line, comments=True) for block in find_code_blocks("sh") for line in block.splitlines()]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The personas and one conversation test of a clone, with the README's persona added."""
    monkeypatch.delenv("PERSONA_DATABASE_URL", raising=False)
    shutil.copytree(ROOT / "data/personas", tmp_path / "data/personas")
    [persona_file] = find_code_blocks("yaml")
    (tmp_path / "data/personas/ada.yml").write_text(persona_file)
    shutil.copy(ROOT / "tests/e2e/why.yml", tmp_path)
    return tmp_path


def test_chat_transcript_matches(open_chat):
    chat = open_chat(ROOT, program="make")
    [transcript] = find_code_blocks("text")
    turns = re.findall(r"Your input -> +(.*)\n(.*)", transcript)
    assert turns
    assert [(message, chat.send_message(message)) for message, _ in turns] == turns


def test_shell_commands_succeed(clone):
    for program, *arguments in COMMANDS:
        assert program == "persona"
        if arguments[0] != "serve":
            result = subprocess.run([PERSONA, *arguments], cwd=clone, capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr
    assert len((clone / "pilot.csv").read_text().splitlines()) == 501
    assert (clone / "mybot/domain.yml").exists()


def test_server_serves_the_script_tag(clone):
    [options] = [options for _, command, *options in COMMANDS if command == "serve"]
    path, name = re.search(r':5005(\S+)" data-persona="(\w+)"', find_code_blocks("html")[0]).groups()
    with start_server(clone, *options) as server:
        assert server.send_request(path).status == server.send_request("/chat").status == 200
        assert server.send_request(f"/personas?name={name}", headers={"Origin": options[-1]}).json["personas"]


def test_python_example_runs(capsys):
    [code] = find_code_blocks("python")
    exec(code, {})
    assert re.match(r"[45] extraversion \w", capsys.readouterr().out)


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "models/README.md"])
def test_relative_links_resolve(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)$", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
