"""A finished run: its end, and its past on demand."""

import html
import os
import sys
import warnings
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _diffusion, _native, _state
from ._errors import Error, RecordingError, whole
from ._history import History
from ._state import Floats, State, Trajectory

if TYPE_CHECKING:
    from ._simulation import Simulation

# A notebook draws a run unasked only if simulating it again is quick.
_MOST_EVENTS_SHOWN = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The case that came nearest to one check's limit, or went farthest past it."""

    value: float
    limit: float
    time: float
    balls: tuple[str, ...]
    passed: bool


@dataclass(frozen=True, repr=False, kw_only=True)
class Audit:
    """The independent check of a run. It is true if it passed, and it prints as a table."""

    findings: dict[str, Finding]
    """By the name of the check."""
    energy: dict[str, float]
    """The accounts in joules: start, input, end, unexplained, and each work_, lost_ and heat_."""
    _text: str

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings.values())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._text


class Run:
    """A simulation from its start to where it stopped. `run` methods and `replay` make one.

    It keeps little more than its end. Whatever else is asked for is simulated again, to the
    same bits, or read from the recording.

    >>> import carom
    >>> run = carom.load("break").run()
    >>> run.sample([0.0, 0.5, 1.0]).position.shape
    (3, 16, 3)
    >>> run.audit().passed
    True
    """

    def __init__(
        self, past: History | _native.Playback, end: State, stop: str, title: str = ""
    ) -> None:
        self._past, self._title = past, title
        self.stop: str = stop
        """Why it stopped: "rest", "time", "events", or for a recording "interrupted"."""
        self.state: State = end
        """Every ball at the end."""

    @property
    def time(self) -> float:
        """When it stopped."""
        return self.state.time

    @property
    def digest(self) -> str:
        """The hash of the final state, as `carom run --json` prints it."""
        return self.state.digest

    @property
    def counts(self) -> dict[str, int]:
        """How many events of each kind there were."""
        return self.state.counts

    @cached_property
    def events(self) -> NDArray[np.void]:
        """A structured array of `time`, `kind`, `ball`, `partner`, `other` and `impulse`.

        `ball` is an index into `state.ids`. `partner` says what it met, such as "ball", "rail"
        or "pocket", and `other` which one. An index that does not apply is -1.
        """
        return _state.events(self._playback.events())

    @cached_property
    def detailed_events(self) -> NDArray[np.void]:
        """`events`, with where each happened and what it did. What an event lacks is NaN.

        `place` is the point of contact, or else the ball's centre, and `normal` points towards
        `ball`. `velocity_before`, `velocity_after`, `spin_before` and `spin_after` each have the
        shape (2, 3): for `ball`, and for the other ball.
        """
        return _state.detailed(self.events, self._playback.details())

    @property
    def checkpoints(self) -> list[float]:
        """The times at which the recording holds the whole state."""
        return self._playback.checkpoints()[0]

    def at(self, time: float) -> State:
        """Every ball at this time."""
        return _state.state(self._playback.state(time))

    def sample(self, times: ArrayLike, *, unwrap: bool = False) -> Trajectory:
        """Every ball at each of these times.

        With `unwrap`, positions go on across the seams of a periodic box or zone, from where they
        are at the earliest time.
        """
        return _state.trajectory(self._playback, self.state.ids, times, unwrap)

    def radial_distribution(
        self, times: ArrayLike | None = None, *, bins: int = 120, reach: float | None = None
    ) -> tuple[Floats, Floats]:
        """The distances r, and g(r) averaged over `times`: by default 50, in the run's second half.

        It reaches six mean spacings by default, and at most half the box.
        """
        if times is None:
            times = np.linspace((self.checkpoints[0] + self.time) / 2, self.time, 50)
        ascending = np.sort(np.array(times, np.float64), axis=None).tolist()
        r, g = self._playback.radial_distribution(ascending, whole("bins", bins, 1), reach)
        return np.array(r), np.array(g)

    def mean_square_displacement(
        self, samples: int = 201, *, start: float | None = None
    ) -> tuple[Floats, Floats]:
        """The lags, and the mean over all balls and origins of the squared unwrapped displacement.

        It takes so many `samples`, evenly from `start` to the end. The longest lags have few
        origins, and so are the least certain.
        """
        first = self.checkpoints[0] if start is None else start
        if first > self.time:
            raise Error(f"start must not be after the end, at {self.time} s")
        times, balls = np.linspace(first, self.time, whole("samples", samples, 2)), self.state.ids
        paths = self._playback.paths(times.tolist(), len(balls)).reshape(len(times), len(balls), 3)
        return times - first, _diffusion.mean_square_displacement(paths)

    def measure(self, every: float | None = None) -> NDArray[np.void]:
        """Energies, momenta, pressure, stress and the rate of collisions, as a structured array.

        It has the columns of `carom run --measure`, and a row at the start, `every` so many
        seconds, and at the end. The default is a hundredth of the run. A rate that a row lacks
        is NaN.
        """
        return _state.measurements(*self._playback.measure(every))

    def resume(self, time: float | None = None) -> "Simulation":
        """A new simulation that begins at this time of the run, or else at its end.

        If another physics revision recorded the run, this warns, and goes on under today's.
        """
        from ._simulation import Simulation

        return Simulation._from(History(self._playback.resume(time)))

    def audit(self) -> Audit:
        """Checks the whole run for overlap, jumps, and gains of momentum or energy."""
        text, rows, energy = self._playback.audit()
        findings = {
            check: Finding(value=value, limit=limit, time=time, balls=tuple(ids), passed=passed)
            for check, value, limit, time, ids, passed in rows
        }
        return Audit(findings=findings, energy=dict(energy), _text=text)

    def record(self, path: str | os.PathLike[str], *, checkpoints_only: bool = False) -> None:
        """Writes a .carom recording. A run that was read from one is written as it was read."""
        if isinstance(self._past, History):
            self._past.rewound().record(path, not checkpoints_only, self._past.present, self.stop)
        else:
            _native.save(path, *self._past.__getnewargs__())

    def render(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        format: str | None = None,
        at: float | None = None,
        width: int | None = None,
        duration: float | None = None,
        color: str = "ball",
        view: str = "auto",
        title: str | None = None,
    ) -> bytes:
        """Draws the run, and writes the picture to `path` if there is one.

        `format` is "png", "svg", "gif" or "html"; by default the path's, or else PNG. The other
        options are those of `carom render`.
        """
        name = f"picture.{format or 'png'}" if format or path is None else os.fspath(path)
        width = None if width is None else whole("width", width)
        title = self._title if title is None else title
        picture = self._playback.render(name, title, color, view, at, width, duration)
        if path is not None:
            _native.save(path, picture)
        return picture

    @cached_property
    def _playback(self) -> _native.Playback:
        if isinstance(self._past, History):
            return _native.Playback(self._past.rewound().outline(self._past.present, self.stop))
        return self._past

    def _repr_png_(self) -> bytes | None:
        return self.render(width=800) if sum(self.counts.values()) <= _MOST_EVENTS_SHOWN else None

    def _repr_html_(self) -> str | None:
        """A player with a scrubber, in a frame that keeps its script apart from the notebook."""
        if sum(self.counts.values()) > _MOST_EVENTS_SHOWN:
            return None
        page = html.escape(self.render(format="html").decode())
        style = "width: 100%; max-width: 800px; height: 540px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def __sizeof__(self) -> int:
        parts = {id(part): part for part in vars(self).values()}
        return sum(map(sys.getsizeof, parts.values()))

    def __getstate__(self) -> dict[str, Any]:
        return {name: self.__dict__[name] for name in ("_past", "_title", "stop", "state")}

    def __repr__(self) -> str:
        events = sum(self.counts.values())
        return f"<carom.Run of {events} events, stopped by {self.stop} at {self.time:g} s>"


def replay(path: str | os.PathLike[str]) -> Run:
    """Opens a .carom recording. If it is damaged or cut short, this warns and plays what it can."""
    playback = _native.Playback(Path(path).read_bytes())
    try:
        stop, damage = playback.check()
        if stop is None:
            damage.append("it is cut short")
        if playback.checkpoints()[1]:
            damage.append(
                "another physics revision made it, so only its `checkpoints` can be shown"
            )
        for fault in damage:
            warnings.warn(f"{os.fspath(path)}: {fault}", stacklevel=2)
        end = _state.state(playback.state(None))
        return Run(playback, end, stop or "interrupted", Path(path).name)
    except RecordingError as error:
        named = RecordingError(f"{os.fspath(path)}: {error}")
        named.file = Path(path)
        raise named from None
