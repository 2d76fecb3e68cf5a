import pytest

from tfenv.gpucode.arch import Arch, Code


@pytest.mark.parametrize("text", ["sm_86", "8.6", "86", "SM86", "compute_86", " 8,6 "])
def test_spellings(text):
    assert Arch.parse(text) == (8, 6)


@pytest.mark.parametrize("text", ["", "8", "sm_", "8.6.1", "3080", "0.6"])
def test_not_a_capability(text):
    with pytest.raises(ValueError, match="not a compute capability"):
        Arch.parse(text)


@pytest.mark.parametrize(
    ("code", "runs", "does_not"),
    [
        ("sm_80", "80 86 89", "75 87 90"),
        ("sm_86", "86 89", "80"),
        ("sm_50", "50 52", "53 60"),
        ("sm_90a", "90", "100 120"),
        ("compute_80", "80 87 90 120", "75"),
        ("compute_90a", "90", "89 100 120"),
        ("compute_100f", "100 103", "110 120"),
        ("sm_120f", "120 121", "100"),
        ("sm_121f", "121", "120"),
    ],
)
def test_what_runs_where(code, runs, does_not):
    gpus = f"{runs} {does_not}".split()
    assert [gpu for gpu in gpus if Code.parse(code).runs_on(Arch.parse(gpu))] == runs.split()
