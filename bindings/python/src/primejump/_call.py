"""The one call to the engine, with its errors, warnings and progress."""

import logging
import math
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from . import _engine


class InputError(ValueError):
    """A fault in the data, a setting or a model. The message gives the remedy."""

    __module__ = "primejump"


class PrimejumpWarning(UserWarning):
    """A reason to doubt a result, such as chains that did not converge."""

    __module__ = "primejump"


@dataclass(frozen=True)
class Progress:
    """The state of a search."""

    stage: str
    seconds_elapsed: float
    seconds_left: float
    steps: int
    largest_se: float | None


Watcher: TypeAlias = bool | Callable[[Progress], bool | None] | None


def call(command: str, request: dict[str, Any], progress: Watcher = False) -> dict[str, Any]:
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    is_shown = False

    def watch(fields: dict[str, Any]) -> bool:
        nonlocal is_shown
        state = Progress(**fields)
        if callable(progress):
            answer = progress(state)
            return answer is None or bool(answer)
        if progress and state.seconds_elapsed > 1:
            is_shown = True
            _overwrite_line(f"{state.stage}, about {math.ceil(state.seconds_left)} s left")
        return True

    try:
        reply = _engine.call(command, request, watch, _make_frame)
    finally:
        if is_shown:
            _overwrite_line("")
    if isinstance(reply, str):
        raise InputError(reply)
    for note in reply["notes"]:
        logging.getLogger("primejump").warning("note: %s", note)
    for warning in reply["warnings"]:
        warnings.warn(warning, PrimejumpWarning, stacklevel=3)
    return reply


def _make_frame(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(columns)


def _overwrite_line(text: str) -> None:
    print(f"\r{text:60}\r", end="", file=sys.stderr, flush=True)
