"""A baseline that folds the cloth from observations alone."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .task import ACTION_SIZE, DIRECTION, HAND_POSITIONS, HOLDING, LANDMARK_POSITIONS, LOW, SIDE, SPEED, STEP

#: The carried corners' greatest height, and how far above the others they are let go [m].
_RISE, _DROP = 0.11, 0.012
_ARRIVED = 0.004
#: Of the greatest speed. Any faster, and the cloth is pushed along the table before it has curled.
_PACE = 0.5


def _act(observation: NDArray[np.float64]) -> NDArray[np.float64]:
    hands, holding = observation[HAND_POSITIONS].reshape(2, 3), observation[HOLDING] > 0.5
    corners = observation[LANDMARK_POSITIONS].reshape(-1, 3)[:4]
    direction = np.append(observation[DIRECTION], 0)
    flat = np.array([(-1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)]) * SIDE / 2
    lifted = flat @ direction > 0
    goals = flat[lifted] - SIDE * direction

    if holding.all():
        # The hands steer the corners, not themselves: their grip gives a little.
        ahead = (goals - corners[lifted]) * (1, 1, 0)
        left = np.linalg.norm(ahead, axis=1)
        stride = ahead * np.minimum(_PACE * SPEED * STEP / np.maximum(left, 1e-9), 1)[:, None]
        targets = hands + stride
        share = 1 - np.linalg.norm(ahead - stride, axis=1) / SIDE
        targets[:, 2] = _DROP + 2 * _RISE * np.sqrt((share * (1 - share)).clip(0, None))
        grip = left.max() > _ARRIVED
    elif np.linalg.norm(corners[lifted] - goals, axis=1).max() > SIDE / 4:
        targets = corners[lifted].clip(LOW, None)
        grip = np.linalg.norm(targets - hands, axis=1).max() < _ARRIVED
    else:
        targets, grip = hands, False
    return np.column_stack([(targets - hands) / (SPEED * STEP), np.full(2, 1 if grip else -1)]).clip(-1, 1)


def scripted_policy(observation: ArrayLike) -> NDArray[np.float32]:
    """Takes the two corners, carries them over on half an ellipse, and lets go. Rows are environments."""
    rows = np.asarray(observation, np.float64)
    actions = np.array([_act(row) for row in rows.reshape(-1, rows.shape[-1])], np.float32)
    return actions.reshape(*rows.shape[:-1], ACTION_SIZE)
