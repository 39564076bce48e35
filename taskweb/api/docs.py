"""The API's description. It holds nothing about any store, so it needs no login."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from taskweb.api import openapi
from taskweb.web.errors import json_response


@require_safe
def document(request: HttpRequest) -> HttpResponse:
    return json_response(openapi.document())


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")
