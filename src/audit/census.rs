//! A copy of every ball and segment, from which forces can be worked out at any time before the next event.

use std::collections::BTreeSet;

use super::boxes::Tree;
use super::path::Bounds;
use super::space::Space;
use crate::field::{Forces, Source, bonds, soft};
use crate::math::{Vec3, ZERO};
use crate::model::{
    Ball, Bond, Effect, Event, EventKind, Field, Motion, Partner, Segment, Segments, World,
};

#[derive(Clone, Debug)]
pub(crate) struct Census {
    pub world: World,
    pub balls: Vec<Ball>,
    pub segments: Vec<Segment>,
    pub snapped: BTreeSet<u32>,
}

/// Two balls, and how the first stands and moves as seen from the second.
pub(crate) struct Couple {
    pub indices: [usize; 2],
    pub motions: [Motion; 2],
    pub apart: Vec3,
    /// The sum of their radii.
    pub reach: f64,
    /// That vector and their relative velocity as a bond sees them, which on cloth is level.
    pub span: [Vec3; 2],
}

impl Couple {
    pub fn overlap(&self) -> f64 {
        self.reach - self.apart.norm()
    }
}

impl Census {
    pub fn new(world: &World, balls: &[Ball], segments: &Segments) -> Self {
        Self {
            world: world.clone(),
            balls: balls.to_vec(),
            segments: segments.iter().collect(),
            snapped: BTreeSet::new(),
        }
    }

    /// Takes a ball's new segment. Only a command, a merger or growth changes more of a ball than its temperature.
    pub fn restart(&mut self, index: usize, ball: &Ball, segment: Segment, commanded: bool) {
        if index == self.balls.len() {
            self.balls.push(ball.clone());
            self.segments.push(segment);
        } else if let Some(known) = self.balls.get_mut(index) {
            if commanded {
                known.clone_from(ball);
            }
            (known.temperature, self.segments[index]) = (ball.temperature, segment);
        }
    }

    pub fn note(&mut self, event: &Event) {
        if let (EventKind::Snap, Some(Partner::Bond(bond))) = (event.kind, event.partner) {
            self.snapped.insert(bond);
        }
    }

    pub fn in_play(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.balls.len()).filter(|&index| self.segments[index].state.in_play())
    }

    fn space(&self) -> Space {
        Space::of(&self.world)
    }

    fn radius(&self, index: usize, time: f64) -> f64 {
        self.balls[index].radius_after(time - self.segments[index].start)
    }

    fn couple(&self, indices: [usize; 2], time: f64) -> Couple {
        let motions = indices.map(|index| self.segments[index].at(time));
        let apart = self.space().shortest(motions[0].position - motions[1].position);
        let apart = self.world.space().project(apart);
        let [level, opening] = [apart, motions[0].velocity - motions[1].velocity]
            .map(|own| self.space().along_axes(own));
        let reach = self.radius(indices[0], time) + self.radius(indices[1], time);
        Couple { indices, motions, apart, reach, span: [level, opening] }
    }

    /// The bonds that still act, with their indices.
    pub fn bonds(&self, time: f64) -> impl Iterator<Item = (u32, &Bond, Couple)> {
        let plays =
            |ball: &u32| self.segments.get(*ball as usize).is_some_and(|s| s.state.in_play());
        (0..)
            .zip(self.world.bonds())
            .filter(move |(number, bond)| {
                !self.snapped.contains(number) && bond.balls.iter().all(plays)
            })
            .map(move |(number, bond)| {
                (number, bond, self.couple(bond.balls.map(|b| b as usize), time))
            })
    }

    /// The soft pairs that overlap.
    pub fn presses(&self, time: f64) -> Vec<Couple> {
        let solid = self.in_play().filter(|&index| self.balls[index].physics.collisions);
        if !self.world.sandbox.yielding || !solid.clone().any(|index| self.balls[index].is_soft()) {
            return Vec::new();
        }
        let place = |index: usize| {
            let centre = self
                .space()
                .shortest(self.world.space().project(self.segments[index].position_at(time)));
            (Bounds::around(centre, self.radius(index, time)), index)
        };
        let (tree, mut pairs) = (Tree::new(solid.map(place).collect()), Vec::new());
        let mut visit = |&a: &usize, &b: &usize| {
            let [one, other] = [&self.balls[a], &self.balls[b]];
            if a != b
                && (one.is_soft() || other.is_soft())
                && !(one.pinned && other.pinned)
                && !(one.is_solitary() && other.is_solitary())
            {
                pairs.push([a.min(b), a.max(b)]);
            }
        };
        tree.pairs(&mut visit);
        for shift in self.space().shifts(1).take_while(|&shift| shift != ZERO) {
            tree.shifted_pairs(shift, &mut visit);
        }
        pairs.sort_unstable();
        pairs.dedup();
        let couples = pairs.into_iter().map(|pair| self.couple(pair, time));
        couples.filter(|couple| couple.overlap() > 0.0).collect()
    }

    /// The energy of pair forces, bonds and soft contacts.
    pub fn mutual_energy(&self, time: f64) -> f64 {
        let field = self.world.field.filter(Field::has_pair_forces);
        let pairs = field.map_or(0.0, |field| {
            Forces::default().potential_energy((&field, self.world.space()), &self.sources(time))
        });
        let bonds =
            self.bonds(time).map(|(_, bond, couple)| bonds::energy(bond, couple.span[0], time));
        let presses = self.presses(time).into_iter().map(|couple| {
            soft::energy(couple.indices.map(|index| &self.balls[index]), couple.overlap())
        });
        bonds.chain(presses).fold(pairs, |sum, energy| sum + energy)
    }

    /// Each ball as the pair forces see it, without what the null zones around it switch off.
    pub fn sources(&self, time: f64) -> Vec<Source> {
        let zones = self.world.zones().iter();
        let nulls: Vec<_> =
            zones.filter(|zone| matches!(zone.effect, Effect::Null { .. })).collect();
        let source = |(ball, segment): (&Ball, &Segment)| {
            let position = self.world.space().wrap(segment.position_at(time));
            let mut off = [!segment.state.in_play(); 3];
            for zone in nulls.iter().filter(|zone| zone.shape.beyond(position) < 0.0) {
                if let Effect::Null { gravity, charge, magnetism } = zone.effect {
                    off = [off[0] || gravity, off[1] || charge, off[2] || magnetism];
                }
            }
            let own = [ball.inertial_mass(), ball.charge, ball.moment];
            let [mass, charge, moment] = [0, 1, 2].map(|k| if off[k] { 0.0 } else { own[k] });
            let inertia = if ball.pinned { f64::INFINITY } else { ball.inertial_mass() };
            Source { position: self.space().along_axes(position), inertia, mass, charge, moment }
        };
        self.balls.iter().zip(&self.segments).map(source).collect()
    }
}
