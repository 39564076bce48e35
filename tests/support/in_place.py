"""A project with a plan, for tests of plans that are shown in place."""

import graphstore

FEATURE = """\
# Tasks: Login

## Phase 1: Setup

- [x] T001 Create the project

## Phase 2: Core

- [ ] T002 [P] Write the model
- [ ] T003 [P] Write the form
- [ ] T004 Write the view (depends on T002)
- [ ] T005 Write the tests
"""

CHECKLIST = """\
# Chores

- [ ] Sweep the floor
- [ ] Wash the dishes
- [ ] Water the plants
- [ ] Feed the cat
"""


class PlanFile:
    def __init__(self, root, file, text):
        self.project, self.home = root / "project", root / "home"
        self.path = self.project / file
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.write(text)

    def write(self, text):
        self.text = text
        self.path.write_text(text)

    def edit(self, old, new):
        assert old in self.text
        self.write(self.text.replace(old, new, 1))

    def open(self, **options):
        return graphstore.open(self.path, **{"home": self.home} | options)

    def ask(self, question):
        """The answer of a store that is opened just for this, as a command's is."""
        with self.open() as store:
            return question(store)


def feature(root, name="001-login"):
    return PlanFile(root, f"specs/{name}/tasks.md", FEATURE)


def subjects(store):
    return {task.id: task.subject for task in store.list_tasks().tasks}


def changed(store):
    """For each event, the ids of the tasks that it changed."""
    events = store.get_history(limit=1000).changes
    return [sorted(change.id for change in event.changes) for event in events]


def problems(store):
    return [problem.message for problem in store.get_summary().problems]


def contents(folder):
    """Every name under a folder, with its bytes and its time."""
    return {
        path: (path.is_file() and path.read_bytes(), path.stat().st_mtime_ns)
        for path in (folder, *folder.rglob("*"))
    }


def update_where(follower, condition):
    while update := follower.next(30):
        if condition(update):
            return update
    raise AssertionError("No such update came.")
