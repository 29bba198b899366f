"""States and events as NumPy arrays, from the columns that `src/python/tables.rs` fills."""

from dataclasses import dataclass
from sys import getsizeof
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
Flags: TypeAlias = NDArray[np.bool_]
Words: TypeAlias = NDArray[np.str_]

MOTIONS = np.array(_native.MOTIONS)
IN_PLAY = ~np.isin(MOTIONS, ["pocketed", "off_table", "removed"])
_KINDS = np.array(_native.EVENT_KINDS)
_PARTNERS = np.array(_native.PARTNERS)

_EVENT = np.dtype(
    [
        ("time", "f8"),
        ("kind", _KINDS.dtype),
        ("ball", "i4"),
        ("partner", _PARTNERS.dtype),
        ("other", "i4"),
        ("impulse", "f8"),
    ]
)
_DETAILS = np.dtype(
    [("place", "f8", 3), ("normal", "f8", 3)]
    + [
        (f"{of}_{when}", "f8", (2, 3))
        for of in ("velocity", "spin")
        for when in ("before", "after")
    ]
)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Named:
    ids: tuple[str, ...]
    """Every ball that has existed, in the order of the arrays and of events' indices."""

    def index(self, ball: str) -> int:
        """The place in the arrays of the latest ball with this id."""
        if ball not in self.ids:
            raise Error(f"there is no ball {ball!r}")
        return len(self.ids) - 1 - self.ids[::-1].index(ball)

    def __sizeof__(self) -> int:
        """Counts the arrays and the ids, so that Dask knows what a result weighs."""
        arrays = (value for value in vars(self).values() if isinstance(value, np.ndarray))
        ids = getsizeof(self.ids) + sum(map(getsizeof, self.ids))
        return object.__sizeof__(self) + ids + sum(array.nbytes for array in arrays)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Balls(Named):
    position: Floats
    velocity: Floats
    acceleration: Floats
    spin: Floats
    radius: Floats
    mass: Floats
    temperature: Floats
    charge: Floats
    moment: Floats
    growth: Floats
    motion: Words
    """Such as "rolling" or "pocketed". A ball that does not exist is "removed", and all NaN."""
    in_play: Flags


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class State(_Balls):
    """Every ball at one instant. Vectors have the shape (balls, 3)."""

    time: float
    digest: str
    """A hash of the time and of every bit of every ball."""
    counts: dict[str, int]
    """How many events of each kind there have been."""

    def __repr__(self) -> str:
        return f"<carom.State of {len(self.ids)} balls at {self.time:g} s>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Trajectory(_Balls):
    """Every ball at many instants. Vectors have the shape (times, balls, 3)."""

    time: Floats

    def __repr__(self) -> str:
        return f"<carom.Trajectory of {len(self.ids)} balls at {self.time.size} times>"


def _fields(
    rows: "_native._Columns", shape: tuple[int, ...], order: NDArray[np.intp] | None = None
) -> dict[str, Any]:
    """The fields of `_Balls`. `shape` ends with the balls, and `order` rearranges the instants."""

    def arranged(name: str, *row: int) -> NDArray[Any]:
        column = rows[name]
        if order is not None:
            column = column.reshape(order.size, shape[-1], *row)[order]
        return column.reshape(*shape, *row)

    vectors = arranged("vectors", len(_native.VECTORS), 3)
    properties, motion = arranged("properties", len(_native.PROPERTIES)), arranged("motion")
    return {
        **{name: vectors[..., k, :].copy() for k, name in enumerate(_native.VECTORS)},
        **{name: properties[..., k].copy() for k, name in enumerate(_native.PROPERTIES)},
        "motion": MOTIONS[motion],
        "in_play": IN_PLAY[motion],
    }


def state(parts: "_native._StateParts") -> State:
    time, digest, counts, ids, rows = parts
    return State(
        time=time,
        digest=digest,
        counts=dict(zip(_native.EVENT_KINDS, counts, strict=True)),
        ids=tuple(ids),
        **_fields(rows, (len(ids),)),
    )


def trajectory(
    playback: _native.Playback, ids: tuple[str, ...], times: ArrayLike, unwrap: bool
) -> Trajectory:
    time = np.array(times, np.float64)
    # Going forwards is far cheaper than going back.
    order = np.argsort(time, axis=None)
    ascending, back = time.ravel()[order].tolist(), np.argsort(order)
    fields = _fields(playback.sample(ascending, len(ids)), (*time.shape, len(ids)), back)
    if unwrap:
        paths = playback.paths(ascending, len(ids)).reshape(time.size, len(ids), 3)
        fields["position"] = paths[back].reshape(fields["position"].shape)
    return Trajectory(time=time, ids=ids, **fields)


def events(rows: "_native._Columns") -> NDArray[np.void]:
    table = np.empty(len(rows["time"]), _EVENT)
    for name in ("time", "ball", "other", "impulse"):
        table[name] = rows[name]
    table["kind"], table["partner"] = _KINDS[rows["kind"]], _PARTNERS[rows["partner"]]
    return table


def detailed(events: NDArray[np.void], details: Floats) -> NDArray[np.void]:
    """`events`, with more fields from the numbers that `Playback.details` gives."""
    table = np.empty(len(events), _EVENT.descr + _DETAILS.descr)
    for part in (events, details.view(_DETAILS)):
        for name in part.dtype.names or ():
            table[name] = part[name]
    return table


def vector(name: str, value: ArrayLike, sizes: tuple[int, ...] = (2, 3)) -> list[float]:
    """Three numbers, of which the last may be left out."""
    array = np.asarray(value, np.float64)
    if array.ndim != 1 or len(array) not in sizes:
        raise Error(f"{name} must be {' or '.join(map(str, sizes))} numbers, not {value!r}")
    return [*array.tolist(), 0.0][:3]


def measurements(names: list[str], values: list[float]) -> NDArray[np.void]:
    """Rows of measurements, laid end to end, as a structured array."""
    return np.array(values).view([(name, np.float64) for name in names])
