"""A model's files: those in its directory, and the pretrained encoder that is downloaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError

from persona_engine.errors import PersonaError

CALIBRATION_FILE = "calibration.json"
WEIGHTS_FILE = "weights.safetensors"
GRAPH_FILE = "graph.onnx"
KERNEL_RIDGE_FILE = "kernel_ridge.safetensors"
WORD_PAIRS_FILE = "word_pairs.json"
TRAINED_ON_FILE = "trained_on.txt"  # fingerprints of the training sentences, for the overlap tests

ENCODER_TOKENIZER_FILE = "tokenizer.json"
ENCODER_WEIGHTS_FILE = "model.safetensors"
_ENCODER_FILES = ("config.json", ENCODER_TOKENIZER_FILE, ENCODER_WEIGHTS_FILE)


@contextmanager
def check_model_file(path: Path) -> Iterator[Path]:
    """Yield `path`, and convert a failure to read it into a `PersonaError`."""
    try:
        yield path
    except (OSError, ValueError, SafetensorError) as error:
        raise PersonaError(
            f"The model file {path} cannot be read: {error}. Install the package again, or run `persona train`."
        ) from error


@contextmanager
def check_encoder_files(directory: Path) -> Iterator[None]:
    """Convert a failure to read the downloaded encoder in `directory` into a `PersonaError`."""
    try:
        yield
    except Exception as error:  # tokenizers raises a bare Exception
        raise PersonaError(
            f"The downloaded encoder cannot be read: {error}\nDelete {directory.parents[1]} to download it again."
        ) from error


def fetch_encoder(name: str, revision: str) -> Path:
    """Return the encoder's directory in the Hugging Face cache. Only files that are not cached are downloaded."""
    paths = [_fetch_file(name, file, revision) for file in _ENCODER_FILES]
    return Path(paths[0]).parent


def _fetch_file(name: str, file: str, revision: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(name, file, revision=revision), str):
        return cached
    try:
        return hf_hub_download(name, file, revision=revision)
    except Exception as error:  # the hub client raises its own errors, its HTTP library's and the system's
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PersonaError(
            f"Could not download the encoder {name} from huggingface.co: {cause}\n"
            "It is needed once. Check the connection and the free disk space, then run the command again."
        ) from error
