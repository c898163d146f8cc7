"""Prepares Rasa's process before Rasa is imported: its lifetime, its isolation and the order of its imports."""

import gc
import logging
import os
import signal
import sys
import termios
import threading
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any


def monitor_parent_process(pipe: int) -> threading.Event:
    """Kill this process when the launcher's end of `pipe` closes, which happens even on SIGKILL.

    The returned event is set when the launcher writes to `pipe`, to signal that the action server is ready.
    """
    actions_ready = threading.Event()
    terminal_settings = termios.tcgetattr(0) if os.isatty(0) else None

    def read_pipe() -> None:
        while os.read(pipe, 1):
            actions_ready.set()
        with suppress(termios.error, OSError):
            # The prompt leaves the terminal in raw mode. Restore it only while this process group is in the foreground.
            if terminal_settings and os.tcgetpgrp(0) == os.getpgrp():
                termios.tcsetattr(0, termios.TCSANOW, terminal_settings)
        is_group_leader = os.getpgrp() == os.getpid()
        os.kill(0 if is_group_leader else os.getpid(), signal.SIGKILL)

    threading.Thread(target=read_pipe, name="parent-monitor", daemon=True).start()
    return actions_ready


class _EngineImportBlocker:
    def find_spec(self, name: str, *_: Any) -> None:
        if name == "persona_engine":
            raise ModuleNotFoundError(
                "persona_engine needs Python 3.14 and cannot be imported in Rasa's process. Use it in a custom action.",
                name=name,
            )


def block_engine_import() -> None:
    """In a checkout, the project directory on `sys.path` contains `persona_engine`, which is not valid Python 3.10."""
    sys.meta_path.insert(0, _EngineImportBlocker())


def optimize_imports() -> None:
    """Call this before importing Rasa, and `resume_garbage_collection` once everything is loaded."""
    gc.disable()  # loading allocates a million objects and almost no garbage
    # Importing skops scans every loaded module 765 times: six seconds after Rasa's imports, under one before them.
    import_module("skops.io")
    # That scan imports numpy.distutils, which changes the root logger's class to one that bypasses all handlers.
    logging.root.__class__ = logging.RootLogger
    # Rasa's core imports TensorFlow only through this module, and calls it only if the pipeline does.
    _defer_import("rasa.utils.train_utils")


def resume_garbage_collection() -> None:
    gc.freeze()  # otherwise each full collection traverses every loaded object and delays a turn
    gc.enable()


def _defer_import(name: str) -> None:
    """Execute module `name` on its first attribute access. `LazyLoader` would do so at the next `import` statement."""
    spec = find_spec(name)
    assert spec and spec.loader
    module, loader = module_from_spec(spec), spec.loader

    def load_attribute(attribute: str) -> Any:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        del module.__getattr__
        loader.exec_module(module)
        return getattr(module, attribute)

    vars(module)["__getattr__"] = load_attribute
    package_name, _, module_name = name.rpartition(".")
    sys.modules[name] = module
    setattr(sys.modules[package_name], module_name, module)
