//! A world's walls, cut into pieces and indexed. Each piece is an *edge*, whatever its shape.

use super::{Drives, Obstacle, Side, Solid, Table, images};
use crate::math::Vec3;
use crate::math::boxes::{Bounds, BoxTree};

/// One piece of an obstacle, where it is at time zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub solid: Solid,
    /// Its obstacle's index.
    pub obstacle: u32,
    /// Its obstacle's place among those that can move, if it is one.
    pub drive: Option<u32>,
}

/// The edges of all that is fixed, or of one obstacle that can move.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pieces {
    /// Those that have a box as seen from above.
    pub tree: BoxTree<u32>,
    pub unbounded: Vec<u32>,
}

impl Pieces {
    fn new(edges: &[Edge], members: Vec<u32>) -> Self {
        let bounds = |&edge: &u32| edges[edge as usize].solid.bounds();
        let (bounded, unbounded) = members.into_iter().partition(|edge| bounds(edge).is_some());
        Self {
            tree: BoxTree::new(bounded, 1, |edge| bounds(edge).unwrap_or(Bounds::ALL)),
            unbounded,
        }
    }

    #[inline]
    pub fn for_each_near(
        &self,
        edges: &[Edge],
        point: Vec3,
        reach: f64,
        visit: &mut impl FnMut(u32),
    ) {
        let wanted = reach * reach;
        self.tree.search(
            wanted,
            |bounds, _| bounds.offset(point).norm_squared(),
            |&edge| {
                visit(edge);
                wanted
            },
        );
        let near = |edge: &u32| edges[*edge as usize].solid.distance(point).0 <= reach;
        self.unbounded.iter().copied().filter(near).for_each(visit);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacles {
    /// Those that the world states. In a volume, one more follows for the sides of the box that they leave.
    pub list: Vec<Obstacle>,
    stated: usize,
    /// Obstacle by obstacle. In a periodic box, their images follow.
    pub edges: Vec<Edge>,
    /// How many of `edges` are no images.
    pub originals: usize,
    pub fixed: Pieces,
    /// The index and the pieces of each obstacle that can move.
    pub movable: Vec<(u32, Pieces)>,
}

impl Obstacles {
    /// In a periodic box, every obstacle must lie within the box or run all along it.
    pub fn new(mut list: Vec<Obstacle>, table: &Table) -> Self {
        let stated = list.len();
        let is_left = |side: &Side| !list.iter().any(|own| own.sides_taken().contains(side));
        let left: Vec<_> =
            table.walled_sides().filter(|_| table.depth.is_some()).filter(is_left).collect();
        list.extend((!left.is_empty()).then(|| Obstacle::sides(left)));

        let (mut edges, mut movable) = (Vec::new(), Vec::new());
        for (obstacle, shape) in (0..).zip(&list) {
            let drive = shape.motion.map(|_| movable.len() as u32);
            movable.extend(drive.map(|_| (obstacle, Vec::new())));
            edges.extend(shape.solids(table).into_iter().map(|solid| Edge {
                solid,
                obstacle,
                drive,
            }));
        }
        let (originals, period) = (edges.len(), table.periods());
        for shift in images(period).skip(1) {
            for original in 0..originals {
                let edge @ Edge { solid, .. } = edges[original];
                if (0..3).all(|axis| shift[axis] == 0.0 || solid.repeats(period)[axis].is_finite())
                {
                    edges.push(Edge { solid: solid.moved(shift), ..edge });
                }
            }
        }
        let mut fixed = Vec::new();
        for (number, edge) in (0..).zip(&edges) {
            edge.drive.map_or(&mut fixed, |drive| &mut movable[drive as usize].1).push(number);
        }
        let movable =
            movable.into_iter().map(|(index, own)| (index, Pieces::new(&edges, own))).collect();
        Self { list, stated, originals, fixed: Pieces::new(&edges, fixed), movable, edges }
    }

    /// Those that the world states.
    pub fn stated(&self) -> &[Obstacle] {
        &self.list[..self.stated]
    }

    /// The obstacle that an edge is a piece of.
    #[inline]
    pub fn owner(&self, edge: u32) -> &Obstacle {
        &self.list[self.edges[edge as usize].obstacle as usize]
    }

    /// The place among those that can move of the obstacle with this name.
    pub fn drive_named(&self, name: &str) -> Option<usize> {
        self.movable
            .iter()
            .position(|&(index, _)| self.list[index as usize].name(index as usize) == name)
    }

    /// Calls `visit` with each edge that may be within `reach` of `point` at time zero, in no particular order.
    pub fn for_each_near(&self, point: Vec3, reach: f64, visit: impl FnMut(u32)) {
        self.for_each_near_at(point, reach, None, visit);
    }

    /// The same at some time, to which these drives have moved the obstacles.
    #[inline]
    pub fn for_each_near_at(
        &self,
        point: Vec3,
        reach: f64,
        when: Option<(&Drives, f64)>,
        mut visit: impl FnMut(u32),
    ) {
        self.fixed.for_each_near(&self.edges, point, reach, &mut visit);
        for (drive, (_, pieces)) in self.movable.iter().enumerate() {
            let point =
                when.map_or(point, |(drives, time)| point - drives.0[drive].offset_at(time));
            pieces.for_each_near(&self.edges, point, reach, &mut visit);
        }
    }
}
