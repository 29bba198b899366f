//! Spending an effort of so many shots on one decision.

use std::f64::consts::SQRT_2;

use super::judgement::{lead, worth};
use super::plans::{self, Pot};
use crate::game::{Call, Choice, Game, Ruling, Shot};
use crate::shot::Noise;
use crate::{Error, Strike};

/// The most pots that are tried with many strokes.
const MOST_POTS: usize = 6;

/// The most plans that are tried with errors.
const FINALISTS: usize = 16;

/// A plan that is worth less than this, beyond the game's points, sends the player looking for a safety.
const GOOD_ENOUGH: f64 = 0.6;

/// A shot into a pack takes longer to simulate, so it counts once more for each so many incidents.
const INCIDENTS_PER_SHOT: usize = 12;

/// Roughly what it costs to miss a pot.
const MISS: f64 = 0.45;

/// A shot, and what it is thought to be worth.
struct Plan {
    shot: Shot,
    /// The game after a perfect stroke.
    after: Game,
    /// The sum of the worths of its trials, and their number.
    total: f64,
    trials: u32,
    /// What a look at the next shot adds to that mean.
    foresight: f64,
    /// A guess at the chance that errors make it miss.
    risk: f64,
}

impl Plan {
    fn worth(&self) -> f64 {
        self.total / f64::from(self.trials) + self.foresight
    }

    /// Its worth after one perfect trial, allowing for the risk of a miss.
    fn guess(&self) -> f64 {
        self.worth() - MISS * self.risk
    }
}

fn rank(plans: &mut [Plan]) {
    plans.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
}

pub struct Search<'a> {
    game: &'a Game,
    player: usize,
    effort: usize,
    /// How many shots have been tried.
    spent: usize,
    noise: Noise,
}

impl<'a> Search<'a> {
    pub fn new(game: &'a Game, effort: usize, mut noise: Noise) -> Self {
        // The errors that it imagines must not be those that it is going to make.
        noise.seed = !noise.seed;
        Self { game, player: game.situation().player, effort, spent: 0, noise }
    }

    fn is_perfect(&self) -> bool {
        let stroke = Strike::new(1.0, 0.0).with_elevation(0.5);
        self.noise.disturb(stroke, 0) == stroke
    }

    /// The count of shots at which this share of the effort has gone.
    fn mark(&self, share: f64) -> usize {
        (share * self.effort as f64) as usize
    }

    /// The option that looks better than playing on, if there is one. It never asks for a new rack.
    pub fn choice(&self) -> Result<Option<Choice>, Error> {
        let mut best = (f64::NEG_INFINITY, Choice::Play);
        let options = self.game.situation().choices.iter().copied();
        let options =
            options.filter(|choice| matches!(choice, Choice::PassBack | Choice::TakeInHand));
        for choice in std::iter::once(Choice::Play).chain(options) {
            let mut after = self.game.clone();
            after.choose(choice)?;
            let worth = worth(&after, self.player, &self.noise);
            if worth > best.0 {
                best = (worth, choice);
            }
        }
        Ok(Some(best.1).filter(|&choice| choice != Choice::Play))
    }

    /// Plays a shot in a copy of a game.
    fn plan(&mut self, game: &Game, shot: Shot) -> Result<Plan, Error> {
        let mut after = game.clone();
        let Ruling { shot, outcome, .. } = after.play(shot)?;
        self.spent += 1 + outcome.incidents.len() / INCIDENTS_PER_SHOT;
        Ok(Plan {
            shot,
            total: worth(&after, self.player, &self.noise),
            trials: 1,
            foresight: 0.0,
            risk: 0.0,
            after,
        })
    }

    /// Aims the `k`th stroke of a pot, and plays it.
    fn try_pot(&mut self, pot: &Pot, k: usize) -> Result<Option<Plan>, Error> {
        self.spent += 1;
        let aimed = pot.game.aim(&pot.candidate, pot.stroke(k))?;
        let plan = aimed.map(|strike| self.plan(&pot.game, pot.shot(strike))).transpose()?;
        let risk = libm::erfc(pot.candidate.margin / (SQRT_2 * self.noise.aim));
        Ok(plan.map(|plan| Plan { risk, ..plan }))
    }

    /// Tries strokes at the easiest pots until so many shots have been spent. Easier pots get more of them.
    fn try_pots(&mut self, game: &Game, indirect: bool, until: usize) -> Result<Vec<Plan>, Error> {
        let mut pots = plans::pots(game, indirect);
        pots.truncate(if game.situation().in_hand.is_some() { 4 * MOST_POTS } else { MOST_POTS });
        let (mut found, mut tried) = (Vec::new(), vec![0; pots.len()]);
        while self.spent + 2 <= until {
            let claim = |pot: usize| pots[pot].candidate.margin.sqrt() / (1.0 + tried[pot] as f64);
            let Some(pot) = (0..pots.len()).min_by(|&a, &b| claim(b).total_cmp(&claim(a))) else {
                break;
            };
            found.extend(self.try_pot(&pots[pot], tried[pot])?);
            tried[pot] += 1;
        }
        Ok(found)
    }

    /// Tries shots that are not aimed at a pocket until so many have been spent, and at least one.
    fn try_probes(&mut self, until: usize) -> Result<Vec<Plan>, Error> {
        let (game, situation) = (self.game, self.game.situation());
        let blockers = situation.object_balls() - game.on();
        let is_snookered = game.equipment().is_snookered(situation, game.on(), blockers);
        // Another stretch of the sequence for each shot, so that a position that comes again gets new ideas.
        let first = 997 * (situation.shots as usize % 1000);
        let mut found = Vec::new();
        while found.is_empty() || self.spent < until {
            let k = found.len();
            let any_way = if is_snookered { k % 5 != 0 } else { k % 7 == 6 && !situation.is_break };
            let mut shot = plans::probe(game, first + k, any_way);
            if situation.may_push_out && k % 4 == 3 {
                shot = shot.calling(Call::PushOut);
            }
            found.push(self.plan(game, shot)?);
        }
        Ok(found)
    }

    /// Tries the plans with errors, and drops the worse half after each round, until so many shots have been spent.
    /// All meet the same errors, so that luck does not choose between them.
    fn try_with_errors(
        &mut self,
        plans: &mut Vec<Plan>,
        kept: usize,
        until: usize,
    ) -> Result<(), Error> {
        while plans.len() > kept && self.spent < until {
            let rounds = plans.len().div_ceil(kept).next_power_of_two().ilog2() as usize;
            let end = self.spent + (until - self.spent) / rounds;
            while self.spent + plans.len() <= end {
                for plan in plans.iter_mut() {
                    let mut shot = plan.shot;
                    shot.strike = self.noise.disturb(shot.strike, plan.trials);
                    plan.total += self.plan(self.game, shot)?.total;
                    plan.trials += 1;
                }
            }
            rank(plans);
            plans.truncate(plans.len().div_ceil(2).max(kept));
        }
        Ok(())
    }

    /// For each plan that keeps the turn, finds how well the next pot could leave the one after.
    fn look_ahead(&mut self, plans: &mut [Plan], until: usize) -> Result<(), Error> {
        let goes_on = |plan: &&mut Plan| {
            let situation = plan.after.situation();
            situation.player == self.player && situation.winner.is_none()
        };
        let mut open: Vec<_> = plans.iter_mut().filter(goes_on).collect();
        let share = until.saturating_sub(self.spent) / open.len().max(1);
        let mut nexts = Vec::new();
        for plan in open.iter().filter(|_| share >= 4) {
            let next = self.try_pots(&plan.after, false, self.spent + share)?;
            let failed = worth(&plan.after, self.player, &self.noise) - MISS;
            nexts.push(next.iter().map(Plan::guess).fold(failed, f64::max));
        }
        // Only the differences count, so that a plan that ends the turn or the game is not put at a loss.
        let best = nexts.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let weight = if self.is_perfect() { 2.0 } else { 0.4 };
        open.iter_mut().zip(nexts).for_each(|(plan, next)| plan.foresight = weight * (next - best));
        Ok(())
    }

    /// The shot that is worth most.
    pub fn best(&mut self) -> Result<Shot, Error> {
        let is_perfect = self.is_perfect();
        let mut plans =
            self.try_pots(self.game, true, self.mark(if is_perfect { 0.4 } else { 0.3 }))?;
        self.shortlist(&mut plans);
        if !is_perfect {
            self.try_with_errors(&mut plans, 4, self.spent + self.mark(0.3))?;
        }
        let points = lead(self.game, self.player);
        if plans.first().is_none_or(|best| best.worth() - points < GOOD_ENOUGH) {
            let left = self.effort.saturating_sub(self.spent);
            let mut probes =
                self.try_probes(self.spent + if is_perfect { left } else { left * 3 / 5 })?;
            rank(&mut probes);
            probes.truncate(FINALISTS);
            if !is_perfect {
                self.try_with_errors(&mut probes, 1, self.effort)?;
            }
            plans.extend(probes);
        } else {
            plans.truncate(FINALISTS / 2);
            self.look_ahead(&mut plans, if is_perfect { self.effort } else { self.mark(0.8) })?;
            if !is_perfect {
                self.try_with_errors(&mut plans, 1, self.effort)?;
            }
        }
        rank(&mut plans);
        Ok(plans[0].shot)
    }

    /// Keeps the best plans. Until they have been tried with errors, the harder stroke is taken to be the riskier.
    fn shortlist(&self, plans: &mut Vec<Plan>) {
        let per_speed = if self.is_perfect() { 0.001 } else { 0.015 };
        let guess = |plan: &Plan| plan.guess() - per_speed * plan.shot.strike.speed;
        plans.sort_by(|a, b| guess(b).total_cmp(&guess(a)));
        plans.truncate(FINALISTS);
    }

    /// The first plain pot that works, or else the first legal hit, with no thought of what comes after.
    pub fn easiest(&mut self) -> Result<Shot, Error> {
        let fouls = self.game.situation().fouls;
        for pot in plans::pots(self.game, false).iter().take(self.effort / 4) {
            if let Some(plan) =
                self.try_pot(pot, 0)?.filter(|plan| plan.after.situation().fouls == fouls)
            {
                return Ok(plan.shot);
            }
        }
        let mut k = 0;
        loop {
            let plan = self.plan(self.game, plans::probe(self.game, k, k % 2 == 1))?;
            if plan.after.situation().fouls == fouls || self.spent >= self.effort {
                return Ok(plan.shot);
            }
            k += 1;
        }
    }
}
