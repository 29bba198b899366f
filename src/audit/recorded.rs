//! Auditing a recording.

use super::{Auditor, Report};
use crate::model::Error;
use crate::record::Recording;

/// Audits the whole of a recording, from its start.
pub fn of_recording(recording: &mut Recording) -> Result<Report, Error> {
    recording.rewind()?;
    let world = recording.world()?;
    let mut auditor =
        Auditor::start(&world, recording.time(), recording.balls(), recording.segments())
            .driven(recording.drives(), recording.running())
            .after(recording.events(), recording.occupied(), recording.snapped());
    while let Some(event) = recording.step()? {
        let started =
            recording.started().map(|ball| (ball, recording.segments().of(ball as usize)));
        auditor.feed(
            &event,
            started,
            recording.balls(),
            (recording.command(), recording.supplies()),
        );
    }
    Ok(auditor.close(*recording.time_range().end(), recording.balls()))
}
