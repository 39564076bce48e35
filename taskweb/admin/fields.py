"""Form fields whose value survives the trip through a browser, so that none looks edited."""

import json
import re
from datetime import UTC, datetime
from typing import Any

import msgspec
from django import forms
from django.conf import settings

from graphstore.task import parse_moment


class _TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """A page cannot hold a NUL. Browsers read it as U+FFFD."""
        return (super().to_python(value) or "").replace("\0", "\ufffd")


class LineField(_TextField):
    def to_python(self, value: Any) -> str:
        """A text input drops the line breaks that a file's value may hold."""
        return re.sub(r"[\r\n]", "", super().to_python(value))


class ProseField(_TextField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(strip=False, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        """Browsers send every line break as CR LF."""
        return re.sub(r"\r\n?", "\n", super().to_python(value))


class LinesField(ProseField):
    """A list with one item on each line, so that an item may have commas."""

    def __init__(self, **options: Any) -> None:
        super().__init__(rows=3, **options)

    def to_python(self, value: Any) -> str:
        return super().to_python("\n".join(value) if isinstance(value, tuple) else value)

    def clean(self, value: Any) -> list[str]:
        return list(filter(None, map(str.strip, super().clean(value).split("\n"))))


class MomentField(LineField):
    """A time, which the store reads from the text."""

    def to_python(self, value: Any) -> str:
        if isinstance(value, int):
            moment = datetime.fromtimestamp(value // 1000, UTC)
            value = f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00")
        return super().to_python(value)

    def validate(self, value: str) -> None:
        try:
            parse_moment(value)
        except ValueError:
            raise forms.ValidationError("Enter a date, such as 2030-12-31 09:00.") from None


class ObjectField(forms.Field):
    """A JSON object. Django's JSONField crashes on deep nesting, long numbers and surrogates."""

    def to_python(self, value: Any) -> dict[str, Any]:
        if not isinstance(value, str):
            return value or {}
        try:
            return msgspec.json.decode(value.strip() or "{}", type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError) as error:
            message = f'Enter a JSON object, such as {{"role": "tester"}}. {error}.'
            raise forms.ValidationError(message) from None

    def prepare_value(self, value: Any) -> str:
        """What was typed is shown again as it was."""
        if isinstance(value, str):
            return value
        return json.dumps(value, ensure_ascii=False) if value else ""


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
