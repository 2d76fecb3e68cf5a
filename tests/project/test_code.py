"""The project's code chooses the stack."""

import json
from pathlib import Path

import pytest

from tests.support.cli import tfenv
from tests.support.projects import lock, pins, plan, write
from tfenv.catalog import facts

TF = "import tensorflow as tf\n"
NEWEST = "2.22"
CURRENT = TF + "model = tf.keras.Sequential()\n"
OLD = TF + "x = tf.placeholder(tf.float32)\n"
KERAS_2 = TF + "tf.keras.optimizers.legacy.Adam()\ntf.keras.layers.experimental.preprocessing\n"


def planned(files, *flags, gpu="T4"):
    return plan("--project", write(files, "app"), *flags, gpu=gpu)


def release(files, *flags, gpu="T4"):
    return planned(files, *flags, gpu=gpu)["tensorflow"].rpartition(".")[0]


def notebook(*cells, python="3.11.4"):
    rows = [{"cell_type": "code", "source": each.splitlines(True)} for each in cells]
    metadata = {"language_info": {"name": "python", "version": python}}
    return json.dumps({"cells": rows, "metadata": metadata}, indent=1)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (CURRENT, NEWEST),
        ("import keras\nkeras.ops.sum(1)", NEWEST),
        ("import tensorflow.compat.v1 as tf\ntf.placeholder(1)", NEWEST),
        (OLD, "1.15"),
        ("from tensorflow.contrib import rnn", "1.15"),
        ("import tensorflow\nT = tensorflow\ndef f():\n    return T.Session()", "1.15"),
        (TF + "if dir:\n    tf.placeholder", "1.15"),
        (TF + "tf.nn.dropout(1, keep_prob=0.5)", "1.15"),
        ("import tensorflow.compat.v1 as tf\ntf.layers.dense(1)", "2.15"),
        (TF + "tf.estimator.Estimator", "2.15"),
        (KERAS_2, "2.15"),
        ("import keras\nkeras.Sequential().output._keras_shape", "2.1"),
        (TF + "def f(session: tf.Session): pass", "1.15"),
        (f"from __future__ import annotations\n{TF}def f(session: tf.Session): pass", NEWEST),
        (TF + "x = tf.keras.Input((1,))\ny = tf.keras.layers.Dense(1)(x)\ntf.exp(y)", "2.15"),
        (TF + "x = tf.keras.Input((1,))\ndef f(x):\n    return tf.exp(x)", NEWEST),
        (CURRENT + "model.save_weights(f'{model}.weights.h5')", NEWEST),
        ("from tensorflow.python.keras.layers import Dense", "2.5"),
        (CURRENT + "model.fit_generator()", "2.15"),
        (CURRENT + "model.predict_classes()", "2.5"),
        (TF + "tf.keras.optimizers.Adam(lr=0.1)", "2.10"),
        ("from tensorflow.keras.optimizers import *\nAdam(lr=0.1)", "2.10"),
        ("from keras.utils import np_utils", "2.12"),
        ("from keras.layers.normalization import BatchNormalization", "2.5"),
        ("from tensorflow.keras.mixed_precision import experimental", "2.8"),
    ],
)
def test_the_newest_release_that_has_its_names(code, expected):
    assert release({"model.py": code}) == expected


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    tf.placeholder\nexcept AttributeError:\n    pass",
        "if tf.__version__ < '2':\n    tf.placeholder",
        "if 'placeholder' in dir(tf):\n    def f(): tf.placeholder",
        "x = tf.placeholder if hasattr(tf, 'placeholder') else None",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import tensorflow.contrib",
        "try:\n    import tensorflow.compat.v1 as tf\nexcept ImportError: 0\ntf.placeholder",
        "tf = tf.compat.v1\ntf.placeholder",
        "def f(tf):\n    return tf.placeholder",
        "# tf.placeholder\n'tf.placeholder'",
        "tf.placeholder = 1\ntf.placeholder",
        "class A:\n    def fit_generator(self): pass\nA().fit_generator()",
    ],
)
def test_what_does_not_count(code):
    found = planned({"train.py": CURRENT + code})
    assert found["tensorflow"].startswith(NEWEST) and not found["evidence"] + found["warnings"]


def test_a_try_around_the_whole_program_hides_nothing():
    assert release({"a.py": TF + "try:\n    tf.Session()\nexcept KeyboardInterrupt: 0"}) == "1.15"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"train.py": CURRENT, "convert.py": OLD}, NEWEST),
        ({"train.py": CURRENT + "import convert", "convert.py": OLD}, "1.15"),
        ({"train.py": CURRENT, "a.py": OLD, "b.py": OLD}, "1.15"),
        ({"train.py": CURRENT, "legacy/a.py": OLD, "tests/b.py": OLD, "train_old.py": OLD}, NEWEST),
        ({"train.py": CURRENT, "third_party/a.py": OLD, "third_party/b.py": OLD}, NEWEST),
        ({"train.py": "import third_party.a", "third_party/a.py": OLD}, "1.15"),
        ({"p/__init__.py": "from . import a", "p/a.py": OLD, "b.py": CURRENT}, "1.15"),
        ({"examples/a.py": OLD}, "1.15"),
        ({"train.py": CURRENT, "a.py": OLD, "b.py": OLD, ".dockerignore": "a.py\nb.py"}, NEWEST),
    ],
)
def test_which_files_count(files, expected):
    assert release(files) == expected


COMPAT = "import tensorflow.compat.v1 as tf\n"
BORROWING = "from common import *\ntf.placeholder"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"train.py": BORROWING, "common.py": TF}, "1.15"),
        ({"train.py": BORROWING, "common.py": "from base import *", "base.py": TF}, "1.15"),
        ({"train.py": BORROWING, "common.py": COMPAT + "import base", "base.py": TF}, NEWEST),
        ({"train.py": BORROWING, "common.py": "", "base.py": TF}, NEWEST),
        ({"train.py": COMPAT + BORROWING, "common.py": TF}, NEWEST),
        (
            {"a.ipynb": notebook("%run -i 'b c.ipynb'", "tf.Session"), "b c.ipynb": notebook(TF)},
            "1.15",
        ),
        ({"train.ipynb": notebook(CURRENT, "%run old/a"), "old/a.py": OLD}, "1.15"),
        ({"x/train.ipynb": notebook(CURRENT, "%run ../a.py --fast"), "a.py": OLD}, "1.15"),
        ({"train.ipynb": notebook(CURRENT, "%run /nowhere.py"), "a.py": OLD}, NEWEST),
    ],
)
def test_what_a_star_or_a_run_brings_in_is_followed(files, expected):
    assert release(files) == expected


@pytest.mark.parametrize(
    ("fallback", "expected"),
    [("keras.layers.normalization_v2", "2.5"), ("keras.layers", NEWEST), ("elsewhere", NEWEST)],
)
def test_one_of_the_places_from_which_a_name_is_imported_must_exist(fallback, expected):
    code = "try:\n    from keras.layers.normalization import BatchNormalization\n"
    code += f"except ImportError:\n    from {fallback} import BatchNormalization\n"
    assert release({"train.py": code}) == expected


def test_the_command_says_what_the_program_is():
    write({"train.py": OLD, "main.py": OLD, "web/api.py": CURRENT}, "app")
    write(
        {"tfenv.yaml": "environments: {a: {gpu: T4, project: app, command: uvicorn web.api:app}}"}
    )
    (found,) = tfenv("plan", "a", "--json").json["environments"]
    assert found["tensorflow"].startswith(NEWEST) and "look stale" in found["warnings"][0]


def test_the_plan_says_why():
    found = planned({"model.py": OLD + "tf.Session()\ntf.get_variable('a')"})
    said = "TensorFlow 1.15, because app/model.py:2 uses tf.placeholder, app/model.py:3 uses tf.Se"
    assert any(each.startswith(said) and "and 1 more" in each for each in found["reasons"])
    assert found["evidence"][0] == {
        "file": "app/model.py",
        "line": 2,
        "says": "uses tf.placeholder",
    }


@pytest.mark.parametrize("how", [["--tf=2.20"], ["--package=tensorflow==2.20.0"]])
def test_a_named_release_is_kept_and_the_lines_are_reported(how):
    found = planned({"train.py": OLD}, *how)
    assert found["tensorflow"] == "2.20.0" and "app/train.py:2" in found["warnings"][0]


def test_a_card_that_is_too_new_is_refused_with_the_lines_and_no_false_advice():
    project = write({"a.py": OLD}, "app")
    result = tfenv("plan", "--gpu=RTX 4090", "--project", project, "--no-bridge")
    assert result.code == 2 and "app/a.py:2 uses tf.placeholder" in result.err
    assert "--tf" not in result.err and "sm_75" in result.err


def test_code_that_no_release_can_start_is_refused():
    write({"train.py": "from tensorflow.models.rnn import rnn_cell"}, "app")
    result = tfenv("plan", "--gpu=T4", "--project=app")
    assert result.code == 2 and "app/train.py:1 imports tensorflow.models" in result.err
    assert plan("--project=app", "--tf=1.15")["warnings"]


def test_keras_2_code_gets_tf_keras_where_the_card_needs_a_later_release():
    found = planned({"train.py": KERAS_2}, "--pip", gpu="RTX 5090")
    commands = "\n".join(found["pip"])
    assert found["tensorflow"].startswith("2.18") and "tf-keras==2.18.*" in commands
    assert "export TF_USE_LEGACY_KERAS=1" in commands


@pytest.mark.parametrize(
    ("code", "python"),
    [("import imghdr", "3.12"), ("import collections\ncollections.Mapping", "3.9")],
)
def test_the_standard_library_chooses_the_python(code, python):
    assert planned({"train.py": CURRENT + code})["python"] == python


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({".python-version": "3.11.4\n"}, (NEWEST, "3.11")),
        ({"Dockerfile": "ARG V=2.4.2\nFROM tensorflow/tensorflow:${V}-gpu"}, ("2.4", "3.8")),
        ({"Dockerfile": "FROM a\nRUN pip install \\\n tensorflow==2.13.1"}, ("2.13", "3.11")),
        ({"README.md": "Tested with TensorFlow 2.8."}, ("2.8", "3.10")),
        ({"README.md": "Needs TensorFlow 2.8 or later."}, (NEWEST, "3.14")),
        ({"README.md": "Ported from TensorFlow 1.15."}, (NEWEST, "3.14")),
        ({"README.md": "TensorFlow 2.8", "requirements.txt": "tensorflow>=2.16"}, (NEWEST, "3.14")),
    ],
)
def test_hints_choose_among_what_is_left(files, expected):
    found = planned({"train.py": CURRENT, **files})
    assert (found["tensorflow"].rpartition(".")[0], found["python"]) == expected


def test_a_hint_gives_way_to_the_card():
    assert release({"a.py": CURRENT, "README": "TensorFlow 2.1"}, gpu="RTX 3080") == "2.4"


def test_an_unknown_import_is_warned_of_until_its_package_is_named():
    files = {"train.py": CURRENT + "import unheard_of"}
    assert "unheard_of" in planned(files)["warnings"][0]
    assert not planned(files, "--package=unheard-of==1")["warnings"]


def test_an_assignment_in_one_file_hides_no_package():
    line = "import sklearn.utils\n"
    files = {"train.py": OLD + line, "b.py": line + "sklearn.utils = None"}
    assert "scikit-learn" in " ".join(planned(files, "--pip")["pip"])


@pytest.mark.parametrize(
    ("code", "added"), [(OLD, {"opencv-python"}), (CURRENT, set()), (KERAS_2, set())]
)
def test_only_code_for_version_1_gets_the_packages_that_its_list_leaves_out(code, added):
    code += "import cv2, tqdm, six, skvideo, tensorflow_addons, unheard_of"
    files = {"train.py": code, "requirements.txt": "tqdm==4.40.0\nsk-video"}
    words = " ".join(planned(files, "--pip")["pip"])
    assert {e for e in ("opencv-python", "scikit", "addons", "unheard") if e in words} == added


@pytest.mark.index
@pytest.mark.parametrize(
    ("gpu", "pin", "pandas"),
    [("T4", "", "0.25"), ("RTX 4090", "", "0.25"), ("RTX 4090", "==1.15.5", "1.2")],
)
def test_packages_are_of_the_first_day_of_1_15_unless_a_later_patch_is_named(gpu, pin, pandas):
    write({"train.py": OLD, "requirements.txt": f"tensorflow{pin}\npandas"}, "app")
    assert pins(lock("--project=app", gpu=gpu))["pandas"].version.startswith(f"{pandas}.")


def test_a_notebook_is_read_with_its_lines_and_its_installs():
    text = notebook("!pip install -q tensorflow tabulate==0.9.0\n%cd ..", "import cv2\n" + OLD)
    found = planned({"a.ipynb": text}, "--pip")
    assert "tf.placeholder" in text.splitlines()[found["evidence"][0]["line"] - 1]
    assert all(each in " ".join(found["pip"]) for each in ("tabulate==0.9.0", "opencv-python"))


def test_an_unknown_import_is_named_and_never_installed():
    found = planned({"train.py": "import yaml, os, util, toolz", "lib/util.py": ""}, "--pip")
    installed = " ".join(found["pip"])
    assert "pyyaml" in installed and "toolz" not in installed and "util" not in installed
    assert "toolz (app/train.py:1)" in found["warnings"][0]


@pytest.mark.parametrize("more", [{}, {"requirements.txt": "six"}])
def test_a_module_of_python_2_is_no_unknown_package(more):
    code = "import cPickle, _thread, commands\ntry:\n    import Queue\nexcept ImportError: 0"
    (said,) = planned({"train.py": code, "commands.py": "", **more})["warnings"]
    assert said == "No image has the modules of Python 2: app/train.py:1 imports cPickle."


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("def f(:", "a.py:1 is not read whole"),
        ("print 'hello'", "it is Python 2"),
        (b"\xff\xfe\x00", "a.py is not read whole"),
        ("x = " + "-" * 50_000 + "1", "a.py"),
        ("#" * (2 << 20), "over the limit of 1 MB"),
    ],
    ids=["syntax", "python-2", "binary", "deep", "huge"],
)
def test_a_file_that_cannot_be_read_is_named_and_stops_nothing(content, said):
    found = planned({"train.py": OLD, "a.py": content})
    assert found["tensorflow"] == "1.15.5" and said in found["warnings"][0]


def test_advice_for_a_day_that_is_too_early_works_when_it_is_followed():
    advice = tfenv("plan", "--gpu=RTX 5090", "--as-of=2021-06-30").err
    assert "--tf 2.18 with no --as-of" in advice and plan("--tf=2.18", gpu="RTX 5090")


def test_init_replaces_a_dockerfile_and_says_what_it_could_not():
    dockerfile = (
        """\
FROM nvidia/cuda:11.8.0-runtime-ubuntu22.04
ENV MODE=fast DB_PASSWORD=Summer"""
        """2024x
RUN apt-get update && apt-get install -y python3-pip libgl1
RUN pip install --no-cache-dir tensorflow==2.13.1 'pandas<2' && make data
CMD ["python", "serve.py"]
"""
    )
    write({"Dockerfile": dockerfile, "serve.py": CURRENT})
    said = tfenv("init", "--gpu=T4").err
    assert "Dockerfile:4 runs `make`" in said and "sets DB_PASSWORD" in said
    Path("Dockerfile").unlink()
    matrix = Path("tfenv.yaml").read_text()
    assert all(each in matrix for each in ("pandas<2", "libgl1", "fast", "serve.py"))
    assert "Summer" not in matrix + said and "python3-pip" not in matrix
    assert tfenv("plan", "main", "--json").json["environments"][0]["tensorflow"] == "2.13.1"


@pytest.mark.index
def test_old_code_gets_packages_of_its_day_and_a_change_of_code_makes_the_lock_stale():
    code = "import numpy as np, tqdm\nfrom keras.utils import np_utils\n"
    write({"train.py": code}, "app")
    found = pins(lock("--project=app"))
    assert (found["keras"].version, found["tqdm"].version) == ("2.12.0", "4.65.0")
    write({"train.py": code + OLD}, "app")
    assert "code changed" in tfenv("lock", "--gpu=T4", "--project=app", "--check").err
    assert pins(lock("--project=app"))["keras"].version == "2.2.4"


@pytest.mark.index
def test_a_name_that_numpy_dropped_holds_it_back():
    write({"train.py": CURRENT + "import numpy as np\nnp.float"}, "app")
    assert pins(lock("--project=app"))["numpy"].version == "1.23.5"


@pytest.mark.index
@pytest.mark.parametrize(("line", "scipy"), [("scipy", "1.2.3"), ("scipy==1.4.1", "1.4.1")])
def test_a_name_that_scipy_dropped_holds_it_back_unless_it_is_pinned(line, scipy):
    code = OLD + "import scipy.misc\nscipy.misc.imread('a.png')"
    write({"train.py": code, "requirements.txt": f"tensorflow==1.15.5\n{line}"}, "app")
    found = pins(lock("--project=app", gpu="RTX 4090"))
    assert found["scipy"].version == scipy and "pillow" in found


@pytest.mark.index
def test_code_for_version_1_gets_the_tensorlayer_that_was_written_for_it():
    write({"train.py": OLD + "import tensorlayer"}, "app")
    found = pins(lock("--project=app", gpu="RTX 4090"))
    assert (found["tensorlayer"].version, found["numpy"].version) == ("1.11.1", "1.19.5")


@pytest.mark.index
@pytest.mark.matrix
def test_an_argument_that_tensorlayer_dropped_holds_it_back():
    write(
        {"train.py": OLD + "from tensorlayer.layers import *\nDeConv2d(x, out_size=(8, 8))"}, "app"
    )
    assert pins(lock("--project=app"))["tensorlayer"].version == "1.9.1"


@pytest.mark.parametrize("idiom", facts.table("code")["keras_2_idioms"].values())
def test_each_idiom_of_keras_2_is_found(idiom):
    found = planned({"a.py": f"{CURRENT}keras = tf.keras\n{idiom['example']}"})
    assert found["tensorflow"] == "2.15.1" and found["evidence"][0]["says"] == idiom["says"]


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n    if tf.__version__ > '2':\n        return\n    tf.set_random_seed(1)",
        "hasattr(tf, 'contrib') and tf.contrib.eager",
        "import contextlib\nwith contextlib.suppress(AttributeError):\n    tf.logging",
    ],
)
def test_other_guards(code):
    assert release({"train.py": CURRENT + code}) == NEWEST


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": TF + "try:\n    with tf.Session(): 0\nexcept Exception: 0"},
        {"a.py": TF + "if args.model_version == 1:\n    tf.placeholder"},
        {"a.ipynb": notebook(OLD + "tf.Session?\nprint('%d'\n  % (1))")},
        {"a.ipynb": notebook(TF, "  tf.placeholder")},
        {"a.py": "import tensorflow.contrib\ndef f(:"},
    ],
)
def test_old_code_that_is_easy_to_miss(files):
    assert release(files) == "1.15"


@pytest.mark.parametrize(
    "text",
    ["≥ 2.4", "2.4 - 2.18", "<2.16", "!=2.6.0", "1.15 will not work", "2.3 及以上", "2.4%2B"],
)
def test_a_readme_that_gives_no_one_release_is_no_hint(text):
    assert release({"train.py": CURRENT, "README.md": f"TensorFlow {text}"}) == NEWEST


@pytest.mark.parametrize(
    ("dockerfile", "expected"),
    [
        ("FROM tensorflow/tensorflow:2.4.0 AS docs\nFROM tensorflow/tensorflow:2.8.0", "2.8"),
        ("FROM tensorflow/tensorflow:2.4.0 AS base\nFROM base", "2.4"),
        ("FROM a\nRUN <<EOF\nset -e\npip install tensorflow==2.12.0\nEOF\nCMD a", "2.12"),
        ('FROM a\nRUN A=1 pip install "tensorflow<2.11"', "2.10"),
        ("FROM tensorflow/tensorflow:${TF:-2.9.0}", "2.9"),
    ],
)
def test_dockerfiles_as_they_are_written(dockerfile, expected):
    assert release({"train.py": CURRENT, "Dockerfile": dockerfile}) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"Dockerfile": "FROM a\nENV PIP_INDEX_URL=https://a.example\nRUN pip install corp"},
        {"a.ipynb": notebook("!pip config set global.index-url a\n!pip install corp")},
        {"a.ipynb": notebook("!pip install -qr corp --cert corp -qe corp")},
    ],
)
def test_a_name_that_may_be_no_public_package_is_not_installed(files):
    assert "corp" not in " ".join(planned(files, "--pip")["pip"])


def test_init_quotes_no_argument_and_follows_the_requirements_and_the_codes_folder():
    dockerfile = "FROM tensorflow/tensorflow:2.8.0\nRUN echo root:hunter2 | chpasswd\nCOPY . /app\n"
    dockerfile += 'RUN pip install -r prod.txt\nCMD ["python", "/app/a.py"]'
    write({"Dockerfile": dockerfile, "a.py": "", "deploy/prod.txt": "tensorflow==2.15.1"})
    said = tfenv("init", "--gpu=T4").err
    assert "runs `chpasswd`" in said and "hunter2" not in said
    assert "/workspace/a.py" in Path("tfenv.yaml").read_text()
    assert tfenv("plan", "main", "--json").json["environments"][0]["tensorflow"] == "2.15.1"
