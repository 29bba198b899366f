//! Positions without the jumps of a periodic box or zone, as a study of diffusion needs them.

use crate::engine::Simulation;
use crate::math::{Vec3, ZERO};
use crate::model::{Command, Event, EventKind, Partner, Segment, Segments, Space, World};

/// Follows each ball across every seam, from where it was in the box when this was made. Show it every later event.
///
/// ```
/// use carom::measure::Unwrapper;
/// use carom::{Simulation, World};
///
/// let mut sim = Simulation::new(&World::from_toml(
///     "profile = 'simple2d'
///      table = { size = [2, 2], edges = 'periodic' }
///      ball = [{ position = [1, 1], velocity = [1, 0] }]",
/// )?);
/// let mut unwrapper = Unwrapper::new(&sim);
/// while let Some(event) = sim.step_until(10.0)? {
///     unwrapper.observe(&sim, &event);
/// }
/// assert_eq!(unwrapper.position(0, 10.0).map(|at| at.x), Some(11.0));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Unwrapper {
    space: Space,
    /// Each ball's segment, and what must be added to a position on it.
    tracks: Vec<(Segment, Vec3)>,
}

impl Unwrapper {
    /// Begins at the simulation's present.
    pub fn new(sim: &Simulation) -> Self {
        Self::start(sim.world(), sim.segments(), sim.time())
    }

    pub(crate) fn start(world: &World, segments: &Segments, time: f64) -> Self {
        let space = world.space();
        let track = |own: Segment| (own, space.wrap(own.position_at(time)) - own.position_at(time));
        Self { space, tracks: segments.iter().map(track).collect() }
    }

    /// Takes the event that `sim` has just returned.
    pub fn observe(&mut self, sim: &Simulation, event: &Event) {
        self.feed(event, sim.started().iter().copied(), sim.segments(), sim.command());
    }

    fn feed(
        &mut self,
        event: &Event,
        started: impl Iterator<Item = u32>,
        segments: &Segments,
        command: Option<&Command>,
    ) {
        self.tracks
            .extend((self.tracks.len()..segments.len()).map(|ball| (segments.of(ball), ZERO)));
        let is_across_zone =
            event.kind == EventKind::Wrap && matches!(event.partner, Some(Partner::Zone(_)));
        for ball in started {
            let ((former, offset), next) =
                (&mut self.tracks[ball as usize], segments.of(ball as usize));
            let jump = self.space.along_axes(
                std::mem::replace(former, next).position_at(event.time) - next.position,
            );
            *offset += match command {
                Some(Command::Move { .. }) if event.ball == Some(ball) => ZERO,
                _ if is_across_zone && event.ball == Some(ball) => jump,
                _ => jump - self.space.nearest_image(jump),
            };
        }
    }

    /// Moves a recording on to `time`, through every event on the way.
    #[cfg(any(feature = "cli", feature = "python"))]
    pub(crate) fn follow(
        &mut self,
        recording: &mut crate::record::Recording,
        time: f64,
    ) -> Result<(), crate::Error> {
        while let Some(event) = recording.step_by(time)? {
            self.feed(&event, recording.started(), recording.segments(), recording.command());
        }
        recording.seek(time)
    }

    /// The centre of the ball with this index, at a `time` from the latest event to the next.
    pub fn position(&self, ball: usize, time: f64) -> Option<Vec3> {
        self.tracks.get(ball).map(|(segment, offset)| segment.position_at(time) + offset)
    }
}
