"""Checks a target's URL, and sends a message to it. No error here repeats a part of the URL."""

import base64
import hmac
import http.client
import re
import secrets
import threading
import time
from concurrent.futures import Future
from contextlib import closing
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from django.conf import settings

from graphstore.redaction import HIDDEN
from taskweb.notifications.message import Markup, Message
from taskweb.notifications.models import Target

if TYPE_CHECKING:
    from apprise import AppriseAsset, NotifyBase

SECRET_PREFIX = "whsec_"
LONGEST_ERROR = 300

# These run a program, or use a device, a socket or a key file on the server's own machine.
LOCAL_SCHEMES = frozenset(
    {"blink1", "cups", "cupss", "dbus", "gio", "glib", "gnome", "kde", "macosx", "qt"}
    | {"swiftdialog", "syslog", "vapid", "windows"}
)
_FILE_OPTIONS = ("keyfile", "pgp_key", "pgp_privkey", "subfile")
# Apprise sends these plain text, which they then show as Markdown.
_SHOW_MARKDOWN = frozenset({"discord", "guilded", "mmost", "mmosts", "nctalk", "nctalks", "zulip"})
_UNUSABLE = "Apprise cannot use this URL. Check its form against Apprise's list of services."


class BadUrl(Exception):
    """The URL cannot be a target's."""


class SendError(Exception):
    """The receiver did not take the message."""


def check_url(kind: str, url: str) -> str:
    """Return words for the URL's service that give no secret away. Raises BadUrl."""
    if not url.isprintable() or " " in url:
        raise BadUrl("Enter one URL, with no spaces. Each URL needs a target of its own.")
    if kind == Target.Kind.APPRISE:
        return str(_apprise_service(url).service_name)
    return f"Webhook at {_webhook_address(url).hostname}"


def new_signing_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Sending:
    """A message on its way. Its thread is a daemon, so that no receiver can hold up the exit."""

    def __init__(self, target: Target, message: Message) -> None:
        self.message = message
        self.future: Future[str | None] = Future()
        # A socket's timeout does not bound a receiver that trickles its answer.
        self._deadline = time.monotonic() + longest_sending()
        threading.Thread(target=self._run, args=(target,), name="notify", daemon=True).start()

    @property
    def ended(self) -> bool:
        return self.future.done() or time.monotonic() > self._deadline

    def error(self) -> str | None:
        """Why the message has not arrived, or None if it has."""
        return self.future.result() if self.future.done() else "The receiver did not answer."

    def _run(self, target: Target) -> None:
        send = _notify if target.kind == Target.Kind.APPRISE else _post
        try:
            send(target, self.message)
        except (BadUrl, SendError) as error:
            self.future.set_result(str(error))
        except Exception as error:  # A library's own words may quote the URL.
            self.future.set_result(_without_url(f"{type(error).__name__}: {error}", target.url))
        else:
            self.future.set_result(None)


def longest_sending() -> float:
    """In seconds. That leaves one timeout each to connect, to send and to hear the answer."""
    return 3 * float(settings.TASKWEB_NOTIFY_TIMEOUT)


def _webhook_address(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isascii():
        raise BadUrl("A webhook's URL is like https://example.com/hook, and is written in ASCII.")
    if "@" in parts.netloc:
        raise BadUrl("A webhook's URL takes no login. Have the receiver check the signature.")
    return parts


def _post(target: Target, message: Message) -> None:
    """Signs as the Standard Webhooks specification says. `http.client` follows no redirect."""
    address, body = _webhook_address(target.url), message.as_json()
    message_id, now = message.id, str(int(time.time()))
    key = base64.b64decode(target.signing_secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{now}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Taskweb",
        "webhook-id": message_id,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    path = address._replace(scheme="", netloc="", fragment="").geturl()
    kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    try:
        with closing(kind(address.netloc, timeout=settings.TASKWEB_NOTIFY_TIMEOUT)) as connection:
            connection.request("POST", path if path.startswith("/") else f"/{path}", body, headers)
            with connection.getresponse() as response:
                status = response.status
    except TimeoutError:
        raise SendError("The receiver did not answer.") from None
    except http.client.HTTPException:
        raise SendError("The receiver gave no HTTP answer.") from None
    except OSError as error:
        raise SendError(f"The receiver cannot be reached: {error.strerror or error}.") from None
    if 300 <= status < 400:
        raise SendError(f"The receiver answered {status}, and redirects are not followed.")
    if not 200 <= status < 300:
        raise SendError(f"The receiver answered {status}.")


def _apprise_asset() -> "AppriseAsset":
    """The empty lists allow no file to be read or fetched, whichever option names it."""
    from apprise import AppriseAsset

    return AppriseAsset(
        app_id="Taskweb",
        app_desc="Taskweb",
        app_url=settings.TASKWEB_URL,
        allow_path="",
        allow_url="",
        image_path_mask=False,
        image_url_mask="",
        image_url_logo="",
        http_redirects=False,
        interpret_emojis=False,
        # With either of these, Apprise would use threads that the interpreter waits for at exit.
        async_mode=False,
        service_timeout=0,
    )


def _apprise_options(url: str) -> dict[str, Any]:
    """The URL is parsed and checked before Apprise makes a service of it."""
    from apprise import plugins

    try:
        options = plugins.url_to_dict(url)  # type: ignore[no-untyped-call]
    except Exception:  # Each service has a parser of its own.
        options = None
    if not options:
        raise BadUrl(_UNUSABLE)
    if options["schema"] in LOCAL_SCHEMES:
        raise BadUrl(f"{options['schema']}:// would use programs or files on the server itself.")
    # Some services take a template's id here, and others its file.
    if any(map(options.get, _FILE_OPTIONS)) or re.search(r"[./]", str(options.get("template"))):
        raise BadUrl("The URL names a file, and a target may not read one. Remove that option.")
    if options.get("redirect"):
        raise BadUrl("Redirects are never followed. Remove redirect= from the URL.")
    # Retrying is ours, and an optional service would report every failure as a success.
    timeout = settings.TASKWEB_NOTIFY_TIMEOUT
    return {**options, "retry": 0, "optional": False, "cto": timeout, "rto": timeout}


def _apprise_service(url: str) -> "NotifyBase":
    from apprise import Apprise

    options = _apprise_options(url)
    try:
        service = Apprise.instantiate(options, _apprise_asset(), suppress_exceptions=False)
    except Exception as error:
        raise BadUrl(f"{_UNUSABLE} {_without_url(str(error), url)}") from None
    if service is None:
        raise BadUrl("That service needs a Python package that the server does not have.")
    return service


def _notify(target: Target, message: Message) -> None:
    from apprise import Apprise, NotifyFormat, NotifyType

    service = _apprise_service(target.url)
    shows_markdown = _apprise_options(target.url)["schema"] in _SHOW_MARKDOWN
    body_format = service.resolve_format(NotifyFormat.MARKDOWN if shows_markdown else None)
    markup: Markup = "markdown" if shows_markdown else body_format.value
    title = f"Taskweb: {message.summary}"
    # A service that has no titles gets this one, marked up, at the start of the body.
    room = service.body_maxlen - len(title) - 20
    good_news = all(each.notice.kind == "finished" for each in message.notices)
    with Apprise(service, asset=service.asset).notify(
        message.as_text(markup, room),
        title,
        NotifyType.SUCCESS if good_news else NotifyType.WARNING,
        body_format,
    ) as result:
        if not result:
            said = " ".join(entry.message for entry in result.logs())
            raise SendError(_without_url(said, target.url) or "The service refused the message.")


def _without_url(text: str, url: str) -> str:
    """Any word of an Apprise URL may be a secret, even its host, so each one is hidden."""
    place, _, query = url.partition("://")[2].partition("?")
    values = " ".join([place, unquote(place), *(value for _, value in parse_qsl(query))])
    values += " " + " ".join(pair.rpartition("=")[2] for pair in query.split("&"))
    word = re.compile(r"[^\W_]+")
    hidden = set(word.findall(values.casefold()))

    def hide(chunk: re.Match[str]) -> str:
        return HIDDEN if hidden.intersection(word.findall(chunk[0].casefold())) else chunk[0]

    return "".join(filter(str.isprintable, re.sub(r"\S+", hide, text)))[:LONGEST_ERROR]
