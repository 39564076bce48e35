import re
import secrets
from datetime import UTC, datetime
from itertools import groupby

from django import template
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe

from graphstore.display import failures, states
from graphstore.display.states import STATES
from graphstore.results import Counts, TaskView
from graphstore.task import Look
from taskweb.admin.rights import FORM_KEY

PATCH_TAGS = {"+": "ins", "-": "del"}

register = template.Library()
register.filter("gist", failures.gist)
register.filter("tallies", states.tallies)


@register.simple_tag
def form_key() -> str:
    """Goes in every form that writes, so that sending the form twice writes once."""
    field = '<input type="hidden" name="{}" value="{}" autocomplete="off">'
    return format_html(field, FORM_KEY, secrets.token_hex())


@register.filter
def progress(counts: Counts) -> str:
    done, total = states.progress(counts)
    return f"{done} of {total}"


@register.filter
def state_word(state: Look) -> str:
    return STATES[state].word


@register.filter
def badge(state: Look) -> str:
    return format_html('<span class="state" data-look="{}">{}</span>', state, state_word(state))


@register.filter
def task_badge(task: TaskView) -> str:
    return badge(task.look)


@register.filter
def patch_lines(patch: str) -> str:
    """The patch, with its added and removed lines marked. Only runs of them get an element."""
    runs = groupby(patch.split("\n"), lambda line: PATCH_TAGS.get(line[:1], "span"))
    return format_html_join("", "<{0}>{1}\n</{0}>", ((tag, "\n".join(run)) for tag, run in runs))


@register.filter
def ago(milliseconds: int | None) -> str:
    """How long ago, with the exact time as a tooltip."""
    if not milliseconds:
        return ""
    try:
        moment = datetime.fromtimestamp(milliseconds / 1000, UTC)
    except (OverflowError, ValueError, OSError):  # A hand-written file may hold any number.
        return str(milliseconds)
    return format_html(
        '<time datetime="{}" title="{} UTC">{}</time>',
        moment.isoformat(timespec="seconds"),
        f"{moment:%Y-%m-%d %H:%M:%S}",
        re.sub(r", \S+\s\w+", "", str(naturaltime(moment))),  # its larger unit only
    )


@register.filter
def with_code(text: str) -> str:
    """The store's messages put commands between backticks."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"
