"""The game as a Gymnasium environment, for training agents by reinforcement learning.

Importing this package registers the environment `YachtRoguelike-v0`, if Gymnasium is installed.
`as_policy` turns a trained agent into a policy, and `action_masks` marks the distinct actions for
an observation. Those two functions work without Gymnasium.
"""

from importlib.util import find_spec

from yacht_sim.env.agents import as_policy
from yacht_sim.env.observations import action_masks

__all__ = ["action_masks", "as_policy"]

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register(
        "YachtRoguelike-v0",
        entry_point="yacht_sim.env.environments:YachtEnv",
        vector_entry_point="yacht_sim.env.environments:YachtVectorEnv",
    )
