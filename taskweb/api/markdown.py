"""Task text as HTML that can run no script and load nothing."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

SAFE_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
# Parsing runs in Python, so a megabyte would stall the server. Longer text is shown as typed.
LONGEST_PARSED = 100_000
# A reused link or a table's empty cells can make a little text into a great deal of HTML. Text
# that would grow more than this is shown as typed too.
MOST_GROWTH = 10
FREE_GROWTH = 2_000
CHECKBOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def _anchor(url: str) -> str:
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">' if url else "<a>"


class _Renderer(RendererHTML):
    def link_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        return _anchor(str(tokens[idx].attrs["href"]))

    def image(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        """A link in place of the image, so that opening a task tells no other host."""
        source = str(tokens[idx].attrs["src"])
        return f"{_anchor(source)}{escape(tokens[idx].content or source)}</a>"

    def th_open(self, tokens: Sequence[Token], idx: int, *_: Any) -> str:
        """Alignment by attribute: the content security policy forbids inline styles."""
        align = str(tokens[idx].attrs.get("style", "")).removeprefix("text-align:")
        return f'<{tokens[idx].tag} align="{align}">' if align else f"<{tokens[idx].tag}>"

    td_open = th_open

    def list_item_open(self, tokens: Sequence[Token], idx: int, options: Any, env: Any) -> str:
        if tokens[idx + 1].type == "paragraph_open" and (words := tokens[idx + 2].children):
            text = words[0].content
            if words[0].type == "text" and text[:4] in CHECKBOXES:
                words[0].content = CHECKBOXES[text[:4]] + text[4:]
        return self.renderToken(tokens, idx, options, env)


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return SAFE_LINK.match(url) is not None


_markdown = _Markdown("commonmark", {"html": False, "breaks": True}, renderer_cls=_Renderer)
_markdown.enable(["table", "strikethrough"])


def to_html(text: str | None) -> str:
    if not text:
        return ""
    rendered = _render(text) if len(text) <= LONGEST_PARSED else None
    return f"<pre>{escape(text)}</pre>" if rendered is None else rendered


def _render(text: str) -> str | None:
    """None if the HTML would be too long. Links are added up first, so that it is never built."""
    tokens, room = _markdown.parse(text), MOST_GROWTH * len(text) + FREE_GROWTH
    inline = (child for token in tokens for child in token.children or ())
    if sum(len(str(t.attrs.get("href") or t.attrs.get("src") or "")) for t in inline) > room:
        return None
    rendered: str = _markdown.renderer.render(tokens, _markdown.options, {})
    return rendered if len(rendered) <= room else None
