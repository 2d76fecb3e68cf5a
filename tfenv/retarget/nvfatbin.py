"""NVIDIA's nvFatbin, which writes containers with flags that a hand-made header would miss."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from pathlib import Path

from tfenv.errors import BuildError, HostError
from tfenv.gpucode.arch import SASS, Code

# "speed" means LZ4, as in the wheels. The default is zstd, which older drivers cannot read.
_OPTIONS = (b"-compress-all", b"-compress-mode=speed")


class NvFatbin:
    def __init__(self, path: Path) -> None:
        try:
            self._library = ctypes.CDLL(str(path))
        except OSError as error:
            raise HostError(f"nvFatbin does not load: {error}", "It needs Linux x86-64.") from error
        self._library.nvFatbinGetErrorString.restype = ctypes.c_char_p

    def pack(self, payloads: Mapping[Code, bytes]) -> bytes:
        """One container, with the cubins first."""
        handle, size = ctypes.c_void_p(), ctypes.c_size_t()
        options = (ctypes.c_char_p * len(_OPTIONS))(*_OPTIONS)
        self._call("Create", ctypes.byref(handle), options, ctypes.c_size_t(len(options)))
        try:
            for code in sorted(payloads, key=lambda code: (code.kind != SASS, code.arch)):
                data, arch = payloads[code], f"{code.arch.number}{code.suffix}".encode()
                if code.kind == SASS:
                    self._call("AddCubin", handle, data, ctypes.c_size_t(len(data)), arch, None)
                else:
                    self._call("AddPTX", handle, data, ctypes.c_size_t(len(data)), arch, None, None)
            self._call("Size", handle, ctypes.byref(size))
            buffer = ctypes.create_string_buffer(size.value)
            self._call("Get", handle, buffer)
            return buffer.raw
        finally:
            self._call("Destroy", ctypes.byref(handle))

    def _call(self, name: str, *arguments: object) -> None:
        status = getattr(self._library, f"nvFatbin{name}")(*arguments)
        if status:
            message = self._library.nvFatbinGetErrorString(status).decode()
            raise BuildError(f"nvFatbin{name} failed: {message}")
