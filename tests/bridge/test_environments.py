"""An old project, from its folder to a real image or virtual environment."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import engines
from tests.support.cli import check, run, statuses
from tests.support.oracle import Stack

pytestmark = [pytest.mark.index, pytest.mark.matrix]
TAG = "tfenv-test:bridge"


@pytest.fixture
def app():
    return shutil.copytree(Path(__file__).with_name("old_project"), Path("app").absolute())


def assert_old_losses(printed, app):
    done = Stack("1.15", "2.2.4").run(["train.py"], app)
    old = [float(each) for each in done.stdout.split()]
    assert len(old) == 6, done.stderr
    assert [float(each) for each in printed.split()] == pytest.approx(old, rel=1e-4)


@pytest.mark.docker
@pytest.mark.parametrize("gpu", ["RTX 4090", "RTX 5090"])
def test_an_image_gives_the_old_losses_and_passes_a_rehearsal(app, gpu):
    try:
        assert run("build", "--gpu", gpu, "--project", app, "--tag", TAG).code == 0
        printed = engines.docker("run", "--rm", TAG, "python", "train.py")
        label = engines.docker("inspect", '--format={{index .Config.Labels "tfenv.bridge"}}', TAG)
        assert run("rehearse", TAG, "--", "python", "train.py", cwd=app).code == 0
    finally:
        engines.remove(TAG)
    assert json.loads(label) == {"from": "1.15"}
    assert_old_losses(printed, app)


def test_a_virtual_environment_does_too_and_its_code_check_knows_the_bridge(app):
    flags = ["install", "env", "--gpu", "RTX 4090", "--project", app, "--json"]
    report = run(*flags).json["report"]
    assert (statuses(report)["code"], report["bridge"]) == ("passed", {"from": "1.15"})
    python = Path("env/bin/python").absolute()
    printed = subprocess.check_output([python, "train.py"], cwd=app, text=True)
    assert_old_losses(printed, app)

    # The table of names cannot know this one, so only the check finds it.
    with (app / "train.py").open("a") as file:
        file.write("slim.conv2d.absent, tf.train.Saver.absent\n")
    (fault,) = check(run(*flags).json["report"], "code")["data"]["faults"]
    assert "Saver.absent" in fault["why"]


def test_a_virtual_environment_follows_the_advice_to_exclude_a_file(app):
    (app / "train_trees.py").write_text("import tensorflow.contrib.boosted_trees")
    refused = run("install", "env", "--gpu", "RTX 4090", "--project", app)
    assert refused.code == 2 and "`exclude`" in refused.err
    keys = "gpu: RTX 4090, project: app, exclude: [train_trees.py]"
    Path("tfenv.yaml").write_text(f"environments: {{old: {{{keys}}}}}")
    installed = run("install", "env", "old")
    assert installed.code == 0 and "no use for" not in installed.err
