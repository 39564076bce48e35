"""Adding and editing a task. Saving is one store operation, and its refusal is a form error."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse

from graphstore import TaskError
from graphstore.results import TaskView
from graphstore.task import DEFAULT_PRIORITY
from taskweb.admin import rights
from taskweb.admin.fields import (
    LineField,
    LinesField,
    MomentField,
    ObjectField,
    ProseField,
    TaskField,
    TasksField,
)


class TaskForm(forms.Form):
    """Limits are left to the store, so that a file which breaks one can still be edited."""

    subject = LineField()
    description = ProseField(rows=8, required=False, help_text="Markdown.")
    blocked_by = TasksField(required=False, help_text="It waits until these are completed.")
    parent = TaskField(required=False)
    priority = forms.IntegerField(initial=DEFAULT_PRIORITY, help_text="0 goes first.")
    labels = LinesField(required=False, help_text="One on each line.")
    phase = LineField(required=False)
    hold = LineField(required=False, help_text="A reason to keep it from being handed out.")
    not_before = MomentField(
        required=False, help_text="It is held until then, such as 2030-12-31 09:00, in UTC."
    )
    metadata = ObjectField(required=False, widget=forms.Textarea({"rows": 3}))

    store_name: str

    def __init__(self, request: HttpRequest, initial: dict[str, Any]) -> None:
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        self.request = request

    @property
    def edited(self) -> list[str]:
        return self.changed_data

    def save(self) -> TaskView | None:
        """The task as saved, or None if the form now shows why not."""
        if not self.is_valid():
            return None
        try:
            task = self.commit()
        except TaskError as error:
            self.refuse(error)
            return None
        if task.notice:
            messages.warning(self.request, task.notice)
        return task

    def commit(self) -> TaskView:
        raise NotImplementedError

    def refuse(self, error: TaskError) -> None:
        links = [name for name in ("blocked_by", "parent") if name in self.edited]
        about_links = error.code == "task_graph_error" and len(links) == 1
        self.add_error(links[0] if about_links else None, error.message)

    def set_up_pickers(self, task_id: str = "") -> None:
        store = rights.open_store(self.request, self.store_name)
        url = reverse("admin:tasks_task_suggest")
        parent = self["parent"].value()
        for name, ids in (("blocked_by", self["blocked_by"].value() or ()), ("parent", [parent])):
            subjects = {task.id: task.subject for task in store.recall(ids)}
            labels = [(i, f"#{i} {subjects.get(i, '(missing)')}") for i in ids if i]
            widget = self.fields[name].widget
            widget.choices = [("", ""), *labels] if name == "parent" else labels
            widget.attrs |= {"data-suggest": url, "data-store": self.store_name}
            widget.attrs["data-except"] = task_id


class AddForm(TaskForm):
    store = forms.ChoiceField()

    def __init__(self, request: HttpRequest, stores: Sequence[str], preferred: str) -> None:
        super().__init__(request, {"store": preferred})
        self.fields["store"] = forms.ChoiceField(choices=[(name, name) for name in stores])
        self.store_name = self["store"].value() if self["store"].value() in stores else preferred
        self.set_up_pickers()

    def commit(self) -> TaskView:
        draft = {name: value for name, value in self.cleaned_data.items() if name != "store"}
        task: TaskView = rights.run(self.request, self.store_name, "create_task", **draft)
        return task


class EditForm(TaskForm):
    """Sends only the fields that were edited, so the others stay exactly as their file has them."""

    note = ProseField(rows=2, required=False, label="Add a note")
    version = forms.IntegerField(widget=forms.HiddenInput)
    # The values that the page opened with. Django's hidden initials lose an empty list.
    shown = ObjectField(widget=forms.HiddenInput, required=False)

    def __init__(self, request: HttpRequest, store: str, task: TaskView, editable: bool) -> None:
        values = {name: getattr(task, name) for name in TaskForm.base_fields}
        self.current = self._as_entered(values)
        super().__init__(request, self.current | {"version": task.version, "shown": self.current})
        self.store_name, self.task = store, task
        for name in TaskForm.base_fields:
            self.fields[name].disabled = not editable
        self.set_up_pickers(task.id)

    def clean_shown(self) -> dict[str, Any]:
        shown = self.cleaned_data["shown"]
        return self._as_entered(shown) if shown else self.current

    @property
    def edited(self) -> list[str]:
        shown = self.cleaned_data["shown"]
        return [n for n in shown if self.fields[n].has_changed(shown[n], self[n].data)]

    def commit(self) -> TaskView:
        shown = self.cleaned_data["shown"]
        edits = {name: self.cleaned_data[name] for name in self.edited}
        if note := self.cleaned_data["note"]:
            edits["note"] = note
        if not edits:
            return self.task
        if "metadata" in edits:
            edits["metadata"] = dict.fromkeys(shown["metadata"]) | edits["metadata"]
        if (wanted := edits.pop("blocked_by", None)) is not None:
            edits["add_blocked_by"] = [i for i in wanted if i not in shown["blocked_by"]]
            edits["remove_blocked_by"] = [i for i in shown["blocked_by"] if i not in wanted]
        edits |= {"task_id": self.task.id, "version": self.cleaned_data["version"]}
        task: TaskView = rights.run(self.request, self.store_name, "update_task", **edits)
        return task

    def refuse(self, error: TaskError) -> None:
        if error.code == "task_conflict" and "task" in error.details:
            self._explain_conflict()
        else:
            super().refuse(error)

    def _explain_conflict(self) -> None:
        message = "Someone changed this task while you were editing it, so nothing was saved."
        self.add_error(None, f"{message} Save again to apply your edits on top of theirs.")
        for name, was in self.cleaned_data["shown"].items():
            if (now := self.current[name]) != was:
                text = self._as_text(name, now)
                self.add_error(name, f"Meanwhile, this became: {text[:300] or 'empty'}")
        # The version that these messages describe. Any later one is a conflict again.
        data = self.request.POST.copy()
        data["version"] = str(self.task.version)
        self.data = data

    def _as_text(self, name: str, value: Any) -> str:
        prepared = self.fields[name].prepare_value(value)
        return ", ".join(prepared) if isinstance(prepared, list) else str(prepared)

    @staticmethod
    def _as_entered(values: dict[str, Any]) -> dict[str, Any]:
        """Each value as it would come back from a browser, untouched."""
        return {n: field.to_python(values.get(n)) for n, field in TaskForm.base_fields.items()}
