"""Drives `persona chat` in a pseudo-terminal."""

import re
import sys
from pathlib import Path

import pexpect
import psutil

PERSONA = str(Path(sys.executable).with_name("persona"))
PROMPT_STARTS, PROMPT_ENDS = "\x1b[?2004h", "\x1b[?2004l"  # bracketed paste, which is enabled only at the prompt
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|\r")


class Chat:
    def __init__(self, directory, *options, program=PERSONA):
        self.terminal = pexpect.spawn(
            program, ["chat", *options], cwd=directory, encoding="utf-8", timeout=300, dimensions=(50, 200)
        )
        self.startup_output = self._read_until_prompt()
        self.children = psutil.Process(self.terminal.pid).children(recursive=True)

    def send_message(self, text):
        self.terminal.send(f"{text}\r")
        self.terminal.expect_exact(PROMPT_ENDS)
        return self._read_until_prompt()

    def wait_for_exit(self):
        self.terminal.expect(pexpect.EOF, timeout=60)
        self.terminal.wait()
        return ESCAPES.sub("", self.terminal.before)

    def list_surviving_children(self):
        _, alive = psutil.wait_procs(self.children, timeout=10)
        return [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]

    def _read_until_prompt(self):
        self.terminal.expect_exact(PROMPT_STARTS)
        output = ESCAPES.sub("", self.terminal.before).strip()
        self.terminal.expect_exact("Your input ->")
        return output
