"""The manual's examples run, and its tables keep up with the code."""

import re
from pathlib import Path
from typing import get_args

import pytest

import graphstore
from graphstore.errors import Code
from graphstore.results import Problem

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["rules", "layouts", "recovery", "python"])
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples, scope = re.findall(r"```python\n(.*?)```", page(name), re.DOTALL), {}
    for example in examples:
        exec(example, scope)
    scope["store"].close()


def test_every_error_and_problem_is_documented():
    codes = [code for code in get_args(Code) if code.startswith("task_")]
    assert [code for code in codes if f"| `{code}` |" not in page("rules")] == []
    kinds = get_args(Problem.__annotations__["kind"])
    assert [kind for kind in kinds if f"| `{kind}` |" not in page("recovery")] == []


def test_the_listed_methods_are_operations():
    table = page("python").partition("| To | Methods |")[2].partition("\n\n")[0]
    assert set() < set(re.findall(r"`(\w+)`", table)) <= graphstore.OPERATIONS.keys()
