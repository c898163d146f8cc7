"""Runs cleanup handlers and restores the terminal when a command exits or receives a signal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_RESET_SEQUENCE = "\x1b[?2004l\x1b[?25h\x1b[0m\n"  # bracketed paste off, cursor on, colors off


def exit_on_signals() -> None:
    """Convert termination signals to `SystemExit`, so that every `finally` block runs."""
    signals = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]

    def handle_signal(number: int, _frame: object) -> None:
        for other in signals:  # a second Ctrl-C must not interrupt the cleanup
            signal.signal(other, signal.SIG_IGN)
        raise SystemExit(128 + number)

    for number in signals:
        signal.signal(number, handle_signal)


@contextmanager
def preserve_terminal_settings() -> Iterator[None]:
    """Restore the terminal settings on exit. A shell that is killed at its prompt leaves raw mode on."""
    if not sys.stdin.isatty():
        yield
        return
    import termios  # unavailable on Windows, where `persona setup` also imports this module

    settings = termios.tcgetattr(sys.stdin)
    try:
        yield
    finally:
        with suppress(termios.error, OSError):  # after SIGHUP there is no terminal
            if termios.tcgetattr(sys.stdin) != settings:
                termios.tcsetattr(sys.stdin, termios.TCSANOW, settings)
                print(end=_RESET_SEQUENCE, flush=True)
