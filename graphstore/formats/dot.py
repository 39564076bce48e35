"""Graphviz's DOT."""

from collections.abc import Iterator

from graphstore.formats import diagram
from graphstore.formats.plan import ExportData

SUFFIX = "dot"
MEDIA_TYPE = "text/vnd.graphviz"
CARRIES = diagram.CARRIES
caveats = diagram.caveats

_OPENING = """digraph tasks {
  graph [rankdir=LR, fontname="Helvetica", color="#c9ccd4", style=rounded];
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];
  edge [color="#8a8e99"];"""
# Graphviz reads entities in labels, and escapes such as \N.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def write(data: ExportData) -> str:
    arrows = (
        f"  {_quote(first)} -> {_quote(then)}{' [style=dashed]' if parent else ''};"
        for first, then, parent in diagram.arrows(data)
    )
    return "\n".join([_OPENING, *_nodes(data), *arrows, "}\n"])


def _nodes(data: ExportData) -> Iterator[str]:
    for number, (phase, tasks) in enumerate(diagram.phases(data).items()):
        if phase:
            yield f"  subgraph cluster_{number} {{\n    label={_quote(diagram.title(phase))};"
        for task in tasks:
            fill, outline = diagram.COLOURS[state := data.states[task.id]]
            look = f'label={_quote(*diagram.label(task, state))}, fillcolor="{fill}"'
            yield f'{"    " if phase else "  "}{_quote(task.id)} [{look}, color="{outline}"];'
        if phase:
            yield "  }"


def _quote(*lines: str) -> str:
    return '"' + "\\n".join(line.translate(_ESCAPES) for line in lines) + '"'
