"""Fifty concurrent clients with different personas never receive each other's replies."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from socket_client import connect_socket

from persona_engine import Persona
from persona_engine.persona import TRAITS

QUESTIONS = ["Do you enjoy parties?", "Are you tidy?", "Do you worry a lot?", "Do you like poetry?", "Are you kind?"]


@pytest.fixture(scope="module")
def scripts(store, engine):
    """For each persona, pairs of a message and a substring expected in its reply."""
    personas = [
        Persona(name=f"Guest{n:02}", **{trait: (n * (2 * k + 3)) % 41 for k, trait in enumerate(TRAITS)})
        for n in range(50)
    ]
    store.save(personas)
    scripts = []
    for number, persona in enumerate(personas):
        answer = engine.ask(persona, QUESTIONS[number % len(QUESTIONS)])
        scripts.append(
            [
                (f'/choose_persona{{"persona": "{persona.name}"}}', persona.name),
                (QUESTIONS[number % len(QUESTIONS)], answer.text),
                ("why?", f" {getattr(persona, answer.trait)} out of 40"),
                ("who are you?", f"I'm {persona.name}"),
            ]
        )
    return scripts


def test_concurrent_rest_clients_are_isolated(server, scripts):
    def run_script(script):
        sender = uuid4().hex
        for text, expected in script:
            [reply] = server.send_message(sender, text)
            assert expected in reply

    with ThreadPoolExecutor(len(scripts)) as pool:
        list(pool.map(run_script, scripts))


def test_concurrent_socket_clients_are_isolated(server, scripts):
    async def run_script(script):
        async with connect_socket(server) as client:
            await client.open_session()
            for text, expected in script:
                assert expected in (await client.send_message(text))["text"]
            assert client.replies.empty()
            return client.session_id

    async def run_all_scripts():
        return await asyncio.gather(*map(run_script, scripts))

    assert len(set(asyncio.run(run_all_scripts()))) == 50
