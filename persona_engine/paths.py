"""Locates the shipped files, the active bot project and that project's state directory."""

from pathlib import Path

from platformdirs import user_data_path

from persona_engine.errors import PersonaError

_PACKAGE_DIRECTORY = Path(__file__).parent
_BUNDLE_DIRECTORY = _PACKAGE_DIRECTORY / "_project"

# A wheel bundles the ready-made bot inside the package. A checkout has it at the repository root.
SHIPPED_PROJECT = _BUNDLE_DIRECTORY if _BUNDLE_DIRECTORY.is_dir() else _PACKAGE_DIRECTORY.parent
SHIPPED_MODEL = SHIPPED_PROJECT / "models" / "emulator"
PERSONA_DIRECTORY = Path("data", "personas")


def is_in_project() -> bool:
    """Return whether the working directory is a project, that is, has `data/personas/`."""
    return PERSONA_DIRECTORY.is_dir()


def find_project() -> Path:
    """Return the working directory if it is a project, else the shipped project."""
    return (Path.cwd() if is_in_project() else SHIPPED_PROJECT).resolve()


def is_installed(project: Path) -> bool:
    """Return whether `project` is the copy inside an installed package, which an upgrade replaces."""
    return project.resolve().is_relative_to(_PACKAGE_DIRECTORY.resolve())


def get_state_directory(project: Path) -> Path:
    """Return the directory for `project`'s databases: its root, or the user data directory if it is installed."""
    if not is_installed(project):
        return project.resolve()
    directory = user_data_path("persona-engine", appauthor=False)
    try:
        directory.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise PersonaError(
            f"Cannot create {directory}: {error.strerror}. "
            f"Make it writable, or run from a directory that has {PERSONA_DIRECTORY}."
        ) from error
    return directory
