"""Exports a trained network as an int8 ONNX graph without its large weights, which `model.assembly` recomputes.

Activations are scaled token by token. With one scale a tensor, as in the stock quantizers, the encoder's few outlier
activations would cost the others their precision, and an answer would depend on its batch.
"""

import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, override

import onnx
import torch
from safetensors import safe_open
from torch import nn

from persona_engine.ipip50 import IPIP50
from persona_engine.model.assembly import RECIPES_KEY
from persona_engine.model.deberta import list_checkpoint_names
from persona_engine.model.files import ENCODER_WEIGHTS_FILE, GRAPH_FILE, WEIGHTS_FILE
from persona_engine.model.int8 import PADDING_KEY, TOKENS_INPUT
from persona_engine.model.network import Encoder, Network
from persona_engine.model.weights import compute_row_scales, quantize_rows

_GELU_OFFSET = 0.17  # the magnitude of GELU's minimum


def export_graph(model_directory: Path) -> None:
    """Write the graph file of the trained model in `model_directory`."""
    network, path = Network.from_directory(model_directory, "cpu"), model_directory / GRAPH_FILE
    tokenizer = network.encoder.tokenizer
    _quantize_encoder(network.encoder, [item.text for item in IPIP50])
    network.heads.double()  # in float32, their rounding varies with the batch size
    torch.onnx.export(
        network,
        (torch.tensor(tokenizer.pad_sequences(tokenizer.encode_texts(["a sentence", "and a longer one"]), 8)),),
        path,
        input_names=[TOKENS_INPUT],
        dynamic_axes={TOKENS_INPUT: {0: "sentences", 1: "length"}},
        opset_version=17,
        do_constant_folding=False,  # initializers keep their parameter names; ONNX Runtime folds them on loading
        dynamo=False,
    )
    model = onnx.load(path)
    recipes = _list_recipes(network, model_directory, {tensor.name for tensor in model.graph.initializer})
    for tensor in model.graph.initializer:
        if tensor.name in recipes:
            tensor.ClearField("raw_data")
    onnx.helper.set_model_props(model, {RECIPES_KEY: json.dumps(recipes), PADDING_KEY: str(tokenizer.padding_id)})
    onnx.save(model, path)


def _list_recipes(network: Network, model_directory: Path, names: Collection[str]) -> dict[str, list[str]]:
    """Map each initializer that can be recomputed to its keys in the encoder checkpoint: none for a stored weight."""
    with safe_open(model_directory / WEIGHTS_FILE, "np") as stored:
        recipes: dict[str, list[str]] = {name: [] for name in sorted(set(stored.keys()).intersection(names))}
    with safe_open(network.encoder.directory / ENCODER_WEIGHTS_FILE, "np") as checkpoint:
        prefix = f"{network.encoder.transformer.base_model_prefix}."
        keys = {key.removeprefix(prefix): key for key in checkpoint.keys()}  # noqa: SIM118
    for name in sorted(names):
        if name.endswith((".integers", "word_embeddings.weight")):
            parameter = name.removeprefix("encoder.transformer.").replace(".integers", ".weight")
            recipes[name] = [keys[part] for part in list_checkpoint_names(parameter)]
    return recipes


def _quantize_encoder(encoder: Encoder, samples: Sequence[str]) -> None:
    """`samples` are run to find the outlier inputs of each dense layer."""
    layers = {name: layer for name, layer in encoder.named_modules() if isinstance(layer, nn.Linear)}
    peaks = {layer: torch.zeros(layer.in_features) for layer in layers.values()}

    def record_peaks(layer: Any, inputs: Any) -> None:
        peaks[layer] = peaks[layer].maximum(inputs[0].abs().flatten(0, -2).amax(dim=0))

    for layer in layers.values():
        layer.register_forward_pre_hook(record_peaks)
    encoder.embed_texts(samples)
    for name, layer in layers.items():
        follows_gelu = layer.in_features != encoder.width
        encoder.set_submodule(name, _UnsignedLinear(layer) if follows_gelu else _SignedLinear(layer, peaks[layer]))
    # The embedding table is most of a small encoder.
    encoder.transformer.get_input_embeddings().half().register_forward_hook(lambda _, __, vectors: vectors.float())


class _Int8Linear(nn.Module):
    """`model.assembly` finds these buffers by name."""

    integers: torch.Tensor  # inputs x outputs
    output_scales: torch.Tensor

    def __init__(self, weight: torch.Tensor) -> None:
        super().__init__()
        scales = compute_row_scales(weight.numpy())
        self.register_buffer("integers", torch.from_numpy(quantize_rows(weight.numpy(), scales).T.copy()))
        self.register_buffer("output_scales", torch.from_numpy(scales.flatten()))


class _SignedLinear(_Int8Linear):
    """For hidden states, which have either sign and outliers at the same indices in every sentence."""

    smoothing: torch.Tensor

    def __init__(self, layer: nn.Linear, peaks: torch.Tensor) -> None:
        # As in SmoothQuant, the weights take half of an outlier input's magnitude.
        smoothing = 2 ** (-(peaks / peaks.median()).clamp(min=1).log2().round() / 2)
        super().__init__(layer.weight.data / smoothing)
        self.register_buffer("smoothing", smoothing)
        self.bias = layer.bias

    @override
    def forward(self, values: torch.Tensor) -> torch.Tensor:
        values = values * self.smoothing
        peaks = values.abs().amax(dim=-1, keepdim=True)
        return _Int8Product.apply(values / peaks, self.integers, self.output_scales, 128) * peaks + self.bias


class _UnsignedLinear(_Int8Linear):
    """For GELU's outputs, which are shifted above zero so as to use all 255 quantization levels."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__(layer.weight.data)
        self._shifted_bias = layer.bias.data - _GELU_OFFSET * self.integers.sum(dim=0) * self.output_scales

    @override
    def forward(self, values: torch.Tensor) -> torch.Tensor:
        values = values + _GELU_OFFSET
        peaks = values.amax(dim=-1, keepdim=True)
        return _Int8Product.apply(values / peaks, self.integers, self.output_scales, 0) * peaks + self._shifted_bias


class _Int8Product(torch.autograd.Function):
    """Quantizes `values`, at most 1 in magnitude, to uint8 around `zero_point`, and multiplies them by `weights`."""

    @staticmethod
    @override
    def forward(_: Any, values: torch.Tensor, weights: torch.Tensor, scales: torch.Tensor, zero_point: int) -> Any:
        return (values * (255 - zero_point)).round() / (255 - zero_point) @ weights.float() * scales

    @staticmethod
    def symbolic(graph: Any, values: Any, weights: Any, scales: Any, zero_point: int) -> Any:
        step = graph.op("Constant", value_t=torch.tensor(1 / (255 - zero_point)))
        zero = graph.op("Constant", value_t=torch.tensor(zero_point, dtype=torch.uint8))
        integers = graph.op("QuantizeLinear", values, step, zero)
        # This input is optional, but without it the runtime aborts on a processor that lacks VNNI.
        weights_zero = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        product = graph.op("com.microsoft::MatMulIntegerToFloat", integers, weights, step, scales, zero, weights_zero)
        return product.setType(values.type().with_sizes([None, None, scales.type().sizes()[0]]))
