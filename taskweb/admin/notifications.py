"""Notification targets and their delivery log.

A target makes the server send requests to any address, so these pages are only for those who
administer every store.
"""

from concurrent.futures import wait
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from taskweb.accounts.models import store_patterns
from taskweb.admin.accounts import ForAccountManagers, warn_of_unmatched
from taskweb.admin.filters import OfferedFiltersOnly
from taskweb.admin.pages import page
from taskweb.admin.templatetags.taskweb_admin import ago
from taskweb.notifications import sending
from taskweb.notifications.message import Message
from taskweb.notifications.models import EVENTS, Delivery, Target, every_event
from taskweb.threads import threads

RECENT_DELIVERIES = 5


class TargetForm(forms.ModelForm):  # type: ignore[type-arg]
    # This is not the model's field, so nothing can fill it with the saved URL.
    new_url = forms.CharField(
        label="URL",
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text="Such as ntfys://ntfy.example.com/topic for Apprise, or https://example.com/hook "
        "for a webhook. It is not shown again.",
    )
    events = forms.MultipleChoiceField(
        choices=EVENTS.items(), initial=every_event, widget=forms.CheckboxSelectMultiple
    )
    new_secret = forms.BooleanField(
        label="Make a new signing secret", required=False, help_text="The old one ends at once."
    )

    class Meta:
        widgets = {"kind": forms.RadioSelect, "stores": forms.Textarea({"rows": 2})}  # noqa: RUF012

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.instance.pk:
            url = self.fields["new_url"]
            url.label, url.required = "New URL", False
            url.help_text = "Leave empty to keep the saved one, which is never shown."

    def clean_new_url(self) -> str:
        url: str = self.cleaned_data["new_url"]
        if url:
            kind = self.cleaned_data.get("kind", self.instance.kind)
            try:
                self.instance.service = sending.check_url(kind, url)
            except sending.BadUrl as error:
                raise forms.ValidationError(str(error)) from None
            self.instance.url = url
        return url


class TargetAdmin(ForAccountManagers, OfferedFiltersOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    form = TargetForm
    list_display = ("name", "service", "chosen_stores", "status")
    actions = ("test_selected",)

    def get_fields(self, request: HttpRequest, obj: Target | None = None) -> Any:
        if obj is None:
            return ("name", "kind", "new_url", "stores", "events")
        secret = ("new_secret",) if obj.signing_secret else ()
        return ("name", "status", "service", "new_url", *secret, "stores", "events", "enabled")

    def get_readonly_fields(self, request: HttpRequest, obj: Target | None = None) -> Any:
        return ("status", "service") if obj else ()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Target]:
        latest = Delivery.objects.filter(target=OuterRef("pk")).values("error")[:1]
        targets: QuerySet[Target] = super().get_queryset(request)
        return targets.annotate(last_error=Subquery(latest))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.test_view)
        return [path("<int:pk>/test/", view, name="notifications_target_test"), *super().get_urls()]

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list each line of the log, and refuse because nobody may delete those."""
        return [str(target) for target in objs], {"targets": len(objs)}, set(), []

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Notification targets"})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *arguments: Any, **options: Any
    ) -> HttpResponse:
        context["show_save_and_add_another"] = False
        if target := options.get("obj"):
            recent = target.deliveries.all()[:RECENT_DELIVERIES]
            context["deliveries"] = [(_when(d.time), d.summary, _outcome(d)) for d in recent]
        return super().render_change_form(request, context, *arguments, **options)

    def save_model(self, request: HttpRequest, obj: Target, form: Any, change: bool) -> None:
        if obj.kind == Target.Kind.WEBHOOK and (not change or form.cleaned_data["new_secret"]):
            obj.signing_secret = vars(request)["secret"] = sending.new_signing_secret()
        if change:
            _save_changes(obj, set(form.changed_data))
        else:
            obj.save()
        warn_of_unmatched(request, store_patterns(obj.stores) or (), "nothing is sent for it yet")

    def response_add(self, request: HttpRequest, obj: Target, *_: Any, **__: Any) -> HttpResponse:
        if shown := _secret_page(request, obj):
            return shown
        messages.success(request, f"“{obj}” was added. Send a test message to see that it works.")
        return redirect("admin:notifications_target_change", obj.pk)

    def response_change(self, request: HttpRequest, obj: Target) -> HttpResponse:
        return _secret_page(request, obj) or super().response_change(request, obj)

    @method_decorator(require_POST)
    def test_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        """It has a view of its own, since the form's would hold a transaction while it waits."""
        if not self.has_change_permission(request):
            raise PermissionDenied
        _send_tests(request, [get_object_or_404(Target, pk=pk)])
        return redirect("admin:notifications_target_change", pk)

    @admin.action(description="Send a test message to selected targets")
    def test_selected(self, request: HttpRequest, queryset: QuerySet[Target]) -> None:
        _send_tests(request, list(queryset))

    @admin.display(description="stores")
    def chosen_stores(self, target: Target) -> str:
        return target.stores.strip() or "Every store"

    def status(self, target: Target) -> str:
        error = vars(target)["last_error"]
        if not target.enabled:
            return _badge("held", "Off")
        if error is None:
            return _badge("blocked", "Nothing sent yet")
        if not error:
            return _badge("ready", "Working")
        retry = ""
        if target.retry_at and target.retry_at > timezone.now():
            retry = format_html(" The next try is {}.", _when(target.retry_at))
        return format_html("{} {}{}", _badge("failed", "Failing"), error, retry)


class DeliveryAdmin(ForAccountManagers, OfferedFiltersOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("when", "target", "summary", "outcome")
    list_display_links = None
    list_filter = ("target",)
    offered_lookups = ("target__id__exact",)
    actions = None

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_add_permission = has_delete_permission = has_change_permission

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Delivery log"})

    @admin.display(ordering="pk")
    def when(self, delivery: Delivery) -> str:
        return _when(delivery.time)

    def outcome(self, delivery: Delivery) -> str:
        return _outcome(delivery)


def _save_changes(target: Target, changed: set[str]) -> None:
    """Only these fields are written, because a server may be taking its turn at this moment."""
    fields = ["name", "url", "service", "signing_secret", "stores", "events", "enabled"]
    if changed & {"stores", "enabled"}:
        target.listens_since = timezone.now()
        fields.append("listens_since")
        for row in target.positions.all():
            if "enabled" in changed or not target.covers(row.store):
                row.delete()
    if changed & {"new_url", "new_secret", "enabled"}:
        target.failures, target.retry_at = 0, None
        fields += ["failures", "retry_at"]
    if changed & {"stores", "enabled", "new_url", "new_secret"}:
        # A message on its way would otherwise put back the old positions, or its long delay.
        target.turn, target.busy_until = F("turn") + 1, None
        fields += ["turn", "busy_until"]
    target.save(update_fields=fields)


def _secret_page(request: HttpRequest, target: Target) -> HttpResponse | None:
    """In the response itself: a message would put the secret in a cookie or the session."""
    if secret := vars(request).get("secret"):
        title = f"Signing secret of “{target}”"
        return page(request, "notifications/target/secret", title, target=target, secret=secret)
    return None


def _send_tests(request: HttpRequest, targets: list[Target]) -> None:
    tests = [(target, sending.Sending(target, Message())) for target in targets]
    for target, test in tests:
        while not test.ended and not threads.stopping.is_set():
            wait([test.future], timeout=0.2)
        error = test.error()
        target.log(test.message.summary, error)
        if error:
            messages.error(request, f"The test message to “{target}” failed. {error}")
        else:
            Target.objects.filter(pk=target.pk).update(failures=0, retry_at=None)
            messages.success(request, f"The test message to “{target}” was delivered.")


def _outcome(delivery: Delivery) -> str:
    if delivery.error:
        return format_html("{} {}", _badge("failed", "Failed"), delivery.error)
    return _badge("ready", "Delivered")


def _badge(look: str, word: str) -> str:
    return format_html('<span class="state" data-look="{}">{}</span>', look, word)


def _when(moment: datetime) -> str:
    return ago(int(moment.timestamp() * 1000))
