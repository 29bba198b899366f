//! What a shot should achieve, read from words such as "pot 9, no scratch".

use super::{Outcome, Shooter};
use crate::math::{Vec3, flat};
use crate::model::Error;
use crate::scenario::units::{self, Dimension};
use crate::scenario::words::quoted;

const CLAUSES: &str = "write clauses such as `pot 9`, `pot any`, `pot 9 in 3`, `hit 1 first`, \
    `no scratch`, `3 cushions`, `cushion after contact` or `leave cue within 20cm of 1.2 0.6`, \
    with commas between them";

/// Conditions on an [`Outcome`], all of which must hold. [`Shooter::goal`] reads one.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    struck: usize,
    /// Each with whether it must hold, or must not.
    clauses: Vec<(bool, Clause)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Clause {
    /// One of these balls drops, into that pocket if one is named.
    Pot(Balls, Option<u32>),
    Hit(Balls),
    HitFirst(Balls),
    Scratch,
    Miscue,
    /// The struck ball hits at least so many.
    Cushions(u32),
    CushionAfterContact,
    Leave {
        ball: usize,
        within: f64,
        of: Vec3,
    },
}

/// `None` is any but the struck one.
type Balls = Option<Vec<usize>>;

impl Goal {
    /// Whether a shot of the shooter that read the goal meets it.
    pub fn met(&self, outcome: &Outcome) -> bool {
        self.unmet(outcome) == 0
    }

    /// How many of the clauses fail.
    pub(crate) fn unmet(&self, outcome: &Outcome) -> usize {
        self.clauses
            .iter()
            .filter(|(wanted, clause)| self.holds(clause, outcome) != *wanted)
            .count()
    }

    /// How far the balls are left from where they should be, in metres altogether.
    #[cfg(feature = "cli")]
    pub(crate) fn distance(&self, outcome: &Outcome) -> f64 {
        let distances = self.clauses.iter().filter_map(|clause| match *clause {
            (true, Clause::Leave { ball, of, .. }) => {
                Some((flat(outcome.balls.get(ball)?.position) - of).norm())
            }
            _ => None,
        });
        distances.fold(0.0, |sum, distance| sum + distance)
    }

    fn holds(&self, clause: &Clause, outcome: &Outcome) -> bool {
        let among = |balls: &Balls, ball: usize| {
            balls.as_ref().map_or(ball != self.struck, |balls| balls.contains(&ball))
        };
        let mut fates = outcome.balls.iter().enumerate();
        let struck = outcome.balls.get(self.struck);
        match clause {
            Clause::Pot(balls, wanted) => fates.any(|(ball, fate)| {
                fate.pocket.is_some_and(|pocket| wanted.is_none_or(|wanted| wanted == pocket))
                    && among(balls, ball)
            }),
            Clause::Hit(balls) => fates.any(|(ball, fate)| fate.hit && among(balls, ball)),
            Clause::HitFirst(balls) => outcome.first_contact.is_some_and(|ball| among(balls, ball)),
            Clause::Scratch => struck.is_some_and(|fate| fate.left_play()),
            Clause::Miscue => outcome.miscue,
            Clause::Cushions(least) => struck.is_some_and(|fate| fate.cushions >= *least),
            Clause::CushionAfterContact => outcome.cushions_after_contact > 0,
            Clause::Leave { ball, within, of } => outcome.balls.get(*ball).is_some_and(|fate| {
                fate.state.in_play() && (flat(fate.position) - of).norm() <= *within
            }),
        }
    }
}

/// A word of a goal. One in quotes is always an id.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    bare: bool,
}

impl Word<'_> {
    fn is(&self, keywords: &[&str]) -> bool {
        self.bare && keywords.iter().any(|keyword| self.text.eq_ignore_ascii_case(keyword))
    }
}

fn words(mut text: &str) -> Result<Vec<Word<'_>>, Error> {
    let mut words = Vec::new();
    while let Some(first) = text.trim_start().chars().next() {
        text = text.trim_start();
        let (word, rest) = if matches!(first, '"' | '\'') {
            let open = || Error::Refused(format!("a quote ({first}) is never closed"));
            text[1..].split_once(first).ok_or_else(open)?
        } else {
            let end = text.find(|c: char| c.is_whitespace() || c == ',' || c == ';');
            text.split_at(end.unwrap_or(text.len()).max(first.len_utf8()))
        };
        words.push(Word { text: word, bare: !matches!(first, '"' | '\'') });
        text = rest;
    }
    Ok(words)
}

impl Shooter {
    /// Reads a goal: clauses with commas between them, such as `"pot 9 in 3, hit 1 first, no scratch"`.
    ///
    /// | Clause | Holds if |
    /// |---|---|
    /// | `pot BALLS`, `pot BALLS in POCKET` | one of them drops |
    /// | `hit BALLS`, `hit BALLS first` | the struck ball hits one of them |
    /// | `scratch` | the struck ball drops or leaves the table |
    /// | `miscue` | the tip slips |
    /// | `cushion`, `3 cushions` | the struck ball hits at least so many |
    /// | `cushion after contact` | any ball hits one after the first contact |
    /// | `leave BALL within 20cm of X Y` | it ends there |
    ///
    /// `BALLS` is an id, ids joined by `or`, or `any`. `no` or `not` turns a clause round.
    pub fn goal(&self, text: &str) -> Result<Goal, Error> {
        let read = || {
            let words = words(text)?;
            let clauses = words.split(|word| word.is(&[",", ";", "and"])).filter(|c| !c.is_empty());
            let clauses = clauses.map(|words| match words {
                [no, rest @ ..] if no.is(&["no", "not"]) => Ok((false, self.clause(rest)?)),
                _ => Ok((true, self.clause(words)?)),
            });
            match clauses.collect::<Result<Vec<_>, Error>>()? {
                none if none.is_empty() => Err(Error::Refused(format!("it is empty; {CLAUSES}"))),
                clauses => Ok(Goal { struck: self.struck, clauses }),
            }
        };
        read().map_err(|cause| Error::Refused(format!("goal {}: {cause}", quoted(text))))
    }

    fn clause(&self, words: &[Word]) -> Result<Clause, Error> {
        const POT: &[&str] = &["pot", "pocket", "sink"];
        const CUSHION: &[&str] = &["cushion", "cushions", "rail", "rails"];
        let unknown = || {
            let words: Vec<_> = words.iter().map(|word| word.text).collect();
            Error::Refused(format!("cannot read {}; {CLAUSES}", quoted(&words.join(" "))))
        };
        let balls = |words: &[Word]| match words {
            [any] if any.is(&["any"]) => Ok(None),
            _ => (words.split(|word| word.is(&["or"])))
                .map(|id| if let [id] = id { self.in_play(id.text) } else { Err(unknown()) })
                .collect::<Result<_, _>>()
                .map(Some),
        };
        let length =
            |word: &Word| units::quantity(word.text, Dimension::LENGTH).map_err(Error::Refused);
        Ok(match words {
            [word] if word.is(&["scratch"]) => Clause::Scratch,
            [word] if word.is(&["miscue"]) => Clause::Miscue,
            [word] if word.is(CUSHION) => Clause::Cushions(1),
            [pot, ids @ .., into, pocket] if pot.is(POT) && into.is(&["in"]) => {
                let pocket: u32 = pocket.text.parse().map_err(|_| unknown())?;
                self.check_pocket(pocket as usize)?;
                Clause::Pot(balls(ids)?, Some(pocket))
            }
            [pot, ids @ ..] if pot.is(POT) => {
                self.check_pocket(0)?;
                Clause::Pot(balls(ids)?, None)
            }
            [hit, ids @ .., first] if hit.is(&["hit"]) && first.is(&["first"]) => {
                Clause::HitFirst(balls(ids)?)
            }
            [hit, ids @ ..] if hit.is(&["hit"]) => Clause::Hit(balls(ids)?),
            [count, word] if word.is(CUSHION) => {
                Clause::Cushions(count.text.parse().map_err(|_| unknown())?)
            }
            [word, after, contact]
                if word.is(CUSHION) && after.is(&["after"]) && contact.is(&["contact"]) =>
            {
                Clause::CushionAfterContact
            }
            [leave, id, within, distance, of, x, y]
                if leave.is(&["leave"]) && within.is(&["within"]) && of.is(&["of"]) =>
            {
                let (ball, within) = (self.in_play(id.text)?, length(distance)?);
                if within < 0.0 {
                    return Err(Error::Refused("a distance must be zero or more".into()));
                }
                Clause::Leave { ball, within, of: Vec3::new(length(x)?, length(y)?, 0.0) }
            }
            _ => return Err(unknown()),
        })
    }
}
