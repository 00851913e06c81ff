"""The product's settings, on a throw-away data folder and with none of the developer's SDM_* variables."""

import os
import tempfile

for name in [name for name in os.environ if name.startswith("SDM_")]:
    del os.environ[name]
_data_folder = tempfile.TemporaryDirectory(prefix="sdm-tests-")
os.environ["SDM_DATA_DIR"] = _data_folder.name
os.environ["SDM_DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")  # set by tests/postgres.py

from sdm.settings import *  # noqa: E402, F403

del os.environ["SDM_DATABASE_URL"]  # the programs that tests start have databases of their own
SDM_RETRY_SECONDS = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not os.environ.get("TEST_DATABASE_URL"):
    # A file, as in production: an in-memory database does not let a second thread wait for a lock.
    DATABASES["default"]["TEST"] = {"NAME": SDM_DATA_DIR / "test.sqlite3"}  # noqa: F405
