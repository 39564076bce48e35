"""Compressing a long response.

Its length then tells how much of it repeats. So a response that has a fixed secret, such as a
claim's token, beside text that someone else chose must not come here.
"""

import gzip

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

SHORTEST_BYTES = 16 * 1024
LEVEL = 1  # Django's `gzip_page` is fixed at 6, which takes over twice as long.


def applies(request: HttpRequest, response: HttpResponse) -> bool:
    if len(response.content) < SHORTEST_BYTES:
        return False
    offers = request.headers.get("Accept-Encoding", "").replace(" ", "").lower().split(",")
    return any(offer.partition(";")[0] == "gzip" and not _refused(offer) for offer in offers)


def compress(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if applies(request, response):
        response.content = gzip.compress(response.content, LEVEL)
        response["Content-Encoding"] = "gzip"
        response["Content-Length"] = len(response.content)
        patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _refused(offer: str) -> bool:
    return offer.rstrip("0.").endswith(";q=")
