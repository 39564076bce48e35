"""What a search matches: each word must be the task's id, or be somewhere in its text."""

from operator import attrgetter
from unicodedata import normalize

from graphstore.results import TaskView
from graphstore.task import Task

# A task's labels, notes and request are searched too. The page's copy of this is generated.
TEXT_FIELDS = ("subject", "description", "owner", "phase", "hold", "result", "reason")

_texts = attrgetter(*TEXT_FIELDS)


def terms(query: str) -> list[tuple[str, str]]:
    """Each word, as it would appear in `text_of` and as an id."""
    return [(_fold(word), word.removeprefix("#")) for word in query.split()]


def text_of(task: Task | TaskView) -> str:
    parts = [*filter(None, _texts(task)), *task.labels]
    if task.notes:
        parts += [note.text for note in task.notes]
    if task.request:
        parts.append(task.request.text)
    return _fold("\n".join(parts))


def matches(task: Task, wanted: list[tuple[str, str]]) -> bool:
    text = text_of(task)
    return all(word in text or task_id == task.id for word, task_id in wanted)


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else normalize("NFC", text).casefold()
