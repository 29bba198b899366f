//! Balls that become one.

use crate::math::{Vec3, max};
use crate::model::{Ball, Motion};

/// The ball that `parts` become, and its motion. It has the name and the material of the first. Their positions must
/// be those of nearest images.
///
/// It keeps their mass, charge, heat, momentum and angular momentum, and as a rule their volume. A glancing blow can
/// leave more angular momentum than a ball of that volume could carry with the energy at hand. It is then just so
/// much larger that it can. A pinned first part stays as it is, but for its size.
pub fn merged(parts: &[(Ball, Motion)]) -> (Ball, Motion) {
    let (first, start) = &parts[0];
    let sum = |of: &dyn Fn(&Ball) -> f64| parts.iter().map(|(ball, _)| of(ball)).sum::<f64>();
    let inertial_mass = sum(&Ball::inertial_mass);
    let mean = |of: fn(&Motion) -> Vec3| {
        let weighted = parts
            .iter()
            .map(|(ball, own)| (of(own) - of(start)) * (ball.inertial_mass() / inertial_mass));
        of(start) + weighted.sum::<Vec3>()
    };
    let largest = parts.iter().fold(0.0, |most, (ball, _)| max(most, ball.radius));
    let cube =
        |ball: &Ball| (ball.radius / largest) * (ball.radius / largest) * (ball.radius / largest);
    let mut ball = Ball {
        radius: largest * libm::cbrt(sum(&cube)),
        mass: sum(&|ball| ball.mass),
        charge: sum(&|ball| ball.charge),
        moment: sum(&|ball| ball.moment),
        ..first.clone()
    };
    ball.temperature = sum(&|own| own.heat_capacity() * own.temperature)
        / (inertial_mass * ball.material().specific_heat);
    if first.pinned {
        return (ball, *start);
    }
    let (position, velocity) = (mean(|own| own.position), mean(|own| own.velocity));
    // For a unit of mass: the angular momentum, and twice the energy of the motion about the centre.
    let (mut angular, mut energy) = (Vec3::zeros(), 0.0);
    for (part, own) in parts {
        let (share, gyration) = (
            part.inertial_mass() / inertial_mass,
            part.physics.inertia_factor * part.radius * part.radius,
        );
        let relative = own.velocity - velocity;
        angular += ((own.position - position).cross(&relative) + own.spin * gyration) * share;
        energy += (relative.norm_squared() + gyration * own.spin.norm_squared()) * share;
    }
    let factor = ball.physics.inertia_factor;
    if energy > 0.0 {
        ball.radius = max(ball.radius, (angular.norm_squared() / (factor * energy)).sqrt());
    }
    let spin = angular / (factor * ball.radius * ball.radius);
    (ball, Motion { position, velocity, spin })
}
