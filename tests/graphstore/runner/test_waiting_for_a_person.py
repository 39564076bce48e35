"""Questions, reviews, and going on from kept work."""

from pathlib import Path

import pytest

import graphstore
from graphstore import TaskError
from graphstore.runner import Runner, Settings
from graphstore.runner.job import Job
from tests.support.cli import taskweb
from tests.support.running import git, ids, script
from tests.support.server import PATIENCE, serve, wait_for

BRANCH = "taskweb/integration"


def files(commit=BRANCH):
    return git("ls-tree", "-r", "--name-only", commit).split()


@pytest.fixture
def run(project):
    """Runs a script with worktrees, on two tasks of which the second waits for the first."""
    project.plan([], [1])
    project.commit()
    return lambda text, **options: project.run(text, **{"isolation": project.isolation()} | options)


@pytest.fixture(params=["folder", "server"])
def connect(request, project, monkeypatch):
    if request.param == "folder":
        yield lambda agent: graphstore.open(project.folder, agent=agent)
        return
    with serve(project.root) as server:
        monkeypatch.setenv("TASKWEB_TOKEN", server.token)
        yield lambda agent: graphstore.open(f"{server.url}/s/project", agent=agent)


def test_an_agent_that_changed_nothing_waits_with_its_last_words(project, run):
    report = run("echo Which database?", verify="true")
    [waiting] = report.waiting
    assert waiting.why.endswith("Its last words: Which database?")
    assert (report.ok, waiting.request, waiting.kept) == (False, "question", None)
    assert (project.states(), project.outcomes(1)) == (["held", "blocked"], ["waiting"])
    assert len(git("worktree", "list").splitlines()) == 1
    assert project.store.approve_work(1).result == "Which database?"
    assert project.states() == ["completed", "ready"]


def test_an_agent_that_reports_done_need_change_nothing(project, run):
    assert run("taskweb done $id > /dev/null; echo It was so already", until=["1"]).ok
    assert project.store.get_task(1).result == "It was so already"


def test_half_done_work_is_not_completed_by_an_attempt_that_adds_nothing(project, run):
    text = "if [ $TASKWEB_ATTEMPT = 1 ]; then touch half; exit 1; fi; echo Usage limit reached"
    [waiting] = run(text, retries=1).waiting
    assert Path(waiting.kept, "half").exists()
    assert files() == []


def test_what_the_setup_line_made_is_no_change(project, run):
    assert ids(run("true", isolation=project.isolation(setup="touch lock")).waiting) == ["1"]


def test_a_question_keeps_the_work_and_its_answer_reaches_the_next_attempt(project, run, connect):
    text = 'touch draft; taskweb ask $id "Which database?"; exit 1'
    [waiting] = run(text, store=connect("runner"), retries=2, verify="false").waiting
    assert (waiting.why, project.outcomes(1), files()) == ("Which database?", ["waiting"], [])
    with connect("ada") as person:
        assert [file.path for file in person.get_changes(1).files] == ["draft"]
        person.answer_request(1, "PostgreSQL")
    assert run('cat > "$MARKS/$id"; test -e draft && touch $id', store=connect("runner")).ok
    assert "Which database?\n\nAnswer: PostgreSQL" in project.awaited("1")
    assert files() == ["1", "2", "draft"]


def test_reviewed_work_is_sent_back_then_approved_and_merged_without_the_agent(
    project, run, connect
):
    options = {"review": True, "verify": 'echo check >> "$MARKS/log"', "until": ["1"]}
    text = 'log agent; cat > "$MARKS/prompt"; echo line $TASKWEB_ATTEMPT >> made; echo Said so'
    [waiting] = run(text, store=connect("runner"), **options).waiting
    assert (waiting.request, files()) == ("review", [])
    with connect("ada") as person:
        person.request_changes(1, "Add a line")
        assert ids(run(text, store=connect("runner"), **options).waiting) == ["1"]
        assert "Changes requested: Add a line" in project.awaited("prompt")
        assert "+line 1\n+line 2\n" in person.get_changes(1).patch
        assert person.approve_work(1).state == "held"
    assert run(text, store=connect("runner"), **options).ok
    assert project.log() == ["agent", "check", "agent", "check", "check"]
    assert (project.store.get_task(1).result, files()) == ("Said so", ["made"])


def test_a_command_that_runs_on_after_asking_is_stopped_and_frees_its_slot(project, monkeypatch):
    monkeypatch.setattr("graphstore.runner.job.QUESTION_GRACE", 0)
    project.plan([], [])
    report = project.run('[ $id = 2 ] || { taskweb ask $id "Well?"; sleep 600; }', jobs=1)
    assert (ids(report.waiting), ids(report.completed)) == (["1"], ["2"])


def test_a_question_that_is_answered_before_the_command_ends_starts_another_attempt(project, run):
    text = """touch $TASKWEB_ATTEMPT
        [ $TASKWEB_ATTEMPT = 2 ] || { taskweb ask $id "Well?"; mark asked; await answered; }"""
    with project.running(text, isolation=project.isolation(), until=["1"]) as (_, report):
        project.awaited("asked")
        project.store.answer_request(1, "Yes")
        project.mark("answered")
        assert report().ok
    assert (project.outcomes(1), files()) == (["waiting", "completed"], ["1", "2"])


def test_a_question_outlives_a_killed_runner(project, run):
    runner = project.spawn(
        'touch draft; taskweb ask $id "Well?"; mark asked; sleep 600', "--worktree"
    )
    project.awaited("asked")
    runner.kill()
    assert [line.why for line in run("log again").waiting] == ["Well?"]
    project.store.answer_request(1, "Yes")
    assert run("test -e draft && touch $id").ok


def test_a_watching_runner_merges_work_as_soon_as_it_is_approved(project, run):
    options = {"isolation": project.isolation(), "review": True, "watch": True}
    with project.running("touch $id", **options):
        for task_id in (1, 2):
            wait_for(lambda i=task_id: project.store.get_task(i).request)
            project.store.approve_work(task_id)
        wait_for(lambda: project.states() == ["completed"] * 2)
    assert files() == ["1", "2"]


def test_approved_work_that_goes_back_to_the_agent_needs_a_new_approval(project):
    project.plan([], [])
    project.commit(shared="0")
    options = {"isolation": project.isolation(), "review": True, "retries": 1, "jobs": 1}
    text = "echo $id$TASKWEB_ATTEMPT > shared"
    project.run(text, **options)
    for task_id in (1, 2):
        project.store.approve_work(task_id)
    assert ids(project.run(text, **options).waiting) == ["2"]
    assert project.outcomes(2) == ["waiting", "failed", "waiting"]
    assert git("show", f"{BRANCH}:shared") == "11"


def test_review_works_without_worktrees(project):
    project.plan([], [1])
    assert ids(project.run("echo Did it", review=True).waiting) == ["1"]
    assert project.store.approve_work(1).result == "Did it"
    assert project.states() == ["completed", "ready"]


@pytest.mark.parametrize("ending", ["exit 1", "taskweb fail $id Stuck", "taskweb release $id"])
def test_work_is_kept_however_the_attempt_ends(project, run, ending):
    text = f"if [ $TASKWEB_ATTEMPT = 1 ]; then touch draft; {ending}; else touch rest; fi"
    assert run(text, retries=1, until=["1"]).ok
    assert files() == ["draft", "rest"]


def test_released_work_is_unfinished_even_if_the_runner_hears_of_it_late(project, run, monkeypatch):
    stop = Job.stop
    monkeypatch.setattr(Job, "stop", lambda job, why: "was lost" in why or stop(job, why))
    text = "if [ $TASKWEB_ATTEMPT = 1 ]; then touch draft; taskweb release $id; else touch rest; fi"
    assert run(text, until=["1"]).ok
    assert files() == ["draft", "rest"]
    assert [file.path for file in project.store.get_changes(1, 1).files] == ["draft"]


def test_a_manual_retry_has_the_work_the_failure_and_a_persons_commit(project, run):
    [failed] = run("touch draft; echo Out of cheese; exit 1").failed
    Path(failed.kept, "fix").touch()
    git("add", "fix", cwd=failed.kept)
    git("commit", "--message=Fix", cwd=failed.kept)
    project.store.retry_task(1)
    assert run("grep -q 'Out of cheese' && touch rest", until=["1"]).ok
    assert files() == ["draft", "fix", "rest"]


def test_starting_afresh_leaves_the_former_work_where_its_attempt_says(project, run):
    run("touch draft; exit 1")
    project.store.retry_task(1, afresh=True)
    assert run("touch rest", until=["1"]).ok
    former = project.store.list_attempts(1).attempts[0].work
    assert (files(), files(former.commit)) == (["rest"], ["draft"])


def test_a_killed_runners_work_is_found_from_its_task_and_cannot_be_left_out(project, run):
    runner = project.spawn("touch draft; mark 1; sleep 600", "--worktree")
    project.awaited("1")
    runner.kill()
    runner.wait(PATIENCE)
    assert Path(project.store.get_task(1).work.place, "draft").exists()
    with pytest.raises(TaskError, match="not merged"):
        project.store.complete_task(1, force=True)
    assert run("touch $id").ok
    assert files() == ["1", "2", "draft"]


def test_a_run_without_worktrees_leaves_a_task_that_has_kept_work(project, run):
    run("touch draft; exit 1")
    project.store.retry_task(1)
    assert "only a run with --worktree" in project.run("true").not_started[0].why
    assert Runner(project.store, Settings([])).preview().waves == []


@pytest.mark.parametrize("remote", ["origin", None])
def test_kept_work_reaches_another_machine_only_through_a_remote(project, run, monkeypatch, remote):
    git("clone", "--bare", ".", project.scratch / "bare.git")
    for name in ("ada", "bob"):
        git("clone", project.scratch / "bare.git", project.scratch / name)

    def attempt(clone, text):
        monkeypatch.chdir(project.scratch / clone)
        return run(text, isolation=project.isolation(remote=remote), until=["1"])

    attempt("ada", "touch first; exit 1")
    project.store.retry_task(1)
    [failed] = attempt("bob", "touch second; exit 1").failed
    project.store.retry_task(1)
    assert attempt("ada", "touch third").ok
    if remote:
        assert files() == ["first", "second", "third"]
    else:
        assert "not in this repository" in failed.why
        assert files() == ["first", "third"]


def test_approved_work_that_is_not_here_does_not_complete_its_task(project, run):
    elsewhere = project.store.start_run(lease_seconds=600, worktrees=True)
    project.store.record_work(1, 1, elsewhere.task.claim, "/home/bob/task-1 on another machine")
    project.store.stop_run(1)
    project.store.approve_work(1)
    assert "/home/bob/task-1 on another machine, and not in" in run("true").failed[0].why


def test_a_task_that_is_given_back_reaches_another_machine_with_its_work(project, run):
    git("clone", "--bare", ".", project.scratch / "bare.git")
    for name in ("ada", "bob"):
        git("clone", project.scratch / "bare.git", project.scratch / name)
    options = ("--store", project.folder, "--worktree", "--remote", "origin", "--until", "1")
    # The first command outlasts its claim, until the second runner has taken the task.
    text = "trap '' TERM; touch draft; mark 1; await go; taskweb release $id; await taken"
    project.spawn(text, *options, cwd=project.scratch / "ada")
    project.awaited("1")
    second = project.spawn("touch rest", *options, cwd=project.scratch / "bob")
    assert second.stderr.readline().startswith("Waiting for 1")
    project.mark("go")
    wait_for(lambda: len(project.outcomes(1)) == 2)
    project.mark("taken")
    assert second.wait(PATIENCE) == 0
    listing = git("ls-tree", "--name-only", BRANCH, cwd=project.scratch / "bare.git")
    assert listing.split() == ["draft", "rest"]


def test_the_stored_diff_hides_secrets_and_is_clipped(project, run, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "fourteen-chars")
    run("echo $DB_PASSWORD > a; seq 300000 > b", until=["1"])
    diff = project.store.get_changes(1)
    assert "+[hidden]\n" in diff.patch
    assert (diff.clipped, [file.added for file in diff.files]) == (True, [1, 300_000])


def test_the_summary_and_a_dry_run_say_what_waits_and_what_to_type(project, run):
    done = taskweb("run", "--worktree", "--review", "--", *script("touch $id"))
    advice = "taskweb diff 1, then taskweb approve 1 or taskweb send-back 1 TEXT"
    assert (done.exit_code, advice in done.stdout) == (1, True)
    assert "0 tasks completed, 1 waiting for a person, 1 not started" in done.stdout
    assert advice in taskweb("run", "--worktree", "--dry-run").stdout
    assert taskweb("approve", 1).exit_code == 0
    assert taskweb("run", "--worktree", "--dry-run").stdout.splitlines()[:4:3] == [
        "Wave 1",
        "  2 Task 2",
    ]
    assert "0 tasks would run" in taskweb("run", "--dry-run").stdout
    said = taskweb("run", "--worktree", "--", *script("touch $id")).stderr.splitlines()
    assert (said[0], said[2]) == ("merging    1 Task 1", "started    2 Task 2")
