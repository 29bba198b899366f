//! The table and the set of balls that a game is played with, and the geometry that rules ask about.

use std::fmt;
use std::sync::Arc;

use super::{BallSet, Hand, Situation};
use crate::engine::Simulation;
use crate::math::{UP, heading, level, max, planar};
use crate::model::{Ball, Error, Spots, World};
use crate::scenario::words::{advice, quoted};
use crate::shot::{Layout, Position, check_plain};

/// The gap that a spotted ball is given from any other, in metres: as near as can be without touching.
const SPOTTING_GAP: f64 = 1e-4;

/// A game's table and balls.
pub struct Equipment {
    source: Simulation,
    size: [f64; 2],
    pub(super) spots: Spots,
}

impl fmt::Debug for Equipment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Equipment").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Equipment {
    /// The world's own motions, strikes and end time are left out.
    pub(super) fn new(world: &World) -> Result<Self, Error> {
        check_plain(world)?;
        let refused = |cause: &str| Err(Error::Refused(format!("a game needs {cause}")));
        let has_friction = |ball: &Ball| {
            let physics = &ball.physics;
            physics.gravity * physics.mu_rolling * physics.mu_sliding * physics.mu_spinning > 0.0
        };
        if !(2..=BallSet::CAPACITY).contains(&world.balls().len()) {
            return refused(&format!("from 2 to {} balls", BallSet::CAPACITY));
        }
        let Some(size) = world.table().size() else { return refused("a table") };
        if !world.space().has_slate() || !world.balls().iter().all(has_friction) {
            return refused("cloth with friction, so that the balls come to rest");
        }
        let world = World { until: None, commands: Arc::default(), ..world.clone() };
        Ok(Self { source: Simulation::new(&world), size, spots: Spots::new(size) })
    }

    /// The table, the physics, and the balls as they are racked.
    pub fn world(&self) -> &World {
        self.source.world()
    }

    /// The playing area, in metres.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }

    /// The place three quarters of the way along the middle of the table, where pool balls are spotted.
    pub fn foot_spot(&self) -> [f64; 2] {
        self.spots.foot
    }

    /// The id of the ball with this index. It is empty if there is none.
    pub fn id(&self, ball: usize) -> &str {
        self.world().balls().get(ball).map_or("", |ball| ball.id())
    }

    /// The index of the ball with this id.
    pub fn index(&self, id: &str) -> Result<usize, Error> {
        let ids = self.world().balls().iter().map(|ball| ball.id());
        ids.clone().position(|own| own == id).ok_or_else(|| {
            let advice = advice(id, &ids.collect::<Vec<_>>());
            Error::Refused(format!("this game has no ball {}; {advice}", quoted(id)))
        })
    }

    /// The balls as they are racked.
    pub fn rack(&self) -> Position {
        self.world().starts.iter().map(|start| Some(planar(start.position))).collect()
    }

    pub(super) fn layout<'a>(&'a self, situation: &'a Situation) -> Layout<'a> {
        let Situation { position, cue, clock, .. } = situation;
        Layout { source: &self.source, position, struck: *cue, clock: *clock }
    }

    /// Whether a situation is one of these balls, and not of another game's.
    fn suits(&self, situation: &Situation) -> bool {
        let count = self.world().balls().len();
        situation.position.len() == count && situation.cue < count
    }

    /// Where the cue ball is, if it is on the table.
    fn cue_place(&self, situation: &Situation) -> Option<[f64; 2]> {
        self.suits(situation).then(|| situation.position[situation.cue]).flatten()
    }

    fn radius(&self, ball: usize) -> f64 {
        self.world().balls()[ball].radius
    }

    /// Whether a ball that was put here would touch no other.
    pub(super) fn is_vacant(&self, situation: &Situation, ball: usize, at: [f64; 2]) -> bool {
        self.layout(situation).on_table().all(|(other, own)| {
            let span = self.radius(ball) + self.radius(other) + 0.5 * SPOTTING_GAP;
            other == ball || (level(own) - level(at)).norm() >= span
        })
    }

    /// Puts a ball on `spot`. If that is occupied, it goes as near as it can on the line from there to the foot
    /// rail, or else on the other side. It stays off the table if the whole line is full.
    pub fn spot(&self, situation: &mut Situation, ball: usize, spot: [f64; 2]) {
        if !self.suits(situation) || ball >= situation.position.len() {
            return;
        }
        let ([x, y], radius) = (spot, self.radius(ball));
        let beside = self.layout(situation).on_table().flat_map(|(other, at)| {
            let span = radius + self.radius(other) + SPOTTING_GAP;
            // It is not a number if the other ball is clear of the line.
            let along = (span * span - (at[1] - y) * (at[1] - y)).sqrt();
            [at[0] + along, at[0] - along]
        });
        let has_room = |&own: &f64| {
            (radius..=self.size[0] - radius).contains(&own)
                && self.is_vacant(situation, ball, [own, y])
        };
        let nearest = (beside.chain([x]).filter(has_room))
            .min_by(|a, b| (*a < x).cmp(&(*b < x)).then((a - x).abs().total_cmp(&(b - x).abs())));
        situation.position[ball] = nearest.map(|x| [x, y]);
    }

    /// Fails unless the cue ball is in hand, and may be put here.
    pub(super) fn check_place(&self, situation: &Situation, at: [f64; 2]) -> Result<(), Error> {
        let refused = |cause: String| Err(Error::Refused(cause));
        let Spots { head, brown, green, .. } = self.spots;
        let d = green[1] - brown[1];
        match situation.in_hand {
            None => return refused("the cue ball is not in hand, so it cannot be placed".into()),
            Some(Hand::BehindHeadString) if at[0] >= head[0] => {
                return refused(format!(
                    "the cue ball must be behind the head string, at x below {:?}, not at {at:?}",
                    head[0]
                ));
            }
            Some(Hand::InTheD) if at[0] > brown[0] || (level(at) - level(brown)).norm() > d => {
                return refused(format!(
                    "the cue ball must be in the D, behind {brown:?} and within {d:.3} m of it, not at {at:?}"
                ));
            }
            Some(_) => {}
        }
        self.layout(situation).check_place(situation.cue, at, 0..situation.position.len())
    }

    /// Places where the cue ball in hand may be put, this far apart, on a spiral from the middle of its area.
    pub(super) fn places<'a>(
        &'a self,
        situation: &'a Situation,
        spacing: f64,
    ) -> impl Iterator<Item = [f64; 2]> + 'a {
        /// The turn between the seeds of a sunflower, which cover a disc evenly.
        const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
        let (middle, reach) = match situation.in_hand {
            Some(Hand::InTheD) => (self.spots.brown, self.spots.green[1] - self.spots.brown[1]),
            _ => (self.spots.head, self.size[0]),
        };
        let offsets = (0..).map(move |k| (f64::from(k), 0.6 * spacing * f64::from(k).sqrt()));
        let start = level(middle) - level([self.radius(situation.cue), 0.0]);
        (offsets.take_while(move |&(_, distance)| distance <= reach + spacing))
            .map(move |(k, distance)| planar(start + heading(k * GOLDEN_ANGLE) * distance))
            .filter(|&at| {
                self.is_vacant(situation, situation.cue, at)
                    && self.check_place(situation, at).is_ok()
            })
    }

    /// Puts a cue ball that is in hand somewhere that it may be played from, unless it is there.
    pub(super) fn settle_cue_ball(&self, situation: &mut Situation) -> Result<(), Error> {
        let is_placed = |at| self.check_place(situation, at).is_ok();
        if situation.in_hand.is_some() && !situation.position[situation.cue].is_some_and(is_placed)
        {
            let at = self.places(situation, self.radius(situation.cue)).next();
            let full = || Error::Refused("there is no room to place the cue ball".into());
            situation.position[situation.cue] = Some(at.ok_or_else(full)?);
        }
        Ok(())
    }

    /// Whether `blockers` stop the cue ball from hitting both edges of every one of `targets` in a straight line.
    pub fn is_snookered(&self, situation: &Situation, targets: BallSet, blockers: BallSet) -> bool {
        let from = self.cue_place(situation);
        from.is_some_and(|from| self.is_snookered_at(situation, from, targets, blockers))
    }

    /// Whether the cue ball would be [snookered](Self::is_snookered) at this place.
    pub(super) fn is_snookered_at(
        &self,
        situation: &Situation,
        from: [f64; 2],
        targets: BallSet,
        blockers: BallSet,
    ) -> bool {
        let layout = self.layout(situation);
        !(targets & situation.object_balls()).iter().any(|target| {
            let line = layout.centre(target) - level(from);
            let sine = (self.radius(target) + self.radius(situation.cue)) / line.norm();
            let cosine = max(0.0, 1.0 - sine * sine).sqrt();
            [sine, -sine].into_iter().all(|sine| {
                let tangent = (line * cosine + UP.cross(&line) * sine) * cosine;
                let path = [from, planar(level(from) + tangent)];
                layout
                    .is_clear(situation.cue, path, |ball| ball != target && blockers.contains(ball))
            })
        })
    }

    /// The balls that the cue ball is touching.
    pub fn touching(&self, situation: &Situation) -> BallSet {
        let Some(from) = self.cue_place(situation) else { return BallSet::default() };
        let layout = self.layout(situation);
        let reach = self.radius(situation.cue) + self.world().settings().tolerance;
        situation
            .object_balls()
            .filter(|ball| (layout.centre(ball) - level(from)).norm() <= reach + self.radius(ball))
    }
}
