//! Playing, stepping and seeking, in slices of time so that any of them can be given up.

use std::time::Duration;

use web_time::Instant;

use super::overview::is_routine;
use super::run::LOOK_AHEAD;
use super::{News, Session};
use crate::model::{Error, Event};
use crate::record::{Point, Recording};

/// A step passes over no more than this many seconds of watching that hold only folded events.
const LONGEST_FOLD: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    /// On by this many seconds of the run, or as far as this much work allows.
    Play(f64, Duration),
    /// To the next event, or to the selected ball's.
    Forward {
        of_ball: bool,
    },
    Back {
        of_ball: bool,
    },
    Time(f64),
    /// To just after the event with this number.
    Event(u64),
    Start,
}

#[derive(Clone, Copy)]
pub enum Goal {
    /// To a time, unless the work is not done by this instant.
    Play(f64, Instant),
    Time(f64),
    Event(u64),
    /// The next event of this ball or of any, from a point to return to if there is none.
    Next {
        ball: Option<usize>,
        from: Point,
    },
    /// The last event of this ball or of any, up to the one with this number.
    Previous {
        ball: Option<usize>,
        from: Point,
        number: u64,
    },
}

impl Session {
    pub(super) fn is_shown(&self, event: &Event, ball: Option<usize>) -> bool {
        !(self.wants.fold && is_routine(event.kind))
            && ball.is_none_or(|ball| event.balls().any(|named| named == ball))
    }

    /// Whether the playhead is at the very time of the last event that it passed.
    pub(super) fn on_event(&self) -> bool {
        let run = self.run();
        run.journal.event(run.playhead.events()).is_some_and(|e| e.time == run.playhead.time())
    }

    pub(super) fn begin(&mut self, how: Move) -> Result<(), Error> {
        let run = self.run();
        let from = run.playhead.place();
        if run.playhead.recording().is_some_and(Recording::shows_only_checkpoints) {
            return self.jump(how, from);
        }
        let ball = |of_ball: bool| match self.selected {
            None if of_ball => Err(Error::Refused("select a ball first, by clicking on it".into())),
            selected => Ok(selected.filter(|_| of_ball)),
        };
        match how {
            Move::Play(seconds, work) => {
                // A run that has only reached its `until` may be played on.
                let end = run.end().filter(|&end| from.time < end).or(run.last_instant());
                self.goal = Some(Goal::Play(
                    (from.time + seconds).min(end.unwrap_or(f64::MAX)),
                    Instant::now() + work,
                ));
            }
            Move::Forward { of_ball } => {
                self.goal = Some(Goal::Next { ball: ball(of_ball)?, from })
            }
            Move::Back { of_ball } => {
                let number = from.events - u64::from(self.on_event());
                self.goal = Some(Goal::Previous { ball: ball(of_ball)?, from, number });
            }
            Move::Time(time) => self.seek_time(time.max(run.start.time))?,
            Move::Event(number) => self.seek_event(number)?,
            Move::Start => self.seek_event(run.start.events)?,
        }
        Ok(())
    }

    /// Moves among the checkpoints of a recording that can show nothing else.
    fn jump(&mut self, how: Move, from: Point) -> Result<(), Error> {
        let run = self.run();
        let checkpoints = run.playhead.recording().into_iter().flat_map(Recording::checkpoints);
        let mut checkpoints = checkpoints.map(|(events, time)| Point { events, time });
        let Point { events, time } = match how {
            Move::Play(..) | Move::Forward { .. } => {
                checkpoints.find(|&at| at > from).unwrap_or(from)
            }
            Move::Back { .. } => checkpoints.rfind(|&at| at < from).unwrap_or(from),
            Move::Time(time) => Point { events: u64::MAX, time },
            Move::Event(events) => Point { events, time: f64::MAX },
            Move::Start => run.start,
        };
        drop(checkpoints);
        self.news.push(News::Halted(None));
        self.run_mut().approach(events, time)
    }

    /// Both seeks pass through the whole of the last resolution, so that what it changed is known.
    pub(super) fn seek_time(&mut self, time: f64) -> Result<(), Error> {
        let run = self.run_mut();
        let number = run.journal.number_at(time);
        let known = time < run.playhead.time() && run.journal.event(number).is_some();
        run.approach(if known { run.journal.before_resolution(number) } else { u64::MAX }, time)?;
        self.goal = Some(Goal::Time(time));
        Ok(())
    }

    fn seek_event(&mut self, number: u64) -> Result<(), Error> {
        let run = self.run_mut();
        let time = if number <= run.start.events { run.start.time } else { f64::MAX };
        run.approach(run.journal.before_resolution(number), time)?;
        self.goal = Some(Goal::Event(number));
        Ok(())
    }

    fn give_up(&mut self, from: Point, ball: Option<usize>, side: &str) -> Result<(), Error> {
        let whose = ball.map_or(String::new(), |_| " for this ball".into());
        self.news.push(News::Notice(format!("No {side} event{whose}.")));
        let run = self.run();
        let on_event = run.journal.event(from.events).is_some_and(|event| event.time == from.time);
        if on_event || from == run.start {
            self.seek_event(from.events)
        } else {
            self.seek_time(from.time)
        }
    }

    pub(super) fn work(&mut self, deadline: Instant) -> Result<(), Error> {
        if self.wants.breaks.audit {
            let run = self.run_mut();
            run.overview.audit(&run.playhead);
        }
        while let Some(goal) = self.goal.take() {
            self.pursue_once(goal)?;
            let now = Instant::now();
            // Playing that cannot keep up falls behind the clock, and never tries to catch up.
            self.goal.take_if(|goal| matches!(goal, Goal::Play(_, by) if now >= *by));
            if now >= deadline {
                break;
            }
        }
        Ok(())
    }

    /// Takes one step towards a goal, and sets the goal that remains.
    fn pursue_once(&mut self, goal: Goal) -> Result<(), Error> {
        let run = self.run_mut();
        let (pace, horizon) = (run.pace, run.playhead.time() + LOOK_AHEAD * run.pace);
        match goal {
            Goal::Play(time, by) => return self.play(time, by),
            Goal::Time(time) => self.goal = run.advance(time)?.map(|_| goal),
            Goal::Event(number) if run.playhead.events() >= number => {}
            Goal::Event(number) => {
                let time = run.journal.event(number).map_or(horizon, |event| event.time);
                // A link can name an event that nothing has reached yet.
                let known = number <= run.overview.events
                    || run.tape.is_some()
                    || run.overview.rest.is_none();
                let event = run.advance(time.max(run.playhead.time()))?;
                let ended = run.last_instant().is_some_and(|last| run.playhead.time() >= last);
                self.goal = (event.is_some() || (known && !ended)).then_some(goal);
            }
            Goal::Next { ball, from } => {
                let limit = run.last_instant().unwrap_or(from.time + 10.0 * LOOK_AHEAD * pace);
                let event = run.advance(limit.max(run.playhead.time()))?;
                let waited = event.map_or(f64::INFINITY, |event| (event.time - from.time) / pace);
                match event {
                    Some(event) if self.is_shown(&event, ball) => {}
                    Some(_) if ball.is_none() && waited > LONGEST_FOLD => {}
                    Some(_) => self.goal = Some(goal),
                    None => return self.give_up(from, ball, "later"),
                }
            }
            Goal::Previous { ball, from, number } => {
                let run = self.run();
                let far =
                    |event: &Event| ball.is_none() && from.time - event.time > LONGEST_FOLD * pace;
                let found = (run.journal.back_from(number))
                    .find(|(_, event)| self.is_shown(event, ball) || far(event));
                let earliest = (*run.journal.range().start()).min(number);
                match found {
                    Some((number, _)) => return self.seek_event(number),
                    None if earliest <= run.start.events && ball.is_none() => {
                        return self.begin(Move::Start);
                    }
                    None if earliest <= run.start.events => {
                        return self.give_up(from, ball, "earlier");
                    }
                    None => {}
                }
                // Reads the stretch between two checkpoints that comes before the journal.
                let run = self.run_mut();
                run.approach(earliest - 1, f64::MAX)?;
                while run.playhead.events() < earliest && run.advance(from.time)?.is_some() {}
                self.goal = Some(Goal::Previous { ball, from, number: earliest });
            }
        }
        Ok(())
    }

    fn play(&mut self, time: f64, by: Instant) -> Result<(), Error> {
        let run = self.run_mut();
        let (began, known) = (run.playhead.time(), run.overview.failure.is_some());
        let event = run.advance(time.max(began))?;
        let (run, breaks) = (&self.history.version().run, &self.wants.breaks);
        let now = run.playhead.time();
        // Unless the scout has been there first, a failure comes to light a little after the fact.
        let met = |time: f64| breaks.audit && time <= now && (began < time || !known);
        if let Some(failure) = run.overview.failure.as_ref().filter(|failure| met(failure.time)) {
            let (reason, time) =
                (format!("The audit failed: {}.", failure.check.name()), failure.time);
            self.news.push(News::Halted(Some(reason)));
            return self.seek_time(time);
        }
        match event {
            Some(event) => {
                let ours =
                    breaks.ball && self.selected.is_some() && self.is_shown(&event, self.selected);
                if ours || breaks.kinds.contains(&event.kind) {
                    let reason = format!("Stopped at event {}.", run.playhead.events());
                    self.news.push(News::Halted(Some(reason)));
                } else {
                    self.goal = Some(Goal::Play(time, by));
                }
            }
            None if run.end() == Some(now)
                || run.last_instant().is_some_and(|last| now >= last) =>
            {
                self.news.push(News::Halted(None));
            }
            None => {}
        }
        Ok(())
    }
}
