"""Fitting any text into a place that has limits."""


def cut(text: str, length: int) -> str:
    """The start of a text, in at most `length` characters."""
    return text if len(text) <= length else f"{text[: length - 1]}…"


def cut_start(text: str, length: int) -> str:
    """The end of a text, in at most `length` characters."""
    return text if len(text) <= length else f"…{text[1 - length :]}"


def valid_unicode(text: str) -> str:
    """JSON and file names can carry half of a character, which no store or pipe takes."""
    return text.encode(errors="replace").decode()
