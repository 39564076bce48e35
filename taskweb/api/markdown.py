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
    if text and len(text) > LONGEST_PARSED:
        return f"<pre>{escape(text)}</pre>"
    return str(_markdown.render(text or ""))
