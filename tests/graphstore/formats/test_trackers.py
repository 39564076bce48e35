"""What trackers export: which tasks may start, and that every field and date arrives."""

import json
from datetime import UTC, datetime

import pytest

from graphstore.formats import dates
from tests.support.plans import (
    beads,
    by_subject,
    issue,
    parents,
    remarks,
    subject_states,
    taskwarrior,
    waits,
)
from tests.support.stores import refused

ours = pytest.mark.parametrize("kind", ["taskweb"])
LATER, EARLIER = "2099-01-01T00:00:00Z", "2020-01-01T00:00:00Z"


def moment(*parts):
    return int(datetime(*parts, tzinfo=UTC).timestamp() * 1000)


def ready(store):
    return {subject for subject, state in subject_states(store).items() if state == "ready"}


@ours
def test_only_what_beads_would_start_is_ready(store):
    issues = beads(
        issue("later", defer_until=LATER),
        issue("part of later", ("later", "parent-child")),
        issue("woken", status="deferred", defer_until=EARLIER),
        issue("gate", issue_type="gate"),
        issue("behind the gate", "gate"),
        issue("pinned", pinned=True),
        issue("unpinned", pinned=False),
        issue("wisp", ephemeral=True),
        issue("context", status="pinned"),
        issue("after context", "context"),
        issue("molecule", issue_type="molecule"),
        issue("step", ("molecule", "parent-child")),
        {"_type": "memory", "key": "k", "value": "v"},
    )
    report = store.import_tasks(issues)
    assert ready(store) == {"woken", "unpinned", "after context", "step"}
    assert by_subject(store)["later"].not_before == moment(2099, 1, 1)
    assert remarks(report, "row", "skipped") == {"k": "It is a memory, not an issue."}


@ours
@pytest.mark.parametrize(
    "fields", [{"issue_type": "gate"}, {"status": "blocked"}, {"status": "deferred"}]
)
def test_a_parent_that_beads_leaves_out_stays_held_once_its_children_are_done(store, fields):
    store.import_tasks(beads(issue("a", **fields), issue("b", ("a", "parent-child"))))
    child = store.get_task(2)
    assert (child.state, child.why) == ("ready", None)
    store.hold_task(1, "Stop all of this")
    assert store.get_task(2).state == "held"
    store.undo()
    store.complete_task(store.claim_next().task.id)
    assert (store.get_task(1).state, store.claim_next().reason) == ("held", "stuck")
    store.update_task(1, hold=None)
    assert ready(store) == {"a"}


@ours
def test_a_gates_missing_blocker_keeps_its_children_back_until_it_arrives(store):
    issues = issue("b", "a", issue_type="gate"), issue("c", ("b", "parent-child"))
    store.import_tasks(beads(*issues), place="p")
    assert ready(store) == set()
    store.import_tasks(beads(issue("a", status="closed"), *issues), place="p")
    assert ready(store) == {"c"}


@ours
def test_what_task_master_says_of_a_whole_tag_is_reported(store):
    tag = {"tasks": [{"id": 1, "title": "Plan"}], "metadata": {"description": "The shop"}}
    report = store.import_tasks(json.dumps({"master": tag, "search": tag}))
    assert list(remarks(report, "field", "skipped")) == ["metadata", "search/metadata"]


@ours
def test_a_beads_issue_keeps_every_field_and_follows_its_source(store):
    fields = {"metadata": {"model": "small", "team": 1}, "team": "web", "estimated_minutes": 30}
    store.import_tasks(beads(issue("a", pinned=True, started_at=EARLIER, **fields)), place="p")
    task = store.get_task(1)
    expected = {"model": "small", "metadata.team": 1, "team": "web", "estimated_minutes": 30}
    assert expected.items() <= task.metadata.items()
    assert task.started_at == moment(2020, 1, 1)
    store.import_tasks(beads(issue("a", **fields)), place="p")
    assert (store.get_task(1).state, "pinned" in store.get_task(1).metadata) == ("ready", False)


@ours
def test_the_real_taskwarrior_finds_the_same_tasks_ready(store, tmp_path):
    task = taskwarrior(
        tmp_path,
        "add dropped",
        "add plain size:3",
        "add freed depends:1",
        "add blocked depends:2",
        "add waiting wait:2035-01-01",
        "add scheduled scheduled:2035-01-01",
        "add due wait:2020-01-01 scheduled:2020-02-01",
        "1 delete",
    )
    store.import_tasks(task("export"))
    theirs = {row["description"] for row in json.loads(task("+READY export"))}
    assert ready(store) == theirs == {"plain", "freed", "due"}
    assert by_subject(store)["plain"].metadata["size"] == 3


@ours
def test_an_agents_todo_keeps_fields_that_we_have_no_name_for(store):
    store.import_tasks(json.dumps([{"content": "Build\xa0it", "activeForm": "Building"}]))
    task = store.get_task(1)
    assert (task.subject, task.metadata["activeForm"]) == ("Build it", "Building")


@ours
def test_jira(store):
    store.import_tasks(
        "Summary,Issue key,Status,Status Category,Resolution,Priority,Resolved,Comment\n"
        "a,P-1,Shipped,Done,Done,Blocker,03/Apr/26 2:00 PM,01/Apr/26 9:30 AM;u7;Fine; merge it\n"
        "b,P-2,Refined,To Do,,Major,,\n"
        "c,P-3,Closed,Done,Won't Fix,Minor,,\n"
        "d,P-4,Blocked,In Progress,,Trivial,,\n"
    )
    assert list(subject_states(store).values()) == ["completed", "ready", "abandoned", "held"]
    assert [task.priority for task in by_subject(store).values()] == [0, 2, 3, 4]
    first = store.get_task(1)
    assert first.completed_at == moment(2026, 4, 3, 14)
    assert [(note.author, note.text) for note in first.notes] == [("u7", "Fine; merge it")]


@ours
def test_linear(store):
    report = store.import_tasks(
        "ID,Title,Status,Priority,Assignee,Archived,Parent issue\n"
        "L-1,a,Duplicate,No priority,,,\nL-2,b,Todo,High,someone,,L-3\n"
        "L-3,c,Triage,,,,\nL-4,d,Backlog,,,2026-03-01,\n"
    )
    assert list(subject_states(store).values()) == ["abandoned", "ready", "blocked", "held"]
    assert remarks(report, "row", "reinterpreted").keys() == {"L-4"}
    assert store.get_task(2).metadata["Assignee"] == "someone"
    assert store.claim_task(2).owner == "alice"


@ours
def test_github_projects(store):
    store.import_tasks(
        "Title\tURL\tAssignees\tStatus\tParent issue\n"
        "a\thttps://example.org/2\tsomeone\tIn Progress\thttps://example.org/1\n"
        "b\thttps://example.org/1\t\tTodo\t\n"
    )
    assert (parents(store), store.get_task(1).owner) == ({"a": "b"}, "someone")


@ours
@pytest.mark.parametrize(
    "text",
    [
        "Task ID,Completed At,Name,Section/Column,Notes\n1,2026-01-02,a,Web,Why\n2,,b,Web,\n",
        "Card ID,Card Name,Card Description,List Name,Archived\n1,a,Why,Done,false\n2,b,,Web,false",
    ],
)
def test_asana_and_trello(store, text):
    store.import_tasks(text)
    assert subject_states(store) == {"a": "completed", "b": "ready"}
    assert (store.get_task(1).description, store.get_task(2).phase) == ("Why", "Web")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2030-02-01", (2030, 2, 1)),
        ("2030/02/01 09:30", (2030, 2, 1, 9, 30)),
        ("2030-2-1", (2030, 2, 1)),
        ("20300201", (2030, 2, 1)),
        ("1 February 2030", (2030, 2, 1)),
        ("Feb\xa01st, 2030 9:30\u202fPM", (2030, 2, 1, 21, 30)),
        ("01/Feb/30 9:00 AM", (2030, 2, 1, 9)),
        ("13.02.2030", (2030, 2, 13)),
        ("2/13/30", (2030, 2, 13)),
        ("02/02/2030", (2030, 2, 2)),
        ("Fri Feb 01 2030 09:00:00 GMT+0100 (Central European Standard Time)", (2030, 2, 1, 8)),
        ("Fri, 01 Feb 2030 09:00:00 GMT", (2030, 2, 1, 9)),
    ],
)
def test_a_date_in_any_unambiguous_spelling(text, expected):
    assert dates.read(text) == dates.read(text, day_first=True) == moment(*expected)


@pytest.mark.parametrize("text", ["01/02/2030", "1.2.30 9:00", "01-02-2030", "1 2 2030"])
def test_day_and_month_are_not_guessed(text):
    with pytest.raises(ValueError, match="cannot be told apart"):
        dates.read(text)


@pytest.mark.parametrize(
    "text", ["May", "2030", "Feb 2030", "46023", "Friday", "1 Feb 2030 9:00 CST"]
)
def test_what_is_no_whole_date_is_not_filled_in(text):
    with pytest.raises(ValueError, match="not a date"):
        dates.read(text)


@ours
@pytest.mark.parametrize(("other", "day"), [("31/01/2090", (2, 1)), ("01/31/2090", (1, 2))])
def test_one_date_settles_its_column(store, other, day):
    report = store.import_tasks(f"subject,not before\na,01/02/2090\nb,{other}\n")
    assert (store.get_task(1).not_before, report.remarks) == (moment(2090, *day), [])


@ours
@pytest.mark.parametrize("title", ["subject", "title"])
def test_json_takes_the_same_dates_and_stops_at_one_that_is_unclear(store, title):
    def dated(date):
        return json.dumps([{"id": "a", title: "a", "created_at": date}])

    with refused("invalid_arguments", "01/02/2026.*cannot be told apart"):
        store.import_tasks(dated("01/02/2026"))
    assert store.import_tasks(dated("25 Jan 2026")).preview[0].created_at == moment(2026, 1, 25)


@ours
def test_a_start_that_cannot_be_read_holds_its_task_until_it_can(store):
    report = store.import_tasks("subject,not before\na,01/02/2020\n", place="p")
    assert "day and month cannot be told apart" in remarks(report, "row", "reinterpreted")["a"]
    assert not ready(store)
    store.import_tasks("subject,not before\na,1 Feb 2020\n", place="p")
    assert ready(store) == {"a"}


@ours
def test_a_no_break_space_is_a_space(store):
    store.import_tasks("Task\xa0name,After\nWrite\xa0tests,\nShip,Write tests\n")
    assert waits(store) == {"Ship": ["Write tests"]}


@ours
def test_a_column_with_no_heading_and_rows_above_the_header_are_accounted_for(store):
    report = store.import_tasks(
        "Plan,,\nOwner:,web team,\nSubject,Status,\na,todo,urgent\n", "a.csv"
    )
    assert store.get_task(1).metadata["Column 3"] == "urgent"
    assert [(r.outcome, r.line) for r in report.remarks] == [("skipped", 2)]


@ours
@pytest.mark.parametrize(
    "text",
    [
        "What,Status\na,done\nb,todo\nc,todo\n",
        "What,Stage\na,done\nb,todo\nc,todo\n",
        "What;Type;Stage\na;bug;todo\nb;task;done\nc;task;todo\n",
        "Plan\n\nWhat,Status,Depends on\na,done,\nb,todo,a\nc,todo,b\n",
        "What,Status\na,done\nb,open\nc,open\n",
        "What\na\ntodo\nc\n",
    ],
)
def test_a_row_of_data_is_never_taken_for_the_header(store, text):
    with refused("invalid_arguments", "No column is named subject.*Its columns are 'What'"):
        store.import_tasks(text, "plan.csv")
    report = store.import_tasks(text, subject_column="what")
    assert (report.rows.total, report.rows.added, store.get_task(1).subject) == (3, 3, "a")
    assert not store.verify_import(text, subject_column="what").differences
