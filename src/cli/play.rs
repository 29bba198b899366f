//! `carom play`: games between two built-in players.

use std::io::Write;
use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Serialize;

use super::output::{finished, note, print, print_with};
use super::progress::Bar;
use super::stream::Outputs;
use super::{Status, interrupt, json, thread_count};
use crate::game::{Discipline, Game, Player};
use crate::model::Error;
use crate::scenario::units::{self, Dimension};
use crate::scenario::words::choose;
use crate::shot::{Halt, Noise, in_order};

#[derive(Args)]
pub struct Play {
    /// 8-ball, 9-ball, 10-ball, snooker or three-cushion
    #[arg(value_parser = Discipline::named)]
    game: Discipline,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "1")]
    games: NonZeroU32,
    /// Picks the first game's rack and errors; each later game takes the next seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Standard deviations of both players' errors, such as aim=0.125deg,speed=2% [default: none]
    #[arg(long, value_name = "NAME=SD,...", value_parser = noise)]
    noise: Option<Noise>,
    /// How many shots a player tries for one decision
    #[arg(long, value_name = "SHOTS", default_value_t = Player::USUAL_EFFORT)]
    effort: u32,
    /// Who player 1 is
    #[arg(long, value_enum, default_value_t = Opponent::Same)]
    opponent: Opponent,
    /// Let player 1 break every second game
    #[arg(long)]
    alternate: bool,
    /// The most threads; results never depend on it [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Check every shot with the auditor, and fail if it finds a fault
    #[arg(long)]
    audit: bool,
    /// Write the first game as a recording
    #[arg(long, value_name = "F.carom")]
    record: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Opponent {
    /// The same as player 0
    Same,
    /// One who takes the easiest pot, and plays neither position nor safety
    Easiest,
}

/// How one game ended.
#[derive(Serialize)]
struct Row {
    winner: usize,
    shots: u32,
    visits: u32,
    fouls: u32,
    /// Only in a game that is played for points.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<[i32; 2]>,
}

#[derive(Serialize)]
struct Results<'a> {
    games: &'a [Row],
}

/// Reads a player's errors. A speed is in m/s, or with `%` a share of the stroke's.
fn noise(text: &str) -> Result<Noise, String> {
    type Setter = fn(Noise, f64) -> Noise;
    const ERRORS: [(&str, Dimension, Setter); 5] = [
        ("speed", Dimension::SPEED, Noise::with_speed),
        ("aim", Dimension::ANGLE, Noise::with_aim),
        ("elevation", Dimension::ANGLE, Noise::with_elevation),
        ("side", Dimension::PURE, |noise, side| noise.with_offset(side, noise.top)),
        ("top", Dimension::PURE, |noise, top| noise.with_offset(noise.side, top)),
    ];
    let (mut noise, mut given) = (Noise::new(1, 0), Vec::new());
    for entry in text.split(',') {
        let (name, value) =
            entry.split_once('=').ok_or("write NAME=SD, such as aim=0.125deg,speed=2%")?;
        let (name, dimension, set) =
            choose("part of a stroke", name.trim(), &ERRORS, |error| error.0)?;
        if given.contains(&name) {
            return Err(format!("{name} is given twice"));
        }
        given.push(name);
        noise = match name {
            "speed" if value.trim_end().ends_with('%') => {
                noise.with_relative_speed(units::quantity(value, Dimension::PURE)?)
            }
            _ => set(noise, units::quantity(value, dimension)?),
        };
    }
    noise.check().map(|()| noise).map_err(|error| error.to_string())
}

impl Play {
    pub fn execute(&self) -> Result<Status, Error> {
        let mut outputs = Outputs::beside(Path::new(""), None);
        outputs.streaming = true;
        let recording = self.record.as_deref().map(|path| outputs.open(path)).transpose()?;
        interrupt::listen();

        let count = self.games.get() as usize;
        let (mut rows, mut first, mut status) = (Vec::new(), None, Status::Success);
        let mut bar = Bar::new();
        let played = in_order(
            thread_count(self.threads).min(count),
            count,
            |number, halt| self.play(number, halt),
            &mut interrupt::pressed,
            |number, (game, row, fault): (Game, Row, Option<String>)| {
                if let Some(fault) = fault {
                    note(format_args!("game {number} fails the audit:\n{fault}"));
                    status = Status::Failed;
                }
                first.get_or_insert(game);
                rows.push(row);
                bar.show(Some(rows.len() as f64 / count as f64), || {
                    format!("{} games", rows.len())
                });
                ControlFlow::Continue(())
            },
        );
        drop(bar);
        if interrupt::pressed() {
            status = Status::Interrupted;
        } else {
            played?;
        }

        if let (Some(out), Some(game)) = (recording, first) {
            finished(game.record(out)?.flush())?;
        }
        if self.json {
            print_with(|out| json::write_line(out, &Results { games: &rows }))?;
        } else {
            print_table(&rows)?;
        }
        Ok(status)
    }

    /// Plays the game with this number. With it come its row, and the auditor's report if that is bad.
    fn play(&self, number: usize, halt: Halt) -> Result<(Game, Row, Option<String>), Error> {
        let seed = self.seed.wrapping_add(number as u64);
        let mut game = Game::new(self.game.name(), seed)?;
        if self.alternate {
            let mut situation = game.situation().clone();
            situation.player = number % 2;
            game.arrange(situation)?;
        }
        let noise = Noise { seed, ..self.noise.unwrap_or(Noise::new(1, 0)) };
        let opponent = match self.opponent {
            Opponent::Same => Player::default(),
            Opponent::Easiest => Player::easiest_pot(),
        };
        let players =
            [Player::default(), opponent].map(|own| own.with_effort(self.effort).with_noise(noise));
        let failed =
            |error: Error| Error::Refused(format!("game {number}, of seed {seed}: {error}"));
        while !halt() && Player::take_turn(&players, &mut game).map_err(failed)? {}

        let end = game.situation();
        let winner = end.winner.ok_or_else(|| Error::Refused("interrupted".into()))?;
        let score = matches!(self.game, Discipline::Snooker | Discipline::ThreeCushion)
            .then_some(end.score);
        let row = Row { winner, shots: end.shots, visits: end.visits, fouls: end.fouls, score };
        let report = self.audit.then(|| game.audit()).transpose().map_err(failed)?;
        Ok((game, row, report.filter(|report| !report.passed()).map(|report| report.to_string())))
    }
}

fn print_table(rows: &[Row]) -> Result<(), Error> {
    let has_score = rows.first().is_some_and(|row| row.score.is_some());
    print(format_args!(
        "game  winner  shots  visits  fouls{}",
        if has_score { "  score" } else { "" }
    ))?;
    for (number, Row { winner, shots, visits, fouls, score }) in rows.iter().enumerate() {
        let score = score.map_or(String::new(), |[first, second]| format!("  {first}-{second}"));
        print(format_args!("{number:4}  {winner:6}  {shots:5}  {visits:6}  {fouls:5}{score}"))?;
    }
    let wins = rows.iter().filter(|row| row.winner == 0).count();
    print(format_args!("Player 0 won {wins}, and player 1 won {}.", rows.len() - wins))
}
