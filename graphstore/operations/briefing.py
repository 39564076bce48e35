"""What an agent is told with a claim, cut to a size that a model can read."""

from collections.abc import Sequence

from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.records import archive_index
from graphstore.results import Ancestor, Input, TaskView
from graphstore.task import Note, Task
from graphstore.transaction import Transaction

# Each part has its own allowance of characters, so that a long one never crowds out another.
DESCRIPTION_LENGTH = 64_000
NOTES_LENGTH = 40_000
ANCESTORS_LENGTH = 32_000
INPUTS_LENGTH = 48_000
FAILURE_LENGTH = 16_000
MOST_INPUTS = 100
SUBJECT_LENGTH = 200


def brief(txn: Transaction, task_id: str, token: str) -> TaskView:
    """A claimed task, with what its agent needs to start."""
    task = txn.views.detail(task_id)
    notices, cuts = [task.notice], list[str]()
    try:
        archived = archive_index.results_for(txn, txn.graph.tasks[task_id])
    except TaskError as error:
        archived = []
        notices.append(f"The results of archived tasks are left out. {error.message}")
    [description] = _fit(
        [task.description or ""], DESCRIPTION_LENGTH, cuts, "the end of its description"
    )
    task = replace(
        task,
        claim=token,
        description=description,
        notes=_latest_notes(task.notes, cuts),
        ancestors=_ancestors(txn, task_id, cuts),
        failure=task.failure and _cut_start(task.failure, FAILURE_LENGTH),
        inputs=_inputs(txn, task_id, archived, cuts),
    )
    if cuts:
        notices.append(
            f"Left out for length: {'; '.join(cuts)}. To read any task in full, call get_task or "
            "run `taskweb show ID`."
        )
    return replace(task, clipped=bool(cuts), notice=" ".join(filter(None, notices)) or None)


def _latest_notes(notes: Sequence[Note], cuts: list[str]) -> tuple[Note, ...]:
    """The newest matter most, because answers and reviews arrive as notes."""
    kept: list[Note] = []
    room = NOTES_LENGTH
    for note in reversed(notes):
        room -= len(note.text) + len(note.author or "")
        if room < 0:
            break
        kept.append(note)
    if notes and not kept:
        kept.append(replace(notes[-1], text=_cut(notes[-1].text, NOTES_LENGTH)))
        cuts.append("the end of its last note")
    if omitted := len(notes) - len(kept):
        cuts.append(f"its oldest {omitted} of {len(notes)} notes")
    return tuple(reversed(kept))


def _ancestors(txn: Transaction, task_id: str, cuts: list[str]) -> tuple[Ancestor, ...]:
    """The outermost comes first, as it would in a specification."""
    graph = txn.graph
    tasks = list({task.id: task for task in graph.ancestors(graph.tasks[task_id])}.values())[::-1]
    texts = [task.description for task in tasks]
    fitted = _fit(texts, ANCESTORS_LENGTH, cuts, "the ends of its ancestors' descriptions")
    return tuple(
        Ancestor(task.id, task.subject[:SUBJECT_LENGTH], text)
        for task, text in zip(tasks, fitted, strict=True)
    )


def _inputs(
    txn: Transaction, task_id: str, archived: Sequence[Task], cuts: list[str]
) -> tuple[Input, ...]:
    graph = txn.graph
    earlier = [
        graph.tasks[i] for i in dict.fromkeys(graph.prerequisites(task_id)) if i in graph.tasks
    ]
    tasks = list({task.id: task for task in (*earlier, *archived) if task.result}.values())
    if omitted := len(tasks[MOST_INPUTS:]):
        cuts.append(f"the results of {omitted} more of its blockers and children")
    tasks = tasks[:MOST_INPUTS]
    texts = [task.result or "" for task in tasks]
    fitted = _fit(texts, INPUTS_LENGTH, cuts, "the ends of the results that are marked as cut")
    return tuple(
        Input(task.id, task.subject[:SUBJECT_LENGTH], text)
        for task, text in zip(tasks, fitted, strict=True)
    )


def _fit(texts: Sequence[str], room: int, cuts: list[str], loss: str) -> list[str]:
    """Short texts stay whole, and long ones share what is left. If any is cut, note the `loss`."""
    lengths = sorted(map(len, texts))
    for index, length in enumerate(lengths):
        share = room // (len(lengths) - index)
        if length > share:
            cuts.append(loss)
            return [_cut(text, share) for text in texts]
        room -= length
    return list(texts)


def _cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return f"{text[:length]}… [{len(text) - length:,} more characters were cut]"


def _cut_start(text: str, length: int) -> str:
    """A command's output says at its end what went wrong."""
    if len(text) <= length:
        return text
    return f"[{len(text) - length:,} earlier characters were cut] …{text[-length:]}"
