"""All settings. docs/deployment.md lists the variables that change them."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from calculator.domain import limits

from . import installation

env = environ.Env()
_CHECKOUT = Path(__file__).resolve().parent.parent

DATA_DIR = installation.prepare_folder(
    Path(env.str("EPSBUDGET_DATA_DIR", "") or platformdirs.user_data_dir("epsbudget")).expanduser().absolute()
)
SECRET_KEY = env.str("EPSBUDGET_SECRET_KEY", "") or installation.secret_key(DATA_DIR)
DEBUG = env.bool("EPSBUDGET_DEBUG", False)

ROOT_URLCONF = "epsbudget.urls"
WSGI_APPLICATION = "epsbudget.wsgi.application"
INSTALLED_APPS = ["calculator", "crispy_forms", "django.contrib.sessions", "django.contrib.staticfiles"]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "calculator.middleware.page_headers",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "calculator.sessions.LastingSessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "calculator.middleware.limit_size",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]

# Database

if _database_url := env.str("EPSBUDGET_DATABASE_URL", ""):
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("EPSBUDGET_DATABASE_URL must start with postgresql://")
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("EPSBUDGET_DATABASE_URL needs the package's extra named postgres")
    _database = env.db_url_config(_database_url)
    _database["OPTIONS"] = {"connect_timeout": 3, **_database.get("OPTIONS", {})}
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / installation.DATABASE_FILE,
        "OPTIONS": {
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA secure_delete=ON"
            ),
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
        },
    }
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Address and transport

PUBLIC_ORIGIN = ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("EPSBUDGET_BOUND_HOST", default=[])]
if _url := env.str("EPSBUDGET_URL", ""):
    PUBLIC_ORIGIN = installation.public_origin(_url)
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
SESSION_COOKIE_NAME = COOKIE_PREFIX + "session"
CSRF_COOKIE_NAME = COOKIE_PREFIX + "csrf"
LANGUAGE_COOKIE_NAME = COOKIE_PREFIX + "language"
SESSION_COOKIE_AGE = 400 * 24 * 3600  # The longest that browsers allow.
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "calculator.views.errors.forbidden"
MESSAGE_STORAGE = "calculator.cookies.MessageStorage"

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
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "crispy_forms.templatetags.crispy_forms_filters",
                "calculator.templatetags.once",
                "calculator.templatetags.figures",
            ]
        },
    }
]
CRISPY_TEMPLATE_PACK = "plain"
CRISPY_ALLOWED_TEMPLATE_PACKS = ["plain"]

# `epsbudget serve` collects hashed, compressed copies. Run any other way, the app serves its originals.
STATIC_URL = "/static/"
if _collected := env.str("EPSBUDGET_COLLECT_STATIC", ""):
    STATIC_ROOT = DATA_DIR / "static" / _collected
    STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"}}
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
