"""Projects with plans, written the way that their own tools write them."""

import json

FEATURE = """# Tasks: Checkout

## Phase 1: Setup

- [x] T001 Create the project
- [ ] T002 Add the cart model

## Phase 2: Payment

- [ ] T003 Charge the card (depends on T002)
- [ ] T004 Send the receipt
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def spec_kit(project, name="001-checkout", *, finished=False):
    text = FEATURE.replace("[ ]", "[x]") if finished else FEATURE
    return write(project / "specs" / name / "tasks.md", text)


def tick(file, task_id):
    file.write_text(file.read_text().replace(f"[ ] {task_id}", f"[x] {task_id}"))


def openspec(project, name):
    text = "## 1. Work\n\n- [x] 1.1 Write it\n- [ ] 1.2 Test it\n"
    return write(project / "openspec" / "changes" / name / "tasks.md", text)


def archive_change(file):
    archive = file.parents[1] / "archive"
    archive.mkdir(exist_ok=True)
    file.parent.rename(archive / f"2026-01-31-{file.parent.name}")


def task_master(project, *tags):
    tasks = [
        {"id": 1, "title": "Design", "status": "pending", "dependencies": []},
        {"id": 2, "title": "Build", "status": "pending", "dependencies": [1]},
    ]
    text = json.dumps({tag: {"tasks": tasks} for tag in tags})
    return write(project / ".taskmaster" / "tasks" / "tasks.json", text)
