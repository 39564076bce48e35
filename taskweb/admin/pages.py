"""What the admin's own pages, which have no model behind them, have in common."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from graphstore import TaskError
from taskweb.admin import rights


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """`Site.admin_view` adds the context that every admin page has."""
    return TemplateResponse(request, f"admin/{template}.html", {"title": title, **context})


def attempt(
    request: HttpRequest, store: str, operation: str, say: Callable[[Any], str], /, **arguments: Any
) -> None:
    """Run an operation, and leave the outcome as a message for the next page."""
    try:
        messages.success(request, say(rights.run(request, store, operation, **arguments)))
    except TaskError as error:
        messages.error(request, error.message)
