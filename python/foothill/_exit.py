"""Gives the checker its say in a forked worker, which ends with os._exit and no exit handler."""

import os
from typing import NoReturn

from foothill._core import final_exit_status

_plain_exit = os._exit


def _checked_exit(status: int) -> NoReturn:
    _plain_exit(final_exit_status(status))


def watch_exit() -> None:
    if os.environ.get("FOOTHILL_CHECK"):
        os._exit = _checked_exit
