//! The peak memory of a large gas and of a field step. Counting allocations slows them, so nothing is timed here.

#[path = "peers/disc.rs"]
#[expect(dead_code, reason = "errors are not measured here")]
mod disc;
#[path = "peers/worlds.rs"]
#[expect(dead_code, reason = "spheres are not weighed")]
mod worlds;

use carom::Simulation;

fn bytes_each(count: usize, work: impl FnOnce()) -> f64 {
    allocation_counter::measure(work).bytes_max as f64 / count as f64
}

fn main() {
    println!(
        "| Bodies | Gas, with its world, in bytes a disc | Field step, the engine alone, in bytes a body |"
    );
    println!("|---|---|---|");
    for count in [100_000, 1_000_000] {
        let gas = bytes_each(count, || {
            _ = Simulation::new(&worlds::dense(count)).run_until(0.05).unwrap()
        });
        let world = worlds::galaxy(count, 0.5);
        let field = bytes_each(count, || _ = Simulation::new(&world).step().unwrap());
        println!("| {count} | {gas:.0} | {field:.0} |");
    }
}
