"""The game as a Gymnasium environment, and the way back from a trained agent to a policy.

Importing this registers `YachtRoguelike-v0`. The two functions work without Gymnasium.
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
