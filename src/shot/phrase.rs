//! Reading a goal from words such as "pot 9, no scratch".

use super::Shooter;
use super::goal::{Balls, Clause, Goal, Step};
use crate::math::Vec3;
use crate::model::Error;
use crate::scenario::units::{self, Dimension};
use crate::scenario::words::quoted;

const CLAUSES: &str = "write clauses such as `pot 9`, `pot any`, `pot 9 in 3`, `hit 1 first`, \
    `no scratch`, `3 cushions`, `cushion after contact`, `hit red then cushion` or \
    `leave cue within 20cm of 1.2 0.6`, with commas between them";

const POT: &[&str] = &["pot", "pocket", "sink"];
const CUSHION: &[&str] = &["cushion", "cushions", "rail", "rails"];
const NOT: &[&str] = &["no", "not"];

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

fn unknown(words: &[Word]) -> Error {
    let words: Vec<_> = words.iter().map(|word| word.text).collect();
    Error::Refused(format!("cannot read {}; {CLAUSES}", quoted(&words.join(" "))))
}

/// Splits at each `or` that a clause follows. Any other `or` joins balls.
fn alternatives<'a, 'b>(mut words: &'a [Word<'b>]) -> Vec<&'a [Word<'b>]> {
    let begins_clause = |words: &[Word]| match words {
        [_, second, ..] if second.is(CUSHION) => true,
        [first, ..] => [POT, CUSHION, NOT, &["hit", "scratch", "miscue", "leave"]]
            .iter()
            .any(|keywords| first.is(keywords)),
        [] => false,
    };
    let mut parts = Vec::new();
    while let Some(place) = (0..words.len())
        .find(|&place| words[place].is(&["or"]) && begins_clause(&words[place + 1..]))
    {
        parts.push(&words[..place]);
        words = &words[place + 1..];
    }
    parts.push(words);
    parts
}

impl Shooter {
    /// Reads a goal: clauses with commas between them, such as `"pot 9 in 3, hit 1 first, no scratch"`.
    ///
    /// | Clause | Holds if |
    /// |---|---|
    /// | `pot BALLS`, `pot BALLS in POCKET` | one of them drops |
    /// | `hit BALLS`, `hit BALLS first` | the struck ball hits one of them |
    /// | `pot 2 balls`, `hit 2 balls` | at least so many different ones do, or are |
    /// | `scratch` | the struck ball drops or leaves the table |
    /// | `miscue` | the tip slips |
    /// | `cushion`, `3 cushions` | the struck ball hits at least so many |
    /// | `cushion after contact` | any ball hits one after the first contact |
    /// | `leave BALL within 20cm of X Y` | it ends there |
    /// | `A then B` | `B` holds of what happens after `A` |
    /// | `A before B` | both hold, and `A` does sooner |
    /// | `A or B` | either holds |
    ///
    /// `BALLS` is `any`, or ids and groups joined by `or`. The groups are `solids`, `stripes`, and the start
    /// of an id with a star, such as `red-*`. `no` or `not` turns a clause round.
    pub fn goal(&self, text: &str) -> Result<Goal, Error> {
        let read = || {
            let words = words(text)?;
            let clauses = words.split(|word| word.is(&[",", ";", "and"])).filter(|c| !c.is_empty());
            let signed = |words: &[Word]| match words {
                [no, rest @ ..] if no.is(NOT) => Ok((false, self.clause(rest)?)),
                _ => Ok((true, self.clause(words)?)),
            };
            let clauses =
                clauses.map(|words| alternatives(words).into_iter().map(signed).collect());
            match clauses.collect::<Result<Vec<_>, Error>>()? {
                none if none.is_empty() => Err(Error::Refused(format!("it is empty; {CLAUSES}"))),
                conditions => Ok(Goal { struck: self.struck, conditions }),
            }
        };
        read().map_err(|cause| Error::Refused(format!("goal {}: {cause}", quoted(text))))
    }

    fn clause(&self, words: &[Word]) -> Result<Clause, Error> {
        let has = |keyword: &str| words.iter().any(|word| word.is(&[keyword]));
        let steps = |keyword: &str| {
            let step = |words: &[Word]| match self.plain_clause(words)? {
                Clause::Happens(step) => Ok(step),
                _ => Err(Error::Refused(format!(
                    "`{keyword}` joins only `pot`, `hit` and a number of cushions"
                ))),
            };
            words.split(|word| word.is(&[keyword])).map(step).collect::<Result<_, _>>()
        };
        match (has("then"), has("before")) {
            (true, true) => {
                Err(Error::Refused("put `then` and `before` in separate clauses".into()))
            }
            (true, false) => steps("then").map(Clause::Then),
            (false, true) => steps("before").map(Clause::Before),
            (false, false) => self.plain_clause(words),
        }
    }

    /// A clause that says nothing of order.
    fn plain_clause(&self, words: &[Word]) -> Result<Clause, Error> {
        let number = |word: &Word| word.text.parse::<u32>().map_err(|_| unknown(words));
        // The balls, and how many of them.
        let some = |ids: &[Word]| match ids {
            [count, word] if word.is(&["ball", "balls"]) => Ok((None, number(count)?)),
            _ => Ok::<_, Error>((self.balls(ids, words)?, 1)),
        };
        let length =
            |word: &Word| units::quantity(word.text, Dimension::LENGTH).map_err(Error::Refused);
        Ok(match words {
            [word] if word.is(&["scratch"]) => Clause::Scratch,
            [word] if word.is(&["miscue"]) => Clause::Miscue,
            [word] if word.is(CUSHION) => Clause::Happens(Step::Cushions(1)),
            [pot, ids @ .., into, pocket] if pot.is(POT) && into.is(&["in"]) => {
                let pocket = number(pocket)?;
                self.check_pocket(pocket as usize)?;
                let (balls, count) = some(ids)?;
                Clause::Happens(Step::Pot { balls, count, pocket: Some(pocket) })
            }
            [pot, ids @ ..] if pot.is(POT) => {
                self.check_pocket(0)?;
                let (balls, count) = some(ids)?;
                Clause::Happens(Step::Pot { balls, count, pocket: None })
            }
            [hit, ids @ .., first] if hit.is(&["hit"]) && first.is(&["first"]) => {
                Clause::HitFirst(self.balls(ids, words)?)
            }
            [hit, ids @ ..] if hit.is(&["hit"]) => {
                let (balls, count) = some(ids)?;
                Clause::Happens(Step::Hit { balls, count })
            }
            [count, word] if word.is(CUSHION) => Clause::Happens(Step::Cushions(number(count)?)),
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
            _ => return Err(unknown(words)),
        })
    }

    /// The balls that `ids`, a part of `clause`, stand for.
    fn balls(&self, ids: &[Word], clause: &[Word]) -> Result<Balls, Error> {
        if matches!(ids, [any] if any.is(&["any"])) {
            return Ok(None);
        }
        let mut balls = Vec::new();
        for name in ids.split(|word| word.is(&["or"])) {
            let [name] = name else { return Err(unknown(clause)) };
            match self.in_play(name.text) {
                Ok(ball) => balls.push(ball),
                Err(error) => balls.extend(self.group(name).ok_or(error)??),
            }
        }
        Ok(Some(balls))
    }

    /// The members of a group, if the word is the name of one. The struck ball is in none.
    fn group(&self, name: &Word) -> Option<Result<Vec<usize>, Error>> {
        let numbers = [("solids", 1..=7), ("stripes", 9..=15)];
        let numbers = numbers.into_iter().find(|(group, _)| name.is(&[group]));
        let start = name.text.strip_suffix('*').filter(|_| name.bare);
        let belongs = |id: &str| match &numbers {
            Some((_, numbers)) => id.parse().is_ok_and(|number| numbers.contains(&number)),
            None => start.is_some_and(|start| id.starts_with(start)),
        };
        (numbers.is_some() || start.is_some()).then(|| {
            let members: Vec<_> = (self.start.balls().iter().enumerate())
                .filter(|&(index, ball)| index != self.struck && belongs(&ball.id))
                .map(|(index, _)| index)
                .collect();
            if members.is_empty() {
                return Err(Error::Refused(format!(
                    "no ball is in the group {}",
                    quoted(name.text)
                )));
            }
            Ok(members)
        })
    }
}
