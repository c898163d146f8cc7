"""Creates and locates the Python 3.10 environment in which Rasa runs.

The environment's directory name is a hash of its requirements, so installations with different pins never share one.
`persona_rasa` is not copied into it: each installation puts its own source on `PYTHONPATH`.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from uv import find_uv_bin

from persona_engine.errors import PersonaError
from persona_engine.paths import SHIPPED_PROJECT

PYTHON_VARIABLE = "PERSONA_RASA_PYTHON"
PROJECT_REQUIREMENTS_NAME = "requirements-rasa.txt"
DISTRIBUTION_DIRECTORY = SHIPPED_PROJECT.resolve() / "bot" / "persona_rasa"
CONSTRAINTS_FILE = DISTRIBUTION_DIRECTORY / "constraints.txt"
EXCLUDES_FILE = DISTRIBUTION_DIRECTORY / "excludes.txt"
PYTHON_VERSION = "3.10"
RASA_VERSION = "3.6.21"

_COMPLETION_MARKER = ".complete"


def require_posix(command: str) -> None:
    if os.name != "posix":
        raise PersonaError(f"persona {command} needs Linux or macOS. On Windows, run it in WSL.")


def ensure_rasa_python(project: Path | None = None) -> Path:
    """Return the interpreter of Rasa's environment, and create that environment if it does not exist.

    `project`, by default the working directory, may add packages in its `requirements-rasa.txt`.
    """
    if host_python := _get_host_python():
        _query_rasa_version(host_python)
        return host_python
    project = (project or Path.cwd()).resolve()
    requirement_files = [DISTRIBUTION_DIRECTORY / "pyproject.toml", *project.glob(PROJECT_REQUIREMENTS_NAME)]
    try:
        directory = _get_environment_directory(requirement_files)
        if not _is_complete(directory):
            _create_environment_once(directory, requirement_files, project)
    except OSError as error:
        raise PersonaError(
            f"Cannot create Rasa's environment: {error}. Make that path accessible, set XDG_DATA_HOME to a writable "
            f"directory, or set {PYTHON_VARIABLE} to a Python {PYTHON_VERSION} that has Rasa."
        ) from error
    return directory / "bin" / "python"


def get_rasa_version() -> str:
    return _query_rasa_version(host_python) if (host_python := _get_host_python()) else RASA_VERSION


def get_rasa_variables() -> dict[str, str]:
    """Return the environment variables that every Python process in Rasa's environment needs."""
    search_path = [str(DISTRIBUTION_DIRECTORY / "src"), os.environ.get("PYTHONPATH")]
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, search_path)),
        "RASA_TELEMETRY_ENABLED": "false",
        "SQLALCHEMY_SILENCE_UBER_WARNING": "1",  # a deprecation notice about Rasa's own code
    }


def _get_host_python() -> Path | None:
    """Return `PERSONA_RASA_PYTHON` as an absolute path. Resolving its symlink would leave the virtual environment."""
    if not (value := os.environ.get(PYTHON_VARIABLE, "").strip()):
        return None
    path = Path(shutil.which(value) or value).expanduser().absolute()
    return path / "bin" / "python" if path.is_dir() else path


@cache
def _query_rasa_version(python: Path) -> str:
    script = "from importlib.metadata import version; print(version('rasa'))"
    try:
        result = subprocess.run([python, "-c", script], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except OSError as error:
        cause = f"cannot be run: {error.strerror}"
    else:
        if (version := result.stdout.strip()).startswith("3.6."):
            return version
        cause = f"has Rasa {version}" if version and not result.returncode else "does not have Rasa"
    raise PersonaError(
        f"{PYTHON_VARIABLE} is {python}, which {cause}. Set it to a Python {PYTHON_VERSION} that has "
        f"rasa=={RASA_VERSION}, or unset it to use the environment that persona setup creates."
    )


def _get_environment_directory(requirement_files: list[Path]) -> Path:
    files = (CONSTRAINTS_FILE, EXCLUDES_FILE, *requirement_files)
    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in files))
    return user_data_path("persona-engine", appauthor=False) / "rasa" / digest.hexdigest()[:16]


def _is_complete(directory: Path) -> bool:
    """`bin/python` is a symlink, which breaks if the base interpreter is uninstalled."""
    return (directory / _COMPLETION_MARKER).exists() and (directory / "bin" / "python").exists()


def _create_environment_once(directory: Path, requirement_files: list[Path], project: Path) -> None:
    """Create the environment under a file lock. The marker is written last, so an interrupted run is repeated."""
    directory.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(directory.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another process to finish installing Rasa.", file=sys.stderr)
        lock.acquire()
    try:
        if not _is_complete(directory):
            _install_packages(directory, requirement_files, project)
            (directory / _COMPLETION_MARKER).touch()
    finally:
        lock.release()


def _install_packages(directory: Path, requirement_files: list[Path], project: Path) -> None:
    print(f"Installing Rasa (about 2 GB) into {directory}. This is needed only once.", file=sys.stderr)
    if directory.exists():
        shutil.rmtree(directory)
    if not _run_uv("venv", "--no-project", "--python", PYTHON_VERSION, directory, working_directory=project):
        raise PersonaError(
            f"Rasa needs Python {PYTHON_VERSION}, which uv could neither find nor download. Check the connection, or "
            f"install it (for example: pyenv install {PYTHON_VERSION}). Then run: persona setup"
        )
    # As constraints, the pins do not install packages that only another platform needs.
    # These two options split their value at spaces, which a URI has none of.
    options = ["--constraints", CONSTRAINTS_FILE.as_uri(), "--excludes", EXCLUDES_FILE.as_uri()]
    options += [f"--requirements={path}" for path in requirement_files]
    if not _run_uv("pip", "install", "--python", directory, "--compile-bytecode", *options, working_directory=project):
        project_hint = "".join(f", and the packages in {path}" for path in requirement_files[1:])
        raise PersonaError(
            f"Rasa could not be installed: see uv's error above. Check the connection and the free disk space"
            f"{project_hint}. Then run: persona setup"
        )
    for header_directory in directory.glob("lib/*/site-packages/tensorflow/include"):
        shutil.rmtree(header_directory)  # 150 MB of C++ headers, needed only to compile custom TensorFlow operations


def _run_uv(*arguments: object, working_directory: Path) -> bool:
    """Run uv with its progress on standard error, and return whether it succeeded."""
    # pyenv's shims hide every interpreter except the selected one.
    pyenv_root = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    search_path = [*os.get_exec_path(), *map(str, pyenv_root.glob(f"versions/{PYTHON_VERSION}.*/bin"))]
    result = subprocess.run(
        [find_uv_bin(), *map(str, arguments)],
        cwd=working_directory,
        env={**os.environ, "PATH": os.pathsep.join(search_path)},
        stdin=subprocess.DEVNULL,
    )
    return result.returncode == 0
