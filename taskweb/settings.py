"""Django's settings. What varies comes from the environment; see docs/server.md."""

import hashlib
import os
import sys
from pathlib import Path

from graphstore import limits
from taskweb import assets, home, hosts

PACKAGE = Path(__file__).resolve().parent
# The wheel holds templates/ and static/ inside the package; a checkout has them beside it.
RESOURCES = PACKAGE if (PACKAGE / "static").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = home.kept_secret("secret")

TASKWEB_TOKEN = os.environ.get("TASKWEB_TOKEN", "").strip() or home.kept_secret("token")
TASKWEB_HOST = os.environ.get("TASKWEB_HOST") or "127.0.0.1"
TASKWEB_LOOPBACK = hosts.is_loopback(TASKWEB_HOST)
ALLOWED_HOSTS = hosts.allowed(TASKWEB_HOST, os.environ.get("TASKWEB_ALLOWED_HOSTS", ""))

INSTALLED_APPS = [
    "taskweb.accounts",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "drf_spectacular_sidecar",
]
if "runserver" in sys.argv:
    # Gives `manage.py runserver` WebSockets. Other commands are spared importing Twisted.
    INSTALLED_APPS.insert(0, "daphne")

MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "taskweb.accounts.middleware.CallerMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
# taskweb.guard sets these headers, on static files and the API too.
SILENCED_SYSTEM_CHECKS = ["security.W001", "security.W002"]

ROOT_URLCONF = "taskweb.urls"
ASGI_APPLICATION = "taskweb.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [RESOURCES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATICFILES_DIRS = [RESOURCES / "static"]
STATIC_URL = f"/static/{assets.fingerprint(RESOURCES / 'static')}/"

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": home.private_file("db.sqlite3"),
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    },
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTHENTICATION_BACKENDS = ["taskweb.accounts.backends.SlowedBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "/login"
LOGIN_REDIRECT_URL = "/"

# Browsers share cookies between ports, so each installation names its own.
_installation = hashlib.sha256(f"cookies {SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"taskweb_{_installation}_sessionid"
CSRF_COOKIE_NAME = f"taskweb_{_installation}_csrftoken"
CSRF_FAILURE_VIEW = "taskweb.pages.csrf_failure"

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A refusal is the client's news, not the operator's.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
