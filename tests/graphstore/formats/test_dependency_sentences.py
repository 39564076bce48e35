import pytest

from graphstore import formats
from graphstore.errors import TaskError

TASKS = "".join(f"- [ ] T00{n} [P] Work\n" for n in range(1, 7))


def read(text, format="spec-kit"):
    """The stated edges, such as "1>2", and the lines that were reported."""
    plan, _ = formats.read(text, "plan.md", format)
    stated = [edge for edge in plan.edges if not plan.is_implied(edge)]
    edges = " ".join(sorted(f"{a.lstrip('T0')}>{b.lstrip('T0')}" for a, b in stated))
    return edges, [remark.line for remark in plan.remarks]


def in_section(sentence):
    return read(f"{TASKS}\n## Dependencies\n{sentence}\n")


def on_task(text):
    return read(f"{TASKS}- [ ] T007 {text}\n")


@pytest.mark.parametrize(
    ("sentence", "edges"),
    [
        ("- T003 depends on T001, T002", "1>3 2>3"),
        ("- **T003** requires `T002` complete (it checks the build)", "2>3"),
        ("- T001 → T002 -> T003/T004", "1>2 2>3 2>4"),
        ("- T001 blocks T003\u2013T005", "1>3 1>4 1>5"),
        ("- T001 blocks T003 through T004 and T6", "1>3 1>4 1>6"),
        ("- T001 blocks T003-004", "1>3 1>4"),
        ("- T002 blocks T001-T003", "2>1 2>3"),
        ("- Tests (T001-T002) must fail before the code (T003)", "1>3 2>3"),
        ("- T001 unblocks T002, which in turn unblocks T003", "1>2 2>3"),
        ("- T001 blocks T002, T003 blocks T004", "1>2 3>4"),
        ("- T001 blocks T002 and T003; T003 precedes T004.", "1>2 1>3 3>4"),
        ("- T002 depends on T001 and blocks T003", "1>2 2>3"),
        ("- T001 before T002 before T003", "1>2 2>3"),
        ("- T001 then T002; T004 ← T003", "1>2 3>4"),
        ("- After T001: T002, T003 in parallel", "1>2 1>3"),
        ("- T001, T003-T004 must run sequentially (same file)", "1>3 3>4"),
        ("- **T003**: T001, T002", "1>3 2>3"),
        ("- T002: after T001", "1>2"),
        ("- T002 (depends on T001)", "1>2"),
        ("- T002 blocks T003 (T001 is only the reason)", "2>3"),
        ("- T002 cannot start until T001 is done", "1>2"),
        ("- After T001 is done, T002 and T003 can start", "1>2 1>3"),
        ("- T003 depends on T001, but can run beside T002", "1>3"),
        ("- T003 is blocked by T001 and can run in parallel with T002", "1>3"),
        ("```\nT001 --> T002\n```", "1>2"),
        ("| Task | Depends on | Beside |\n|---|---|---|\n| T002 | T001 | T003 |", "1>2"),
        ("| Task | Depends on |\n|---|---|\n| T002 | - |", ""),
        ("- T002 does not depend on T001", ""),
        ("- T002 may need T001", ""),
        ("- T001, T002 can run in parallel", ""),
        ("- Models before services", ""),
        ("- T001: no dependencies", ""),
    ],
)
def test_a_sentence_in_the_dependencies_section(sentence, edges):
    assert in_section(sentence) == (edges, [])


@pytest.mark.parametrize(
    "sentence",
    [
        "- T001 blocks everything",
        "- Implementation before polish (T005-T006)",
        "- T003 depends on T001 or T002",
        "- T099 depends on T001",
        "- T003 after T099",
    ],
)
def test_an_unclear_sentence_is_reported_with_its_line(sentence):
    assert in_section(sentence) == ("", [9])


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("Ship (depends on T001-T002 tests)", "1>7 2>7"),
        ("Ship after T002", "2>7"),
        ("Extend T001's model after T002", "2>7"),
        ("Ship\n  - **Dependencies**: T001, T003", "1>7 3>7"),
        ("Ship\n  - Blocks: T006", "7>6"),
        ("Ship (depends on T099)", "99>7"),
        ("Ship\n  - Dependencies: none", ""),
        ("Show a toast after saving, as in T002", ""),
        ("Add a package that depends on lodash", ""),
        ("Rename T001 → name", ""),
        ("Ship\n  ```\n  depends on T001\n  ```", ""),
    ],
)
def test_a_sentence_in_a_task(text, edges):
    assert on_task(text) == (edges, [])


def test_a_task_that_depends_on_something_unknown_is_reported():
    assert on_task("Ship (depends on the schema)") == ("", [7])


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("Ship after task 1.1", "1.1>1.3"),
        ("Ship (after 1.1)", "1.1>1.3"),
        ("Ship\n  - _Depends: 1.1, 1.2_", "1.1>1.3 1.2>1.3"),
        ("Ship (depends on tasks 1.1 and 1.2)", "1.1>1.3 1.2>1.3"),
        ("Ship\n  - _Requirements: 1.1, 1.2_", ""),
        ("Time out after 1.2 seconds", ""),
        ("Bump 1.1 → 1.2", ""),
        ("Check that the build requires 3.11", ""),
    ],
)
def test_a_number_names_a_task_only_where_it_is_no_quantity(text, edges):
    assert read(f"- [ ] 1.1 A\n- [ ] 1.2 B\n- [ ] 1.3 {text}\n", "openspec") == (edges, [])


def test_advice_states_nothing():
    assert read(f"{TASKS}## Implementation Strategy\nT002 → T001\n") == ("", [])


def test_an_edge_keeps_the_first_line_that_states_it():
    plan, _ = formats.read(f"{TASKS}\nT001 blocks T002.\n\nT002 needs T001.\n", "a.md", None)
    assert plan.edge_origins["T001", "T002"].line == 8


def test_a_vast_range_costs_no_more_than_the_tasks_in_it():
    assert in_section("- T001 blocks T005-T999999") == ("1>5 1>6", [])


def test_ranges_that_make_too_many_pairs_are_refused():
    tasks = "".join(f"- [ ] T{n} Work\n" for n in range(3000))
    with pytest.raises(TaskError, match="line 3002: It has more than 2,000,000 edges"):
        read(f"{tasks}\nT0-T1499 block T1500-T2999\n")
