//! A whole field step: error and time against θ, and the time for a few bodies.
//!
//! `cargo bench --bench field` prints every table; `-- theta`, `-- octree` or `-- small` prints one.

#[path = "peers/disc.rs"]
mod disc;

use std::time::Instant;

use carom::{Field, PairForce, Simulation, World};

fn field(force: &str, theta: f64) -> Field {
    let mut field = disc::field(theta);
    *match force {
        "gravity" => &mut field.gravity,
        "mixed charges" => &mut field.coulomb,
        _ => &mut field.magnetic,
    } = Some(PairForce::new(1.0));
    field
}

/// The least time of one step, in seconds, over `repeats` timings of `steps` each.
fn time(world: &World, repeats: u32, steps: u32) -> f64 {
    let mut sim = Simulation::new(world);
    let once = |_| {
        let start = Instant::now();
        (0..steps).for_each(|_| _ = sim.step().unwrap().unwrap());
        start.elapsed().as_secs_f64() / f64::from(steps)
    };
    (0..repeats).map(once).fold(f64::INFINITY, f64::min)
}

fn theta_table() {
    println!("| Force | θ | rms error | 99th percentile | Time |\n|---|---|---|---|---|");
    let bodies = disc::bodies(100_000);
    for force in ["gravity", "mixed charges", "mixed dipoles"] {
        let world = |theta| disc::world(&bodies, field(force, theta));
        let exact = disc::accelerations(&world(0.0));
        for theta in [0.2, 0.3, 0.5, 0.7, 1.0] {
            let world = world(theta);
            let [rms, tail] = disc::errors(&world, &exact).map(|error| 100.0 * error);
            let ms = 1e3 * time(&world, 5, 1);
            println!("| {force} | {theta} | {rms:.4}% | {tail:.4}% | {ms:.0} ms |");
        }
    }
}

fn octree_table() {
    println!("| θ | rms error | 99th percentile | Time |\n|---|---|---|---|");
    let world = disc::plummer;
    let exact = disc::accelerations(&world(0.0));
    for theta in [0.2, 0.3, 0.5, 0.7, 1.0] {
        let world = world(theta);
        let [rms, tail] = disc::errors(&world, &exact).map(|error| 100.0 * error);
        println!("| {theta} | {rms:.4}% | {tail:.4}% | {:.0} ms |", 1e3 * time(&world, 3, 1));
    }
}

fn small_table() {
    println!("| Bodies | Time |\n|---|---|");
    for count in [2, 3, 10, 100, 1000, 10_000] {
        let world = disc::world(&disc::bodies(count as usize), field("gravity", 0.5));
        println!("| {count} | {:.2} µs |", 1e6 * time(&world, 5, 100_000 / count));
    }
}

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let tables: [(&str, fn()); 3] =
        [("theta", theta_table), ("octree", octree_table), ("small", small_table)];
    for (name, print) in tables {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            print();
            println!();
        }
    }
}
