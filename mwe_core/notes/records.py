"""The shapes of the JSON files in a folder's `.mwe/`, which anyone may have written."""

from collections.abc import Callable
from typing import Any

from mwe_core.model import times
from mwe_core.model.errors import InvalidInput

Shape = Callable[[Any], bool]

_OPTIONS: dict[str, Any] = {"kind": str, "metric": str, "curator": str, "threshold": int | float}
_STEP = ("id", "survivor", "path", "head", "before", "after")


def is_options(value: Any) -> bool:
    return isinstance(value, dict) and all(
        name in _OPTIONS and isinstance(one, _OPTIONS[name] | None) for name, one in value.items()
    )


def is_groups(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_texts, value))


def is_run(value: Any) -> bool:
    match value:
        case {"at": str(at), "steps": list(steps)}:
            return _is_time(at) and all(
                isinstance(step, dict) and _is_texts(list(map(step.get, _STEP))) for step in steps
            )
    return False


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(one, str) for one in value)


def _is_time(text: str) -> bool:
    try:
        return bool(times.moment(text))
    except InvalidInput:
        return False
