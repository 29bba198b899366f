"""Worlds, from files or from the scenario keys themselves."""

import dataclasses
import errno
import json
import os
import sys
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from . import _native, _state
from ._errors import ScenarioError
from ._run import Run
from ._simulation import Simulation
from ._state import Floats, State
from ._table import PocketShape, Table

# Far more than any scenario has.
_MOST_LEVELS = 16


def _plain(value: Any, place: str = "", depth: int = 0) -> Any:
    """`value` in the types of JSON. `place` names it in an error."""
    if depth > _MOST_LEVELS:
        raise ScenarioError(f"{place[1:]} is nested too deeply")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = dataclasses.asdict(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item, f"{place}.{key}", depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, f"{place}[{index}]", depth + 1) for index, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, float) and not np.isfinite(value):
        raise ScenarioError(f"{place[1:]} must be finite, not {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    raise ScenarioError(f"{place[1:]} is a {type(value).__name__}, which a scenario cannot hold")


def _json(keys: dict[str, Any]) -> str:
    """JSON with a line for each section, or each entry of one, which an error can then quote."""

    def section(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(map(json.dumps, value)) + "]"
        return json.dumps(value)

    return "{" + ",\n".join(f"{json.dumps(k)}: {section(v)}" for k, v in keys.items()) + "}"


class World:
    """Everything that a run starts from. It never changes.

    `World(keys)` or `World(**keys)` takes whatever a scenario file does:

    >>> import carom
    >>> carom.World(table={"preset": "snooker"}, ball=[{"id": "cue", "position": ["50 cm", 0.6]}])
    <carom.World of 1 balls>
    """

    description: str
    """What the scenario shows. Empty if it does not say."""

    def __init__(self, keys: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        if not isinstance(keys, Mapping | None):
            raise TypeError("World takes a scenario's keys; use load or World.from_toml for text")
        text = _json(_plain({**(keys or {}), **more}))
        self._position, self.description = _native.Position.from_json(text)

    @classmethod
    def _from(cls, start: tuple[_native.Position, str]) -> Self:
        world = cls.__new__(cls)
        world._position, world.description = start
        return world

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Reads a scenario written in TOML."""
        return cls._from(_native.Position.from_toml(text))

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Reads a scenario written in JSON."""
        return cls._from(_native.Position.from_json(text))

    def to_toml(self) -> str:
        """A scenario that reads back as this world, bit for bit."""
        return self._position.to_toml()

    @property
    def state(self) -> State:
        """Every ball at time zero, before any strike."""
        return _state.state(self._position.state())

    @property
    def size(self) -> tuple[float, float] | None:
        """The playing area in metres, unless it is unbounded."""
        return self._position.size()

    @property
    def table(self) -> Table:
        """The table's measurements."""
        shapes = self._position.pocket_shapes()
        corner, side = [PocketShape(**shape) for shape in shapes] if shapes else [None, None]
        preset, nose = self._position.preset(), self._position.nose_height()
        size, depth = self.size, self._position.depth()
        return Table(
            preset=preset, size=size, depth=depth, nose_height=nose, corner=corner, side=side
        )

    @property
    def pockets(self) -> Floats:
        """The centres of the pockets, shaped (pockets, 2), anticlockwise from the origin."""
        return np.array(self._position.pockets(), np.float64).reshape(-1, 2)

    @property
    def until(self) -> float | None:
        """When a run ends, unless it goes on until all is at rest."""
        return self._position.until()

    def run(
        self,
        until: float | None = None,
        *,
        max_events: int | None = None,
        threads: int | None = None,
    ) -> Run:
        """Simulates the world, as `Simulation.run` does."""
        return Simulation(self).run(until, max_events=max_events, threads=threads)

    def _repr_png_(self) -> bytes:
        return Simulation(self)._repr_png_()

    def __sizeof__(self) -> int:
        return sys.getsizeof(self._position)

    def __repr__(self) -> str:
        return f"<carom.World of {len(self.state.ids)} balls>"


def load(source: str | os.PathLike[str]) -> World:
    """Loads a built-in scenario by name, or else any file that `carom run` takes as a scenario.

    Like every way of making a world, it warns of whatever it leaves out of a file.
    """
    try:
        return World._from(_native.Position.load(source))
    except OSError:
        if os.path.exists(source):
            raise
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), source) from None


def scenarios() -> list[str]:
    """The names of the built-in scenarios."""
    return list(_native.SCENARIOS)
