"""spec-kit's tasks.md: lines such as `- [ ] T012 [P] [US1] Write it`, in phases."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from graphstore.formats import checkboxes, markdown_tasks
from graphstore.formats.checkboxes import HEADING_START, Headings, Outline
from graphstore.formats.dependency_sentences import Reference
from graphstore.formats.implied_order import ImpliedOrder, PairCount
from graphstore.formats.markdown_tasks import AFTER_ID, PARALLEL, MarkdownTask
from graphstore.formats.places import Place
from graphstore.formats.plan import ParsedPlan
from graphstore.formats.stated_edges import GroupOrder, sort_key

TITLE = "spec-kit"
PLACES = (Place("specs/*/tasks.md"),)

_TASK = re.compile(
    rf"(?:\*\*)?(?:Task\s)?[\[`]?(?P<id>T-?\d{{1,6}}(?:\.\d{{1,6}}){{0,8}}[a-z]?)[\]`]?{AFTER_ID}"
)
_SIGN = re.compile(r"(?:\[[ xX]\]|##)\s\*{0,2}\[?T0\d\d(?!\d)")  # Its ids count up from T001.
_TAG = re.compile(r"(?:\*\*|`)?\[(?P<tag>[^\[\]]{1,40})\](?!\()(?:\*\*|`)?:?\s*+")
_PHASE = re.compile(r"\bphase\s(\d{1,6}(?:\.\d{1,6})?[a-z]?)", re.I)
_STORY = re.compile(r"\b(?:(?i:story)\s|US-?)(\d{1,6}[a-z]?)\b")

_IN_ORDER = "spec-kit runs a phase's tasks in order, and neighbours marked [P] together."
_BY_PHASE = "spec-kit finishes one phase before it starts the next."
_BY_STORY = "spec-kit runs the user stories side by side, once the phase before them is done."
_NO_ID = "It has no id such as T001, so it is a point to check and not a task."


@dataclass(slots=True)
class _Phase:
    """Neighbouring stories share a stage. Any other phase is a stage of its own."""

    name: str
    entries: list[MarkdownTask]
    story: str | None
    stage: int = 0
    blockers: dict[int, str] = field(default_factory=dict)  # stories of its stage, with the rule
    last_step: Sequence[str] = ()


class _End(NamedTuple):
    """One side of a sentence about order: a whole phase, or one of its tasks."""

    phase: int
    task: str | None = None


def recognises(text: str) -> bool:
    return bool(_SIGN.search(text)) and not markdown_tasks.is_export(text)


def read(text: str, plan: ParsedPlan) -> None:
    outline = checkboxes.scan(text)
    entries = _entries(outline, plan)
    for entry in entries:
        _read_tags(entry)
        entry.phase = _phase_name(entry.headings)
    said = markdown_tasks.add_rows(entries, outline, plan, "- [ ] T001 Write the tests")
    children = defaultdict(list)
    for entry in entries:
        if entry.key in plan.rows:
            children[plan.rows[entry.key].parent].append(entry)
    order = ImpliedOrder(plan)
    _order_phases(_phases(children.pop(None, [])), said, order, plan)
    for siblings in children.values():
        order.add_steps(markdown_tasks.steps(siblings), _IN_ORDER)
    order.apply()


def _entries(outline: Outline, plan: ParsedPlan) -> list[MarkdownTask]:
    boxes = [box for box in outline.boxes if box.mark != "P"]  # `- [P] tasks ...` is a legend.
    matches = {box.line: found for box in boxes if (found := _TASK.match(box.text))}
    entries = markdown_tasks.from_boxes(outline, {n: found["id"] for n, found in matches.items()})
    for entry in entries:
        entry.text = markdown_tasks.after_id(entry.text, matches[entry.line])
    entries = entries or markdown_tasks.from_headings(outline, _TASK)
    if not entries:
        return markdown_tasks.numbered(outline, boxes)
    in_tasks = {line.number for entry in entries for line in entry.body}
    for box in boxes:
        if box.line not in matches and box.line not in in_tasks:
            plan.skip(box.text[:60], _NO_ID, box.line)
    return entries


def _read_tags(entry: MarkdownTask) -> None:
    """Move `[P]`, `[US1]` and the like from the start of the text to the labels."""
    start = 0
    while found := _TAG.match(entry.text, start):
        tags = filter(None, map(str.strip, found["tag"].split(",")))
        entry.labels += [PARALLEL if tag == "P" else tag for tag in tags]
        start = found.end()
    entry.text = entry.text[start:]
    if entry.text.endswith("[P]") and entry.text[-4:-3].isspace():
        entry.text = entry.text.removesuffix("[P]")
        entry.labels.append(PARALLEL)


def _phase_name(headings: Headings) -> str | None:
    names = [name for level, name in headings if level > 1]
    found = (n for sign in (_PHASE, _STORY) for n in names if sign.search(n, 0, HEADING_START))
    return next(found, None)


def _phases(roots: list[MarkdownTask]) -> list[_Phase]:
    phases: list[_Phase] = []
    for name, group in groupby(roots, lambda entry: entry.phase or ""):
        phase = _Phase(name[:HEADING_START], entries := list(group), _story(name, entries))
        if phases:
            phase.stage = phases[-1].stage + (not (phase.story and phases[-1].story))
        phases.append(phase)
    return phases


def _story(name: str, entries: list[MarkdownTask]) -> str | None:
    """The story that its heading names or, failing that, all of its tasks do."""
    if found := _STORY.search(name):
        return found[1]
    stories = {(found := _STORY.search(" ".join(e.labels))) and found[1] for e in entries}
    shared = re.search("setup|foundation|polish", name, re.I)
    return stories.pop() if len(stories) == 1 and not shared else None


def _order_phases(
    phases: list[_Phase], said: list[GroupOrder], order: ImpliedOrder, plan: ParsedPlan
) -> None:
    others = []
    for blocker, dependant, rule in _between_stories(phases, said, plan):
        if blocker.phase < dependant.phase and not (blocker.task or dependant.task):
            phases[dependant.phase].blockers.setdefault(blocker.phase, rule)
        else:
            others.append((blocker, dependant, rule))
    previous: Sequence[str] = ()
    for _, group in groupby(enumerate(phases), lambda item: item[1].stage):
        stage = dict(group)
        latest: dict[str | None, int] = {}
        for number, phase in stage.items():
            if phase.story in latest:
                phase.blockers.setdefault(latest[phase.story], _BY_PHASE)
            latest[phase.story] = number
            waits = [(phases[n].last_step, rule) for n, rule in phase.blockers.items()]
            _order_phase(
                phase, waits or [(previous, _BY_STORY if phase.story else _BY_PHASE)], order
            )
        followed = {number for phase in stage.values() for number in phase.blockers}
        previous = [
            key for n, phase in stage.items() if n not in followed for key in phase.last_step
        ]
    for blocker, dependant, rule in others:
        first_step = next(markdown_tasks.steps(phases[dependant.phase].entries))
        after = [blocker.task] if blocker.task else phases[blocker.phase].last_step
        order.add_steps([[dependant.task] if dependant.task else first_step], rule, after)


def _order_phase(
    phase: _Phase, waits: list[tuple[Sequence[str], str]], order: ImpliedOrder
) -> None:
    first, *rest = markdown_tasks.steps(phase.entries)
    ends = (key for after, rule in waits for key in order.add_steps([first], rule, after))
    phase.last_step = order.add_steps(rest, _IN_ORDER, list(dict.fromkeys(ends)))


def _between_stories(
    phases: list[_Phase], said: list[GroupOrder], plan: ParsedPlan
) -> Iterator[tuple[_End, _End, str]]:
    """What the sentences add to the order of the stages, each with its rule."""
    names = _PhaseNames(phases)
    for blockers, dependants, line in said:
        for blocker, dependant in names.pairs(blockers, dependants):
            first, second = phases[blocker.phase], phases[dependant.phase]
            if first is second or (blocker.task and dependant.task):
                continue
            claim = f"{dependant.task or _short(second)} waits for {blocker.task or _short(first)}"
            if first.stage == second.stage:
                yield blocker, dependant, f"Line {line} says that {claim}."
            elif first.stage > second.stage:
                reason = f"It seems to say that {claim}, but the phases are in the other order."
                plan.remark("edge", "skipped", second.entries[0].key, reason, line)
                break


def _short(phase: _Phase) -> str:
    return f"User Story {phase.story}" if _STORY.search(phase.name) else phase.name


class _PhaseNames:
    """Finds the phases that a sentence means by "US2", "Phases 3-5" or "Setup"."""

    def __init__(self, phases: list[_Phase]) -> None:
        self._phases = phases
        self._of_task = {e.key: n for n, phase in enumerate(phases) for e in phase.entries}
        self._work = PairCount()

    def pairs(
        self, blockers: list[Reference | str], dependants: list[Reference | str]
    ) -> Iterator[tuple[_End, _End]]:
        first, second = (
            dict.fromkeys(end for item in side for end in self._ends(item))
            for side in (blockers, dependants)
        )
        self._work.add(len(first) * len(second))
        return product(first, second)

    def _ends(self, item: Reference | str) -> list[_End]:
        if isinstance(item, str):
            return [_End(self._of_task[item], item)] if item in self._of_task else []
        self._work.add(len(self._phases))
        found = [n for n, phase in enumerate(self._phases) if self._means(item, phase)]
        # A story that returns in a later phase is meant by the phase that bears its name.
        named = [n for n in found if item.kind == "story" and _STORY.search(self._phases[n].name)]
        return list(map(_End, named or found))

    def _means(self, item: Reference, phase: _Phase) -> bool:
        if item.kind == "name":
            return not phase.story and item.first.removesuffix("al") in phase.name
        found = _PHASE.search(phase.name)
        number = phase.story if item.kind == "story" else found and found[1]
        ends = sort_key(item.first), sort_key(item.last or item.first)
        return bool(number and ends[0] <= sort_key(number) <= ends[1])
