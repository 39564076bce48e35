"""Claude Code lists and plans in numbers. Each is newer than the one before, and long idle."""

import json
import os

LONG_AGO = 1_700_000_000


def write_lists(folder, count):
    for number in range(count):
        (path := folder / "tasks" / f"list-{number}").mkdir(parents=True)
        task = {"id": "1", "subject": f"Work {number}.", "description": "", "status": "pending"}
        (path / "1.json").write_text(json.dumps(task | {"blocks": [], "blockedBy": []}))
        os.utime(path, (LONG_AGO + number,) * 2)
    return folder / "tasks"


def write_plans(project, finished, live):
    for number in range(finished + live):
        (path := project / "specs" / f"{number:03}-feature").mkdir(parents=True)
        mark = "x" if number < finished else " "
        rows = "".join(f"- [{mark}] T{row:03} Create model {row}\n" for row in range(1, 41))
        (path / "tasks.md").write_text(f"# Tasks: Feature\n\n## Phase 1: Setup\n\n{rows}")
        os.utime(path / "tasks.md", (LONG_AGO + number,) * 2)
    return project
