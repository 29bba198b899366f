//! A simulation that Python drives, with its past.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::prelude::*;

use super::position::{Position, footprint};
use super::saving;
use super::shots::strike;
use super::tables::{Events, StateParts, state_parts};
use super::waiting::interruptibly;
use crate::engine::{Limits, Simulation, Stop};
use crate::math::Vec3;
use crate::measure::Reading;
use crate::model::{Ball, Command, Error, Event, Motion, Parameter};
use crate::record::{self, Detail, Recorder};
use crate::scenario::words::choose;
use crate::shot::{Halt, is_time_to_ask};

#[pyclass(module = "carom._native")]
pub struct Timeline {
    line: record::Timeline,
}

fn run(
    line: &mut record::Timeline,
    limits: Limits,
    halt: Halt,
    mut observe: impl FnMut(&Simulation, &Event) -> Result<(), Error>,
) -> Result<Stop, Error> {
    let mut observed = Ok(());
    let stop = line.run_with(limits, |sim, event| {
        observed = observe(sim, event);
        let over = observed.is_err() || is_time_to_ask(sim) && halt();
        if over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    observed.and(stop)
}

/// Goes forwards to just after so many events, and then on to `time`.
fn reach(
    line: &mut record::Timeline,
    (events, time): (u64, f64),
    halt: Halt,
    observe: impl FnMut(&Simulation, &Event) -> Result<(), Error>,
) -> Result<(), Error> {
    let stop = run(line, Limits::default().past_end().max_events(events), halt, observe)?;
    if stop == Stop::Events && time > line.simulation().time() {
        line.seek(time)?;
    }
    Ok(())
}

impl Timeline {
    fn sim(&self) -> &Simulation {
        self.line.simulation()
    }

    /// Simulates from the present to the point `end`, into a recording.
    fn write<W: Write>(
        &self,
        out: W,
        detail: Detail,
        (end, stop): ((u64, f64), &str),
        halt: Halt,
    ) -> Result<W, Error> {
        let stop = choose("stop", stop, &[Stop::Rest, Stop::Time, Stop::Events], Stop::name);
        let stop = stop.map_err(Error::Refused)?;
        let mut past = self.line.clone();
        let mut recorder = Recorder::with_detail(past.simulation(), out, detail)?;
        reach(&mut past, end, halt, |sim, event| recorder.observe(sim, event))?;
        let whole = past.simulation().events() == end.0;
        recorder.finish(past.simulation(), if whole { stop } else { Stop::Interrupted })
    }

    /// A ball like the world's first, but for its own radius and mass. Each comes after a flag that is
    /// zero if it is not given.
    fn new_ball(&self, id: String, own: &[[f64; 2]]) -> Result<Ball, Error> {
        let world = self.sim().world();
        let usual = |own: Option<&[f64; 2]>, of: fn(&Ball) -> f64| {
            let value = own.and_then(|&[given, value]| (given != 0.0).then_some(value));
            let missing = || Error::Refused("give the first ball a radius and a mass".into());
            value.or(world.balls().first().map(of)).ok_or_else(missing)
        };
        let (radius, mass) = (usual(own.first(), |b| b.radius)?, usual(own.get(1), |b| b.mass)?);
        Ok(Ball::new(id, radius, mass, world.physics.clone()))
    }

    fn command(&self, kind: &str, ball: Option<String>, numbers: &[f64]) -> Result<Command, Error> {
        let vectors: Vec<Vec3> =
            numbers.as_chunks().0.iter().map(|&v: &[f64; 3]| v.into()).collect();
        Ok(match (kind, ball, &vectors[..]) {
            ("strike", Some(ball), _) if numbers.len() == 9 => {
                Command::Strike { ball, strike: strike(numbers.as_chunks().0[0]) }
            }
            ("set_velocity", Some(ball), &[velocity, spin]) => {
                Command::SetVelocity { ball, velocity, spin }
            }
            ("move", Some(ball), &[position]) => Command::Move { ball, position },
            ("move_wall", Some(wall), &[velocity, amplitude]) if numbers.len() == 8 => {
                Command::MoveWall {
                    wall,
                    motion: crate::WallMotion {
                        velocity,
                        amplitude,
                        frequency: numbers[6],
                        phase: numbers[7],
                    },
                }
            }
            ("remove", Some(ball), []) => Command::Remove { ball },
            ("add", Some(id), &[position, velocity, spin, ..]) => Command::Add {
                ball: self.new_ball(id, numbers[9..].as_chunks().0)?,
                motion: Motion { position, velocity, spin },
            },
            (kind, ball, _) => match (kind.strip_prefix("set "), numbers) {
                (Some(name), &[value]) => {
                    let parameter = choose("parameter", name, Parameter::ALL, Parameter::name);
                    Command::Set { ball, parameter: parameter.map_err(Error::Refused)?, value }
                }
                _ => return Err(Error::Refused(format!("{kind} needs a ball's id"))),
            },
        })
    }
}

#[pymethods]
impl Timeline {
    #[new]
    fn new(py: Python, origin: &Position) -> Self {
        let line = py.detach(|| record::Timeline::new(origin.0.clone()));
        Self { line }
    }

    fn copy(&self) -> Self {
        Self { line: self.line.clone() }
    }

    fn __sizeof__(&self) -> usize {
        footprint(self.sim()) + self.line.memory()
    }

    /// The number of events so far, and the time.
    fn point(&self) -> (u64, f64) {
        (self.sim().events(), self.sim().time())
    }

    fn present(&self) -> Position {
        Position(self.sim().clone())
    }

    fn state(&self) -> Result<StateParts, Error> {
        state_parts(&self.sim().state(), self.sim().balls())
    }

    fn at_rest(&self) -> bool {
        self.sim().at_rest()
    }

    /// The names of the measurements, and their values now.
    fn measure(&self, py: Python) -> (Vec<String>, Vec<f64>) {
        let world = self.sim().world();
        (Reading::columns(world), py.detach(|| Reading::of(self.sim()).row(world)))
    }

    fn drift(&self, py: Python) -> Option<f64> {
        py.detach(|| self.sim().drift())
    }

    fn warnings(&self, py: Python) -> Vec<String> {
        let slowed = self.sim().slowed().map(String::from);
        py.detach(|| self.sim().warnings()).into_iter().chain(slowed).collect()
    }

    fn step(&mut self, py: Python) -> PyResult<Events> {
        let mut rows = Events::default();
        py.detach(|| self.line.step())?.iter().for_each(|event| rows.add(event));
        Ok(rows)
    }

    fn run(
        &mut self,
        py: Python,
        until: Option<f64>,
        max_events: Option<u64>,
        threads: usize,
    ) -> PyResult<&'static str> {
        let limits =
            Limits { until: until.or(self.sim().end_ahead()), max_events, past_end: false };
        // The threads end with the run, so that the child of a later fork does not wait for them.
        self.line.set_threads(threads);
        let stop = interruptibly(py, |halt| run(&mut self.line, limits, halt, |_, _| Ok(())));
        self.line.set_threads(1);
        stop.map(Stop::name)
    }

    fn seek(&mut self, py: Python, time: f64) -> PyResult<()> {
        interruptibly(py, |halt| match time >= self.sim().time() {
            true => {
                run(&mut self.line, Limits::default().until(time), halt, |_, _| Ok(())).map(drop)
            }
            false => self.line.seek(time),
        })
    }

    /// Goes to a point that this timeline, or one with the same commands, has been at.
    fn go(&mut self, py: Python, point: (u64, f64)) -> PyResult<()> {
        interruptibly(py, |halt| {
            if point < self.point() {
                self.line.seek_event(point.0)?;
            }
            reach(&mut self.line, point, halt, |_, _| Ok(()))
        })
    }

    /// Returns the point just before the command.
    fn apply(
        &mut self,
        kind: &str,
        ball: Option<String>,
        numbers: Vec<f64>,
    ) -> PyResult<(u64, f64)> {
        let command = self.command(kind, ball, &numbers)?;
        // A recording may leave no event out.
        while self.sim().undelivered() > 0 {
            self.line.step()?;
        }
        let before = self.point();
        self.line.apply(command)?;
        Ok(before)
    }

    /// Notes a command that was once applied at a point still to come, and after any other.
    fn foresee(
        &mut self,
        point: (u64, f64),
        kind: &str,
        ball: Option<String>,
        numbers: Vec<f64>,
    ) -> PyResult<()> {
        let command = self.command(kind, ball, &numbers)?;
        self.line.foresee(point.0, point.1, command);
        Ok(())
    }

    /// The run from the present to the point `end`, as a recording of checkpoints.
    fn outline(&self, py: Python, end: (u64, f64), stop: &str) -> PyResult<Vec<u8>> {
        interruptibly(py, |halt| self.write(Vec::new(), Detail::Checkpoints, (end, stop), halt))
    }

    fn record(
        &self,
        py: Python,
        path: PathBuf,
        full: bool,
        end: (u64, f64),
        stop: &str,
    ) -> PyResult<()> {
        let detail = if full { Detail::Full } else { Detail::Checkpoints };
        saving::replace(py, &path, |file| {
            interruptibly(py, |halt| self.write(file, detail, (end, stop), halt).map(drop))
        })
    }
}
