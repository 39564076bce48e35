"""Keeping secrets out of logs and results, which every viewer of the store can read."""

import codecs
import re
from collections.abc import Mapping
from urllib.parse import urlsplit

_OURS = ("TASKWEB_CLAIM", "TASKWEB_TOKEN", "PGPASSWORD")
_SECRET_NAME = re.compile(r"(_KEY|TOKEN|SECRET|PASSWORD)$")
# Hiding a shorter one would mangle ordinary words.
_SHORTEST, _SHORTEST_GUESS = 8, 16


def secrets_in(environment: Mapping[str, str]) -> list[str]:
    """Longest first, since one may hold another."""
    known = [environment.get(name, "").strip() for name in _OURS]
    address = environment["TASKWEB_STORE"]
    password = "://" in address and urlsplit(address).password
    if password or "password=" in address:
        known += [address, password or ""]
    guessed = [value.strip() for name, value in environment.items() if _SECRET_NAME.search(name)]
    found = {s for s in known if len(s) >= _SHORTEST}
    found |= {s for s in guessed if len(s) >= _SHORTEST_GUESS}
    return sorted(found, key=len, reverse=True)


class Redactor:
    """Decodes a stream, holding back an ending that may turn out to begin a secret."""

    def __init__(self, secrets: list[str]) -> None:
        self._secrets = secrets
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._held = ""

    def feed(self, data: bytes, final: bool = False) -> str:
        text = self._held + self._decode(data, final)
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        begun = (n for s in self._secrets for n in range(len(s)) if text.endswith(s[:n]))
        cut = len(text) - (0 if final else max(begun, default=0))
        self._held = text[cut:]
        return text[:cut]
