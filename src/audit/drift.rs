//! That forces with a potential do just the work that it gives up. The ledger takes whatever they do for work, so
//! without this a step that is too long could make any amount of energy.

use super::census::Census;
use super::parts::Parts;
use super::report::Check;
use super::resolution::{Change, Resolution};
use super::track::Track;
use super::worst::Worst;
use crate::field::soft;
use crate::math::{Vec3, max};
use crate::model::{EventKind, Field, World};

/// The potential is worked out at one tick in so many.
const TICKS: u32 = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Drift {
    uniform: Vec3,
    top_speed: f64,
    /// The work of pair forces, bonds and soft contacts, with what their damping took given back.
    work: f64,
    damped: f64,
    /// The kinetic energy that heat baths have taken away, and with it its error. Fuzz case: `a-bond-in-a-bath`.
    replaced: f64,
    /// The time of the latest resolution that was no tick.
    upset_at: Option<f64>,
    /// The work plus the potential when that was last worked out, unless it has jumped since.
    anchor: Option<f64>,
    /// When that was, and how many ticks there have been since.
    time: f64,
    ticks: Option<u32>,
    /// In joules.
    drift: f64,
    /// The size of the energy, kinetic and mutual: at first, and integrated over `span` seconds.
    first_size: f64,
    size_integral: f64,
    span: f64,
}

impl Drift {
    /// `None` for a world that has no such forces, or others too.
    pub fn new(world: &World) -> Option<Self> {
        let field = world.field.filter(|_| world.has_potential())?;
        Some(Self { uniform: field.uniform, top_speed: field.top_speed(), ..Self::default() })
    }

    /// Books the work on a ball from where it was last checked up to `time`.
    pub fn book_stretch(&mut self, track: &Track, time: f64) {
        let force = (track.segment.field - self.uniform) * track.body.mass;
        self.work += force.dot(&track.way(track.checked, time));
        if track.segment.velocity.norm() > 0.9 * self.top_speed {
            self.anchor = None;
        }
    }

    /// Books the new velocity that a heat bath gave a `ball` in a resolution.
    pub fn book_bath(&mut self, resolution: &Resolution, ball: usize, time: f64) {
        let own = resolution.changes.iter().find(|own| own.before.body.index as usize == ball);
        self.replaced += own.map_or(0.0, |change| change.before.energies(time)[0]);
    }

    /// Books a resolution. If it is a tick, that ended a step of `elapsed` seconds. Returns whether a check is due.
    pub fn book(
        &mut self,
        resolution: &Resolution,
        parts: &Parts,
        time: f64,
        elapsed: f64,
    ) -> bool {
        let jumps = |Change { before, after, placed }: &Change| {
            *placed
                || before.in_play() != after.in_play()
                || before.body.mass != after.body.mass
                || (before.body != after.body && before.body.growth == 0.0)
        };
        // A jam at a tick hides the kick. Fuzz case: `jammed-against-a-soft-ball`.
        let is_hidden = resolution.has(&[EventKind::Tick]) && resolution.has(&[EventKind::Jam]);
        if is_hidden || resolution.has(&[EventKind::Snap]) || resolution.changes.iter().any(jumps) {
            self.anchor = None;
        }
        if !resolution.has(&[EventKind::Tick]) {
            self.upset_at = Some(time);
            return false;
        }
        // An impact that has only just changed the power of damping had no part in the step.
        self.work += if self.upset_at == Some(time) { parts.damped_before } else { parts.damped };
        self.damped += parts.damped.abs();
        for change @ Change { before, after, .. } in &resolution.changes {
            let asleep = before.segment.held && before.segment.horizon == f64::INFINITY;
            self.work += if asleep {
                0.0
            } else if before.segment.held || after.segment.held {
                // What shows of a held ball's kick is mixed with its losses.
                let kick = (after.segment.field - before.segment.field) * (0.5 * elapsed);
                let [from, to] = [before, after].map(|track| track.segment.at(time));
                let turning = after.body.turning_gain(&from, &to);
                after.body.mass * kick.dot(&(from.velocity + kick * 0.5))
                    + if parts.census.world.sandbox.yielding { turning } else { 0.0 }
            } else {
                change.gain(time)[0]
            };
        }
        self.ticks = self.ticks.map(|ticks| ticks + 1);
        self.ticks.is_none_or(|ticks| ticks >= TICKS)
    }

    /// Works out the potential at `time`. The drift may pass its share by `leeway` joules. So many have been
    /// `lost`. Fuzz case: `charges-falling-to-rest`.
    pub fn check(
        &mut self,
        tracks: &[Track],
        parts: &Parts,
        time: f64,
        [leeway, lost]: [f64; 2],
        worst: &mut Worst,
    ) {
        let Census { balls, segments, .. } = &parts.census;
        let is_blurred = |ball: usize| {
            balls[ball].is_soft()
                && soft::is_blurred(segments[ball].position_at(time), balls[ball].radius)
        };
        let swells = |ball: usize| parts.census.world.sandbox.yielding && balls[ball].growth != 0.0;
        if parts.census.in_play().any(|ball| is_blurred(ball) || swells(ball)) {
            // The engine stops if a blurred ball touches another. One that grows does work on soft balls that is not booked.
            self.anchor = None;
            return;
        }
        let mutual = parts.census.mutual_energy(time);
        let size = mutual.abs() + tracks.iter().flat_map(|track| track.energies(time)).sum::<f64>();
        self.drift += self.anchor.map_or(0.0, |anchor| self.work + mutual - anchor);
        if self.ticks.is_none() {
            self.first_size = size;
        } else {
            self.size_integral += size * (time - self.time);
            self.span += time - self.time;
        }
        (self.anchor, self.time, self.ticks) = (Some(self.work + mutual), time, Some(0));
        // In a close encounter the error is for a moment as large a share of a far larger energy.
        let mean = if self.span > 0.0 { self.size_integral / self.span } else { 0.0 };
        let lost = max(lost, self.replaced);
        let size =
            max(max(self.first_size, mean), max(size, lost)) + Field::DAMPING_WEIGHT * self.damped;
        let limit = Field::LARGE_DRIFT * size + leeway;
        worst.note(Check::EnergyDrift, self.drift.abs(), limit, time, &[]);
    }
}
