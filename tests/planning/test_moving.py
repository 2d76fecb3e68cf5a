"""The shortest step for old code on a GPU that cannot run its release."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.cli import tfenv
from tests.support.projects import commit, lock, pins, plan, write
from tfenv.locking.lock import Lock
from tfenv.versions import minor_of

ADA, HOPPER, BLACKWELL = "RTX 4090", "H100", "RTX 5090"
TF = "import tensorflow as tf\n"
GRAPH = TF + "x = tf.placeholder(tf.float32)\n"
EAGER = TF + "x = tf.constant(1)\n"
MODEL = TF + "model = tf.keras.Sequential()\n"
COMPAT = "import tensorflow.compat.v1 as tf\ntf.placeholder(1)\n"
KERAS = "import keras\nkeras.Sequential()\n"
KERAS_2 = KERAS + "from keras.utils import np_utils\n"


def project(code, *lines, **more):
    files = {"train.py": code} | ({"requirements.txt": "\n".join(lines)} if lines else {})
    return "--project", write(files | more, "app")


def step(planned):
    key = next((each for each in ("bridge", "moved") if planned[each]), None)
    return key, key and planned[key]["from"], minor_of(planned["tensorflow"])


def refusal(*flags, gpu=ADA):
    result = tfenv("plan", "--gpu", gpu, *flags)
    assert result.code, result.out
    return " ".join(result.err.split())


@pytest.mark.parametrize(
    ("code", "pin", "gpu", "expected"),
    [
        (GRAPH, None, "T4", (None, None, "1.15")),
        (GRAPH, None, ADA, ("bridge", "1.15", "2.5")),
        (GRAPH, None, HOPPER, ("bridge", "1.15", "2.5")),
        (GRAPH, None, BLACKWELL, ("bridge", "1.15", "2.18")),
        (GRAPH, None, "sm_103", ("bridge", "1.15", "2.18")),
        (GRAPH, "1.4.0", "T4", ("moved", "1.4", "1.14")),
        (GRAPH, "1.4.0", ADA, ("bridge", "1.4", "2.5")),
        # Its names all exist in version 2, where it would run eagerly.
        (EAGER, "1.14.0", ADA, ("bridge", "1.14", "2.5")),
        (COMPAT, "1.15.4", ADA, ("bridge", "1.15", "2.5")),
        (COMPAT + "tf.disable_v2_behavior()", "1.15.4", ADA, ("moved", "1.15", "2.4")),
        (MODEL, "2.3.1", "T4", (None, None, "2.3")),
        (MODEL, "2.3.1", ADA, ("moved", "2.3", "2.4")),
        (MODEL, "2.3.1", HOPPER, ("moved", "2.3", "2.5")),
        (MODEL, "2.12.0", BLACKWELL, ("moved", "2.12", "2.18")),
        (EAGER, "2.4.1", BLACKWELL, ("moved", "2.4", "2.18")),
        (MODEL, "2.4.1", BLACKWELL, ("bridge", "2.4", "2.18")),  # its optimizers changed
        (KERAS, "2.12.0", BLACKWELL, ("bridge", "2.12", "2.18")),  # it would get Keras 3
        (KERAS, "2.1.0", ADA, ("bridge", "2.1", "2.5")),
        (MODEL, None, BLACKWELL, (None, None, "2.22")),
    ],
)
def test_the_shortest_step_is_taken(code, pin, gpu, expected):
    lines = [f"tensorflow=={pin}"] if pin else []
    assert step(plan(*project(code, *lines), gpu=gpu)) == expected


@pytest.mark.parametrize(
    ("code", "hint", "gpu", "expected"),
    [
        (KERAS, "1.12", "T4", (None, None, "1.14")),
        (KERAS, "1.12", ADA, ("bridge", "1.14", "2.5")),
        (KERAS, "1.15", BLACKWELL, ("bridge", "1.15", "2.18")),
        (MODEL, "2.3", ADA, ("moved", "2.3", "2.4")),
        (MODEL, "2.8", ADA, (None, None, "2.8")),
        (MODEL, "2.8", BLACKWELL, ("bridge", "2.8", "2.18")),
        (MODEL, "2.13", BLACKWELL, ("moved", "2.13", "2.18")),
        (TF + "tf.keras.ops.mean", "1.15", BLACKWELL, (None, None, "2.22")),
    ],
)
@pytest.mark.parametrize("file", ["README.md", "Dockerfile"])
def test_code_whose_release_is_only_hinted_at_takes_the_same_step(code, hint, gpu, expected, file):
    said = {"README.md": f"TensorFlow {hint}", "Dockerfile": f"FROM tensorflow/tensorflow:{hint}.0"}
    assert step(plan(*project(code, **{file: said[file]}), gpu=gpu)) == expected


@pytest.mark.parametrize(
    ("code", "days", "expected"),
    [
        (KERAS_2, ["2018-10-16"], ("bridge", "1.15", "2.5")),
        (KERAS_2, ["2018-10-16", "2026-01-01"], ("bridge", "1.15", "2.5")),  # a later user's
        (KERAS_2, ["2018-10-16", "2022-01-01"], (None, None, "2.12")),
        (KERAS_2, ["2026-01-01"], (None, None, "2.12")),
        (KERAS_2 + EAGER, ["2018-10-16", "2026-01-01"], (None, None, "2.12")),  # may be a port
        (KERAS, ["2018-10-16"], (None, None, "2.22")),
    ],
)
def test_commits_date_code_for_the_separate_keras(code, days, expected):
    for day in days:
        commit("app", {"train.py": f"{code}# {day}"}, day)
    commit("app", {"README.md": "A later word."}, "2023-01-01" if max(days) < "2023" else None)
    assert step(plan("--project=app", gpu=ADA)) == expected


@pytest.mark.index
def test_such_a_lock_stays_fresh_in_a_copy_with_no_history():
    commit("app", {"train.py": KERAS_2}, "2018-10-16")
    assert lock("--project=app", gpu=ADA).bridge
    shutil.rmtree("app/.git")
    assert tfenv("lock", "--gpu", ADA, "--project=app", "--check").code == 0
    assert step(plan("--project=app", gpu=ADA)) == ("bridge", "1.15", "2.5")


def test_a_hint_of_the_python_names_no_release():
    flags = project(KERAS, **{".python-version": "3.8"})
    assert step(plan(*flags, gpu=BLACKWELL)) == (None, None, "2.22")


def test_a_hint_is_no_cause_for_a_refusal():
    flags = project(KERAS, **{"README.md": "TensorFlow 1.15"})
    assert step(plan(*flags, "--no-bridge", gpu=ADA)) == (None, None, "2.4")
    flags = project(MODEL, "tensorflow-ranking", **{"README.md": "TensorFlow 2.8"})
    assert plan(*flags, gpu=BLACKWELL)


def test_the_first_lines_say_which_step_was_taken_and_why():
    flags = project(GRAPH)
    lines = tfenv("plan", "--gpu", ADA, *flags).out.splitlines()
    assert lines[1].split() == ["bridge", "from", "TensorFlow", "1.15"]
    planned = plan(*flags, gpu=ADA)
    assert planned["reasons"][0].startswith("Your code is for TensorFlow 1.15, which has no code")
    assert planned["evidence"] == [
        {"file": "app/train.py", "line": 2, "says": "uses tf.placeholder"}
    ]


def test_the_python_is_the_nearest_to_that_of_the_old_release():
    flags = project(GRAPH)
    assert [plan(*flags, gpu=gpu)["python"] for gpu in (ADA, BLACKWELL)] == ["3.7", "3.9"]
    assert plan(*flags, "--python", "3.8", gpu=ADA)["python"] == "3.8"


@pytest.mark.parametrize(
    "flags",
    [["--no-bridge"], ["--tf", "1.15"], ["--tf", "<2"], ["--package", "tensorflow==1.15.5"]],
)
def test_a_named_release_is_never_replaced_and_the_move_can_be_forbidden(flags):
    assert "be made native on sm_89" in refusal(*project(GRAPH), *flags)


def test_the_key_forbids_the_step_with_no_bridge_too():
    project(MODEL, "tensorflow==2.3.1")
    write({"tfenv.yaml": "environments: {old: {gpu: RTX 4090, project: app, bridge: false}}"})
    result = tfenv("plan", "old")
    assert result.code and "be made native on sm_89" in result.err


def test_a_flag_that_stands_in_the_way_causes_no_move():
    assert "Without --python it works" in refusal(*project(GRAPH), "--python", "3.9", gpu="T4")


def test_a_name_that_is_not_carried_is_refused_with_its_line_and_the_cards_that_run_it():
    said = refusal(
        *project(GRAPH + "def f():\n    return tf.contrib.boosted_trees.estimator_batch")
    )
    assert "app/train.py:4 uses tf.contrib.boosted_trees.estimator_batch" in said
    assert "Tesla T4" in said


@pytest.mark.parametrize(
    ("pin", "gpu"), [("1.15.5", ADA), ("1.15.5", BLACKWELL), ("2.2.0", BLACKWELL)]
)
def test_a_method_that_the_host_has_disabled_is_refused_with_its_line(pin, gpu):
    flags = project(MODEL + "model.to_yaml()", f"tensorflow=={pin}")
    assert "app/train.py:3 uses .to_yaml" in refusal(*flags, gpu=gpu)


@pytest.mark.parametrize(
    ("code", "lines", "expected"),
    [
        (KERAS + "model.to_yaml()", ["tensorflow==1.15.5"], ("bridge", "1.15", "2.18")),
        (GRAPH + "settings.to_yaml()", [], ("bridge", "1.15", "2.18")),
        (KERAS + "settings.to_yaml()", [], (None, None, "2.22")),
    ],
)
def test_that_method_is_no_obstacle_in_the_old_keras_or_in_another_library(code, lines, expected):
    planned = plan(*project(code, *lines), gpu=BLACKWELL)
    assert step(planned) == expected and "to_yaml" not in str(planned)


def test_such_a_name_in_a_side_script_is_a_warning():
    flags = project(GRAPH, **{"plot.py": TF + "tf.contrib.boosted_trees"})
    assert "plot.py:2 uses tf.contrib.boosted_trees" in plan(*flags, gpu=ADA)["warnings"][0]


@pytest.mark.parametrize("line", ["print 'loss', x", "print 'loss' % (\n  x)"])
def test_a_program_in_python_2_is_refused_unless_another_starts(line):
    flags = project(GRAPH + "import report", **{"report.py": line})
    assert "app/report.py:1 is Python 2" in refusal(*flags)
    assert plan(*project(GRAPH + "import report", **{"predict.py": GRAPH}), gpu=ADA)["bridge"]


def test_a_name_that_went_before_the_oldest_release_is_refused():
    assert "train.py:2 uses tf.pack" in refusal(*project(TF + "tf.pack", "tensorflow==0.12.1"))


def test_a_package_that_ended_before_the_host_is_named():
    flags = project(MODEL, "tensorflow==2.3.1", "tensorflow-addons==0.11.2")
    assert "`tensorflow-addons==0.11.2` (app/requirements.txt:2)" in refusal(*flags, gpu=BLACKWELL)


def test_pip_commands_are_not_offered_for_the_bridge():
    assert "`tfenv install`" in refusal(*project(GRAPH), "--pip")


@pytest.mark.index
@pytest.mark.matrix
def test_a_pin_that_cannot_be_compiled_moves():
    locked = lock(*project(GRAPH, "tensorflow==1.4.0", "PyYAML==3.12"), gpu=ADA)
    assert locked.freed == ("pyyaml",) and pins(locked)["pyyaml"].version != "3.12"


@pytest.mark.index
def test_only_the_pins_that_must_move_do():
    lines = ["tensorflow==2.3.1", "tensorflow-addons==0.11.2", "numpy==1.18.5", "tqdm==4.40.0"]
    locked = lock(*project(MODEL, *lines, "click"), gpu=ADA)
    versions = {name: pin.version for name, pin in pins(locked).items()}
    assert (locked.moved, locked.freed) == ({"from": "2.3"}, ("numpy", "tensorflow-addons"))
    assert minor_of(versions["tensorflow-addons"]) in ("0.12", "0.13", "0.14")
    assert (versions["numpy"], versions["tqdm"], versions["click"]) == ("1.19.5", "4.40.0", "7.1.2")
    assert "`numpy==1.18.5` (app/requirements.txt:3) becomes 1.19.5" in locked.notes[0]


@pytest.mark.index
@pytest.mark.parametrize("gpu", [ADA, BLACKWELL])
def test_an_old_keras_is_kept_and_the_context_has_the_bridge(gpu, tmp_path):
    flags = project(KERAS, "tensorflow-gpu==1.13.1", "Keras==2.1.6", "tqdm")
    locked = lock(*flags, gpu=gpu)
    assert locked.bridge == {"from": "1.13"}
    assert pins(locked)["keras"].version == "2.1.6" and "keras-nightly" not in pins(locked)
    assert tfenv("render", "--gpu", gpu, *flags, "--output", "out").code == 0
    (dockerfile,) = tmp_path.glob("out/**/Dockerfile")
    assert "tfenv.bridge=" in dockerfile.read_text()
    assert "NVIDIA_TF32_OVERRIDE" in dockerfile.read_text()
    settings = json.loads((dockerfile.parent / "bridge/tfenv_bridge/settings.json").read_bytes())
    assert settings["keras"] == "2.1.6" and {"keras", "tqdm"} <= set(settings["packages"])
    assert not {"tensorboard", "tf-keras"} & set(settings["packages"])


@pytest.mark.index
@pytest.mark.parametrize(
    ("pin", "expected"), [("1.16.4", ({"from": "1.15"}, "1.19.5")), ("1.26.4", (None, "1.26.4"))]
)
def test_a_pin_that_is_newer_than_a_hint_outranks_it(pin, expected):
    locked = lock(*project(KERAS, f"numpy=={pin}", **{"README.md": "TensorFlow 1.15"}), gpu=ADA)
    assert (locked.bridge, pins(locked)["numpy"].version) == expected


@pytest.mark.index
def test_a_lock_outranks_a_hint_until_it_is_upgraded():
    flags = project(MODEL)
    lock(*flags, "--as-of=2025-03-11", gpu=BLACKWELL)  # 2.18, which is also the bridge's host
    flags = (*project(MODEL, **{"README.md": "TensorFlow 2.8"}), "--as-of=2025-03-11")
    assert tfenv("lock", "--gpu", BLACKWELL, *flags, "--check").code == 0
    assert step(plan(*flags, gpu=BLACKWELL)) == (None, None, "2.18")
    assert not lock(*flags, "--package=tqdm", gpu=BLACKWELL).bridge
    assert lock(*flags, "--upgrade", gpu=BLACKWELL).bridge == {"from": "2.8"}


@pytest.mark.index
@pytest.mark.parametrize(
    "lines",
    [
        ["keras==2.1.6", "numpy==1.16.4"],
        pytest.param(["tensorflow==2.3.1"], marks=pytest.mark.matrix),
    ],
)
def test_jupyter_is_added_to_the_moved_stack(lines):
    flags = project(MODEL, *lines)
    below = lock(*flags, gpu=ADA)
    write({"locks/sm_89-jupyter.lock.json": below.dumps()})  # so that it is kept where we see it
    result = tfenv("run", "--gpu", ADA, *flags, "--jupyter", "--dry-run", "--network=host")
    assert result.code == 0, result.err
    wider = Lock.read(Path("locks/sm_89-jupyter.lock.json"))
    assert wider.move_record == below.move_record != {}
    assert pins(below).items() < pins(wider).items()
    assert pins(wider)["jupyterlab"].version.startswith("3.")


@pytest.mark.index
def test_a_lock_is_stale_once_the_code_needs_no_bridge():
    flags = project(GRAPH)
    lock(*flags, gpu=ADA)
    project(MODEL)
    result = tfenv("lock", "--gpu", ADA, *flags, "--check")
    assert result.code == 1 and "code changed" in result.err
    assert not lock(*flags, gpu=ADA).bridge
