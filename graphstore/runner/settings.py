"""What a run is asked to do. All of it comes from the user, and none from a task."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from graphstore.errors import TaskError
from graphstore.redaction import secrets_in

Mode = Literal["parallel", "waves", "sequential", "pipeline"]


class Isolation(Struct, frozen=True):
    """Give each task a git worktree of the repository that the runner starts in."""

    home: Path  # worktrees and patches go under here, away from the user's checkout
    merge: Literal["branch", "patch"] = "branch"
    branch: str = "taskweb/integration"
    remote: str | None = None
    setup: str | None = None  # a line for the shell, which prepares each new worktree
    copy: Sequence[str] = ()  # ignored files of the user's checkout that each worktree gets


class AgentProgram(Struct, frozen=True):
    """A program that speaks the Agent Client Protocol."""

    command: Sequence[str]
    model: str | None = None
    models: Sequence[str] = ()  # the others that a task may choose
    mode: str | None = None  # by default the mode called `default`, if the agent has one
    environment: Mapping[str, str] = {}
    install: str | None = None  # what to tell a user who lacks the program
    login: str | None = None  # what to tell one who is not logged in


class Agents(Struct, frozen=True):
    """The agents that tasks may choose among, and what those may do without asking."""

    default: str
    programs: Mapping[str, AgentProgram]
    allow: Sequence[str] = ()  # commands, where a last word of `*` stands for any arguments
    allow_tools: Sequence[str] = ()  # the names of tools, with wildcards


# Each is put in a mode in which it asks before it acts, or our policy would never be consulted.
KNOWN_AGENTS = {
    "claude": AgentProgram(
        ["claude-agent-acp"],
        install="npm install -g @agentclientprotocol/claude-agent-acp",
        login="Run `claude` and enter /login, or set ANTHROPIC_API_KEY.",
    ),
    "codex": AgentProgram(
        ["codex-acp"],
        mode="read-only",
        install="npm install -g @agentclientprotocol/codex-acp",
        login="Run `codex login`.",
    ),
    "gemini": AgentProgram(
        ["gemini", "--acp"],
        install="npm install -g @google/gemini-cli",
        login="Run `gemini` and sign in, or set GEMINI_API_KEY.",
    ),
    "opencode": AgentProgram(
        ["opencode", "acp"],
        environment={"OPENCODE_PERMISSION": '{"edit": "ask", "bash": "ask", "webfetch": "ask"}'},
        install="npm install -g opencode-ai",
        login="Run `opencode auth login`.",
    ),
}


class Settings(Struct, frozen=True):
    command: Sequence[str] = ()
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
    idle_timeout: float | None = None  # seconds without a sign of life from the agent
    budget: float | None = None  # US dollars; once they are spent, no more tasks are started
    fail_fast: bool = False
    lease: float = 90
    template: str | None = None
    isolation: Isolation | None = None
    own_names: bool = False  # each job acts under its own name, so `undo` finds only its changes
    address: str | None = None  # the store as commands should open it, if not its `location`
    agents: Agents | None = None  # These do the tasks, in place of `command`.

    def __post_init__(self) -> None:
        agents = self.agents
        for name, sound, expected in (
            ("command", not isinstance(self.command, str), "a list of words"),
            ("command", not (self.command and self.agents), "left out where there are `agents`"),
            ("agents", not agents or agents.default in agents.programs, "one with its default"),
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
    def most_running(self) -> int:
        return self.slots * (2 if self.agents and self.lends_slots else 1)

    @property
    def secrets(self) -> list[str]:
        """Those among the variables that are configured for the agents."""
        programs = self.agents.programs.values() if self.agents else ()
        return [secret for program in programs for secret in secrets_in(program.environment)]

    @property
    def shares_checkout(self) -> bool:
        """Whether all the commands work in one git checkout, where they overwrite each other."""
        return not self.isolation and in_git_checkout()

    @property
    def lends_slots(self) -> bool:
        """Whether another task may start while an agent waits for a person."""
        return self.isolation is not None and self.mode != "sequential"


def in_git_checkout() -> bool:
    here = Path.cwd()
    return any((up / ".git").exists() for up in (here, *here.parents))
