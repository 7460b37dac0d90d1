"""One MCP server for both transports. They differ only in who calls, and what they may be told."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.metadata import version
from typing import Any, NamedTuple

import orjson
from anyio import to_thread
from mcp.server import MCPServer
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations

from mwe_core import Memory, MweError
from mwe_mcp import tools

INSTRUCTIONS = (
    "This is the user's long-term memory. Call recall before a task that may depend on earlier "
    "conversations, and remember when you learn something lasting. Correct a fact with supersede."
)
_HANDSHAKES = ("initialize", "server/discover")
_TOOLS = tools.WRITING + tools.READING
# Without the first, the `Memory`, which no client may choose.
_PARAMETERS = {
    tool.__name__: list(inspect.signature(tool).parameters.values())[1:] for tool in _TOOLS
}


class _Caller(NamedTuple):
    memory: Memory
    explain: Callable[[MweError], str]


_caller: ContextVar[_Caller] = ContextVar("caller")


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops unknown arguments, and a misspelt `private` would share a fact."""
        known = [parameter.name for parameter in _PARAMETERS.get(name, ())]
        if known and (unknown := sorted(arguments.keys() - known)):
            raise ToolError(f"{name} takes {', '.join(known)}, and not {unknown[0][:40]!r}.")
        # Many models write null for an argument that they mean to leave out.
        given = {key: value for key, value in arguments.items() if value is not None}
        return await super().call_tool(name, given, context)

    async def list_tools(self) -> list[Tool]:
        """Without the titles that pydantic makes up, which cost an agent tokens and say nothing."""
        listed = await super().list_tools()
        for tool in listed:
            for schema in (tool.input_schema, *tool.input_schema["properties"].values()):
                schema.pop("title", None)
                if schema.get("default") == "":
                    del schema["default"]
        return listed


def build_server(
    memory_for: Callable[[Any], Memory], explain: Callable[[MweError], str] = str
) -> MCPServer:
    """`memory_for` is given each message's HTTP request, or None on stdio.

    `explain` gives what a caller is told of a failure. On stdio, the caller is the operator.
    """

    async def as_caller(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        mark = _caller.set(_Caller(memory_for(ctx.request), explain))
        try:
            result = await call_next(ctx)
            if ctx.method in _HANDSHAKES and isinstance(result, dict):
                return result | {"instructions": await to_thread.run_sync(_instructions)}
            return result
        finally:
            _caller.reset(mark)

    server = _Server("mwe", version=version("mwe"), log_level=None, middleware=[as_caller])
    for tool in _TOOLS:
        server.add_tool(
            _for_caller(tool),
            tool.__name__,
            description=" ".join((tool.__doc__ or "").split()),
            annotations=ToolAnnotations(read_only_hint=True) if tool in tools.READING else None,
            structured_output=False,  # Output schemas would double the size of the tool list.
        )
    resource = server.resource(
        "mwe://rules", name="rules", description=tools.rules.__doc__, mime_type="text/markdown"
    )
    resource(_rules)
    return server


def _rules() -> str:
    with _reported_as(ResourceError) as memory:
        return tools.rules(memory)


def _instructions() -> str:
    try:
        rules = _rules()
    except ResourceError as error:
        return f"{INSTRUCTIONS}\n\nThe user's rules were not read. {error}"
    return f"{INSTRUCTIONS}\n\nThe user's rules:\n{rules}" if rules else INSTRUCTIONS


def _for_caller(tool: Callable[..., tools.Result]) -> Callable[..., CallToolResult]:
    def call(**arguments: object) -> CallToolResult:
        with _reported_as(ToolError) as memory:
            result = tool(memory, **arguments)
        text = TextContent(type="text", text=orjson.dumps(result).decode())
        return CallToolResult(content=[text], structured_content=result)

    call.__name__ = tool.__name__
    call.__signature__ = inspect.Signature(_PARAMETERS[tool.__name__])  # type: ignore[attr-defined]
    return call


@contextmanager
def _reported_as(kind: type[Exception]) -> Iterator[Memory]:
    memory, explain = _caller.get()
    try:
        yield memory
    except MweError as error:
        message = explain(error).encode(errors="backslashreplace").decode()
        raise kind(f"{type(error).__name__}: {message}") from None
