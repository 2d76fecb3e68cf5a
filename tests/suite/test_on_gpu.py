import pytest

from tests.support.cli import run, statuses

pytestmark = [pytest.mark.gpu, pytest.mark.docker]


def test_an_image_for_this_machines_gpu_passes_every_check():
    result = run("build", "--gpu=auto", "--require-gpu", "--tag=tfenv-test:gpu", "--rm", "--json")
    assert result.code == 0
    assert set(statuses(result.json["images"][0]["report"]).values()) == {"passed"}
