"""What the page is sent of a diff that git made."""

import os
from pathlib import Path

import msgspec
import pytest

from graphstore.records.attempts import Diff, FileChange
from taskweb.api import diffs
from tests.support.pages import Plan
from tests.support.requests import submit_for_review
from tests.support.running import Project
from tests.support.server import serve
from tests.support.worktrees import Attempts

ODD_NAMES = ['say "hi"\tü.py', "with b/ space.txt"]
TEXT = "".join(f"line {number}\n" for number in range(1, 31))


@pytest.fixture
def diff_of(tmp_path, monkeypatch):
    """Commits the files, and returns the diff of what the script then does."""

    def diff_of(script, **files):
        project.commit(**files)
        changed, patch = Attempts(project).attempt(script)[0].diff()
        return Diff(1, "c" * 40, [FileChange(*file) for file in changed], patch)

    with Project(tmp_path, monkeypatch) as project:
        yield diff_of


def files_of(diff, **options):
    return {file.path: file for file in diffs.page_of_files(diff, **options).files}


def text_of(line):
    return "".join(text for _, text in line.spans)


def test_each_kind_of_change_is_told_apart(diff_of, monkeypatch):
    monkeypatch.setenv("ODD", os.pathsep.join(ODD_NAMES))
    script = r"""
    mv moved.txt "${ODD%:*}"; echo more >> "${ODD%:*}"
    mkdir "with b"; printf -- '-- a\f\r\ndiff --git a/x b/x' > "${ODD#*:}"
    rm gone.txt link; ln -s gone.txt link; chmod +x run; printf '\0' > logo.png
    """
    before = {"moved.txt": TEXT, "gone.txt": "bye\n", "link": "file\n", "run": "true\n"}
    files = files_of(diff_of(script, **before))

    renamed, new = (files[name] for name in ODD_NAMES)
    assert (renamed.change, renamed.former_path, renamed.added) == ("renamed", "moved.txt", 1)
    assert [(line.old, line.new) for line in renamed.lines[-2:]] == [(30, 30), (None, 31)]
    assert [(line.kind, text_of(line)) for line in new.lines[1:]] == [
        ("added", "-- a\f\r"),
        ("added", "diff --git a/x b/x"),
        ("remark", "No newline at end of file"),
    ]
    assert (files["gone.txt"].change, files["gone.txt"].lines) == ("deleted", [])
    assert (files["link"].modes, files["run"].modes) == (("100644", "120000"), ("100644", "100755"))
    assert (files["logo.png"].change, files["logo.png"].added) == ("added", None)
    assert not any(file.clipped for file in files.values())


def test_a_string_is_highlighted_across_its_lines_and_every_line_keeps_its_text(diff_of):
    source = 'x = """one\nreturn two"""\nreturn x\r\n\ufeff<b>\n'
    Path(os.environ["MARKS"], "a.py").write_text(source, newline="")
    lines = files_of(diff_of('cp "$MARKS/a.py" .'))["a.py"].lines[1:]
    assert list(map(text_of, lines)) == source.split("\n")[:-1]
    assert (lines[1].spans, lines[2].spans[0]) == (
        [("literal", 'return two"""')],
        ("keyword", "return"),
    )


def test_what_is_sent_is_sized_by_what_is_shown(diff_of):
    script = """
    seq 50000 > a-long.py; head -c 200000 /dev/zero | tr '\\0' x > b-wide.js
    for n in $(seq 150); do seq $n $((n + 30)) > c-$n.txt; done
    """
    diff = diff_of(script)
    first = diffs.page_of_files(diff)
    assert (first.total, len(first.files), len(files_of(diff, start=100))) == (152, 100, 52)
    assert [bool(file.lines) for file in first.files[:3]] == [False, False, True]
    assert len(msgspec.json.encode(first)) < 80_000 < len(diff.patch) / 5
    assert [file.lines for file in files_of(diff, folded=True).values()] == [[]] * 8
    later = diffs.page_of_lines(diff, "a-long.py", 1000)
    assert (len(later), later[0].new, text_of(later[0])) == (1000, 1000, "1000")
    wide = diffs.page_of_lines(diff, "b-wide.js")[1]
    assert (len(text_of(wide)), wide.left_out) == (5000, 195_000)


def test_a_patch_cut_anywhere_marks_each_file_whose_lines_it_lacks(diff_of):
    diff = diff_of("seq 3 > 'a\"'; seq 4 6 > b")
    whole = files_of(diff)
    for length in range(len(diff.patch)):
        for path, file in files_of(
            msgspec.structs.replace(diff, patch=diff.patch[:length])
        ).items():
            assert file.lines == whole[path].lines[: len(file.lines)]
            assert file.clipped == (file.lines != whole[path].lines)


def test_the_route_keeps_to_the_callers_stores_and_to_one_commit(tmp_path):
    with Plan(tmp_path / "shop") as plan, serve(plan.folder) as server:
        plan.chain("Fix the cart")
        submit_for_review(plan.store, 1)
        url = "/s/shop/tasks/1/changes"
        statuses = {"": 200, "path=cart.py": 200, "path=x": 404, "commit=d": 409, "start=-1": 400}
        assert {query: server.get(f"{url}?{query}").status_code for query in statuses} == statuses
        assert server.get(url, token=None).status_code == 401
        stranger = server.add_user("stranger", "viewer", "other")
        assert server.get(url, token=stranger).status_code in (403, 404)
