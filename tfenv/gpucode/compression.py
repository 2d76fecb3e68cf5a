"""Decoders for fatbin payloads. Each can stop early, and raises ValueError on bad data."""

from __future__ import annotations

import ctypes
import importlib
import io
from functools import lru_cache


def lz4_block(data: bytes, limit: int) -> bytes:
    """Decode up to `limit` bytes of an LZ4 block, of which `data` may be only the start."""
    library = _liblz4()  # a hundred times faster, and most systems have it
    if library and limit <= 255 * len(data):  # beyond what LZ4 can do, so allocate nothing
        out = ctypes.create_string_buffer(limit)
        if library.LZ4_decompress_safe_partial(data, out, len(data), limit, limit) == limit:
            return out.raw
    return _lz4_in_python(data, limit)


def _lz4_in_python(data: bytes, limit: int) -> bytes:
    out = bytearray()
    position, end = 0, len(data)
    while position < end and len(out) < limit:
        token = data[position]
        position += 1
        literals, length = token >> 4, token & 15
        if literals == 15:
            literals, position = _long_length(data, position)
        out += data[position : position + literals]
        position += literals + 2
        if position > end:
            break
        distance = data[position - 2] | data[position - 1] << 8
        if length == 15:
            length, position = _long_length(data, position)
        length += 4
        if not 0 < distance <= len(out):
            raise ValueError("an LZ4 match points outside the data")
        start = len(out) - distance
        match = out[start : start + length]
        out += match if length <= distance else (match * (length // distance + 1))[:length]
    return bytes(out[:limit])


def lz4_whole_block(data: bytes, size: int) -> bytes:
    """Decode a whole block; a hundred times faster where the system has liblz4, as most do."""
    library = _liblz4()
    if not library or size > 255 * len(data):  # beyond what LZ4 can do, so allocate nothing
        return _lz4_in_python(data, size)
    out = ctypes.create_string_buffer(size)
    written = library.LZ4_decompress_safe(data, out, len(data), size)
    if written < 0:
        raise ValueError("bad LZ4 data")
    return out.raw[:written]


@lru_cache(maxsize=None)
def _liblz4() -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL("liblz4.so.1")
    except OSError:
        return None


def _long_length(data: bytes, position: int) -> tuple[int, int]:
    length = 15
    while position < len(data):
        length += data[position]
        position += 1
        if data[position - 1] != 255:
            break
    return length, position


def zstd_frame(data: bytes, limit: int) -> bytes | None:
    """Decode up to `limit` bytes with whichever decoder is installed; None if there is none."""
    for name in ("compression.zstd", "zstandard"):
        try:
            decoder = importlib.import_module(name)
        except ImportError:
            continue
        try:
            with decoder.open(io.BytesIO(data), "rb") as stream:
                return bytes(stream.read(limit))
        except (decoder.ZstdError, EOFError) as error:
            raise ValueError(f"bad zstd data ({error})") from error
    return None
