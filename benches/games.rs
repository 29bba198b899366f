//! The speed of aiming, of batches over positions and of the player, on one thread; and the player's strength.
//!
//! `cargo bench --no-default-features --features threads --bench games [-- speed | runouts RACKS]`

use std::num::NonZeroUsize;
use std::time::Instant;

use carom::game::{Game, Player};
use carom::shot::{Noise, Route, Shooter};
use carom::{Error, Strike};

const SHOTS: usize = 10_000;

fn main() -> Result<(), Error> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| words.first().is_none_or(|word| word == part);
    if wants("speed") {
        aiming()?;
        positions()?;
        decisions()?;
    }
    if wants("runouts") {
        runouts(words.get(1).and_then(|count| count.parse().ok()).unwrap_or(200))?;
    }
    Ok(())
}

/// The least of five times, in seconds.
fn timed<T>(mut work: impl FnMut() -> Result<T, Error>) -> Result<f64, Error> {
    (0..5).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        std::hint::black_box(work()?);
        Ok(least.min(start.elapsed().as_secs_f64()))
    })
}

/// A game of 9-ball, just after its break.
fn broken(seed: u64) -> Result<Game, Error> {
    let mut game = Game::new("9-ball", seed)?;
    Player::default().play(&mut game)?;
    Ok(game)
}

fn shooter(seed: u64) -> Result<Option<Shooter>, Error> {
    Ok(broken(seed)?.shooter().ok().map(|shooter| shooter.with_threads(NonZeroUsize::MIN)))
}

fn aiming() -> Result<(), Error> {
    let shooters: Vec<_> = (0..40).map(shooter).collect::<Result<_, _>>()?;
    for route in [Route::Direct, Route::Bank(0), Route::Kick(0), Route::Combination(0)] {
        let (mut seconds, mut tried, mut found) = (0.0, 0, 0);
        for shooter in shooters.iter().flatten() {
            let candidates = shooter.candidates()?.into_iter();
            let aims: Vec<_> = (candidates
                .filter(|own| own.route.name() == route.name() && own.speed < 5.0))
            .map(|own| (own, Strike::new(1.2 * own.speed, 0.0)))
            .collect();
            seconds += timed(|| shooter.aim_batch(&aims))?;
            tried += aims.len();
            found += shooter.aim_batch(&aims)?.iter().flatten().count();
        }
        let (name, each) = (route.name(), 1e6 * seconds / tried as f64);
        println!("aim, {name}: {each:.0} µs; {found} of {tried} are found");
    }
    Ok(())
}

/// Both batches play the very same shots, so the difference is the cost of starting from a list of places.
fn positions() -> Result<(), Error> {
    let Some(shooter) = shooter(1)? else { return Ok(()) };
    let stroke = |k: usize| Strike::new(1.0 + (k % 7) as f64 * 0.3, k as f64 * 0.618);
    let strikes: Vec<_> = (0..SHOTS).map(stroke).collect();
    let places = vec![shooter.position().clone(); SHOTS];
    let shots: Vec<_> = places.iter().zip(strikes.iter().copied()).collect();
    let game = broken(1)?;
    let judged: Vec<_> = strikes.iter().map(|&strike| (&game, strike.into())).collect();
    let [strikes, positions, games] = [
        timed(|| shooter.batch(&strikes))?,
        timed(|| shooter.batch_from(&shots))?,
        timed(|| Game::batch(&judged, Some(NonZeroUsize::MIN)))?,
    ];
    println!("batch over strikes: {:.1} µs a shot", 1e6 * strikes / SHOTS as f64);
    println!("  over positions: {:.2} times that", positions / strikes);
    println!("  over games, with their rules: {:.2} times that", games / strikes);
    Ok(())
}

fn decisions() -> Result<(), Error> {
    let noise = Noise::new(1, 0).with_aim(0.125_f64.to_radians()).with_relative_speed(0.02);
    let player = Player::default().with_noise(noise);
    for name in ["8-ball", "9-ball", "10-ball", "snooker", "three-cushion"] {
        let (mut game, mut times) = (Game::new(name, 0)?, Vec::new());
        while times.len() < 40 {
            if game.situation().winner.is_some() {
                game = Game::new(name, times.len() as u64)?;
            }
            let start = Instant::now();
            player.play(&mut game)?;
            times.push(1e3 * start.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        println!("decision, {name}: median {:.0} ms, longest {:.0} ms", times[20], times[39]);
    }
    Ok(())
}

/// How often the first player to have a direct pot, or ball in hand, wins without leaving the table.
fn runouts(racks: u64) -> Result<(), Error> {
    let (player, mut chances, mut runouts) = (Player::default(), 0, 0);
    for seed in 0..racks {
        let mut game = broken(seed)?;
        let is_open =
            |game: &Game| game.situation().in_hand.is_some() || !game.candidates(false).is_empty();
        while game.situation().winner.is_none() && !is_open(&game) {
            player.play(&mut game)?;
        }
        if game.situation().winner.is_none() {
            let shooter = game.situation().player;
            while game.situation().winner.is_none() && game.situation().player == shooter {
                player.play(&mut game)?;
            }
            chances += 1;
            runouts += u32::from(game.situation().winner == Some(shooter));
        }
    }
    println!("9-ball with a perfect stroke: {runouts} run-outs from {chances} first open shots");
    Ok(())
}
