"""Baseline A: the paper's encoder, in fp32 through transformers. As a script, it prints its RSS in bytes."""

from collections.abc import Sequence

import psutil
import torch
import transformers

from persona_engine.model.files import fetch_encoder
from persona_engine.training.baselines.bert import BERT_LARGE

_BATCH_SIZE = 32


class BertLarge:
    def __init__(self) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        directory = fetch_encoder(*BERT_LARGE)
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
        self._model = transformers.AutoModel.from_pretrained(directory).eval()

    @torch.inference_mode()
    def embed_texts(self, texts: Sequence[str]) -> None:
        sorted_texts = sorted(texts, key=lambda text: len(self._tokenizer.tokenize(text)))
        for start in range(0, len(texts), _BATCH_SIZE):
            self._model(**self._tokenizer(sorted_texts[start : start + _BATCH_SIZE], padding=True, return_tensors="pt"))


if __name__ == "__main__":
    bert = BertLarge()
    bert.embed_texts(["Do you enjoy parties?"])
    print(psutil.Process().memory_info().rss)
