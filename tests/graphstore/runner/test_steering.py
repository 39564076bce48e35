"""A run as people see it and steer it: its record, their instructions, and its budget."""

import signal

import pytest

import graphstore
from graphstore.runner import Runner, RunObserver, Settings
from tests.support import postgres
from tests.support.running import ids, script
from tests.support.server import serve, wait_for

HOLD = 'mark "began$id"; await "end$id"'


def only_runner(store, condition=lambda record: True):
    return wait_for(lambda: next(filter(condition, store.list_runners().runners), None))


def activity(runner, task_id):
    """What an agent's driver reports to. Here the test is the agent."""
    return runner._pool.jobs[task_id].activity


def remarks(monkeypatch):
    said = []
    monkeypatch.setattr(RunObserver, "remarked", lambda self, message: said.append(message))
    return said


@pytest.fixture(params=["folder", "postgresql", "remote"])
def place(request, project, monkeypatch):
    """Where the runner and the person both open the store."""
    if request.param == "remote":
        server = project.enter_context(serve(project.folder))
        monkeypatch.setenv("TASKWEB_TOKEN", server.token)
        where = f"{server.url}/s/{next(iter(server.stores()))}"
    else:
        where = postgres.shared().new_store() if request.param == "postgresql" else project.folder
    project.store = project.enter_context(graphstore.open(where, agent="person"))
    return where


def test_a_person_pauses_resumes_and_narrows_a_run_and_lets_it_finish(project, place):
    store = project.store
    project.plan(*[[]] * 6)
    with project.running(HOLD, graphstore.open(place), jobs=2, watch=True) as (_, report):
        name = only_runner(store, lambda record: len(record.jobs) == 2).id
        store.control_runner(name, "pause")
        assert "person paused" in only_runner(store, lambda record: record.state == "paused").why
        project.mark("end1")
        project.mark("end2")
        only_runner(store, lambda record: not record.jobs)
        store.control_runner(name, "jobs", 1)
        only_runner(store, lambda record: record.job_count == 1)
        assert project.states() == ["completed"] * 2 + ["ready"] * 4

        store.control_runner(name, "resume")
        project.awaited("began3")
        store.control_runner(name, "finish")
        assert len(only_runner(store, lambda record: record.state == "finishing").jobs) == 1
        project.mark("end3")
        assert (sorted(ids(report().completed)), report().ok) == (["1", "2", "3"], False)
    assert "told the run to finish up" in report().error
    assert store.list_runners().runners == []
    assert [(pause.state, pause.cause) for pause in store.list_run_pauses().pauses] == [
        ("paused", "person")
    ]


def test_an_agents_words_and_cost_are_stored_and_a_message_reaches_it(project, place, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "hunter2hunter2")
    store = project.store
    project.plan([])
    with project.running(HOLD, graphstore.open(place)) as (runner, report):
        project.awaited("began1")
        agent = activity(runner, "1")
        agent.open_conversation("claude", "c1")
        agent.say("message", "It is hunter2h")
        wait_for(lambda: store.read_activity(1).entries)
        agent.say("message", "unter2.")
        agent.tool_call("a", "Edit cart.py", "edit")
        agent.spend(0.5, 100)
        record = only_runner(store, lambda record: record.cost_usd)
        assert (record.jobs[0].doing, record.tokens, record.unpriced) == ("Edit cart.py", 100, 0)

        store.send_message(1, "Read this")
        assert [message.text for message in wait_for(agent.take_messages)] == ["Read this"]
        store.send_message(1, "Too late")
        wait_for(lambda: store.read_activity(1).entries[-1].text == "Too late")
        agent.say("message", "Bye:")
        agent.spend(tokens=120)
        project.mark("end1")
        assert report().ok
    said = [(entry.kind, entry.title or entry.text) for entry in store.read_activity(1).entries]
    assert said == [
        ("message", "It is [hidden]."),
        ("tool", "Edit cart.py"),
        ("person", "Read this"),
        ("person", "Too late"),
        ("message", "Bye:"),
        ("remark", "The agent ended without reading this, so the task keeps it as a note."),
    ]
    [attempt], [note] = store.list_attempts(1).attempts, store.get_task(1).notes
    assert (attempt.cost_usd, attempt.tokens, attempt.conversation_id) == (0.5, 120, "c1")
    assert note.text.endswith("before reading it: Too late")


def test_a_paused_run_waits_for_ready_work_but_ends_when_none_is_left(project):
    store = project.store
    project.plan([], ["1"])
    with project.running(HOLD) as (_, report):
        name = only_runner(store, lambda record: record.jobs).id
        for task_id in "12":
            store.control_runner(name, "resume")
            project.awaited(f"began{task_id}")
            only_runner(store, lambda record: record.state == "running")
            store.control_runner(name, "pause")
            only_runner(store, lambda record: record.state == "paused")
            project.mark(f"end{task_id}")
            wait_for(lambda: "in_progress" not in project.states())
        assert report().ok


def test_a_command_shows_its_last_line_and_each_phase(project):
    store = project.store
    project.commit(base="")
    project.plan([], [])
    isolation = project.isolation(setup=script("echo installing; await setup")[2])
    verify = script('echo "checking $id"; await "check$id"')[2]
    command = r'echo > "file$id"; printf "one\n\033[1m10%%\r20%%\n\n"; await "end$id"'

    def doing(*expected):
        return only_runner(store, lambda r: [(j.phase, j.doing) for j in r.jobs] == list(expected))

    with project.running(command, isolation=isolation, verify=verify) as (_, report):
        doing(*[("setting_up", "installing")] * 2)
        project.mark("setup")
        doing(*[("working", "20%")] * 2)
        project.mark("end2")
        doing(("working", "20%"), ("checking", "checking 2"))
        project.mark("end1")
        project.mark("check1")
        only_runner(store, lambda record: record.merge_queue == ["2", "1"])
        doing(("merging", ""), ("checking", "checking 2"))
        project.mark("check2")
        assert report().ok
    assert store.get_costs().total.unpriced == 2


def test_a_run_that_pauses_itself_says_why_and_a_person_can_end_the_pause(project):
    store = project.store
    project.plan(*[[]] * 4)
    command = 'test -e "$MARKS/quota" || { echo No quota; exit 1; }'
    with project.running(command, jobs=1, backoff=600) as (_, report):
        record = only_runner(store, lambda record: record.cause == "failures")
        assert (record.state, record.why.endswith("No quota")) == ("paused", True)
        project.mark("quota")
        store.control_runner(record.id, "resume")
        assert ids(report().completed) == ["4"]
    assert [pause.why for pause in store.list_run_pauses().pauses] == [record.why]


def test_failures_that_end_the_plan_are_no_pause(project):
    project.plan([], [], [])
    assert len(project.run("exit 1", jobs=1, backoff=600).failed) == 3
    assert project.store.list_run_pauses().pauses == []


@pytest.mark.parametrize("watch", [False, True])
def test_a_spent_budget_starts_nothing_more(project, monkeypatch, watch):
    store, said = project.store, remarks(monkeypatch)
    project.plan(*[[]] * 5)
    with project.running(HOLD, jobs=2, budget=1, watch=watch) as (runner, report):
        project.awaited("began2")
        activity(runner, "2").spend(0.6)
        project.mark("end2")
        project.awaited("began3")
        activity(runner, "3").spend(0.5)
        wait_for(lambda: len(said) == 2)
        project.mark("end1")
        project.mark("end3")
        if watch:
            record = only_runner(store, lambda record: not record.jobs)
            assert (record.state, record.cost_usd, record.unpriced) == ("paused", 1.1, 1)
            store.control_runner(record.id, "finish")
        assert report().error == "The budget of $1.00 is spent."
    assert ids(report().not_started) == ["4", "5"]
    assert "the whole cost of up to 2 running tasks may come on top" in said[0]
    assert "has cost $1.10" in said[1]
    assert "that is up to $1.20" in said[1]
    assert "The cost of task 1 is unknown" in said[2]
    assert store.list_run_pauses().pauses[0].cause == "budget"


def test_a_budget_that_the_last_task_spends_cuts_nothing_short(project):
    project.plan([])
    with project.running(HOLD, budget=1) as (runner, report):
        project.awaited("began1")
        activity(runner, "1").spend(2)
        project.mark("end1")
        assert report().ok


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf")])
def test_a_budget_is_a_sum_above_nothing(project, budget):
    with pytest.raises(graphstore.TaskError, match="`budget` should be"):
        Runner(project.store, Settings(["true"], budget=budget))


def test_a_killed_runner_leaves_what_it_has_reported(project, monkeypatch):
    project.plan([])
    process = project.spawn("echo busy; await never")
    only_runner(project.store, lambda record: record.jobs and record.jobs[0].doing == "busy")
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert project.store.get_costs().total.attempts == 1
    monkeypatch.setattr("graphstore.records.runners.SILENT_MS", 100)
    wait_for(lambda: not project.store.list_runners().runners)
