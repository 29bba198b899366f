//! Bonds as a scenario states them, by the names of their balls, and the plain bonds that they become.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::MAX_BALLS;
use super::ball::{Defaults, Own};
use super::neighbours::{Neighbours, Sphere};
use super::validate::{self, Fault, Place};
use super::words::quoted;
use crate::math::min;
use crate::model::{Bond, Motion, Roster, World, declare, named};

/// The most bonds that a world may hold.
pub const MAX_BONDS: usize = 10_000_000;

named! {
    /// What a `[[bond]]` entry makes.
    BondKind {
        Spring = "spring",
        Rope = "rope",
        Chain = "chain",
    }
}

declare! {
    /// One `[[bond]]` entry.
    #[derive(Clone, Debug)]
    pub struct Link {
        /// A rope or a chain only pulls. Left out: a spring.
        pub kind: Option<BondKind>,
        /// Two ids or more, each joined to the next.
        pub balls: Vec<String>,
        /// In place of `balls`: the name of a fill, whose near pairs are joined.
        pub group: Option<String> = excludes("balls").needs("reach"),
        /// The greatest distance between centres that a group joins.
        pub reach: Option<f64> = positive(D::LENGTH).excludes("balls").needs("group"),
        /// The distance between centres at which there is no tension. Left out: as they start.
        pub rest_length: Option<f64> = amount(D::LENGTH),
        /// How many new balls a chain strings between two of its `balls`.
        pub beads: usize,
        ..{
            /// Each bond's numbers. Its balls and rest length are filled in.
            pub bond: Bond,
            pub bead: Own,
        }
    }
}

impl Default for Link {
    fn default() -> Self {
        Self {
            kind: None,
            balls: Vec::new(),
            group: None,
            reach: None,
            rest_length: None,
            beads: 0,
            bond: Bond::spring([0; 2], 0.0, 0.0),
            bead: Own::default(),
        }
    }
}

/// Adds the bonds and beads of each link. `begin` is told of the world just before each is added.
pub fn join(
    world: &mut World,
    roster: &mut Roster,
    links: &[Link],
    defaults: &Defaults,
    mut begin: impl FnMut(&World, Place),
) -> Result<(), Fault> {
    for (number, link) in links.iter().enumerate() {
        let place = Place::Bond(number);
        begin(world, place);
        let pairs = match link.group.as_ref().zip(link.reach) {
            None => {
                let find = |id: &String| {
                    let unknown = || place.fault("balls", validate::unknown_ball(world, id));
                    roster.find(&world.balls, id).map(|index| index as u32).ok_or_else(unknown)
                };
                let balls = link.balls.iter().map(find).collect::<Result<Vec<_>, _>>()?;
                balls.windows(2).map(|pair| [pair[0], pair[1]]).collect()
            }
            Some((group, reach)) => near(world, roster, group, reach, place)?,
        };
        if link.beads > 0 {
            // These are shared out among the beads, so a later check would quote other numbers.
            validate::amount("stiffness", link.bond.stiffness, place)?;
            validate::amount("damping", link.bond.damping, place)?;
            validate::amount("rest_length", link.rest_length.unwrap_or(0.0), place)?;
        }
        let beads = pairs.len().saturating_mul(link.beads);
        if beads > MAX_BALLS - world.balls.len()
            || world.bonds().len() + pairs.len() + beads > MAX_BONDS
        {
            let message =
                format!("this passes the limit of {MAX_BALLS} balls or {MAX_BONDS} bonds");
            return Err(place.fault("beads", message));
        }
        pairs.into_iter().for_each(|pair| link.string(world, pair, defaults));
    }
    Ok(())
}

fn near(
    world: &World,
    roster: &mut Roster,
    group: &str,
    reach: f64,
    place: Place,
) -> Result<Vec<[u32; 2]>, Fault> {
    validate::positive("reach", reach, place)?;
    let prefix = format!("{group}-");
    let members: Vec<_> = (roster.beginning(&world.balls, &prefix).into_iter())
        .map(|index| Sphere {
            centre: world.space().along_axes(world.starts.of(index).position),
            radius: 0.0,
            index,
        })
        .collect();
    if members.is_empty() {
        let message =
            format!("no ball's id begins with {}; use the name of a fill", quoted(&prefix));
        return Err(place.fault("group", message));
    }
    let (members, mut pairs) = (Neighbours::new(members, world), Vec::new());
    // A reach that is a lattice's very spacing takes in every neighbour, whatever the rounding.
    let reach = reach * (1.0 + 1e-9);
    for sphere in members.spheres() {
        let _ = members.near::<()>(sphere.centre, reach, &mut |other| {
            pairs.extend(
                (sphere.index < other.index).then_some([sphere.index as u32, other.index as u32]),
            );
            ControlFlow::Continue(())
        });
        if pairs.len() > MAX_BONDS {
            return Err(
                place.fault("reach", format!("reach passes the limit of {MAX_BONDS} bonds"))
            );
        }
    }
    if pairs.is_empty() {
        return Err(place.fault("reach", "no two centres of the group are within reach; raise it"));
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

impl Link {
    /// Joins two balls. The bonds between beads, in series, have the stated length, stiffness and damping.
    fn string(&self, world: &mut World, pair: [u32; 2], defaults: &Defaults) {
        let [from, to] = pair.map(|index| world.starts.of(index as usize));
        let apart = world.space().separation(to.position, from.position);
        let (length, parts) = (world.space().along_axes(apart).norm(), (self.beads + 1) as f64);
        let mut path = vec![pair[0]];
        if self.beads > 0 {
            let [a, b] = pair.map(|index| world.balls[index as usize].clone());
            let light = Defaults {
                radius: min(0.25 * length / parts, min(a.radius, b.radius)),
                mass: min(a.mass, b.mass) / parts,
                ..defaults.clone()
            };
            for number in 1..=self.beads {
                let bead = self.bead.ball(&format!("{}-{}-{number}", a.id, b.id), &light);
                let share = number as f64 / parts;
                let mut start = Motion::at_rest(from.position + apart * share);
                if !world.space().is_volume() {
                    start.position.z = bead.radius;
                }
                start.velocity =
                    world.space().along_axes(from.velocity * (1.0 - share) + to.velocity * share);
                path.push(world.balls.len() as u32);
                Arc::make_mut(&mut world.balls).push(bead);
                world.starts.whole_mut().push(start);
            }
        }
        path.push(pair[1]);
        Arc::make_mut(&mut world.sandbox).bonds.extend(path.windows(2).map(|ends| Bond {
            balls: [ends[0], ends[1]],
            rest_length: self.rest_length.unwrap_or(length) / parts,
            stiffness: self.bond.stiffness * parts,
            damping: self.bond.damping * parts,
            ..self.bond
        }));
    }
}
