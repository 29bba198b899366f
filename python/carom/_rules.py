"""Rules of your own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._outcomes import Outcome
from ._situation import Call, Situation, read_call
from ._state import Named


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """A shot that is to be judged."""

    before: Situation
    on: tuple[str, ...]
    """The balls that were on."""
    call: Call
    outcome: Outcome
    called_pot: str | None
    """The ball that was called and made, or that went in by an obvious shot."""


class Rules(ABC):
    """The rules of a game. They keep no state: all of that is in the `Situation`."""

    @property
    def name(self) -> str:
        return type(self).__name__

    def start(self, situation: Situation) -> None:  # noqa: B027
        """Completes the first situation, which has the balls racked and player 0 to break."""

    def on(self, situation: Situation) -> Iterable[str]:
        """The balls that the cue ball may hit first. Until the game is over there must be one."""
        return situation.balls

    @abstractmethod
    def judge(self, shot: Evidence, after: Situation) -> str | None:
        """Returns the reason for a foul, if any, and makes `after` the situation that follows.

        `after` comes with the balls where the shot left them, the same player's turn, and no
        break, ball in hand or choice.
        """


@dataclass(frozen=True)
class Referee:
    """What `src/python/own_rules.rs` calls. It turns indices and JSON into ids and objects."""

    rules: Rules

    def start(self, ids: list[str], text: str) -> str:
        situation = Situation._read(text, tuple(ids))
        self.rules.start(situation)
        return situation._write(tuple(ids))

    def on(self, ids: list[str], text: str) -> list[int]:
        names = Named(ids=tuple(ids))
        return [names.index(id) for id in self.rules.on(Situation._read(text, names.ids))]

    def judge(
        self, ids: list[str], facts: tuple[Any, ...], text: str
    ) -> tuple[str, str | None, list[int]]:
        names = Named(ids=tuple(ids))
        before, on, call, outcome, made = facts
        evidence = Evidence(
            before=Situation._read(before, names.ids),
            on=tuple(ids[ball] for ball in on),
            call=read_call(call, names.ids),
            outcome=Outcome._read(outcome, names.ids),
            called_pot=None if made is None else ids[made],
        )
        after = Situation._read(text, names.ids)
        foul = self.rules.judge(evidence, after)
        if not isinstance(foul, str | None):
            raise TypeError(f"return the reason for a foul, or None, not {foul!r}")
        return after._write(names.ids), foul, [names.index(id) for id in after._spotted]
