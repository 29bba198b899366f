//! Fitting a table to simulated tracks, whose constants and strokes are known.

use std::f64::consts::TAU;
use std::fmt::Write;

use carom::fit::{FittedShot, Tracks, fit};
use carom::shot::Noise;
use carom::{NewBall, Physics, Profile, Simulation, Strike, TablePreset, World};

use super::{assert_refused, table};

/// A slower cloth and deader cushions than the table that the fit starts from.
fn truth() -> Physics {
    let mut physics = TablePreset::American9ft.physics();
    (physics.mu_sliding, physics.mu_rolling, physics.mu_spinning) = (0.24, 0.0135, 0.0105);
    (physics.e_cushion, physics.mu_cushion, physics.e_ball) = (0.88, 0.18, 0.92);
    physics
}

/// A number from 0 to 1 that is spread evenly over the shots.
fn spread(shot: u32, step: f64) -> f64 {
    (0.3 + step * f64::from(shot)).fract()
}

/// Tracks at 50 Hz with 1 mm of noise, and their strokes. If `collide`, every second shot is aimed at the other ball.
fn tracks(shots: std::ops::Range<u32>, collide: bool) -> (String, Vec<Strike>) {
    let (mut text, mut strikes) = (String::from("shot,time,ball,x,y\n"), Vec::new());
    for shot in shots {
        let cue = [0.3 + 0.6 * spread(shot, 0.755), 0.2 + 0.9 * spread(shot, 0.570)];
        let other = [1.4 + 0.8 * spread(shot, 0.819), 0.2 + 0.9 * spread(shot, 0.671)];
        let line = libm::atan2(other[1] - cue[1], other[0] - cue[0]);
        let aim = if shot % 2 == 0 { line + 0.02 } else { TAU * spread(shot, 0.618) };
        let strike = Strike::new(1.0 + 1.5 * spread(shot, 0.414), aim)
            .with_offset(0.6 * spread(shot, 0.732) - 0.3, 0.6 * spread(shot, 0.236) - 0.3)
            .with_elevation(0.06 * spread(shot, 0.303));
        let mut builder = World::builder(Profile::Pool)
            .table(TablePreset::American9ft)
            .physics(truth())
            .ball(NewBall::at("cue", cue));
        if collide {
            builder = builder.ball(NewBall::at("1", other));
        }
        let command = carom::Command::Strike { ball: "cue".into(), strike };
        let mut sim = Simulation::new(&builder.command(0.107, command).build().unwrap());
        let jitter = Noise::new(1, shot.into()).with_offset(0.001, 0.001);
        for frame in 0..200 {
            sim.run_until(f64::from(frame) / 50.0).unwrap();
            for (k, ball) in (0..).zip(&sim.state().balls).filter(|(_, ball)| ball.state.in_play())
            {
                let error = jitter.disturb(Strike::new(0.0, 0.0), 2 * frame + k);
                let (x, y) = (ball.position.x + error.side, ball.position.y + error.top);
                writeln!(text, "{shot},{},{},{x:.5},{y:.5}", sim.time(), ball.id).unwrap();
            }
        }
        strikes.push(strike);
    }
    (text, strikes)
}

fn start() -> World {
    table("realistic", &[("cue", [0.5, 0.5])])
}

/// Fits these shots, and returns the worst share by which a constant is wrong.
fn worst_constant(shots: std::ops::Range<u32>) -> f64 {
    let (text, strikes) = tracks(shots, true);
    let fit = fit(&start(), &Tracks::from_csv(&text).unwrap(), None).unwrap();
    assert!(fit.median_error(true) < 0.0016 && (fit.noise - 0.001).abs() < 2e-4, "{fit:?}");
    for shot in &fit.shots {
        assert!(shot.ball == "cue" && (shot.time - 0.107).abs() < 0.005, "{shot:?}");
        assert!(shot.error < 0.002 && !shot.is_outlier, "{shot:?}");
    }
    // Different strokes can leave the same track: a harder one with more draw, if the ball soon drops or rolls.
    let is_close = |(shot, strike): &(&FittedShot, Strike)| {
        (shot.strike.speed / strike.speed - 1.0).abs() < 0.03
            && (shot.strike.top - strike.top).abs() < 0.05
    };
    let close = fit.shots.iter().zip(strikes).filter(is_close).count();
    println!("{close} strokes are close; the error held out is {:.5} m", fit.median_error(true));
    assert!(4 * close >= 3 * fit.shots.len());
    let written = format!(
        "table.preset = 'american-9ft'\nball = [{{ position = [1, 1] }}]\n{}",
        fit.to_toml()
    );
    let numbers = |own: &Physics| {
        [own.mu_sliding, own.mu_rolling, own.mu_spinning, own.e_cushion, own.mu_cushion, own.e_ball]
    };
    let found = numbers(World::from_toml(&written).unwrap().physics());
    found
        .iter()
        .zip(numbers(&truth()))
        .map(|(found, truth)| (found / truth - 1.0).abs())
        .fold(0.0, f64::max)
}

#[test]
fn known_constants_are_recovered_within_three_percent() {
    let worst = worst_constant(0..8);
    assert!(worst < 0.03, "{worst}");
}

#[test]
#[ignore = "it measures the figure in docs/fitting.md, and takes a minute"]
fn known_constants_are_recovered_from_many_sets_of_shots() {
    let worst: Vec<_> = (1..=20).map(|set| worst_constant(20 * set..20 * (set + 1))).collect();
    println!("the worst constant of each set: {worst:.4?}");
    assert!(worst.iter().all(|&worst| worst < 0.03));
}

/// The last of these meets a cushion within seven frames, too soon to show its heavy follow.
#[test]
fn a_stroke_is_found_although_the_ball_bounces_at_once() {
    let (text, strikes) = tracks(216..220, true);
    let fit = fit(&start(), &Tracks::from_csv(&text).unwrap(), None).unwrap();
    let shot = &fit.shots[3];
    assert!(shot.is_held_out && (shot.time - 0.107).abs() < 0.005, "{shot:?}");
    assert!((shot.strike.top - strikes[3].top).abs() < 0.05, "{shot:?}");
}

#[test]
fn a_constant_that_no_shot_depends_on_is_not_claimed() {
    let fit = fit(&start(), &Tracks::from_csv(&tracks(0..4, false).0).unwrap(), None).unwrap();
    assert_eq!(fit.physics.e_ball, start().physics().e_ball);
    assert!(
        fit.to_toml().contains("# e_ball is not determined")
            && fit.to_toml().contains("\nmu_rolling = 0.013")
    );
}

#[test]
fn spreadsheets_are_read_and_bad_tracks_are_named() {
    let plain = Tracks::from_csv("shot,time,ball,x,y\na,0.5,cue,1.5,0.25\na,1,cue,,\n");
    let saved = "\u{feff}Ball;X (cm);Y (cm);note;Time [ms];Shot\r\ncue;150,0;25;;500;a\r\n";
    let titled =
        "Club table, Monday\n\nshot,time,ball,\"x\",y\n  \na,0.5,cue,1.5,0.25\na,1,cue,NA,NA\n";
    for text in [saved, titled] {
        assert_eq!(Tracks::from_csv(text), plain);
    }
    assert_refused(
        Tracks::from_csv(&format!("{titled}a,2,cue,1,5,0,25")),
        "line 7: the header has 5",
    );
    let shots = |rows: &str| {
        let rows: String = (0..4).map(|shot| rows.replace('#', &shot.to_string())).collect();
        fit(&start(), &Tracks::from_csv(&format!("shot,time,ball,x,y\n{rows}"))?, None)
    };
    assert_refused(Tracks::from_csv("time,ball,x,y"), "no column `shot`");
    assert_refused(shots("#,0,cue,1,one\n"), "line 2: \"one\" is not a number");
    assert_refused(shots("0,#,cue,1,1\n"), "at least 4 shots");
    assert_refused(shots("#,0,cue,1,1\n#,0,cue,1,1\n"), "twice");
    assert_refused(shots("#,0,cue,1,1\n#,1,cue,1,1\n"), "no ball moves");
    assert_refused(shots("#,0,Cue,1,1\n#,1,cue,1,1\n#,2,cue,1,1\n"), "\"Cue\" is seen only once");
    assert_refused(shots("#,0,,1,1\n"), "line 2: `ball` is empty");
    assert_refused(shots("#,0,cue,1000,500\n"), "x (mm)");
}

#[cfg(feature = "cli")]
#[test]
fn the_command_writes_a_section_and_the_strokes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tracks.csv"), tracks(0..4, false).0).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_carom"));
    let output = command
        .args(["fit", "tracks.csv", "--strokes", "strokes.csv"])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"[physics]\nmu_sliding = 0.2"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("1 shots held out"));
    assert_eq!(
        std::fs::read_to_string(folder.path().join("strokes.csv")).unwrap().lines().count(),
        5
    );
}
