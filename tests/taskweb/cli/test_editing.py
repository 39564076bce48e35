import pytest

from graphstore import Store


@pytest.mark.parametrize(
    "words",
    [
        "tests --after 2 3",
        "tests --after 2,3",
        "tests --after=2 3",
        "tests --after 2 --after 3",
        "--after 2 3 tests",
        "--after 2 3 -- tests",
        "tests --after 2 3 -p 2",
    ],
)
def test_blockers_are_read_as_a_person_would_guess(cli, words):
    assert cli.diamond()("add", *words.split()) == "Added 5 “tests”: blocked (waits for 2, 3).\n"


def test_add_sets_every_field(cli):
    options = "--before 4 --parent 3 -p 0 -l a,b -l c --phase one --hold later --meta role=x=y -d -"
    assert (
        cli.diamond()("add", "New", "-q", *options.split(), input="\ufeffone\r\ntwo\r\n") == "5\n"
    )
    task = cli.store.get_task("5")
    assert (task.blocks, task.parent, task.priority, task.labels) == (("4",), "3", 0, (*"abc",))
    assert (task.phase, task.hold, task.metadata) == ("one", "later", {"role": "x=y"})
    assert task.description == "one\ntwo"


def test_edit_changes_only_what_it_names(cli):
    cli("add", "Old", "-d", "Text", "-l", "a,b", "--hold", "why", "--phase", "p", "--meta", "k=v")
    cli("edit", 1, "-s", "New", "-l", "c", "--unlabel", "a", "--unhold", "--meta", "k=", "-p", 0)
    task = cli.store.get_task("1")
    assert (task.subject, task.description, task.labels) == ("New", "Text", ("b", "c"))
    assert (task.hold, task.phase, task.metadata, task.priority) == (None, "p", None, 0)
    cli("edit", 1, "--unlabel", "b,c", "--phase", "", "-d", "")
    task = cli.store.get_task("1")
    assert (task.labels, task.phase, task.description) == ((), None, "")
    assert "has changed" in cli.refusal("edit", 1, "-p", 1, "--version", 1)


def test_a_link_says_who_waits_for_whom(cli):
    assert cli.diamond()("link", 3, 2) == "3 “Page” now waits for 2. It is blocked.\n"
    assert cli.store.get_task("3").blocked_by == ("1", "2")
    assert "`taskweb unlink 3 2`" in cli.refusal("unlink", 2, 3)
    assert cli("unlink", 3, 1, 2) == "3 “Page” no longer waits for 1, 2. It is ready.\n"
    assert "cycle" in cli.refusal("link", 1, 4)


def test_an_edge_to_a_deleted_file_can_be_removed(cli):
    (cli.folder / "task_1.json").write_text(
        '{"id": 1, "subject": "By hand", "status": "pending", "blockedBy": [7]}'
    )
    assert cli("unlink", 1, 7).endswith("It is ready.\n")


def test_undoing_someone_elses_claim_needs_force(cli):
    cli.diamond()("claim", 1, agent="bob")
    position = cli.store.get_summary().position
    assert "belongs to bob" in cli.refusal("undo", "--position", position)
    cli("undo", "--position", position, "--force")
    assert "by alice (forced)" in cli("log", 1)


def test_a_deleted_task_comes_back_with_undo(cli):
    cli.diamond()("note", 2, "keep this")
    cli("rm", 2)
    assert cli.store.get_task("4").blocked_by == ("3",)
    assert "delete_task" in cli("undo")
    assert "keep this" in cli("show", 2)


@pytest.mark.parametrize(
    ("words", "stdin", "cause"),
    [
        (["x" * 1001], None, "1000"),
        ([" "], None, "subject"),
        (["x", "-d", "-"], "x" * (2**20 + 1), "1 MiB"),
        (["x", "-d", "-"], "x" * 2**20, "MiB"),
        (["x", "-d", "-"], "é".encode("utf-16"), "UTF-8"),
    ],
    ids=["long subject", "blank subject", "long stdin", "large task", "not UTF-8"],
)
def test_what_is_past_a_limit_is_refused(cli, words, stdin, cause):
    assert cause in cli.refusal("add", *words, input=stdin)
    assert cli.json("add", "x" * 1000)["id"] == "1"


def test_labels_added_at_the_same_moment_are_all_kept(cli, monkeypatch):
    cli.diamond()
    read, rivals = Store.get_task, ["theirs"]

    def read_and_be_overtaken(store, task_id):
        task = read.__get__(store, Store)(task_id)
        if rivals:
            cli.store.update_task(task_id, labels=[rivals.pop()])
        return task

    monkeypatch.setattr(Store, "get_task", read_and_be_overtaken)
    assert cli.json("edit", 1, "--label", "ours")["labels"] == ["theirs", "ours"]
    assert "has changed" in cli.refusal("edit", 1, "--label", "late", "--version", 1)
