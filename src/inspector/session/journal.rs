//! The events and segments around the playhead, past and future.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use nalgebra::UnitQuaternion;

use super::cursor::Cursor;
use crate::math::ZERO;
use crate::model::{Event, Segment};

/// A world of more balls than this is a crowd: only some of its balls have tracks, and nothing is
/// simulated ahead of the playhead.
pub const CROWD: usize = 1000;

/// How many balls of a crowd have tails.
pub const SAMPLE: usize = 300;
/// Together these take about 80 MB.
const MOST_EVENTS: usize = 200_000;
const MOST_PIECES: usize = 300_000;

/// One segment of a ball's track.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Of the event that began it.
    pub number: u64,
    pub segment: Segment,
    /// How the ball was turned at the start.
    turned: UnitQuaternion<f64>,
}

impl Piece {
    /// How the ball is turned at `time`. The steps are counted from the start, so the answer depends on
    /// the time alone and not on how the playhead came there.
    pub fn turned_at(&self, time: f64) -> UnitQuaternion<f64> {
        const STEP: f64 = 0.02;
        const MOST_STEPS: u32 = 1000;
        let (segment, mut turned, mut from) = (&self.segment, self.turned, self.segment.start);
        for step in 1..=MOST_STEPS {
            let last = step == MOST_STEPS || segment.spin_rate == ZERO;
            let to = if last { time } else { time.min(from + STEP) };
            let angle = segment.spin_at(0.5 * (from + to)) * (to - from);
            (turned, from) = (UnitQuaternion::from_scaled_axis(angle) * turned, to);
            if to >= time {
                break;
            }
        }
        UnitQuaternion::new_normalize(*turned)
    }
}

/// An unbroken stretch of a run. When it is full, its oldest part goes.
#[derive(Clone)]
pub struct Journal {
    /// How many events came before the first.
    before: u64,
    events: VecDeque<Event>,
    tracks: BTreeMap<usize, VecDeque<Piece>>,
    pieces: usize,
    pub crowd: bool,
    /// What `watch` was last asked for.
    watched: (Option<usize>, bool),
}

impl Journal {
    /// An empty journal that begins where the cursor is.
    pub fn new(cursor: &Cursor) -> Self {
        let (before, crowd) = (cursor.events(), cursor.balls().len() > CROWD);
        let mut journal = Self {
            before,
            events: VecDeque::new(),
            tracks: BTreeMap::new(),
            pieces: 0,
            crowd,
            watched: (None, false),
        };
        if !crowd {
            (0..cursor.balls().len()).for_each(|ball| journal.add_piece(cursor, ball));
        }
        journal
    }

    /// The numbers of events that a cursor may have passed, if it is within the journal.
    pub fn range(&self) -> std::ops::RangeInclusive<u64> {
        self.before..=self.before + self.events.len() as u64
    }

    pub fn event(&self, number: u64) -> Option<&Event> {
        self.events.get(usize::try_from(number.checked_sub(self.before + 1)?).ok()?)
    }

    /// The event with this number and those before it, latest first.
    pub fn back_from(&self, number: u64) -> impl Iterator<Item = (u64, &Event)> {
        (0..=number).rev().map_while(|number| Some((number, self.event(number)?)))
    }

    /// The events after the one with this number.
    pub fn after(&self, number: u64) -> impl Iterator<Item = (u64, &Event)> {
        (number + 1..).map_while(|number| Some((number, self.event(number)?)))
    }

    /// How many events there have been by `time`, or the nearest number in the journal.
    pub fn number_at(&self, time: f64) -> u64 {
        self.before + self.events.partition_point(|event| event.time <= time) as u64
    }

    /// How many events came before the resolution that has this one.
    pub fn before_resolution(&self, number: u64) -> u64 {
        let previous = number.saturating_sub(1);
        previous - self.back_from(previous).take_while(|(_, e)| e.remaining > 0).count() as u64
    }

    /// A ball's track, and the place in it of the piece that it is on after so many `events`.
    pub fn track(&self, ball: usize, events: u64) -> Option<(&VecDeque<Piece>, usize)> {
        let track = self.tracks.get(&ball)?;
        Some((track, track.partition_point(|piece| piece.number <= events).checked_sub(1)?))
    }

    pub fn piece(&self, ball: usize, events: u64) -> Option<&Piece> {
        self.track(ball, events).map(|(track, place)| &track[place])
    }

    pub fn tracked(&self) -> impl ExactSizeIterator<Item = usize> {
        self.tracks.keys().copied()
    }

    /// In a crowd, keeps tracks from now on only of this `ball`, and if `sampled` of others that are evenly spaced in the list.
    pub fn watch(&mut self, cursor: &Cursor, ball: Option<usize>, sampled: bool) {
        if !self.crowd || self.watched == (ball, sampled) {
            return;
        }
        self.watched = (ball, sampled);
        let count = cursor.balls().len();
        let sample = (0..count).step_by(count.div_ceil(SAMPLE).max(1)).filter(|_| sampled);
        let mut old = std::mem::take(&mut self.tracks);
        self.tracks = sample
            .chain(ball)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|own| (own, old.remove(&own).unwrap_or_default()))
            .collect();
        self.pieces = self.tracks.values().map(VecDeque::len).sum();
        if cursor.events() == *self.range().end() {
            let new: Vec<_> = self.tracked().filter(|own| self.tracks[own].is_empty()).collect();
            new.into_iter().for_each(|own| self.add_piece(cursor, own));
        }
    }

    /// Sets how a ball is turned at the start of its track.
    pub fn turn(&mut self, ball: usize, turned: UnitQuaternion<f64>) {
        self.tracks
            .get_mut(&ball)
            .and_then(VecDeque::front_mut)
            .into_iter()
            .for_each(|first| first.turned = turned);
    }

    /// Takes the event that the cursor has just passed, if it is the next.
    pub fn add(&mut self, cursor: &Cursor, event: &Event) {
        if cursor.events() != self.range().end() + 1 {
            return;
        }
        self.events.push_back(*event);
        for ball in cursor.started().map(|ball| ball as usize) {
            if !self.crowd || self.tracks.contains_key(&ball) {
                self.add_piece(cursor, ball);
            }
        }
    }

    fn add_piece(&mut self, cursor: &Cursor, ball: usize) {
        let (track, segment) = (self.tracks.entry(ball).or_default(), cursor.segments().of(ball));
        // A racked ball's number faces roughly up, and no two are quite alike.
        let racked = || {
            let tilt = |k: usize| 0.12 * ((ball * k) % 7) as f64 - 0.36;
            UnitQuaternion::from_euler_angles(0.35 + 0.5 * tilt(3), tilt(5), tilt(2))
        };
        let turned = track.back().map_or_else(racked, |last| last.turned_at(segment.start));
        track.push_back(Piece { number: cursor.events(), segment, turned });
        self.pieces += 1;
    }

    pub fn is_full(&self) -> bool {
        self.events.len() > MOST_EVENTS || self.pieces > MOST_PIECES
    }

    /// If it is full, and mostly of what is past after so many `events`, forgets half of that.
    pub fn trim(&mut self, events: u64) {
        let past = events.saturating_sub(self.before) as usize;
        if !self.is_full() || 2 * past < self.events.len() {
            return;
        }
        self.events.drain(..past / 2);
        self.before += past as u64 / 2;
        for track in self.tracks.values_mut() {
            let old = track.partition_point(|piece| piece.number <= self.before);
            self.pieces -= track.drain(..old.saturating_sub(1)).count();
        }
    }

    /// Whether it is worth forgetting while it is not in use.
    pub fn is_large(&self) -> bool {
        self.events.len() + self.pieces > 20_000
    }

    /// A copy without what follows so many `events`.
    pub fn up_to(&self, events: u64) -> Self {
        let mut past = self.clone();
        past.events.truncate((events - self.before) as usize);
        past.tracks.values_mut().for_each(|track| track.retain(|piece| piece.number <= events));
        past.tracks.retain(|_, track| !track.is_empty());
        past.pieces = past.tracks.values().map(VecDeque::len).sum();
        past
    }
}
