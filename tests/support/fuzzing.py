"""Hooks for schemathesis, whose own ids would nearly all be refused before any rule is reached."""

import itertools

import schemathesis

TASKS = 60
_ids = map(str, itertools.cycle(range(1, TASKS + 1)))


@schemathesis.hook
def before_call(context, case, kwargs):
    for fields in (case.path_parameters, case.body):
        if isinstance(fields, dict):
            if "task_id" in fields:
                fields["task_id"] = next(_ids)
            if isinstance(fields.get("wait_seconds"), int | float):
                fields["wait_seconds"] = min(fields["wait_seconds"], 0.01)
