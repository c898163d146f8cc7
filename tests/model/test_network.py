import torch
import transformers

from persona_engine.model.calibration import Calibration
from persona_engine.model.deberta import MAX_DISTANCE
from persona_engine.model.files import fetch_encoder
from persona_engine.model.network import Encoder
from persona_engine.paths import SHIPPED_MODEL


@torch.inference_mode()
def test_attention_matches_stock_within_max_distance():
    calibration = Calibration.from_directory(SHIPPED_MODEL)
    directory = fetch_encoder(calibration.encoder, calibration.encoder_revision)
    encoder, stock = Encoder(directory).eval(), transformers.AutoModel.from_pretrained(directory).eval()
    sequences = encoder.tokenizer.encode_texts(["i never turn down a party, " * 4, "i am shy"])
    tokens = torch.tensor(encoder.tokenizer.pad_sequences(sequences, MAX_DISTANCE))
    mask = (tokens != encoder.tokenizer.padding_id).long()
    expected, actual = (model(tokens, mask).last_hidden_state[mask.bool()] for model in (stock, encoder.transformer))
    assert torch.allclose(actual, expected, atol=1e-3)
