"""The diagram exports, as Mermaid and Graphviz themselves read them."""

import json
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.programs import require

pytestmark = pytest.mark.parametrize("kind", ["taskweb"])

ROOT = Path(__file__).parents[3]
RENDER = """
import { readFileSync } from "node:fs";
import mermaid from "mermaid";
await mermaid.render("plan", readFileSync(0, "utf8")).then(
  ({ svg }) => console.log(svg),
  ({ message }) => (console.error(message), (process.exitCode = 1)),
);
"""
SYNTAX = [
    *(f"Set direction {way}" for way in ("LR", "RL", "TB", "BT", "TD")),
    *("redirection  LRU", "end", "subgraph x", "click a call b()", "style a fill:#f00;"),
    *("classDef a b:#0;", "accTitle: a", "%%{init: {}}%%", "%% a", "a --> b", "---"),
    *('"a" & <b>c</b>', "`a` **b** _c_", "$$x$$", "fa:fa-user", "#35; &amp;", "a\\nb"),
    *("1. First", "- a", "+ a", "@{ shape: x }"),
]


def mermaid(content):
    if not (ROOT / "node_modules/mermaid").exists():
        pytest.skip("needs Mermaid: run `npm install`")
    command = [require("node", "nodejs"), "--input-type=module", "-e", RENDER]
    return subprocess.run(command, input=content, capture_output=True, text=True, cwd=ROOT)


def drawn_lines(svg):
    leaves = (node for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("text"))
    return [" ".join(text.split()) for node in leaves for text in node.itertext()]


def fill(store, rows):
    store.import_tasks(json.dumps([{"id": n, **row} for n, row in enumerate(rows, 1)]))


def test_mermaid_draws_every_subject_and_phase_as_written(store):
    fill(store, [{"subject": text, "phase": text} for text in SYNTAX])
    done = mermaid(store.export_tasks("mermaid").content)
    assert not done.stderr
    lines = drawn_lines(done.stdout)
    assert [text for text in SYNTAX if lines.count(" ".join(text.split())) != 2] == []


@pytest.mark.parametrize("tasks", [45, 46])
def test_an_export_warns_exactly_when_mermaid_finds_it_too_long(store, tasks):
    fill(store, [{"subject": "😀" * 10 + "x" * 940}] * tasks)
    export = store.export_tasks("mermaid")
    warned = any("50,000 characters" in sentence for sentence in export.omitted)
    assert warned == ("over the limit" in mermaid(export.content).stderr) == (tasks == 46)


def test_an_export_warns_of_more_arrows_than_mermaid_draws(store):
    last = {"subject": "b", "blocked_by": list(range(1, 72))}
    fill(store, [{"subject": "a"}] * 71 + [last] * 71)
    assert any("5,000 arrows, not 5,041" in text for text in store.export_tasks("mermaid").omitted)


@pytest.mark.parametrize("format", ["mermaid", "dot"])
def test_right_to_left_text_keeps_its_direction_and_its_joiners(store, format):
    hebrew, persian, english = "בדיקת API חדש.", "می\u200cشود", "Greet with שלום"
    fill(store, [{"subject": text, "phase": hebrew} for text in (hebrew, persian, english)])
    content = store.export_tasks(format).content
    command = [require("dot", "graphviz"), "-Tsvg"]
    if format == "dot":
        done = subprocess.run(command, input=content, capture_output=True, text=True)
    else:
        done = mermaid(content)
    lines = drawn_lines(done.stdout)
    assert lines.count(f"\u2067{hebrew}\u2069") == 2
    assert {f"\u2067{persian}\u2069", f"\u2066{english}\u2069"} <= set(lines)
