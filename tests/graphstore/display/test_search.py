"""One search, over all of a task's text."""

from graphstore.display.search import matches, terms
from graphstore.task import Task


def test_a_search_reads_notes_results_and_ids_in_any_case_and_spelling(store):
    design, build = store.create_tasks([{"subject": "Design"}, {"subject": "Build"}]).tasks
    store.update_task(design.id, note="An E\u0301CLAIR")
    store.complete_task(build.id, result="Bricks", claim_first=True)

    def found(search):
        return [task.subject for task in store.list_tasks(search=search).tasks]

    assert found("éclair design") == ["Design"]
    assert found("bricks") == found(f"#{build.id}") == ["Build"]
    assert found("éclair build") == []


def test_a_long_id_is_found_by_the_part_that_the_page_shows():
    task = Task("3F2A9C1E-7b4d-4e8a-9c0f-5d6e7f8a9b0c", "Design")
    assert matches(task, terms("#3f2a9c1e"))
    assert not matches(task, terms("3f2a"))
