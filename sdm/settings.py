"""Django's and Celery's settings, from SDM_* environment variables with safe defaults. See docs/operations.md."""

from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from sdm import data_folder
from sdm.limits import changed_limits

django_stubs_ext.monkeypatch()  # lets annotations such as ModelAdmin[Job] run
env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# The wheel carries templates/ and examples/ inside this package; a checkout has them beside it.
IS_INSTALLED = (PACKAGE_DIR / "examples").is_dir()
RESOURCE_DIR = PACKAGE_DIR if IS_INSTALLED else PACKAGE_DIR.parent
DEFAULT_DATA_DIR = "~/.local/share/sdm" if IS_INSTALLED else str(RESOURCE_DIR / "data")

SDM_EXAMPLES_DIR = RESOURCE_DIR / "examples"
SDM_DATA_DIR = data_folder.prepare(Path(env.str("SDM_DATA_DIR", DEFAULT_DATA_DIR)).expanduser().resolve())
SDM_LIMITS = changed_limits()
SDM_WORKERS = env.int("SDM_WORKERS", 2)
SDM_WEB_WORKERS = env.int("SDM_WEB_WORKERS", 2)
SDM_MAX_JOB_SECONDS = env.int("SDM_MAX_JOB_SECONDS", 3600)
SDM_MAX_JOB_MEMORY_BYTES = env.int("SDM_MAX_JOB_MEMORY_BYTES", 8_000_000_000)
SDM_MAX_JSON_BYTES = env.int("SDM_MAX_JSON_BYTES", 50_000_000)
SDM_RETENTION_DAYS = env.int("SDM_RETENTION_DAYS", 0)
SDM_HEARTBEAT_SECONDS = 0.5
SDM_RETRY_SECONDS = 2  # after a fault of the database or storage; four times as long after the second
SDM_LOST_AFTER_SECONDS = env.float("SDM_LOST_AFTER_SECONDS", 45)
SDM_METRICS_TOKEN = env.str("SDM_METRICS_TOKEN", "")
SDM_ALLOWED_PRIVATE_HOSTS = env.list("SDM_ALLOWED_PRIVATE_HOSTS", default=[])
SDM_REMOTE_THREADS = env.int("SDM_REMOTE_THREADS", 32)
SDM_REMOTE_SILENCE_SECONDS = env.float("SDM_REMOTE_SILENCE_SECONDS", 60)
SDM_LINK_CHECKS_PER_SECOND = env.float("SDM_LINK_CHECKS_PER_SECOND", 5)
SDM_MAX_FETCH_SECONDS = env.float("SDM_MAX_FETCH_SECONDS", 1800)
SDM_MAX_MAIL_BYTES = env.int("SDM_MAX_MAIL_BYTES", 100_000_000)
SDM_SOURCE_SETTLE_SECONDS = env.float("SDM_SOURCE_SETTLE_SECONDS", 20)
SDM_MAX_PUSH_SECONDS = env.float("SDM_MAX_PUSH_SECONDS", 1800)
SDM_PUSH_QUIET_SECONDS = env.float("SDM_PUSH_QUIET_SECONDS", 10)
SDM_SFTP_PORT = env.int("SDM_SFTP_PORT", 2222)
SDM_SFTP_BIND = env.str("SDM_SFTP_BIND", "") or "127.0.0.1"
SDM_SFTP_PUBLIC_ADDRESS = env.str("SDM_SFTP_PUBLIC_ADDRESS", "")

SDM_PUBLIC_URL = env.str("SDM_PUBLIC_URL", "").rstrip("/")
SDM_SERVED_URL = ""  # `serve` sets it, for e-mails that are only shown in the admin
SDM_DIGEST_HOUR = env.int("SDM_DIGEST_HOUR", 7) % 24
SDM_HAS_MAIL_SERVER = bool(env.str("SDM_EMAIL_URL", ""))
if SDM_HAS_MAIL_SERVER:
    vars().update(env.email_url_config(env.str("SDM_EMAIL_URL")))
    DEFAULT_FROM_EMAIL = env.str("SDM_EMAIL_FROM", "")
    if not (SDM_PUBLIC_URL and DEFAULT_FROM_EMAIL):
        raise ImproperlyConfigured("SDM_EMAIL_URL is set, so e-mails also need SDM_EMAIL_FROM and SDM_PUBLIC_URL.")
EMAIL_TIMEOUT = SDM_REMOTE_SILENCE_SECONDS

SECRET_KEY = env.str("SDM_SECRET_KEY", "") or data_folder.secret_key(SDM_DATA_DIR)
DEBUG = env.bool("SDM_DEBUG", False)
ALLOWED_HOSTS = env.list("SDM_ALLOWED_HOSTS", default=["localhost", "127.0.0.1", "[::1]"])
if env.bool("SDM_BEHIND_TLS_PROXY", False):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    AXES_CLIENT_IP_CALLABLE = "sdm.proxy.client_address"  # else one stranger could lock a user out everywhere

INSTALLED_APPS = [
    "sdm.apps.SdmConfig",
    "imports.jobs",
    "imports.suppliers",
    "imports.catalogue",
    "imports.projects",
    "imports.review",
    "imports.classification",
    "imports.masterdata",
    "imports.remotes",
    "imports.dictionaries",
    "imports.files",
    "imports.pictures",
    "imports.configuration",
    "imports.deliveries",
    "imports.deliveries.sources",
    "imports.deliveries.mail",
    "imports.deliveries.sftp",
    "imports.deliveries.links",
    "imports.notifications",
    "imports.picture_links",
    "imports.destinations",
    "imports.webhooks",
    "imports.api",
    "imports.accounts",
    "sdm.apps.SdmAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "django_jsonform",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "sdm.middleware.refuse_oversized_requests",
    "sdm.middleware.RefuseImpossibleValues",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "imports.accounts.language.use_chosen_language",
    "imports.configuration.history.recording.attribute_changes",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "imports.accounts.lockouts.remember_browser",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "sdm.urls"
WSGI_APPLICATION = "sdm.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Installed, they are the first app's. One that was found twice would extend itself.
        "DIRS": [] if IS_INSTALLED else [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TIME_ZONE = env.str("SDM_TIME_ZONE", "UTC")
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("de", "Deutsch"), ("fr", "Français")]
FORMAT_MODULE_PATH = "sdm.formats"

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(env.str("SDM_DATABASE_URL"))
    if env.str("SDM_DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": data_folder.database_file(SDM_DATA_DIR / "sdm.sqlite3")}
}
DATABASES["default"] |= {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Several processes write. A deferred transaction that turns into a writer fails at once instead of waiting.
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# No URL serves MEDIA_ROOT: every download goes through a permission check.
MEDIA_ROOT = SDM_DATA_DIR / "files"
FILE_UPLOAD_TEMP_DIR = SDM_DATA_DIR / "tmp"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
if env.str("SDM_S3_BUCKET", ""):
    if not find_spec("storages"):
        raise ImproperlyConfigured('SDM_S3_BUCKET is set, but SDM was installed without its extra "s3".')
    STORAGES = {
        "default": {
            "BACKEND": "imports.files.s3.BucketStorage",
            "OPTIONS": {
                "bucket_name": env.str("SDM_S3_BUCKET"),
                "endpoint_url": env.str("SDM_S3_ENDPOINT_URL", "") or None,
                "region_name": env.str("SDM_S3_REGION", "") or None,
            },
        },
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # no collectstatic step

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
AXES_HANDLER = "imports.accounts.lockouts.Lockouts"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_ENABLE_ADMIN = False
AXES_DISABLE_ACCESS_LOG = True

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["imports.api.auth.HashedTokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["imports.api.auth.TokenThrottle"],
    "DEFAULT_THROTTLE_RATES": {"token": f"{env.int('SDM_API_CALLS_PER_MINUTE', 12_000)}/minute"},
    "DEFAULT_PARSER_CLASSES": ["imports.api.parsers.ConfigurationParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "imports.api.parsers.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "imports.api.paging.Pages",
    "DEFAULT_SCHEMA_CLASS": "imports.api.openapi.Schema",
    "DEFAULT_METADATA_CLASS": None,  # the schema describes the calls; OPTIONS does not
    "EXCEPTION_HANDLER": "imports.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Supplier Data Manager",
    "DESCRIPTION": "Send `Authorization: Token …`. An organization's admin issues tokens under Accounts > API tokens.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "imports.api.option_schemas.describe_options",
        "imports.api.openapi.ready_to_try",
    ],
    "ENUM_NAME_OVERRIDES": {"ModeEnum": "imports.masterdata.models.Mode"},
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "/static/sdm/icon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

SDM_EMBEDDED_BROKER = not env.str("SDM_BROKER_URL", "")
SDM_BROKER_FILE = SDM_DATA_DIR / "broker.sqlite3"
CELERY_BROKER_URL = env.str("SDM_BROKER_URL", "") or f"sqlite:///{SDM_BROKER_FILE}"
CELERY_TASK_IGNORE_RESULT = True
# Messages are acknowledged on receipt and sent only once: the sweeper, which counts attempts, does all resending.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True  # only late-acknowledged ones, so none; else it warns
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_LOST_WAIT = 1  # seconds; no result is awaited from a killed child
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Jobs have caps of their own (jobs/worker/guard.py). These two are for the worker's children and their other tasks.
CELERY_WORKER_MAX_MEMORY_PER_CHILD = 1024**2  # KiB
CELERY_TASK_TIME_LIMIT = SDM_MAX_JOB_SECONDS + 60
if SDM_EMBEDDED_BROKER:
    data_folder.database_file(SDM_BROKER_FILE)
    CELERY_BROKER_TRANSPORT = "sdm.broker_transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"connect_args": {"timeout": 30}}
else:
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 3, "socket_timeout": 10, "max_retries": 0}
    CELERY_WORKER_DISABLE_PREFETCH = True  # a busy worker must leave jobs to an idle one

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "sdm.logs.DiscreetFormatter", "fmt": "{asctime} {levelname} {name}: {message}", "style": "{"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        **{name: {"level": env.str("SDM_LOG_LEVEL", "INFO")} for name in ("imports", "sdm")},
    },
}
