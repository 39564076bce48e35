"""Rows with no id. Each question opens the plan anew, so each answer has outlasted a restart."""

from tests.support.in_place import changed, subjects

FIRST = {"1": "Sweep the floor", "2": "Wash the dishes", "3": "Water the plants"}
FIRST |= {"4": "Feed the cat"}


def after(plan, *edits):
    plan.ask(subjects)
    for old, new in edits:
        plan.edit(old, new)
    return plan.ask(subjects)


def test_an_inserted_line_takes_the_next_number(checklist):
    assert after(checklist, ("- [ ] Wash", "- [ ] Dust\n- [ ] Wash")) == FIRST | {"5": "Dust"}
    assert checklist.ask(changed) == [["5"]]


def test_a_moved_line_changes_nothing(checklist):
    moved = "- [ ] Sweep the floor\n"
    assert after(checklist, (moved, ""), ("- [ ] Feed", f"{moved}- [ ] Feed")) == FIRST
    assert checklist.ask(changed) == []


def test_a_line_that_is_cut_saved_and_pasted_has_its_id_again(checklist):
    moved = "- [ ] Sweep the floor\n"
    assert "1" not in after(checklist, (moved, ""))
    assert after(checklist, ("- [ ] Feed", f"{moved}- [ ] Feed")) == FIRST


def test_a_line_that_is_wholly_reworded_is_known_by_its_place(checklist):
    after(checklist, ("- [ ] Wash", "- [ ] Dust\n- [ ] Wash"))
    assert after(checklist, ("Dust", "Polish each shelf")) == FIRST | {"5": "Polish each shelf"}


def test_a_line_that_is_moved_and_touched_up_is_known_by_its_words(checklist):
    edits = (
        ("- [ ] Sweep the floor\n", ""),
        ("- [ ] Feed", "- [ ] Sweep the hall floor\n- [ ] Feed"),
    )
    assert after(checklist, *edits) == FIRST | {"1": "Sweep the hall floor"}


def test_a_new_line_does_not_take_the_id_of_one_that_was_deleted_elsewhere(checklist):
    found = after(
        checklist, ("- [ ] Sweep the floor\n", ""), ("- [ ] Feed", "- [ ] Mop\n- [ ] Feed")
    )
    assert (found.get("1"), found["5"]) == (None, "Mop")
    after(checklist, ("- [ ] Mop\n", ""))
    assert after(checklist, ("- [ ] Wash", "- [ ] Iron\n- [ ] Wash"))["6"] == "Iron"


def test_lines_with_one_wording_are_told_apart_by_their_headings(checklist):
    checklist.write("## Web\n- [ ] Test\n- [ ] Ship\n## App\n- [ ] Test\n- [ ] Sign\n")
    assert after(checklist, ("- [ ] Test\n", "")) == {"2": "Ship", "3": "Test", "4": "Sign"}
    assert checklist.ask(changed) == [["1"]]
