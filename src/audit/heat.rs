//! The accounts of heat, which must gain what motion loses.

use super::energy::TRACE;
use super::report::{Check, Heat};
use super::track::{ROUNDING, Track};
use super::worst::Worst;
use crate::laws::heat::{bathe, radiate};
use crate::model::{Ball, Effect, Thermal, World, Zone};

/// What a resolution should have turned into heat, beside what its balls' segments lost.
pub(super) struct Due {
    pub joules: f64,
    /// How much more, and how much less, may have been. Infinite if the stream cannot tell.
    pub leeway: [f64; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Accounts {
    thermal: Option<Thermal>,
    pub totals: Heat,
    /// Of the open resolution: the heat gained other than from the surroundings, what the segments that
    /// ended had lost, and the rounding error of both.
    made: f64,
    lost: f64,
    noise: f64,
    /// The heat that its balls brought into play, less what they took out. In a merger that only changes hands.
    carried: f64,
    /// Whether a ball is left at absolute zero.
    frozen: bool,
}

pub(super) fn total(tracks: &[Track]) -> f64 {
    tracks.iter().filter(|track| track.in_play()).map(Track::heat).sum()
}

impl Accounts {
    /// `None` for a world whose temperatures never change.
    pub fn new(world: &World, tracks: &[Track]) -> Option<Self> {
        world.sandbox.heats().then(|| Self {
            thermal: world.sandbox.thermal,
            totals: Heat { start: total(tracks), ..Heat::default() },
            made: 0.0,
            carried: 0.0,
            lost: 0.0,
            noise: 0.0,
            frozen: false,
        })
    }

    /// Closes the account of a segment that `ball` has followed, within `zones`, up to `time`.
    pub fn restart<'a>(
        &mut self,
        [before, after]: [&Track; 2],
        ball: &Ball,
        zones: impl Iterator<Item = &'a Zone>,
        time: f64,
    ) {
        let (span, capacity) = (time - before.segment.start, before.body.heat_capacity);
        let mut exchanged = 0.0;
        if before.in_play() && span > 0.0 {
            let lost = self.thermal.map_or(0.0, |_| before.loss(before.segment.start, time));
            self.lost += lost;
            // An island shares out its losses only after each ball's exchange.
            let warmed =
                before.temperature + if before.segment.held { 0.0 } else { lost / capacity };
            let mut kelvin = warmed;
            if let Some(thermal) = self.thermal.filter(|thermal| thermal.radiation) {
                let (physics, material) = (ball.physics.clone(), ball.material.clone());
                kelvin = radiate(
                    &Ball { id: "".into(), temperature: kelvin, physics, material, ..*ball },
                    &thermal,
                    span,
                );
                self.totals.radiated += capacity * (warmed - kelvin);
            }
            for zone in zones {
                if let Effect::Thermal { temperature, rate } = zone.effect {
                    let bathed = bathe(kelvin, temperature, rate, span);
                    self.totals.baths +=
                        capacity * (bathed - std::mem::replace(&mut kelvin, bathed));
                }
            }
            exchanged = capacity * (kelvin - warmed);
        }
        let gain = if before.in_play() {
            capacity * (after.temperature - before.temperature)
        } else {
            0.0
        };
        let in_play = |track: &Track| if track.in_play() { track.heat() } else { 0.0 };
        if before.body != after.body || before.in_play() != after.in_play() {
            self.totals.carried += in_play(after) - in_play(before) - gain;
        }
        self.made += gain - exchanged;
        self.carried += in_play(after) - in_play(before) - gain;
        let speed = before.speed_scale(time);
        let energy =
            before.body.mass * speed * speed + before.body.weight() * before.position_scale(time);
        self.noise += ROUNDING * (before.heat() + after.heat() + energy);
        self.frozen |= after.temperature == 0.0;
    }

    /// Notes that the open resolution is a merger.
    pub fn merge(&mut self) {
        self.made += self.carried;
        self.totals.carried -= self.carried;
    }

    /// Ends a resolution.
    pub fn settle(&mut self, due: Due, time: f64, balls: &[u32], worst: &mut Worst) {
        let Due { joules, leeway: [more, less] } = match self.thermal {
            None if due.leeway[0].is_finite() => Due { joules: 0.0, leeway: [0.0; 2] },
            _ => due,
        };
        let excess = self.made - self.lost - joules;
        let leeway = if excess > 0.0 { more } else { less };
        // A ball at absolute zero cannot give up its share of an island's gain.
        if leeway.is_finite() && !(self.frozen && self.lost + joules < 0.0) {
            worst.note(Check::Heat, excess.abs(), self.noise + leeway + TRACE, time, balls);
        }
        self.totals.made += self.made;
        (self.made, self.lost, self.noise, self.carried, self.frozen) = (0.0, 0.0, 0.0, 0.0, false);
    }
}
