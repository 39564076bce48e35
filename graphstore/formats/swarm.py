"""oh-my-pi's swarm YAML: agents that wait for one another, perhaps over several rounds."""

import re
from itertools import pairwise, product
from typing import Any

import yaml

from graphstore import limits, progress
from graphstore.formats import plain_yaml
from graphstore.formats.plan import ExportData, Malformed, ParsedPlan, too_many_rows
from graphstore.formats.rows import BLOCKS, WAITS, Row, fold, plain_spaces, sections
from graphstore.graph import Graph
from graphstore.graph.dependencies import Edge
from graphstore.task import Task

TITLE = "swarm YAML"
SUFFIX = "yaml"
MEDIA_TYPE = "application/yaml"
CARRIES = ("subject", "description", "blocked_by")

_MODES = ("sequential", "pipeline", "parallel")
_AGENT_FIELDS = {"role", "task", "extracontext", "model", "waitsfor", "reportsto"}
_SWARM_FIELDS = {"name", "workspace", "mode", "targetcount", "model", "agents"}
_VERDICTS = dict.fromkeys(WAITS, "read as waits_for") | dict.fromkeys(BLOCKS, "read as reports_to")


def read(text: str, plan: ParsedPlan) -> None:
    swarm = _section(
        _section(plain_yaml.load(plain_spaces(text)), "The file", 1).get("swarm"), "`swarm`", 1
    )
    plan.carries, plan.metadata_keys = (*CARRIES, "phase"), ("role", "model", "workspace")
    listed = swarm.get("agents")
    line = _section(listed, "`agents`", swarm.where).where
    agents = {name: _section(body, f"Agent {name}", line) for name, body in listed.items()}
    mode = fold(swarm.text("mode")) or "sequential"
    if mode not in _MODES:
        raise Malformed(f"Its mode is {mode[:40]!r}. Use {', '.join(_MODES)}.", swarm.where)
    edges = _edges(agents) or ([] if mode == "parallel" else list(pairwise(agents)))
    rounds = (swarm.read(_count, ["target_count"]) or 1) if mode == "pipeline" else 1
    if rounds * len(agents) > limits.TASKS:
        raise too_many_rows()
    for number in progress.track("Reading", range(1, rounds + 1)):
        for name, agent in agents.items():
            plan.add(_task(swarm, name, agent, number, rounds), agent.line)
        for blocker, dependant in edges:
            plan.link(_key(blocker, number), _key(dependant, number))
    _join_rounds(list(agents), edges, rounds, plan)
    for field in sorted(swarm.values.keys() - _SWARM_FIELDS):
        plan.reinterpret("swarm", f"Its field {field[:40]!r} is not known, and was ignored.")
    for name, agent in agents.items():
        for field in sorted(agent.values.keys() - _AGENT_FIELDS):
            verdict = _VERDICTS.get(field, "ignored")
            plan.reinterpret(name, f"Its field {field[:40]!r} is not known, and was {verdict}.")


def write(data: ExportData) -> str:
    graph = Graph()  # a swarm has no parents, so the waits that follow from them are spelled out
    graph.apply({task.id: task for task in data.tasks})
    names = {task.id: _name(task) for task in data.tasks}
    agents = {
        names[task.id]: _agent(
            task, [names[i] for i in dict.fromkeys(graph.prerequisites(task.id))]
        )
        for task in data.tasks
    }
    swarm = {"name": "taskweb", "workspace": ".", "mode": "parallel", "agents": agents}
    return yaml.dump({"swarm": swarm}, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def caveats(tasks: list[Task], content: str) -> list[str]:
    finished = any(task.finished for task in tasks)
    return ["The chosen tasks include finished ones, which the swarm runs again."] * finished


def _section(value: Any, what: str, line: int | str) -> Row:
    if not isinstance(value, plain_yaml.YamlMapping):
        raise Malformed(f"{what} {'should be a mapping' if value else 'is missing'}.", line)
    return Row(value, value.line)


def _count(value: Any) -> int:
    if not (isinstance(value, str) and re.fullmatch(r"0*[1-9][0-9]{0,17}(\.0)?", value.strip())):
        raise ValueError("Use a whole number from 1 up.")
    return int(value.partition(".")[0])


def _edges(agents: dict[str, Row]) -> list[Edge]:
    edges = []
    for name, agent in agents.items():
        edges += [(blocker, name) for blocker in agent.links(WAITS)]
        edges += [(name, dependant) for dependant in agent.links(BLOCKS)]
    return list(dict.fromkeys(edges))


def _key(name: str, number: int) -> str:
    """The first round's keys are bare, so that adding rounds to a swarm only adds tasks."""
    return name if number == 1 else f"{name}@{number}"


def _task(swarm: Row, name: str, agent: Row, number: int, rounds: int) -> Task:
    metadata = {"role": agent.text("role"), "model": agent.text("model") or swarm.text("model")}
    metadata["workspace"] = "" if swarm.text("workspace") == "." else swarm.text("workspace")
    return Task(
        _key(name, number),
        f"{name} (round {number})" if rounds > 1 else name,
        sections(agent.text("task"), {"Context": agent.text("extra_context")}),
        phase=f"Round {number}" if rounds > 1 else swarm.text("name") or None,
        metadata={field: value for field, value in metadata.items() if value} or None,
    )


def _join_rounds(names: list[str], edges: list[Edge], rounds: int, plan: ParsedPlan) -> None:
    known = set(names)
    sound = [edge for edge in edges if known.issuperset(edge) and edge[0] != edge[1]]
    blockers, dependants = {edge[0] for edge in sound}, {edge[1] for edge in sound}
    last = [name for name in names if name not in blockers] or names
    first = [name for name in names if name not in dependants] or names
    for number, blocker, dependant in product(range(1, rounds), last, first):
        plan.link(_key(blocker, number), _key(dependant, number + 1))


def _name(task: Task) -> str:
    words = re.findall(r"[a-z0-9]+", task.subject.lower())[:5]
    return "_".join([*words, task.id])


def _agent(task: Task, waits: list[str]) -> dict[str, Any]:
    metadata = task.metadata or {}
    agent = {
        "role": str(metadata.get("role") or "engineer"),
        "task": "\n\n".join(filter(None, (task.subject, task.description))),
        "model": str(metadata.get("model") or ""),
        "waits_for": waits,
    }
    return {field: value for field, value in agent.items() if value}


class _Dumper(yaml.CSafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)
