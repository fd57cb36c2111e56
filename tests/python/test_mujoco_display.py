"""The cloth in MuJoCo's own renderer, through EGL, and in its viewer, on a virtual screen."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import mujoco
import numpy as np
import pytest
from scenes import patch

import muslin
from muslin.mujoco import add_skin, draw, update_skin

RED = (1, 0, 0, 1)
PIXELS = 120
CAMERAS = """<mujoco><statistic extent="1"/><worldbody>
  <camera name="above" pos="0 0 1" fovy="30"/>
  <camera name="below" pos="0 0 -1" euler="180 0 0" fovy="30"/>
</worldbody></mujoco>"""


@pytest.mark.parametrize("way", ["skin", "triangles"])
def test_both_sides_show_where_the_cloth_now_is(world, way):
    world.set_environment(gravity=(0, 0, 0))
    cloth = world.add_cloth(patch(), velocity=(1, 0, 0))
    spec = mujoco.MjSpec.from_string(CAMERAS)
    if way == "skin":
        add_skin(spec, "cloth", cloth, RED)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    scale = PIXELS / 2 / np.tan(np.radians(15))  # Pixels for a metre.

    with mujoco.Renderer(model, PIXELS, PIXELS) as renderer:
        world.step(0.1)
        if way == "skin":
            update_skin(model, "cloth", cloth)
        for camera in ("above", "below"):
            renderer.update_scene(data, camera)
            if way == "triangles":
                draw(renderer.scene, cloth, RED)
            image = renderer.render().astype(int)
            _, columns = np.nonzero(image[..., 0] > image[..., 2] + 80)
            assert len(columns) == pytest.approx((0.2 * scale) ** 2, rel=0.06)
            assert columns.mean() + 0.5 == pytest.approx(PIXELS / 2 + 0.1 * scale, abs=1)


def test_what_cannot_be_shown_is_refused(world):
    cloth = world.add_cloth(patch())
    model = mujoco.MjModel.from_xml_string(CAMERAS)
    with pytest.raises(muslin.InvalidArgumentError, match="add_skin"):
        update_skin(model, "cloth", cloth)
    with pytest.raises(muslin.InvalidArgumentError, match="max_geom"):
        draw(mujoco.MjvScene(model, 10), cloth)


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_an_example_plays_in_the_viewer():
    example = Path(muslin.__file__).parents[1] / "examples/mujoco_fold.py"
    command = ["xvfb-run", "--auto-servernum", sys.executable, example, "--view"]
    result = subprocess.run(command, env=os.environ | {"MUJOCO_GL": "glfw"}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "The cloth covers" in result.stdout
