"""Users, groups and API tokens. Roles take the place of Django's own permissions."""

from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from taskweb.accounts.access import Caller
from taskweb.accounts.models import GroupAccess, Token
from taskweb.admin.filters import OfferedFiltersOnly
from taskweb.admin.pages import page, selects_across
from taskweb.admin.rights import caller_of, idempotency_key
from taskweb.stores import registry


class ForAccountManagers:
    def has_module_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return caller_of(request).manages_accounts

    has_view_permission = has_add_permission = has_module_permission
    has_change_permission = has_delete_permission = has_module_permission


class UserAdmin(ForAccountManagers, OfferedFiltersOnly, auth_admin.UserAdmin):  # type: ignore[type-arg]
    list_display = ("username", "roles", "is_active", "last_login")
    list_filter = ("groups", "is_active")
    offered_lookups = ("groups__id__exact", "groups__isnull", "is_active__exact")
    readonly_fields = ("last_login", "date_joined")
    filter_horizontal = ()
    fieldsets = (
        (None, {"fields": ("username", "password", "first_name", "last_name", "email")}),
        ("Access", {"fields": ("groups", "is_active", "is_staff", "is_superuser")}),
        ("Activity", {"fields": readonly_fields}),
    )
    add_fieldsets = (
        (None, {"fields": ("username", "usable_password", "password1", "password2", "groups")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("groups")

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "is_active":
            options["help_text"] = "Clearing this ends their logins and revokes their tokens."
        return super().formfield_for_dbfield(db_field, request, **options)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        help_text = "In each store, a user has the highest role that one of these gives."
        return super().formfield_for_manytomany(
            db_field, request, widget=forms.CheckboxSelectMultiple, help_text=help_text
        )

    def roles(self, user: User) -> str:
        return "superuser" if user.is_superuser else ", ".join(map(str, user.groups.all()))


class AccessForm(forms.ModelForm):  # type: ignore[type-arg]
    def has_changed(self) -> bool:
        """Django skips an untouched inline, but "viewer of every store" is a choice too."""
        return self.instance.pk is None or super().has_changed()


class AccessInline(ForAccountManagers, admin.StackedInline):  # type: ignore[type-arg]
    model = GroupAccess
    form = AccessForm
    can_delete = False


class GroupAdmin(ForAccountManagers, OfferedFiltersOnly, auth_admin.GroupAdmin):
    fields = ("name",)
    filter_horizontal = ()
    inlines = (AccessInline,)
    list_display = ("name", "access")
    list_select_related = ("access",)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        super().save_formset(request, form, formset, change)
        for access in GroupAccess.objects.filter(group=form.instance):
            warn_of_unmatched(request, access.patterns or (), "it gives no access yet")


def warn_of_unmatched(request: HttpRequest, patterns: Iterable[str], consequence: str) -> None:
    """A name that matches nothing is saved, since its store may come later."""
    registry.discover()
    names = [served.name for served in registry.in_use()]
    for pattern in patterns:
        if not any(fnmatchcase(served.name, pattern) for served in registry.all()):
            close = get_close_matches(pattern.casefold(), names, n=1)
            hint = f" Did you mean “{close[0]}”?" if close else ""
            warning = f"“{pattern}” matches no store that is served now, so {consequence}.{hint}"
            messages.warning(request, warning)


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        user = self.cleaned_data.get("user")
        for_metrics = self.cleaned_data.get("kind") == Token.Kind.METRICS
        if user and for_metrics and not Caller.of(user).reads_metrics:
            self.add_error("kind", f"The metrics name every store, and {user} may not view all.")


class TokenAdmin(OfferedFiltersOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    """Everyone has their own tokens. Those who manage accounts have everyone's."""

    form = TokenForm
    fields = ("name", "user", "kind")
    list_display = ("name", "user", "kind", "begins", "created_at", "last_used_at")
    list_display_links = None
    list_filter = ("kind",)
    offered_lookups = ("kind__exact",)
    search_fields = ("name", "prefix", "user__username")
    actions = ("revoke",)

    def has_module_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    has_view_permission = has_add_permission = has_delete_permission = has_module_permission

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        return super().get_queryset(request).filter(user__in=_users(request))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "API tokens"})

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        one_button = {"show_save_and_continue": False, "show_save_and_add_another": False}
        return super().add_view(request, extra_context=one_button)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {"revoke": self.get_action("revoke")}

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        users = _users(request).filter(is_active=True).order_by("username")
        return super().formfield_for_foreignkey(
            db_field, request, queryset=users, initial=request.user
        )

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        key = idempotency_key(request, request.user.pk, obj.user.pk, obj.name, obj.kind)
        token, vars(request)["secret"] = Token.issue(obj.user, obj.name, obj.kind, key)
        obj.pk, obj.prefix = token.pk, token.prefix

    def response_add(self, request: HttpRequest, obj: Token, *_: Any, **__: Any) -> HttpResponse:
        """In the response itself: a message would put the secret in a cookie or the session."""
        title, secret = f"Token “{obj.name}”", vars(request)["secret"]
        return page(request, "accounts/token/issued", title, token=obj, secret=secret)

    @admin.display(description="begins with")
    def begins(self, token: Token) -> str:
        return f"{token.prefix}…"

    @admin.action(description="Revoke selected tokens")
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> HttpResponse | None:
        if selects_across(request):
            title = f"Revoke {len(queryset)} token{pluralize(len(queryset))}?"
            return page(request, "accounts/token/confirm", title, tokens=queryset)
        names = ", ".join(map(str, queryset))
        self.log_deletions(request, queryset)
        queryset.delete()
        self.message_user(request, f"Revoked {names}. Open sockets close in a moment.")
        return None


def _users(request: HttpRequest) -> QuerySet[User]:
    caller = caller_of(request)
    return (
        User.objects.all() if caller.manages_accounts else User.objects.filter(username=caller.name)
    )
