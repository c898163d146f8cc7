"""The model's parameters that are not network weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from persona_engine.errors import PersonaError
from persona_engine.model.files import CALIBRATION_FILE, check_model_file


@dataclass(frozen=True, kw_only=True)
class Calibration:
    encoder: str  # the pretrained encoder's name on the Hugging Face hub
    encoder_revision: str
    encoder_layers: int  # the number of its lowest layers that are used
    trait_means: list[float]  # of real respondents on the IPIP-50, in the order of TRAITS
    trait_sds: list[float]
    steps: dict[str, list[int]]  # by IPIP-50 item id, the four trait scores at which its keyed answer increases
    cuts: list[float]  # the four predicted means at which the most probable answer increases
    temperature: float = 1.0  # divides the label logits; fitted on real chat

    @classmethod
    def from_directory(cls, directory: Path) -> Self:
        if not (directory / CALIBRATION_FILE).is_file():
            raise PersonaError(f"{directory} holds no trained model. Name a directory that `persona train` wrote.")
        with check_model_file(directory / CALIBRATION_FILE) as file:
            return cls(**json.loads(file.read_bytes()))

    def write_file(self, directory: Path) -> None:
        (directory / CALIBRATION_FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")
