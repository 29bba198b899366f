//! A game, and who plays it. Each shot is a version in the history, whose run is that shot.

use std::sync::Arc;

use super::files::Subject;
use super::run::Run;
use super::{News, Session};
use crate::engine::Simulation;
use crate::game::{
    Choice, Decision, Discipline, Equipment, Evidence, Foul, Game, Hand, Player, Rules, Shot,
    Situation,
};
use crate::model::{Command, Error, named};
use crate::shot::Noise;

named! {
    /// Who takes the second player's turns.
    Opponent {
        Practice = "nobody",
        Person = "person",
        Beginner = "beginner",
        Club = "club",
        Expert = "expert",
    }
}

impl Opponent {
    pub fn words(self) -> &'static str {
        match self {
            Self::Practice => "free practice",
            Self::Person => "another person",
            Self::Beginner => "computer: beginner",
            Self::Club => "computer: club",
            Self::Expert => "computer: expert",
        }
    }

    /// The computer's errors of aim, in degrees, and of speed, as a share.
    fn errors(self) -> Option<[f64; 2]> {
        match self {
            Self::Practice | Self::Person => None,
            Self::Beginner => Some([0.8, 0.1]),
            Self::Club => Some([0.25, 0.05]),
            Self::Expert => Some([0.04, 0.015]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub discipline: Discipline,
    pub opponent: Opponent,
    /// Shuffles the rack, and picks the computer's errors.
    pub seed: u64,
}

/// What a player does.
#[derive(Clone, Copy, Debug)]
pub enum Act {
    Shoot(Shot),
    /// Puts down the ball with this index in the game: a cue ball in hand, or in practice any.
    Place(usize, [f64; 2]),
    Choose(Choice),
    /// The built-in player takes this turn.
    Computer,
    Hint,
    /// Goes back to before the last shot that a person played.
    TakeBack,
    Rerack,
}

/// No fouls and no turns, with the cue ball always in hand.
#[derive(Debug)]
struct Practice(String);

impl Rules for Practice {
    fn name(&self) -> &str {
        &self.0
    }

    fn start(&self, _: &Equipment, situation: &mut Situation) -> Result<(), Error> {
        situation.in_hand = Some(Hand::Anywhere);
        Ok(())
    }

    fn judge(&self, shot: &Evidence, after: &mut Situation) -> Result<Option<Foul>, Error> {
        let equipment = shot.equipment;
        // Without pockets, a ball that has left the table was not meant to.
        if equipment.world().table().pocket_shapes().is_none() {
            for ball in shot.before.object_balls().iter() {
                if after.position[ball].is_none() {
                    equipment.spot(after, ball, equipment.foot_spot());
                }
            }
        }
        after.in_hand = Some(Hand::Anywhere);
        after.winner = after.object_balls().is_empty().then_some(0);
        Ok(None)
    }
}

#[derive(Clone, Debug)]
pub struct Contest {
    pub game: Game,
    pub setup: Setup,
}

/// The shots that the built-in player tries for one decision. It takes a few hundredths of a second.
const EFFORT: u32 = 400;

impl Contest {
    fn rules(Setup { discipline, opponent, .. }: Setup) -> Arc<dyn Rules> {
        match opponent {
            Opponent::Practice => Arc::new(Practice(format!("{} practice", discipline.name()))),
            _ => discipline.rules(),
        }
    }

    pub fn new(setup: Setup) -> Result<Self, Error> {
        let racked = Game::new(setup.discipline.name(), setup.seed)?;
        Ok(Self { game: Game::with_rules(Self::rules(setup), racked.equipment().world())?, setup })
    }

    /// The game's own JSON, with two more keys.
    pub fn to_json(&self) -> String {
        let mut stored: serde_json::Value =
            serde_json::from_str(&self.game.to_json()).expect("a game writes JSON");
        stored["discipline"] = self.setup.discipline.name().into();
        stored["opponent"] = self.setup.opponent.name().into();
        stored.to_string()
    }

    /// A game that a program saved is between two people.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(serde::Deserialize)]
        struct Players {
            rules: String,
            discipline: Option<Discipline>,
            opponent: Option<Opponent>,
        }
        let Players { rules, discipline, opponent } = serde_json::from_str(text)
            .map_err(|error| Error::Refused(format!("cannot read the game: {error}")))?;
        let discipline = discipline.map_or_else(|| Discipline::named(&rules), Ok)?;
        let setup = Setup { discipline, opponent: opponent.unwrap_or(Opponent::Person), seed: 0 };
        let game = Game::from_json(text, Some(Self::rules(setup)))?;
        Ok(Self { setup: Setup { seed: game.equipment().world().seed, ..setup }, game })
    }

    pub fn is_practice(&self) -> bool {
        self.setup.opponent == Opponent::Practice
    }

    /// What a player is called.
    pub fn name(&self, player: usize) -> &'static str {
        match (self.setup.opponent, player) {
            (Opponent::Person, 0) => "Player 1",
            (Opponent::Person, _) => "Player 2",
            (_, 0) => "You",
            _ => "The computer",
        }
    }

    pub fn awaits_computer(&self) -> bool {
        let now = self.game.situation();
        now.winner.is_none() && now.player == 1 && self.setup.opponent.errors().is_some()
    }

    pub fn awaits_person(&self) -> bool {
        self.game.situation().winner.is_none() && !self.awaits_computer()
    }

    /// The balls as they lie for the next shot.
    pub fn position(&self) -> Result<Simulation, Error> {
        self.game.simulation(self.game.situation())
    }

    /// The balls before the last shot, and its stroke. Before the break, or if a ball has come back that took no part
    /// in that shot, there is only the position.
    fn last_stroke(&self) -> Result<(Simulation, Option<Command>), Error> {
        let now = &self.game.situation().position;
        let covers = |before: &Situation| {
            before.position.iter().zip(now).all(|(was, is)| was.is_some() || is.is_none())
        };
        let Some(past) = self.game.history().pop().filter(|past| covers(&past.before)) else {
            return Ok((self.position()?, None));
        };
        let ball = self.game.equipment().id(past.before.cue).into();
        Ok((
            self.game.simulation(&past.before)?,
            Some(Command::Strike { ball, strike: past.shot.strike }),
        ))
    }

    pub fn last_shot_struck(&self) -> Result<Simulation, Error> {
        let (mut sim, stroke) = self.last_stroke()?;
        stroke.map_or(Ok(()), |stroke| sim.apply(stroke)).map(|()| sim)
    }

    /// The run of the last shot, just after its stroke. Its balls are turned as the run `before` left them.
    pub fn last_shot(&self, before: Option<&Run>) -> Result<Run, Error> {
        let (sim, stroke) = self.last_stroke()?;
        let mut run = Run::live(sim);
        before.into_iter().for_each(|before| run.turn_balls_as(before));
        stroke.map_or(Ok(()), |stroke| run.command(stroke)).map(|()| run)
    }

    /// What the built-in player would do, without errors.
    fn hint(&self) -> Result<Decision, Error> {
        let mut game = self.game.clone();
        if self.is_practice() {
            game = Game::with_rules(self.setup.discipline.rules(), game.equipment().world())?;
            let (mut situation, own) = (game.situation().clone(), self.game.situation());
            (situation.position, situation.in_hand, situation.is_break) =
                (own.position.clone(), None, own.is_break);
            game.arrange(situation)?;
        }
        // Allowing for a steady player's errors keeps it to shots that a person might make.
        let noise = Noise::new(1, self.setup.seed)
            .with_aim(0.05_f64.to_radians())
            .with_relative_speed(0.02);
        Player::default().with_effort(EFFORT).with_noise(noise).decide(&game)
    }

    fn place(&mut self, ball: usize, at: [f64; 2]) -> Result<(), Error> {
        let mut situation = self.game.situation().clone();
        if ball == situation.cue || !self.is_practice() {
            return self.game.place(at);
        }
        situation.position.get_mut(ball).into_iter().for_each(|own| *own = Some(at));
        self.game.arrange(situation)
    }
}

impl Session {
    pub(super) fn contest(&self) -> Option<&Contest> {
        if let Subject::Game(contest) = &self.version().subject { Some(contest) } else { None }
    }

    pub(super) fn act(&mut self, act: Act) -> Result<(), Error> {
        let mut contest =
            self.contest().cloned().ok_or(Error::Refused("no game is being played".into()))?;
        let (who, shots) =
            (contest.name(contest.game.situation().player), contest.game.situation().shots);
        let label = match act {
            Act::Shoot(shot) => {
                contest.game.play(shot).map(|_| format!("Shot {}: {who}", shots + 1))?
            }
            Act::Place(ball, at) => {
                contest.place(ball, at)?;
                let version = &mut self.history.versions[self.history.current];
                (version.subject, self.forecast) = (Subject::Game(contest), None);
                return Ok(());
            }
            Act::Choose(choice) => {
                contest.game.choose(choice).map(|()| format!("{who}: {}", words(choice)))?
            }
            Act::Computer => {
                let [aim, speed] = contest.setup.opponent.errors().unwrap_or_default();
                let noise = Noise::new(1, contest.setup.seed)
                    .with_aim(aim.to_radians())
                    .with_relative_speed(speed);
                match Player::default()
                    .with_effort(EFFORT)
                    .with_noise(noise)
                    .decide(&contest.game)?
                {
                    Decision::Choose(choice) => {
                        self.news.push(News::Notice(format!("{who} chose: {}", words(choice))));
                        return self.act(Act::Choose(choice));
                    }
                    Decision::Shoot(shot) => {
                        return self.act(Act::Shoot(Shot {
                            strike: noise.disturb(shot.strike, shots),
                            ..shot
                        }));
                    }
                }
            }
            Act::Hint => {
                let decision = contest.hint()?;
                self.news.push(News::Hint(decision));
                let Decision::Shoot(Shot { place: Some(at), .. }) = decision else { return Ok(()) };
                return self.act(Act::Place(contest.game.situation().cue, at));
            }
            Act::TakeBack => return self.take_back(shots),
            Act::Rerack => {
                contest = Contest::new(Setup {
                    seed: contest.setup.seed.wrapping_add(1),
                    ..contest.setup
                })?;
                "Rack again".into()
            }
        };
        let mut run = contest.last_shot(Some(self.run()))?;
        if matches!(act, Act::Shoot(_)) {
            self.news.push(News::Struck);
        } else {
            run.finish()?;
        }
        self.history.push(label, Subject::Game(contest), run, false);
        Ok(())
    }

    fn take_back(&mut self, shots: u32) -> Result<(), Error> {
        let history = &self.history;
        let mut earlier = std::iter::successors(history.parent_of(history.current), |&own| {
            history.parent_of(own)
        });
        let is_before_own_shot = |&place: &usize| match &history.versions[place].subject {
            Subject::Game(contest) => {
                contest.awaits_person() && contest.game.situation().shots < shots
            }
            _ => false,
        };
        let place = earlier
            .find(is_before_own_shot)
            .ok_or(Error::Refused("there is no shot to take back".into()))?;
        self.turn_to(Some(place))
    }
}

/// A choice, as a button says it.
pub fn words(choice: Choice) -> &'static str {
    match choice {
        Choice::Play => "play from here",
        Choice::PassBack => "pass the turn back",
        Choice::TakeInHand => "take the cue ball in hand",
        Choice::Rebreak => "rack and break again",
        Choice::OpponentRebreaks => "have the other break again",
    }
}
