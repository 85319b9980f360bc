"""Video of whole simulated matches, with their true record. The table is drawn once for each change."""

from pi_companion.simulator.video.conditions import Conditions, CubeForm
from pi_companion.simulator.video.match_video import MatchVideo, write_video

__all__ = ["Conditions", "CubeForm", "MatchVideo", "write_video"]
