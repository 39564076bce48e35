from django.conf import settings
from django.http import HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from taskweb.accounts import credentials
from taskweb.accounts.middleware import CallerRequest
from taskweb.metrics.monitor import scrape
from taskweb.web.errors import error_response
from taskweb.web.refusals import Refusal

TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"
NO_TOKEN = Refusal(
    401,
    "unauthenticated",
    "Off loopback, /metrics needs a token. Make one: taskweb token create prometheus --metrics",
)
NOT_EVERY_STORE = Refusal(
    403, "forbidden", "The metrics name every store, so they are for users who may view them all."
)


@require_safe
@gzip_page
def metrics(request: CallerRequest) -> HttpResponse:
    if not settings.TASKWEB_LOOPBACK:
        token = credentials.bearer(request.headers.get("Authorization"))
        caller = token.caller() if token else request.caller
        if caller is None or not caller.reads_metrics:
            return error_response(NOT_EVERY_STORE if caller else NO_TOKEN)
    return HttpResponse(scrape(), content_type=TEXT_FORMAT)
