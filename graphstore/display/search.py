"""What a search matches: each word must be the task's id, or be somewhere in its text."""

from operator import attrgetter
from unicodedata import normalize

from graphstore.results import TaskView
from graphstore.task import Task

# A task's labels, notes and request are searched too. The page's copy of this is generated.
TEXT_FIELDS = ("subject", "description", "owner", "phase", "hold", "result", "reason")
SHORT_ID = 8  # the page shows this much of a UUID, so that much finds the task

_texts = attrgetter(*TEXT_FIELDS)


def terms(query: str) -> list[tuple[str, str]]:
    """Each word, as it would appear in `text_of` and as an id."""
    return [(word, word.removeprefix("#")) for word in _fold(query).split()]


def text_of(task: Task | TaskView) -> str:
    parts = _texts(task) + task.labels
    if task.notes:
        parts += tuple([note.text for note in task.notes])
    if task.request:
        parts += (task.request.text,)
    return _fold("\n".join(filter(None, parts)))


def matches(task: Task, wanted: list[tuple[str, str]]) -> bool:
    text, own_id = text_of(task), task.id.lower()
    for word, named in wanted:  # A generator here makes a whole search much slower.
        if word not in text and not (named in own_id and named in _names(own_id)):
            return False
    return True


def _names(task_id: str) -> tuple[str, ...]:
    """The page shortens a long id to its start, or to its last part."""
    return task_id, task_id[:SHORT_ID], task_id.replace("_", "-").rpartition("-")[2]


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else normalize("NFC", text).casefold()
