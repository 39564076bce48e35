"""Projects that keep their plans in other tools' files."""

import json

from graphstore.plan_files import find_plans, read_plan


def write(project, files):
    """A value that is not text is written as JSON."""
    for name, content in files.items():
        path = project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
    return project


def backlog_task(key, status="To Do", more="", *, folder="backlog/tasks", body=""):
    front = f"id: {key}\ntitle: Work on {key}\nstatus: {status}\ncreated_date: '2026-03-01 09:30'"
    return {f"{folder}/{key.lower()} - Work.md": f"---\n{front}\n{more}\n---\n{body}"}


def only_plan(project):
    (found,) = find_plans(project)
    return read_plan(found)


def statuses(plan):
    return {key: "held" if row.hold else row.status for key, row in plan.rows.items()}


def reasons(plan, outcome):
    return {remark.row: remark.reason for remark in plan.remarks if remark.outcome == outcome}
