//! The whole world at one instant.

use std::borrow::Borrow;

use xxhash_rust::xxh3::Xxh3Default;

use serde::{Deserialize, Serialize};

use super::{
    Ball, Counts, Drives, Event, MotionState, Obstacles, Segment, Segments, Space, WallState,
    with_properties,
};
use crate::math::Vec3;

macro_rules! define_ball_state {
    ($($(#[doc = $help:literal])+ $name:ident = $usual:expr, $($method:ident $arguments:tt).+;)*) => {
        /// One ball at one instant, in SI units.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct BallState {
            /// Its name.
            pub id: String,
            /// The kind of motion it is in.
            pub state: MotionState,
            $($(#[doc = $help])+ pub $name: f64,)*
            /// The position of the centre; within the box if that is periodic.
            pub position: Vec3,
            /// The velocity of the centre.
            pub velocity: Vec3,
            /// The acceleration of the centre.
            pub acceleration: Vec3,
            /// The angular velocity.
            pub spin: Vec3,
        }

        impl BallState {
            fn new(ball: &Ball, segment: &Segment, time: f64, space: Space) -> Self {
                let mut state = Self {
                    id: ball.id().to_owned(),
                    state: segment.state,
                    $($name: ball.$name,)*
                    position: space.wrap(segment.position_at(time)),
                    velocity: segment.velocity_at(time),
                    acceleration: segment.acceleration,
                    spin: segment.spin_at(time),
                };
                if ball.growth != 0.0 && segment.state.in_play() {
                    state.radius = ball.radius_after(time - segment.start);
                    state.position.z = if space.is_planar() { state.radius } else { state.position.z };
                }
                state
            }

            /// The value of each of [`Ball::PROPERTIES`].
            pub(crate) fn properties(&self) -> [f64; Ball::PROPERTIES.len()] {
                [$(self.$name,)*]
            }
        }
    };
}
with_properties!(define_ball_state);

/// Every ball at one instant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// Seconds.
    pub time: f64,
    /// The events so far.
    pub counts: Counts,
    /// The balls that exist, pocketed ones included, in the order they were made. Removed balls are
    /// left out, so an event's indices are not places in this list: use [`balls_of`](Self::balls_of).
    pub balls: Vec<BallState>,
    /// The obstacles that can move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub walls: Vec<WallState>,
    /// The indices of the balls that have been removed, in ascending order.
    #[serde(default)]
    removed: Vec<usize>,
}

/// A [`State`] whose balls are worked out one at a time, so that a million take no memory.
#[derive(Clone, Copy)]
pub struct StateView<'a> {
    pub space: Space,
    pub time: f64,
    pub counts: Counts,
    pub balls: &'a [Ball],
    pub segments: &'a Segments,
    pub obstacles: &'a Obstacles,
    pub drives: &'a Drives,
}

impl<'a> StateView<'a> {
    pub fn balls(&self) -> impl Iterator<Item = BallState> {
        let (all, time) = (self.balls.iter().zip(self.segments.iter()), self.time);
        let existing = all.filter(|(_, segment)| segment.state != MotionState::Removed);
        existing.map(move |(ball, segment)| BallState::new(ball, &segment, time, self.space))
    }

    /// The ball with this index, unless it has been removed.
    pub fn ball(&self, index: usize) -> Option<BallState> {
        let segment = self.segments.of(index);
        (segment.state != MotionState::Removed)
            .then(|| BallState::new(&self.balls[index], &segment, self.time, self.space))
    }

    /// The balls in play, each with its segment.
    #[cfg(feature = "render")]
    pub fn in_play(self) -> impl Iterator<Item = (&'a Ball, Segment)> {
        self.balls.iter().zip(self.segments.iter()).filter(|(_, segment)| segment.state.in_play())
    }

    pub fn walls(&self) -> Vec<WallState> {
        self.drives.states(self.obstacles, self.time)
    }

    pub fn state(&self) -> State {
        let balls: Vec<_> = self.balls().collect();
        let gone = |&index: &usize| self.segments.of(index).state == MotionState::Removed;
        let removed = (0..self.balls.len()).filter(gone).take(self.balls.len() - balls.len());
        State {
            time: self.time,
            counts: self.counts,
            removed: removed.collect(),
            balls,
            walls: self.walls(),
        }
    }

    #[cfg(any(feature = "cli", feature = "window"))]
    pub fn digest(&self) -> String {
        digest(self.time, self.balls())
    }
}

impl State {
    /// The ball with this id.
    pub fn ball(&self, id: &str) -> Option<&BallState> {
        self.balls.iter().find(|ball| ball.id == id)
    }

    /// The ball that events and [`World::balls`](crate::World::balls) know by this index, unless it has been
    /// removed or is not yet made.
    pub fn ball_by_index(&self, index: usize) -> Option<&BallState> {
        let removed_before = self.removed.binary_search(&index).err()?;
        self.balls.get(index.checked_sub(removed_before)?)
    }

    /// The balls that took part in `event`, less any that have been removed.
    ///
    /// ```
    /// use carom::{Command, EventKind, Simulation, World};
    ///
    /// let mut sim = Simulation::new(&World::from_toml(
    ///     "ball = [{ id = 'gone', position = [2, 1] },
    ///              { id = 'a', position = [0.5, 0.5], velocity = [1, 0] },
    ///              { id = 'b', position = [0.7, 0.5] }]",
    /// )?);
    /// sim.apply(Command::Remove { ball: "gone".into() })?;
    /// let hit = std::iter::from_fn(|| sim.step().unwrap()).find(|e| e.kind == EventKind::BallBall);
    /// let state = sim.state();
    /// assert!(state.balls_of(&hit.unwrap()).map(|ball| &ball.id).eq(["a", "b"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn balls_of(&self, event: &Event) -> impl Iterator<Item = &BallState> {
        event.balls().filter_map(|index| self.ball_by_index(index))
    }

    /// A hash of the time and of every bit of every ball, as 32 hexadecimal digits.
    pub fn digest(&self) -> String {
        digest(self.time, self.balls.iter())
    }
}

/// Radius, mass and temperature are always hashed. A later property is hashed, with its name, only where it is
/// not the default, so that declaring one changes no digest of a world that does not use it.
fn digest(time: f64, balls: impl Iterator<Item = impl Borrow<BallState>>) -> String {
    const ALWAYS: usize = 3;
    let mut hash = Xxh3Default::new();
    hash.update(&time.to_le_bytes());
    for ball in balls {
        let ball = ball.borrow();
        for text in [&ball.id, ball.state.name()] {
            hash.update(&(text.len() as u64).to_le_bytes());
            hash.update(text.as_bytes());
        }
        let vectors = [ball.position, ball.velocity, ball.acceleration, ball.spin];
        let properties = ball.properties();
        for number in properties[..ALWAYS].iter().chain(vectors.iter().flatten()) {
            hash.update(&number.to_le_bytes());
        }
        for (index, value) in properties.into_iter().enumerate().skip(ALWAYS) {
            if value.to_bits() != Ball::USUAL[index].to_bits() {
                hash.update(Ball::PROPERTIES[index].name.as_bytes());
                hash.update(&value.to_le_bytes());
            }
        }
    }
    format!("{:032x}", hash.digest128())
}
