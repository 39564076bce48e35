"""Random plans with unreliable agents and killed runners, on real git."""

import random
import subprocess
from pathlib import Path

import pytest

from tests.support.running import git
from tests.support.server import PATIENCE, wait_for

BRANCH = "taskweb/integration"
BEHAVIOURS = ["pass", "conflict", "conflict", "rename", "call", "idle", "ask", "hang", "crash"]

# Each caller must use the function's current name, so a rename and a new caller clash when merged.
CHECK = """
! grep -qs '^<<<<<<<' api shared callers/* || exit 1
for caller in callers/*; do cmp api "$caller" || exit 1; done
"""
AGENT = """
first() { [ ! -e "$MARKS/tried-$id" ] && mark "tried-$id"; }
if [ "$TASKWEB_ROLE" = idle ] && first; then echo "Usage limit reached"; exit 0; fi
mkdir -p work; file=work/$id-$TASKWEB_ATTEMPT; echo "$file" > "$file"; log "$id $file"
sed -i '/^[<=>]\\{7\\}/d' shared api; tail -n 1 api > api.new; mv api.new api
case $TASKWEB_ROLE in
  conflict) grep -qx "$id" shared || echo "$id" >> shared ;;
  rename) echo "name-$id" > api ;;
  call) cp api "callers/$id" ;;
  ask) if ! grep -q "Answer: Go on"; then taskweb ask "$id" "May I?"; exit 0; fi ;;
  hang) if first; then sleep 600; fi ;;
  crash) if first; then kill -9 $$; fi ;;
  doomed) exit 1 ;;
esac
for caller in callers/*; do cp api "$caller"; done
"""
OPTIONS = ["--worktree", "--verify", "sh check", "--jobs", 3, "--retries", 1, "--backoff", 0]


def draw_plan(chance, store):
    """Edges and parents only point one way, so there is no cycle."""
    roles = [*chance.sample(BEHAVIOURS, len(BEHAVIOURS)), "pass", "doomed"]
    drafts = [{"key": f"t{n}", "subject": r, "metadata": {"role": r}} for n, r in enumerate(roles)]
    for number, draft in enumerate(drafts[:-2]):
        draft["blocked_by"] = [f"t{n}" for n in range(number) if chance.random() < 0.12]
        if chance.random() < 0.4:
            draft["parent"] = drafts[-2]["key"]
    store.create_tasks(drafts)


def act_as_a_person(store):
    """Answer and retry whatever waits. Return whether there is more for a runner to do."""
    left = [task for task in store.list_tasks("unfinished").tasks if task.subject != "doomed"]
    for task in left:
        if task.request:
            assert task.request.kind == "question", task.request.text
            assert task.subject in ("ask", "idle"), task.request.text
            store.answer_request(task.id, "Go on")
        elif task.state == "failed":
            store.retry_task(task.id)
    return bool(left)


def can_be_found(store, task, file):
    works = filter(None, [task.work, *(a.work for a in store.list_attempts(task.id).attempts)])
    return any(
        Path(work.place, file).exists() or (work.commit and file in files_of(work.commit))
        for work in works
    )


def files_of(commit):
    return git("ls-tree", "-r", "--name-only", commit).split()


@pytest.mark.parametrize("seed", range(3))
def test_completed_means_merged_and_checked_and_no_work_is_lost(project, seed):
    chance, store = random.Random(seed), project.store
    project.commit(check=CHECK, api="name\n", shared="start\n", **{"callers/first": "name\n"})
    draw_plan(chance, store)

    def start():
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return project.spawn(AGENT, *OPTIONS, "--timeout", 4, **silent)

    for _ in range(3):
        runners, target = [start(), start()], len(project.log()) + chance.randint(1, 5)
        wait_for(lambda r=runners, n=target: len(project.log()) >= n or r[0].poll() is not None)
        for runner in runners:
            runner.kill()
            runner.wait()
    for _ in range(10):
        for runner in [start(), start()]:
            assert runner.wait(PATIENCE) in (0, 1)
        if not act_as_a_person(store):
            break

    tasks = {task.id: task for task in store.list_tasks().tasks}
    assert [task.subject for task in tasks.values() if task.state != "completed"] == ["doomed"]
    merged, written = files_of(BRANCH), [line.split() for line in project.log()]
    assert {task_id for task_id, _ in written} == tasks.keys()
    for task_id, file in written:
        task = tasks[task_id]
        assert file in merged if task.state == "completed" else can_be_found(store, task, file)
    conflicting = {task.id for task in tasks.values() if task.subject == "conflict"}
    assert set(git("show", f"{BRANCH}:shared").split()) == {"start", *conflicting}

    checkout = project.scratch / "checkout"
    git("worktree", "add", "--quiet", "--detach", checkout)
    for commit in git("reflog", "show", "--format=%H", BRANCH).split():
        git("checkout", "--quiet", commit, cwd=checkout)
        assert subprocess.run(["sh", "check"], cwd=checkout).returncode == 0, commit
