//! Saving and exporting. A recording or a picture is made in slices of time, and can be given up.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use web_time::Instant;

use super::files::{Home, Subject, name_of};

use super::{News, Session};
use crate::engine::{Limits, Simulation, Stop};
use crate::inspector::platform::Output;
use crate::model::{Error, World, named};
use crate::record::{Detail, Recorder, Recording};
use crate::render::job::Job;
use crate::render::reel::Reel;
use crate::render::{Format, Picture};
use crate::scenario::Scenario;
use crate::scenario::words::printable;

named! {
    /// What a run can be saved as.
    Kind {
        Scenario = "scenario",
        Map = "map",
        Game = "game",
        Recording = "recording",
        Png = "picture",
        Svg = "picture in SVG",
        Gif = "GIF",
        Html = "player page",
    }
}

impl Kind {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Scenario => "toml",
            Self::Map => "txt",
            Self::Game => "game",
            Self::Recording => "carom",
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
            Self::Html => "html",
        }
    }

    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.iter().copied().find(|kind| extension.eq_ignore_ascii_case(kind.extension()))
    }

    /// Its format, if it is a picture.
    pub fn format(self) -> Option<Format> {
        Format::from_name(self.extension())
    }
}

/// A file that is being made.
pub struct Task {
    path: PathBuf,
    work: Work,
}

enum Work {
    Picture(Box<Job<'static>>, Output),
    Recording { sim: Box<Simulation>, recorder: Box<Recorder<Output>>, limits: Limits, end: f64 },
}

impl Task {
    pub fn progress(&self) -> f32 {
        match &self.work {
            Work::Picture(job, _) => job.progress(),
            Work::Recording { sim, end, .. } => (sim.time() / end.max(f64::MIN_POSITIVE)) as f32,
        }
    }

    /// Works until the deadline. Gives itself back unless the file is then in its place.
    fn advance(mut self, deadline: Instant) -> Result<Option<Self>, Error> {
        match &mut self.work {
            Work::Picture(job, out) => loop {
                if let Some(bytes) = job.step()? {
                    out.write_all(&bytes).map_err(unwritten(&self.path))?;
                    break;
                } else if Instant::now() >= deadline {
                    return Ok(Some(self));
                }
            },
            Work::Recording { sim, recorder, limits, .. } => {
                let mut written = Ok(());
                let stop = sim.run_with(*limits, |sim, event| {
                    written = recorder.observe(sim, event);
                    if written.is_ok() && Instant::now() < deadline {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                })?;
                written?;
                if stop == Stop::Interrupted {
                    return Ok(Some(self));
                }
            }
        }
        let out = match self.work {
            Work::Picture(_, out) => out,
            Work::Recording { sim, recorder, limits, .. } => {
                recorder.finish(&sim, if limits.past_end { Stop::Rest } else { Stop::Time })?
            }
        };
        out.publish().map(|()| None).map_err(unwritten(&self.path))
    }
}

fn unwritten(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::Io(format!("cannot write {}: {error}", printable(&path.to_string_lossy())))
}

/// A scenario as a map, and whether that is all that there is to it.
fn as_map(scenario: &Scenario) -> Result<(String, bool), Error> {
    let refusal = "Only a scene that began as a map can be saved as one, because a map has its own \
                   gravity, balls and units. Save this as a scenario, or choose File, New map.";
    let text = scenario.to_map().map_err(|_| Error::Refused(refusal.into()))?;
    let essence = |world: &World| {
        let balls: Vec<_> =
            world.balls.iter().map(|b| (b.radius, b.mass, b.charge, b.pinned)).collect();
        let shapes =
            world.obstacles.edges.iter().map(|edge| &world.obstacles()[edge.obstacle as usize]);
        let edges: Vec<_> =
            shapes.map(|s| (s.radius, s.restitution, s.friction, s.motion)).collect();
        let laws = (world.field.map(|f| (f.uniform, f.has_pair_forces())), world.physics.clone());
        (balls, edges, laws, world.table.clone(), world.sandbox.clone(), world.commands.clone())
    };
    let is_whole = essence(Scenario::from_map(&text)?.world()) == essence(scenario.world());
    Ok((text, is_whole))
}

impl Session {
    /// The kind of file that keeps all of the present version.
    pub(super) fn usual_kind(&self) -> Kind {
        match &self.version().subject {
            Subject::Design(design) if design.window().is_some() => Kind::Map,
            Subject::Design(_) => Kind::Scenario,
            Subject::Game(_) => Kind::Game,
            Subject::Recording => Kind::Recording,
        }
    }

    /// The present version's file, if saving can write to that without asking.
    pub(super) fn home(&self) -> Option<&Home> {
        self.home.as_ref().filter(|(_, line)| *line == self.version().line).map(|(home, _)| home)
    }

    /// The old file is replaced only by a whole new one.
    pub(super) fn save(&mut self, path: PathBuf, kind: Kind) -> Result<(), Error> {
        if self.task.is_some() {
            return Err(Error::Refused(
                "another file is still being made; wait for it, or cancel it".into(),
            ));
        }
        let (mut out, failed) =
            (Output::create(&path).map_err(unwritten(&path))?, unwritten(&path));
        let (subject, mut is_whole) = (&self.version().subject, true);
        match (kind, subject, &self.run().tape) {
            (Kind::Scenario, ..) => {
                is_whole = !matches!(subject, Subject::Game(_));
                out.write_all(self.design()?.text_for(path.parent())?.as_bytes())
                    .map_err(&failed)?;
            }
            (Kind::Map, ..) => {
                let text;
                (text, is_whole) = as_map(self.design()?.scenario())?;
                out.write_all(text.as_bytes()).map_err(&failed)?;
            }
            (Kind::Game, Subject::Game(contest), _) => {
                out.write_all(contest.to_json().as_bytes()).map_err(&failed)?
            }
            (Kind::Game, ..) => {
                return Err(Error::Refused(
                    "no game is being played; save this as a scenario".into(),
                ));
            }
            (Kind::Recording, Subject::Game(contest), _) => out = contest.game.record(out)?,
            (Kind::Recording, _, Some(tape)) => tape.copy_to(&mut out).map_err(&failed)?,
            (Kind::Recording | Kind::Png | Kind::Svg | Kind::Gif | Kind::Html, ..) => {
                let work = match kind.format() {
                    Some(format) => Work::Picture(self.picture(format)?.into(), out),
                    None => self.recording(out)?,
                };
                self.task = Some(Task { path: path.clone(), work });
                return Ok(());
            }
        }
        out.publish().map_err(&failed)?;
        let shown = printable(&path.to_string_lossy());
        self.news.push(match kind {
            Kind::Map if !is_whole => News::Notice(format!(
                "Saved {shown}, but a map holds only shapes, and balls' places, velocities and colours. Save a scenario to keep the rest."
            )),
            Kind::Scenario if !is_whole => News::Notice(format!("Saved the position as {shown}. Save a game to keep its score and shots.")),
            Kind::Recording => News::Notice(format!("Saved {shown}")),
            _ => {
                self.name = name_of(&path);
                self.home = Some((Home::new(&path, kind), self.version().line));
                self.history.mark_saved();
                News::Saved(shown)
            }
        });
        Ok(())
    }

    /// From the start, to the end if that has been seen, and otherwise as far as has been.
    fn recording(&self, out: Output) -> Result<Work, Error> {
        let run = self.run();
        let end = run.known_end();
        let rests = run.overview.rest.is_some_and(|rest| Some(rest) == run.end());
        let limits =
            if rests { Limits::default().past_end() } else { Limits::default().until(end) };
        let sim = Simulation::new(&run.scenario());
        let detail = if run.journal.crowd { Detail::Checkpoints } else { Detail::Full };
        let recorder = Recorder::with_detail(&sim, out, detail)?.into();
        Ok(Work::Recording { sim: sim.into(), recorder, limits, end })
    }

    /// A still picture shows the run up to the playhead, unless that is at the start.
    fn picture(&self, format: Format) -> Result<Job<'static>, Error> {
        /// About how many segments one step of the job starts.
        const STEP: u64 = 5000;
        let (run, now) = (self.run(), self.run().playhead.time());
        let reel = match (&self.version().subject, &run.tape) {
            (Subject::Game(contest), _) => Reel::live(contest.last_shot_struck()?),
            (_, None) => Reel::live(Simulation::new(&run.scenario())),
            (_, Some(tape)) => {
                let mut bytes = Vec::new();
                tape.copy_to(&mut bytes).map_err(|error| Error::Io(error.to_string()))?;
                Reel::Recorded(Box::new(Box::new(Recording::from_bytes(bytes)?)))
            }
        };
        let at = if format.is_animated() || now == run.start.time { run.known_end() } else { now };
        let title =
            Some(self.description()).filter(|text| !text.is_empty()).unwrap_or(self.name.clone());
        let picture =
            Picture::new().title(title).at(at).coloring(self.wants.coloring).view(self.wants.view);
        let each = if run.playhead.world().ticking().is_some() {
            run.playhead.balls().len() as u64
        } else {
            2
        };
        Job::new(
            picture,
            reel,
            format,
            (run.overview.events.saturating_mul(each) / STEP).min(1_000_000) as u32,
        )
    }

    /// Goes on with any file that is being made, until the deadline.
    pub(super) fn toil(&mut self, deadline: Instant) {
        let Some(task) = self.task.take() else { return };
        let shown = printable(&task.path.to_string_lossy());
        match task.advance(deadline) {
            Ok(None) => self.news.push(News::Notice(format!("Saved {shown}"))),
            Ok(task) => self.task = task,
            Err(error) => self.news.push(News::Failed(error.to_string())),
        }
    }
}
