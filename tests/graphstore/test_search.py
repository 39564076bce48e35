"""One search, over all of a task's text."""


def test_a_search_reads_notes_results_and_ids_in_any_case_and_spelling(store):
    design, build = store.create_tasks([{"subject": "Design"}, {"subject": "Build"}]).tasks
    store.update_task(design.id, note="An E\u0301CLAIR")
    store.complete_task(build.id, result="Bricks", claim_first=True)

    def found(search):
        return [task.subject for task in store.list_tasks(search=search).tasks]

    assert found("éclair design") == ["Design"]
    assert found("bricks") == found(f"#{build.id}") == ["Build"]
    assert found("éclair build") == []
