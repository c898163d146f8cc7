import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from persona_engine.model.batching import DynamicBatcher


def test_waiting_calls_share_batch_and_get_own_results():
    batches, has_started = [], threading.Event()

    def convert_to_upper(texts):
        batches.append(sorted(texts))
        has_started.set()
        while texts == ["first"] and len(batcher._pending) < 2:
            time.sleep(0.01)
        return [text.upper() for text in texts]

    batcher = DynamicBatcher(convert_to_upper)
    with ThreadPoolExecutor(3) as threads:
        first = threads.submit(batcher.process_texts, ["first"])
        has_started.wait()
        assert list(threads.map(batcher.process_texts, [["a", "b"], ["c"]])) == [["A", "B"], ["C"]]
    assert first.result() == ["FIRST"]
    assert batches == [["first"], ["a", "b", "c"]]


def test_error_propagates_and_next_call_succeeds():
    batcher = DynamicBatcher(lambda texts: [int(text) for text in texts])
    with pytest.raises(ValueError, match="seven"):
        batcher.process_texts(["seven"])
    assert batcher.process_texts(["7"]) == [7]
