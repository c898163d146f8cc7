"""Groups sentences into batches: by token count, and across the threads that wait for the network."""

import threading
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import batched
from typing import Any

import numpy as np
from tokenizers import Tokenizer

_MAX_TOKENS = 510
_TOKENS_PER_BATCH = 512


class BatchTokenizer:
    def __init__(self, tokenizer_json: str, padding_id: int) -> None:
        self.padding_id = padding_id
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def encode_texts(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._tokenizer.encode(text).ids for text in texts]

    def pad_sequences(self, sequences: Sequence[list[int]], length: int) -> np.ndarray:
        return np.array([ids + [self.padding_id] * (length - len(ids)) for ids in sequences], dtype=np.int64)

    def run_batches(
        self,
        run_batch: Callable[[np.ndarray], Sequence[np.ndarray]],
        texts: Sequence[str],
        map_function: Callable[..., Any] = map,
    ) -> list[np.ndarray]:
        """Return each output of `run_batch`, with one row for each of `texts`.

        The sequences of a batch have equal length, because padding would change the rounding.
        """
        sequences = self.encode_texts(texts)
        rows_by_length = defaultdict(list)
        for row, sequence in enumerate(sequences):
            rows_by_length[len(sequence)].append(row)
        batches = [batch for length, rows in rows_by_length.items() for batch in batched(rows, get_batch_size(length))]
        inputs = [np.array([sequences[row] for row in rows], dtype=np.int64) for rows in batches]
        order = np.concatenate(batches).argsort()
        return [np.concatenate(parts)[order] for parts in zip(*map_function(run_batch, inputs), strict=True)]


def get_batch_size(sequence_length: int) -> int:
    return _TOKENS_PER_BATCH // sequence_length


class DynamicBatcher[Result]:
    """Merges the calls that arrive while `run_batch` is busy into its next call."""

    def __init__(self, run_batch: Callable[[list[str]], Sequence[Result]]) -> None:
        self._run_batch = run_batch
        self._pending: deque[tuple[Sequence[str], Future[list[Result]]]] = deque()
        self._lock = threading.Lock()

    def process_texts(self, texts: Sequence[str]) -> list[Result]:
        future: Future[list[Result]] = Future()
        self._pending.append((texts, future))
        with self._lock:
            if not future.done():
                self._run_pending_calls()
        return future.result()

    def _run_pending_calls(self) -> None:
        calls = [self._pending.popleft() for _ in range(len(self._pending))]
        try:
            results = iter(self._run_batch([text for texts, _ in calls for text in texts]))
        except BaseException as error:
            for _, future in calls:
                future.set_exception(error)
        else:
            for texts, future in calls:
                future.set_result([next(results) for _ in texts])
