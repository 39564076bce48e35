"""The manual's links lead somewhere, and the examples in the README and the guides work."""

import os
import re
import subprocess
import threading
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

import graphstore
from tests.support.server import PATIENCE, TASKWEB, wait_for

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link or picture that stays in the repository."""
    for child in (child for token in tokens(page) for child in token.children or ()):
        address = child.attrs.get("href") or child.attrs.get("src")
        if address and not (url := urlsplit(address)).scheme:
            yield (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


def anchors(page):
    """Each heading's anchor, as GitHub makes it."""
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            yield re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def examples(page, language):
    return [token.content for token in tokens(page) if token.info == language]


@pytest.fixture
def shell(tmp_path):
    """Runs lines of shell in a scratch folder, as a user who has installed Taskweb."""
    (tmp_path / ".gitconfig").write_text("[user]\nname = Test\nemail = test@localhost\n")
    (tmp_path / "src" / "shop").mkdir(parents=True)
    path = os.pathsep.join((os.path.dirname(TASKWEB), os.environ["PATH"]))
    env = {"PATH": path, "HOME": str(tmp_path), "TASKWEB_HOME": str(tmp_path / "taskweb")}

    def shell(*lines):
        command = ["sh", "-ec", "\n".join(lines)]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True)

    return shell


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = DOCS / "README.md"
    assert set(DOCS.glob("*.md")) - {file for file, _ in links(index)} == {index}


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set(DOCS.glob("images/*")) <= shown


def test_the_sample_checklist_has_the_edges_that_it_states(tmp_path):
    [checklist] = examples(DOCS / "plans.md", "markdown")
    (tmp_path / "TODO.md").write_text(checklist)
    with graphstore.open(tmp_path / "TODO.md") as store:
        assert store.get_plan().waves == [["2", "3"], ["4"]]


def test_an_agent_with_a_shell_completes_the_first_task(shell, tmp_path):
    create, add, *_, work = examples(DOCS / "connecting.md", "sh")
    shell(create, add, work)
    with graphstore.open(tmp_path / "src" / "shop") as store:
        assert store.get_plan().waves == [["2", "3"], ["4"]]


def test_the_rehearsal_merges_the_work_of_every_task(shell, tmp_path):
    shell(examples(DOCS / "running-safely.md", "sh")[0])
    made = {file.name for file in (tmp_path / "trial").glob("*.txt")}
    assert made == {"1.txt", "2.txt", "3.txt", "4.txt"}


def test_the_runner_takes_the_sample_settings(shell, tmp_path):
    guide = DOCS / "running-safely.md"
    [settings] = examples(guide, "toml")
    (tmp_path / "src" / "shop" / "taskweb.toml").write_text(settings)
    create, add, *_ = examples(DOCS / "connecting.md", "sh")
    repository = "git init -q && git commit -q --allow-empty -m Start"
    assert "Release" in shell(create, repository, f"({add}) > /dev/null", "taskweb run --dry-run")


def test_the_worker_outlasts_a_wait_that_brings_no_task(tmp_path):
    [example] = examples(ROOT / "README.md", "python")
    example = example.replace("~/src/shop", str(tmp_path)).replace("seconds=60", "seconds=0.01")
    seen = {}
    worker = threading.Thread(target=exec, args=(example, seen), daemon=True)
    with graphstore.open(graphstore.init(tmp_path), agent="bob") as store:
        first = store.create_task("Design")
        second = store.create_task("Build", blocked_by=[first.id])
        store.claim_task(first.id)
        worker.start()
        wait_for(lambda: "offer" in seen and seen["offer"].reason == "waiting")
        store.complete_task(first.id)
        worker.join(PATIENCE)
        assert not worker.is_alive()
        assert store.get_task(second.id).status == "completed"
