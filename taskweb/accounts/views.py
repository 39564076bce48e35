from typing import Any

from django.contrib import auth
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, LogoutView, PasswordChangeView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from taskweb.accounts import access
from taskweb.accounts.backends import SLOWED
from taskweb.accounts.credentials import OPENED_BY, Bearer, session_caller
from taskweb.accounts.models import OneTimeLink, digest_of


class Login(LoginView):
    """Logs in by password, or by a link that carries a token or a one-time code."""

    template_name = "login.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if "token" in request.GET:
            digest: str | None = digest_of(request.GET["token"].strip())
        elif "code" in request.GET:
            digest = OneTimeLink.redeem(request.GET["code"])
        else:
            return super().get(request, *args, **kwargs)
        caller = Bearer(digest).caller() if digest else None
        if caller is None or not caller.grants:
            context = self.get_context_data(bad_link=True, one_time="code" in request.GET)
            return self.render_to_response(context, status=401)
        # Logging in again would change the CSRF token under the tabs that are already open.
        if request.user.get_username() != caller.name:
            auth.login(request, User.objects.get(username=caller.name))
            request.session[OPENED_BY] = digest
        return HttpResponseRedirect(self.get_success_url())

    def get_default_redirect_url(self) -> str:
        caller = session_caller(self.request)
        store = access.opening_store(access.visible(caller)) if caller else None
        return reverse("store", args=[store.name]) if store else reverse("home")

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        self.request.session.pop(OPENED_BY, None)
        return super().form_valid(form)

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, SLOWED):
            response.status_code = 429
        return response


class Logout(LogoutView):
    """Opening the address asks first, because a link on any site could lead here."""

    http_method_names = ("get", "head", "post", "options")
    template_name = "logout.html"


class ChangePassword(PasswordChangeView):
    """Any user may open this form, whereas the admin's own is for staff."""

    template_name = "password.html"

    def form_valid(self, form: PasswordChangeForm) -> HttpResponse:
        auth.update_session_auth_hash(self.request, form.save())
        return self.render_to_response({"changed": True})
