"""Geometry and theory. Every solver's figures come from its positions, through the same functions."""

import numpy as np

from .jobs import Fabric, Indices, Reals

GRAVITY = 9.81


def rms(values: Reals) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def side_lengths(corners: Reals) -> Reals:
    """(..., T, 3) from (..., T, 3, 2 or 3)."""
    return np.asarray(np.linalg.norm(corners - np.roll(corners, 1, axis=-2), axis=-1))


def strains(positions: Reals, triangles: Indices, rest_corners: Reals) -> Reals:
    """(..., T, 3): length over rest length, less 1, of each side of each triangle."""
    return side_lengths(positions[..., triangles, :]) / side_lengths(rest_corners) - 1


def laid_flat(corners: Reals) -> Reals:
    """(T, 3, 2): each of (T, 3, 3) triangles by itself, anticlockwise, with its steepest line upright."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    length = np.linalg.norm(first, axis=1)
    # In the complex plane, with the first side on the real axis.
    apex = ((first * second).sum(axis=1) + 1j * np.linalg.norm(np.cross(first, second), axis=1)) / length
    rise_along = first[:, 2] / length
    rise_across = (second[:, 2] - rise_along * apex.real) / apex.imag
    turn = np.exp(1j * np.arctan2(rise_along, rise_across))
    points = np.column_stack([np.zeros_like(apex), length, apex]) * turn[:, None]
    return np.stack([points.real, points.imag], axis=-1)


def wave_speed(fabric: Fabric) -> float:
    """Of a pull along the warp [m/s]."""
    return float(np.sqrt(fabric.stretch[0] / fabric.density))


def released_strip_elongation(fabric: Fabric, length: float, times: Reals) -> Reals:
    """Of an undamped strip that hangs from its top and is let go unstretched, by the wave equation.

    The free end falls freely until the pull of the top reaches it, at length / wave speed. It is then
    braked at the same rate, turns at twice the elongation of rest, and comes back the same way.
    """
    transit = length / wave_speed(fabric)
    phase = 2 - np.abs(times / transit % 4 - 2)
    at_rest = GRAVITY * transit**2 / 2
    return np.asarray(at_rest * np.where(phase < 1, phase**2, 2 - (2 - phase) ** 2))
