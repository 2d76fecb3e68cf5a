"""Virtual environments, with any Python."""

import os
import subprocess
import sys

from tests.support.tools import conda_forge
from tfenv.index.settings import IndexSettings


def interpreter(version):
    return conda_forge(f"python={version}") / "bin/python"


def create(folder, python, *requirements):
    uv, venv = [sys.executable, "-m", "uv", "--quiet"], folder / "venv"
    subprocess.run([*uv, "venv", "--python", interpreter(python), venv], check=True)
    environment = os.environ | IndexSettings.from_host().variables()
    subprocess.run([*uv, "pip", "install", "-p", venv, *requirements], check=True, env=environment)
    return venv / "bin/python"
