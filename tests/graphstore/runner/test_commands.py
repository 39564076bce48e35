"""What a command is given, and what is made of how it ends."""

import os

import pytest

from graphstore import TaskError
from graphstore.records.attempts import HEAD_BYTES, TAIL_BYTES
from graphstore.runner import Runner, Settings
from tests.support.running import REGROUPED, alive, ids
from tests.support.server import wait_for


def test_the_prompt_has_the_task_its_notes_and_earlier_results(project):
    store = project.store
    store.create_task("Blocker")
    store.create_task("Parent", "Wrap it up", blocked_by=[1], metadata={"role": "reviewer"})
    store.create_task("Child", parent=2)
    store.update_task(2, note="Mind the gap")
    assert project.run('cat > "$MARKS/$id"; echo "result of $id"').ok
    prompt = project.awaited("2")
    for part in ("Parent", "Wrap it up", "person: Mind the gap", "reviewer"):
        assert part in prompt
    assert "Task 1: Blocker\n\nresult of 1" in prompt
    assert "Task 3: Child\n\nresult of 3" in prompt


def test_the_environment_names_the_task_and_inherits_no_other_tasks_role(project, monkeypatch):
    monkeypatch.setenv("TASKWEB_ROLE", "outer")
    project.store.create_task("A", metadata={"model": "small"})
    project.run('env | grep ^TASKWEB_ > "$MARKS/env"')
    seen = dict(line.split("=", 1) for line in project.awaited("env").splitlines())
    assert len(seen.pop("TASKWEB_CLAIM")) > 16
    del seen["TASKWEB_HOME"], seen["TASKWEB_RUN"]
    assert seen == {
        "TASKWEB_TASK_ID": "1",
        "TASKWEB_STORE": str(project.folder),
        "TASKWEB_AGENT": "runner",
        "TASKWEB_ATTEMPT": "1",
        "TASKWEB_MODEL": "small",
    }


def test_task_text_stays_text(project):
    text = "$(touch made) `touch made`; touch made {{id}}"
    project.store.create_task(text, metadata={"role": text + "\0", "command": "touch made"})
    assert project.run('cat; echo "$# $TASKWEB_ROLE"', template="{{ subject }}|").ok
    assert project.store.get_task(1).result == f"{text}|0 {text}"
    assert not (project.root / "made").exists()


def test_a_large_prompt_need_not_be_read(project):
    project.store.create_task("Long", "x" * 900_000)
    assert project.run("true").ok


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Settings(["no-such-program"]), "was not found"),
        (Settings(["echo hello"]), "sh -c"),
        (Settings(["true"], template="{{title}}"), "Use one of id, subject"),
        (Settings(["true"], until=["9"]), "no task 9"),
    ],
)
def test_bad_settings_are_refused_before_any_task_is_touched(project, settings, message):
    project.plan([])
    with pytest.raises(TaskError, match=message):
        Runner(project.store, settings).run()
    assert project.store.get_task(1).version == 1


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("echo thinking >&2; echo answer", "answer"),
        ("echo only this >&2", "only this"),
        (r"printf '\033[32m10%%\r100%%\033[0m \377\r\n'", "100% \ufffd"),
        ("true", None),
    ],
)
def test_the_result_is_the_end_of_the_output(project, text, result):
    project.plan([])
    project.run(text)
    assert project.store.get_task(1).result == result


def test_a_long_log_keeps_its_beginning_and_its_end(project):
    project.plan([])
    project.run("echo first; yes é | head -c 6000000; echo last")
    log, result = project.store.read_log(1), project.store.get_task(1).result
    assert log.text.startswith("first\né\n")
    assert log.tail.text.endswith("é\nlast\n")
    assert log.offset <= HEAD_BYTES
    assert len(log.tail.text.encode()) <= TAIL_BYTES
    assert log.offset + log.tail.omitted + len(log.tail.text.encode()) == 6_000_011
    assert len(result) == 4000
    assert result.endswith("last")


def test_tokens_reach_neither_the_log_nor_the_result(project, monkeypatch):
    monkeypatch.setenv("TASKWEB_TOKEN", "secret-token")
    project.plan([])
    project.run('printf "$TASKWEB_CLAIM secret-"; sleep 0.05; printf "token secret"')
    assert project.store.read_log(1).text == "[hidden] [hidden] secret"
    assert project.store.get_task(1).result == "[hidden] [hidden] secret"


def test_a_failure_stops_its_dependants_and_no_other_branch(project):
    project.plan([], [1], [], [3])
    report = project.run("[ $id != 1 ] || { echo broke >&2; exit 3; }")
    assert project.states() == ["failed", "blocked", "completed", "completed"]
    assert project.store.get_task(1).reason == "The command exited with status 3.\n\nbroke"
    assert (report.ok, ids(report.failed), ids(report.completed)) == (False, ["1"], ["3", "4"])
    assert [line.why for line in report.not_started] == ["It waits for 1 (failed)."]


def test_a_retry_is_told_why_the_last_attempt_failed(project):
    project.plan([], [1])
    report = project.run("grep -q 'out of cheese' || { echo out of cheese; exit 1; }", retries=3)
    assert report.ok
    assert project.outcomes(1) == ["failed", "completed"]
    assert project.store.read_log(1, 1).text == "out of cheese\n"


def test_retries_run_out(project):
    project.plan([])
    assert ids(project.run("kill -9 $$", retries=2).failed) == ["1"]
    assert project.outcomes(1) == ["failed"] * 3
    assert "killed by signal 9" in project.store.get_task(1).reason


def test_a_timeout_fails_the_task_and_ends_its_children(project):
    project.plan([])
    project.run("sleep 600 & mark child $!; wait", timeout=1.5)
    assert project.store.get_task(1).reason == "The command timed out after 1.5 s."
    wait_for(lambda: not alive(project.awaited("child")))


def test_a_background_child_ends_with_the_command(project):
    project.plan([])
    assert project.run("trap '' TERM; sleep 600 & mark child $!").ok
    wait_for(lambda: not alive(project.awaited("child")))


def test_fail_fast_aborts_the_rest(project):
    project.plan([], [], [])
    text = "if [ $id = 1 ]; then await 2; exit 1; fi; mark $id; sleep 600"
    assert not project.run(text, fail_fast=True, jobs=2).ok
    assert project.states() == ["failed", "aborted", "ready"]


def test_the_check_decides(project):
    project.plan([], [])
    project.run("echo done", verify='echo checked; test "$TASKWEB_TASK_ID" = 1')
    assert project.store.get_task(1).result == "done"
    assert project.store.get_task(2).reason == "The check exited with status 1.\n\nchecked"


def test_an_agents_own_completion_only_records_the_result(project):
    project.plan([], [1])
    text = "taskweb done $id --result mine; mark said; await go"
    with project.running(text, until=["1"]) as (_, report):
        project.awaited("said")
        assert project.states() == ["in_progress", "blocked"]
        project.mark("go")
        assert report().ok
    assert project.store.get_task(1).result == "mine"


def test_an_agent_may_fail_its_own_task_and_is_retried(project):
    project.plan([])
    report = project.run('taskweb fail $id "No way"', retries=1)
    assert [line.why for line in report.failed] == ["No way"]
    assert project.outcomes(1) == ["failed", "failed"]


def test_tasks_that_an_agent_adds_are_run(project):
    project.plan([])
    report = project.run('[ $id = 2 ] || taskweb add "More" --after 1')
    assert ids(report.completed) == ["1", "2"]


def test_an_agent_that_always_gives_its_task_back_does_not_loop(project):
    project.plan([])
    assert ids(project.run("taskweb release $id").not_started) == ["1"]
    assert project.outcomes(1) == ["lost"] * 3


@pytest.mark.parametrize("rest", ["", "wait"])
def test_a_child_in_a_group_of_its_own_ends_too(project, rest):
    project.plan([])
    with project.running(f"{REGROUPED}; {rest}") as (runner, report):
        pid = project.awaited("child")
        if rest:
            runner.interrupt()
        report()
    wait_for(lambda: not alive(pid))


def test_an_agent_can_run_taskweb_though_the_user_started_it_by_its_path(project, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    project.plan([])
    project.run('command taskweb fail $id "It cannot be done"; true')
    assert project.store.get_task(1).reason == "It cannot be done"


def test_what_a_failed_attempt_reported_is_not_the_next_ones_result(project):
    project.plan([])
    text = '[ $TASKWEB_ATTEMPT = 2 ] || { taskweb done $id --result "Wrong"; exit 1; }'
    assert project.run(text, retries=1).ok
    assert project.store.get_task(1).result is None


@pytest.mark.parametrize(
    "wrong", [{"command": "true"}, {"until": "12"}, {"mode": "wave"}, {"jobs": 0}, {"lease": 0}]
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(TaskError, match=f"`{next(iter(wrong))}` should be"):
        Settings(**{"command": ["true"]} | wrong)


def test_keys_in_the_environment_are_hidden_but_ordinary_words_are_not(project, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "sk-0123456789abcdef")
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    project.plan([])
    text = "echo $SOME_API_KEY for $POSTGRES_PASSWORD at $TASKWEB_STORE"
    assert project.run(text, address="postgresql://me:pw@db.invalid/x").ok
    redacted = "[hidden] for postgres at postgresql://me:[hidden]@db.invalid/x"
    assert project.store.get_task(1).result == redacted
    assert project.store.read_log(1).text == f"{redacted}\n"
