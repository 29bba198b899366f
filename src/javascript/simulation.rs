//! Simulations, recordings and batches of shots.

use std::ops::ControlFlow;

use serde_json::json;
use wasm_bindgen::prelude::*;

use super::{World, parsed, strike, whole};
use crate::engine::{self, Limits, Stop};
use crate::math::Vec3;
use crate::model::key::Json;
use crate::model::{Ball, Command, Error, Event, Motion, MotionState, StateView};
use crate::record::{self, Recorder, Timeline};
use crate::shot::{Outcome, Shooter};

/// Every ball that has existed, at one instant.
#[wasm_bindgen(getter_with_clone)]
pub struct Rows {
    pub time: f64,
    pub ids: Vec<String>,
    pub motions: Vec<String>,
    pub positions: Vec<f64>,
    pub velocities: Vec<f64>,
    pub spins: Vec<f64>,
    pub radii: Vec<f64>,
}

impl From<StateView<'_>> for Rows {
    fn from(StateView { space, time, balls, segments, .. }: StateView) -> Self {
        let column = |part: &dyn Fn(Motion) -> Vec3| {
            let of = |own: crate::Segment| {
                if own.state == MotionState::Removed {
                    [f64::NAN; 3]
                } else {
                    part(own.at(time)).into()
                }
            };
            segments.iter().flat_map(of).collect()
        };
        let radius = |(ball, own): (&Ball, crate::Segment)| {
            if own.state.in_play() { ball.radius_after(time - own.start) } else { ball.radius }
        };
        Self {
            time,
            ids: balls.iter().map(|ball| ball.id().into()).collect(),
            motions: segments.iter().map(|own| own.state.name().into()).collect(),
            positions: column(&|own| space.wrap(own.position)),
            velocities: column(&|own| own.velocity),
            spins: column(&|own| own.spin),
            radii: balls.iter().zip(segments.iter()).map(radius).collect(),
        }
    }
}

fn described(event: &Event, balls: &[Ball]) -> Json {
    json!({
        "time": event.time,
        "kind": event.kind,
        "balls": Vec::from_iter(event.balls().map(|ball| balls[ball].id())),
        "partner": event.partner.map(|own| own.parts().0),
        "other": event.partner.and_then(|own| own.parts().1),
        "impulse": event.impulse,
    })
}

#[wasm_bindgen]
pub struct Simulation {
    timeline: Timeline,
    /// The events before the timeline began.
    start: u64,
    /// A copy that goes to other instants, until a command changes the future.
    viewer: Option<Timeline>,
}

impl From<engine::Simulation> for Simulation {
    fn from(sim: engine::Simulation) -> Self {
        Self { start: sim.events(), timeline: Timeline::new(sim), viewer: None }
    }
}

#[wasm_bindgen]
impl Simulation {
    #[wasm_bindgen(constructor)]
    pub fn new(world: &World) -> Self {
        engine::Simulation::new(world.0.world()).into()
    }

    pub fn restore(bytes: &[u8]) -> Result<Simulation, Error> {
        engine::Simulation::from_checkpoint(bytes).map(Self::from)
    }

    fn sim(&self) -> &engine::Simulation {
        self.timeline.simulation()
    }

    pub fn save(&self) -> Vec<u8> {
        self.sim().checkpoint()
    }

    pub fn copy(&self) -> Simulation {
        Self { timeline: self.timeline.clone(), start: self.start, viewer: None }
    }

    pub fn time(&self) -> f64 {
        self.sim().time()
    }

    pub fn at_rest(&self) -> bool {
        self.sim().at_rest()
    }

    pub fn digest(&self) -> String {
        self.sim().state().digest()
    }

    pub fn counts(&self) -> String {
        json!(self.sim().counts()).to_string()
    }

    pub fn warnings(&self) -> Vec<String> {
        self.sim().warnings()
    }

    pub fn state(&self) -> Rows {
        self.sim().view().into()
    }

    pub fn state_at(&mut self, time: f64) -> Result<Rows, Error> {
        let viewer = self.viewer.get_or_insert_with(|| self.timeline.clone());
        viewer.seek(time).map(|()| viewer.simulation().view().into())
    }

    pub fn step(&mut self, until: Option<f64>) -> Result<Option<String>, Error> {
        let event = self.timeline.advance(until)?;
        Ok(event.map(|event| described(&event, self.sim().balls()).to_string()))
    }

    pub fn run(&mut self, until: Option<f64>, max_events: Option<f64>) -> Result<String, Error> {
        let max_events = max_events.map(|count| whole("maxEvents", count)).transpose()?;
        let limits = Limits { until, max_events, past_end: false };
        self.timeline
            .run_with(limits, |_, _| ControlFlow::Continue(()))
            .map(|stop| stop.name().into())
    }

    pub fn seek(&mut self, time: f64) -> Result<(), Error> {
        self.timeline.seek(time)
    }

    fn apply(&mut self, command: Command) -> Result<(), Error> {
        self.timeline.apply(command).map(|_| self.viewer = None)
    }

    pub fn strike(&mut self, ball: String, keys: &str) -> Result<(), Error> {
        self.apply(Command::Strike { ball, strike: strike(parsed("the strike", keys)?)? })
    }

    pub fn command(&mut self, json: &str) -> Result<(), Error> {
        self.apply(parsed("the command", json)?)
    }

    /// Adds a ball like the world's first, unless it has a radius or a mass of its own.
    pub fn add(
        &mut self,
        id: &str,
        motion: &str,
        radius: Option<f64>,
        mass: Option<f64>,
    ) -> Result<(), Error> {
        let world = self.sim().world();
        let (usual_radius, usual_mass) =
            world.balls().first().map_or((f64::NAN, f64::NAN), |first| (first.radius, first.mass));
        let ball = Ball::new(
            id,
            radius.unwrap_or(usual_radius),
            mass.unwrap_or(usual_mass),
            world.physics.clone(),
        );
        let mut motion: Motion = parsed("the ball", motion)?;
        if !world.space().is_volume() {
            motion.position.z = motion.position.z.max(ball.radius);
        }
        self.apply(Command::Add { ball, motion })
    }

    /// The run from its start to now, as a `.carom` file.
    pub fn record(&self) -> Result<Vec<u8>, Error> {
        let mut replay = self.timeline.clone();
        replay.seek_event(self.start)?;
        let mut recorder = Recorder::new(replay.simulation(), Vec::new())?;
        while replay.simulation().events() < self.sim().events()
            && let Some(event) = replay.step()?
        {
            recorder.observe(replay.simulation(), &event)?;
        }
        recorder.finish(self.sim(), if self.at_rest() { Stop::Rest } else { Stop::Time })
    }

    /// Plays each strike from the present, which stays as it is.
    pub fn batch(
        &self,
        ball: &str,
        strikes: &str,
        goal: Option<String>,
    ) -> Result<Outcomes, Error> {
        let shooter = Shooter::from_simulation(self.sim(), ball)?;
        let goal = goal.map(|text| shooter.goal(&text)).transpose()?;
        let strikes = parsed::<Vec<Json>>("the strikes", strikes)?
            .into_iter()
            .map(strike)
            .collect::<Result<Vec<_>, _>>()?;
        let mut all = Outcomes::with_room(strikes.len(), self.sim().balls().len())?;
        shooter.batch_unless(&strikes, &mut || false, |outcome| {
            all.add(&outcome, self.sim().balls().len());
            all.successes.extend(goal.as_ref().map(|goal| u8::from(goal.met(&outcome))));
        })?;
        Ok(all)
    }

    pub fn aim_to_pot(
        &self,
        ball: &str,
        keys: &str,
        target: &str,
        pocket: f64,
    ) -> Result<String, Error> {
        let (shooter, pocket) =
            (Shooter::from_simulation(self.sim(), ball)?, whole("pocket", pocket)?);
        let found = shooter.aim_to_pot(
            strike(parsed("the strike", keys)?)?,
            target,
            pocket.try_into().unwrap_or(u32::MAX),
        )?;
        Ok(json!(found).to_string())
    }
}

/// What came of each shot of a batch. An index that does not apply is −1.
#[wasm_bindgen(getter_with_clone)]
#[derive(Default)]
pub struct Outcomes {
    pub times: Vec<f64>,
    pub positions: Vec<f64>,
    pub pockets: Vec<i32>,
    pub first_contacts: Vec<i32>,
    pub successes: Vec<u8>,
}

impl Outcomes {
    fn with_room(shots: usize, balls: usize) -> Result<Self, Error> {
        /// Each takes 28 bytes, and is copied twice on its way out.
        const MOST: usize = 20_000_000;
        if shots.saturating_mul(balls) > MOST {
            return Err(Error::Refused(format!(
                "the shots times the balls of one batch may be at most {MOST}; split it"
            )));
        }
        Ok(Self::default())
    }

    fn add(&mut self, outcome: &Outcome, balls: usize) {
        self.times.push(outcome.time);
        self.first_contacts.push(outcome.first_contact.map_or(-1, |ball| ball as i32));
        for fate in outcome.balls.iter().take(balls) {
            self.positions.extend(fate.position.iter());
            self.pockets.push(fate.pocket.map_or(-1, |pocket| pocket as i32));
        }
    }
}

#[wasm_bindgen]
pub struct Recording(record::Recording);

#[wasm_bindgen]
impl Recording {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Recording, Error> {
        record::Recording::from_bytes(bytes).map(Self)
    }

    pub fn about(&mut self) -> Result<String, Error> {
        let damage = self.0.check()?.to_vec();
        let (start, end) = self.0.time_range().into_inner();
        Ok(json!({ "start": start, "end": end, "stop": self.0.stop(), "damage": damage })
            .to_string())
    }

    fn seek(&mut self, time: Option<f64>) -> Result<(), Error> {
        if let Some(time) = time { self.0.seek(time) } else { self.0.seek_end() }
    }

    pub fn state_at(&mut self, time: Option<f64>) -> Result<Rows, Error> {
        self.seek(time).map(|()| self.0.view().into())
    }

    pub fn digest_at(&mut self, time: Option<f64>) -> Result<String, Error> {
        self.seek(time).map(|()| self.0.state().digest())
    }

    pub fn resume(&mut self, time: Option<f64>) -> Result<Simulation, Error> {
        self.seek(time).and_then(|()| self.0.resume()).map(Simulation::from)
    }

    pub fn events(&mut self) -> Result<String, Error> {
        self.0.rewind()?;
        let mut all = String::new();
        while let Some(event) = self.0.step()? {
            all += &format!(",{}", described(&event, self.0.balls()));
        }
        Ok(format!("[{}]", all.trim_start_matches(',')))
    }
}
