//! What a campaign reached, and the worst that it saw.

use std::fmt;

use crate::audit::{Check, Report};
use crate::model::{Ball, Counts, Event, EventKind, Solver, Tier, World};

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Rest,
    /// No event was left, or none before the world's end time, though something still moved.
    Quiet,
    Budget,
    /// The engine refused to go on, as double precision could no longer resolve the tolerance.
    Imprecise,
    /// The engine refused to go on, as a bond had stiffened beyond what the step can follow.
    Stiff,
    Failed,
}

const ENDS: [&str; 6] = [
    "at rest",
    "out of events",
    "at the event budget",
    "beyond double precision",
    "with a bond too stiff",
    "FAILED",
];

/// Whether a world has some part.
type Has = fn(&World) -> bool;

const PARTS: [(&str, Has); 21] = [
    ("three dimensions", |world| world.space().is_volume()),
    ("moving walls", |world| !world.obstacles.movable.is_empty()),
    ("curved walls", |world| world.obstacles.edges.iter().any(|edge| edge.solid.is_curved())),
    ("hot walls", |world| world.obstacles().iter().any(|own| own.kt.is_some())),
    ("a thermostat", |world| world.thermostat().is_some()),
    ("growing balls", |world| world.balls.iter().any(|ball| ball.growth > 0.0)),
    ("merging balls", |world| world.balls.iter().any(|ball| ball.physics.merge)),
    ("points or ensembles", |world| world.balls.iter().any(Ball::is_solitary)),
    ("restitution by speed", |world| {
        world.balls.iter().any(|ball| ball.physics.restitution_speed.is_some())
    }),
    ("obstacles", |world| !world.obstacles().is_empty()),
    ("a periodic box", |world| world.table.is_periodic()),
    ("pinned balls", |world| world.balls.iter().any(|ball| ball.pinned)),
    ("a uniform field", |world| world.field.is_some_and(|field| field.uniform.norm() > 0.0)),
    ("pair forces", |world| world.field.is_some_and(|field| field.has_pair_forces())),
    ("zones", |world| !world.zones().is_empty()),
    ("formulas", |world| !world.sandbox.formulas.is_empty()),
    ("bonds", |world| !world.bonds().is_empty()),
    ("heat", |world| world.sandbox.heats()),
    ("soft balls", |world| world.balls.iter().any(Ball::is_soft)),
    ("fracture", |world| world.fracture().is_some()),
    ("any of the last six", |world| {
        crate::model::Sandbox { thermostat: None, ..(*world.sandbox).clone() } != Default::default()
    }),
];

/// A finding as a share of its limit, its value, and its case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Worst {
    share: f64,
    value: f64,
    case: u64,
}

impl Worst {
    fn take(&mut self, other: Self) {
        if other.share > self.share || (other.share == self.share && other.case < self.case) {
            *self = other;
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// Drafts that the loader refused, and that were drawn again.
    pub redrawn: u64,
    /// Comparisons with a twin that differs only in what cannot matter.
    pub truth_twins: u64,
    ends: [u64; ENDS.len()],
    parts: [u64; PARTS.len()],
    kinds: Counts,
    impact_solvers: [u64; Solver::ALL.len()],
    held_solvers: [u64; Solver::ALL.len()],
    tiers: [u64; Tier::ALL.len()],
    worst: [Worst; Check::ALL.len()],
}

impl Tally {
    pub fn cases(&self) -> u64 {
        self.ends.iter().sum()
    }

    pub fn failures(&self) -> u64 {
        self.ends[End::Failed as usize]
    }

    pub(super) fn end(&mut self, world: &World, end: End) {
        self.parts
            .iter_mut()
            .zip(PARTS)
            .for_each(|(count, (_, has))| *count += u64::from(has(world)));
        self.ends[end as usize] += 1;
    }

    pub(super) fn event(&mut self, event: &Event) {
        self.kinds.add(event.kind, 1);
        let impact =
            matches!(event.kind, EventKind::BallBall | EventKind::Cushion | EventKind::Slate);
        let solvers = if impact { &mut self.impact_solvers } else { &mut self.held_solvers };
        solvers[event.solver as usize] += 1;
        self.tiers[event.tier as usize] += u64::from(impact);
    }

    pub(super) fn events(&self) -> u64 {
        self.kinds.total()
    }

    pub(super) fn audit(&mut self, report: &Report, case: u64) {
        for (worst, finding) in
            self.worst.iter_mut().zip(&report.findings).filter(|(_, finding)| finding.value > 0.0)
        {
            worst.take(Worst { share: finding.value / finding.limit, value: finding.value, case });
        }
    }

    pub(super) fn merged(mut self, other: Self) -> Self {
        let add = |own: &mut [u64], theirs: &[u64]| {
            own.iter_mut().zip(theirs).for_each(|(own, theirs)| *own += theirs)
        };
        self.redrawn += other.redrawn;
        self.truth_twins += other.truth_twins;
        add(&mut self.ends, &other.ends);
        add(&mut self.parts, &other.parts);
        add(&mut self.impact_solvers, &other.impact_solvers);
        add(&mut self.held_solvers, &other.held_solvers);
        add(&mut self.tiers, &other.tiers);
        EventKind::ALL.iter().for_each(|&kind| self.kinds.add(kind, other.kinds.of(kind)));
        self.worst.iter_mut().zip(other.worst).for_each(|(own, theirs)| own.take(theirs));
        self
    }

    /// Each heading of the report, with its names and counts.
    pub fn reached(&self) -> [(&'static str, Vec<(&'static str, u64)>); 6] {
        let solvers = |counts: &[u64], used: &[Solver]| {
            used.iter().map(|&solver| (solver.name(), counts[solver as usize])).collect()
        };
        [
            ("cases ended", ENDS.into_iter().zip(self.ends).collect()),
            ("cases with", PARTS.into_iter().map(|(name, _)| name).zip(self.parts).collect()),
            (
                "events",
                EventKind::ALL.iter().map(|&kind| (kind.name(), self.kinds.of(kind))).collect(),
            ),
            ("impact solvers", solvers(&self.impact_solvers, &Solver::ALL[1..])),
            ("held solvers", solvers(&self.held_solvers, &[Solver::Sweeps, Solver::Exact])),
            (
                "limiter tiers",
                Tier::ALL.iter().map(|&tier| (tier.name(), self.tiers[tier as usize])).collect(),
            ),
        ]
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (cases, events) = (self.cases(), self.events());
        writeln!(
            f,
            "{cases} cases, {events} events, {} failures ({} invalid drafts drawn again)",
            self.failures(),
            self.redrawn
        )?;
        writeln!(f, "Twins compared for truth: {}", self.truth_twins)?;
        for (heading, counts) in self.reached() {
            writeln!(f, "{heading}")?;
            counts.iter().try_for_each(|(name, count)| writeln!(f, "  {name:<24}{count:>12}"))?;
        }
        write!(f, "worst findings, as shares of their limits")?;
        for (check, Worst { share, value, case }) in Check::ALL.iter().zip(self.worst) {
            write!(f, "\n  {:<24}{share:>12.3}", check.name())?;
            if value > 0.0 {
                write!(f, "  {value:.2e} {} in case {case}", check.unit())?;
            }
        }
        Ok(())
    }
}
