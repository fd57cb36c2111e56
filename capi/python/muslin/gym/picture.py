"""A small view of the task from above, with no need for OpenGL."""

import numpy as np
from numpy.typing import NDArray

from .task import HIGH, REACH, FoldTask

_PIXELS = 256
_TABLE, _FRONT, _BACK = (205, 195, 175), (65, 115, 205), (140, 180, 235)
_OPEN, _CLOSED = (60, 60, 60), (215, 60, 50)


def picture(task: FoldTask, index: int) -> NDArray[np.uint8]:
    """The cloth's back is paler than its front, and each hand is a ring."""
    line = np.linspace(-HIGH[0], HIGH[0], _PIXELS)
    pixels = np.stack(np.meshgrid(line, line), axis=-1)
    image = np.full((_PIXELS, _PIXELS, 3), _TABLE, np.uint8)
    heights = np.full((_PIXELS, _PIXELS), -np.inf)

    for corners in task.cloth.in_world(task.batch[index]).positions[task.mesh.triangles]:
        edges = corners[1:] - corners[0]
        normal = np.cross(*edges)
        if abs(normal[2]) < 1e-9:
            continue
        (left, bottom), (right, top) = np.searchsorted(line, [corners[:, :2].min(0), corners[:, :2].max(0)])
        box = np.s_[bottom:top, left:right]
        weights = (pixels[box] - corners[0, :2]) @ np.linalg.inv(edges[:, :2])
        height = corners[0, 2] + weights @ edges[:, 2]
        seen = (weights.min(axis=2) > -1e-4) & (weights.sum(axis=2) < 1 + 1e-4) & (height > heights[box])
        heights[box][seen] = height[seen]
        light = 0.5 + 0.5 * abs(normal[2]) / np.linalg.norm(normal)
        image[box][seen] = light * np.array(_FRONT if normal[2] > 0 else _BACK)

    for hand, closed in zip(task.state.hands[index], task.state.closed[index], strict=True):
        image[abs(np.linalg.norm(pixels - hand[:2], axis=2) - REACH) < 0.003] = _CLOSED if closed else _OPEN
    return np.ascontiguousarray(image[::-1])
