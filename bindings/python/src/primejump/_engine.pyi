from collections.abc import Callable
from typing import Any

def call(
    command: str,
    request: dict[str, Any],
    watch: Callable[[dict[str, Any]], bool],
    make_frame: Callable[[dict[str, Any]], object],
    /,
) -> dict[str, Any] | str: ...
