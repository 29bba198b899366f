"""Games in Python. The rules themselves are tested in tests/game."""

import copy
import json
import math
import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from dask.distributed import Client, LocalCluster

import carom

# The ball at (1.27, 0.2) lies straight into pocket 1.
BALLS = {"cue": (1.27, 0.6), "1": (1.27, 0.2), "9": (2.2, 1.0)}
STOP = carom.Strike(2.0, -math.pi / 2, top=-0.3)
FOLLOW = carom.Strike(1.5, -math.pi / 2, top=0.4)


def test_a_pot_and_a_foul():
    game = carom.Game("9-ball", balls=BALLS)
    twin = copy.copy(game)
    ruling = game.play(STOP)
    assert (ruling.foul, ruling.keeps_turn, game.on) == (None, True, ("9",))
    assert ruling.outcome.pocketed == {"1": 1} and ruling.shot.strike.elevation > 0
    assert [each[1:4] for each in ruling.outcome.incidents] == [
        ("cue", "ball", "1"),
        ("1", "pocket", 1),
    ]
    ruling = twin.play(FOLLOW)
    assert (ruling.foul, twin.player, twin.in_hand) == ("scratch", 1, "anywhere")
    assert "cue ball" in ruling.reason and game.player == 0
    twin.play(speed=0.05, place=(2.0, 0.3))
    assert twin.history[1].before.balls["cue"] == (2.0, 0.3)


def test_calls_and_choices():
    start = carom.Game("10-ball", balls={"cue": (1.27, 0.6), "1": (1.27, 0.2), "10": (2.2, 1.0)})
    assert start.copy().play(STOP, call=("1", 1)).keeps_turn
    assert not start.play(STOP, call=("1", 2)).keeps_turn
    assert (start.player, start.choices, start.history[0].shot.call) == (1, ["pass_back"], ("1", 2))
    start.choose("pass_back")
    assert start.player == 0


@pytest.mark.parametrize("name", ["8-ball", "9-ball", "10-ball", "snooker", "three-cushion"])
def test_a_game_pickles_and_replays_shot_by_shot(name, tmp_path):
    game, player = carom.Game(name, seed=4), carom.Player(effort=20)
    rulings = [player.play(game) for _ in range(3) if game.winner is None]
    twin = pickle.loads(pickle.dumps(game))
    assert (twin.situation, twin.history) == (game.situation, game.history)
    game.record(tmp_path / "game.carom")
    run = carom.replay(tmp_path / "game.carom")
    outcomes = [ruling.outcome for ruling in rulings if ruling]
    assert carom.Outcome.all_of(run) == outcomes and run.audit()
    alone = game.run(-1)
    assert carom.Outcome.of(alone).incidents == outcomes[-1].incidents
    assert alone.counts["strike"] == 1 and alone.render(width=200).startswith(b"\x89PNG")


def test_batches_are_judged_and_go_on_from_each_other():
    game = carom.Game("9-ball", balls=BALLS)
    first = game.batch([STOP, FOLLOW, carom.Strike(0.05)])
    assert first.foul.tolist() == ["", "scratch", "no_contact"]
    assert first.games.player.tolist() == [0, 1, 1] and first.outcomes.scratch.sum() == 1
    assert first.games.on[:, 9].tolist() == [True, True, False]
    twin = pickle.loads(pickle.dumps(first))
    assert twin.games.game(1).situation == first.games.game(1).situation
    aims = np.linspace(0, 6, 40)
    second = first.games[:, None].batch(speed=2.0, aim=aims, threads=3)
    assert second.games.places.shape == (3, 40, 10, 2) and game.situation.shots == 0
    for row, column in [(0, 5), (1, 9), (2, 31)]:
        alone = first.games.game(row)
        assert (alone.play(speed=2.0, aim=aims[column]).foul or "") == second.foul[row, column]
        assert alone.situation == second.games.game(row, column).situation
    assert first.games[first.points > 0].batch(speed=1.0).games.places.shape == (0, 10, 2)


def test_games_of_different_racks_share_a_batch():
    games = [carom.Game("9-ball", seed=seed) for seed in range(3)]
    rulings = carom.Games(games).batch(speed=7.0, place=[(0.5, 0.635)])
    for number, game in enumerate(games):
        game.play(speed=7.0, place=(0.5, 0.635))
        assert rulings.games.game(number).balls == game.balls


class OnePocket(carom.Rules):
    """Two balls in pocket 1 win. Any other ball that drops is spotted."""

    def judge(self, shot, after):
        potted = {id: pocket for id, pocket in shot.outcome.pocketed.items() if id != "cue"}
        good = [id for id, pocket in potted.items() if pocket == 1 and not shot.outcome.scratch]
        for id in sorted(potted.keys() - good):
            after.spot(id)
        after.score[after.player] += len(good)
        if after.score[after.player] >= 2:
            after.winner = after.player
        elif not good:
            after.pass_turn()
        if shot.outcome.scratch:
            after.in_hand = "anywhere"
            return "in off"


def test_rules_of_ones_own():
    balls = {**BALLS, "2": (1.0, 0.3)}
    game = carom.Game(OnePocket(), world=carom.load("nine-ball"), balls=balls)
    assert game.batch([STOP, FOLLOW] * 8, threads=2).foul.tolist() == ["", "in off"] * 8
    fouled = pickle.loads(pickle.dumps(game))
    assert fouled.play(FOLLOW).reason == "in off" and fouled.balls["1"] == (1.905, 0.635)
    winner = carom.Player(effort=60).finish(game)
    assert game.score[winner] >= 2


def test_faulty_rules_are_named_and_change_nothing():
    class Faulty(carom.Rules):
        def judge(self, shot, after):
            return 1 / 0

    class Forgetful(carom.Rules):
        def judge(self, shot, after):
            return None

    for rules, words in [(Faulty(), "ZeroDivisionError"), (Forgetful(), "on the table or in hand")]:
        game = carom.Game(rules, world=carom.load("nine-ball"), balls=BALLS)
        with pytest.raises(carom.Error, match=words):
            game.play(FOLLOW)
        assert game.balls == BALLS


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda game: carom.Game("9ball-"), "9-ball"),
        (lambda game: game.play(STOP, call=("12", 1)), "no ball '12'"),
        (lambda game: game.play(STOP, call="push_out"), "only after a legal break"),
        (lambda game: game.play(STOP, place=(1, 1)), "not in hand"),
        (lambda game: game.choose("rebreak"), "not a choice now"),
        (lambda game: game.arrange(player=2), "0 and 1"),
        (lambda game: game.arrange(in_hand="kitchen"), "behind_head_string"),
        (lambda game: game.arrange(balls={**BALLS, "1": (np.nan, 0)}), "finite"),
        (lambda game: game.run(0), "no shot 0"),
        (lambda game: game.batch(speed=[1, 2], place=np.ones((3, 2))), "broadcast"),
        (lambda game: carom.Games([game, carom.Game("8-ball")]), "same rules"),
        (lambda game: carom.Outcome.of(carom.load("rolling").run()), "no strike"),
    ],
)
def test_mistakes_are_named(mistake, words):
    with pytest.raises(carom.Error, match=words):
        mistake(carom.Game("9-ball", balls=BALLS))


def test_a_player_names_what_is_no_game_or_opponent():
    with pytest.raises(TypeError, match="give a game"):
        carom.Player().decide("9-ball")
    with pytest.raises(TypeError, match="opponent must be"):
        carom.Player().finish(carom.Game("9-ball"), "easiest")


def test_the_player_plays_the_games_of_the_command(command):
    noise = carom.Noise(aim=0.002, relative_speed=0.02)

    def play(seed):
        game = carom.Game("9-ball", seed=seed)
        carom.Player(effort=30, noise=noise, seed=seed).finish(game)
        return {key: getattr(game.situation, key) for key in ("winner", "shots", "visits", "fouls")}

    options = ["--games", 2, "--effort", 30, "--noise", "aim=0.002,speed=2%", "--json"]
    with ThreadPoolExecutor(2) as pool:
        assert {"games": list(pool.map(play, range(2)))} == json.loads(
            command("play", "9-ball", *options)
        )


def test_a_tournament_on_two_workers_has_the_results_of_one_process(root):
    example = runpy.run_path(str(root / "examples/dask_tournament.py"))
    fixtures = example["fixtures"](1)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        spread = client.gather(client.map(example["winner"], fixtures))
    assert spread == list(map(example["winner"], fixtures)) and len(set(spread)) > 1
