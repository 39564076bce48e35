"""Adding and editing a task. Saving is one store operation, and its refusal is a form error."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.text import Truncator

from graphstore import TaskError, limits
from graphstore.results import TaskView
from graphstore.task import DEFAULT_PRIORITY
from taskweb.admin import rights
from taskweb.admin.fields import LineField, ProseField, TaskField, TasksField


class TaskForm(forms.Form):
    subject = LineField(max_length=limits.SUBJECT_LENGTH)
    description = ProseField(rows=8, required=False, help_text="Markdown.")
    blocked_by = TasksField(required=False, help_text="It waits until these are completed.")
    parent = TaskField(required=False)
    priority = forms.IntegerField(initial=DEFAULT_PRIORITY, help_text="0 goes first.")
    labels = LineField(required=False, help_text="Separated by commas.")
    phase = LineField(required=False)
    hold = LineField(required=False, help_text="A reason to keep it from being handed out.")
    metadata = forms.JSONField(required=False, widget=forms.Textarea({"rows": 3}))

    store_name: str

    def __init__(self, request: HttpRequest, initial: dict[str, Any]) -> None:
        super().__init__(request.POST if request.method == "POST" else None, initial=initial)
        self.request = request

    def clean_labels(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cleaned_data["labels"].split(","))))

    def clean_metadata(self) -> dict[str, Any]:
        metadata = self.cleaned_data["metadata"]
        if not isinstance(metadata, dict | None):
            raise forms.ValidationError('Enter a JSON object, such as {"role": "tester"}.')
        return metadata or {}

    def save(self) -> TaskView | None:
        """The task as saved, or None if the form now shows why not."""
        if not self.is_valid():
            return None
        try:
            return self.commit()
        except TaskError as error:
            self.refuse(error)
            return None

    def commit(self) -> TaskView:
        raise NotImplementedError

    def refuse(self, error: TaskError) -> None:
        links = [name for name in ("blocked_by", "parent") if name in self.changed_data]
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

    def __init__(self, request: HttpRequest, store: str, task: TaskView, editable: bool) -> None:
        initial = {name: getattr(task, name) for name in (*TaskForm.base_fields, "version")}
        super().__init__(request, initial | {"labels": ", ".join(task.labels)})
        self.store_name, self.task = store, task
        for name in TaskForm.base_fields:
            self.fields[name].show_hidden_initial = editable
            self.fields[name].disabled = not editable
        self.set_up_pickers(task.id)

    def commit(self) -> TaskView:
        edits = {name: self.cleaned_data[name] for name in self.changed_data if name != "version"}
        if not edits:
            return self.task
        if "metadata" in edits:
            edits["metadata"] = dict.fromkeys(self._shown("metadata") or ()) | edits["metadata"]
        if "blocked_by" in edits:
            wanted, shown = edits.pop("blocked_by"), self._shown("blocked_by")
            edits["add_blocked_by"] = [i for i in wanted if i not in shown]
            edits["remove_blocked_by"] = [i for i in shown if i not in wanted]
        edits |= {"task_id": self.task.id, "version": self.cleaned_data["version"]}
        task: TaskView = rights.run(self.request, self.store_name, "update_task", **edits)
        return task

    def refuse(self, error: TaskError) -> None:
        if error.code != "task_conflict" or "task" not in error.details:
            return super().refuse(error)
        message = "Someone changed this task while you were editing it, so nothing was saved."
        self.add_error(None, f"{message} Save again to apply your edits on top of theirs.")
        for name in TaskForm.base_fields:
            if self._theirs(name) != (self._shown(name) or None):
                now = Truncator(str(self._theirs(name) or "empty")).chars(300)
                self.add_error(name, f"Meanwhile, this became: {now}")
        # The version that these messages describe. Any later one is a conflict again.
        data = QueryDict(mutable=True)
        data.update(self.data)
        data["version"] = str(self.task.version)
        self.data = data
        return None

    def _shown(self, name: str) -> Any:
        """The value that the page had when it was opened."""
        field = self.fields[name]
        hidden = field.hidden_widget().value_from_datadict(self.data, self.files, f"initial-{name}")
        return field.to_python(hidden)

    def _theirs(self, name: str) -> Any:
        return self.fields[name].to_python(self.initial[name]) or None
