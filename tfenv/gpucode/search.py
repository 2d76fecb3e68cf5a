"""Finding the next of several byte strings in a file, holding one chunk of it at a time."""

from __future__ import annotations

import ctypes
import sys

from tfenv.gpucode.binary import Binary

_CHUNK = 1 << 18  # small enough to stay in the CPU's cache from one pattern to the next

if sys.platform == "linux":
    _memmem = ctypes.CFUNCTYPE(
        ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t
    )(("memmem", ctypes.CDLL(None)))

    def _find(data: bytes, pattern: bytes, start: int, end: int) -> int:
        """`bytes.find`, in under half the time."""
        base = _memmem(data, len(data), b"", 0)  # the empty pattern is found at the start
        found = _memmem(base + start, max(0, min(end, len(data)) - start), pattern, len(pattern))
        return int(found - base) if found else -1

else:
    _find = bytes.find


class Search:
    def __init__(self, binary: Binary, patterns: tuple[bytes, ...], end: int) -> None:
        self._binary, self._patterns, self._end = binary, patterns, end
        self._overlap = max(map(len, patterns))
        self._start, self._chunk = 0, b""

    def first_from(self, position: int) -> tuple[int, bytes]:
        """Where the next pattern is, and which it is; at the end, no pattern."""
        while position < self._end:
            if not self._start <= position < self._start + len(self._chunk) - self._overlap:
                size = min(_CHUNK + self._overlap, self._end - position)
                self._start, self._chunk = position, self._binary.read(position, size)
            limit, found = _CHUNK, b""
            for pattern in self._patterns:
                at = _find(self._chunk, pattern, position - self._start, limit + len(pattern) - 1)
                if at >= 0:
                    limit, found = at, pattern
            position = self._start + limit
            if found:
                return position, found
        return self._end, b""
