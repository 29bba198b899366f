//! The shots that are timed. Each is one of a family, which a seed picks from.

use carom::{NewBall, Profile, Rack, Strike, TablePreset, Vec3, World, WorldBuilder};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

fn table() -> WorldBuilder {
    World::builder(Profile::Pool).table(TablePreset::American7ft)
}

fn cue(from: [f64; 2], towards: [f64; 2], speed: f64) -> NewBall {
    NewBall::at("cue", from)
        .velocity(Vec3::new(towards[0] - from[0], towards[1] - from[1], 0.0).normalize() * speed)
}

/// A break at 8 m/s, from along the head string, into a rack with gaps of up to 0.06 mm.
pub fn pool_break(seed: u32) -> World {
    let apex = [1.4859, 0.4953];
    let cue = cue([0.4953, 0.3 + 0.004 * f64::from(seed % 101)], apex, 8.0);
    let rack = Rack::eight_ball().apex(apex).gap(0.0, 6e-5);
    table().ball(cue).rack(rack).seed(seed.into()).build().unwrap()
}

/// A cut at 2 m/s, with a third ball on the table.
pub fn three_balls(seed: u32) -> World {
    let cue = cue([0.5, 0.3], [1.2, 0.55 + 0.001 * f64::from(seed)], 2.0);
    let [first, second] = [NewBall::at("1", [1.2, 0.6]), NewBall::at("2", [1.6, 0.3])];
    table().ball(cue).ball(first).ball(second).build().unwrap()
}

/// The cue ball goes at 2 m/s for one of nine others, which lie anywhere.
pub fn ten_balls(seed: u32) -> World {
    let mut random = Pcg64::seed_from_u64(seed.into());
    let mut along = |side: f64| 0.05 + (side - 0.1) * (random.next_u64() as f64 / u64::MAX as f64);
    let mut places: Vec<[f64; 2]> = Vec::new();
    while places.len() < 10 {
        let [x, y] = [along(1.9812), along(0.9906)];
        if places.iter().all(|[u, v]| libm::hypot(x - u, y - v) > 0.07) {
            places.push([x, y]);
        }
    }
    let cue = cue(places[0], [places[1][0] + 0.02, places[1][1]], 2.0);
    let others = (1..10).map(|ball| NewBall::at(ball.to_string(), places[ball]));
    others.fold(table().ball(cue), WorldBuilder::ball).build().unwrap()
}

/// The break-off of the scenario `snooker-break`, thin on the corner red.
pub fn snooker_break(seed: u32) -> World {
    let world = World::builder(Profile::Pool).table(TablePreset::Snooker).rack(Rack::snooker());
    world.strike("cue", Strike::new(2.2, 0.000414)).seed(seed.into()).build().unwrap()
}
