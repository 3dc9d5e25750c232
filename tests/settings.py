"""The real settings, kept away from the real data folder and database."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="epsbudget-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("EPSBUDGET_") and "_TEST_" not in name]:
    del os.environ[_name]
os.environ["EPSBUDGET_DATA_DIR"] = _folder
os.environ["EPSBUDGET_DATABASE_URL"] = os.environ.get("EPSBUDGET_TEST_DATABASE_URL", "")

from epsbudget.settings import *  # noqa: E402, F403
