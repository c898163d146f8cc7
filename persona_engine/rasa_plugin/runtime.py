"""The engine and the persona store that all actions in an action server process share."""

from functools import cache

from sanic.worker.manager import WorkerManager

from persona_engine.engine import Engine
from persona_engine.errors import PersonaError
from persona_engine.model.prepare import prepare_model
from persona_engine.persona import FALLBACK_PERSONA
from persona_engine.storage import PersonaStore, open_store

_WORKER_START_TIMEOUT_SECONDS = 600


@cache
def get_engine() -> Engine:
    engine = Engine.load()
    engine.reply(FALLBACK_PERSONA, "Hello. Do you enjoy partys?")  # loads the sentence splitter and the speller
    return engine


@cache
def get_store() -> PersonaStore:
    return open_store()


def prepare_process(*, is_worker: bool) -> None:
    """Do the slow setup before the server accepts requests. A `PersonaError` exits without a traceback.

    rasa-sdk creates the actions in its main process and pickles them to Sanic's workers. Only workers load the engine.
    """
    try:
        get_store()
        if is_worker:
            get_engine()
        else:
            _prepare_main_process()
    except PersonaError as error:
        raise SystemExit(str(error)) from None


@cache
def _prepare_main_process() -> None:
    prepare_model()
    # Sanic's worker start timeout, in tenths of a second. The default is 30 seconds.
    WorkerManager.THRESHOLD = max(WorkerManager.THRESHOLD, _WORKER_START_TIMEOUT_SECONDS * 10)
