"""The `code` check, under a real TensorFlow."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import check
from tests.support.oracle import Stack
from tests.support.projects import write
from tfenv.catalog import facts
from tfenv.suite.archive import zipapp
from tfenv.suite.subject import Expectations

pytestmark = pytest.mark.index

SOUND = """\
import os.path, helper
import tensorflow as tf
from tensorflow.keras.layers import Dense
open("it-ran", "w")
tf.compat.v1.placeholder, tf.keras.Model.fit, tf.compat.v1.flags.FLAGS.its_own
try:
    import absent
except ImportError:
    pass
"""


@pytest.fixture
def checked(plain_install):
    def run(files):
        project = str(write(files, "app").resolve())
        Path("suite.pyz").write_bytes(zipapp(Expectations(project=project, checks=["code"])))
        done = subprocess.run([plain_install, "suite.pyz", "--json"], capture_output=True)
        assert not list(Path().rglob("it-ran"))
        return check(json.loads(done.stdout), "code")

    return run


def test_a_stale_script_beside_a_sound_program_only_warns(checked):
    result = checked(
        {"train.py": SOUND, "helper.py": "", "convert.py": "import tensorflow.contrib"}
    )
    assert result["status"] == "passed" and result["warnings"][0].startswith("convert.py:1: ")


def test_an_optional_part_may_lack_its_packages(checked):
    demo = json.dumps({"cells": [{"cell_type": "code", "source": "import sklearn"}]})
    optional = {"web/main.py": "import fastapi", "demo.ipynb": demo}
    optional |= {"predict.py": "", "run_hub.py": "import tensorflow_hub"}
    result = checked({"train.py": SOUND, "helper.py": "", **optional})
    assert result["status"] == "passed" and len(result["warnings"]) == 3


def test_each_fault_of_the_main_program_has_its_file_and_line(checked):
    helper = "import tensorflow as tf, numpy as np\nimport cv2\ntf.placeholder\nnp.float\n"
    helper += "tf.compat.v1.layers.dense\nfrom collections import Mapping\nimport broken"
    result = checked({"train.py": SOUND, "helper.py": helper, "broken.py": "print 1"})
    places = [f"{each['file']}:{each['line']}" for each in result["data"]["faults"]]
    assert result["status"] == "failed"
    assert places == ["broken.py:1", *(f"helper.py:{line}" for line in range(2, 7))]


def test_a_submodule_is_found_though_its_package_gives_that_name_to_another():
    """As TensorFlow 1.14's `python` does with `ops`. This package takes the place of Keras."""
    write({"__init__.py": "import keras.ops.nccl; import os as ops", "ops/nccl.py": ""}, "keras")
    names = [["keras.ops.nccl", True], ["keras.ops.absent", True]]
    program = f"from tfenv.suite.code import _lacking; print(*_lacking({names}))"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"keras.ops.absent\n"


def test_keras_3_refuses_each_idiom_of_keras_2(plain_install):
    examples = [each["example"] for each in facts.table("code")["keras_2_idioms"].values()]
    program = f"""
import keras, tensorflow as tf
model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
for example in {[*examples, "model.save_weights('a.weights.h5')"]!r}:
    try:
        print(eval(example) or "works")
    except (ValueError, TypeError, AttributeError):
        print("refused")
"""
    said = subprocess.check_output([plain_install, "-c", program], text=True).split()
    assert said == ["refused"] * len(examples) + ["works"]


@pytest.mark.matrix
@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("import scipy\nscipy.stats.norm.pdf, scipy.special.comb", "passed", ""),
        ("from scipy.misc import imread", "failed", "train.py:2: scipy.misc.imread is not here"),
        (
            "import scipy.misc\ndef f(): scipy.misc.imsave",
            "passed",
            "train.py:3: scipy.misc.imsave",
        ),
    ],
)
def test_a_name_that_scipy_has_dropped(code, status, said):
    project = str(write({"train.py": f"import tensorflow\n{code}"}, "app").resolve())
    Path("suite.pyz").write_bytes(zipapp(Expectations(project=project, checks=["code"])))
    result = check(json.loads(Stack("1.15").run(["suite.pyz", "--json"], ".").stdout), "code")
    told = result["detail"] if status == "failed" else "".join(result["warnings"])
    assert result["status"] == status and told.startswith(said) and bool(told) == bool(said)
