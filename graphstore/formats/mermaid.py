"""A Mermaid flowchart."""

import re
from collections.abc import Iterator

from graphstore.formats import diagram
from graphstore.formats.plan import ExportData
from graphstore.task import Task

SUFFIX = "mmd"
MEDIA_TYPE = "text/vnd.mermaid"
CARRIES = diagram.CARRIES

EDGES_DRAWN = 500  # Mermaid's own `maxEdges`

# Mermaid finds HTML, Markdown, formulas, icons and directives in a label, so few signs are safe.
_UNSAFE = re.compile(r"[!-&*:-@\[-`{-~]")


def write(data: ExportData) -> str:
    # An id such as `end` would be a keyword, so nodes are numbered.
    nodes = {task.id: f"t{number}" for number, task in enumerate(data.tasks, 1)}
    arrows = (
        f"  {nodes[first]} {'-.->' if parent else '-->'} {nodes[then]}"
        for first, then, parent in diagram.arrows(data)
    )
    used = {data.states[task.id] for task in data.tasks}
    classes = (
        f"  classDef {state} fill:{fill},stroke:{outline},color:#1b1d22"
        for state, (fill, outline) in diagram.COLOURS.items()
        if state in used
    )
    return "\n".join(["flowchart LR", *_nodes(data, nodes), *arrows, *classes, ""])


def caveats(tasks: list[Task]) -> list[str]:
    arrows = sum(len(task.blocked_by) + bool(task.parent) for task in tasks)
    crowded = f"Mermaid draws {EDGES_DRAWN} arrows by default, not {arrows:,}. Filter, or use DOT."
    return diagram.caveats(tasks) + [crowded] * (arrows > EDGES_DRAWN)


def _nodes(data: ExportData, nodes: dict[str, str]) -> Iterator[str]:
    for number, (phase, tasks) in enumerate(diagram.phases(data).items()):
        if phase:
            yield f"  subgraph p{number}[{_quote(diagram.printable(phase))}]"
        for task in tasks:
            label = _quote(*diagram.label(task, state := data.states[task.id]))
            yield f"{'    ' if phase else '  '}{nodes[task.id]}[{label}]:::{state}"
        if phase:
            yield "  end"


def _quote(*lines: str) -> str:
    return '"' + "<br>".join(_UNSAFE.sub(lambda m: f"#{ord(m[0])};", s) for s in lines) + '"'
