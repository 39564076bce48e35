"""A Mermaid flowchart."""

import re
from collections.abc import Iterator

from graphstore.formats import diagram
from graphstore.formats.plan import ExportData
from graphstore.task import Task

SUFFIX = "mmd"
MEDIA_TYPE = "text/vnd.mermaid"
CARRIES = diagram.CARRIES

# Only the page that draws a diagram can raise these limits.
CHARACTERS_DRAWN = 50_000  # Mermaid's `maxTextSize`
ARROWS_DRAWN = 5_000  # its `maxEdges`
ARROWS_DRAWN_FORMERLY = 500
_ADVICE = "Export fewer tasks, or use DOT."

# Mermaid finds HTML, Markdown, formulas, icons and directives in a label, so few signs are safe.
# Its lexer also takes any line that holds "direction LR" for a statement, even within quotes.
_UNSAFE = re.compile(r"[!-&*:-@\[-`{-~]|^[-+]|(?<=\d)[.)](?= )|(?<=direction)\s")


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


def caveats(tasks: list[Task], content: str) -> list[str]:
    arrows = sum(len(task.blocked_by) + bool(task.parent) for task in tasks)
    length = len(content.encode("utf-16-le")) // 2  # JavaScript counts an emoji twice.
    found = []
    if length > CHARACTERS_DRAWN:
        found.append(f"Mermaid reads {CHARACTERS_DRAWN:,} characters, not {length:,}. {_ADVICE}")
    if arrows > ARROWS_DRAWN:
        found.append(f"Mermaid draws {ARROWS_DRAWN:,} arrows, not {arrows:,}. {_ADVICE}")
    elif arrows > ARROWS_DRAWN_FORMERLY:
        limit = f"Older versions of Mermaid draw {ARROWS_DRAWN_FORMERLY} arrows"
        found.append(f"{limit}, not {arrows:,}. {_ADVICE}")
    return found + diagram.caveats(tasks, content)


def _nodes(data: ExportData, nodes: dict[str, str]) -> Iterator[str]:
    for number, (phase, tasks) in enumerate(diagram.phases(data).items()):
        if phase:
            yield f"  subgraph p{number}[{_quote(diagram.title(phase))}]"
        for task in tasks:
            label = _quote(*diagram.label(task, state := data.states[task.id]))
            yield f"{'    ' if phase else '  '}{nodes[task.id]}[{label}]:::{state}"
        if phase:
            yield "  end"


def _quote(*lines: str) -> str:
    return '"' + "<br>".join(_UNSAFE.sub(lambda m: f"#{ord(m[0])};", s) for s in lines) + '"'
