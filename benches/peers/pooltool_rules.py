"""Gives the events of seeded shots to pooltool's rulesets, and compares fouls and turns with Carom's.

    pip install pooltool-billiards==0.6.0 .
    python benches/peers/pooltool_rules.py [SHOTS]

Each disagreement must be one that docs/games.md explains, or this fails.
"""

import math
import random
import sys
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import pooltool as pt
from pooltool.events.datatypes import Agent, AgentType, Event, EventType
from pooltool.ruleset.datatypes import BallInHandOptions, Player, ShotConstraints
from pooltool.ruleset.eight_ball import BallGroup
from pooltool.ruleset.snooker.balls import BallGroup as SnookerGroup

import carom

GAMES = {
    "8-ball": pt.GameType.EIGHTBALL,
    "9-ball": pt.GameType.NINEBALL,
    "snooker": pt.GameType.SNOOKER,
    "three-cushion": pt.GameType.THREECUSHION,
}
KINDS = {
    "ball": (EventType.BALL_BALL, AgentType.BALL),
    "rail": (EventType.BALL_LINEAR_CUSHION, AgentType.LINEAR_CUSHION_SEGMENT),
    "pocket": (EventType.BALL_POCKET, AgentType.POCKET),
}
NOISE = carom.Noise(aim=math.radians(0.3), relative_speed=0.05)


def their_id(game: carom.Game, id: str) -> str:
    if id == "cue" and not game.name.endswith("-ball"):
        return "white"
    return f"red_{int(id[4:]):02}" if id.startswith("red-") else id


def system(game: carom.Game, outcome: carom.Outcome) -> Any:
    """All that a ruleset reads of a simulated system. `game` is as it was before the shot."""
    events, before = [], game.balls
    for time, ball, partner, other, _ in outcome.incidents:
        kind, agent = KINDS[partner]
        agents = (
            Agent(their_id(game, ball), AgentType.BALL),
            Agent(their_id(game, str(other)), agent),
        )
        events.append(Event(kind, agents, time))
    balls = {}
    for id in game.ids:
        history = [
            SimpleNamespace(s=pt.constants.stationary if is_up else pt.constants.pocketed)
            for is_up in (id in before, id in before and id not in outcome.pocketed)
        ]
        name = their_id(game, id)
        balls[name] = SimpleNamespace(id=name, history=history, state=history[-1])
    cue = SimpleNamespace(cue_ball_id=their_id(game, outcome.struck))
    return SimpleNamespace(events=events, balls=balls, cue=cue, simulated=True)


def their_ruling(game: carom.Game, ruling: carom.Ruling) -> tuple[bool, bool]:
    """Whether pooltool finds the shot legal, and lets its player go on or win."""
    now, call = game.situation, ruling.shot.call
    rules = pt.get_ruleset(GAMES[game.name])([Player("a"), Player("b")])
    rules.shot_number = 0 if now.is_break else 1
    hittable = tuple(their_id(game, id) for id in game.on)
    is_called = False
    if game.name == "8-ball":
        is_called, group = not now.is_break, BallGroup.UNDECIDED
        if now.group:
            is_solid = (now.group == "solids") == (now.player == 0)
            group = BallGroup.SOLIDS if is_solid else BallGroup.STRIPES
        hittable = (BallGroup.EIGHT if game.on == ("8",) else group).balls
    elif game.name == "snooker":
        # pooltool has no free ball, so the ball that is really on is asked of a game without it.
        plain = game.copy()
        plain.arrange(free_ball=False)
        is_called = not plain.on[0].startswith("red")
        hittable = plain.on if is_called else SnookerGroup.REDS.balls
        call = call if now.on_colour else (plain.on[0], 0)
    ball, pocket = call if isinstance(call, tuple) else (game.on[0], -1)
    rules.shot_constraints = ShotConstraints(
        ball_in_hand=BallInHandOptions.NONE,
        movable=[],
        cueable=[their_id(game, now.cue)],
        hittable=hittable,
        call_shot=is_called,
        ball_call=their_id(game, ball) if is_called else None,
        pocket_call=str(pocket) if is_called else None,
    )
    # Only fouls and turns are compared, and pooltool's scoring asserts things of the call.
    rules.get_score = lambda *_: Counter(a=0, b=0)
    info = rules.build_shot_info(system(game, ruling.outcome))
    return info.legal, not info.turn_over


def cause(game: carom.Game, ruling: carom.Ruling) -> str | None:
    """The difference between the two sets of rules that a disagreement comes from."""
    now, outcome, is_pool = game.situation, ruling.outcome, game.name.endswith("-ball")
    hits = [each for each in outcome.incidents if each.ball == now.cue and each.partner == "ball"]
    called = ruling.shot.call[0] if isinstance(ruling.shot.call, tuple) else None
    causes = {
        "a ball off the table": bool(outcome.off_table),
        "a push out": ruling.shot.call == "push_out",
        "a jump or a push stroke": ruling.foul in ("jump", "push_stroke"),
        "a free ball": now.free_ball,
        "the opening shot": now.is_break and ruling.foul == "wrong_ball_first",
        "the head string": ruling.foul == "behind_head_string",
        "two balls hit at once": len(hits) > 1 and hits[0].time == hits[1].time,
        "a rail at the instant of contact": bool(hits)
        and any(each.partner == "rail" and each.time == hits[0].time for each in outcome.incidents),
        "the 8 on the break": game.name == "8-ball" and now.is_break and "8" in outcome.pocketed,
        "the 8 lost without a foul": (
            game.name == "8-ball" and "8" in outcome.pocketed and ruling.foul is None
        ),
        "a called ball of the other group": (
            is_pool and called in outcome.pocketed and called not in game.on
        ),
    }
    return next((name for name, applies in causes.items() if applies), None)


def next_shot(game: carom.Game, dice: random.Random) -> carom.Shot | str:
    """The built-in player's, or one time in three a wild one. Every shot but a push out is called."""
    decision = carom.Player(effort=40, noise=NOISE).decide(game)
    if isinstance(decision, str):
        return decision
    aim, speed = dice.gauss(decision.strike.aim, NOISE.aim), decision.strike.speed
    if dice.random() < 1 / 3:
        aim, speed = aim + dice.gauss(0, 0.1), dice.uniform(0.3, 6)
    call = decision.call or (dice.choice(game.on), dice.randrange(6))
    strike = replace(decision.strike, aim=aim, speed=speed)
    return carom.Shot(strike, call if len(game.world.pockets) else None, decision.place)


def compare(name: str, shots: int) -> Counter[str]:
    tally, dice, game = Counter[str](), random.Random(1), carom.Game(name)
    while tally["shots"] < shots:
        if game.winner is not None:
            game = carom.Game(name, seed=tally["shots"])
        if isinstance(shot := next_shot(game, dice), str):
            game.choose(shot)
            continue
        before = game.copy()
        ruling = game.play(shot)
        goes_on = ruling.keeps_turn or (game.winner == before.player and ruling.points >= 0)
        # The last black ends a frame of snooker, whoever then wins it.
        goes_on |= name == "snooker" and ruling.points > 0
        agrees = their_ruling(before, ruling) == (ruling.foul is None, goes_on)
        verdict = "agree" if agrees else cause(before, ruling) or "UNEXPLAINED"
        if verdict == "UNEXPLAINED":
            print(before.situation, ruling)
        tally[verdict] += 1
        tally.update(shots=1, fouls=ruling.foul is not None)
    return tally


def main() -> None:
    tallies = {name: compare(name, int(sys.argv[1]) if sys.argv[1:] else 2000) for name in GAMES}
    for name, tally in tallies.items():
        print(f"{name}: {dict(tally.most_common())}")
    sys.exit(any("UNEXPLAINED" in tally for tally in tallies.values()))


if __name__ == "__main__":
    main()
