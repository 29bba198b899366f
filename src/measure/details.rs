//! Where each event happened, and what it did to its balls.

use crate::engine::Simulation;
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3};
use crate::model::{Event, Motion, Partner, Segment, Segments, StateView, World};

/// Where a ball touches another, a wall or the slate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The point of the event's first ball that touches; within the box if that is periodic.
    pub place: Vec3,
    /// Of unit length, towards that ball's centre. That of a cushion is level, whatever the height of its nose.
    pub normal: Vec3,
}

impl Touch {
    /// `None` unless the event names something solid. `position` gives each ball's centre at its time, and the `view` the rest.
    pub(crate) fn of(
        event: &Event,
        world: &World,
        view: &StateView,
        position: impl Fn(usize) -> Vec3,
    ) -> Option<Self> {
        let balls = view.balls;
        let (index, space) = (event.ball? as usize, world.space());
        let (ball, centre) = (balls.get(index)?, position(index));
        let normal = match event.partner? {
            Partner::Ball(other) => {
                let reach = ball.radius + balls.get(other as usize)?.radius;
                let mut apart = space.separation(centre, position(other as usize));
                if apart.norm() > 2.0 * reach {
                    let holds =
                        |zone: &Bounds<3>| zone.overlaps(&Bounds::around(centre, ball.radius));
                    let seam = world.seams().into_iter().find(holds);
                    let period = seam
                        .map(|Bounds { low, high }| [0, 1, 2].map(|axis| high[axis] - low[axis]));
                    apart = period
                        .map_or(space, |period| space.with_period(period))
                        .nearest_image(apart);
                }
                apart.try_normalize(0.0)?
            }
            Partner::Rail(rail) => {
                world.table.rails.get(rail as usize)?.distance(centre, space.rail_height(ball)).1
            }
            Partner::Edge(edge) => {
                let edge = world.obstacles.edges.get(edge as usize)?;
                let offset =
                    view.drives.offset_of(&world.obstacles, edge.obstacle as usize, event.time);
                edge.solid.distance(space.wrap(centre) - offset).1
            }
            Partner::Slate => UP,
            Partner::Pocket(_) | Partner::Zone(_) | Partner::Bond(_) => return None,
        };
        Some(Self { place: space.wrap(centre - normal * ball.radius), normal })
    }
}

/// What an event did. Events that are resolved together all have the motions before the first and after the last.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// Where it was a contact.
    pub touch: Option<Touch>,
    /// The motion of each of [`Event::balls`] just before it. A ball that it adds has the one that it is given.
    pub before: Vec<Motion>,
    /// Their motions just after it.
    pub after: Vec<Motion>,
}

impl Details {
    /// The point of contact, or else the centre of the event's ball, if it has one.
    pub fn place(&self) -> Option<Vec3> {
        self.touch.map(|touch| touch.place).or(self.before.first().map(|motion| motion.position))
    }
}

/// Gives the details of events. Make one from a simulation, and show it every later event.
///
/// ```
/// use carom::measure::Witness;
/// use carom::{EventKind, Simulation, World};
///
/// let mut sim = Simulation::new(&World::load("half-ball")?);
/// let mut witness = Witness::new(&sim);
/// while let Some(event) = sim.step()? {
///     let details = witness.observe(&sim, &event);
///     if let (EventKind::BallBall, Some(touch)) = (event.kind, details.touch) {
///         assert!(details.before[0].velocity.dot(&touch.normal) < 0.0);
///     }
/// }
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Witness {
    world: World,
    /// Each ball's segment before the present resolution, and those that this has started.
    former: Vec<Segment>,
    started: Vec<u32>,
}

impl Witness {
    /// Begins at the simulation's present.
    pub fn new(sim: &Simulation) -> Self {
        Self::start(sim.world(), sim.segments())
    }

    pub(crate) fn start(world: &World, segments: &Segments) -> Self {
        Self { world: world.clone(), former: segments.iter().collect(), started: Vec::new() }
    }

    /// Takes the event that `sim` has just returned.
    pub fn observe(&mut self, sim: &Simulation, event: &Event) -> Details {
        self.feed(event, sim.started().iter().copied(), &sim.view())
    }

    /// Takes an event, which has `started` some balls on the segments that they have in this `view`.
    pub(crate) fn feed(
        &mut self,
        event: &Event,
        started: impl Iterator<Item = u32>,
        view: &StateView,
    ) -> Details {
        let segments = view.segments;
        self.former.extend((self.former.len()..segments.len()).map(|ball| segments.of(ball)));
        self.started.extend(started);
        let motion = |segment: Segment| {
            let motion = segment.at(event.time);
            Motion { position: self.world.space().wrap(motion.position), ..motion }
        };
        let details = Details {
            touch: Touch::of(event, &self.world, view, |ball| {
                segments.of(ball).position_at(event.time)
            }),
            before: event.balls().map(|ball| motion(self.former[ball])).collect(),
            after: event.balls().map(|ball| motion(segments.of(ball))).collect(),
        };
        if event.remaining == 0 {
            for ball in self.started.drain(..) {
                self.former[ball as usize] = segments.of(ball as usize);
            }
        }
        details
    }
}
