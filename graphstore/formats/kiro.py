"""Kiro's tasks.md: numbered checkboxes, and in newer files the waves in which they run."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import groupby, product
from typing import Any, NamedTuple

from graphstore.formats import checkboxes, markdown_tasks
from graphstore.formats.checkboxes import Outline
from graphstore.formats.implied_order import ImpliedOrder, PairCount
from graphstore.formats.markdown_tasks import PARALLEL, MarkdownTask
from graphstore.formats.places import Place
from graphstore.formats.plan import Malformed, ParsedPlan

TITLE = "Kiro"
PLACES = (Place(".kiro/specs/*/tasks.md"),)

_OPTIONAL = "optional"
_STAR = re.compile(r"\\?\*(?:\s++|(?=\d))")
_PARALLEL = re.compile(r"\(P\)\s*+")  # cc-sdd, which writes Kiro's files, adds this mark.
_NUMBERED_BOX = re.compile(r"\[[ xX~-]\](?:\\?\*)?\s\d+\.")
_SIGN = re.compile(r'[_*]Requirements:|"waves"\s?:|\]\\?\*\s\d')
_WAVES = re.compile(r'"waves"\s*+:')
_IN_ORDER = "Kiro runs tasks in the order of the file, and does not wait for optional ones."
_BY_WAVE = "Kiro finishes one wave before it starts the next."
_IN_NO_WAVE = "It is in none of Kiro's waves, so it waits for the tasks above it."


class _Member(NamedTuple):
    key: str
    line: int


def recognises(text: str) -> bool:
    found = _NUMBERED_BOX.search(text) and _SIGN.search(text)
    return bool(found) and not markdown_tasks.is_export(text)


def read(text: str, plan: ParsedPlan) -> None:
    outline = checkboxes.scan(text)
    starred = set()
    for box in outline.boxes:
        if star := _STAR.match(box.text):
            box.text = box.text[star.end() :]
            starred.add(box.line)
    entries = markdown_tasks.numbered(outline, outline.boxes)
    for entry in entries:
        _read_marks(entry, entry.line in starred)
    markdown_tasks.add_rows(entries, outline, plan, "- [ ] 1. Write the tests")
    parents = {task.parent for task in plan.rows.values()}
    leaves = [entry for entry in entries if entry.key in plan.rows and entry.key not in parents]
    optional = {entry.key for entry in entries if _OPTIONAL in entry.labels}
    order = ImpliedOrder(plan, optional)
    if waves := _waves(outline, plan):
        _link_waves(waves, optional, plan)
        # These edges are stated already. The order adds those that pass a wave done out of turn.
        order.add_steps(([key for key, _ in wave] for wave in waves), _BY_WAVE)
        _order_the_rest(leaves, _wave_numbers(waves, plan), optional, order)
    else:
        order.add_steps(markdown_tasks.steps(leaves), _IN_ORDER)
    order.apply()


def _read_marks(entry: MarkdownTask, starred: bool) -> None:
    if star := _STAR.match(entry.text):  # Some files have it after the number.
        entry.text = entry.text[star.end() :]
    if starred or star or (entry.parent and _OPTIONAL in entry.parent.labels):
        entry.labels.append(_OPTIONAL)
    if parallel := _PARALLEL.match(entry.text):
        entry.text = entry.text[parallel.end() :]
        entry.labels.append(PARALLEL)
    if entry.mark == "-":
        entry.status = "in_progress"
    elif entry.mark == "~":
        entry.status = "pending"
        entry.labels.append("queued")


def _waves(outline: Outline, plan: ParsedPlan) -> list[list[_Member]]:
    """The waves in the first code block that has some and is not part of a task."""
    for in_code, group in groupby(outline.lines, lambda line: line.in_code):
        block = list(group)
        if in_code and not block[0].box and any(_WAVES.search(line.text) for line in block):
            first = block[0].number
            data = _load("\n".join(line.text for line in block), first)
            lines = {
                name: line.number for line in block for name in re.findall(r'"([^"]*+)"', line.text)
            }
            return [list(_members(wave, lines, first, plan)) for wave in data]
    return []


def _load(block: str, line: int) -> list[Any]:
    # A number stays text, since task 1.10 is not task 1.1.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str)
    try:
        data, _ = decoder.raw_decode(block.replace("\xa0", " "), max(block.find("{"), 0))
    except json.JSONDecodeError as error:
        cause = f"Its waves are not valid JSON: {error.msg}."
        raise Malformed(cause, line + error.lineno - 1) from None
    except RecursionError:
        raise Malformed("Its waves are nested too deeply.", line) from None
    waves = data.get("waves") if isinstance(data, dict) else None
    if not isinstance(waves, list):
        raise Malformed('Its waves are not a list, as in {"waves": [{"tasks": ["1.1"]}]}.', line)
    return waves


def _members(wave: Any, lines: dict[str, int], first: int, plan: ParsedPlan) -> Iterator[_Member]:
    names = wave.get("tasks") if isinstance(wave, dict) else wave
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Malformed('A wave has no list of tasks, as in {"tasks": ["1.1"]}.', first)
    for name in dict.fromkeys(names):
        member = _Member(name.removesuffix("."), lines.get(name, first))
        if member.key in plan.rows:
            yield member
        else:
            reason = f"A wave names task {name}, which the plan does not have."
            plan.remark("edge", "skipped", name, reason, member.line)


def _link_waves(waves: list[list[_Member]], optional: Collection[str], plan: ParsedPlan) -> None:
    pairs = PairCount()
    blockers: list[str] = []
    for wave in waves:
        pairs.add(len(blockers) * len(wave))
        for blocker, (key, line) in product(blockers, wave):
            if blocker not in (key, plan.rows[key].parent):
                plan.link(blocker, key, line=line)
        blockers = [key for key, _ in wave if key not in optional] or blockers


def _wave_numbers(waves: list[list[_Member]], plan: ParsedPlan) -> dict[str, int]:
    """A task that no wave names is in that of its parent."""
    numbers = {key: number for number, wave in enumerate(waves) for key, _ in wave}
    for key, task in plan.rows.items():
        if task.parent in numbers:
            numbers.setdefault(key, numbers[task.parent])
    return numbers


def _order_the_rest(
    leaves: list[MarkdownTask],
    wave_of: dict[str, int],
    optional: Collection[str],
    order: ImpliedOrder,
) -> None:
    """Waves leave out checkpoints and may cross them, so no wave waits for one."""
    latest = -1
    in_latest: list[str] = []  # The other tasks above are in earlier waves, so they are done.
    checkpoint: list[str] = []
    for leaf in leaves:
        if (wave := wave_of.get(leaf.key)) is None:
            above = [*checkpoint, *in_latest]
            checkpoint, in_latest = list(order.add_steps([[leaf.key]], _IN_NO_WAVE, above)), []
        elif wave >= latest and leaf.key not in optional:
            if wave > latest:
                latest, in_latest = wave, []
            in_latest.append(leaf.key)
