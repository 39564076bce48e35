"""A store for the browser tests to fill, and the ways they find things on the page."""

import json
import subprocess
import sys

import graphstore


class Plan:
    """A task folder in our layout. `store` acts on it as the agent "ada"."""

    def __init__(self, folder):
        folder.mkdir(parents=True)
        (folder / ".format").write_text("1\n")
        self.folder, self.name = folder, folder.name
        self.store = graphstore.open(folder, agent="ada")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.store.close()

    def file(self, task_id):
        return self.folder / f"task_{task_id}.json"

    def write(self, task_id, **fields):
        """Write a task's file in place, as another program would."""
        task = {"id": task_id, "subject": f"Task {task_id}", "status": "pending", **fields}
        self.file(task_id).write_text(json.dumps(task))

    def chain(self, *subjects):
        """Tasks 1, 2, 3 and so on, each waiting for the one before."""
        for number, subject in enumerate(subjects, 1):
            self.store.create_task(subject=subject, blocked_by=[number - 1] if number > 1 else [])

    def finish(self, task_id, agent="ada", **arguments):
        store = self.store.acting_as(agent)
        store.claim_task(task_id=task_id)
        store.complete_task(task_id=task_id, **arguments)

    def read(self, task_id):
        return json.loads(self.file(task_id).read_text())

    def call_from_another_process(self, operation, **arguments):
        store = f"graphstore.open({str(self.folder)!r}, agent='bob')"
        code = f"import graphstore; {store}.call({operation!r}, {arguments!r})"
        subprocess.run([sys.executable, "-c", code], check=True)


def card(page, task_id):
    return page.locator(f'.graph-card[data-id="{task_id}"]')


def row(page, task_id):
    """A task in the table or on the board."""
    return page.locator(f"#row-{task_id}")


def subjects(page):
    return page.locator("[role=gridcell][data-column=subject]")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def panel(page):
    return page.get_by_role("complementary")


def section(page, name):
    return page.get_by_role("region", name=name, exact=True)


def count(page, state):
    return page.locator(f"[data-count={state}] b")


def choose(page, text):
    """Pick from the open list."""
    page.get_by_role("dialog").get_by_role("option", name=text).first.click()
