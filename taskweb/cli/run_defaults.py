"""`taskweb.toml`: a project's defaults for the options of `taskweb run`, and its agents."""

import tomllib
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from msgspec.structs import replace
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

from graphstore.discovery import in_main_worktree
from graphstore.runner import KNOWN_AGENTS, AgentProgram
from taskweb.cli.options import Seconds
from taskweb.config import home

FILE = "taskweb.toml"
_FOR_WORKTREES = ("setup", "copy", "merge", "branch", "remote")
_WHAT_RUNS = ("command", "agent", "acp")


class AgentTable(BaseModel, extra="forbid", strict=True):
    """`[agents.NAME]`. For an agent that Taskweb knows, it changes only what it sets."""

    command: list[str] = Field([], min_length=1)
    model: str | None = None
    models: list[str] = []
    mode: str | None = None
    env: dict[str, str] = {}


def apply(
    ctx: click.Context, options: dict[str, Any]
) -> tuple[Path | None, dict[str, AgentProgram]]:
    """Fill in each option that the command line leaves out. Return any file, and its agents."""
    path = _find(Path.cwd())
    if path is None:
        return None, {}
    parameters = {str(p.name): p for p in ctx.command.params if p.name in options}
    typed = {n for n in parameters if ctx.get_parameter_source(n) != ParameterSource.DEFAULT}
    if not options["command"]:
        typed.discard("command")
    if typed & {"command", "agent"}:
        typed.update(_WHAT_RUNS)
    if "worktree" in typed and not options["worktree"]:
        typed.update(_FOR_WORKTREES)
    document = _read(path)
    agents = _agents(path, document.pop("agents", {}))
    for name, value in _defaults(path, document, parameters).items():
        try:
            if name not in typed:
                options[name] = parameters[name].type_cast_value(ctx, value)
        except click.BadParameter as error:
            raise click.ClickException(f"{path}: {_key(name)}: {error.message}") from None
    return path, agents


def _find(start: Path) -> Path | None:
    """The file can name commands, so it never comes from an agent's copy or from outside."""
    if start.is_relative_to(home.folder().resolve()):
        start = in_main_worktree(start)
    folders = [start, *start.parents]
    roots = (n for mark in (".git", ".tasks") for n, f in enumerate(folders) if (f / mark).exists())
    project = folders[: next(roots, 0) + 1]
    return next((folder / FILE for folder in project if (folder / FILE).is_file()), None)


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise click.ClickException(f"{path} is not valid TOML in UTF-8: {error}.") from None


def _agents(path: Path, tables: object) -> dict[str, AgentProgram]:
    try:
        checked = TypeAdapter(dict[str, AgentTable]).validate_python(tables)
    except ValidationError as error:
        fault = error.errors()[0]
        known = f"There is no such key. Use one of {', '.join(AgentTable.model_fields)}"
        shape = "It should be a table, such as [agents.claude]"
        causes = {"extra_forbidden": known, "dict_type": shape, "model_type": shape}
        where = ".".join(map(str, ("agents", *fault["loc"])))
        cause = causes.get(fault["type"], fault["msg"])
        raise click.ClickException(f"{path}: {where}: {cause}.") from None
    return {name: _program(path, name, table) for name, table in checked.items()}


def _program(path: Path, name: str, table: AgentTable) -> AgentProgram:
    program = KNOWN_AGENTS.get(name, AgentProgram(()))
    command = _from_folder(table.command, path.parent) if table.command else program.command
    if not command:
        raise click.ClickException(f"{path}: agents.{name}: It needs a `command`.")
    return replace(
        program,
        command=command,
        model=table.model,
        models=table.models,
        mode=table.mode or program.mode,
        environment={**program.environment, **table.env},
    )


def _defaults(
    path: Path, document: dict[str, Any], parameters: dict[str, click.Parameter]
) -> dict[str, Any]:
    table = document.pop("run") if isinstance(document.get("run"), dict) else {}
    given = {key.lower().replace("-", "_"): value for key, value in (document | table).items()}
    # The model comes from the options, so that a new option is a new key as well.
    fields: dict[str, Any] = {f"{name}_": (_kind(p), None) for name, p in parameters.items()}
    config = ConfigDict(extra="forbid", strict=True, alias_generator=lambda name: name[:-1])
    try:
        create_model("RunDefaults", __config__=config, **fields).model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        known = f"There is no such option. Use one of {', '.join(map(_key, parameters))}"
        cause = known if fault["type"] == "extra_forbidden" else fault["msg"]
        raise click.ClickException(f"{path}: {_key(str(fault['loc'][0]))}: {cause}.") from None
    return _with_full_paths(given, path.parent)


def _kind(parameter: click.Parameter) -> Any:
    if parameter.multiple or parameter.nargs < 0:
        return list[str | int]
    if isinstance(parameter.type, Seconds):
        return str | float
    if isinstance(parameter.type, click.FloatRange):
        return float
    if isinstance(parameter.type, click.IntRange):
        return int
    return bool if isinstance(parameter.type, click.types.BoolParamType) else str


def _with_full_paths(given: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Paths in the file start from its folder, wherever in the project the run starts."""
    if "template" in given:
        given["template"] = folder / given["template"]
    if given.get("command"):
        given["command"] = _from_folder(given["command"], folder)
    return given


def _from_folder(command: list[str], folder: Path) -> list[str]:
    program, *arguments = command
    return [str(folder / program) if "/" in str(program) else program, *arguments]


def _key(name: str) -> str:
    return name.replace("_", "-")
