"""A Gymnasium environment for folding. Importing this registers it as "muslin/Fold-v0"."""

import gymnasium

from .environments import FoldEnv, FoldVectorEnv
from .policy import scripted_policy

gymnasium.register(
    "muslin/Fold-v0",
    entry_point="muslin.gym:FoldEnv",
    vector_entry_point="muslin.gym:FoldVectorEnv",
    max_episode_steps=60,
)

__all__ = ["FoldEnv", "FoldVectorEnv", "scripted_policy"]
