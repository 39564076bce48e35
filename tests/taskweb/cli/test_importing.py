"""`import`, `export` and `todo`."""

import os
import pty
import resource
from contextlib import suppress
from functools import partial

import pytest

import graphstore
from graphstore.exchange import files
from tests.support import postgres
from tests.support.cli import spawn, taskweb, taskweb_json
from tests.support.plans import beads, issue, subject_states
from tests.support.server import serve


@pytest.fixture
def project(tmp_path, monkeypatch):
    graphstore.init(tmp_path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "issues.jsonl").write_text(beads(issue("a"), issue("b", "a", "lost\x1b[2J")))
    return tmp_path


def test_preview_import_verify_and_status(project):
    assert "Nothing was written" in taskweb("import", "issues.jsonl", "--dry-run").stdout
    assert taskweb("import", "issues.jsonl", "--dry-run", "--verify").exit_code == 1
    done = taskweb("import", "issues.jsonl", "--verify")
    for part in (
        "2: 2 added",
        "2: 1 kept, 1 skipped",
        "b (line 2): It waits for lost\\x1b",
        "Verif",
    ):
        assert part in done.stdout
    again = taskweb_json("import", "-", "--verify", input=(project / "issues.jsonl").read_text())
    assert (again["rows"]["unchanged"], again["verification"]["differences"]) == (2, [])
    assert "issues.jsonl (beads)" in taskweb("import", "--status").stdout


def subjects(project):
    with graphstore.open(project) as store:
        return list(subject_states(store))


def answering(answers, *words):
    """What a person at a terminal sees, who types each answer when it is asked for."""
    keyboard, device = pty.openpty()
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
    done = spawn(*words, stdin=device, stderr=device)
    os.close(device)
    shown = b""
    with suppress(OSError):  # Linux's way to end a terminal
        while data := os.read(keyboard, 65536):
            shown += data
    os.close(keyboard)
    return shown.decode() + done.communicate()[0]


def test_a_reworded_checkbox_is_offered_to_a_script(project):
    (path := project / "plan.md").write_text("- [ ] Write tests\n- [ ] Old\n")
    taskweb("import", path)
    path.write_text("- [ ] Write the tests\n")
    preview = taskweb("import", "plan.md", "--dry-run").stdout
    for part in ("--match '1=Write the tests'", "--drop 1", '--drop 2  to delete "Old"'):
        assert part in preview
    assert taskweb("import", path, "--match", "1").exit_code == 2
    done = taskweb("import", path, "--match", "1=Write the tests", "--drop", 2, "--verify")
    assert ("Dropped  1 task" in done.stdout, done.exit_code) == (True, 0)
    assert subjects(project) == ["Write the tests"]


def test_a_terminal_is_asked_which_plan_it_is_and_about_each_missing_line(project):
    with graphstore.open(project) as store:
        store.import_tasks("- [ ] Plan\n- [ ] Write tests\n- [ ] Old\n- [ ] Mine\n", "plan.md")
    (project / "plan.md").write_text("- [ ] Plan\n- [ ] Ship\n- [ ] Write the tests\n")
    shown = answering(["1", "1", "d", ""], "import", "plan.md")
    assert "A later version of plan.md (4 tasks" in shown
    assert '1  It is now "Write the tests" (line 3)' in shown
    assert "--drop" not in shown
    assert subjects(project) == ["Plan", "Write the tests", "Mine", "Ship"]
    assert "Choose" not in answering([], "import", "plan.md")


def test_standard_input_says_which_plan_it_is(project):
    taskweb("import", "-", input="- [ ] a\n- [ ] b\n")
    later = "- [x] a\n- [ ] b\n"
    assert "Pass --anew, or --same-as 1." in taskweb("import", "-", input=later).stderr
    assert "plan 1" in taskweb("import", "--status").stdout
    assert "1 updated" in taskweb("import", "-", "--same-as", 1, "--place", "p", input=later).stdout
    assert "1 added" in taskweb("import", "-", "--place", "p", input=later + "- [ ] c").stdout
    assert taskweb("import", "-", "--anew", "--verify", input=later).exit_code == 0


def test_a_file_that_cannot_be_read_is_named_with_the_cause(project):
    (project / "old.md").write_bytes("- [ ] a\n- [ ] é".encode("latin-1"))
    assert "old.md, line 2: It is not UTF-8" in taskweb("import", "old.md").stderr
    assert "No such file" in taskweb("import", "none.md").stderr
    assert taskweb("import").exit_code == 2


def test_a_folder_with_a_damaged_task_is_not_imported(project):
    source = graphstore.init(project / "other")
    (source / "task_1.json").write_text("{")
    os.utime(source / "task_1.json", (0, 0))
    assert "task_1.json cannot be read" in taskweb("import", "other").stderr


def test_export_to_a_pipe_and_to_a_file(project):
    taskweb("import", "issues.jsonl")
    done = taskweb("export", "--format", "csv", "--state", "ready")
    assert [row[:4] for row in done.stdout.splitlines()] == ["id,s", "1,a,"]
    assert "does not carry metadata" in done.stderr
    assert taskweb("export", "-o", "plan.dot").stdout == "Wrote 2 tasks to plan.dot.\n"
    assert '"1" -> "2"' in (project / "plan.dot").read_text()


def test_a_failed_export_leaves_the_last_backup(project):
    taskweb("add", "Long", "--description", "x" * 100_000)
    (folder := project / "backups").mkdir()
    (backup := folder / "backup.json").write_text("good")
    backup.chmod(0o600)
    (project / "latest.json").symlink_to(backup)
    small_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (50_000, 50_000))
    _, said = spawn("export", "-o", "latest.json", preexec_fn=small_disk).communicate()
    assert "cannot be written" in said
    assert (list(folder.iterdir()), backup.read_text()) == ([backup], "good")
    taskweb("export", "-o", "latest.json")
    assert ("Long" in backup.read_text(), backup.stat().st_mode & 0o777) == (True, 0o600)


def test_a_checklist_from_add_to_sync(project):
    assert "to the checklist, TODO.md, because" in taskweb("todo", "add", "by hand").stdout
    assert "to the graph" in taskweb("todo", "add", input="1. a\n2. b\n3. c\n4. d\n").stdout
    assert "#1 a" in taskweb("todo", "pull").stdout
    path = project / "TODO.md"
    path.rename(path := project / "mine.md")
    path.write_text(path.read_text().replace("[ ] a", "[x] a"))
    assert taskweb("todo", "sync", "--file", path).stdout == "Completed #1 a\nNow ready #2 b\n"
    listed = taskweb("todo", "--file", path).stdout
    for part in ("[ ] by hand", "[x] a (#1, completed", "#2 b (ready)"):
        assert part in listed


def test_a_terminal_sees_progress_while_an_import_lasts(project):
    screen, terminal = pty.openpty()
    with spawn("import", "-", stdin=-1, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while b"Reading (" not in shown:
                shown += os.read(screen, 1024)
        assert "1 added" in process.communicate("- [ ] a\n")[0]
    os.close(screen)
    assert b"Reading (" in shown


@pytest.mark.parametrize("through_a_file", [True, False])
def test_a_store_moves_to_postgresql_with_its_history(project, through_a_file):
    taskweb("import", "issues.jsonl")
    taskweb("export", "--history", "-o", "whole.json")
    url = postgres.shared().new_store()
    moved = taskweb("import", "whole.json" if through_a_file else ".", "--verify", store=url)
    assert "History  1 event, 1 recovery point, 0 run logs" in moved.stdout
    events = taskweb_json("call", "get_history", store=url)["changes"]
    assert events[:1] == taskweb_json("call", "get_history")["changes"]


def test_what_the_source_did_during_a_move_is_found_and_can_be_fetched(project, monkeypatch):
    target, read = graphstore.init(project / "new"), files.read
    taskweb("add", "early")

    def read_then_work(place, **options):
        content = read(place, **options)
        if options:
            with graphstore.open(project) as source:
                source.create_task("late")
        return content

    with monkeypatch.context() as patched:
        patched.setattr(files, "read", read_then_work)
        assert "2: not in the store" in taskweb("import", ".", "--verify", store=target).stdout
    assert taskweb("import", ".", "--verify", store=target).exit_code == 0
    assert subjects(target) == ["early", "late"]


def test_an_editor_of_a_server_moves_only_the_tasks(project):
    taskweb("import", "issues.jsonl")
    with serve(graphstore.init(project / "shop")) as server:
        options = {"store": f"{server.url}/s/shop"}
        options["env"] = {"TASKWEB_TOKEN": server.add_user("eve", "editor")}
        assert "administrator role" in taskweb("export", "--history", **options).stderr
        assert "pass --no-history" in taskweb("import", ".", **options).stderr
        assert "2 added" in taskweb("import", ".", "--no-history", **options).stdout


def test_a_checklist_is_offered_an_order_and_its_preview_shows_edges_and_changes(project):
    (path := project / "plan.md").write_text("- [ ] Design\n- [ ] Ship\n")
    assert "--order line" in taskweb("import", path, "--dry-run").stdout
    assert "1: 1 kept (1 implied)" in taskweb("import", path, "--order", "line").stdout
    path.write_text("- [ ] Design\n- [ ] Build\n- [ ] Ship\n")
    preview = taskweb("import", path, "--dry-run").stdout
    for part in ("#2 Ship", "no longer waits for “Design”", "comes after “Design”"):
        assert part in preview


def test_the_column_of_subjects_is_an_option_for_a_script_and_a_question_at_a_terminal(project):
    (project / "plan.csv").write_text("Stage,What\ndone,Design\ntodo,Ship\n")
    assert "--subject-column" in taskweb("import", "plan.csv").stderr
    assert "Ship" in taskweb("import", "plan.csv", "--subject-column", "What", "--dry-run").stdout
    assert "2  What" in answering(["2"], "import", "plan.csv", "--verify")
    assert subjects(project) == ["Design", "Ship"]
