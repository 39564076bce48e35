"""The MCP server, which is the same on either transport."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any, Protocol
from urllib.parse import unquote

import mcp_types as types
from mcp import MCPError
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from graphstore import OPERATIONS, TaskError
from graphstore.results import TaskPage
from taskweb.mcp import replies, tools
from taskweb.web.refusals import Refusal

Context = ServerRequestContext[Any]

_SCHEME = "task://"
_JSON = "application/json"


class McpCaller(Protocol):
    """Whoever sent a request, as the transport knows them."""

    all_tools: bool

    def may(self, operation: str) -> bool: ...

    async def call(self, operation: str, arguments: dict[str, Any]) -> Any: ...


def build(
    caller_of: Callable[[Context], McpCaller], instructions: str = tools.INSTRUCTIONS
) -> Server[Any]:
    handlers = _Handlers(caller_of)
    return Server(
        "taskweb",
        version=version("taskweb"),
        instructions=instructions,
        # No schema has a parameter that is mirrored in a header, so none need be looked up.
        get_tool_input_schema=lambda name: None,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_templates,
        on_read_resource=handlers.read_resource,
    )


class _Handlers:
    def __init__(self, caller_of: Callable[[Context], McpCaller]) -> None:
        self._caller_of = caller_of

    async def list_tools(self, context: Context, _: object) -> types.ListToolsResult:
        caller = self._caller_of(context)
        described = map(tools.describe, filter(caller.may, tools.offered(caller.all_tools)))
        return types.ListToolsResult(tools=list(map(types.Tool.model_validate, described)))

    async def call_tool(
        self, context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        caller, name = self._caller_of(context), params.name
        try:
            arguments = tools.accept(name, params.arguments or {}, caller.all_tools)
            small = name in ("list_tasks", "list_archived") and "limit" not in arguments
            result = await caller.call(name, arguments | ({"limit": tools.PAGE} if small else {}))
        except (TaskError, Refusal) as error:
            return _reply(replies.encode_error(error.to_wire()), is_error=True)
        text = replies.encode(result, small=small, wrote=OPERATIONS[name].writes)
        return _reply(text, is_error=False)

    async def list_resources(
        self, context: Context, params: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        cursor = params.cursor if params else None
        wanted = {"state": "unfinished", "limit": tools.PAGE, "cursor": cursor}
        page: TaskPage = await self._read(context, "list_tasks", wanted)
        resources = [
            types.Resource(uri=_SCHEME + task.id, name=task.id, title=task.subject, mime_type=_JSON)
            for task in page.tasks
        ]
        return types.ListResourcesResult(resources=resources, next_cursor=page.next_cursor)

    async def list_templates(
        self, context: Context, _: object
    ) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=_SCHEME + "{id}",
            name="task",
            description="One task in full.",
            mime_type=_JSON,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        if not params.uri.startswith(_SCHEME):
            raise MCPError(types.INVALID_PARAMS, "A task's address is task://ID.")
        task_id = unquote(params.uri.removeprefix(_SCHEME).removesuffix("/"))
        text = replies.encode(await self._read(context, "get_task", {"task_id": task_id}))
        content = types.TextResourceContents(uri=params.uri, text=text, mime_type=_JSON)
        return types.ReadResourceResult(contents=[content])

    async def _read(self, context: Context, operation: str, arguments: dict[str, Any]) -> Any:
        try:
            return await self._caller_of(context).call(operation, arguments)
        except (TaskError, Refusal) as error:
            raise MCPError(types.INVALID_PARAMS, error.message, error.to_wire()) from None


def _reply(text: str, is_error: bool) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)
