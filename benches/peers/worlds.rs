//! The large worlds, which are both timed and weighed.

use std::f64::consts::FRAC_PI_2;

use carom::{PairForce, World};

use crate::disc;

pub fn gas(count: usize, rest: &str) -> World {
    let fill = format!("kind = 'gas', count = {count}, radius = 0.5, mass = 1, rms_speed = 1.4142");
    World::from_toml(&format!("profile = 'simple2d'\nfill = [{{ {fill} }}]\n{rest}")).unwrap()
}

/// Elastic discs that cover half of a periodic box.
pub fn dense(count: usize) -> World {
    let side = (count as f64 * FRAC_PI_2).sqrt();
    gas(count, &format!("table = {{ size = [{side}, {side}], edges = 'periodic' }}"))
}

/// Equal masses that attract each other, spread evenly over a disc.
pub fn galaxy(count: usize, theta: f64) -> World {
    let mut field = disc::field(theta);
    field.gravity = Some(PairForce::new(1.0));
    disc::world(&disc::bodies(count), field)
}
