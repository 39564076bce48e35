"""What agents and runners are doing, on the page: pushed as it happens, and steered from there."""

import time

import pytest
from playwright.sync_api import expect

import graphstore
from graphstore.records.runners import SILENT_MS, RunningJob
from tests.browser.test_usability import AXE, MARKUP, VIOLATIONS
from tests.support.agents import DONE, ScriptedAgents
from tests.support.attempts import Run, entry, record
from tests.support.pages import Plan, button, card, panel, row, section
from tests.support.running import Project, ids
from tests.support.server import serve

FROM_END = "(box) => box.scrollHeight - box.scrollTop - box.clientHeight"


@pytest.fixture
def project(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        yield project


def now():
    return time.time_ns() // 1_000_000


def report(run, **job):
    times = {"since": now(), "heard_at": now()}
    run.store.report_runner(record(jobs=[run.job(**times | job)], started_at=now()))


def conversation(page):
    return page.get_by_role("log", name="Conversation")


def test_a_working_agent_and_a_hung_one_look_different_in_every_view(plan, visit):
    run = Run(plan.store, runner="one")
    plan.store.finish_run(**run.own, outcome="failed")
    page = visit()
    expect(card(page, 1)).to_be_visible()  # The card is laid out before this attempt begins.
    run.start(retry=run.id, runner="one")
    for key, place in [
        ("1", card(page, 1)),
        ("1", page.locator(".work-row")),
        ("2", row(page, 1)),
    ]:
        page.keyboard.press(key)
        line = place.locator(".doing")
        report(run, doing="Edit a.py", since=now() - 300_000)
        expect(line).to_have_text("Edit a.py5 min")
        expect(line).to_have_attribute("data-pace", "busy")
        report(run, doing="Run the tests", since=now() - 300_000, heard_at=now() - 125_000)
        expect(line).to_have_text("Run the testsquiet 2 min")
        expect(line).to_have_attribute("data-pace", "quiet")
    report(run, phase="merging", since=now() - 300_000, heard_at=1)
    expect(line).to_have_text("In the merge queue5 min")


def test_a_card_that_starts_while_the_page_is_open_shows_what_its_agent_does(plan, visit):
    plan.chain("Build")
    page = visit()
    expect(card(page, 1)).to_contain_text("Ready")
    attempt = plan.store.start_run(lease_seconds=600, runner="one").attempt
    times = dict.fromkeys(("started_at", "since", "heard_at"), now())
    job = RunningJob("1", attempt, phase="working", doing="Edit a.py", **times)
    plan.store.report_runner(record(jobs=[job], started_at=now()))
    expect(card(page, 1).locator(".doing")).to_contain_text("Edit a.py")


def test_the_conversation_is_pushed_and_stays_text(plan, visit):
    run = Run(plan.store, runner="one")
    report(run, agent_name="claude", doing=MARKUP)
    page = visit("/tasks/1")
    expect(page.locator(".run-usage")).to_have_text("claude · cost unknown")
    asked = []
    page.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))

    run.add(entry("1", text="I will "), entry("2", "tool", title=MARKUP, outcome="running"))
    tool = conversation(page).locator("[data-kind=tool]")
    expect(tool).to_have_text(f"{MARKUP}Running")
    run.add(entry("1", text=MARKUP), entry("2", "tool", MARKUP, title="Test", outcome="failed"))
    expect(conversation(page).locator("[data-kind=message]")).to_have_text(f"I will {MARKUP}")
    tool.get_by_text("Failed").click()
    expect(tool.get_by_text(MARKUP)).to_be_visible()
    report(run, agent_name="claude", tokens=12_000, cost_usd=0.001)
    expect(page.locator(".run-usage")).to_have_text("claude · 12,000 tokens · under $0.01")
    plan.store.append_log(**run.own, text="a warning")
    button(page, "Show the log").click()
    expect(page.get_by_role("log", name="Log")).to_have_text("a warning")
    assert not {"read_log", "read_activity"} & set(asked)

    run.add(entry("3", "tool", title="Last", outcome="running"))
    run.spend(agent_name="claude", cost_usd=1.5)
    plan.store.finish_run(**run.own, outcome="failed")
    plan.store.report_runner(record())
    expect(tool.last).to_have_text("LastUnfinished")
    expect(page.locator(".run-usage")).to_have_text("claude · $1.50")
    assert page.evaluate("window.ran") is None


def test_a_long_conversation_follows_its_end_unless_scrolled_and_survives_a_restart(
    tmp_path, open_page
):
    with Plan(tmp_path / "shop") as plan, serve(plan.folder) as server:
        run = Run(plan.store)

        def say(numbers):
            run.add(*(entry(str(number), text=f"Line {number}") for number in numbers))

        say(range(1000))
        page = open_page(server, "/s/shop/tasks/1")
        box = conversation(page)
        lines = box.locator(".entry")
        expect(lines.last).to_have_text("Line 999")
        say([1000])
        expect(lines.last).to_have_text("Line 1000")
        assert lines.count() < 100
        assert box.evaluate(FROM_END) < 2

        box.evaluate("(box) => box.scrollTo(0, 0)")
        read = box.get_by_text(lines.first.inner_text(), exact=True)
        button(box, "Show earlier").click()
        expect(button(page, "Latest")).to_be_visible()
        expect(read).to_be_in_viewport()
        place = read.bounding_box()["y"] - box.bounding_box()["y"]

        server.stop()
        expect(page.locator(".connection")).to_have_text("Reconnecting")
        run.add(entry("1000", text=" and more"))
        say(range(1001, 1010))
        server.start()
        expect(lines.last).to_have_text("Line 1009")
        assert read.bounding_box()["y"] - box.bounding_box()["y"] == place
        expected = [f"Line {n}" + " and more" * (n == 1000) for n in range(1010)]
        assert lines.all_inner_texts() == expected[-lines.count() :]

        say(range(1010, 2000))
        run.add(entry("long", text="word " * 6000 + "end"))
        button(page, "Latest").click()
        expect(lines.last).to_contain_text("end")
        assert " ".join(lines.all_inner_texts()).count("word") == 6000
        assert lines.count() < 100
        assert box.evaluate(FROM_END) < 2


def test_a_message_reaches_the_agent_once_or_becomes_a_note(plan, visit):
    run = Run(plan.store, runner="one")
    report(run, takes_messages=True)
    page = visit("/tasks/1")
    box = page.get_by_label("Message to the agent")

    def lose_reply(route):
        route.fetch()
        route.abort("connectionreset")

    box.fill("Keep the name")
    box.press("Escape")
    page.route("**/ops/send_message", lose_reply, times=1)
    button(page, "Send").click()
    expect(page.locator(".refusal")).to_contain_text("cannot be reached")
    report(run, takes_messages=True)
    page.reload()
    expect(button(page, "Send")).to_be_visible()
    box.press("Control+Enter")
    expect(box).to_have_value("")
    heard = plan.store.report_runner(record(jobs=[run.job(takes_messages=True)])).instructions
    assert [(one.text, one.attempt) for one in heard] == [("Keep the name", 1)]

    plan.store.finish_run(**run.own, outcome="completed")
    expect(box).to_have_attribute("placeholder", "The agent has ended.")
    page.keyboard.type("Too late")
    button(page, "Leave as a note").click()
    expect(section(page, "Notes")).to_contain_text("Too late")
    expect(box).to_have_count(0)


def test_a_person_follows_a_real_runners_agent_and_writes_to_it(project, open_page):
    agents = ScriptedAgents(project)
    first = [["say", "I am looking.\n"], ["spend", 0.25], ["wait", "go"]]
    agents.plan([first, [["say", "I will keep it."], DONE]])
    with serve(project.folder) as server, agents.running() as (_, report):
        page = open_page(server, "/s/project/tasks/1")
        expect(conversation(page)).to_contain_text("I am looking.")
        expect(card(page, 1).locator(".doing")).to_contain_text("I am looking")
        expect(page.locator(".run-usage")).to_contain_text("scripted · $0.25")
        page.get_by_label("Message to the agent").fill("Keep the name")
        button(page, "Send").dblclick()
        expect(conversation(page).locator("[data-kind=person]")).to_contain_text("Keep the name")
        project.mark("go")
        assert report().ok
        expect(conversation(page)).to_contain_text("I will keep it.")
        expect(section(page, "Attempts")).to_contain_text("Completed")
    assert "".join(agents.heard("prompt")).count("Keep the name") == 1


def test_an_editor_steers_a_real_runner(project, plan, visit):
    plan.store.create_tasks([{"subject": f"Task {number}"} for number in range(1, 5)])
    page = visit()
    button(page, "No runner").click()
    expect(panel(page)).to_contain_text("4 tasks can start.")
    expect(panel(page).locator("code")).to_contain_text("run --agent claude")

    store = graphstore.open(plan.folder, agent="runner")
    with project.running("echo at work on $id; await end$id", store=store, jobs=2) as (_, report):
        runner = section(page, "Runner runner")
        state, jobs = runner.get_by_role("status"), runner.locator(".runner-job")
        expect(jobs).to_contain_text(["at work on 1", "at work on 2"])
        button(runner, "Pause").click()
        expect(state).to_have_text("Paused")
        expect(button(page, "1 runner, paused")).to_be_visible()
        runner.get_by_label("Jobs at once").select_option("1")
        project.mark("end1")
        project.mark("end2")
        expect(runner).to_contain_text("Jobs 0 of 1")
        button(runner, "Resume").click()
        expect(jobs).to_contain_text(["at work on 3"])
        button(runner, "Finish up").click()
        expect(state).to_have_text("Finishing up")
        project.mark("end3")
        assert ids(report().not_started) == ["4"]
    expect(panel(page)).to_contain_text("1 task can start.")


@pytest.mark.parametrize(
    ("name", "action", "obeyed"),
    [("Pause", "pause", "paused"), ("Finish up", "finish", "finishing")],
)
def test_a_double_click_asks_once_and_reads_asked_until_obeyed(plan, visit, name, action, obeyed):
    plan.store.report_runner(record())
    page = visit("?side=runners")
    state = panel(page).get_by_role("status")
    button(page, name).click()
    expect(state).to_have_text(f"Asked to {name.lower()}…")
    plan.store.report_runner(record(state=obeyed))
    expect(button(page, "Resume")).to_be_visible()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.get_by_label("Jobs at once").select_option("1")
    expect(state).to_have_text("Asked for 1 job…")
    heard = plan.store.report_runner(record(state=obeyed, job_count=1)).instructions
    assert [one.action for one in heard] == [action, "jobs"]
    expect(state).not_to_contain_text("Asked")


def test_a_viewer_sees_the_jobs_and_the_merge_queue_and_no_control(plan, site, open_page):
    first, second = Run(plan.store, "First", runner="one"), Run(plan.store, "Second", runner="one")
    jobs = [first.job(takes_messages=True), second.job(phase="merging")]
    plan.store.report_runner(record(jobs=jobs, merge_queue=[second.id]))
    token = site.add_user("agent-watcher", "viewer")
    page = open_page(site, f"/s/{plan.name}?side=runners", f"{site.url}/login?token={token}")
    expect(page.get_by_role("list", name="Merge queue")).to_contain_text("Second")
    expect(panel(page)).to_contain_text("Cost unknown")
    expect(panel(page).locator("select, .runner button")).to_have_count(0)
    page.get_by_role("list", name="Jobs").get_by_role("link").click()
    expect(section(page, "Attempts").locator(".doing")).to_be_visible()
    expect(page.get_by_label("Message to the agent")).to_have_count(0)


def test_no_runner_is_asked_for_where_agents_claim_by_themselves(plan, visit):
    plan.chain("Design", "Build")
    page = visit()
    expect(button(page, "No runner")).to_be_visible()
    with page.expect_response("**/ops/list_attempts"):
        plan.finish(1)
    expect(button(page, "No runner")).to_have_count(0)


def test_a_killed_runners_attempt_stops_reading_running_when_its_record_lapses(plan, visit):
    run = Run(plan.store, runner="one")
    report(run, doing="Edit a.py")
    page = visit("/tasks/1")
    attempts = section(page, "Attempts")
    expect(attempts).to_contain_text("Edit a.py")
    # This saves waiting for the record to grow old.
    [file] = plan.folder.glob(".taskweb/**/runners/one.json")
    seen_at = plan.store.list_runners().runners[0].seen_at
    file.write_text(file.read_text().replace(f":{seen_at}}}", f":{seen_at - SILENT_MS}}}"))
    expect(attempts).to_contain_text("Its runner has gone silent.")
    expect(attempts).not_to_contain_text("Running")
    expect(page.locator(".doing")).to_have_count(0)
    button(attempts, "Stop").click()
    expect(attempts).to_contain_text("Aborted")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_panels_pass_axe_and_fit_a_phone(plan, visit, theme):
    if not AXE.exists():
        pytest.skip("needs axe-core: run `npm install`")
    run, long = Run(plan.store, runner="one"), "x" * 200
    run.add(*(entry(kind, kind, long) for kind in ("message", "thought", "remark")))
    run.add(entry("1", "person", long, by="bob"), entry("2", "tool", long, title=long))
    report(run, doing=long, takes_messages=True, since=1, heard_at=1)
    phone = {"width": 390, "height": 844}
    page = visit("/tasks/1?side=runners", viewport=phone, color_scheme=theme)
    page.evaluate(AXE.read_text() + ";0")
    for drawn in (conversation(page), button(page, "Pause")):
        expect(drawn).to_be_visible()
        assert page.evaluate(VIOLATIONS) == []
        for part in page.locator(".header, .side-body, .log-view-box").all():
            assert part.evaluate("(part) => part.scrollWidth - part.clientWidth") == 0
        button(page, "Close the panel").click()
