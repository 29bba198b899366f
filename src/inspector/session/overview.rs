//! What is known of a whole run, in bounded space: event marks, energy, momentum and the audit.

use super::cursor::Cursor;
use crate::audit::{Auditor, Census, Finding};

use crate::measure::Measurement;
use crate::model::{Event, EventKind, Partner};

const MOST_SAMPLES: usize = 800;
const MOST_MARKS: usize = 3000;

/// The totals of the balls in play. `snapped` lists bonds, each after the number of the event at which it snapped.
pub fn sample(cursor: &Cursor, snapped: &[(u64, u32)]) -> Measurement {
    let mut census = Census::new(cursor.world(), cursor.balls(), cursor.segments());
    let past = snapped.iter().filter(|(number, _)| *number <= cursor.events());
    census.snapped.extend(past.map(|(_, bond)| bond));
    Measurement::at(&census, cursor.time())
}

/// Whether events of this kind come in floods, and are left out unless asked for.
pub fn is_routine(kind: EventKind) -> bool {
    matches!(kind, EventKind::Held | EventKind::Tick | EventKind::Wrap)
}

#[derive(Clone, Default)]
pub struct Overview {
    /// How far any cursor has been.
    pub events: u64,
    pub time: f64,
    /// When all came to rest.
    pub rest: Option<f64>,
    /// The latest event so far.
    last: Option<Event>,
    pub marks: Vec<(f64, EventKind)>,
    /// Marks are at least this far apart.
    spacing: f64,
    pub samples: Vec<Measurement>,
    interval: f64,
    /// The bonds that snapped, each after the number of its event.
    pub snapped: Vec<(u64, u32)>,
    auditor: Option<Auditor>,
    /// When the audit began, if it is running.
    pub audited_from: Option<f64>,
    /// The first thing that the audit found.
    pub failure: Option<Finding>,
    /// The energy that the audit cannot account for, as a share of the greatest that the balls have had.
    pub unexplained: Option<f64>,
}

impl Overview {
    /// Begins where the cursor is, with samples `interval` apart at first.
    pub fn new(cursor: &Cursor, interval: f64) -> Self {
        // A recording can begin in the middle of a run.
        let snapped = cursor.recording().into_iter().flat_map(|tape| tape.snapped());
        let snapped: Vec<_> = snapped.map(|&bond| (0, bond)).collect();
        let (events, time, samples) =
            (cursor.events(), cursor.time(), vec![sample(cursor, &snapped)]);
        Self { events, time, samples, interval, snapped, ..Self::default() }
    }

    /// A copy that knows nothing later than the cursor.
    pub fn up_to(&self, cursor: &Cursor) -> Self {
        let (events, time) = (cursor.events(), cursor.time());
        let mut past = Self { events, time, rest: None, last: None, ..self.clone() };
        past.marks.retain(|(at, _)| *at <= time);
        past.samples.retain(|sample| sample.time <= time);
        past.snapped.retain(|(number, _)| *number <= events);
        past.failure.take_if(|failure| failure.time > time);
        (past.auditor, past.audited_from) = (None, None);
        past
    }

    /// Begins to audit, if the cursor is as far as any has been and between two resolutions.
    pub fn audit(&mut self, cursor: &Cursor) {
        let between = self.last.is_none_or(|event| event.remaining == 0);
        if self.auditor.is_none() && cursor.events() == self.events && between {
            (self.auditor, self.audited_from) = (Some(cursor.auditor()), Some(cursor.time()));
        }
    }

    pub fn next_sample(&self) -> f64 {
        let last = self.samples.last().map_or(self.time, |sample| sample.time);
        if self.rest.is_some() { f64::INFINITY } else { (last + self.interval).max(last.next_up()) }
    }

    /// Takes the event that the cursor has just passed, if it is news.
    pub fn add(&mut self, cursor: &Cursor, event: &Event) {
        if cursor.events() <= self.events {
            return;
        }
        if cursor.events() > self.events + 1 {
            (self.auditor, self.audited_from) = (None, None);
        }
        (self.events, self.time, self.last) = (cursor.events(), event.time, Some(*event));
        if let Some(auditor) = &mut self.auditor {
            let started = cursor.started().map(|ball| (ball, cursor.segments().of(ball as usize)));
            auditor.feed(event, started, cursor.balls(), (cursor.command(), cursor.supplies()));
        }
        if let Some(Partner::Bond(bond)) = event.partner {
            self.snapped.push((self.events, bond));
        }
        let crowded = self.marks.last().is_some_and(|(time, _)| event.time - time < self.spacing);
        if is_routine(event.kind) || crowded {
            return;
        }
        self.marks.push((event.time, event.kind));
        if self.marks.len() > MOST_MARKS {
            let spacing = 2.0 * (event.time - self.marks[0].0) / MOST_MARKS as f64;
            self.spacing = spacing.max(f64::MIN_POSITIVE);
            self.marks.dedup_by(|later, kept| later.0 - kept.0 < self.spacing);
        }
    }

    /// Notes that the cursor has passed every event up to its time.
    pub fn reach(&mut self, cursor: &Cursor) {
        if cursor.time() < self.time || self.rest.is_some() {
            return;
        }
        self.time = cursor.time();
        let rests = cursor.simulation().is_some_and(|sim| sim.at_rest());
        let ends = cursor.recording().is_some_and(|tape| self.time >= *tape.time_range().end());
        let fresh = self.samples.last().is_none_or(|last| last.time < self.time);
        if !(rests || (ends && fresh) || self.time >= self.next_sample()) {
            return;
        }
        if rests {
            // The last ball to be potted is still to be seen dropping.
            let drop =
                |event: Event| if event.kind == EventKind::Pocket { super::DROP } else { 0.0 };
            self.rest = Some(self.last.map_or(0.0, |event| event.time + drop(event)));
        }
        self.samples.push(sample(cursor, &self.snapped));
        if self.samples.len() > MOST_SAMPLES {
            self.samples = self.samples.iter().step_by(2).copied().collect();
            self.interval *= 2.0;
        }
        if let Some(auditor) = self.auditor.as_ref().filter(|_| self.failure.is_none()) {
            let report = auditor.clone().close(self.time, cursor.balls());
            let most = self
                .samples
                .iter()
                .map(|own| own.kinetic + own.spin)
                .fold(f64::MIN_POSITIVE, f64::max);
            self.unexplained = Some(report.ledger.unexplained() / most);
            self.failure = report.failures().min_by(|a, b| a.time.total_cmp(&b.time)).cloned();
        }
    }
}
