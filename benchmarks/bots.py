"""Benchmarks the running bot against baseline B, with default settings except that the rate limit is off."""

import asyncio
import json
import os
import statistics
import sys
import time
from collections.abc import AsyncIterator, Iterator
from itertools import repeat
from pathlib import Path

import numpy as np
import pexpect
from clients import connect_rest_client, connect_socket_client, run_concurrent_clients, run_conversation
from commands import run_persona, run_python, write_personas
from servers import STOCK_MESSAGE, Server, run_persona_bot, run_stock_bot
from sqlalchemy import NullPool, create_engine, select
from timing import Row, take_items

from persona_engine.storage import tables
from persona_engine.storage.urls import get_database_url

_CLIENT_COUNT = 16
_LONG_CONVERSATION_ID = "long-conversation"


async def benchmark_bots(questions: Iterator[str], temporary_directory: Path) -> AsyncIterator[Row]:
    run_persona("setup")
    with run_stock_bot(temporary_directory / "stock"):  # a warm-up, so that neither bot's first start is measured
        pass
    with run_stock_bot(temporary_directory / "stock") as stock_bot, run_persona_bot() as persona_bot:
        workloads = [(persona_bot, questions), (stock_bot, repeat(STOCK_MESSAGE))]
        yield Row("`persona serve`, until healthy", persona_bot.start_seconds, "B", stock_bot.start_seconds)
        yield Row("`persona chat`, to its first answer", _measure_first_chat_reply(), "B", stock_bot.start_seconds, 2)

        rounds = [await _measure_first_turns(*workload, 10) for workload in workloads * 10]
        our_turn, stock_turn = float(np.median(rounds[::2])), float(np.median(rounds[1::2]))
        yield Row("A first REST turn", our_turn, "B", stock_turn, 2)
        cached = statistics.median(await _measure_first_turns(persona_bot, repeat("Do you enjoy parties?"), 50))
        yield Row("A first REST turn, a cached question", cached, "B", stock_turn)
        our_pair, stock_pair = [await _measure_concurrent_pair(*workload) for workload in workloads]
        yield Row("Two quick messages from one visitor", our_pair, "B", stock_pair)

        for channel, connect_client in (("REST", connect_rest_client), ("Socket.IO", connect_socket_client)):
            (our_interval, our_turns), (stock_interval, stock_turns) = [
                await run_concurrent_clients(
                    connect_client, server.url, [take_items(texts, 20) for _ in range(_CLIENT_COUNT)]
                )
                for server, texts in workloads
            ]
            yield Row(f"16 visitors, {channel}: time a message", our_interval, "B", stock_interval, 4)
            for percentile in (50, 99):
                our_latency, stock_latency = (
                    float(np.percentile(turns, percentile)) for turns in (our_turns, stock_turns)
                )
                yield Row(f"The same, p{percentile} of a turn", our_latency, "B", stock_latency)

        yield await _benchmark_long_conversation(persona_bot, questions)
        baseline_memory = int(run_python(Path(__file__).with_name("bert_large.py"))) + stock_bot.get_rss_bytes()
        yield Row("Memory of `persona serve`", persona_bot.get_rss_bytes(), "A and B", baseline_memory, 2, "MB")

        latency_before = statistics.median(await _measure_first_turns(persona_bot, questions, 200))
        run_persona("import", write_personas(temporary_directory / "Extra.yml", 10_000))
        latency_after = statistics.median(await _measure_first_turns(persona_bot, questions, 200))
        yield Row("A turn with 10,000 more personas", latency_after, "Before", latency_before)


async def run_soak_test(questions: Iterator[str]) -> AsyncIterator[Row]:
    """2,000 visitors take ten turns each. The caches are full by turn 6,000."""
    with run_persona_bot() as persona_bot:
        await run_conversation(persona_bot.url, [f"Hello there. {next(questions)}"])  # two sentences load spaCy
        memory_samples = []
        for _ in range(100):
            await run_concurrent_clients(
                connect_rest_client, persona_bot.url, [take_items(questions, 10) for _ in range(20)]
            )
            memory_samples.append(persona_bot.get_rss_bytes())
    yield Row("Memory after 20,000 turns", memory_samples[-1], "After 200", memory_samples[0], unit="MB")
    yield Row("The same", memory_samples[-1], "After 6,000", memory_samples[29], unit="MB")


async def _measure_first_turns(server: Server, texts: Iterator[str], turn_count: int) -> list[float]:
    return [(await run_conversation(server.url, [text]))[0] for text in take_items(texts, turn_count)]


async def _measure_concurrent_pair(server: Server, texts: Iterator[str]) -> float:
    async def send_pair() -> float:
        async with connect_rest_client(server.url) as send_message:
            return max(await asyncio.gather(*map(send_message, take_items(texts, 2))))

    return statistics.median([await send_pair() for _ in range(5)])


async def _benchmark_long_conversation(server: Server, questions: Iterator[str]) -> Row:
    """Compare turns 1,000 to 1,049 of one conversation with the tenth turn of new ones, interleaved."""
    late_latencies, early_latencies = [], []
    async with connect_rest_client(server.url, _LONG_CONVERSATION_ID) as send_message:
        for text in take_items(questions, 999):
            await send_message(text)
        for _ in range(50):
            early_latencies.append((await run_conversation(server.url, take_items(questions, 10)))[-1])
            late_latencies.append(await send_message(next(questions)))
    stored_count = _count_stored_messages(_LONG_CONVERSATION_ID)
    name = f"Turn 1,000 ({stored_count:,} of {999 + len(late_latencies):,} messages stored)"
    return Row(name, statistics.median(late_latencies), "Turn 10", statistics.median(early_latencies), 1 / 1.25)


def _count_stored_messages(sender: str) -> int:
    query = (
        select(tables.turns.c.events)
        .join(tables.conversations, tables.conversations.c.sender_key == tables.turns.c.sender_key)
        .where(tables.conversations.c.sender == json.dumps(sender))
    )
    with create_engine(get_database_url(), poolclass=NullPool).connect() as connection:
        return sum(event["event"] == "user" for events in connection.scalars(query) for event in json.loads(events))


def _measure_first_chat_reply() -> float:
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    start = time.perf_counter()
    with pexpect.spawn(sys.executable, ["-m", "persona_engine", "chat"], env=environment, timeout=60) as chat:
        chat.expect_exact("Your input ->")
        chat.send("Do you enjoy parties?\r")
        chat.expect("[Aa]gree|Neutral")
        return time.perf_counter() - start
