//! The large worlds, which are both timed and weighed.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_6};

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

/// Elastic spheres that fill 45% of a periodic box, four to each of `cells`³ cells of a crystal that soon melts.
pub fn spheres(cells: usize) -> World {
    let side = cells as f64 * libm::cbrt(4.0 * FRAC_PI_6 / 0.45);
    let text = format!(
        "profile = 'simple3d'\ntable = {{ size = [{side}, {side}, {side}], edges = 'periodic' }}
         fill = [{{ kind = 'lattice', pattern = 'fcc', columns = {cells}, radius = 0.5, mass = 1, rms_speed = 1.732 }}]"
    );
    World::from_toml(&text).unwrap()
}

/// Equal masses that attract each other, spread evenly over a disc.
pub fn galaxy(count: usize, theta: f64) -> World {
    let mut field = disc::field(theta);
    field.gravity = Some(PairForce::new(1.0));
    disc::world(&disc::bodies(count), field)
}
