"""Task folders written the way other programs write them: as plain files."""

import json
import uuid


def write_task(folder, task_id, subject=None, status="pending", blocked_by=(), **more):
    """Write a task of our own layout in place, and return its path."""
    path = folder / f"task_{task_id}.json"
    task = {"id": task_id, "subject": subject or f"Task {task_id}", "status": status}
    path.write_text(json.dumps({**task, "blockedBy": list(blocked_by), **more}, indent=2) + "\n")
    return path


def write_claude_task(folder, task_id, subject=None, status="pending", blocked_by=()):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{task_id}.json"
    task = {"id": str(task_id), "subject": subject or f"Task {task_id}", "description": ""}
    edges = {"blocks": [], "blockedBy": [str(blocker) for blocker in blocked_by]}
    path.write_text(json.dumps({**task, "status": status, **edges}, indent=2))
    return path


def own_store(project, tasks=0):
    """Make a project with a store of our own layout, and return the task folder."""
    folder = project / ".tasks"
    folder.mkdir(parents=True)
    (folder / ".format").write_text("1\n")
    for task_id in range(1, tasks + 1):
        write_task(folder, task_id)
    return folder


def tutorial_store(project):
    """Make a tutorial store of two tasks, the second waiting for the first. Return their files."""
    folder = project / ".agent_tutorial" / ".tasks"
    folder.mkdir(parents=True)
    ids = [str(uuid.UUID(int=number, version=4)) for number in (1, 2)]
    for index, task_id in enumerate(ids):
        task = {"id": task_id, "subject": f"Step {index + 1}", "description": "", "owner": None}
        task.update(status="pending", blocked_by=ids[:index])
        (folder / f"{task_id}.json").write_text(json.dumps(task, sort_keys=True) + "\n")
    return [folder / f"{task_id}.json" for task_id in ids]


def contents(root):
    """Every name under the root, with each file's bytes."""
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}
