"""Taking tasks out, and saying what the format leaves behind."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from graphstore import formats, limits
from graphstore.errors import TaskError
from graphstore.formats.plan import ExportData
from graphstore.records import archive_index
from graphstore.results.exchange import Export, ExportFormat
from graphstore.store_copy import history_export
from graphstore.task import BLANK, CONTENT_FIELDS, Task, id_order, is_number
from graphstore.transaction import Transaction

# These words are for the sentence on what a format leaves out. Other fields go by their names.
_WORDS = {
    "implied_blockers": "the difference between stated and implied edges",
    "description": "descriptions",
    "status": "statuses",
    "owner": "owners",
    "parent": "parents",
    "priority": "priorities",
    "phase": "phases",
    "hold": "holds",
    "result": "results",
    "reason": "reasons for failing",
    "claim": "claims",
    "request": "questions and reviews",
    "work": "unmerged work",
    "failure": "earlier failures",
    "created_at": "creation times",
    "started_at": "start times",
    "completed_at": "completion times",
    "extra": "other programs' keys",
}


def export(
    txn: Transaction, format: ExportFormat, chosen: Collection[str] | None, history: bool
) -> Export:
    """With nothing `chosen`, export every task, and in JSON the archive and broken links too."""
    graph, writer = txn.graph, formats.writer(format)
    ids = sorted(graph.tasks if chosen is None else chosen, key=id_order)
    present = {task_id: None for task_id in ids if graph.tasks[task_id].subject}
    # A swarm has no statuses, so it would run finished tasks again.
    unfinished_only = chosen is None and format == "swarm"
    finished = {i for i in present if graph.tasks[i].finished} if unfinished_only else set()
    present = {task_id: None for task_id in present if task_id not in finished}
    whole = chosen is None and format == "json"
    broken = whole and bool(graph.absent or graph.stuck_index.cycles)
    tasks = [_portable(txn, task_id, None if broken else present) for task_id in present]
    data = ExportData(tasks, graph.states, txn.backend.traits.layout, broken)
    if whole:
        archived = list(archive_index.tasks(txn).values())
        data = data._replace(archived=archived, highest_id=_highest_id(txn))
    if history:
        data = data._replace(history=history_export.gather(txn))
    content = writer.write(data)
    if history and len(content.encode()) > limits.IMPORT_BYTES:
        message = "With its history, the store is over the 256 MiB that an import takes."
        raise TaskError("request_too_large", message)
    lacks_archive = chosen is None and not whole
    omitted = list(_omissions(txn, tasks, writer, content, lacks_archive))
    omitted += [f"Finished tasks are left out: {len(finished):,}."] if finished else []
    return Export(
        format,
        f"tasks.{writer.SUFFIX}",
        writer.MEDIA_TYPE,
        len(tasks),
        omitted,
        content,
        tuple(_unreadable(txn, ids)),
    )


def _highest_id(txn: Transaction) -> int:
    following = next(txn.backend.new_ids())
    return int(following) - 1 if is_number(following) else 0


def _portable(txn: Transaction, task_id: str, among: Collection[str] | None) -> Task:
    """The record with its edges on its own side, and without this store's notes on its file."""
    task, blockers = txn.graph.tasks[task_id], txn.graph.blockers.get(task_id, ())
    if among is not None:
        blockers = tuple([b for b in blockers if b in among])
    return replace(
        task,
        blocked_by=blockers,
        implied_blockers=task.implied_among(blockers),
        blocks=(),
        parent=task.parent if among is None or task.parent in among else None,
        updated_at=task.changed_at,
        noticed_at=None,
        heard_at=None,
        damage=None,
        drift=0,
    )


def _omissions(
    txn: Transaction,
    tasks: list[Task],
    writer: formats.FormatWriter,
    content: str,
    lacks_archive: bool,
) -> Iterator[str]:
    graph = txn.graph
    lost = [(name, getattr(BLANK, name)) for name in CONTENT_FIELDS if name not in writer.CARRIES]
    if used := [name for name, blank in lost if any(getattr(t, name) != blank for t in tasks)]:
        words = (_WORDS.get(name, name.replace("_", " ")) for name in used)
        yield f"This format does not carry {', '.join(words)}."
    yield from writer.caveats(tasks, content)
    cut = sum(len(graph.blockers.get(task.id, ())) - len(task.blocked_by) for task in tasks)
    cut += sum(task.parent != graph.tasks[task.id].parent for task in tasks)
    if cut:
        yield f"Links to tasks outside the export are left out: {cut:,}."
    if lacks_archive and archive_index.tasks(txn):
        yield "Archived tasks are left out. Only JSON carries them."


def _unreadable(txn: Transaction, ids: list[str]) -> Iterator[str]:
    for task in (txn.graph.tasks[task_id] for task_id in ids):
        if task.damage:
            yield f"{txn.backend.file_of(task.id) or task.id} cannot be read: {task.damage}"
