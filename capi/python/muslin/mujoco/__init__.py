"""Cloth in a MuJoCo simulation. It needs the package `mujoco`."""

from .bridge import Bridge, CouplingWarning
from .display import add_skin, draw, update_skin

__all__ = ["Bridge", "CouplingWarning", "add_skin", "draw", "update_skin"]
