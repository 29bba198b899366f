//! A game in progress, and the ways to move it on.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::history::History;
use super::{
    BallSet, Call, Choice, Discipline, Equipment, Evidence, Hand, PastShot, Rules, Ruling, Shot,
    Situation,
};
use crate::model::{Error, MotionState, Strike, World};
use crate::scenario::words::quoted;
use crate::shot::{Candidate, Halt, Layout, Shooter, in_order, numbered, threads_for};

/// The least time between the end of one shot and the next, in seconds.
const PAUSE: f64 = 1.0;

/// A game between players 0 and 1, of whom 0 breaks. Cloning one is cheap, and a method that fails changes nothing.
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) rules: Arc<dyn Rules>,
    pub(super) equipment: Arc<Equipment>,
    pub(super) now: Situation,
    pub(super) on: BallSet,
    pub(super) history: History,
}

impl Game {
    /// `8-ball`, `9-ball`, `10-ball`, `snooker` or `three-cushion`, on its usual table. The seed shuffles the rack.
    ///
    /// The cue ball has the index 0, and a pool ball has its number.
    pub fn new(name: &str, seed: u64) -> Result<Self, Error> {
        let discipline = Discipline::named(name)?;
        let mut world = discipline.builder().seed(seed).build()?;
        let mut balls: Vec<_> = world.balls.iter().cloned().zip(world.starts.iter()).collect();
        balls.sort_by_key(|(ball, _)| ball.id.parse::<u32>().ok());
        let (balls, starts): (Vec<_>, Vec<_>) = balls.into_iter().unzip();
        (world.balls, world.starts) = (balls.into(), starts.into());
        Self::with_rules(discipline.rules(), &world)
    }

    /// A game by these rules, with this world's table and physics, and its balls as the rack.
    pub fn with_rules(rules: Arc<dyn Rules>, world: &World) -> Result<Self, Error> {
        let equipment = Arc::new(Equipment::new(world)?);
        let (now, on, history) = Default::default();
        let mut game = Self { rules, equipment, now, on, history };
        game.arrange(game.racked()?)?;
        Ok(game)
    }

    /// The situation at the start.
    fn racked(&self) -> Result<Situation, Error> {
        let position = self.equipment.rack();
        let cue = self.equipment.index("cue").unwrap_or(0);
        let mut situation = Situation { position, cue, is_break: true, ..Situation::default() };
        self.rules.start(&self.equipment, &mut situation)?;
        Ok(situation)
    }

    /// The rules.
    pub fn rules(&self) -> &Arc<dyn Rules> {
        &self.rules
    }

    /// The table and the balls.
    pub fn equipment(&self) -> &Equipment {
        &self.equipment
    }

    /// Where the game stands.
    pub fn situation(&self) -> &Situation {
        &self.now
    }

    /// The balls that the cue ball may hit first.
    pub fn on(&self) -> BallSet {
        self.on
    }

    /// The shots so far, in order.
    pub fn history(&self) -> Vec<&PastShot> {
        self.history.shots()
    }

    /// Puts the game in another situation, such as a changed copy of its own.
    pub fn arrange(&mut self, mut situation: Situation) -> Result<(), Error> {
        situation.clock = self.now.clock;
        self.check(&mut situation, |_| true)?;
        self.enter(situation)
    }

    /// Leaves just these balls on the table, at these places, with the break over and the cue ball not in hand.
    pub fn set_up(&mut self, balls: &[(&str, [f64; 2])]) -> Result<(), Error> {
        let position = vec![None; self.now.position.len()];
        let mut situation =
            Situation { position, in_hand: None, is_break: false, ..self.now.clone() };
        for &(id, at) in balls {
            situation.position[self.equipment.index(id)?] = Some(at);
        }
        self.arrange(situation)
    }

    /// Fails unless a game could go on from this situation, and settles a cue ball that is in hand. Only the balls
    /// that `is_new` need be checked for room.
    pub(super) fn check(
        &self,
        situation: &mut Situation,
        is_new: impl Fn((usize, [f64; 2])) -> bool,
    ) -> Result<(), Error> {
        let refused = |cause: String| Err(Error::Refused(cause));
        let count = self.equipment.world().balls().len();
        if situation.position.len() != count || situation.cue >= count {
            return refused(format!(
                "a situation needs {count} balls, and the cue ball among them"
            ));
        }
        if situation.player > 1 || situation.winner.is_some_and(|winner| winner > 1) {
            return refused("the players are 0 and 1".into());
        }
        let counts = [situation.shots, situation.visits, situation.fouls].into_iter();
        let counts =
            counts.chain(situation.fouls_in_a_row).chain(situation.score.map(i32::unsigned_abs));
        if counts.max() > Some(1_000_000_000) || !(0.0..1e12).contains(&situation.clock) {
            return refused("a score or a count is too large".into());
        }
        let layout = self.equipment.layout(situation);
        for (ball, at) in layout.on_table().filter(|&ball| is_new(ball)) {
            layout.check_place(ball, at, 0..count)?;
        }
        self.equipment.settle_cue_ball(situation)?;
        if situation.winner.is_none() && situation.position[situation.cue].is_none() {
            let name = quoted(self.equipment.id(situation.cue));
            return refused(format!("the cue ball, {name}, must be on the table or in hand"));
        }
        Ok(())
    }

    /// Makes a situation that has been checked the present one.
    pub(super) fn enter(&mut self, situation: Situation) -> Result<(), Error> {
        let mut on = BallSet::default();
        if situation.winner.is_none() {
            on = self.rules.on(&self.equipment, &situation)? & situation.object_balls();
            if on.is_empty() {
                let name = self.rules.name();
                return Err(Error::Refused(format!("no ball is on, so {name} could not go on")));
            }
        }
        (self.now, self.on) = (situation, on);
        Ok(())
    }

    fn check_open(&self) -> Result<(), Error> {
        match self.now.winner {
            Some(winner) => {
                Err(Error::Refused(format!("the game is over: player {winner} has won")))
            }
            None => Ok(()),
        }
    }

    /// Takes one of the situation's [`choices`](Situation::choices). Playing a shot declines them all.
    pub fn choose(&mut self, choice: Choice) -> Result<(), Error> {
        self.check_open()?;
        if choice != Choice::Play && !self.now.choices.contains(&choice) {
            let open: String =
                self.now.choices.iter().map(|own| format!(", {}", own.name())).collect();
            return Err(Error::Refused(format!(
                "{} is not a choice now; the choices are play{open}",
                choice.name()
            )));
        }
        let mut next = Situation { choices: Vec::new(), ..self.now.clone() };
        match choice {
            Choice::Play => {}
            Choice::PassBack => next.free_ball = false,
            Choice::TakeInHand => next.in_hand = Some(Hand::BehindHeadString),
            Choice::Rebreak | Choice::OpponentRebreaks => {
                let Situation { player, shots, visits, fouls, is_mid_visit, .. } = next;
                next = Situation { player, shots, visits, fouls, is_mid_visit, ..self.racked()? };
            }
        }
        if matches!(choice, Choice::PassBack | Choice::OpponentRebreaks) {
            next.pass();
            next.is_mid_visit = false;
        }
        self.arrange(next)
    }

    /// Puts down a cue ball that is in hand. It stays in hand until the shot.
    pub fn place(&mut self, at: [f64; 2]) -> Result<(), Error> {
        self.check_open()?;
        self.equipment.check_place(&self.now, at)?;
        self.now.position[self.now.cue] = Some(at);
        Ok(())
    }

    /// Plays a shot and judges it. It is an error, and no foul, to declare or place what the rules do not allow.
    pub fn play(&mut self, shot: impl Into<Shot>) -> Result<Ruling, Error> {
        self.play_unless(shot.into(), &mut || false)
    }

    fn play_unless(&mut self, mut shot: Shot, halt: Halt) -> Result<Ruling, Error> {
        self.check_open()?;
        self.check_call(shot.call)?;
        let mut before = Situation { choices: Vec::new(), ..self.now.clone() };
        if let Some(at) = shot.place {
            self.equipment.check_place(&before, at)?;
            before.position[before.cue] = Some(at);
        }
        let layout = self.equipment.layout(&before);
        shot.strike = layout.raised(shot.strike);
        let mut outcome = layout.play(shot.strike, halt)?;
        for (fate, ball) in outcome.balls.iter_mut().zip(layout.balls()) {
            // A ball that comes to rest on top of others is not on the bed of the table.
            if fate.state.in_play() && fate.position.z > 1.001 * ball.radius {
                fate.state = MotionState::OffTable;
            }
        }

        let left = outcome.position();
        let mut after = Situation {
            position: left.clone(),
            choices: Vec::new(),
            in_hand: None,
            is_break: false,
            may_push_out: false,
            free_ball: false,
            ..before
        };
        let (equipment, on, call) = (&*self.equipment, self.on, shot.call);
        let evidence = Evidence { equipment, before: &before, on, call, outcome: &outcome };
        let foul = self.rules.judge(&evidence, &mut after)?;
        self.check(&mut after, |(ball, at)| left[ball] != Some(at))?;

        let (player, opponent) = (before.player, before.opponent());
        let keeps_turn = after.player == player && after.winner.is_none();
        let points = (after.score[player] - before.score[player])
            .saturating_sub(after.score[opponent] - before.score[opponent]);
        after.fouls_in_a_row[player] =
            if foul.is_some() { before.fouls_in_a_row[player] + 1 } else { 0 };
        after.fouls = before.fouls + u32::from(foul.is_some());
        after.shots = before.shots + 1;
        after.visits = before.visits + u32::from(!before.is_mid_visit);
        (after.is_mid_visit, after.clock) = (keeps_turn, outcome.time.ceil() + PAUSE);
        self.enter(after)?;
        self.history.push(PastShot { before, shot, foul: foul.clone() });
        Ok(Ruling { shot, foul, keeps_turn, points, outcome })
    }

    fn check_call(&self, call: Call) -> Result<(), Error> {
        let refused = |cause: String| Err(Error::Refused(cause));
        let pockets = self.equipment.world().table().pockets().count();
        match call {
            Call::PushOut if !self.now.may_push_out => refused(
                "a push out is allowed only after a legal break of 9-ball or 10-ball".into(),
            ),
            Call::Pot { pocket, .. } if pocket as usize >= pockets => {
                refused(format!("there is no pocket {pocket}; this table has {pockets}, from 0"))
            }
            _ if call.ball().is_some_and(|ball| !self.now.object_balls().contains(ball)) => {
                refused("the ball that is called must be an object ball on the table".into())
            }
            _ => self.rules.check_call(&self.equipment, &self.now, call),
        }
    }

    /// Plays each shot in a copy of the game beside it, on so many threads or else on every core. The games that
    /// result are in the same order, and can begin another batch.
    pub fn batch(
        shots: &[(&Self, Shot)],
        threads: Option<NonZeroUsize>,
    ) -> Result<Vec<(Self, Ruling)>, Error> {
        let mut results = Vec::with_capacity(shots.len());
        Self::batch_unless(shots, threads, &mut || false, |game, ruling| {
            results.push((game, ruling))
        })?;
        Ok(results)
    }

    pub(crate) fn batch_unless(
        shots: &[(&Self, Shot)],
        threads: Option<NonZeroUsize>,
        halt: Halt,
        mut take: impl FnMut(Self, Ruling),
    ) -> Result<(), Error> {
        let play = |number: usize, halt: Halt| {
            let (mut game, shot) = (shots[number].0.clone(), shots[number].1);
            let ruling = game.play_unless(shot, halt).map_err(|error| numbered(number, error))?;
            Ok((game, ruling))
        };
        in_order(threads_for(threads, shots.len()), shots.len(), play, halt, |_, (game, ruling)| {
            take(game, ruling);
            ControlFlow::Continue(())
        })
    }

    pub(crate) fn layout(&self) -> Result<Layout<'_>, Error> {
        self.check_open()?;
        Ok(self.equipment.layout(&self.now))
    }

    /// The pots that begin by hitting a ball that is on, the widest margin first. Banks, kicks and combinations
    /// are listed only if `indirect`.
    pub fn candidates(&self, indirect: bool) -> Vec<Candidate> {
        self.equipment.layout(&self.now).candidates(|ball| self.on.contains(ball), indirect)
    }

    /// Aims `strike` to make one of the [`candidates`](Self::candidates), as [`Shooter::aim`] does.
    pub fn aim(&self, candidate: &Candidate, strike: Strike) -> Result<Option<Strike>, Error> {
        self.layout()?.aim(candidate, strike)
    }

    /// The least elevation at which a cue with this aim and tip offset clears the rails and the balls, in radians.
    pub fn least_elevation(&self, strike: Strike) -> f64 {
        self.equipment.layout(&self.now).least_elevation(strike)
    }

    /// A [playable](Shooter::playable) shooter of the cue ball, whose shots have the bits that the game's would. It
    /// has only the balls that are on the table, and so numbers them in its own way.
    pub fn shooter(&self) -> Result<Shooter, Error> {
        let layout = self.layout()?;
        let sim = layout.simulation_of(&layout.present())?;
        Ok(Shooter::from_simulation(&sim, self.equipment.id(self.now.cue))?.playable())
    }
}
