//! Whole games, and the built-in player. Balls are known by their ids.

use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::simulation::Simulation;
use super::{about, parsed, strike, whole};
use crate::game::{self, Call, Choice, Decision, Player, Ruling, Shot};
use crate::model::Error;
use crate::model::key::Json;
use crate::scenario::words::choose;
use crate::shot::Noise;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stated {
    strike: Json,
    call: Option<Declared>,
    place: Option<[f64; 2]>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a call must be \"safety\", \"push_out\", { ball } or { ball, pocket }"
)]
enum Declared {
    Word(Call),
    Ball { ball: String, pocket: Option<u32> },
}

#[wasm_bindgen]
pub struct Game(game::Game);

impl Game {
    fn shot(&self, Stated { strike: keys, call, place }: Stated) -> Result<Shot, Error> {
        let call = match call {
            None => Call::Nothing,
            Some(Declared::Word(call)) => call,
            Some(Declared::Ball { ball, pocket }) => {
                let ball = self.0.equipment().index(&ball)?;
                pocket.map_or(Call::Nominate(ball), |pocket| Call::Pot { ball, pocket })
            }
        };
        Ok(Shot { strike: strike(keys)?, call, place })
    }

    fn stated(&self, Shot { strike, call, place }: Shot) -> Json {
        let id = |ball| self.0.equipment().id(ball);
        let call = match call {
            Call::Nothing => Json::Null,
            Call::Pot { ball, pocket } => json!({ "ball": id(ball), "pocket": pocket }),
            Call::Nominate(ball) => json!({ "ball": id(ball) }),
            Call::Safety | Call::PushOut => json!(call),
        };
        json!({ "strike": strike, "call": call, "place": place })
    }

    fn ruling(&self, ruling: &Ruling) -> Json {
        json!({
            "shot": self.stated(ruling.shot),
            "foul": ruling.foul.as_ref().map(|foul| json!({ "name": foul.name(), "reason": foul.to_string() })),
            "keepsTurn": ruling.keeps_turn,
            "points": ruling.points,
            "pocketed": Vec::from_iter(ruling.outcome.pocketed().map(|ball| self.0.equipment().id(ball))),
        })
    }
}

#[wasm_bindgen]
impl Game {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, seed: f64) -> Result<Game, Error> {
        game::Game::new(name, whole("seed", seed)?).map(Self)
    }

    pub fn restore(text: &str) -> Result<Game, Error> {
        game::Game::from_json(text, None).map(Self)
    }

    pub fn save(&self) -> String {
        self.0.to_json()
    }

    pub fn copy(&self) -> Game {
        Self(self.0.clone())
    }

    pub fn table(&self) -> String {
        about(self.0.equipment().world(), "").to_string()
    }

    pub fn situation(&self) -> String {
        let (now, id) = (self.0.situation(), |ball| self.0.equipment().id(ball));
        let places = now
            .position
            .iter()
            .enumerate()
            .filter_map(|(ball, at)| Some((id(ball).to_owned(), json!((*at)?))));
        json!({
            "places": Json::Object(places.collect()),
            "player": now.player,
            "cue": id(now.cue),
            "on": Vec::from_iter(self.0.on().iter().map(id)),
            "inHand": now.in_hand,
            "choices": now.choices,
            "isBreak": now.is_break,
            "mayPushOut": now.may_push_out,
            "freeBall": now.free_ball,
            "groups": [now.group_of(0), now.group_of(1)],
            "score": now.score,
            "winner": now.winner,
            "shots": now.shots,
        })
        .to_string()
    }

    pub fn play(&mut self, shot: &str) -> Result<String, Error> {
        let ruling = self.0.play(self.shot(parsed("the shot", shot)?)?)?;
        Ok(self.ruling(&ruling).to_string())
    }

    /// The ruling on each shot, in a copy of the game.
    pub fn batch(&self, shots: &str) -> Result<String, Error> {
        let shots = parsed::<Vec<Stated>>("the shots", shots)?
            .into_iter()
            .map(|own| Ok((&self.0, self.shot(own)?)));
        let mut rulings = Vec::new();
        game::Game::batch_unless(
            &shots.collect::<Result<Vec<_>, Error>>()?,
            None,
            &mut || false,
            |_, ruling| {
                rulings.push(self.ruling(&ruling).to_string());
            },
        )?;
        Ok(format!("[{}]", rulings.join(",")))
    }

    pub fn choose(&mut self, choice: &str) -> Result<(), Error> {
        self.0.choose(choose("choice", choice, Choice::ALL, Choice::name).map_err(Error::Refused)?)
    }

    pub fn place(&mut self, x: f64, y: f64) -> Result<(), Error> {
        self.0.place([x, y])
    }

    /// What the built-in player would do. A shot has its errors of aim, in radians, and of speed, as a share.
    pub fn decide(
        &self,
        effort: Option<f64>,
        aim: f64,
        speed: f64,
        seed: f64,
    ) -> Result<String, Error> {
        let effort = effort.map_or(Ok(Player::USUAL_EFFORT.into()), |own| whole("effort", own))?;
        let noise = Noise::new(1, whole("seed", seed)?).with_aim(aim).with_relative_speed(speed);
        let player =
            Player::default().with_effort(effort.try_into().unwrap_or(u32::MAX)).with_noise(noise);
        let decision = match player.decide(&self.0)? {
            Decision::Choose(choice) => json!({ "choice": choice }),
            Decision::Shoot(shot) => self.stated(Shot {
                strike: noise.disturb(shot.strike, self.0.situation().shots),
                ..shot
            }),
        };
        Ok(decision.to_string())
    }

    /// The last shot, just after its stroke; or before the break, the rack.
    pub fn last_shot(&self) -> Result<Simulation, Error> {
        let Some(past) = self.0.history().pop() else {
            return self.0.simulation(self.0.situation()).map(Into::into);
        };
        let mut sim = self.0.simulation(&past.before)?;
        sim.strike(self.0.equipment().id(past.before.cue), past.shot.strike).map(|()| sim.into())
    }

    pub fn record(&self) -> Result<Vec<u8>, Error> {
        self.0.record(Vec::new())
    }
}
