import os

import pytest

import muslin

# MuJoCo and Ray read these when they are imported. The second keeps Ray on loopback, on Linux too.
os.environ.setdefault("MUJOCO_GL", "egl")
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"


@pytest.fixture
def world():
    with muslin.World(backend="cpu") as made:
        yield made


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def backend(request):
    try:
        muslin.World(backend=request.param).close()
    except muslin.BackendUnavailableError as error:
        pytest.skip(str(error))
    return request.param
