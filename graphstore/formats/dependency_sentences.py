"""Reading sentences such as "T004 depends on T001-T003". This knows English, but no plan."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from string import ascii_uppercase
from typing import Literal, NamedTuple

ID = r"(?:[A-Z]{1,8}-?)?\d{1,6}(?:\.\d{1,6}){0,8}[a-z]?"

# The words of `waits` and `blocks` always speak of order. The others often mean something else.
_RELATIONS = {
    "waits": r"depend(?:s|ing|ent)?\s++(?:up)?on\b|blocked[ -]by\b|wait(?:s|ing)?\s++(?:for|on)\b"
    r"|(?:depends(?:[-_]on)?|dependenc(?:y|ies)|deps?|prerequisites?|prereqs?)(?=\s?:)"
    r"|depends\b|(?:cannot|can't|not)\s++(?:start|begin|run)\s++(?:until|before)\b",
    "blocks": r"(?:un)?blocks?\b|precedes?\b|(?:a\s)?prerequisites?\s++(?:for|of|to)\b"
    r"|(?:required|needed)\s++(?:by|for)\b",
    "after": r"after\b|requires?\b|needs?\b|once\b",
    "before": r"before\b|prior\s++to\b",
    "sequence": r"(?:run|are|be|done)\s++(?:sequential(?:ly)?|in\s++(?:order|sequence))\b",
}
_ARROW = r"[→⇒⟶➜➔►▶]|[-=─]>"
_HINT = re.compile(
    r"dep|block|wait|prereq|preced|requir(?!ement)|need|after|once|until|before|prior |"
    r"sequen|in order|then |←|" + _ARROW
)
_TOKEN = re.compile(
    "|".join(rf"(?P<{kind}>\b(?i:{words})(?:\s?:)?)" for kind, words in _RELATIONS.items())
    + rf"""|(?P<arrow>{_ARROW}|\bthen(?=\s[A-Z]++-?\d))|(?P<back_arrow>←)
    |(?P<reference>(?<![\w.])
        (?P<noun>(?i:(?:sub-?)?tasks?|phases?|(?:user\s)?stor(?:y|ies))\s++\#?|US[- ]?|\#)?
        (?P<first>{ID})
        (?:(?P<dash>[-\u2013—]|\s?(?:[-\u2013—…]|\.\.\.?|to|through|thru)\s?)
           (?:(?i:task|phase)\s|US)?(?P<last>{ID}))?
        (?!\w|\.\w))
    |(?P<name>\b(?:Setup|Foundation(?:al)?|Polish)\b)
    |(?P<open>\()|(?P<close>\))
    |(?P<colon>:)|(?P<stop>[;|]|[.!?](?!\S)|\s[-\u2013—]\s|(?<=\w)\s{{3,}}+(?=\w))
    |(?P<word>\w[\w'\u2019-]*+(?:\.\w++)*+|[,&+/])""",
    re.X,
)
_WORDS = {
    **dict.fromkeys((",", "&", "+", "/", "and"), "joiner"),
    **dict.fromkeys(("which", "that"), "which"),
    **dict.fromkeys(("no", "not", "never", "without", "doesn't", "don't"), "negation"),
    **dict.fromkeys(("may", "might", "recommended", "suggested", "ideally", "optionally"), "hedge"),
    **dict.fromkeys(("but", "except", "parallel", "independent", "so", "because"), "aside"),
    **dict.fromkeys(("the", "all", "both", "of", "task", "tasks", "is", "are", "being"), "filler"),
    **dict.fromkeys(("complete", "completed", "completes", "completing", "completion"), "filler"),
    **dict.fromkeys(("done", "finished", "finishing", "first", "only"), "filler"),
    "or": "or",
}
_EMPHASIS = re.compile(r"[*`]|(?<!\w)_{1,2}|_{1,2}(?!\w)")
_LIST = ("reference", "joiner", "filler")  # the kinds of token in a list of references


class Reference(NamedTuple):
    """A task or a group of tasks as the text spells it. With `last`, it is a range."""

    kind: Literal["task", "phase", "story", "name"]
    first: str
    last: str | None = None
    bare: bool = False  # a number with no word or letter before it, which may be a quantity


class Statement(NamedTuple):
    """A subject, a relation and an object. Either side may have no reference."""

    subject: list[Reference]
    relation: str  # a key of `_RELATIONS`, or "arrow"
    object: list[Reference]
    object_text: str
    opens_clause: bool  # nothing comes before the relation
    subject_is_close: bool  # the subject opens the clause, or stands right before a verb
    subject_is_borrowed: bool  # the clause has none, so it is the line's earlier one
    close_object: list[Reference]  # the list of references that stands right after the relation
    ends_clause: bool  # nothing comes after that list
    has_choice: bool  # the object has an "or", which no edge can express

    @property
    def subject_waits(self) -> bool:
        return self.relation in ("waits", "after")

    @property
    def explicit(self) -> bool:
        return self.relation in ("waits", "blocks")


class _Token(NamedTuple):
    kind: str
    start: int
    end: int
    reference: Reference | None = None


@dataclass(slots=True)
class _Clause:
    """Each relation lies between two sides."""

    topic: list[Reference]  # what the line has spoken of so far, such as its label
    hedged: bool = False
    sides: list[list[_Token]] = field(default_factory=lambda: [[]])
    relations: list[_Token] = field(default_factory=list)


def statements(text: str, prefixes: Collection[str]) -> Iterator[Statement]:
    """`prefixes` are the letters that the plan's ids start with, where "" is for plain numbers."""
    if _HINT.search(text.lower()):
        text = _EMPHASIS.sub("", text)
        for clause in _clauses(_tokens(text, prefixes)):
            if clause.relations and not clause.hedged:
                yield from _read_clause(clause, text)


def prefix_of(task_id: str) -> str:
    return task_id.removesuffix(task_id.lstrip(ascii_uppercase))


def _tokens(text: str, prefixes: Collection[str]) -> Iterator[_Token]:
    listed: Reference | None = None  # the last reference, while only joiners have followed it
    for found in _TOKEN.finditer(text):
        kind, reference = found.lastgroup or "", None
        if kind == "word":
            kind = _WORDS.get(found[0].lower(), "word")
        elif kind == "back_arrow":
            kind = "after"
        elif kind == "name":
            kind, reference = "reference", Reference("name", found[0])
        elif kind == "reference":
            reference = _reference(found, prefixes, listed)
            kind = "reference" if reference else "word"
        listed = reference or (listed if kind == "joiner" else None)
        yield _Token(kind, found.start(), found.end(), reference)


def _reference(
    found: re.Match[str], prefixes: Collection[str], listed: Reference | None
) -> Reference | None:
    noun, first, last = (found["noun"] or "").lower(), found["first"], found["last"]
    prefix = prefix_of(first)
    if last and prefix and not prefix_of(last):
        last = prefix + last if len(found["dash"]) == 1 else None
    if noun.startswith(("phase", "us", "stor")) and "US" not in prefixes:
        return Reference("phase" if noun[0] == "p" else "story", first, last)
    if noun.startswith("us"):
        return Reference("task", f"US-{first}", last and f"US-{last}")
    if not (noun or prefix) and listed and listed.kind != "name" and not prefix_of(listed.first):
        return listed._replace(first=first, last=last)  # as in "Tasks 1, 2 and 3"
    if prefix in prefixes or "task" in noun:
        return Reference("task", first, last, bare=not (noun or prefix))
    return None


def _clauses(tokens: Iterator[_Token]) -> Iterator[_Clause]:
    clause = _Clause([])
    for token in tokens:
        fronted = not (clause.topic or clause.sides[0]) and len(clause.relations) == 1
        if token.kind == "colon" and fronted and clause.relations[0].kind == "after":
            # "After T001: T002" is read as "After T001 is done, T002".
            clause.sides[-1] += token._replace(kind="filler"), token._replace(kind="joiner")
        elif token.kind in ("stop", "colon"):
            yield clause
            clause = _Clause(_certain_references(clause.sides[0]) or clause.topic)
        elif token.kind == "open":
            inside = list(_until_closed(tokens))
            if all(inner.kind in _LIST for inner in inside):
                clause.sides[-1] += inside  # as in "the models (T011-T018)"
                continue
            topic = _certain_references(clause.sides[-1][-1:])
            aside = _Clause(topic, clause.hedged)
            for inner in inside:
                if inner.kind in ("stop", "colon"):
                    yield aside
                    aside = _Clause(topic)
                else:
                    _extend(aside, inner)
            yield aside
        elif token.kind != "close":
            _extend(clause, token)
    yield clause


def _until_closed(tokens: Iterator[_Token]) -> Iterator[_Token]:
    depth = 1
    for token in tokens:
        depth += (token.kind == "open") - (token.kind == "close")
        if not depth:
            return
        if token.kind not in ("open", "close"):
            yield token


def _extend(clause: _Clause, token: _Token) -> None:
    if token.kind in _RELATIONS or token.kind == "arrow":
        clause.relations.append(token)
        clause.sides.append([])
        return
    if not clause.relations:
        clause.hedged |= token.kind == "hedge" or (token.kind == "or" and not clause.sides[0])
    clause.sides[-1].append(token)


def _read_clause(clause: _Clause, text: str) -> Iterator[Statement]:
    subject, sides = _Subject.of(clause.sides[0]), clause.sides
    for number, relation in enumerate(clause.relations, 1):
        before, side, following = sides[number - 1], sides[number], subject
        if number < len(clause.relations):
            side, following = _split(side, clause.relations[number], subject)
        elif subject.empty and relation.kind == "after":
            side, subject = _fronted(side, subject)
        if not any(token.kind == "negation" for token in before[-2:]):
            yield _statement(subject, relation, side, clause, text)
        subject = following


class _Subject(NamedTuple):
    references: list[Reference]
    empty: bool
    opens: bool
    ends: bool

    @classmethod
    def of(cls, side: list[_Token]) -> "_Subject":
        side = [token for token in side if token.kind != "filler"]
        opens, ends = bool(side and side[0].reference), bool(side and side[-1].reference)
        alone = all(token.kind in ("reference", "joiner") for token in side)
        found = [t.reference for t in side if t.reference] if alone else _certain_references(side)
        tasks = [reference for reference in found if reference.kind == "task"]
        return cls(tasks or found, not side, opens, ends)


def _split(
    side: list[_Token], relation: _Token, subject: _Subject
) -> tuple[list[_Token], _Subject]:
    """Divide what lies between two relations into one's object and the next one's subject."""
    if relation.kind == "arrow":
        return side, _Subject.of(side)
    for index in reversed(range(len(side))):
        if side[index].kind == "which":  # "A blocks B, which blocks C"
            return side[:index], _Subject.of(side[:index])
        if side[index].kind in ("joiner", "aside"):  # "A needs B and blocks C", or "and C blocks D"
            rest = side[index + 1 :]
            return side[:index], _Subject.of(rest) if _certain_references(rest) else subject
    return side, _Subject.of(side)


def _fronted(side: list[_Token], subject: _Subject) -> tuple[list[_Token], _Subject]:
    """In "After T001 is done, T002 can start", the subject comes last."""
    joiners = [index for index, token in enumerate(side) if token.kind == "joiner"]
    breaks = [index for index in joiners if index and not side[index - 1].reference]
    if not (breaks or (len(joiners) == 1 and side[-1].kind in ("word", "aside"))):
        return side, subject
    index = (breaks or joiners)[0]
    rest = _Subject.of(side[index + 1 :])
    return (side[:index], rest._replace(opens=False, ends=False)) if rest.opens else (side, subject)


def _statement(
    subject: _Subject, relation: _Token, side: list[_Token], clause: _Clause, text: str
) -> Statement:
    words = text[relation.end : side[-1].end].strip() if side else ""
    side = list(takewhile(lambda token: token.kind not in ("aside", "negation", "hedge"), side))
    length = len(list(takewhile(lambda token: token.kind in _LIST, side)))
    ends = length == len(side)
    close = [t.reference for t in side[:length] if t.reference and (ends or not t.reference.bare)]
    listed = side[length : length + 2]
    is_verb = relation.kind in ("waits", "blocks", "arrow")
    inherits = not subject.references and (relation.kind != "arrow" or subject.empty)
    return Statement(
        subject=clause.topic if inherits else subject.references,
        relation=relation.kind,
        object=close + _certain_references(side[length:], groups=not close),
        object_text=words,
        opens_clause=subject.empty,
        subject_is_close=subject.opens or (subject.ends and is_verb),
        subject_is_borrowed=inherits,
        close_object=close,
        ends_clause=ends,
        has_choice=[token.kind for token in listed] == ["or", "reference"],
    )


def _certain_references(side: list[_Token], groups: bool = True) -> list[Reference]:
    """The references that hold even amid prose. Where tasks are named, groups only describe."""
    found = [token.reference for token in side if token.reference and not token.reference.bare]
    return [reference for reference in found if reference.kind == "task"] or found * groups
