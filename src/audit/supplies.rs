//! The energy that walls, heat and growth are said to give: that each could have given it, and its account.

use super::energy::{Energy, TRACE};
use super::report::{Check, Work};
use super::resolution::Change;
use super::track::{ROUNDING, Track};
use super::worst::Worst;
use crate::math::{Vec3, ZERO};
use crate::model::{Drives, Event, EventKind, Partner, Running, Supplier, Supply, World};

/// The share of a wall's work that rounding may take.
const NOISE: f64 = 1e-9;

fn account(by: Supplier) -> Work {
    match by {
        Supplier::Wall(_) => Work::Walls,
        Supplier::HotWall => Work::HotWalls,
        Supplier::Thermostat => Work::Thermostat,
        Supplier::Growth => Work::Growth,
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Supplies {
    /// Those of the open resolution.
    open: Vec<Supply>,
    /// What its events allow: a hot wall was hit, the thermostat acted, growth stalled, and something fixed took part.
    is_hot: bool,
    is_bathed: bool,
    /// Growth may stall as it begins, and so show in no ball. Fuzz case: `stalled-as-it-begins-to-grow`.
    stalls_growth: bool,
    touches_fixed: bool,
    running: Running,
}

impl Supplies {
    /// Takes the supplies that come with an event.
    pub fn note(&mut self, world: &World, event: &Event, supplies: &[Supply], tracks: &[Track]) {
        self.open.extend(supplies.iter().filter(|supply| (supply.ball as usize) < tracks.len()));
        self.is_bathed |= event.kind == EventKind::Thermostat;
        self.stalls_growth |= event.kind == EventKind::Stall && event.partner.is_none();
        let edge = if let Some(Partner::Edge(edge)) = event.partner {
            world.obstacles.edges.get(edge as usize)
        } else {
            None
        };
        self.is_hot |=
            edge.is_some_and(|edge| world.obstacles.list[edge.obstacle as usize].kt.is_some());
        // The event of a held step names only one of its supports, and sleep takes momentum that none is given.
        self.touches_fixed |= event.kind == EventKind::Sleep
            || (event.contacts > 1 && matches!(event.kind, EventKind::Held | EventKind::Jam));
        self.touches_fixed |= edge.is_none_or(|edge| edge.drive.is_none())
            && event.kind != EventKind::BallBall
            || event.balls().any(|ball| tracks.get(ball).is_some_and(|track| track.body.pinned));
    }

    /// The joules of the open resolution's instant.
    pub fn joules(&self) -> f64 {
        self.open.iter().map(|supply| supply.joules).sum()
    }

    /// The balls to which a heat bath gives a new velocity in the open resolution.
    pub fn bathed(&self) -> impl Iterator<Item = usize> {
        let is_bath = |own: &&Supply| matches!(own.by, Supplier::HotWall | Supplier::Thermostat);
        self.open.iter().filter(is_bath).map(|supply| supply.ball as usize)
    }

    /// Takes up those that are under way at `time`, as the audit begins.
    pub fn resume(&mut self, running: &Running, tracks: &mut [Track], time: f64) {
        for (supply, span) in running.all(time) {
            let Some(track) = tracks.get_mut(supply.ball as usize) else { continue };
            track.supplied =
                [track.supplied[0] + supply.watts, track.supplied[1] + supply.watts_per_second];
            self.running.begin(
                Supply { watts: supply.watts + supply.watts_per_second * span, ..supply },
                time,
            );
        }
    }

    /// Books the power that ends with a ball's segment. Returns that of the one that it begins, with its rate of change.
    #[inline]
    pub fn restart(&mut self, ball: u32, time: f64, energy: &mut Energy) -> [f64; 2] {
        self.running
            .end(ball, time)
            .for_each(|(supply, span)| energy.book_work(account(supply.by), supply.over(span)));
        self.open.iter().filter(|supply| supply.ball == ball).fold(
            [0.0; 2],
            |[watts, rate], &supply| {
                self.running.begin(supply, time);
                [watts + supply.watts, rate + supply.watts_per_second]
            },
        )
    }

    /// Books the power that is still under way as the audit ends.
    pub fn close(&self, time: f64, energy: &mut Energy) {
        self.running
            .all(time)
            .for_each(|(supply, span)| energy.book_work(account(supply.by), supply.over(span)));
    }

    /// Checks and books those of a resolution, which is `whole` if all its events have come. A wall had its velocity in
    /// one of the `former` sets of drives, which commands and stalls have replaced at this instant, or in the `latest`.
    pub fn settle(
        &mut self,
        (time, whole, speed_noise): (f64, bool, f64),
        (former, latest): (&[Drives], &Drives),
        changes: &[Change],
        energy: &mut Energy,
        worst: &mut Worst,
    ) {
        let (mut given, mut gross) = (ZERO, 0.0);
        let drives = || former.iter().chain([latest]);
        for supply in &self.open {
            energy.book_work(account(supply.by), supply.joules);
            let (wrong, limit) = match supply.by {
                Supplier::Wall(drive) => {
                    (given, gross) = (given + supply.impulse, gross + supply.impulse.norm());
                    let velocities = drives().map(|all| {
                        all.0.get(drive as usize).map_or(ZERO, |own| own.velocity_at(time))
                    });
                    let astray = |velocity: Vec3| {
                        (supply.joules - supply.impulse.dot(&velocity)).abs()
                            + (supply.watts - supply.force.dot(&velocity)).abs() * time
                    };
                    let speed = velocities.clone().map(|own| own.norm()).fold(0.0, f64::max);
                    let size = (supply.impulse.norm() + supply.force.norm() * time) * speed;
                    (velocities.map(astray).fold(f64::INFINITY, f64::min), NOISE * size)
                }
                Supplier::HotWall if self.is_hot => continue,
                Supplier::Thermostat if self.is_bathed => continue,
                Supplier::Growth if self.stalls_growth => continue,
                Supplier::Growth
                    if changes.iter().any(|change| {
                        change.before.body.growth + change.after.body.growth > 0.0
                    }) =>
                {
                    continue;
                }
                _ => (supply.joules.abs() + supply.watts.abs(), 0.0),
            };
            if whole {
                worst.note(Check::WallWork, wrong, limit, time, &[supply.ball]);
            }
        }
        if whole && !self.touches_fixed && !self.open.is_empty() {
            let speed = drives().map(Drives::top_speed).fold(0.0, f64::max);
            self.check_impulse((given, gross), changes, [time, speed, speed_noise], worst);
        }
        *self = Self { running: std::mem::take(&mut self.running), ..Self::default() };
    }

    /// Where only walls that can move take part, the balls' momentum changes by just the impulse that they have `given`.
    /// Walls that wedge a ball give far more, in `gross`, and that cancels but for its rounding.
    fn check_impulse(
        &self,
        (given, gross): (Vec3, f64),
        changes: &[Change],
        [time, speed, speed_noise]: [f64; 3],
        worst: &mut Worst,
    ) {
        let (mut wrong, mut size) = (given, given.norm());
        for Change { before, after, .. } in changes {
            wrong -= after.body.unborne(after.segment.velocity - before.segment.velocity_at(time))
                * after.body.mass;
            size += after.body.mass * (before.speed_scale(time) + after.speed_scale(0.0));
        }

        let wrong = changes.first().map_or(wrong, |change| change.after.body.unborne(wrong));
        worst.note(
            Check::WallWork,
            wrong.norm() * speed,
            ((NOISE + ROUNDING) * size
                + ROUNDING * gross
                + speed_noise * changes.iter().map(|change| change.after.body.mass).sum::<f64>())
                * speed
                + TRACE,
            time,
            &[],
        );
    }
}
