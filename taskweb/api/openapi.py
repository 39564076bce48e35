"""The OpenAPI document, derived from the operations' own argument and result types.

It holds nothing about any store, so its views need no login.
"""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from pydantic.json_schema import models_json_schema

from graphstore import OPERATIONS
from taskweb.accounts.access import LONGEST_AGENT_NAME, AnyOperation, role_for
from taskweb.api.views import LONGEST_KEY, Identity, StoreList
from taskweb.live.health import Health
from taskweb.web.errors import json_response

Json = dict[str, Any]

INTRODUCTION = (
    "Every operation on a task store. Send `Authorization: Bearer TOKEN`; make a token with "
    "`taskweb token create`. Times are milliseconds since 1970. Optional fields are left out."
)
ERRORS = {
    "400": "`invalid_arguments`: the message names the argument and what is wrong with it.",
    "401": "`unauthenticated`: no valid token or login.",
    "403": "`forbidden`, `read_only` or `csrf_failed`.",
    "404": "`store_not_found` or `task_not_found`.",
    "409": "Refused by the graph's rules: `task_blocked`, `task_invalid_state`, "
    "`task_owner_mismatch`, `task_claim_mismatch`, `task_lease_expired`, `task_conflict` "
    "or `task_graph_error`.",
    "413": "`request_too_large`: the body is over 16 MiB.",
    "500": "`task_storage_error`: a file is damaged or cannot be written.",
    "503": "`task_lock_timeout`: another program holds the store's lock. Or a database is away: "
    "`task_storage_error` with the errno `ECONNRESET`, or `database_unavailable`. Try again.",
}


class ErrorDetail(msgspec.Struct):
    """Some codes bring further fields, such as `cycle` or `task`."""

    code: str
    message: str


class Error(msgspec.Struct):
    error: ErrorDetail


def _parameter(name: str, where: str, description: str, **limits: Any) -> Json:
    schema = {"type": "string", **limits}
    required = where == "path"
    return {
        "name": name,
        "in": where,
        "description": description,
        "required": required,
        "schema": schema,
    }


STORE = _parameter("store", "path", "A name from `/api/v1/stores`.")
TASK = _parameter("task_id", "path", "The task's id.")
AGENT = _parameter(
    "Taskweb-Agent", "header", "Act as `USER/AGENT`, not as `USER`.", maxLength=LONGEST_AGENT_NAME
)
KEY = _parameter(
    "Idempotency-Key",
    "header",
    "Sent again with the same key, the write returns its first answer and does nothing.",
    maxLength=LONGEST_KEY,
)
POSITION = {
    "description": "The position in history of the write's event. Absent if no task changed.",
    "schema": {"type": "integer"},
}


class _Schemas:
    """Every named type once, and a reference to each."""

    def __init__(self) -> None:
        results = [Identity, StoreList, Health, Error, *(op.result for op in OPERATIONS.values())]
        references, self.named = msgspec.json.schema_components(
            results, ref_template="#/components/schemas/{name}"
        )
        self._of: dict[Any, Json] = dict(zip(results, references, strict=True))
        # Arguments get a prefix, since a type of the same name may describe a result.
        arguments, definitions = models_json_schema(
            [(op.arguments, "validation") for op in OPERATIONS.values()],
            ref_template="#/components/schemas/arguments.{model}",
        )
        self._of.update((model, reference) for (model, _), reference in arguments.items())
        self.named.update((f"arguments.{name}", s) for name, s in definitions["$defs"].items())

    def content(self, kind: Any) -> Json:
        return {"application/json": {"schema": self._of[kind]}}

    def responses(self, result: Any) -> Json:
        errors = {status: {"$ref": f"#/components/responses/{status}"} for status in ERRORS}
        return {"200": {"description": "Done.", "content": self.content(result)}, **errors}


@require_safe
def as_json(request: HttpRequest) -> HttpResponse:
    return json_response(document())


@require_safe
def as_page(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")


@cache
def document() -> Json:
    schemas = _Schemas()
    operations = {
        f"/api/v1/stores/{{store}}/ops/{name}": {"post": _operation(operation, schemas)}
        for name, operation in OPERATIONS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Taskweb", "version": version("taskweb"), "description": INTRODUCTION},
        "security": [{"token": []}],
        "paths": {**_reads(schemas), **operations},
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": schemas.named,
            "responses": {
                status: {"description": text, "content": schemas.content(Error)}
                for status, text in ERRORS.items()
            },
        },
    }


def _operation(operation: AnyOperation, schemas: _Schemas) -> Json:
    summary, _, rest = " ".join(operation.help.split()).partition(". ")
    role = role_for(operation).label
    responses = schemas.responses(operation.result)
    if operation.writes:
        responses["200"]["headers"] = {"Taskweb-Position": POSITION}
    return {
        "operationId": operation.name,
        "tags": [f"Operations for {role}s"],
        "summary": summary.rstrip("."),
        "description": rest,
        "parameters": [STORE, AGENT, KEY] if operation.writes else [STORE],
        "requestBody": {"content": schemas.content(operation.arguments)},
        "responses": responses,
    }


def _reads(schemas: _Schemas) -> Json:
    def read(name: str, summary: str, result: Any, *parameters: Json) -> Json:
        described = {"operationId": name, "tags": ["Reading"], "summary": summary}
        return {
            "get": {**described, "parameters": parameters, "responses": schemas.responses(result)}
        }

    listing, one = OPERATIONS["list_tasks"], OPERATIONS["get_task"]
    fields = schemas.named[f"arguments.{listing.arguments.__name__}"]["properties"]
    filters = [
        {**_parameter(name, "query", schema.get("description", "")), "schema": schema}
        for name, schema in fields.items()
    ]
    store = "/api/v1/stores/{store}"
    return {
        "/api/v1/whoami": read("whoami", "The user that your token stands for", Identity),
        "/api/v1/stores": read(
            "stores",
            "The stores that you may view, newest first",
            StoreList,
            _parameter("name", "query", "Only the store of this name."),
            _parameter("recent", "query", "With any value, leave out old lists and plans."),
        ),
        f"{store}/tasks": read("tasks", "A page of tasks", listing.result, STORE, *filters),
        f"{store}/tasks/{{task_id}}": read("task", "One task in full", one.result, STORE, TASK),
        f"{store}/health": read("health", "Load, write and lock times", Health, STORE),
    }
