"""Small projects and packages, and the places that they are served from."""

import base64
import functools
import http.server
import os
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.cli import tfenv
from tfenv.locking.lock import Lock

C_MODULE = """\
#include <Python.h>
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "%(name)s"};
PyMODINIT_FUNC PyInit_%(name)s(void) {
  PyObject *made = PyModule_Create(&module);
  PyModule_AddIntConstant(made, "ANSWER", 42);
  return made;
}
"""


def write(files, folder="."):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def setup_py(name, **more):
    keywords = "".join(f", {key}={value!r}" for key, value in more.items())
    return f"import setuptools\nsetuptools.setup(name={name!r}, version='1.0'{keywords})\n"


def commit(folder, files, day=None):
    """The id of a new commit, in a repository that is made if need be."""
    git = ["git", "-C", write(files, folder), "-c", "user.name=T", "-c", "user.email=t@example.com"]
    for arguments in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "More"]):
        dated = {"GIT_COMMITTER_DATE": f"{day}T12:00Z"} if day else {}
        subprocess.run([*git, *arguments], check=True, env=os.environ | dated)
    return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()


def wheel(name, version="1.0", requires=(), code="", folder="."):
    stem = f"{name}-{version}"
    path = Path(folder, f"{stem}-py3-none-any.whl")
    path.parent.mkdir(exist_ok=True)
    fields = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    files = {
        f"{name}/__init__.py": code,
        f"{stem}.dist-info/METADATA": "\n".join(["Metadata-Version: 2.1", *fields, ""]),
        f"{stem}.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{stem}.dist-info/RECORD"] = "".join(f"{each},,\n" for each in files)
    with zipfile.ZipFile(path, "w") as archive:
        for each, text in files.items():
            archive.writestr(each, text)
    return path


@contextmanager
def served(folder, login):
    """The host and port of a server on loopback that wants `user:password`, or else no login."""
    wanted = login and f"Basic {base64.b64encode(login.encode()).decode()}"

    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_head(self):
            if self.headers["Authorization"] == wanted:
                return super().send_head()
            return self.send_error(401)

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=str(Path(folder).absolute()))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def plan(*flags, gpu="T4"):
    result = tfenv("plan", "--gpu", gpu, *flags, "--json")
    assert result.code == 0, result.err
    return result.json["environments"][0]


def lock(*flags, gpu="T4"):
    result = tfenv("lock", "--gpu", gpu, *flags, "--json")
    assert result.code == 0, result.err
    assert tfenv("lock", "--gpu", gpu, *[f for f in flags if f != "--upgrade"], "--check").code == 0
    return Lock.read(Path(result.json["locks"][0]["path"]))


def pins(lock):
    layers = (pins for name, pins in lock.pip.items() if name not in ("tools", "retarget"))
    return {pin.name: pin for layer in layers for pin in layer}
