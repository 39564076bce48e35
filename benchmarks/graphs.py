"""Seeded task graphs for benchmarks and tests.

    python -m benchmarks.graphs PROJECT [--size 10000] [--shape layers] [--seed 1]

Tasks are numbered from 1, and each waits only for tasks with lower numbers.
"""

import argparse
import json
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

EPOCH = 1_760_000_000_000
VERBS = "Add Build Cache Check Document Extract Fix Measure Migrate Review Split Test"
NOUNS = "API billing cache config export index login parser queue router schema search"


class Node(NamedTuple):
    id: int
    subject: str
    description: str
    blocked_by: list[int]
    completed: bool


def _layers(number: int, size: int, rng: random.Random) -> list[int]:
    """Ten layers, each waiting for the one before: 1.5 edges a task."""
    width = max(size // 10, 1)
    start = (number - 1) // width * width
    return _some(range(start - width + 1, start + 1), rng) if start else []


def _forest(number: int, size: int, rng: random.Random) -> list[int]:
    """Separate groups of twelve."""
    return _some(range((number - 1) // 12 * 12 + 1, number), rng)


def _chain(number: int, size: int, rng: random.Random) -> list[int]:
    return [number - 1] if number > 1 else []


def _fan(number: int, size: int, rng: random.Random) -> list[int]:
    """One task before all the others, and one after them."""
    if number == 1:
        return []
    return list(range(2, size)) if number == size > 2 else [1]


def _diamonds(number: int, size: int, rng: random.Random) -> list[int]:
    """Each join forks in two, so the number of paths doubles every three tasks."""
    if number == 1:
        return []
    return [[number - 2], [number - 2, number - 1], [number - 1]][number % 3]


def _some(earlier: range, rng: random.Random) -> list[int]:
    return sorted(rng.sample(earlier, min(rng.choice((1, 2, 2)), len(earlier))))


SHAPES: dict[str, Callable[[int, int, random.Random], list[int]]] = {
    "layers": _layers,
    "forest": _forest,
    "chain": _chain,
    "fan": _fan,
    "diamonds": _diamonds,
}


def generate(size: int, shape: str = "layers", seed: int = 1, completed: float = 0.3) -> list[Node]:
    """The first `completed` part of the tasks is done. Descriptions have 200 characters."""
    rng, verbs, nouns = random.Random(seed), VERBS.split(), NOUNS.split()
    return [
        Node(
            number,
            f"{rng.choice(verbs)} the {rng.choice(nouns)} {rng.choice(nouns)} ({number})",
            " ".join(rng.choices(nouns, k=50))[:199] + ".",
            SHAPES[shape](number, size, rng),
            number <= size * completed,
        )
        for number in range(1, size + 1)
    ]


def write(project: Path, nodes: Iterable[Node]) -> Path:
    """Write the tasks as plain files in our own layout, and return the task folder."""
    folder = Path(project) / ".tasks"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".format").write_text("1\n")
    for node in nodes:
        (folder / f"task_{node.id}.json").write_text(json.dumps(document(node), indent=2) + "\n")
    return folder


def document(node: Node) -> dict[str, Any]:
    created = EPOCH + node.id * 1000
    return {
        "id": node.id,
        "subject": node.subject,
        "description": node.description,
        "status": "completed" if node.completed else "pending",
        "owner": f"agent-{node.id % 8}" if node.completed else "",
        "blockedBy": node.blocked_by,
        "createdAt": created,
        "updatedAt": created,
        **({"completedAt": created + 60_000} if node.completed else {}),
        "version": 1,
    }


def drafts(nodes: Iterable[Node]) -> list[dict[str, Any]]:
    """The `tasks` argument of `create_tasks`, which fits any store. All of them are pending."""
    return [
        {
            "key": f"t{node.id}",
            "subject": node.subject,
            "description": node.description,
            "blocked_by": [f"t{blocker}" for blocker in node.blocked_by],
        }
        for node in nodes
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a seeded graph as a task folder.")
    parser.add_argument("project", type=Path)
    parser.add_argument("--size", type=int, default=10_000)
    parser.add_argument("--shape", choices=SHAPES, default="layers")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(write(options.project, generate(options.size, options.shape, options.seed)))
