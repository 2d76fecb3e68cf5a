from pathlib import Path

import pytest

from tests.support.cli import tfenv
from tests.support.projects import write
from tfenv.ci import self_wheel
from tfenv.config import local_gpus

WORKFLOW = ".github/workflows/tfenv.yml"


@pytest.fixture(autouse=True)
def with_no_gpu(monkeypatch):
    monkeypatch.setattr(local_gpus, "query", local_gpus.LocalGpus)


def files():
    return {path.as_posix() for path in Path().rglob("*") if path.is_file()}


def test_it_writes_one_short_file_and_says_one_line(monkeypatch):
    monkeypatch.setenv("TFENV_REGISTRY", "example.com/tf")  # a variable asks for no workflow
    write({"train.py": ""})
    result = tfenv("init", "--gpu=T4")
    assert (result.out, result.err) == ("Wrote tfenv.yaml, for T4\n", "Next: tfenv plan\n")
    assert files() == {"train.py", "tfenv.yaml"}
    text = Path("tfenv.yaml").read_text()
    assert len(text.splitlines()) <= 10 and "project: ." in text and "schema" not in text


def test_it_says_when_the_gpu_is_a_guess_and_where_to_go():
    result = tfenv("init", "my app")
    assert "no NVIDIA GPU" in result.err and "Next: cd 'my app' && tfenv plan" in result.err


@pytest.mark.parametrize("flag", ["--ci", "--registry=example.com/tf"])
def test_ci_is_written_when_it_is_asked_for(flag):
    assert tfenv("init", flag).code == 0
    assert files() == {"tfenv.yaml", "tfenv.schema.json", WORKFLOW, self_wheel.PATH.as_posix()}
    assert "$schema=tfenv.schema.json" in Path("tfenv.yaml").read_text()


def test_ci_is_added_later_and_renewed_with_the_matrix_left_alone():
    write({"tfenv.yaml": (mine := "environments: {mine: {gpu: T4, project: .}}")})
    assert tfenv("init", "--ci", "--gpu=A100").code == 2
    assert tfenv("init", "--ci", "--json").json["files"] == [WORKFLOW, str(self_wheel.PATH)]
    assert "paths:" not in Path(WORKFLOW).read_text()  # any change to a project starts it
    assert tfenv("init", "--ci").code == 2
    assert tfenv("init", "--ci", "--force").code == 0
    assert Path("tfenv.yaml").read_text() == mine
    (planned,) = tfenv("plan", "--json").json["environments"]
    assert [each["path"] for each in planned["files"]["included"]] == [".github/", "tfenv.yaml"]


@pytest.mark.parametrize(
    ("tag", "gpu", "release", "bridge"),
    [
        ("1.14.0", "T4", "1.14.0", None),
        ("1.14.0", "RTX 4090", "2.5.3", {"from": "1.14"}),
        ("1.8.0", "RTX 4090", "2.5.3", {"from": "1.14"}),
    ],
)
def test_a_dockerfiles_release_is_named_only_if_the_gpu_can_run_it(tag, gpu, release, bridge):
    dockerfile = f"FROM tensorflow/tensorflow:{tag}-gpu-py3\nRUN pip install numpy==1.16.4"
    write({"Dockerfile": dockerfile, "train.py": "import keras"})
    assert tfenv("init", "--gpu", gpu).code == 0
    (planned,) = tfenv("plan", "--json").json["environments"]
    assert (planned["tensorflow"], planned["bridge"]) == (release, bridge)
    assert ("numpy==1.16.4" in Path("tfenv.yaml").read_text()) == (not bridge)


def test_beside_a_dependency_file_only_what_goes_with_that_release_loses_its_version():
    installs = "tensorflow==1.15.0 'numpy<1.17' 'gym[atari]==0.15.4'"
    write(
        {"Dockerfile": f"FROM python:3.7\nRUN pip install {installs}", "requirements.txt": "tqdm"}
    )
    assert tfenv("init", "--gpu", "RTX 4090").code == 0
    assert '["numpy", "gym[atari]==0.15.4"]' in Path("tfenv.yaml").read_text()
