"""One MCP server for both transports. They differ only in how they learn who is calling."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.metadata import version
from typing import Any

import orjson
from anyio import to_thread
from mcp.server import MCPServer
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations

from mwe_core import Memory, MweError
from mwe_mcp import tools
from mwe_mcp.errors import public_message

INSTRUCTIONS = (
    "This is the user's long-term memory. Call recall before a task that may depend on earlier "
    "conversations, and remember when you learn something lasting. Correct a fact with supersede."
)
_HANDSHAKES = ("initialize", "server/discover")
_caller: ContextVar[Memory] = ContextVar("caller")
_PARAMETERS = {
    tool.__name__: list(inspect.signature(tool).parameters)[1:]
    for tool in tools.WRITING + tools.READING
}


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """The SDK drops unknown arguments, and a misspelt `private` would share a fact."""
        known = _PARAMETERS.get(name)
        if known and (unknown := sorted(arguments.keys() - known)):
            raise ToolError(f"{name} takes {', '.join(known)}, and not {unknown[0][:40]!r}.")
        return await super().call_tool(name, arguments, context)

    async def list_tools(self) -> list[Tool]:
        """Without the titles that pydantic makes up, which cost an agent tokens and say nothing."""
        listed = await super().list_tools()
        for tool in listed:
            for schema in (tool.input_schema, *tool.input_schema["properties"].values()):
                schema.pop("title", None)
                if schema.get("default") == "":
                    del schema["default"]
        return listed


def build_server(memory_for: Callable[[Any], Memory]) -> MCPServer:
    """`memory_for` is given each message's HTTP request, or None on stdio."""

    async def as_caller(ctx: ServerRequestContext[Any, Any], call_next: CallNext) -> HandlerResult:
        memory = memory_for(ctx.request)
        mark = _caller.set(memory)
        try:
            result = await call_next(ctx)
        finally:
            _caller.reset(mark)
        if ctx.method in _HANDSHAKES and isinstance(result, dict):
            return result | {"instructions": await to_thread.run_sync(_instructions, memory)}
        return result

    server = _Server("mwe", version=version("mwe"), log_level=None, middleware=[as_caller])
    for tool in tools.WRITING + tools.READING:
        server.add_tool(
            _for_caller(tool),
            tool.__name__,
            description=" ".join((tool.__doc__ or "").split()),
            annotations=ToolAnnotations(read_only_hint=True) if tool in tools.READING else None,
            structured_output=False,  # Output schemas would double the size of the tool list.
        )

    @server.resource("mwe://rules", description=tools.rules.__doc__, mime_type="text/markdown")
    def rules() -> str:
        with _reported_as(ResourceError) as memory:
            return tools.rules(memory)

    return server


def _instructions(memory: Memory) -> str:
    try:
        rules = tools.rules(memory)
    except MweError as error:
        return f"{INSTRUCTIONS}\n\nThe user's rules were not read. {public_message(error, memory)}"
    return f"{INSTRUCTIONS}\n\nThe user's rules:\n{rules}" if rules else INSTRUCTIONS


def _for_caller(tool: Callable[..., tools.Result]) -> Callable[..., CallToolResult]:
    """The tool without its first parameter, which no client may choose."""

    def call(**arguments: object) -> CallToolResult:
        with _reported_as(ToolError) as memory:
            result = tool(memory, **arguments)
        text = TextContent(type="text", text=orjson.dumps(result).decode())
        return CallToolResult(content=[text], structured_content=result)

    _, *parameters = inspect.signature(tool).parameters.values()
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__name__ = tool.__name__
    return call


@contextmanager
def _reported_as(kind: type[Exception]) -> Iterator[Memory]:
    memory = _caller.get()
    try:
        yield memory
    except MweError as error:
        raise kind(f"{type(error).__name__}: {public_message(error, memory)}") from None
