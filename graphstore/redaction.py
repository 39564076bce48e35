"""Keeping secrets out of logs and results, which every viewer of the store can read."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

HIDDEN = "[hidden]"

_PASSWORD_NAME = re.compile(r"(PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD)(_|$)", re.IGNORECASE)
_KEY_NAME = re.compile(
    r"(_KEY|APIKEY|TOKEN|SECRET|CREDENTIALS?|_AUTH|_PAT|^TASKWEB_CLAIM)(_|$)", re.IGNORECASE
)
# Such a variable says where a secret is, or how it is used, and does not hold it.
_ABOUT_A_SECRET = re.compile(
    r"_(FILE|PATH|DIR|SOCK|URL|URI|ENDPOINT|HOST|ID|NAME|TYPE|MODE|METHOD|PROVIDER)$", re.IGNORECASE
)
# People choose short passwords, but a key this short is a setting, such as a sort key.
_SHORTEST_PASSWORD, _SHORTEST_KEY = 4, 8
# These are switches, or defaults that everyone knows. Hiding them would only mangle ordinary text.
_ORDINARY_WORDS = (
    *("true", "false", "none", "null"),
    *("admin", "mysql", "password", "postgres", "redis", "root", "secret", "test"),
)

_URL_PASSWORD = re.compile(r"(://[^\s/:@]{0,256}:)([^\s/]{1,256})(?=@)")
_PLAIN_URL_PASSWORD = re.compile(r"(://[\w%.~+=-]{0,256}:)([\w%.~+=!-]{1,256})(?=@)")
_UNFINISHED_URL = re.compile(r":(/(/[^\s/]{0,600})?)?\Z")
_NAMED_PASSWORD = re.compile(r"\b(?:password|pwd)=([^\s&;]+)", re.IGNORECASE)


def secrets_in(environment: Mapping[str, str], also: Sequence[str] = ()) -> list[str]:
    """The longest comes first, since one may hold another."""
    found = {s for name, value in environment.items() for s in _secrets(name, value.strip())}
    return sorted(found.union(also), key=len, reverse=True)


def redact(text: str, secrets: Sequence[str]) -> str:
    """Hide these secrets, and the password of any URL."""
    return _URL_PASSWORD.sub(rf"\1{HIDDEN}", _without(secrets, text))


def redact_for_approval(text: str, secrets: Sequence[str]) -> str:
    """For a command or a diff that a person judges, where code could pose as a URL's password."""
    return _PLAIN_URL_PASSWORD.sub(rf"\1{HIDDEN}", _without(secrets, text))


def redact_within(value: Any, secrets: Sequence[str]) -> Any:
    """Hide these secrets in each text of a JSON value, before quoting changes their letters."""
    match value:
        case str():
            return _without(secrets, value)
        case list() | tuple():
            return type(value)(redact_within(item, secrets) for item in value)
        case dict():
            return {key: redact_within(item, secrets) for key, item in value.items()}
    return value


class Redactor:
    """Decodes a stream, holding back an ending that may turn out to begin a secret."""

    def __init__(self, secrets: list[str]) -> None:
        self._secrets = secrets
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._held = ""

    def feed(self, data: bytes, final: bool = False) -> str:
        text = self._held + self._decode(data, final)
        cut = len(text) if final else self._safe_length(text)
        self._held = text[cut:]
        return redact(text[:cut], self._secrets)

    def _safe_length(self, text: str) -> int:
        """How much of the text can be let through without parting a secret."""
        url = _UNFINISHED_URL.search(text, max(len(text) - 700, 0))
        begun = (n for s in self._secrets for n in range(len(s)) if text.endswith(s[:n]))
        cut = min(url.start() if url else len(text), len(text) - max(begun, default=0))
        while parted := [start for s in self._secrets if (start := _across(text, s, cut)) >= 0]:
            cut = min(parted)
        url = _UNFINISHED_URL.search(text, max(cut - 700, 0), cut)
        return url.start() if url else cut


def _without(secrets: Sequence[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text


def _across(text: str, secret: str, cut: int) -> int:
    """Where a copy of the secret starts that has a part on each side of the cut, or -1."""
    return text.find(secret, max(cut - len(secret) + 1, 0), cut + len(secret) - 1)


def _secrets(name: str, value: str) -> Iterator[str]:
    passwords = [found[2] for found in _URL_PASSWORD.finditer(value)]
    passwords += _NAMED_PASSWORD.findall(value)
    passwords += list(map(unquote, passwords))
    if not _ABOUT_A_SECRET.search(name):
        if _PASSWORD_NAME.search(name):
            passwords.append(value)
        if _KEY_NAME.search(name) and len(value) >= _SHORTEST_KEY:
            yield value
    for password in passwords:
        if len(password) >= _SHORTEST_PASSWORD and password.lower() not in _ORDINARY_WORDS:
            yield password
