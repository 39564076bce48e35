from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskweb.api.markdown import LONGEST_PARSED, to_html

TAGS = {"p", "a", "em", "strong", "s", "code", "pre", "blockquote", "ul", "ol", "li", "hr", "br"}
TAGS |= {"table", "thead", "tbody", "tr", "th", "td", *(f"h{level}" for level in range(1, 7))}
PIECES = [*"<>\"'`*[]()|-\n &#!\\", "<script>", "![a](", "[a](", "javascript:", "https://a.test/"]
PIECES += ["data:text/html,", "onerror=", "|:-:|\n", "```", "- [x] ", "//a.test", "&#106;"]


class Inert(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag in TAGS
        for name, value in attrs:
            assert name in ("href", "target", "rel", "align", "class", "start")
            assert name != "href" or value.startswith("https://")


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_text_becomes_active_content(text):
    Inert().feed(to_html(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**bold** `code`", "<strong>bold</strong> <code>code</code>"),
        ("<b onclick=x>", "&lt;b onclick=x&gt;"),
        ("[a](javascript:alert(1))", "[a](javascript:alert(1))"),
        ("[a](/logout)", "[a](/logout)"),
        ("![chart](https://a.test/c.png)", 'rel="noopener noreferrer">chart</a>'),
        ("| a |\n|--:|\n| 1 |", '<td align="right">1</td>'),
        ("- [x] done\n- [ ] not yet\n-", "<li>☑ done</li>\n<li>☐ not yet</li>"),
        ("one\ntwo", "one<br />\ntwo"),
    ],
)
def test_rendering(text, expected):
    assert expected in to_html(text)


def test_very_long_text_is_shown_whole_but_not_parsed():
    assert to_html("<" * (LONGEST_PARSED + 1)) == f"<pre>{'&lt;' * (LONGEST_PARSED + 1)}</pre>"
