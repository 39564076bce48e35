"""One message for any number of notices: as JSON, and as text that can mention nobody."""

import hashlib
import html
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self
from urllib.parse import quote

import msgspec
from django.conf import settings

from graphstore.display.text import cut
from graphstore.notices import Notice
from taskweb.notifications.models import EVENTS

Markup = Literal["text", "markdown", "html"]

MOST_IN_TEXT = 10
MOST_IN_JSON = 1000
LONGEST_SUBJECT = 100
ZERO_WIDTH_SPACE = "\u200b"

_NOUNS = {
    "request": ("request", "requests"),
    "failure": ("failure", "failures"),
    "paused": ("paused run", "paused runs"),
    "stale": ("stale task", "stale tasks"),
    "stuck": ("stuck task", "stuck tasks"),
    "finished": ("finished plan", "finished plans"),
}


class StoreNotice(NamedTuple):
    store: str
    notice: Notice

    @property
    def id(self) -> str:
        return f"{self.store}:{self.notice.key}"

    @property
    def link(self) -> str:
        page, task_id = f"{settings.TASKWEB_URL}/s/{quote(self.store)}", self.notice.task_id
        return page if task_id is None else f"{page}/tasks/{quote(task_id)}"


@dataclass(frozen=True)
class Message:
    """One with no notices is a test."""

    notices: tuple[StoreNotice, ...] = ()

    @classmethod
    def of(cls, notices: Iterable[StoreNotice]) -> Self:
        """What still needs a person comes first, because a long message is cut."""
        kinds = list(EVENTS)
        ranked = sorted(notices, key=lambda n: (n.notice.resolved, kinds.index(n.notice.kind)))
        return cls(tuple(ranked))

    @property
    def id(self) -> str:
        """A retry has the same id, unless more has happened since."""
        content = "\n".join(sorted(each.id for each in self.notices)) or str(time.time_ns())
        return f"msg_{hashlib.sha256(content.encode()).hexdigest()[:32]}"

    @property
    def summary(self) -> str:
        """It has no words of a user's, so it is safe in a title and in the delivery log."""
        counts = Counter(each.notice.kind for each in self.notices)
        parts = [f"{n:,} {_NOUNS[kind][n != 1]}" for kind in EVENTS if (n := counts[kind])]
        return ", ".join(parts) or "Test message"

    def as_json(self) -> bytes:
        return msgspec.json.encode(
            {
                "type": "notices" if self.notices else "test",
                "summary": self.summary,
                "notices": [_fields(each) for each in self.notices[:MOST_IN_JSON]],
                "left_out": max(len(self.notices) - MOST_IN_JSON, 0),
            }
        )

    def as_text(self, markup: Markup, longest: int) -> str:
        """As many whole notices as fit, so that a service's limit cuts no link."""
        paragraph, separator = _MARKUPS[markup]
        home = f"{settings.TASKWEB_URL}/"
        if not self.notices:
            return paragraph("Taskweb can reach you here.", "", home)
        shown = [paragraph(*_words(each), each.link) for each in self.notices[:MOST_IN_TEXT]]
        while True:
            left_out = len(self.notices) - len(shown)
            rest = [paragraph(f"And {left_out:,} more", "", home)] if left_out else []
            if len(text := separator.join(shown + rest)) <= longest:
                return text
            if len(shown) == 1:  # An SMS has room for little more than the link.
                first = self.notices[0]
                return paragraph(first.notice.word, "", first.link)
            shown.pop()


def _fields(each: StoreNotice) -> dict[str, Any]:
    notice = each.notice
    return {
        "id": each.id,
        "event": notice.kind,
        "state": notice.word.lower(),
        "store": each.store,
        "task_id": notice.task_id,
        "subject": notice.subject,
        "text": notice.text,
        "time": notice.time,
        "resolved": notice.resolved,
        "url": each.link,
    }


def _words(each: StoreNotice) -> tuple[str, str]:
    """A headline and its detail."""
    notice = each.notice
    headline = f"{notice.word} in {each.store}"
    if notice.resolved:
        headline += " (dealt with since)"
    if notice.task_id is not None:
        headline += f": task {notice.task_id}, {cut(notice.subject or '', LONGEST_SUBJECT)}"
    return _defused(headline), _defused(notice.text)


def _defused(text: str) -> str:
    """One line in which no chat finds a mention, a tag or a link's label, whatever it parses."""
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return re.sub(r"[@<]|\](?=\()", rf"\g<0>{ZERO_WIDTH_SPACE}", line)


def _plain(headline: str, detail: str, link: str) -> str:
    return "\n".join(filter(None, (headline, detail, link)))


def _markdown(headline: str, detail: str, link: str) -> str:
    # The second half escapes what has a meaning only at the start of a line.
    special = re.compile(r"[\\`*_~\[\]<>|&$]|^[#+=-]|(?<=\d)[.)](?= )")
    headline, detail = (special.sub(r"\\\g<0>", text) for text in (headline, detail))
    return "  \n".join(filter(None, (f"[{headline}]({link})", detail)))


def _html(headline: str, detail: str, link: str) -> str:
    anchor = f'<a href="{html.escape(link)}">{html.escape(headline)}</a>'
    return "<br>".join(filter(None, (anchor, html.escape(detail))))


_MARKUPS: dict[Markup, tuple[Callable[[str, str, str], str], str]] = {
    "text": (_plain, "\n\n"),
    "markdown": (_markdown, "\n\n"),
    "html": (_html, "<br><br>"),
}
