"""The wheel, installed without extras into a new environment outside the checkout."""

import ast
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pexpect
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from persona_engine.launcher.rasa_environment import ensure_rasa_python

ROOT = Path(__file__).parents[2]


def list_files(directory):
    return {path.relative_to(directory) for path in directory.rglob("*") if path.is_file() and path.suffix != ".pyc"}


def measure_size(directory):
    return sum(path.lstat().st_size for path in directory.rglob("*"))


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    subprocess.run([find_uv_bin(), "build", "-q", "--wheel", "-p", sys.executable, "-o", directory, ROOT], check=True)
    return next(directory.glob("*.whl"))


@pytest.fixture(scope="module")
def environment(wheel):
    directory = wheel.parent / "venv"
    subprocess.run([find_uv_bin(), "venv", "-q", "--no-project", "-p", sys.executable, directory], check=True)
    options = ["-q", "-p", directory, "--constraints", (ROOT / "constraints.txt").as_uri()]
    subprocess.run([find_uv_bin(), "pip", "install", *options, wheel], check=True)
    return directory


@pytest.fixture(scope="module")
def package(environment):
    return next(environment.glob("lib/*/site-packages/persona_engine"))


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    """A new user, who shares only the downloaded encoder and Rasa's environment."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "PERSONA_"))}
    shared = {"HF_HUB_CACHE": HF_HUB_CACHE, "PERSONA_RASA_PYTHON": str(ensure_rasa_python())}
    return inherited | shared | {"HOME": str(tmp_path_factory.mktemp("home"))}


@pytest.fixture
def run_persona(environment, variables, tmp_path):
    return lambda *arguments: subprocess.run(
        [environment / "bin/persona", *arguments], cwd=tmp_path, env=variables, capture_output=True, text=True
    )


def test_wheel_has_one_package(wheel):
    with zipfile.ZipFile(wheel) as archive:
        top_level = {name.partition("/")[0] for name in archive.namelist()}
    assert {name for name in top_level if not name.endswith(".dist-info")} == {"persona_engine"}


@pytest.mark.parametrize(
    "directory",
    [
        "actions",
        "bot/persona_rasa/src",
        "bot/widget",
        "data/personas",
        "data/training",
        "data/evaluation",
        "models/emulator",
    ],
)
def test_wheel_bundles_project(package, directory):
    assert list_files(package / "_project" / directory) == list_files(ROOT / directory) != set()


def test_editable_install_has_no_bundle():
    assert not [path for entry in sys.path for path in Path(entry).glob("persona_engine/_project")]


def test_imported_libraries_are_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["train"]]
    declared = {canonicalize_name(re.match(r"[\w.-]+", requirement)[0]) for requirement in requirements}
    imported = set()
    for path in (ROOT / "persona_engine").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    # Only pytest itself imports the module that imports pytest.
    third_party = imported - sys.stdlib_module_names - {"persona_engine", "pytest"}
    distributions = packages_distributions()
    assert {name for name in third_party if declared.isdisjoint(map(canonicalize_name, distributions[name]))} == set()


def test_environments_are_within_size_limits(environment, package):
    assert not (package.parent / "torch").exists()
    assert measure_size(environment) <= 700e6
    assert measure_size(environment) + measure_size(ensure_rasa_python().parents[1]) <= 3e9


def test_ask_builds_model_without_torch(run_persona):
    assert re.match(r"(Slightly a|A)gree\.", run_persona("ask", "Mira", "I am the life of the party.").stdout)


def test_init_writes_project(run_persona, tmp_path):
    assert run_persona("init", "mybot").returncode == 0
    assert (tmp_path / "mybot/domain.yml").is_file()


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_missing_train_extra_is_named(run_persona, command):
    result = run_persona(command)
    assert result.returncode == 1
    assert "`train` extra" in result.stderr


def test_gpu_extra_is_suggested_once(environment, variables, tmp_path):
    code = (
        "from persona_engine.model import prepare; prepare.has_nvidia_driver = lambda: True; "
        "print(prepare.select_device())"
    )
    first, second = (
        subprocess.run(
            [environment / "bin/python", "-c", code], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "cpu\n"
    assert "`gpu` extra" in first.stderr
    assert second.stderr == ""


def test_chat_in_empty_directory_writes_only_to_user_directories(environment, package, variables, tmp_path):
    before = list_files(package)
    with pexpect.spawn(
        str(environment / "bin/persona"), ["chat"], cwd=tmp_path, env=variables, timeout=600
    ) as terminal:
        terminal.expect_exact("Your input ->")
        terminal.send("I am the life of the party.\r")
        terminal.expect(r"[Aa]gree\.")
        terminal.expect_exact("Your input ->")
        terminal.send("/stop\r")
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0
    assert list_files(package) == before
    assert not list(tmp_path.iterdir())
    home = Path(variables["HOME"])
    assert list(home.rglob("persona-*.tar.gz"))
    assert list(home.rglob("personas.db"))
