"""The network on a CPU: in int8, on ONNX Runtime, without torch."""

import os
import platform
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from persona_engine.model.batching import BatchTokenizer
from persona_engine.model.outputs import Outputs

TOKENS_INPUT = "tokens"
TOKENIZER_KEY = "tokenizer"
PADDING_KEY = "padding"

_MAX_THREADS = 4
_MIN_TEXTS_FOR_THREADS = 32
# Only the x86 floating-point kernels are known to give a sentence the same result in every batch.
_IS_BATCH_INVARIANT = platform.machine().lower() in ("x86_64", "amd64")


class Int8Network:
    def __init__(self, file: Path) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # One batch is too little work to divide, and Rasa needs the other cores. Large inputs run batches in parallel.
        options.intra_op_num_threads = 1
        # Without this, the int8 product overflows on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        # It would keep a memory plan for every batch shape.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
        metadata = self._session.get_modelmeta().custom_metadata_map
        self._tokenizer = BatchTokenizer(metadata[TOKENIZER_KEY], int(metadata[PADDING_KEY]))

    def compute_outputs(self, texts: Sequence[str]) -> Outputs[np.ndarray]:
        if len(texts) < _MIN_TEXTS_FOR_THREADS:
            return Outputs(*self._tokenizer.run_batches(self._run_batch, texts))
        with ThreadPoolExecutor(_get_thread_count()) as pool:
            return Outputs(*self._tokenizer.run_batches(self._run_batch, texts, pool.map))

    def _run_batch(self, batch: np.ndarray) -> list[np.ndarray]:
        if _IS_BATCH_INVARIANT or len(batch) == 1:
            return self._session.run(None, {TOKENS_INPUT: batch})
        return [np.concatenate(parts) for parts in zip(*(self._run_batch(row[None]) for row in batch), strict=True)]


def _get_thread_count() -> int:
    setting = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(setting), 1) if setting.isdecimal() else min(os.cpu_count() or 1, _MAX_THREADS)
