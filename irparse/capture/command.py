"""Runs a command so that a signal reaches it once, as it would without irparse in between."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from irparse.errors import Error

_PASSED_ON = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2")
_PATIENCE = 0.5
"""Seconds that the witness gets to die."""


class _Witness:
    """An idle process in our process group, which tells by dying that a signal went to the whole group.

    Ctrl-C and `killpg` do that, and so have reached the command already; `kill PID` has not. A process cannot tell
    the two apart by itself, and a command in a group of its own would lose the terminal.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._start()

    def _start(self) -> None:
        with suppress(OSError):
            self._process = subprocess.Popen(
                ["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env={"PATH": os.defpath}
            )

    def saw(self, number: int) -> bool:
        """Whether the signal that has just come went to the whole group."""
        if self._process is None:
            return number == signal.SIGINT
        try:
            status = self._process.wait(_PATIENCE)
        except subprocess.TimeoutExpired:
            return False
        self.stop()
        self._start()
        return status == -number

    def stop(self) -> None:
        """End the process."""
        process, self._process = self._process, None
        if process:
            with process:
                process.kill()


def run_command(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Return the exit status, or the negated number of the signal that ended the command."""
    with ExitStack() as undo:
        witness = _Witness()
        undo.callback(witness.stop)
        child: subprocess.Popen[bytes] | None = None
        early: list[int] = []

        def pass_on(number: int, _: object) -> None:
            if child is None:
                early.append(number)
            elif not witness.saw(number):
                child.send_signal(number)

        if threading.current_thread() is threading.main_thread():
            for number in signal.Signals:
                # What we ignore, as under nohup, the command ignores too.
                if number.name in _PASSED_ON and signal.getsignal(number) not in (signal.SIG_IGN, None):
                    undo.callback(signal.signal, number, signal.signal(number, pass_on))
        try:
            child = subprocess.Popen(command, env=environment)
        except OSError as error:
            raise Error(f"cannot run {command[0]}: {error.strerror}") from None
        for pending in early:
            child.send_signal(pending)
        return child.wait()
