"""What the API takes, and its results described for the OpenAPI document."""

import operator
from functools import cache, reduce
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import attrs
from pydantic import BaseModel, ConfigDict, create_model


class Body(BaseModel):
    # A misspelt `private` must not be dropped in silence.
    model_config = ConfigDict(extra="forbid", strict=True)


class Text(Body):
    text: str
    force: bool = False


class Placed(Body):
    page: str | None = None
    kind: Literal["memory", "decision", "work-state", "person"] | None = None
    allow: list[str] | None = None
    private: bool = False
    topics: list[str] | None = None
    valid_from: str | None = None
    valid_to: str | None = None


class Capture(Placed, Text):
    wiki: str | None = None
    owner: str | None = None
    dedup: bool = True


class Supersede(Placed):
    text: str | None = None
    by: str | None = None
    reason: str | None = None
    force: bool = False


class Edit(Text):
    reason: str | None = None


class Move(Body):
    page: str


class Share(Body):
    allow: list[str] = []
    revoke: list[str] = []
    private: bool = False


class Link(Body):
    page: str
    target: str
    wiki: str | None = None


class Decision(Body):
    a: str
    b: str
    decision: Literal["keep-both", "merge", "supersede"]


class Failure(BaseModel):
    error: str
    message: str


@cache
def described(hint: Any) -> Any:
    """A type with pydantic models for its attrs classes, so the document follows the core."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return reduce(operator.or_, map(described, arguments))
    if origin in (list, tuple):
        return list[described(arguments[0])]  # type: ignore[misc]
    if isinstance(hint, type) and attrs.has(hint):
        fields: dict[str, Any] = {
            name: (described(field), ...) for name, field in get_type_hints(hint).items()
        }
        return create_model(hint.__name__, __doc__=hint.__doc__, **fields)
    return hint
