"""Reading a task file as programs and people really write it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec.structs import FieldInfo

from graphstore import limits
from graphstore.task import (
    CONFLICT_MARKERS,
    CONTENT_FIELDS,
    Moment,
    Status,
    Task,
    is_number,
    parse_moment,
)

Document = dict[str, Any]
Reader = Callable[[Any], Any]
Keys = Mapping[str, tuple[str, Reader | None]]  # for each key, its field and how to read it


class Unreadable(ValueError):
    """The message is a sentence that names the cause. `cause` is the same without the line."""

    def __init__(self, message: str, line: int | None = None, cause: str | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.cause = cause or message


_SPELLINGS: dict[Status, str] = {
    "pending": "pending waiting open todo",
    "in_progress": "inprogress",
    "completed": "completed complete done closed",
    "failed": "failed",
    "aborted": "aborted",
    "abandoned": "abandoned cancelled canceled",
}
_STATUSES = {word: name for name, words in _SPELLINGS.items() for word in (name, *words.split())}
_PRIORITIES = {"critical": 0, "urgent": 0, "high": 1, "medium": 2, "normal": 2, "low": 3}
_decode = msgspec.json.Decoder().decode
# Whole pairs and escaped backslashes are matched too, so that no part of one passes for a half.
_ESCAPE = re.compile(
    rb"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?P<lone>\\ud[89a-f][0-9a-f]{2})"
)


def load(data: bytes) -> Any:
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        return _decode(data)
    except RecursionError:
        raise Unreadable("It is nested too deeply.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        # JavaScript leaves half of a surrogate pair where it cuts text inside an emoji.
        mended = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape["lone"] else escape[0], data)
        if mended != data:
            return load(mended)
        raise _syntax_fault(data, error) from None


def dump(document: Document) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document), indent=2)


def read_task(document: Any, keys: Keys) -> Task:
    """Keys are matched whatever their case or separators. Unknown ones are kept in `extra`."""
    if type(document) is not dict:
        raise Unreadable("It is not a JSON object.")
    fields: Document = {}
    for key, value in document.items():
        name, reader = keys.get(key) or _loosely(key, keys, document)
        if not name:
            fields.setdefault("extra", {})[key] = _shallow(value)
        elif value is not None:
            try:
                value = reader(value) if reader else value
            except (TypeError, ValueError, OverflowError) as error:
                raise Unreadable(f"Its {key} is {_quote(value)}. {error}") from None
            if name in fields and type(value) is tuple:
                value = tuple(dict.fromkeys(fields[name] + value))
            fields[name] = value
    return _build(fields)


def resembles_task(document: Any) -> bool:
    """Whether its writer meant it as a task, however it falls short of one."""
    keys = set(map(fold, document)) if type(document) is dict else set()
    named, tracked = keys & {"subject", "title"}, keys & {"id", "status", "blockedby"}
    return bool(named and tracked)


def fold(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def identifier(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if type(value) is str and value.strip():
        return value.strip()
    raise ValueError("An id is a whole number or a string.")


def optional_identifier(value: Any) -> str | None:
    return None if value == "" else identifier(value)


def identifiers(value: Any) -> tuple[str, ...]:
    if type(value) is not list:
        value = re.findall(r"[^\s,;]+", value) if type(value) is str else [value]
    return tuple(dict.fromkeys(map(identifier, value))) if value else ()


def numeric(task_id: str) -> int | str:
    return int(task_id) if is_number(task_id) else task_id


def status(value: Any) -> Status:
    found = type(value) is str and (_STATUSES.get(value) or _STATUSES.get(fold(value)))
    if not found:
        raise ValueError(f"Use one of {', '.join(_SPELLINGS)}.")
    return found


def name(value: Any) -> str | None:
    if type(value) is not str:
        raise ValueError("It should be text.")
    return value.strip() or None


def hold(value: Any) -> str | None:
    return ("on hold" if value else None) if type(value) is bool else name(value)


def labels(value: Any) -> tuple[str, ...]:
    items = re.split("[,;]", value) if type(value) is str else value
    return tuple(dict.fromkeys(filter(None, map(name, items))))


def notes(value: Any) -> list[Any]:
    items = value if type(value) is list else [value]
    return [{"text": item} if type(item) is str else item for item in items if item]


def priority(value: Any) -> Any:
    if type(value) is not str:
        return value
    word = fold(value).removeprefix("p")
    if word not in _PRIORITIES and not word.isdecimal():
        raise ValueError("Use a number; 0 goes first.")
    return int(_PRIORITIES.get(word, word))


def mapping(value: Any) -> Any:
    return _shallow(value) or None


COMMON_KEYS: Keys = {
    "id": ("id", identifier),
    "subject": ("subject", None),
    "description": ("description", None),
    "status": ("status", status),
    "owner": ("owner", name),
    "blockedBy": ("blocked_by", identifiers),
    "blocks": ("blocks", identifiers),
}

# People's own keys are kept in these files too, and may well be called `request` or `work`.
_RENAMED = {"request": "waitingForPerson", "work": "unmergedWork", "failure": "lastFailure"}
_LENIENT_READERS: dict[str, Reader] = {
    "parent": optional_identifier,
    "implied_blockers": identifiers,
    "priority": priority,
    "labels": labels,
    "phase": optional_identifier,
    "hold": hold,
    "notes": notes,
    "metadata": mapping,
}


def _key(name: str) -> str:
    return _RENAMED.get(name) or re.sub(r"_(.)", lambda letter: letter[1].upper(), name)


def _reader(field: FieldInfo) -> Reader | None:
    return parse_moment if field.type == Moment | None else _LENIENT_READERS.get(field.name)


# A file has each of these keys only where the field is not at its default.
OPTIONAL_KEYS = {
    _key(field.name): field
    for field in msgspec.structs.fields(Task)
    if field.name in (*CONTENT_FIELDS, "updated_at", "version")
    and field.name not in ("extra", *(name for name, _ in COMMON_KEYS.values()))
}
NATIVE_KEYS: Keys = {
    **COMMON_KEYS,
    "dependsOn": ("blocked_by", identifiers),
    "reportsTo": ("blocks", identifiers),
    **{key: (field.name, _reader(field)) for key, field in OPTIONAL_KEYS.items()},
}


def _loosely(key: str, keys: Keys, document: Document) -> tuple[str, Reader | None]:
    folded = fold(key)
    for known, (field, reader) in keys.items():
        if known.replace("_", "").lower() == folded and (
            known not in document or reader is identifiers
        ):
            return field, reader
    return "", None


def _shallow(value: Any) -> Any:
    level = [value]
    for _ in range(limits.NESTING + 1):
        nested = [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]
        if not nested:
            return value
        level = [item for items in nested for item in items]
    raise Unreadable(f"It nests more than {limits.NESTING} levels deep.")


def _build(fields: Document) -> Task:
    for required in ("id", "subject", "status"):
        if fields.get(required, "") == "":
            raise Unreadable(f"It has no {required}.")
    try:
        return msgspec.convert(fields, Task, strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(f"{error}.".replace("`$.", "`").replace(" - at ", " at ")) from None


def _syntax_fault(data: bytes, error: Exception) -> Unreadable:
    def line_at(offset: int) -> int:
        return data.count(b"\n", 0, offset) + 1

    if not data.strip():
        return Unreadable("It is empty.")
    if isinstance(error, UnicodeDecodeError) or b"\0" in data[:4]:
        return Unreadable("It is not UTF-8 text. Save it as UTF-8.")
    marker = re.search(rb"^(<{7}|>{7})", data, re.MULTILINE)
    line = line_at(marker.start()) if marker else None
    if re.search(rb"^={7,}\r?$", data, re.MULTILINE):
        return Unreadable(CONFLICT_MARKERS, line)
    if marker:
        return Unreadable("It holds one marker that was left from a merge conflict.", line)
    # msgspec gives the cause and the offset only in its message.
    if "truncated" in str(error):
        return Unreadable("It ends before its JSON does.", line_at(len(data.rstrip())))
    found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error))
    if found is None:
        return Unreadable(f"It is not valid JSON: {error}.")
    cause, line = f"It is not valid JSON: {found[1]}", line_at(int(found[2]))
    text = data[int(found[2]) :][:20].decode(errors="replace").partition("\n")[0]
    return Unreadable(f"{cause} on line {line}, at {text!r}.", line, f"{cause}, at {text!r}.")


def _quote(value: Any) -> str:
    return f"{value!r:.60}" if isinstance(value, str | int | float) else "of the wrong kind"
