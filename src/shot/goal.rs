//! What a shot should achieve, and whether an outcome does.

use super::{Incident, Outcome};
use crate::math::{Vec3, flat};
use crate::model::Partner;

/// Conditions on an [`Outcome`], all of which must hold. [`Shooter::goal`](super::Shooter::goal) reads one.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub(super) struck: usize,
    /// A condition is a list of alternatives: clauses, each with whether it must hold or must not.
    pub(super) conditions: Vec<Vec<(bool, Clause)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Clause {
    Happens(Step),
    /// Each step holds of what comes after the one before it.
    Then(Vec<Step>),
    /// Each step, counted from the start of the shot, holds sooner than the next.
    Before(Vec<Step>),
    HitFirst(Balls),
    Scratch,
    Miscue,
    CushionAfterContact,
    Leave {
        ball: usize,
        within: f64,
        of: Vec3,
    },
}

/// Something that comes true at an instant of a shot.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Step {
    /// So many of these balls drop, into that pocket if one is named.
    Pot { balls: Balls, count: u32, pocket: Option<u32> },
    /// The struck ball hits so many of these balls.
    Hit { balls: Balls, count: u32 },
    /// The struck ball hits so many cushions.
    Cushions(u32),
}

/// `None` is any but the struck one.
pub(super) type Balls = Option<Vec<usize>>;

impl Goal {
    /// Whether a shot of the shooter that read the goal meets it.
    pub fn met(&self, outcome: &Outcome) -> bool {
        self.unmet(outcome) == 0
    }

    /// How many of the conditions fail.
    pub(crate) fn unmet(&self, outcome: &Outcome) -> usize {
        let suits = |(wanted, clause): &(bool, Clause)| self.holds(clause, outcome) == *wanted;
        self.conditions.iter().filter(|alternatives| !alternatives.iter().any(suits)).count()
    }

    /// Whether a shot that is still under way will meet the goal, if nothing to come can change that.
    pub(super) fn decided(&self, so_far: &Outcome) -> Option<bool> {
        let mut is_met = true;
        for alternatives in &self.conditions {
            let verdicts = alternatives
                .iter()
                .map(|(wanted, clause)| self.settled(clause, so_far).map(|holds| holds == *wanted));
            if verdicts.clone().all(|verdict| verdict == Some(false)) {
                return Some(false);
            }
            is_met &= verdicts.clone().any(|verdict| verdict == Some(true));
        }
        is_met.then_some(true)
    }

    /// Whether a clause will hold at the end of a shot that is under way, if that is known.
    fn settled(&self, clause: &Clause, so_far: &Outcome) -> Option<bool> {
        match clause {
            Clause::Leave { .. } => None,
            Clause::HitFirst(_) if so_far.first_contact.is_none() => None,
            Clause::HitFirst(_) | Clause::Miscue => Some(self.holds(clause, so_far)),
            // A later step that has come too soon spoils the order for good.
            Clause::Before(steps) if self.when(steps.last()?, &so_far.incidents).is_some() => {
                Some(self.holds(clause, so_far))
            }
            // These stay true once they are.
            _ => self.holds(clause, so_far).then_some(true),
        }
    }

    /// How far the balls are left from where they should be, in metres altogether.
    #[cfg(feature = "cli")]
    pub(crate) fn distance(&self, outcome: &Outcome) -> f64 {
        let distances = self.conditions.iter().filter_map(|alternatives| {
            let distances = alternatives.iter().filter_map(|clause| match *clause {
                (true, Clause::Leave { ball, of, .. }) => {
                    Some((flat(outcome.balls.get(ball)?.position) - of).norm())
                }
                _ => None,
            });
            distances.min_by(f64::total_cmp)
        });
        distances.fold(0.0, |sum, distance| sum + distance)
    }

    fn among(&self, balls: &Balls, ball: usize) -> bool {
        balls.as_ref().map_or(ball != self.struck, |balls| balls.contains(&ball))
    }

    fn holds(&self, clause: &Clause, outcome: &Outcome) -> bool {
        let fates = |balls| {
            let all = outcome.balls.iter().enumerate();
            all.filter(move |&(ball, _)| self.among(balls, ball)).map(|(_, fate)| fate)
        };
        let struck = outcome.balls.get(self.struck);
        match clause {
            Clause::Happens(Step::Pot { balls, count, pocket }) => {
                let pockets = fates(balls).filter_map(|fate| fate.pocket);
                pockets.filter(|&own| pocket.is_none_or(|wanted| wanted == own)).count()
                    >= *count as usize
            }
            Clause::Happens(Step::Hit { balls, count }) => {
                fates(balls).filter(|fate| fate.hit).count() >= *count as usize
            }
            Clause::Happens(Step::Cushions(least)) => {
                struck.is_some_and(|fate| fate.cushions >= *least)
            }
            Clause::Then(steps) => (steps.iter())
                .try_fold(&outcome.incidents[..], |rest, step| {
                    Some(&rest[self.when(step, rest)?..])
                })
                .is_some(),
            Clause::Before(steps) => (steps.iter())
                .try_fold(None, |last, step| {
                    let now = Some(self.when(step, &outcome.incidents)?);
                    (last < now).then_some(now)
                })
                .is_some(),
            Clause::HitFirst(balls) => {
                outcome.first_contact.is_some_and(|ball| self.among(balls, ball))
            }
            Clause::Scratch => struck.is_some_and(|fate| fate.left_play()),
            Clause::Miscue => outcome.miscue,
            Clause::CushionAfterContact => outcome.cushions_after_contact > 0,
            Clause::Leave { ball, within, of } => outcome.balls.get(*ball).is_some_and(|fate| {
                fate.state.in_play() && (flat(fate.position) - of).norm() <= *within
            }),
        }
    }

    /// How many of these incidents it takes for a step to hold, if they are enough.
    fn when(&self, step: &Step, incidents: &[Incident]) -> Option<usize> {
        let (Step::Pot { count, .. } | Step::Hit { count, .. } | Step::Cushions(count)) = step;
        let Some(last) = (*count as usize).checked_sub(1) else { return Some(0) };
        let counts = |&place: &usize| {
            let incident = &incidents[place];
            match (step, incident.partner) {
                (Step::Pot { balls, pocket, .. }, Partner::Pocket(own)) => {
                    self.among(balls, incident.ball) && pocket.is_none_or(|wanted| wanted == own)
                }
                (Step::Hit { balls, .. }, Partner::Ball(other)) => {
                    let is_same = |earlier: &Incident| {
                        (earlier.ball, earlier.partner) == (incident.ball, incident.partner)
                    };
                    incident.ball == self.struck
                        && self.among(balls, other as usize)
                        && !incidents[..place].iter().any(is_same)
                }
                (Step::Cushions(_), _) => incident.ball == self.struck && incident.is_cushion(),
                _ => false,
            }
        };
        (0..incidents.len()).filter(counts).nth(last).map(|place| place + 1)
    }
}
