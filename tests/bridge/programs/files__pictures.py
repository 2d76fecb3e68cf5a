"""SciPy's functions for pictures. The host 2.5 gets the old SciPy itself."""

import numpy as np
import scipy.misc
import scipy.ndimage
from PIL import Image
from scipy.misc import bytescale, fromimage, imread, imresize, imrotate, imsave, toimage

HOSTS = ["2.18"]
ORIGINALLY = ["scipy==1.2.3"]

FLOATS = np.random.RandomState(0).randn(6, 10, 4)
BYTES = (FLOATS * 30 + 100).astype("uint8")
PICTURES = [FLOATS[..., 0], FLOATS[..., :3].astype("f"), FLOATS, BYTES[..., 0], BYTES[..., :3]]
PICTURES += [FLOATS[:3, :, 0, None] * np.ones(5), np.ones((4, 5)), BYTES[..., :3].astype(int)]


def fails(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except ValueError:
        return True
    return False


def case_stretching():
    limited = [fromimage(toimage(each, cmin=0, cmax=1, low=9, high=200)) for each in PICTURES]
    return list(map(bytescale, PICTURES)), limited, fromimage(toimage(PICTURES[0], mode="F"))


def case_resizing():
    sizes, filters = (50, 1.5, (3, 7), [8, 4, 3]), ("nearest", "lanczos", "bilinear", "cubic")
    resized = [imresize(e, size, name) for e in PICTURES for size in sizes for name in filters]
    return resized, imresize(PICTURES[0], 2.0, mode="F"), [imrotate(e, 30) for e in PICTURES]


def case_files():
    for index, each in enumerate(PICTURES[:5]):
        imsave(f"{index}.png", each)
    for index, mode in enumerate("P1", 5):
        Image.open("4.png").convert(mode).save(f"{index}.png")
    ways = [{}, {"flatten": True}, {"mode": "RGB"}, {"mode": "L"}, {"mode": "YCbCr"}]
    read = [imread(f"{index}.png", **way) for index in range(7) for way in ways]
    return read, scipy.ndimage.imread("1.png")


def case_what_is_no_picture():
    shapes = [(4,), (5, 5, 1), (2, 5, 5, 3)]
    return [fails(imsave, "a.png", np.ones(each)) for each in [*shapes, (3, 5, 5)]]


def case_names_that_moved():
    misc = scipy.misc
    return misc.comb(5, 2), misc.factorial(4) + 0, misc.logsumexp([1.0, 2.0])
