"""How a failure is told where there is room for only a line or two."""

from graphstore.display.text import cut, cut_start

LAST_LINES = 2
LONGEST = 270
LONGEST_HEADLINE = 160  # A runner's first line may say what to do about the failure.


def gist(reason: str) -> str:
    """The end of a reason, where a command says what went wrong, and then its first line.

    A short reason stays as it is, and so does a gist.
    """
    lines = [line.strip() for line in reason.splitlines() if line.strip()]
    if reason.strip().count("\n") < LAST_LINES and len(reason) <= LONGEST:
        return reason
    headline, *rest = lines or [""]
    end = " · ".join(rest[-LAST_LINES:]) or headline
    headline = cut(headline, LONGEST_HEADLINE)
    end = cut_start(end, LONGEST - len(headline) - 1)
    return f"{end}\n{headline}" if rest or end != headline else end
