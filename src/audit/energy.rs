//! The total energy through time, and the accounts of where it went.

use super::path::dip;
use super::report::{Check, Ledger, Loss, Work};
use super::track::{Power, ROUNDING, Track};
use super::worst::Worst;
use crate::math::{Vec3, max, min};
use crate::model::MotionState;

/// The total may climb by this share of all the energy that the run was given.
const SHARE: f64 = 1e-6;

/// Joules, far more than the stand-in for its mass lets a test particle take from a wall or give another ball.
pub(super) const TRACE: f64 = 1e-70;

/// The sum of every ball's power, as a binary tree of partial sums. A running total would keep the
/// rounding error of a heavy, fast ball long after that ball had stopped.
#[derive(Clone, Debug, Default)]
struct PowerSum {
    /// The root is node 1, and the second half holds the balls.
    nodes: Vec<Power>,
}

impl PowerSum {
    fn new(tracks: &[Track], time: f64) -> Self {
        let leaves = tracks.len().next_power_of_two();
        let mut sum = Self { nodes: vec![Power::NONE; 2 * leaves] };
        for (leaf, track) in sum.nodes[leaves..].iter_mut().zip(tracks) {
            *leaf = track.power(time);
        }
        (1..leaves).rev().for_each(|node| sum.gather(node, time));
        sum
    }

    fn leaves(&self) -> usize {
        self.nodes.len() / 2
    }

    fn gather(&mut self, node: usize, time: f64) {
        let (a, b) = (&self.nodes[2 * node], &self.nodes[2 * node + 1]);
        self.nodes[node] = Power {
            time,
            watts: a.at(time) + b.at(time),
            watts_per_second: a.watts_per_second + b.watts_per_second,
            expires: min(a.expires, b.expires),
        };
    }

    fn set(&mut self, track: &Track, time: f64) {
        let mut node = self.leaves() + track.body.index as usize;
        let (old, new) = (self.nodes[node], track.power(time));
        let idle = |power: Power| power.watts == 0.0 && power.watts_per_second == 0.0;
        if idle(old) && idle(new) && old.expires == new.expires {
            return;
        }
        self.nodes[node] = new;
        while node > 1 {
            node /= 2;
            self.gather(node, time);
        }
    }

    fn first_to_expire(&self) -> usize {
        let mut node = 1;
        while node < self.leaves() {
            let later = self.nodes[2 * node].expires > self.nodes[2 * node + 1].expires;
            node = 2 * node + usize::from(later);
        }
        node - self.leaves()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Energy {
    power: PowerSum,
    /// The time that `climb` has reached.
    time: f64,
    /// How far the total, less what commands and fields put in, stands above its lowest value so far.
    climb: f64,
    /// The energy of lifting every ball by the contact tolerance, within which no height is known.
    lift: f64,
    /// Each ball's part of that: the strongest force of weight and field that it has felt.
    pulls: Vec<f64>,
    /// The rounding of what moving walls supply.
    rounding: f64,
    tolerance: f64,
    ledger: Ledger,
}

impl Energy {
    pub fn new(tracks: &[Track], time: f64, tolerance: f64) -> Self {
        let start = tracks.iter().flat_map(|track| track.energies(time)).sum();
        let mut energy = Self {
            power: PowerSum::new(tracks, time),
            time,
            climb: 0.0,
            lift: 0.0,
            rounding: 0.0,
            pulls: Vec::new(),
            tolerance,
            ledger: Ledger { start, ..Ledger::default() },
        };
        tracks.iter().for_each(|track| energy.allow_lift(track));
        energy
    }

    pub fn limit(&self) -> f64 {
        SHARE * self.ledger.given() + self.lift + self.rounding + TRACE
    }

    pub fn allow_rounding(&mut self, joules: f64) {
        self.rounding += joules;
    }

    #[inline]
    fn allow_lift(&mut self, Track { body, segment, .. }: &Track) {
        let ball = body.index as usize;
        self.pulls.resize(self.pulls.len().max(ball + 1), 0.0);
        let pull = body.weight() + body.mass * segment.field.abs().sum();
        if pull > self.pulls[ball] {
            self.lift += (pull - std::mem::replace(&mut self.pulls[ball], pull)) * self.tolerance;
        }
    }

    /// Follows the total up to `time`. It is quadratic until some vertical spin runs out.
    pub fn advance(&mut self, tracks: &[Track], time: f64, worst: &mut Worst) {
        while self.time < time {
            let total = self.power.nodes[1];
            let end = min(time, total.expires);
            let (slope, curve, span) =
                (total.at(self.time), total.watts_per_second, end - self.time);
            // Between these instants the total only rises or only falls.
            let turn =
                if curve > 0.0 { dip(slope, curve, span) } else { dip(-slope, -curve, span) }.1;
            for (from, to) in [(0.0, turn), (turn, span)] {
                let gain = (slope + curve * 0.5 * (from + to)) * (to - from);
                self.change(gain, self.time + to, &[], worst);
            }
            self.time = end;
            while self.power.nodes[1].expires <= end {
                self.power.set(&tracks[self.power.first_to_expire()], end);
            }
        }
    }

    /// The total changes by `gain`, through no command.
    pub fn change(&mut self, gain: f64, time: f64, balls: &[u32], worst: &mut Worst) {
        self.climb = if self.climb + gain < 0.0 { 0.0 } else { self.climb + gain };
        if gain > 0.0 || gain.is_nan() {
            self.ledger.rise = max(self.ledger.rise, self.climb);
            worst.note(Check::EnergyRise, self.climb, self.limit(), time, balls);
        }
    }

    /// Takes up the new segment of one ball.
    pub fn restart(&mut self, tracks: &[Track], ball: usize) {
        self.allow_lift(&tracks[ball]);
        // A wall's work is booked only when the step ends, but its rounding shows at once. Fuzz case:
        // `carried-off-from-rest`.
        let Track { segment, supplied: [watts, rate], .. } = &tracks[ball];
        let span = segment.horizon - self.time;
        if segment.held && span.is_finite() {
            self.rounding += ROUNDING * (watts.abs() + 0.5 * rate.abs() * span) * span;
        }
        if ball < self.power.leaves() {
            self.power.set(&tracks[ball], self.time);
        } else {
            self.power = PowerSum::new(tracks, self.time);
        }
    }

    /// Books the work of each of the `parts` of a ball's field, from `checked` to `time`.
    pub fn book_field(
        &mut self,
        track: &Track,
        time: f64,
        parts: impl IntoIterator<Item = (Work, Vec3)>,
    ) {
        let way = track.way(track.checked, time) * track.body.mass;
        parts.into_iter().for_each(|(by, field)| self.book_work(by, field.dot(&way)));
    }

    pub fn book_work(&mut self, by: Work, joules: f64) {
        let (total, peak) = &mut self.ledger.work[by as usize];
        *total += joules;
        *peak = max(*peak, total.abs());
    }

    /// Books what a ball lost along its segment, from `checked` to `time`. Free flight has no account,
    /// so a change there upsets the balance.
    pub fn book_stretch(&mut self, track: &Track, time: f64) {
        let account = match track.segment.state {
            _ if track.segment.held => Loss::Held,
            MotionState::Sliding => Loss::Sliding,
            MotionState::Rolling => Loss::Rolling,
            MotionState::Spinning => Loss::Spinning,
            _ => return,
        };
        let (body, from, to) =
            (&track.body, track.segment.at(track.checked), track.segment.at(time));
        let mut loss = track.loss(track.checked, time);
        if account != Loss::Held {
            let vertical =
                0.5 * body.inertia * (from.spin.z - to.spin.z) * (from.spin.z + to.spin.z);
            self.book(Loss::Spinning, vertical);
            loss -= vertical;
        }
        self.book(account, loss);
    }

    /// All the losses that have been booked.
    pub fn lost(&self) -> f64 {
        self.ledger.losses.iter().sum()
    }

    pub fn book(&mut self, account: Loss, joules: f64) {
        self.ledger.losses[account as usize] += joules;
    }

    /// Books what a command did to the total.
    pub fn book_command(&mut self, gain: f64) {
        if gain > 0.0 {
            self.ledger.input += gain;
        } else {
            self.book(Loss::Commands, -gain);
        }
    }

    /// Closes the accounts against the energy that the balls really have.
    pub fn close(&self, tracks: &[Track], worst: &mut Worst) -> Ledger {
        let [motion, spin, height] =
            [0, 1, 2].map(|k| tracks.iter().fold(0.0, |sum, t| sum + t.energies(self.time)[k]));
        let ledger = Ledger { motion, spin, height, ..self.ledger.clone() };
        worst.note(Check::EnergyBalance, ledger.unexplained().abs(), self.limit(), self.time, &[]);
        ledger
    }
}
