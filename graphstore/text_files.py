"""What any file must be before it is read as a plan: readable, within the limit, and UTF-8."""

from pathlib import Path

from graphstore import limits
from graphstore.errors import TaskError


def unreadable(path: Path | str, cause: str | None) -> TaskError:
    fault = f"cannot be read: {cause}."
    return TaskError("invalid_arguments", f"{path} {fault}", cause=f"It {fault}")


def decode(data: bytes | bytearray, name: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = "It is not UTF-8 text. Save it as UTF-8."
        message = f"{name}, line {line}: {cause}"
        raise TaskError("invalid_arguments", message, line=line, cause=cause) from None


def check_size(size: int, name: str) -> None:
    if size > limits.IMPORT_BYTES:
        raise TaskError("invalid_arguments", f"{name} is over the limit of 256 MiB. Split it.")
