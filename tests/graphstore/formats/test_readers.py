"""What each format's reader makes of the files that its tool and its users write."""

import json

import pytest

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

pytestmark = pytest.mark.parametrize("kind", ["taskweb"])

CHECKLIST = """\
---
state: active
---
# Release

## Build
### TODO
- [x] Parse `input`
  > went well
  - [/] Lexer
        - [!] Far too indented
  - a plain remark
- [-] Dropped

```
- [ ] in a code block
```
<!--
- [ ] commented out
-->
## Ship
Steps:
2. [>] Tag
* [~] Skip
+ [X] Upper
-[ ] Tight
- [] Empty
- [?] Odd
- [a link](https://example.org)

Afterwards

    - [ ] Indented as code
"""
SWARM = """\
swarm:
  name: audit
  model: small
  agents:
    scan: {role: auditor, task: Scan it, extra_context: Be brief, reports_to: [lead]}
    no: {role: critic, task: Object, model: large}
    lead: {role: lead, task: Decide, waits_for: "scan, no"}
"""
CSV = """\
ID,Title,Status,Depends on,Priority,Assignee,Tags,Due
1,Design,Done,,High,ada,"db, api",May
2,Build,In progress,1,,bob,,
3,Ship,To do,"design; #2",3,,,
"""


def test_markdown_counts_indented_boxes_and_unusual_marks(store):
    report = store.import_tasks(CHECKLIST)
    assert subject_states(store) == {
        "Parse `input`": "completed",
        "Lexer": "in_progress",
        "Far too indented": "held",
        "Dropped": "abandoned",
        "Tag": "in_progress",
        "Skip": "abandoned",
        "Upper": "completed",
        **dict.fromkeys(["Tight", "Empty", "Odd", "Indented as code"], "ready"),
    }
    assert parents(store) == {"Lexer": "Parse `input`", "Far too indented": "Lexer"}
    assert "[?]" in remarks(report, "row", "reinterpreted")["Odd"]
    tasks = by_subject(store)
    first = tasks["Parse `input`"]
    assert (first.phase, tasks["Tag"].phase) == ("Build", "Ship")
    assert (first.description, first.notes[0].text) == ("- a plain remark", "went well")


@pytest.mark.parametrize("text", [CHECKLIST, SWARM, CSV, beads(issue("a"), issue("b", "a"))])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text.rstrip(),
        lambda text: text.replace("\n", "  \n") + "\n\n",
        lambda text: text.replace("## ", "##\xa0"),
    ],
)
def test_the_way_that_a_file_was_saved_changes_nothing(store, text, save):
    first = store.import_tasks(text, place="plan")
    again = store.import_tasks(save(text), place="plan")
    assert (again.format, again.rows.unchanged) == (first.format, first.rows.added)
    assert again.edges == first.edges


def test_swarm_edges_run_both_ways_and_agents_keep_role_and_model(store):
    store.import_tasks(SWARM)
    assert waits(store) == {"lead": ["no", "scan"]}
    tasks = by_subject(store)
    assert tasks["scan"].description == "Scan it\n\n## Context\n\nBe brief"
    assert [tasks[name].metadata["model"] for name in ("scan", "no")] == ["small", "large"]
    assert tasks["scan"].metadata["role"] == "auditor"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("target_count: 2", {"b": ["a"]}),
        ("mode: parallel", {}),
        (
            "mode: pipeline, target_count: 2",
            {
                "b (round 1)": ["a (round 1)"],
                "a (round 2)": ["b (round 1)"],
                "b (round 2)": ["a (round 2)"],
            },
        ),
    ],
)
def test_swarm_modes(store, settings, expected):
    store.import_tasks(f"swarm: {{{settings}, agents: {{a: &x {{task: t}}, b: {{<<: *x}}}}}}")
    assert waits(store) == expected


def test_beads_links_are_understood_or_reported(store):
    report = store.import_tasks(
        beads(
            issue("epic"),
            issue("child", ("epic", "parent_child")),
            issue("gate", ("epic", "waits-for")),
            issue("typo", ("child", "blocked-by"), ("gate", "conditional-blocks")),
            issue("kin", ("child", "smells-like")),
            issue("bare", dependencies=["child", {"id": "gate", "dependency_type": "blocks"}]),
            issue("dead", "child", status="tombstone"),
            issue("late", "dead", status="deferred"),
            {"title": "nameless"},
        )
    )
    both = ["child", "gate"]
    assert waits(store) == {"gate": ["child"], "typo": both, "bare": both}
    assert parents(store) == {"child": "epic"}
    assert remarks(report, "edge", "reinterpreted").keys() == {"gate", "typo", "bare"}
    assert remarks(report, "edge", "skipped").keys() == {"kin", "dead", "late"}
    assert remarks(report, "row", "skipped").keys() == {"dead", "nameless"}
    assert (report.rows.total, report.edges.total, report.edges.kept) == (9, 8, 5)
    assert by_subject(store)["late"].hold == "deferred"


def test_task_master_ids_are_relative_to_tag_and_task(store):
    def task(number, title, *dependencies, **fields):
        return {"id": number, "title": title, "dependencies": dependencies} | fields

    subtasks = [task(1, "3.1", "5.1"), task(2, "3.2", 1, status="review"), task(3, "3.3", 4)]
    main = [task(3, "3", subtasks=subtasks), task(5, "5", subtasks=[task(1, "5.1")]), task(4, "4")]
    other = [task(3, "x", status="cancelled"), task(3, "y", status="deferred"), task(4, "z", "3")]
    report = store.import_tasks(json.dumps({"master": {"tasks": main}, "web": {"tasks": other}}))
    assert waits(store) == {"3.1": ["5.1"], "3.2": ["3.1"], "3.3": ["4"], "z": ["x", "y"]}
    states = subject_states(store)
    assert [states[name] for name in ("3.2", "x", "y")] == ["in_progress", "abandoned", "held"]
    assert "web/3#2" in remarks(report, "row", "reinterpreted")


def test_what_the_real_taskwarrior_exports(store, tmp_path):
    task = taskwarrior(
        tmp_path,
        "add venue project:party priority:H +out",
        "add cake",
        "add invite depends:1,2",
        "add taxes due:2099-01-01 recur:yearly",
        "1 annotate cheap",
        "2 delete",
    )
    report = store.import_tasks(task("export"))
    tasks = by_subject(store)
    assert (tasks["venue"].phase, tasks["venue"].priority) == ("party", 1)
    assert (tasks["venue"].labels, tasks["venue"].notes[0].text) == (("out",), "cheap")
    assert (tasks["cake"].status, report.rows.skipped) == ("abandoned", 1)
    assert "venue" in waits(store)["invite"]


def test_taskwarrior_dependencies_as_one_string(store):
    rows = [{"uuid": name, "description": name, "depends": ""} for name in "ab"]
    store.import_tasks(json.dumps([*rows, {"uuid": "c", "description": "c", "depends": "a,B"}]))
    assert waits(store) == {"c": ["a", "b"]}


@pytest.mark.parametrize("wrap", [lambda phases: phases, lambda phases: {"phases": phases}])
def test_an_agents_todo_list(store, wrap):
    items = [{"content": "a", "status": "completed", "notes": ["ok"]}, {"content": "b"}]
    assert store.import_tasks(json.dumps(wrap([{"name": "One", "tasks": items}]))).format == "todos"
    assert subject_states(store) == {"a": "completed", "b": "ready"}
    assert (store.get_task(1).phase, store.get_task(1).notes[0].text) == ("One", "ok")


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "My plan,,\n\n" + CSV + ",,,\nTotal,3\n",
        f"```csv\n{CSV}```\n",
        "sep=;\n" + CSV.replace(", ", "|").replace(",", ";").replace("|", ", "),
        CSV.replace("\n1,", "\n1.0,").replace("Done", " \uff44one. "),
    ],
)
def test_csv_as_spreadsheets_save_it(store, text):
    store.import_tasks(text, "plan.csv")
    assert waits(store) == {"Build": ["Design"], "Ship": ["Build", "Design"]}
    task = by_subject(store)["Design"]
    assert (task.status, task.priority, task.owner) == ("completed", 1, "ada")
    assert (task.labels, task.metadata["Due"]) == (("db", "api"), "May")


def test_an_unknown_status_is_held_and_an_ambiguous_date_is_not_guessed(store):
    report = store.import_tasks("subject,status,created_at\na,in QA,01/02/2030\n")
    task = store.get_task(1)
    assert (task.hold, task.metadata["created_at"]) == ("in QA", "01/02/2030")
    assert len(report.remarks) == 2


def test_a_long_subject_moves_into_the_description(store):
    store.import_tasks(f"- [ ] {'x' * 1500}")
    assert (len(store.get_task(1).subject), store.get_task(1).description) == (1000, "x" * 1500)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", beads(issue("a"), issue("b")) + '{"id": oops}\n', "line 3: It is not valid"),
        ("a.jsonl", beads(issue("a"), issue("b", title=["x"])), "line 2: Its title"),
        ("a.json", '{"tasks": [\n{"id": 1,\n', "line 2: It ends before"),
        ("a.json", '{"tasks": [{"id": 1, "title": "a"}, 7]}', "task 2: It should be an object"),
        ("a.json", '```json\n{"tasks": []}\n```', "Markdown fence"),
        ("a.json", '{"taskweb": 3, "tasks": []}', "Upgrade"),
        ("a.json", '{"name": "left-pad"}', "not a plan"),
        ("a.csv", 'subject,status\na,done\n"b,done\n', "line 3: .* quote is never closed"),
        ("a.csv", "subject,status\na, b,done\n", "line 2: It has 3 cells"),
        ("a.csv", "x,y\n1,2\n", "No column is named subject"),
        ("a.yaml", "swarm:\n  agents:\n\ta: {}\n", "line 3: It is not valid YAML"),
        ("a.yaml", "swarm:\n  agents:\n    a: {}\n    a: {}\n", "line 3: .* 'a' twice"),
        ("a.md", "Just prose.", "no checkboxes"),
        ("a.md", "- [ ] a\n- [ ] b <!-- taskweb {oops} -->", "line 2: Its taskweb comment"),
        ("a.md", " \n", "empty"),
    ],
)
def test_a_malformed_file_gets_its_place_and_cause(store, folder, name, text, message):
    with refused("invalid_arguments", f"{name}.*{message}"):
        store.import_tasks(text, name)
    assert not folder.files()


@pytest.mark.parametrize(
    "text",
    [
        "- [WIP] b",
        "- [ ](optional) b",
        "- ☐ b",
        "### [x] b",
        "| b | [ ] |",
        "```sh\nmake\n- [ ] b",
        "<!-- later\n\n- [ ] b",
    ],
)
def test_what_only_looks_like_a_checkbox_is_reported(store, text):
    report = store.import_tasks(f"- [ ] a\n- [x](https://example.org), not a[x]\n\n{text}\n")
    assert [(r.outcome, r.line) for r in report.remarks] == [("skipped", 4 + text.count("\n"))]


def test_boxes_in_bold_or_above_a_rule_are_tasks(store):
    store.import_tasks("- **[ ] a**\n- **[x]** b\n\nLater\n[ ] c\n---\n")
    assert subject_states(store) == {"**a**": "ready", "b": "completed", "c": "ready"}


@pytest.mark.parametrize("title", ["title", "subject", "content"])
@pytest.mark.parametrize("wrap", [list, lambda rows: {"tasks": rows}])
@pytest.mark.parametrize("key", [int, str])
def test_json_edges_count_under_any_usual_name(store, title, wrap, key):
    rows = [
        {"id": key(1), title: "a", "blocks": [key(4)]},
        {"id": key(2), title: "b", "dependsOn": [key(1)]},
        {"id": key(3), title: "c", "needs": key(1), "dependencies": [key(2)]},
        {"id": key(4), title: "d"},
    ]
    store.import_tasks(json.dumps(wrap(rows)))
    assert waits(store) == {"b": ["a"], "c": ["a", "b"], "d": ["a"]}


@pytest.mark.parametrize("title", ["title", "subject", "content"])
def test_subtasks_are_kept_at_any_depth(store, title):
    nested = {title: "b", "subtasks": [{title: "c", "children": [{title: "d"}]}]}
    store.import_tasks(json.dumps([{title: "a", "done": True}, nested]))
    assert parents(store) == {"c": "b", "d": "c"}
    assert subject_states(store)["a"] == "completed"


@pytest.mark.parametrize(
    "heading", ["Blocked By (Dependencies)", "Prerequisites", "Depends on IDs", "Dependency"]
)
def test_csv_edges_count_under_any_usual_heading(store, heading):
    store.import_tasks(f"Task,Summary,Completed At,{heading}\na,One,2026-01-02,\nb,Two,,a\n")
    assert waits(store) == {"b": ["a"]}
    assert subject_states(store) == {"a": "completed", "b": "ready"}


def test_csv_with_a_column_for_each_value(store):
    link = "Inward issue link (Blocks)"
    store.import_tasks(
        f"Summary,Issue key,Issue id,Labels,Labels,Sprint,Sprint,Parent,{link},{link}\n"
        "a,P-1,101,x,y,S1,S2,,,\nb,P-2,102,,,,,,,\nc,P-3,103,,,,,104,P-1,P-2\nd,P-4,104,,,,,,,\n"
    )
    assert (waits(store), parents(store)) == ({"c": ["a", "b"]}, {"c": "d"})
    assert (store.get_task(1).labels, store.get_task(1).metadata["Sprint"]) == (
        ("x", "y"),
        "S1, S2",
    )


def test_csv_links_that_are_doubtful_are_reported(store):
    report = store.import_tasks("Task,After,Upstream dependencies\na,,\na,,\nb,a,\nc,,b\n")
    assert "Several rows" in remarks(report, "edge", "reinterpreted")["b"]
    assert "Upstream dependencies" in remarks(report, "row", "reinterpreted")["c"]
