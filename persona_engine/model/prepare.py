"""Locates the model, selects a device, and caches the model's int8 build."""

import ctypes
import hashlib
import os
import sys
import zlib
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from persona_engine.errors import PersonaError
from persona_engine.model.calibration import Calibration
from persona_engine.model.files import GRAPH_FILE, WEIGHTS_FILE, check_model_file, fetch_encoder
from persona_engine.paths import SHIPPED_MODEL

_BUILD_VERSION = 7  # increment it with any change to the output of `assemble_model`
_MAX_CACHED_BUILDS = 3
_CHUNK_BYTES = 1 << 20


def get_model_directory(named: Path | str | None = None) -> Path:
    return Path(named or os.environ.get("PERSONA_MODEL") or SHIPPED_MODEL)


def prepare_model() -> None:
    """Download and build now what the first load would, so that later loads need no network."""
    if select_device() == "cpu":
        Int8Cache(get_model_directory()).ensure_build()
    else:
        calibration = Calibration.from_directory(get_model_directory())
        fetch_encoder(calibration.encoder, calibration.encoder_revision)


def select_device() -> str:
    """Return "cuda" if there is a usable GPU and the `gpu` extra is installed, else "cpu"."""
    # Checked first, because importing torch takes seconds.
    if not has_nvidia_driver():
        return "cpu"
    if not has_modules("torch", "transformers"):
        _suggest_gpu_extra()
        return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True


def has_modules(*names: str) -> bool:
    return all(map(find_spec, names))


def _suggest_gpu_extra() -> None:
    """Print the suggestion once for each user. A marker file in the cache records that."""
    with suppress(OSError):
        _get_cache_directory().mkdir(parents=True, exist_ok=True)
        (_get_cache_directory() / "gpu-extra-suggested").touch(exist_ok=False)
        print(
            "Answering on the CPU. To use the NVIDIA GPU, install this package with its `gpu` extra.", file=sys.stderr
        )


class Int8Cache:
    """A model's int8 build in the user cache. The file name holds the model's fingerprint and the file's checksum."""

    def __init__(self, model_directory: Path) -> None:
        self.directory = _get_cache_directory() / "int8"
        self._model_directory = model_directory
        revision = Calibration.from_directory(model_directory).encoder_revision
        checksums = [_compute_checksum(model_directory / name) for name in (WEIGHTS_FILE, GRAPH_FILE)]
        self._fingerprint = hashlib.sha256(f"{_BUILD_VERSION} {revision} {checksums}".encode()).hexdigest()[:16]

    def find_build(self) -> Path | None:
        """A corrupt file would load and give wrong answers, so it counts as missing."""
        files = self.directory.glob(f"{self._fingerprint}-*.onnx")
        return next((file for file in files if file == self._get_path(_compute_checksum(file))), None)

    def ensure_build(self) -> Path:
        if file := self.find_build():
            return file
        from filelock import FileLock

        try:
            self.directory.mkdir(parents=True, exist_ok=True)
            with FileLock(self.directory / "build.lock"):
                return self.find_build() or self._write_build()  # another process may have built it meanwhile
        except OSError as error:
            raise PersonaError(
                f"Could not prepare the model: {error.strerror}.\nIt needs 200 MB in {self.directory}. "
                "Free that space, or set XDG_CACHE_HOME to a writable directory, then run the command again."
            ) from error

    def _write_build(self) -> Path:
        from persona_engine.model.assembly import assemble_model

        print("Preparing the model. This is done once.", file=sys.stderr)
        content, partial = assemble_model(self._model_directory), self.directory / "build.part"
        try:
            partial.write_bytes(content)
            file = partial.replace(self._get_path(zlib.crc32(content)))
        finally:
            partial.unlink(missing_ok=True)
        for stale in sorted(self.directory.glob("*.onnx"), key=lambda path: path.stat().st_mtime)[:-_MAX_CACHED_BUILDS]:
            stale.unlink()
        return file

    def _get_path(self, checksum: int) -> Path:
        return self.directory / f"{self._fingerprint}-{checksum:08x}.onnx"


def _get_cache_directory() -> Path:
    return user_cache_path("persona-engine", appauthor=False)


def _compute_checksum(path: Path) -> int:
    checksum = 0
    with check_model_file(path), path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
