"""Locates the Rasa project, and builds its model atomically whenever the model's inputs change."""

import gzip
import hashlib
import json
import os
import shutil
import tarfile
import zlib
from io import BytesIO
from pathlib import Path

from platformdirs import user_cache_path
from rich.console import Console

from persona_engine.errors import PersonaError
from persona_engine.launcher.process import ManagedProcess, create_run_directory
from persona_engine.launcher.rasa_environment import ensure_rasa_python, get_rasa_variables, get_rasa_version
from persona_engine.paths import PERSONA_DIRECTORY, SHIPPED_PROJECT, find_project, is_installed


def find_rasa_project() -> Path:
    """Return the current project if it has a Rasa bot, else the ready-made bot."""
    project = find_project()
    has_actions = (project / "actions").is_dir() or (project / "actions.py").exists()
    has_bot = has_actions and (project / "config.yml").exists() and find_domain(project)
    return project if has_bot else SHIPPED_PROJECT.resolve()


def find_domain(project: Path) -> Path | None:
    return next((path for name in ("domain.yml", "domain.yaml", "domain") if (path := project / name).exists()), None)


def list_domain_files(project: Path) -> list[Path]:
    if (domain := find_domain(project)) is None:
        raise PersonaError(f"{project} has no domain.yml and no domain directory. To write a bot there: persona init")
    return sorted(domain.rglob("*.y*ml")) if domain.is_dir() else [domain]


def list_training_files(project: Path) -> list[Path]:
    files = (path for path in (project / "data").rglob("*") if path.suffix in (".yml", ".yaml", ".json"))
    return sorted(path for path in files if not path.is_relative_to(project / PERSONA_DIRECTORY))


def ensure_rasa_model(project: Path) -> Path:
    """Return the path of `project`'s model. Create Rasa's environment and build the model first if needed."""
    ensure_rasa_python(project)  # before the spinner, which would garble uv's progress
    model = get_model_path(project)
    if not is_valid_archive(model):
        console = Console(stderr=True, highlight=False)
        with console.status("Building Rasa's model, which is needed only once"):
            build_model(project, model)
        console.print("Built Rasa's model.")
    return model


def get_model_path(project: Path) -> Path:
    """Return the model's path, whose file name contains a hash of `project`'s current inputs."""
    digest = hashlib.sha256(f"serving {get_rasa_version()}".encode())
    for path in [project / "config.yml", *list_domain_files(project), *list_training_files(project)]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    directory = user_cache_path("persona-engine", appauthor=False) if is_installed(project) else project / "models"
    return directory / f"persona-{digest.hexdigest()[:16]}.tar.gz"


def is_valid_archive(model: Path) -> bool:
    """Return whether `model` exists and passes its gzip checksum."""
    try:
        with gzip.open(model) as archive:
            return archive.seek(0, os.SEEK_END) > 0
    except OSError, EOFError, zlib.error:
        return False


def build_model(project: Path, model: Path) -> None:
    with create_run_directory() as run_directory:
        # Rasa writes its defaults into the configuration file, which would change the model's hash.
        config_file = shutil.copyfile(project / "config.yml", run_directory / "config.yml")
        command = [
            *(ensure_rasa_python(project), "-m", "persona_rasa.cli", "train", "--config", config_file),
            *("--domain", find_domain(project), "--data", *list_training_files(project)),
            *("--out", run_directory, "--fixed-model-name", "model"),
        ]
        training = ManagedProcess(
            "Rasa's training",
            command,
            {},
            log_file=run_directory / "train.log",
            working_directory=project,
            environment={**get_rasa_variables(), "RASA_CACHE_DIRECTORY": str(run_directory / "cache")},
        )
        try:
            training.process.wait()
        finally:
            training.stop_process()
        trained_model = run_directory / "model.tar.gz"
        if training.process.returncode or not trained_model.exists():
            raise training.create_exit_error()
        _publish_model(trained_model, model)
    # Installations share the cache directory, and their models may differ.
    if not is_installed(project):
        for stale_model in set(model.parent.glob(f"persona-{'[0-9a-f]' * 16}.tar.gz")) - {model}:
            stale_model.unlink(missing_ok=True)


def _publish_model(trained_model: Path, model: Path) -> None:
    partial_file = model.with_name(f".{model.name}.{os.getpid()}.part")
    try:
        model.parent.mkdir(parents=True, exist_ok=True)
        try:
            _copy_without_training_graph(trained_model, partial_file)
            partial_file.replace(model)
        finally:
            partial_file.unlink(missing_ok=True)
    except OSError as error:
        raise PersonaError(
            f"Cannot write Rasa's model to {model.parent}: {error.strerror}. Free some space, or make it writable."
        ) from error


def _copy_without_training_graph(source: Path, target: Path) -> None:
    """When Rasa loads a model, it imports every class in the training graph, and with them TensorFlow."""
    with tarfile.open(source) as original, tarfile.open(target, "w:gz", compresslevel=1) as copy:
        for member in original:
            content = original.extractfile(member)
            if content and member.name == "metadata.json":
                metadata = json.dumps(json.load(content) | {"train_schema": {"nodes": {}}}).encode()
                content, member.size = BytesIO(metadata), len(metadata)
            copy.addfile(member, content)
