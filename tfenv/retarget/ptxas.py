"""NVIDIA's `ptxas`, with a cache keyed by content, so that nothing is compiled twice."""

from __future__ import annotations

import hashlib
import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tfenv.errors import BuildError, HostError
from tfenv.gpucode.arch import Code
from tfenv.storage import write_atomically

_SPECIFIC_TARGET = re.compile(rb"^(\s*\.target\s+sm_\d+)[af]\b", re.MULTILINE)
_DIGEST_SIZE = hashlib.sha256().digest_size


class Ptxas:
    def __init__(self, path: Path, cache: Path) -> None:
        self._path, self._cache = path.absolute(), cache
        try:
            self._identity = subprocess.check_output([self._path, "--version"])
        except (OSError, subprocess.CalledProcessError) as error:
            raise HostError(
                f"ptxas does not run here: {error}",
                "Retargeting needs Linux on x86-64. `tfenv build` does it inside Docker.",
            ) from error
        version = re.search(rb"\bV(\d+(\.\d+)+)", self._identity)
        self.version = version[1].decode() if version else "unknown"

    def key(self, ptx: bytes, target: Code) -> str:
        return hashlib.sha256(b"\0".join([self._identity, str(target).encode(), ptx])).hexdigest()

    def cached(self, key: str) -> bytes | None:
        """A cubin is stored after its own hash, and one that has rotted counts as absent."""
        with suppress(FileNotFoundError):
            stored = self._entry(key).read_bytes()
            digest, cubin = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
            if hashlib.sha256(cubin).digest() == digest:
                return cubin
        return None

    def compile(self, ptx: bytes, target: Code, module: str) -> bytes:
        """The cubin for `target`. `module` is for the error, if there is one."""
        key = self.key(ptx, target)
        cubin = self.cached(key)
        if cubin is None:
            text = ptx if target.suffix else _SPECIFIC_TARGET.sub(rb"\1", ptx, count=1)
            cubin = self._run(text, target, module)
            write_atomically(self._entry(key), hashlib.sha256(cubin).digest() + cubin)
        return cubin

    def _run(self, ptx: bytes, target: Code, module: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "module.ptx").write_bytes(ptx)
            # The names are fixed, since a cubin records its command line.
            command = [str(self._path), f"-arch={target}", "module.ptx", "-o", "module.cubin"]
            done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
            if done.returncode:
                said = done.stderr.strip()[-600:] or f"it ended with status {done.returncode}"
                raise BuildError(
                    f"ptxas {self.version} cannot compile {module} for {target}:\n{said}",
                    "If it was killed, free some memory; otherwise build from source.",
                )
            return Path(folder, "module.cubin").read_bytes()

    def _entry(self, key: str) -> Path:
        return self._cache / key[:2] / key[2:]
