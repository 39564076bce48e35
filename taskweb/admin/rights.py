"""The access rules, in the form in which the admin's views ask about them."""

from hashlib import sha256
from typing import Any, cast

from django.http import HttpRequest

from graphstore import OPERATIONS, Store
from taskweb.accounts import access
from taskweb.accounts.middleware import CallerRequest
from taskweb.stores import ServedStore

# The hidden field in which each form has a random value, new whenever the form is drawn.
FORM_KEY = "form_key"


def caller_of(request: HttpRequest) -> access.Caller:
    return access.logged_in(cast(CallerRequest, request).caller)


def visible(request: HttpRequest) -> list[ServedStore]:
    """Kept on the request, because one page asks many times."""
    if "visible_stores" not in vars(request):
        vars(request)["visible_stores"] = access.visible(caller_of(request))
    return cast(list[ServedStore], vars(request)["visible_stores"])


def may(request: HttpRequest, store: str, operation: str) -> bool:
    return access.permits(caller_of(request), store, OPERATIONS[operation])


def stores_for(request: HttpRequest, operation: str) -> list[ServedStore]:
    return [store for store in visible(request) if may(request, store.name, operation)]


def served(request: HttpRequest, store: str, operation: str | None = None) -> ServedStore:
    """Raises Refusal unless the user may run the operation or, given none, view the store."""
    found = access.authorize(
        caller_of(request), store, OPERATIONS[operation] if operation else None
    )
    found.follow()
    return found


def open_store(request: HttpRequest, store: str, operation: str | None = None) -> Store:
    caller, opened = caller_of(request), served(request, store, operation).store
    return opened.acting_as(caller.name, administrator=caller.administers(store))


def run(request: HttpRequest, store: str, operation: str, /, **arguments: Any) -> Any:
    key = idempotency_key(request, store, operation, arguments)
    return open_store(request, store, operation).call(operation, arguments, key)


def idempotency_key(request: HttpRequest, *content: object) -> str | None:
    """A form that is sent twice has one key. Changed and then sent again, it has another."""
    form_key = request.POST.get(FORM_KEY)
    return sha256(ascii((form_key, content)).encode()).hexdigest() if form_key else None
