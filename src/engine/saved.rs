//! The whole engine as plain data. The queue is not part of it: a prediction depends only on segments,
//! so it can be made again.

use std::sync::Arc;

use super::bodies::Bodies;
use super::contacts::ContactGraph;
use super::forces::ticker::Ticker;
use super::resolution::Resolution;
use super::state::State;
use super::{BroadPhaseKind, Island, Simulation, Window, Works};
use crate::laws::Laws;
use crate::math::finite;
use crate::model::{
    Ball, Command, Counts, Drives, Error, Event, Partner, Segment, Segments, Supplier, Supply,
    World,
};

/// All that a run's future depends on, beside its world.
#[derive(Clone, Debug, PartialEq)]
pub struct Saved {
    pub time: f64,
    pub counts: Counts,
    pub balls: Arc<Vec<Ball>>,
    pub segments: Segments,
    pub islands: Vec<Island>,
    pub windows: Vec<Window>,
    /// How many of the world's commands have been carried out.
    pub next_command: usize,
    /// The time of the latest resolution, and how many others there were at that time.
    pub resolved_at: f64,
    pub stalled: u64,
    /// The latest resolution: its events, how many were handed out, its balls, and its command.
    pub events: Vec<Event>,
    pub delivered: usize,
    pub started: Vec<u32>,
    pub command: Option<Command>,
    pub refusal: Option<String>,
    pub ticker: Ticker,
    /// Each ball with each zone that it is in, ascending.
    pub occupied: Vec<(u32, u32)>,
    pub drives: Drives,
    pub works: Works,
    /// Those of the latest resolution.
    pub supplies: Vec<Supply>,
}

impl Saved {
    pub fn of(sim: &Simulation) -> Self {
        // Every field is named, so that a new one forces a decision.
        let Simulation {
            state,
            latest,
            counts,
            cache: _,
            scratch: _,
            total: _,
            limited: _,
            slowed: _,
            fault: _,
            revised_from: _,
        } = sim;
        let State {
            bodies,
            contacts,
            ticker,
            zones,
            works,
            commands_done,
            world: _,
            own_laws: _,
            driven: _,
            keeps_heat: _,
            drift: _,
            roster: _,
        } = state;
        let ContactGraph { islands, limiter } = contacts;
        let Resolution {
            time,
            repeats,
            events,
            delivered,
            restarted,
            command,
            refusal,
            supplies,
            to_stall: _,
            to_hold: _,
            pending_heat: _,
            disruption: _,
            jolt: _,
            is_volley: _,
        } = latest;
        Self {
            time: bodies.now,
            counts: *counts,
            balls: bodies.balls.clone(),
            segments: bodies.segments.clone(),
            islands: islands.save(),
            windows: limiter.save(bodies.now),
            next_command: *commands_done,
            resolved_at: *time,
            stalled: *repeats,
            events: events.clone(),
            delivered: *delivered,
            started: restarted.balls.clone(),
            command: command.clone(),
            refusal: refusal.clone(),
            ticker: ticker.clone(),
            occupied: zones.inside.iter().copied().collect(),
            drives: bodies.walls.drives.clone(),
            works: works.clone(),
            supplies: supplies.clone(),
        }
    }

    /// The engine that it was taken from, given that one's world and own `laws`.
    pub fn restore(self, world: &World, laws: Option<Arc<dyn Laws>>) -> Result<Simulation, Error> {
        self.check(world).map_err(|what| {
            Error::Recording(format!("the checkpoint does not fit its world: {what}"))
        })?;
        let mut state = State::new(world, laws, Bodies::new(world, self.balls, self.segments));
        (state.bodies.now, state.commands_done) = (self.time, self.next_command);
        (state.ticker, state.works, state.bodies.walls.drives) =
            (self.ticker, self.works, self.drives);
        state.zones.inside.extend(self.occupied);
        for Island { balls, links, step, sleep } in self.islands {
            state.contacts.islands.form(balls.into_iter(), links.into_iter(), step, sleep);
        }
        state.contacts.limiter.restore(&self.windows);

        let mut sim = Simulation::around(state, BroadPhaseKind::Automatic);
        (sim.counts, sim.total) = (self.counts, self.counts.total());
        let latest = &mut sim.latest;
        (latest.time, latest.repeats) = (self.resolved_at, self.stalled);
        (latest.events, latest.delivered, latest.supplies) =
            (self.events, self.delivered, self.supplies);
        (latest.restarted.balls, latest.command, latest.refusal) =
            (self.started, self.command, self.refusal);
        Ok(sim)
    }

    /// Rules out whatever would make the engine index out of bounds or loop for ever.
    fn check(&self, world: &World) -> Result<(), &'static str> {
        let require = |holds: bool, what: &'static str| holds.then_some(()).ok_or(what);
        let count = self.balls.len();
        let known = |ball: u32| (ball as usize) < count;
        let known_partner = |partner: Partner| match partner {
            Partner::Ball(ball) => known(ball),
            Partner::Rail(rail) => (rail as usize) < world.table.rails.len(),
            Partner::Pocket(pocket) => (pocket as usize) < world.table.pockets.len(),
            Partner::Edge(edge) => (edge as usize) < world.obstacles.edges.len(),
            Partner::Zone(zone) => (zone as usize) < world.zones().len(),
            Partner::Bond(bond) => (bond as usize) < world.bonds().len(),
            Partner::Slate => true,
        };
        require(self.segments.len() == count && count >= world.balls.len(), "the number of balls")?;
        require(
            (0.0..=f64::MAX).contains(&self.time) && self.resolved_at <= self.time,
            "the time",
        )?;
        let sound = |s: Segment| {
            let vectors = [s.position, s.velocity, s.acceleration, s.spin, s.spin_rate, s.field];
            vectors.into_iter().all(finite)
                && 0.0 <= s.start
                && s.start <= self.time
                && self.time <= s.horizon
        };
        require(self.segments.iter().all(sound), "a segment")?;
        let rest = world.commands.get(self.next_command..).ok_or("the number of commands")?;
        require(
            rest.iter().all(|(time, _)| *time >= self.time) && self.stalled < u64::MAX / 2,
            "the commands",
        )?;
        let is_known = |supply: &Supply| {
            known(supply.ball)
                && !matches!(supply.by, Supplier::Wall(drive) if drive as usize >= self.drives.0.len())
        };
        let is_driven = self.drives.suit(&world.obstacles, self.time)
            && self.works.suits(world, count, self.time);
        require(is_driven && self.supplies.iter().all(is_known), "the walls or the thermostat")?;
        require(self.ticker.suits(world, count, self.time), "the ticks")?;
        require(
            self.occupied
                .iter()
                .all(|&(ball, zone)| known(ball) && known_partner(Partner::Zone(zone))),
            "the zones",
        )?;
        let mut members: Vec<u32> =
            self.islands.iter().flat_map(|island| island.balls.iter().copied()).collect();
        members.sort_unstable();
        let held = (0..count as u32).filter(|&ball| self.segments.view(ball as usize).held);
        require(members.into_iter().eq(held), "the held balls")?;
        let sound = |island: &Island| {
            let linked =
                island.links.iter().all(|link| known(link.ball) && known_partner(link.partner));
            linked && !island.balls.is_empty() && island.step > 0.0 && island.step.is_finite()
        };
        require(self.islands.iter().all(sound), "an island")?;
        require(
            self.windows.iter().all(|window| window.impacts < u32::MAX / 2),
            "the rate limiter",
        )?;
        let sound =
            |event: &Event| event.ball.is_none_or(known) && event.partner.is_none_or(known_partner);
        let listed = self.events.iter().all(sound) && self.started.iter().copied().all(known);
        require(listed && self.delivered <= self.events.len(), "the latest events")
    }
}
