"""A stroke of the cue, and the keywords that describe one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error


@dataclass(frozen=True, slots=True)
class Strike:
    """A stroke of the cue. Its fields are the keys of a scenario's `[[strike]]`."""

    speed: float
    """Of the cue, in m/s."""
    aim: float = 0.0
    """Radians anticlockwise from +x."""
    elevation: float = 0.0
    """Radians above level."""
    side: float = 0.0
    """The tip's offset to the player's right, in radii."""
    top: float = 0.0
    """The tip's offset upwards, in radii."""
    cue_mass: float = 0.567
    end_mass: float = 0.0057
    """The shaft's effective sideways mass, which causes squirt."""
    e_tip: float = 0.73
    miscue_limit: float = 0.55
    """The offset, in radii, beyond which the tip slips."""


class Stroke(TypedDict, total=False):
    """Fields of a `Strike`, as keywords."""

    speed: float
    aim: float
    elevation: float
    side: float
    top: float
    cue_mass: float
    end_mass: float
    e_tip: float
    miscue_limit: float


class Strokes(TypedDict, total=False):
    """The same, as arrays that broadcast together."""

    speed: ArrayLike
    aim: ArrayLike
    elevation: ArrayLike
    side: ArrayLike
    top: ArrayLike
    cue_mass: ArrayLike
    end_mass: ArrayLike
    e_tip: ArrayLike
    miscue_limit: ArrayLike


FIELDS = tuple(field.name for field in fields(Strike))
PLAIN = Strike(0.0)


def numbers(base: Strike | None, changes: Mapping[str, Any]) -> list[Any]:
    """The value of each field: from `changes`, or else from `base`."""
    for name in changes:
        if name not in FIELDS:
            raise TypeError(f"a strike has no {name!r}; it has {', '.join(FIELDS)}")
    if base is None and "speed" not in changes:
        raise TypeError("give a Strike, or at least speed=")
    if not isinstance(base, Strike | None):
        raise TypeError(f"give a Strike or keywords such as speed=, not {type(base).__name__}")
    return [changes.get(name, getattr(base or PLAIN, name)) for name in FIELDS]


def strike_rows(
    strike: Strike | Sequence[Strike] | None, changes: Mapping[str, Any], **others: tuple[int, ...]
) -> tuple[tuple[int, ...], NDArray[np.float64]]:
    """The shape of a batch, and its strikes' numbers. `others` are more shapes to broadcast."""
    if isinstance(strike, Sequence):
        listed = np.array([numbers(each, {}) for each in strike]).reshape(-1, len(FIELDS))
        strike, changes = None, {**dict(zip(FIELDS, listed.T, strict=True)), **changes}
    columns = [np.asarray(each, np.float64) for each in numbers(strike, changes)]
    shapes = {name: column.shape for name, column in zip(FIELDS, columns, strict=True)} | others
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        named = ", ".join(f"{name} {shape}" for name, shape in shapes.items() if shape)
        raise Error(f"these shapes do not broadcast together: {named}") from None
    rows = np.empty((*shape, len(FIELDS)))
    for place, column in enumerate(columns):
        rows[..., place] = column
    return shape, rows.ravel()
