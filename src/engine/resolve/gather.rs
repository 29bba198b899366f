//! Gathering: collecting, breadth first, the balls and walls that are in contact with a ball, as a
//! [`System`] for a solver.

use crate::engine::Capacity;
use crate::engine::bodies::Bodies;
use crate::engine::broad::{BroadPhase, Look};
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, largest, max};
use crate::model::{Partner, Settings};
use crate::solver::body::Body;
use crate::solver::contact::Contact;
use crate::solver::system::{System, TABLE};
use crate::solver::tuning::{EDGE_REACHED, SAME_CURVE};

/// The place of a ball that is in no system.
const ABSENT: u32 = 0;

/// The place of a ball that [`Gatherer::gather_once`] has taken.
const DONE: u32 = u32::MAX;

/// In `tolerance`, a margin for nudges, which the broad phase learns of only when the resolution is over.
const NUDGED: f64 = 4.0;

/// The widest gaps that a gathering takes for contacts, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// To other balls, rails and obstacles.
    pub sides: f64,
    pub slate: f64,
}

impl Reach {
    pub const SLATE_ONLY: Self = Self { sides: f64::NEG_INFINITY, slate: 0.0 };

    pub fn touching(settings: &Settings) -> Self {
        Self { sides: settings.tolerance, slate: 0.0 }
    }

    pub fn all_round(gap: f64) -> Self {
        Self { sides: gap, slate: gap }
    }
}

/// A near contact, for the caller of [`Gatherer::gather`] to accept or not.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// Of two free balls, the lower.
    pub ball: usize,
    pub partner: Partner,
    pub gap: f64,
    /// Towards `ball`.
    pub normal: Vec3,
}

#[derive(Clone, Debug)]
pub struct Gatherer {
    pub system: System,
    /// Each ball's place in the system.
    places: Vec<u32>,
    /// The balls and the edges that are near one ball.
    neighbours: Vec<u32>,
    edges: Vec<Candidate>,
    /// The balls whose places are [`DONE`].
    done: Vec<u32>,
}

impl Gatherer {
    /// For a world of so many balls.
    pub fn new(count: usize) -> Self {
        let Capacity { balls, together } = Capacity::new(count);
        Self {
            system: System::new(balls, together),
            places: vec![ABSENT; count],
            neighbours: Vec::with_capacity(balls),
            edges: Vec::new(),
            done: Vec::with_capacity(together),
        }
    }

    /// Fills the system with ball `first`, and all that is joined to it by contacts within `reach` that
    /// `accept` agrees to. The order depends on indices alone.
    #[inline]
    pub fn gather(
        &mut self,
        bodies: &Bodies,
        broad: &BroadPhase,
        first: usize,
        reach: Reach,
        accept: impl Fn(&Candidate) -> bool,
    ) {
        self.places.resize(bodies.count(), ABSENT);
        self.system.reset(bodies.walls.solver_bodies(bodies.now));
        self.system.planar = bodies.space.is_planar();
        (self.system.is_bare, self.system.grows) = (!bodies.space.has_slate(), bodies.grows());
        let mut place = self.add_body(bodies, first);
        while let Some(body) = self.system.bodies.get(place) {
            let (ball, position, radius) =
                (body.index as usize, body.motion.position, bodies.radius(body.index as usize));
            if bodies.collides(ball) && reach.sides >= 0.0 {
                let margin =
                    bodies.settings.clearance(radius) + reach.sides + bodies.settings.tolerance;
                let region = Bounds::around(position, margin);
                if !broad.solitary {
                    self.find_neighbours(bodies, broad, place, margin, reach.sides);
                    self.add_neighbours(bodies, place, &accept);
                }
                self.add_rails(bodies, place, &region, reach.sides, &accept);
                if !bodies.walls.obstacles.edges.is_empty() {
                    self.add_edges(bodies, place, reach.sides, &accept);
                }
            }
            let height = position.z - radius;
            if bodies.space.has_slate() && height <= reach.slate {
                let contact =
                    Contact::new((place, &bodies.balls[ball]), None, Partner::Slate, height, UP);
                self.system.contacts.push(contact);
            }
            place += 1;
        }
        self.system.balls().iter().for_each(|body| self.places[body.index as usize] = ABSENT);
        debug_assert!(
            self.system.contacts.iter().all(|contact| contact.gap >= -bodies.settings.tolerance),
            "no overlap is deeper than the tolerance"
        );
    }

    /// Gathers as [`Gatherer::gather`] does, but no later gathering takes these balls until
    /// [`Gatherer::forget_done`].
    pub fn gather_once(
        &mut self,
        bodies: &Bodies,
        broad: &BroadPhase,
        first: usize,
        reach: Reach,
        accept: impl Fn(&Candidate) -> bool,
    ) {
        self.gather(bodies, broad, first, reach, accept);
        for body in self.system.balls() {
            self.places[body.index as usize] = DONE;
            self.done.push(body.index);
        }
    }

    pub fn is_done(&self, ball: usize) -> bool {
        self.places.get(ball) == Some(&DONE)
    }

    pub fn forget_done(&mut self) {
        self.done.drain(..).for_each(|ball| self.places[ball as usize] = ABSENT);
    }

    /// Gives a ball a place in the system, unless it has one, and returns that.
    #[inline(always)]
    fn add_body(&mut self, bodies: &Bodies, index: usize) -> usize {
        if self.places[index] == ABSENT {
            self.places[index] = self.system.bodies.len() as u32;
            let (ball, motion) = (&bodies.balls[index], bodies.motion(index));
            let grounded = bodies.space.has_slate() && motion.position.z <= ball.radius;
            self.system.bodies.push(Body::new(index as u32, ball, motion, grounded));
        }
        self.places[index] as usize
    }

    /// Lists, in order, the balls within `reach` of the one at `place`, which come within `margin` of its centre.
    #[inline(always)]
    fn find_neighbours(
        &mut self,
        bodies: &Bodies,
        broad: &BroadPhase,
        place: usize,
        margin: f64,
        reach: f64,
    ) {
        let Body { index, motion, .. } = self.system.bodies[place];
        let (radius, region) =
            (bodies.radius(index as usize), &Bounds::<3>::around(motion.position, margin));
        let (ball, skin) = (index as usize, bodies.settings.skin());
        self.neighbours.clear();

        let mut visit = |other: usize| {
            // A ball with an earlier place has already looked at this pair.
            if !(1..place).contains(&(self.places[other] as usize))
                && (self.places[other] != DONE || bodies.balls[other].pinned)
            {
                let near = radius + bodies.radius(other) + reach;
                if bodies.separation(ball, motion.position, other).norm_squared() <= near * near
                    && bodies.are_rigid(ball, other)
                    && bodies.collides(other)
                {
                    self.neighbours.push(other as u32);
                }
            }
        };

        if reach + NUDGED * bodies.settings.tolerance <= 2.0 * skin {
            let look = Look { reach: reach + skin, now: bodies.now, span: 0.0 };
            broad.sift(bodies, (ball, &region.along()), look, &mut visit);
        } else {
            broad.for_each_in(ball, region, &mut visit);
        }
        if !bodies.seams.is_empty() {
            broad.for_each_across_seams(bodies, ball, region, visit);
        }
        self.neighbours.sort_unstable();
        self.neighbours.dedup();
    }

    #[inline]
    fn add_neighbours(
        &mut self,
        bodies: &Bodies,
        place: usize,
        accept: &impl Fn(&Candidate) -> bool,
    ) {
        let (own, position) =
            (self.system.ball_at(place), self.system.bodies[place].motion.position);
        for next in 0..self.neighbours.len() {
            let other = self.neighbours[next] as usize;
            let (gap, normal) = bodies.gap(own, position, Partner::Ball(other as u32));
            let pinned = bodies.balls[other].pinned;
            let (low, high, normal) =
                if own < other || pinned { (own, other, normal) } else { (other, own, -normal) };
            let partner = Partner::Ball(high as u32);
            if accept(&Candidate { ball: low, partner, gap, normal }) {
                let [a, b] = [low, high].map(|index| {
                    let ball = &bodies.balls[index];
                    (if ball.pinned { TABLE } else { self.add_body(bodies, index) }, ball)
                });
                self.system.contacts.push(Contact::new(a, Some(b), partner, gap, normal));
            }
        }
    }

    #[inline]
    fn add_rails(
        &mut self,
        bodies: &Bodies,
        place: usize,
        region: &Bounds,
        reach: f64,
        accept: &impl Fn(&Candidate) -> bool,
    ) {
        let table = &bodies.walls.table;
        if table.enclosure.as_ref().is_none_or(|area| region.inside(area, 0.0)) {
            return;
        }
        let (ball, position) =
            (self.system.ball_at(place), self.system.bodies[place].motion.position);
        for (rail, _) in (0..).zip(&table.rails).filter(|(_, rail)| rail.may_reach(region)) {
            let partner = Partner::Rail(rail);
            let (gap, normal) = bodies.gap(ball, position, partner);
            if gap <= reach && accept(&Candidate { ball, partner, gap, normal }) {
                self.system.contacts.push(Contact::new(
                    (place, &bodies.balls[ball]),
                    None,
                    partner,
                    gap,
                    normal,
                ));
            }
        }
    }

    /// A point of one edge that lies on or behind the tangent plane of a nearer one is in its *shadow*: the
    /// joint of a flat floor, say. Its own plane would act as a ramp. So it is left out, or, once it touches
    /// and must be watched as held, it repeats the nearer contact. Fuzz case: `sliding-over-a-joint`.
    fn add_edges(
        &mut self,
        bodies: &Bodies,
        place: usize,
        reach: f64,
        accept: &impl Fn(&Candidate) -> bool,
    ) {
        let Body { index, motion, .. } = self.system.bodies[place];
        let (ball, Bodies { walls, settings, .. }) = (index as usize, bodies);
        let radius = settings.clearance(bodies.radius(ball));
        self.edges.clear();
        walls.for_each_edge_near(
            motion.position,
            radius + reach + settings.tolerance,
            bodies.now,
            |edge| {
                let partner = Partner::Edge(edge);
                let (gap, normal) = bodies.gap(ball, motion.position, partner);
                if gap <= reach {
                    self.edges.push(Candidate { ball, partner, gap, normal });
                }
            },
        );
        self.edges.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.partner.cmp(&b.partner)));
        let first = self.system.contacts.len();
        let noise = settings.gap_noise(largest(motion.position) + radius);
        // Were the edges that a moving ball has yet to reach taken as contacts, it would be turned through all
        // their angles at once, and lose the more energy the finer the curve.
        // It moves if it would clear the tolerance against its own acceleration. Fuzz case: `rattling-in-a-polygon`.
        let is_moving = || {
            let segment = bodies.segment(ball);
            let pull = max(segment.acceleration.norm(), segment.field.norm());
            motion.velocity.norm_squared() > 2.0 * pull * settings.tolerance
        };
        let is_ahead = |edge: &Candidate, nearer: &[Contact]| {
            edge.gap > max(noise, EDGE_REACHED * settings.tolerance)
                && is_moving()
                && nearer.iter().any(|near| near.normal.dot(&edge.normal) > SAME_CURVE)
        };
        for edge @ &Candidate { partner, gap, normal, .. } in &self.edges {
            let (b, curved) = (
                walls.solver_place(partner),
                walls.edge(partner).is_some_and(|edge| edge.solid.is_curved()),
            );
            let shades = |near: &&Contact| {
                near.b == b
                    && (radius + near.gap) - (radius + gap) * near.normal.dot(&normal) <= noise
            };
            if let Some(&near) = self.system.contacts[first..].iter().find(shades) {
                if gap <= settings.tolerance {
                    self.system.contacts.push(Contact { partner, curved, ..near });
                }
            } else if (walls.is_moving(partner) || !is_ahead(edge, &self.system.contacts[first..]))
                && accept(edge)
            {
                let ball = &bodies.balls[ball];
                let contact = Contact::new((place, ball), None, partner, gap, normal);
                self.system.contacts.push(Contact {
                    b,
                    curved,
                    ..contact.with_coefficients(walls.coefficients(ball, partner))
                });
            }
        }
    }
}
