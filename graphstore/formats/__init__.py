"""One module for each format, loaded on use. None of them needs a store or opens a file.

To add a format, write its module and enter its name in `ImportFormat`. A hyphen in the name is
an underscore in the module's. A module that imports has:

`TITLE`
    The format's name for people.
`read(source, plan)`
    Fills a `ParsedPlan`, or raises `Malformed`. The source is the text or, for a JSON format,
    what that parses to.

It has any of these that apply:

`JSON = True`
    Its source is parsed JSON.
`TABLE = True`
    It is called as `read(source, plan, subject_column)`, with the heading that the caller chose.
`recognises(source) -> bool`
    Whether a source is in this format, wherever it came from. It raises nothing. Formats are
    asked in the order of `ImportFormat`, and before the general ones, such as a plain checklist.
`PLACES`
    The `Place`s where its tool keeps plans in a project. A file at one of them is in this format.
`CONFIG` and `configured_places(text) -> Iterable[Place]`
    A file in the project's root that can name further places, and how to read it.
`companions(path) -> Iterable[str]`
    The other files that belong to the plan at `path`, a `PurePosixPath`. Both are from the
    project's root, and `*` may be used as in a `Place`. The module is then called as
    `read(source, plan, companions)`, with the `Companions` that exist. There are none when the
    plan's own text came alone, as it does when it is pasted. A folder's own source is empty.
`parts(source) -> Mapping[str, Any]` and `MAIN_PART`
    The separate plans that one file holds, by name, each as a source for `read`.
`ADVICE`
    Sentences for those who view the plan in place, if its file can lag behind its tool.

A module that exports is a `FormatWriter`.
"""

from collections.abc import Collection, Iterable
from typing import Any, Protocol

from graphstore import progress
from graphstore.formats import modules
from graphstore.formats.companions import Companions, PlanBundle
from graphstore.formats.object_lines import ObjectLines
from graphstore.formats.plan import ExportData, Malformed, ParsedPlan
from graphstore.formats.recognition import recognise
from graphstore.results.exchange import ExportFormat, ImportFormat
from graphstore.task import Task


class FormatWriter(Protocol):
    SUFFIX: str
    MEDIA_TYPE: str
    CARRIES: Collection[str]  # the fields of a task that it writes

    def write(self, data: ExportData) -> str: ...

    def caveats(self, tasks: list[Task], content: str) -> Iterable[str]:
        """Sentences on what `CARRIES` does not show. The content is what `write` returned."""


def writer(format: ExportFormat) -> FormatWriter:
    found: FormatWriter = modules.load(format)
    return found


def read(
    content: str,
    name: str,
    format: ImportFormat | None,
    companions: Companions | None = None,
    part: str | None = None,
    subject_column: str | None = None,
) -> tuple[ParsedPlan, ImportFormat]:
    """The content is a file's text, or a `PlanBundle`, which brings its companions and its part."""
    progress.announce("Reading")
    plan = ParsedPlan()
    try:
        if bundle := PlanBundle.decode(content):
            content, part, format = bundle.text, bundle.part, format or bundle.format
            companions = Companions(bundle.companions, bundle.path)
            companions.faults = bundle.faults
        text = source = content.removeprefix("\ufeff")
        if text or not (companions and format and modules.keeps_folders(format)):
            format, source = recognise(text, name, format)
        module = modules.load(format)
        with plan.locating(ObjectLines(text, source).of):
            source = source if part is None else _part(module, source, part)
            if hasattr(module, "companions"):
                module.read(source, plan, companions or Companions())
            elif getattr(module, "TABLE", False):
                module.read(source, plan, subject_column)
            else:
                module.read(source, plan)
        plan.link_duplicates()
    except Malformed as error:
        raise error.refusal(name) from None
    return plan, format


def _part(module: Any, source: Any, part: str) -> Any:
    parts = module.parts(source) if hasattr(module, "parts") else {}
    if part not in parts:
        others = f" It has {', '.join(parts)}." if parts else ""
        raise Malformed(f"It has no part called {part!r}.{others}")
    return parts[part]
