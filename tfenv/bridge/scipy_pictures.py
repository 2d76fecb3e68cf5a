"""SciPy's functions for pictures, which ended with 1.2. That has no wheel for Python 3.9.

They pass through bytes: an array of any other type is first stretched over 0 to 255.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from PIL import Image

_FILTERS = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}
_MODES = {3: ("RGB", "YCbCr"), 4: ("RGBA", "CMYK")}  # by channels, the default first


def bytescale(data: Any, cmin: Any = None, cmax: Any = None, high: int = 255, low: int = 0) -> Any:
    if data.dtype == np.uint8:
        return data
    cmin, cmax = data.min() if cmin is None else cmin, data.max() if cmax is None else cmax
    if not 0 <= low <= high <= 255 or cmax < cmin:
        raise ValueError("It must hold that 0 <= low <= high <= 255, and that cmin <= cmax.")
    stretched = (data - cmin) * (float(high - low) / ((cmax - cmin) or 1)) + low
    return (stretched.clip(low, high) + 0.5).astype(np.uint8)


def toimage(
    arr: Any,
    high: int = 255,
    low: int = 0,
    cmin: Any = None,
    cmax: Any = None,
    pal: Any = None,
    mode: str | None = None,
    channel_axis: int | None = None,
) -> Any:
    data = np.asarray(arr)
    if np.iscomplexobj(data) or not (data.ndim == 2 or (data.ndim == 3 and {3, 4} & {*data.shape})):
        raise ValueError(f"An array of {data.dtype} with the shape {data.shape} is no picture.")
    if data.ndim == 2:
        if pal is not None or mode not in (None, "L", "F"):
            raise NotImplementedError("tfenv's bridge carries only the modes L and F for a matrix.")
        is_float = mode == "F"
        data = data.astype(np.float32) if is_float else bytescale(data, cmin, cmax, high, low)
        return Image.frombytes(mode or "L", data.shape[::-1], data.tobytes())

    if channel_axis is None:
        channel_axis = data.shape.index(3 if 3 in data.shape else 4)
    data = np.moveaxis(bytescale(data, cmin, cmax, high, low), channel_axis, 2)
    height, width, channels = data.shape
    modes = _MODES.get(channels, ())
    if not modes or mode not in (None, *modes):
        raise ValueError(f"A picture in the mode {mode or 'RGB'} cannot have {channels} channels.")
    return Image.frombytes(mode or modes[0], (width, height), data.tobytes())


def fromimage(im: Any, flatten: bool = False, mode: str | None = None) -> Any:
    if mode is None and im.mode == "P":
        mode = "RGBA" if "transparency" in im.info else "RGB"
    if mode and mode != im.mode:
        im = im.convert(mode)
    if flatten or im.mode == "1":
        im = im.convert("F" if flatten else "L")
    return np.array(im)


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> Any:
    return fromimage(Image.open(name), flatten, mode)


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr, channel_axis=2).save(name, format)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> Any:
    """`size` is a percentage if it is an integer, a fraction if a float, or rows and columns."""
    picture = toimage(arr, mode=mode)
    if isinstance(size, (int, np.signedinteger)):
        size = size / 100
    if isinstance(size, (float, np.floating)):
        size = int(picture.height * size), int(picture.width * size)
    return fromimage(picture.resize((size[1], size[0]), _FILTERS[interp]))


def imrotate(arr: Any, angle: float, interp: str = "bilinear") -> Any:
    return fromimage(toimage(arr).rotate(angle, _FILTERS[interp]))
