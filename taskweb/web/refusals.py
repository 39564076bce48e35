"""The server's own refusals, in the same shape on the wire as the store's."""

from typing import Any

import msgspec

HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.message = message

    def to_wire(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message}}

    def to_json(self) -> bytes:
        return msgspec.json.encode(self.to_wire())
