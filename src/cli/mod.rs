//! The command line: a thin front over the library, and no part of its stable interface.

mod bench;
mod convert;
mod export;
mod fit;
mod fuzz;
#[cfg(feature = "inspector")]
mod inspect;
mod interrupt;
mod json;
mod logs;
mod measure;
mod observer;
mod output;
mod play;
mod progress;
mod render;
mod replay;
mod run;
mod sinks;
mod source;
mod stream;
mod summary;
mod sweep;
mod xyz;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::engine::Limits;
use crate::model::{Error, World};
use crate::scenario::Scenario;
use crate::scenario::units::{self, Dimension};
use output::{note, print};
use source::load;

/// An event-driven, deterministic billiards and particle engine.
#[derive(Parser)]
#[command(name = "carom", version, after_help = "Try `carom run break`, or `carom list`.")]
struct Cli {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Simulate a scenario and print how it ends
    Run(run::Run),
    /// Show a recorded run at any instant, or verify it
    Replay(replay::Replay),
    /// Show where two recordings first differ
    Diff(replay::Diff),
    /// Write states at a fixed rate, as CSV or extended XYZ
    Export(export::Export),
    /// Watch, step through and edit a run in a window; `carom` alone does this for a break
    #[cfg(feature = "inspector")]
    Inspect(inspect::Inspect),
    /// Draw a run as a PNG or SVG diagram, an animated GIF or a player page
    Render(render::Render),
    /// Turn a map into a scenario file, or back
    Convert(convert::Convert),
    /// Try many strikes from one position, as CSV, a ranking or a map
    Sweep(Box<sweep::Sweep>),
    /// Have the built-in player play whole games, and print the results
    Play(play::Play),
    /// Find a table's constants and each stroke from tracked positions
    Fit(fit::Fit),
    /// List the built-in scenarios
    List,
    /// Time a scenario
    Bench(bench::Bench),
    /// Try the engine on nasty random worlds, and save any that fail
    Fuzz(fuzz::Fuzz),
    /// Print the JSON Schema of scenario files
    Schema,
    /// Print the licences of Carom, and of the font and the crates inside it
    Licenses,
}

/// What to simulate, and for how long.
#[derive(Args)]
struct Subject {
    /// A built-in name, or a .toml, .json, .xyz or map .txt file; `run` also resumes a .carom recording
    scenario: PathBuf,
    /// End at this time (such as 2.5 or "300 ms"), whatever the scenario says
    #[arg(long, value_name = "T", value_parser = seconds, allow_negative_numbers = true)]
    until: Option<f64>,
    /// The most threads for pair forces; results never depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Subject {
    fn end(&self, world: &World) -> Option<f64> {
        self.until.or(world.until())
    }

    fn limits(&self, world: &World) -> Limits {
        self.end(world).map_or_else(Limits::default, |end| Limits::default().until(end))
    }
}

/// Every core, or the number asked for. More than four to a core would only use up memory.
fn thread_count(asked: Option<NonZeroUsize>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    asked.map_or(cores, |threads| threads.get().min(4 * cores))
}

/// Reads a time from an argument.
fn seconds(text: &str) -> Result<f64, String> {
    match units::quantity(text, Dimension::TIME)? {
        time if time >= 0.0 => Ok(time.abs()),
        _ => Err("a time must be zero or more".into()),
    }
}

/// How a command ends, if not with an error. A later variant outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Success = 0,
    /// An audit, expectation, verification or comparison failed.
    Failed = 1,
    /// Stopped by a signal, by which the process then dies. The number is the shells' own for Ctrl-C.
    Interrupted = 130,
}

const LICENSES: [&str; 3] = [
    include_str!("../../LICENSE-MIT"),
    include_str!("../../LICENSE-APACHE"),
    include_str!("../../LICENSE-THIRD-PARTY"),
];

/// The exit status for bad input or usage.
const BAD_INPUT: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let done = |()| Status::Success;
    let status = match Cli::parse().action {
        Some(Action::Run(run)) => run.execute(),
        Some(Action::Replay(replay)) => replay.execute(),
        Some(Action::Diff(diff)) => diff.execute(),
        Some(Action::Export(export)) => export.execute(),
        Some(Action::Render(render)) => render.execute(),
        Some(Action::Convert(convert)) => convert.execute(),
        Some(Action::Sweep(sweep)) => sweep.execute(),
        Some(Action::Play(play)) => play.execute(),
        Some(Action::Fit(fit)) => fit.execute(),
        Some(Action::List) => list().map(done),
        Some(Action::Bench(bench)) => bench.execute(),
        Some(Action::Fuzz(fuzz)) => fuzz.execute(),
        Some(Action::Licenses) => print(LICENSES.join("\n").trim_end()).map(done),
        Some(Action::Schema) => print(Scenario::json_schema().trim_end()).map(done),
        #[cfg(feature = "inspector")]
        Some(Action::Inspect(inspect)) => inspect.execute(),
        #[cfg(feature = "inspector")]
        None => inspect::Inspect::default().execute(),
        #[cfg(not(feature = "inspector"))]
        None => print(<Cli as clap::CommandFactory>::command().render_help()).map(done),
    };
    let code = status.map_or_else(
        |error| {
            note(format_args!("error: {error}"));
            BAD_INPUT
        },
        |status| status as u8,
    );
    interrupt::pass_on();
    ExitCode::from(code)
}

fn list() -> Result<(), Error> {
    let width = Scenario::built_in().map(str::len).max().unwrap_or(0);
    Scenario::built_in().try_for_each(|name| {
        let scenario = Scenario::load(name)?;
        print(format_args!(
            "{name:width$}  {}",
            scenario.description().lines().next().unwrap_or("")
        ))
    })
}
