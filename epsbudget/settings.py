"""All settings. docs/deployment.md lists the variables that change them."""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from calculator.domain import limits

from . import data_folder, database_settings


def env(name: str) -> str:
    return os.environ.get(name, "")


def public_origin(url: str) -> str:
    """The address as browsers write it in an Origin header."""
    try:
        parts = urlsplit(url.strip().lower())
        default_port = {"http": 80, "https": 443}[parts.scheme]
        if not parts.hostname or parts.username or parts.path.strip("/") or parts.query or parts.port == 0:
            raise ValueError(url)
    except (KeyError, ValueError) as error:
        raise ImproperlyConfigured(
            "EPSBUDGET_URL must be a scheme and a host without a path, such as https://budget.example.org"
        ) from error
    return f"{parts.scheme}://{parts.netloc.removesuffix(f':{default_port}')}"


_CHECKOUT = Path(__file__).resolve().parent.parent

DATA_DIR = data_folder.prepare(
    Path(env("EPSBUDGET_DATA_DIR") or platformdirs.user_data_dir("epsbudget")).expanduser().absolute()
)
SECRET_KEY = env("EPSBUDGET_SECRET_KEY") or data_folder.secret_key(DATA_DIR)
DEBUG = env("EPSBUDGET_DEBUG") == "1"

ROOT_URLCONF = "calculator.urls"
WSGI_APPLICATION = "epsbudget.wsgi.application"
INSTALLED_APPS = ["calculator", "crispy_forms", "django.contrib.staticfiles"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "calculator.web.middleware.finish_page",
    "calculator.web.errors.explain_refusals",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
]

# Database

DATABASES = {"default": database_settings.configure(DATA_DIR, env("EPSBUDGET_DATABASE_URL"))}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Address and transport

PUBLIC_ORIGIN = ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env("EPSBUDGET_BOUND_HOST").split()]
if env("EPSBUDGET_URL"):
    PUBLIC_ORIGIN = public_origin(env("EPSBUDGET_URL"))
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_ORIGIN).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN]
HTTPS = PUBLIC_ORIGIN.startswith("https:")
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_ORIGIN).netloc
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

# An upload and the rest of its form fit in memory, so none is spooled to disk.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = limits.UPLOAD_BYTES + limits.MEGABYTE

# Cookies ignore ports, so each installation names its own. Changing this formula orphans every session.

COOKIE_PREFIX = f"epsbudget_{hashlib.sha256(f'cookie names:{SECRET_KEY}'.encode()).hexdigest()[:8]}_"
CSRF_COOKIE_NAME = COOKIE_PREFIX + "csrf"
LANGUAGE_COOKIE_NAME = COOKIE_PREFIX + "language"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS  # Messages follow the first.
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "calculator.web.errors.form_refused"
MESSAGE_STORAGE = "calculator.web.cookies.MessageStorage"

# Pages

LANGUAGE_CODE = "en"
LANGUAGES = [("ja", "日本語"), ("en", "English")]
LOCALE_PATHS = [_CHECKOUT / "calculator" / "locale"]  # Where makemessages puts those of templates/ too.
TIME_ZONE = "UTC"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the top-level folder inside the app.
        "DIRS": [_CHECKOUT / "templates"] if (_CHECKOUT / "manage.py").exists() else [],
        "OPTIONS": {
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    ["epsbudget.slimming.FolderLoader", "epsbudget.slimming.AppLoader"],
                )
            ],
            "context_processors": [
                "calculator.web.pages.site",
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.cache",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "crispy_forms.templatetags.crispy_forms_filters",
                "calculator.web.templatetags",
            ],
        },
    }
]
# Holds the parts of a page that are the same for everyone in a language, and never anything of a visitor's.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends." + ("dummy.DummyCache" if DEBUG else "locmem.LocMemCache")
    }
}
FORM_RENDERER = "django.forms.renderers.Jinja2"  # The same widgets, drawn several times faster.
CRISPY_TEMPLATE_PACK = "plain"
CRISPY_ALLOWED_TEMPLATE_PACKS = ["plain"]

# `epsbudget serve` collects hashed, compressed copies. Run any other way, the app serves its originals.
STATIC_URL = "/static/"
WHITENOISE_ALLOW_ALL_ORIGINS = False
if env("EPSBUDGET_COLLECT_STATIC"):
    STATIC_ROOT = DATA_DIR / "static" / env("EPSBUDGET_COLLECT_STATIC")
    STORAGES = {"staticfiles": {"BACKEND": "epsbudget.slimming.StaticFiles"}}
else:
    WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # The development server would log query strings, which hold plans and report keys.
        "django.server": {"handlers": [], "level": "CRITICAL"},
    },
}
