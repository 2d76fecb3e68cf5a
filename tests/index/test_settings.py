import os
from pathlib import Path

import pytest

from tfenv.errors import InputError
from tfenv.index.settings import IndexSettings


@pytest.fixture(autouse=True)
def bare_environment(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "PIP_CONFIG_FILE": "pip.conf"})


def test_pips_settings_reach_uv():
    Path("pip.conf").write_text("[global]\nindex_url = https://me:pw@mirror.example/simple\n")
    settings = IndexSettings.from_host()
    assert settings.variables()["UV_DEFAULT_INDEX"] == "https://me:pw@mirror.example/simple"
    assert settings.has_credentials


def test_uvs_and_condas_settings_and_the_environment_over_both():
    Path(".config/uv").mkdir(parents=True)
    Path(".config/uv/uv.toml").write_text('[[index]]\nurl = "https://uv.example"\ndefault = true')
    Path(".condarc").write_text("channel_alias: https://conda.example/")
    variables = IndexSettings.from_host().variables()
    assert variables["PIP_INDEX_URL"] == "https://uv.example"
    assert variables["TFENV_CONDA_CHANNEL"] == "https://conda.example/conda-forge"

    os.environ.update(PIP_INDEX_URL="https://env.example", HTTPS_PROXY="http://proxy.example")
    variables = IndexSettings.from_host().variables()
    assert variables["UV_DEFAULT_INDEX"] == "https://env.example"
    assert variables["https_proxy"] == "http://proxy.example"


def test_a_ca_bundle_that_is_not_there():
    os.environ["SSL_CERT_FILE"] = "absent.pem"
    with pytest.raises(InputError, match=r"absent\.pem does not exist"):
        IndexSettings.from_host()
