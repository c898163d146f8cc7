"""The encoder and its heads in torch, for training and for GPUs. The CPU's int8 graph is exported from it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self, override

import numpy as np
import torch
import transformers
from safetensors.numpy import load_file
from torch import nn

from persona_engine.language.sentence_form import SentenceForm
from persona_engine.model.batching import BatchTokenizer, get_batch_size
from persona_engine.model.calibration import Calibration
from persona_engine.model.deberta import replace_attention
from persona_engine.model.files import (
    ENCODER_TOKENIZER_FILE,
    WEIGHTS_FILE,
    check_encoder_files,
    check_model_file,
    fetch_encoder,
)
from persona_engine.model.outputs import MESSAGE_LABELS, POLE_OF_WORDING, POLES, TOPICS, WORDINGS, Outputs
from persona_engine.model.weights import unpack_weight
from persona_engine.persona import FACETS, TRAITS

_HIDDEN_UNITS = 384
_LABEL_HIDDEN_UNITS = 256
_PROPOSITION_WIDTH = 96


class Encoder(nn.Module):
    """A BERT-family encoder with mean pooling."""

    def __init__(self, directory: Path, layer_count: int | None = None) -> None:
        super().__init__()
        # Otherwise each load draws a progress bar and reports the unused pretrained heads.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.directory = directory
        with check_encoder_files(directory):
            self.transformer = transformers.AutoModel.from_pretrained(directory)
            tokenizer_json = (directory / ENCODER_TOKENIZER_FILE).read_text("utf-8")
            self.tokenizer = BatchTokenizer(tokenizer_json, self.transformer.config.pad_token_id)
        self.transformer.encoder.layer = self.transformer.encoder.layer[:layer_count]
        if self.transformer.config.model_type == "deberta-v2":
            replace_attention(self.transformer)
        self.transformer.pooler = None
        self.width: int = self.transformer.config.hidden_size

    @override
    def forward(self, tokens: torch.Tensor, dtype: torch.dtype = torch.float32) -> torch.Tensor:
        mask = (tokens != self.tokenizer.padding_id).long()
        vectors = self.transformer(input_ids=tokens, attention_mask=mask).last_hidden_state.to(dtype)
        return (vectors * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        device = self.transformer.device
        return self.tokenizer.run_batches(lambda ids: [self(torch.tensor(ids, device=device)).cpu().numpy()], texts)[0]


class Gelu(nn.Module):
    """Always computes in float32, because ONNX Runtime has no float64 GELU."""

    @override
    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return nn.functional.gelu(values.float()).to(values.dtype)


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.hidden = nn.Sequential(nn.Linear(width, _HIDDEN_UNITS), Gelu(), nn.Dropout(0.1))
        self._sizes = [len(WORDINGS), 1, len(POLES), 1, len(TRAITS), len(TOPICS), len(FACETS)]
        self.output = nn.Linear(width + _HIDDEN_UNITS, sum(self._sizes))
        nn.init.zeros_(self.output.weight)
        self.proposition = nn.Linear(width, 2 * _PROPOSITION_WIDTH)
        # The form enters after the encoder, so that all forms of a question share one pass and one item.
        self.label_hidden = nn.Linear(width, _LABEL_HIDDEN_UNITS)
        self.form_biases = nn.Parameter(torch.randn(len(SentenceForm), _LABEL_HIDDEN_UNITS) / 2)
        self.label_output = nn.Sequential(Gelu(), nn.Dropout(0.1), nn.Linear(_LABEL_HIDDEN_UNITS, len(MESSAGE_LABELS)))

    @override
    def forward(self, embeddings: torch.Tensor) -> Outputs[torch.Tensor]:
        features = self.norm(embeddings)
        outputs = self.output(torch.cat([features, self.hidden(features)], dim=1)) / 4
        wording, is_rewording, pole, mean, slopes, topic, facet = outputs.split(self._sizes, dim=1)
        proposition = self.proposition(features).reshape(-1, 2, _PROPOSITION_WIDTH)
        return Outputs(
            label=self.label_output(self.label_hidden(features)[:, None] / 2 + self.form_biases),
            topic=topic,
            facet=facet,
            is_rewording=is_rewording[:, 0],
            # A rewording's polarity also uses the pole logit, which every item of the trait helps to train.
            wording=wording + pole[:, POLE_OF_WORDING],
            pole=pole,
            regression=torch.cat([3 + mean, slopes], dim=1),
            proposition=proposition / (proposition * proposition).sum(dim=2, keepdim=True).sqrt(),
            embedding=embeddings,
        )


class Network(nn.Module):
    def __init__(self, calibration: Calibration) -> None:
        """Load the pretrained encoder that `calibration` names, and add untrained heads."""
        super().__init__()
        directory = fetch_encoder(calibration.encoder, calibration.encoder_revision)
        self.encoder = Encoder(directory, calibration.encoder_layers)
        self.heads = Heads(self.encoder.width)

    @classmethod
    def from_directory(cls, model_directory: Path, device: str) -> Self:
        """Load a trained network for inference. On CUDA, its encoder is in float16."""
        calibration = Calibration.from_directory(model_directory)
        with check_model_file(model_directory / WEIGHTS_FILE) as file:
            stored = load_file(file)
        network = cls(calibration).requires_grad_(False).eval()
        network.heads.load_state_dict(
            {name: torch.tensor(stored[f"heads.{name}"]) for name in network.heads.state_dict()}
        )
        for name, parameter in network.encoder.named_parameters(prefix="encoder"):
            parameter.data = torch.from_numpy(unpack_weight(stored, name, parameter.numpy()))
        if torch.device(device).type == "cuda":
            network.encoder.half()
        return network.to(device)

    @override
    def forward(self, tokens: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(self.heads(self.encoder(tokens, self.heads.output.weight.dtype)))

    def compute_outputs(self, texts: Sequence[str]) -> Outputs[np.ndarray]:
        return Outputs(*self.encoder.tokenizer.run_batches(self._run_batch, texts))

    @torch.inference_mode()
    def _run_batch(self, batch: np.ndarray) -> list[np.ndarray]:
        count, length = batch.shape
        device = self.encoder.transformer.device
        if device.type == "cuda":  # the shape selects the kernels and thus the rounding, so each length has one shape
            batch = np.resize(batch, (get_batch_size(length), length))
        return [output[:count].cpu().double().numpy() for output in self(torch.tensor(batch, device=device))]
