"""What a run is asked to do. All of it comes from the user, and none from a task."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from graphstore.errors import TaskError

Mode = Literal["parallel", "waves", "sequential", "pipeline"]


class Isolation(Struct, frozen=True):
    """Give each task a git worktree of the repository that the runner starts in."""

    home: Path  # worktrees and patches go under here, away from the user's checkout
    merge: Literal["branch", "patch"] = "branch"
    branch: str = "taskweb/integration"
    remote: str | None = None
    setup: str | None = None  # a line for the shell, which prepares each new worktree
    copy: Sequence[str] = ()  # ignored files of the user's checkout that each worktree gets


class Settings(Struct, frozen=True):
    command: Sequence[str]
    jobs: int | None = None  # by default four, or one where they would share a git checkout
    mode: Mode = "parallel"
    iterations: int = 1
    label: str | None = None
    until: Sequence[str] = ()
    watch: bool = False
    verify: str | None = None  # a line for the shell
    review: bool = False  # checked work waits for a person's approval
    retries: int = 0
    backoff: float = 1  # seconds before a first retry, and in a first pause; 0 for neither
    timeout: float | None = None  # seconds, for the command and again for `verify`
    budget: float | None = None  # US dollars; once they are spent, no more tasks are started
    fail_fast: bool = False
    lease: float = 90
    template: str | None = None
    isolation: Isolation | None = None
    own_names: bool = False  # each job acts under its own name, so `undo` finds only its changes
    address: str | None = None  # the store as commands should open it, if not its `location`

    def __post_init__(self) -> None:
        for name, sound, expected in (
            ("command", not isinstance(self.command, str), "a list of words"),
            ("until", not isinstance(self.until, str), "a list of ids"),
            ("mode", self.mode in get_args(Mode), f"one of {', '.join(get_args(Mode))}"),
            ("jobs", self.jobs is None or self.jobs > 0, "1 or more"),
            ("iterations", self.iterations > 0, "1 or more"),
            ("backoff", self.backoff >= 0, "a number of seconds"),
            ("budget", self.budget is None or 0 < self.budget <= 1e9, "a sum above 0"),
            ("lease", self.lease > 0, "a number of seconds"),
        ):
            if not sound:
                message = f"`{name}` should be {expected}, not {getattr(self, name)!r}."
                raise TaskError("invalid_arguments", message)

    @property
    def slots(self) -> int:
        if self.mode == "sequential":
            return 1
        return self.jobs or (1 if self.shares_checkout else 4)

    @property
    def shares_checkout(self) -> bool:
        """Whether all the commands work in one git checkout, where they overwrite each other."""
        here = Path.cwd()
        return not self.isolation and any((up / ".git").exists() for up in (here, *here.parents))
