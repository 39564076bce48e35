"""Form fields whose value survives the trip through a browser, so that none looks edited."""

import re
from typing import Any

from django import forms
from django.conf import settings


class LineField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A text input drops the line breaks that a file's value may hold."""
        return re.sub(r"[\r\n]", "", super().to_python(value) or "")


class ProseField(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        """Browsers send every line break as CR LF."""
        return re.sub(r"\r\n?", "\n", super().to_python(value) or "")


class _Picker(forms.Select):
    """Django's own select2, fed by pickers.js, because its view knows only foreign keys."""

    class Media:
        css = {"screen": ("admin/css/vendor/select2/select2.min.css", "admin/css/autocomplete.css")}  # noqa: RUF012
        js = (
            f"admin/js/vendor/jquery/jquery{'' if settings.DEBUG else '.min'}.js",
            "admin/js/vendor/select2/select2.full.min.js",
            "admin/js/jquery.init.js",
            "admin-theme/pickers.js",
        )


class _MultiplePicker(_Picker, forms.SelectMultiple):
    pass


class TaskField(forms.ChoiceField):
    """A task's id. The store checks that it exists; the choices only label what is chosen."""

    widget = _Picker

    def valid_value(self, value: str) -> bool:
        return True


class TasksField(TaskField, forms.MultipleChoiceField):
    widget = _MultiplePicker
