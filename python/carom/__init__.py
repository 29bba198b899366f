"""An event-driven, deterministic billiards and particle engine.

>>> import carom
>>> carom.load("nine-ball").run().stop
'rest'

All quantities are SI, and angles are radians.
"""

from . import _native
from ._candidates import Aims, Candidate
from ._errors import EndlessError, Error, RecordingError, ScenarioError
from ._game import Game, PastShot, Ruling
from ._games import Games, Rulings
from ._outcomes import Incident, Outcome, Outcomes
from ._player import Player
from ._pooltool import from_pooltool
from ._rules import Evidence, Rules
from ._run import Audit, Finding, Run, replay
from ._shots import Noise, Shooter
from ._simulation import Simulation
from ._situation import Shot, Situation
from ._state import State, Trajectory
from ._strike import Strike
from ._table import PocketShape, Table
from ._world import World, load, scenarios

__version__: str = _native.VERSION

__all__ = [
    "Aims",
    "Audit",
    "Candidate",
    "EndlessError",
    "Error",
    "Evidence",
    "Finding",
    "Game",
    "Games",
    "Incident",
    "Noise",
    "Outcome",
    "Outcomes",
    "PastShot",
    "Player",
    "PocketShape",
    "RecordingError",
    "Rules",
    "Ruling",
    "Rulings",
    "Run",
    "ScenarioError",
    "Shooter",
    "Shot",
    "Simulation",
    "Situation",
    "State",
    "Strike",
    "Table",
    "Trajectory",
    "World",
    "from_pooltool",
    "load",
    "replay",
    "scenarios",
]

# Tracebacks and pickles then name the public place, which will not move.
for _name in __all__:
    globals()[_name].__module__ = __name__
del _name
