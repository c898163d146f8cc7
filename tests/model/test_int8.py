import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from huggingface_hub.constants import HF_HUB_CACHE

from persona_engine import Engine, PersonaError
from persona_engine.model import files
from persona_engine.model.calibration import Calibration
from persona_engine.model.int8 import Int8Network
from persona_engine.model.network import Network
from persona_engine.model.predictor import ItemPredictor
from persona_engine.model.prepare import Int8Cache, select_device
from persona_engine.paths import SHIPPED_MODEL
from persona_engine.training.datasets.model_written import read_evaluation_rewordings, read_evaluation_table
from persona_engine.training.evaluation.kinds import list_reply_kinds
from persona_engine.training.evaluation.rewordings import compute_chat_answers

QUESTIONS = [
    *(rewording.text for rewording in read_evaluation_rewordings("dev")),
    *(row["text"] for row in read_evaluation_table("dev", "scope")),
][::4]
MESSAGES = [row["text"] for row in read_evaluation_table("dev", "messages")][::3]
PREDICT_TRAIT = (
    "from persona_engine import Engine; print(Engine.load(device='cpu').predict_items(['Are you tidy?'])[0].item.trait)"
)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")


@pytest.fixture(scope="module")
def build():
    return Int8Cache(SHIPPED_MODEL).ensure_build()


@pytest.fixture
def empty_cache(build, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", HF_HUB_CACHE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Int8Cache(SHIPPED_MODEL)


def start_first_run():
    return subprocess.Popen([sys.executable, "-c", PREDICT_TRAIT], stdout=subprocess.PIPE, text=True)


def create_predictor(engine, network):
    return ItemPredictor(network, engine.predictor.corrector, engine.predictor.calibration)


def test_int8_agrees_with_torch_on_default_device(build, engine):
    """With a GPU this tests CUDA in float16. Without one, the same torch code runs on the CPU."""
    int8, reference = (
        Engine(create_predictor(engine, network), engine.speller, engine.model_directory)
        for network in (Int8Network(build), Network.from_directory(SHIPPED_MODEL, select_device()))
    )
    assert (compute_chat_answers(int8, QUESTIONS) == compute_chat_answers(reference, QUESTIONS)).mean() > 0.99
    assert (
        np.mean(
            [a == b for a, b in zip(*(list_reply_kinds(each, MESSAGES) for each in (int8, reference)), strict=True)]
        )
        > 0.99
    )


def test_prediction_is_independent_of_batch_and_cache(engine):
    def to_array(predictions):
        return np.array(
            [[*each.item.weights, *each.item.thresholds, *each.label_probabilities.flat] for each in predictions]
        )

    batched = create_predictor(engine, engine.predictor.network).predict_items(QUESTIONS)
    predictor = create_predictor(engine, engine.predictor.network)
    single = [predictor.predict_items([question])[0] for question in QUESTIONS]
    assert np.allclose(to_array(single), to_array(batched), rtol=0, atol=1e-9)
    assert np.array_equal(to_array(predictor.predict_items(QUESTIONS)), to_array(single))


@linux_only
def test_processor_without_vnni_gives_same_output(build):
    """valgrind emulates such a processor."""
    code = (
        "import sys; from persona_engine.model.int8 import Int8Network; "
        "print(*Int8Network(sys.argv[1]).compute_outputs(['i enjoy loud parties']).regression[0])"
    )
    command = ["valgrind", "--quiet", "--tool=none", sys.executable, "-c", code, build]
    output = subprocess.check_output(command, env={**os.environ, "OMP_NUM_THREADS": "1"})
    expected = Int8Network(build).compute_outputs(["i enjoy loud parties"]).regression[0]
    assert np.array(output.split(), dtype=float) == pytest.approx(expected, abs=0.03)


@linux_only
def test_building_and_answering_on_cpu_import_no_torch(empty_cache):
    code = f"{PREDICT_TRAIT}; import sys; print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert words[0] == "conscientiousness"
    assert empty_cache.find_build()
    assert {"torch", "transformers", "spacy"}.isdisjoint(words)


@linux_only
def test_corrupt_build_is_rebuilt(build, empty_cache):
    empty_cache.directory.mkdir(parents=True)
    copy = shutil.copyfile(build, empty_cache.directory / build.name)
    assert empty_cache.find_build() == copy
    with copy.open("r+b") as file:
        file.seek(100_000_000)
        file.write(b"a bad disk block")
    assert empty_cache.find_build() is None
    assert empty_cache.ensure_build().read_bytes() == build.read_bytes()


@linux_only
def test_concurrent_first_runs_recover_from_killed_build(empty_cache):
    with start_first_run() as killed:
        while not (empty_cache.directory / "build.part").exists():
            assert killed.poll() is None
            time.sleep(0.001)
        killed.kill()
    assert empty_cache.find_build() is None

    runs = [start_first_run(), start_first_run()]
    assert [run.communicate()[0] for run in runs] == ["conscientiousness\n"] * 2
    assert empty_cache.find_build()
    assert not list(empty_cache.directory.glob("*.part"))


@linux_only
def test_unwritable_cache_error_names_remedy(empty_cache, tmp_path):
    (tmp_path / "cache").write_text("a file in place of the directory")
    with pytest.raises(PersonaError, match=r"(?s)Not a directory.*XDG_CACHE_HOME"):
        empty_cache.ensure_build()


@linux_only
def test_corrupt_download_error_names_remedy(empty_cache, tmp_path, monkeypatch):
    calibration = Calibration.from_directory(SHIPPED_MODEL)
    download = tmp_path / "hub" / f"models--{calibration.encoder.replace('/', '--')}"
    snapshot = download / "snapshots" / calibration.encoder_revision
    snapshot.mkdir(parents=True)
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (snapshot / name).write_text("{")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(PersonaError, match=f"Delete {download}"):
        empty_cache.ensure_build()


@pytest.mark.parametrize(
    "name",
    [files.CALIBRATION_FILE, files.KERNEL_RIDGE_FILE, files.WORD_PAIRS_FILE, files.WEIGHTS_FILE, files.GRAPH_FILE],
)
def test_truncated_model_file_is_named(tmp_path, name):
    model = shutil.copytree(SHIPPED_MODEL, tmp_path / "model")
    os.truncate(model / name, 100)
    with pytest.raises(PersonaError, match=f"{name} cannot be read"):
        Engine.load(model, "cpu")
