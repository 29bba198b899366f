//! Games, one at a time and in batches, and the player. A situation crosses as JSON.

use std::num::NonZeroUsize;
use std::sync::Arc;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use super::candidates::{self, Row};
use super::outcomes::{Outcomes, Single};
use super::own_rules::{OwnRules, ids};
use super::position::Position;
use super::shots::{Errors, Numbers, noise, numbers, place, strike, strikes};
use super::tables::Column;
use super::waiting::interruptibly;
use crate::engine::Simulation;
use crate::game::{
    self, Call, Choice, Decision, Discipline, Foul, Player, Rules, Ruling, Shot, Situation,
};
use crate::model::Error;
use crate::scenario::words::choose;

pub fn write_situation(situation: &Situation) -> String {
    serde_json::to_string(situation).expect("a situation is plain data")
}

pub fn read_situation(text: &str) -> Result<Situation, Error> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        Error::Refused(format!("this is no situation: {cause}"))
    })
}

/// A call as two numbers: a ball and a pocket, or −1 for neither. The balls −2 and −3 are a safety and a push out.
pub struct CallCode(pub [i64; 2]);

impl CallCode {
    pub fn of(call: Call) -> Self {
        Self(match call {
            Call::Pot { ball, pocket } => [ball as i64, pocket.into()],
            Call::Nominate(ball) => [ball as i64, -1],
            Call::Nothing => [-1, -1],
            Call::Safety => [-2, -1],
            Call::PushOut => [-3, -1],
        })
    }

    fn call(self) -> Call {
        match self.0 {
            [-3, _] => Call::PushOut,
            [-2, _] => Call::Safety,
            [..0, _] => Call::Nothing,
            [ball, ..0] => Call::Nominate(ball as usize),
            [ball, pocket] => {
                Call::Pot { ball: ball as usize, pocket: pocket.try_into().unwrap_or(u32::MAX) }
            }
        }
    }
}

/// A shot's strike, call and place.
type ShotParts = (Numbers, [i64; 2], Option<[f64; 2]>);

/// A foul's name and its reason.
type FoulParts = Option<(String, String)>;

/// A shot, its foul, whether it keeps the turn, its points and its outcome.
type RulingParts = (ShotParts, FoulParts, bool, i32, Single);

/// A player's effort and errors, and whether it takes the easiest pot.
type PlayerParts = (u32, Errors, bool);

fn shot_parts(shot: Shot) -> ShotParts {
    (numbers(shot.strike), CallCode::of(shot.call).0, shot.place)
}

fn foul_parts(foul: Option<&Foul>) -> FoulParts {
    foul.map(|foul| (foul.name().into(), foul.to_string()))
}

fn ruling_parts(cue: usize, ruling: Ruling) -> RulingParts {
    let Ruling { shot, foul, keeps_turn, points, outcome } = ruling;
    (shot_parts(shot), foul_parts(foul.as_ref()), keeps_turn, points, Single::new(cue, &outcome))
}

fn player((effort, errors, takes_easiest): PlayerParts) -> Player {
    let player = if takes_easiest { Player::easiest_pot() } else { Player::default() };
    player.with_effort(effort).with_noise(noise(errors))
}

fn own_rules(name: &str, referee: Option<Py<PyAny>>) -> Option<Arc<dyn Rules>> {
    referee.map(|referee| Arc::new(OwnRules { name: name.into(), referee }) as _)
}

/// It never changes. A method that moves the game on returns another.
#[pyclass(frozen, module = "carom._native")]
pub struct Game(game::Game);

impl Game {
    fn changed<T: Send>(
        &self,
        py: Python,
        change: impl FnOnce(&mut game::Game) -> Result<T, Error> + Send,
    ) -> Result<(Self, T), Error> {
        let mut game = self.0.clone();
        let result = py.detach(|| change(&mut game))?;
        Ok((Self(game), result))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(
        name: &str,
        seed: u64,
        world: Option<&Position>,
        referee: Option<Py<PyAny>>,
    ) -> Result<Self, Error> {
        let Some(world) = world else { return game::Game::new(name, seed).map(Self) };
        let rules = own_rules(name, referee)
            .map_or_else(|| Discipline::named(name).map(Discipline::rules), Ok)?;
        game::Game::with_rules(rules, world.0.world()).map(Self)
    }

    #[staticmethod]
    fn from_json(text: &str, name: &str, referee: Option<Py<PyAny>>) -> Result<Self, Error> {
        game::Game::from_json(text, own_rules(name, referee)).map(Self)
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn name(&self) -> &str {
        self.0.rules().name()
    }

    fn ids(&self) -> Vec<String> {
        ids(self.0.equipment())
    }

    fn world(&self) -> Position {
        Position(Simulation::new(self.0.equipment().world()))
    }

    fn situation(&self) -> String {
        write_situation(self.0.situation())
    }

    fn on(&self) -> Vec<usize> {
        self.0.on().iter().collect()
    }

    fn history(&self) -> Vec<(String, ShotParts, FoulParts)> {
        let parts = |past: &game::PastShot| {
            (write_situation(&past.before), shot_parts(past.shot), foul_parts(past.foul.as_ref()))
        };
        self.0.history().into_iter().map(parts).collect()
    }

    /// The balls at rest in one of this game's situations.
    fn position(&self, situation: &str) -> Result<Position, Error> {
        self.0.simulation(&read_situation(situation)?).map(Position)
    }

    fn candidates(&self, indirect: bool) -> Vec<Row> {
        self.0.candidates(indirect).iter().map(candidates::row).collect()
    }

    fn recording(&self, py: Python) -> Result<Vec<u8>, Error> {
        py.detach(|| self.0.record(Vec::new()))
    }

    fn arranged(&self, py: Python, situation: &str) -> Result<Self, Error> {
        Ok(self.changed(py, |game| game.arrange(read_situation(situation)?))?.0)
    }

    fn placed(&self, py: Python, at: [f64; 2]) -> Result<Self, Error> {
        Ok(self.changed(py, |game| game.place(at))?.0)
    }

    fn chosen(&self, py: Python, choice: &str) -> Result<Self, Error> {
        let choice = choose("choice", choice, Choice::ALL, Choice::name).map_err(Error::Refused)?;
        Ok(self.changed(py, |game| game.choose(choice))?.0)
    }

    fn played(&self, py: Python, shot: ShotParts) -> Result<(Self, RulingParts), Error> {
        let shot = Shot { strike: strike(shot.0), call: CallCode(shot.1).call(), place: shot.2 };
        self.changed(py, |game| Ok(ruling_parts(game.situation().cue, game.play(shot)?)))
    }

    /// The player's choice, or else its shot.
    fn decision(
        &self,
        py: Python,
        parts: PlayerParts,
    ) -> Result<(Option<&'static str>, Option<ShotParts>), Error> {
        Ok(match py.detach(|| player(parts).decide(&self.0))? {
            Decision::Choose(choice) => (Some(choice.name()), None),
            Decision::Shoot(shot) => (None, Some(shot_parts(shot))),
        })
    }

    fn played_by(
        &self,
        py: Python,
        parts: PlayerParts,
    ) -> Result<(Self, Option<RulingParts>), Error> {
        let cue = self.0.situation().cue;
        self.changed(py, |game| {
            Ok(player(parts).play(game)?.map(|ruling| ruling_parts(cue, ruling)))
        })
    }

    fn finished_by(&self, py: Python, parts: [PlayerParts; 2]) -> PyResult<Self> {
        let (mut game, players) = (self.0.clone(), parts.map(player));
        interruptibly(py, |halt| {
            while !halt() && Player::take_turn(&players, &mut game)? {}
            Ok(Self(game))
        })
    }
}

/// The referee's word on a batch. It reaches Python as a dict.
#[derive(Default, IntoPyObject)]
pub struct Rulings {
    /// An index into `fouls`, whose first is empty.
    foul: Column<i32>,
    fouls: Vec<String>,
    keeps_turn: Column<bool>,
    points: Column<i32>,
    elevation: Column<f64>,
    struck: Column<i32>,
    outcomes: Outcomes,
}

/// Where each of some games stands. It reaches Python as a dict.
#[derive(Default, IntoPyObject)]
pub struct Standings {
    player: Column<i32>,
    winner: Column<i32>,
    in_hand: Column<bool>,
    score: Column<i32>,
    position: Column<f64>,
    on: Column<bool>,
}

/// A list of games with the same balls. Python picks from it by index.
#[pyclass(frozen, module = "carom._native")]
pub struct Games(Vec<game::Game>);

#[pymethods]
impl Games {
    #[new]
    fn new(games: Vec<PyRef<Game>>) -> Self {
        Self(games.iter().map(|game| game.0.clone()).collect())
    }

    fn game(&self, index: usize) -> Game {
        Game(self.0[index].clone())
    }

    fn standings(&self) -> Standings {
        let mut all = Standings::default();
        for game in &self.0 {
            let situation = game.situation();
            all.player.index(Some(situation.player as u32));
            all.winner.index(situation.winner.map(|winner| winner as u32));
            all.in_hand.0.push(situation.in_hand.is_some());
            all.score.0.extend(situation.score);
            all.position
                .0
                .extend(situation.position.iter().flat_map(|at| at.unwrap_or([f64::NAN; 2])));
            all.on.0.extend((0..situation.position.len()).map(|ball| game.on().contains(ball)));
        }
        all
    }

    /// Each shot has the index of its game, a strike, a call and a place.
    fn batch(
        &self,
        py: Python,
        which: PyReadonlyArray1<i64>,
        rows: PyReadonlyArray1<f64>,
        calls: PyReadonlyArray1<i64>,
        places: PyReadonlyArray1<f64>,
        threads: Option<NonZeroUsize>,
    ) -> PyResult<(Self, Rulings)> {
        let declared = calls.as_slice()?.as_chunks().0.iter().zip(places.as_slice()?.as_chunks().0);
        let shots: Vec<_> = (which.as_slice()?.iter().zip(strikes(rows)?).zip(declared))
            .map(|((&game, strike), (&call, &at))| {
                (
                    &self.0[game as usize],
                    Shot { strike, call: CallCode(call).call(), place: place(at) },
                )
            })
            .collect();
        let balls = self.0.first().map_or(0, |game| game.situation().position.len());
        interruptibly(py, |halt| {
            let outcomes = Outcomes::with_room(shots.len(), balls)?;
            let mut all = Rulings { outcomes, fouls: vec![String::new()], ..Rulings::default() };
            let mut games = Vec::with_capacity(shots.len());
            game::Game::batch_unless(&shots, threads, halt, |game, ruling| {
                let name = ruling.foul.as_ref().map_or("", Foul::name);
                let known = all.fouls.iter().position(|own| own == name);
                all.foul.0.push(known.unwrap_or(all.fouls.len()) as i32);
                all.fouls.extend(known.is_none().then(|| name.into()));
                all.keeps_turn.0.push(ruling.keeps_turn);
                all.points.0.push(ruling.points);
                all.elevation.0.push(ruling.shot.strike.elevation);
                all.struck.0.push(shots[games.len()].0.situation().cue as i32);
                all.outcomes.add(&ruling.outcome, balls, None);
                games.push(game);
            })?;
            Ok((Self(games), all))
        })
    }
}
