"""Assembles the int8 model with numpy, from a model's graph, its trained changes and the downloaded encoder.

`training.export` writes the graph without its large initializers. The graph's `recipes` metadata maps each one's name
to the keys of the encoder checkpoint that it is computed from, and an initializer with no keys is a stored weight.
"""

import json
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper
from safetensors import safe_open
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from persona_engine.model.calibration import Calibration
from persona_engine.model.files import (
    ENCODER_TOKENIZER_FILE,
    ENCODER_WEIGHTS_FILE,
    GRAPH_FILE,
    WEIGHTS_FILE,
    check_encoder_files,
    check_model_file,
    fetch_encoder,
)
from persona_engine.model.int8 import TOKENIZER_KEY
from persona_engine.model.weights import Weights, quantize_rows, unpack_weight

RECIPES_KEY = "recipes"


def assemble_model(model_directory: Path) -> bytes:
    """Return the complete ONNX model, with the tokenizer in its metadata."""
    calibration = Calibration.from_directory(model_directory)
    with check_model_file(model_directory / WEIGHTS_FILE) as file:
        stored = load_file(file)
    model = _load_graph(model_directory / GRAPH_FILE)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    recipes: dict[str, list[str]] = json.loads(metadata.pop(RECIPES_KEY))
    initializers = {tensor.name: tensor for tensor in model.graph.initializer}
    constants = {name: numpy_helper.to_array(tensor) for name, tensor in initializers.items() if name not in recipes}

    encoder_directory = fetch_encoder(calibration.encoder, calibration.encoder_revision)
    with (
        check_encoder_files(encoder_directory),
        safe_open(encoder_directory / ENCODER_WEIGHTS_FILE, "np") as checkpoint,
    ):
        metadata[TOKENIZER_KEY] = Tokenizer.from_file(str(encoder_directory / ENCODER_TOKENIZER_FILE)).to_str()
        for name, keys in recipes.items():
            value = np.concatenate([checkpoint.get_tensor(key) for key in keys]) if keys else stored[name]
            if name.endswith(".integers"):
                value = _quantize_layer(name.removesuffix(".integers"), value, stored, constants)
            dtype = helper.tensor_dtype_to_np_dtype(initializers[name].data_type)
            initializers[name].raw_data = value.astype(dtype).tobytes()
    helper.set_model_props(model, metadata)
    return model.SerializeToString()


def _load_graph(path: Path) -> onnx.ModelProto:
    with check_model_file(path):
        try:
            return onnx.load(path)
        except DecodeError as error:
            raise ValueError(error) from error


def _quantize_layer(layer: str, pretrained: np.ndarray, stored: Weights, constants: Weights) -> np.ndarray:
    """Return the trained matrix of `layer` in int8, as inputs x outputs, on the scales that the graph holds."""
    weight = unpack_weight(stored, f"{layer}.weight", pretrained) / constants.get(f"{layer}.smoothing", 1)
    return quantize_rows(weight, constants[f"{layer}.output_scales"][:, None]).T
