//! What physics expects of a run, and whether a run meets it.

mod claims;
mod measure;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

pub use claims::Subject;
pub use measure::{Conserved, Measure, Vector};

use super::Scenario;
use super::words::quoted;
use crate::engine::{Limits, Simulation};
use crate::model::{Error, EventKind, MotionState, Roster, declare};

/// One `[[expect]]` entry.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub line: usize,
    pub scope: Scope,
    pub claims: Vec<Claim>,
}

declare! {
    /// When an expectation looks, and at which balls.
    #[derive(Clone, Debug, Default)]
    pub struct Scope {
        /// Look at this time, and not at the end.
        pub at: Option<f64> = amount(D::TIME).excludes("after"),
        /// Look just after an event of this kind, and not at the end.
        pub after: Option<EventKind>,
        /// Which event of that kind, from 1.
        pub nth: Option<u64> = positive(D::PURE).needs("after"),
        /// The ball to measure. Left out: every ball.
        pub ball: Option<String>,
        /// Measure only the balls named group-… or group.…, such as a fill's.
        pub group: Option<String> = excludes("ball"),
        /// Subtract this ball's position, velocity and spin.
        pub relative_to: Option<String>,
    }
}

#[derive(Clone, Debug)]
pub enum Claim {
    State(MotionState),
    AtRest(bool),
    /// What a message calls the number, how it is measured, and where it must lie.
    Number(String, Measure, Bounds),
    /// To within this share.
    Conserves(Conserved, f64),
}

#[derive(Clone, Copy, Debug)]
pub enum Bounds {
    /// A value, and the error allowed.
    Near(f64, f64),
    Between(Option<f64>, Option<f64>),
}

impl Scenario {
    /// Describes each expectation that a `finished` run of this scenario does not meet. Those about
    /// an earlier moment are checked by simulating again up to it.
    pub fn check(&self, finished: &Simulation) -> Result<Vec<String>, Error> {
        let (all, start) = (&self.expectations, &OnceCell::new());
        let (mut timed, mut awaited) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut failures = vec![None; all.len()];
        let mut roster = Roster::default();
        for (index, expectation) in all.iter().enumerate() {
            let Scope { at, after, nth, .. } = expectation.scope;
            match (at, after, nth.unwrap_or(1)) {
                (None, None, _) => {
                    failures[index] = expectation.failure(finished, &mut roster, start)
                }
                (Some(time), ..) => timed.push((time, index)),
                (None, Some(kind), nth) => {
                    failures[index] =
                        Some(format!("there is no {} event number {nth}", kind.name()));
                    if nth <= finished.counts().of(kind) {
                        awaited.entry(kind).or_default().push((nth, index));
                    }
                }
            }
        }
        if !timed.is_empty() {
            let (mut sim, mut roster) = (Simulation::new(&self.world), Roster::default());
            timed.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (time, index) in timed {
                sim.run_until(time)?;
                failures[index] = all[index].failure(&sim, &mut roster, start);
            }
        }
        if !awaited.is_empty() {
            let (mut sim, mut roster) = (Simulation::new(&self.world), Roster::default());
            awaited.values_mut().for_each(|waiting| waiting.sort_by(|a, b| b.cmp(a)));
            sim.run_with(Limits::default().until(finished.time()), |sim, event| {
                for (&kind, waiting) in awaited.iter_mut().filter(|_| event.remaining == 0) {
                    while let Some((_, index)) =
                        waiting.pop_if(|(nth, _)| *nth <= sim.counts().of(kind))
                    {
                        failures[index] = all[index].failure(sim, &mut roster, start);
                    }
                }
                let is_done = awaited.values().all(Vec::is_empty);
                if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        let placed = |(own, failure): (&Expectation, Option<String>)| {
            Some(format!("line {}: {}", own.line, failure?))
        };
        Ok(all.iter().zip(failures).filter_map(placed).collect())
    }
}

impl Expectation {
    /// The first claim that is false at the present of `sim`. `start` keeps the same run at time zero.
    fn failure(
        &self,
        sim: &Simulation,
        roster: &mut Roster,
        start: &OnceCell<Simulation>,
    ) -> Option<String> {
        let (state, Scope { ball: only, group, relative_to, .. }) = (sim.view(), &self.scope);
        let mut named = [None, None];
        for (found, id) in named.iter_mut().zip([only, relative_to]) {
            let Some(id) = id else { continue };
            *found = roster.find(state.balls, id).and_then(|index| state.ball(index));
            if found.is_none() {
                return Some(format!("ball {} does not exist at {} s", quoted(id), state.time));
            }
        }
        let [only, origin] = named;
        let grouped = group.as_ref().map(|group| {
            let mut indices = ['-', '.']
                .map(|sign| roster.beginning(state.balls, &format!("{group}{sign}")))
                .concat();
            indices.sort_unstable();
            indices
        });
        let indices = || {
            let all = 0..if grouped.is_none() { state.balls.len() } else { 0 };
            all.chain(grouped.iter().flatten().copied())
        };
        let members = || indices().filter_map(|index| state.ball(index));
        let counts = |claim: &Claim| matches!(claim, Claim::Number(_, Measure::InPlay, _));
        if let Some(group) =
            group.as_ref().filter(|_| members().next().is_none() && !self.claims.iter().all(counts))
        {
            return Some(format!("group {} has no balls at {} s", quoted(group), state.time));
        }
        let in_play = || indices().filter(|&index| state.segments.of(index).state.in_play());
        self.claims.iter().find_map(|claim| {
            let mut balls = only.iter().cloned().chain(members().take(if only.is_some() {
                0
            } else {
                usize::MAX
            }));
            match claim {
                Claim::Conserves(what, share) => {
                    let drift = what.drift(start.get_or_init(|| Simulation::new(sim.world())), sim);
                    let name = what.name();
                    (drift.is_nan() || drift > *share).then(|| {
                        format!(
                            "{name} has changed by {:e} percent, not {:e} or less",
                            100.0 * drift,
                            100.0 * share
                        )
                    })
                }
                Claim::AtRest(rest) => {
                    (sim.at_rest() != *rest).then(|| format!("at_rest is {}, not {rest}", !rest))
                }
                Claim::State(wanted) => balls.find(|ball| ball.state != *wanted).map(|ball| {
                    format!(
                        "ball {} is {}, not {}",
                        quoted(&ball.id),
                        ball.state.name(),
                        wanted.name()
                    )
                }),
                Claim::Number(name, measure, bounds) => {
                    let miss =
                        |value| (!bounds.admit(value)).then(|| format!("is {value}, not {bounds}"));
                    match measure.of_many(sim, in_play) {
                        Some(value) => Some(format!("{name} {}", miss(value)?)),
                        None => balls.find_map(|ball| {
                            let miss =
                                miss(measure.of_ball(&ball, origin.as_ref(), sim.world().space()))?;
                            Some(format!("{name} of ball {} {miss}", quoted(&ball.id)))
                        }),
                    }
                }
            }
        })
    }
}

impl Bounds {
    fn admit(self, value: f64) -> bool {
        match self {
            Self::Near(wanted, within) => (value - wanted).abs() <= within,
            Self::Between(min, max) => {
                min.is_none_or(|min| value >= min) && max.is_none_or(|max| value <= max)
            }
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Near(wanted, within) => write!(f, "{wanted} within {within:e}"),
            Self::Between(Some(min), Some(max)) => write!(f, "between {min} and {max}"),
            Self::Between(Some(min), None) => write!(f, "{min} or more"),
            Self::Between(None, max) => write!(f, "{} or less", max.unwrap_or(f64::INFINITY)),
        }
    }
}
