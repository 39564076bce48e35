"""Django's settings. What varies comes from the environment; see docs/server.md."""

import hashlib
import os
import sys
from urllib.parse import urlsplit

from graphstore import limits
from taskweb import static_files
from taskweb.config import deployment, hosts

DEBUG = False
SECRET_KEY = deployment.secret_key()
TASKWEB_TOKEN = deployment.owner_token(SECRET_KEY)

TASKWEB_HOST = hosts.listening_on()
TASKWEB_PUBLIC_URL = deployment.public_origin()
TASKWEB_URL = TASKWEB_PUBLIC_URL or hosts.address()  # Links in notifications begin with it.
TASKWEB_LOOPBACK = hosts.is_local_only()
TASKWEB_HOST_NAMES = hosts.allowed(TASKWEB_HOST, os.environ.get("TASKWEB_ALLOWED_HOSTS", ""))
# The guard checks the host of every connection before Django sees it. A list cannot express its
# rule, which also accepts the address that the connection reached.
ALLOWED_HOSTS = ["*"]

if TASKWEB_PUBLIC_URL:
    TASKWEB_HOST_NAMES.append(hosts.in_url(urlsplit(TASKWEB_PUBLIC_URL).hostname or ""))
    CSRF_TRUSTED_ORIGINS = [TASKWEB_PUBLIC_URL]
if TASKWEB_PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(TASKWEB_PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]  # These bypass the proxy.
    SECURE_HSTS_SECONDS = 365 * 86_400
    # Extending HSTS to subdomains, or preloading it, is for the domain's owner to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "taskweb.accounts",
    "taskweb.admin.apps.TasksConfig",
    "taskweb.notifications",
    "taskweb.stores",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "drf_spectacular_sidecar",
]
if "runserver" in sys.argv:
    # Daphne gives `runserver` WebSockets. Other commands are spared importing Twisted.
    INSTALLED_APPS.insert(0, "daphne")

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "taskweb.accounts.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "taskweb.accounts.middleware.CallerMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "taskweb.urls"
ASGI_APPLICATION = "taskweb.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [static_files.RESOURCES / "templates"],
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

STATICFILES_DIRS = [static_files.ROOT]
STATIC_URL = static_files.url()

DATABASES = {"default": deployment.database()}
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

TASKWEB_NOTIFY_QUIET = deployment.seconds("TASKWEB_NOTIFY_QUIET", 3)
TASKWEB_NOTIFY_TIMEOUT = deployment.seconds("TASKWEB_NOTIFY_TIMEOUT", 10)

USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain"},
        "none": {"class": "logging.NullHandler"},
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A refused request concerns the client, so the operator's log leaves it out.
        "django": {"handlers": [], "level": "ERROR"},
        # These quote parts of a notification target's URL, which is a secret.
        "apprise": {"handlers": ["none"], "propagate": False},
        "urllib3": {"handlers": ["none"], "propagate": False},
    },
}
