//! What a ball and its fragments must have in common, and a merged ball and its parts.

use super::report::Check;
use super::resolution::{Change, Context};
use super::space::Space;
use super::track::Track;
use super::worst::Worst;
use crate::math::{Vec3, ZERO, flat, min};

/// The share of a conserved sum that rounding may take.
const NOISE: f64 = 1e-11;

/// Checks mass, charge and the centre of mass, and that each fragment lies within its parent.
pub(super) fn check_fragments(
    parent: &Track,
    fragments: &[&Change],
    space: Space,
    time: f64,
    worst: &mut Worst,
) {
    let (whole, centre) = (&parent.body, parent.segment.position_at(time));
    let limit = worst.tolerance() + parent.blur(time);
    let (mut mass, mut charge, mut moment) = (0.0, 0.0, ZERO);
    for Change { after: Track { body, segment, .. }, .. } in fragments {
        let offset = space.shortest(segment.position - centre);
        let reach = if body.planar { flat(offset) } else { offset }.norm() + body.radius;
        worst.note(Check::PositionJump, reach - parent.radius(time), limit, time, &[body.index]);
        mass += body.mass;
        charge += body.charge;
        moment += body.unborne(offset) * body.mass;
    }
    worst.note(Check::PositionJump, moment.norm() / whole.mass, limit, time, &[whole.index]);
    for (sum, wanted) in [(mass, whole.mass), (charge, whole.charge)] {
        if sum != wanted {
            worst.note(
                Check::Fracture,
                ((sum - wanted) / wanted).abs(),
                NOISE,
                time,
                &[whole.index],
            );
        }
    }
}

/// Checks the mass, the charge and the centre of mass of all that take part in a merger.
pub(super) fn check_merger(
    changes: &[&Change],
    &Context { space, seams, time, .. }: &Context,
    worst: &mut Worst,
) {
    let Some(survivor) = changes.iter().map(|change| &change.after).find(|track| track.in_play())
    else {
        return worst.note(Check::Existence, 1.0, 0.0, time, &[]);
    };
    let (whole, parts) = (&survivor.body, || changes.iter().map(|change| &change.before));
    let charges = parts().map(|part| part.body.charge.abs()).sum();
    for (wrong, scale) in [
        (parts().map(|part| part.body.mass).sum::<f64>() - whole.mass, whole.mass),
        (parts().map(|part| part.body.charge).sum::<f64>() - whole.charge, charges),
    ] {
        if wrong != 0.0 {
            worst.note(Check::Fracture, (wrong / scale).abs(), NOISE, time, &[whole.index]);
        }
    }
    let moment = |space: Space| {
        let offset = |part: &Track| {
            space.shortest(part.segment.position_at(time) - survivor.segment.position)
        };
        parts().map(|part| whole.unborne(offset(part)) * part.body.mass).sum::<Vec3>().norm()
    };
    // They may have met across the seam of a periodic zone. Fuzz case: `merged-across-a-seam`.
    let spaces = seams.iter().map(|zone| Space { period: zone.size(), ..space });
    if whole.mass > 0.0
        && !whole.pinned
        && space.period.iter().all(|side| side.is_infinite() || *side > 8.0 * whole.radius)
    {
        let (astray, blur) = (
            spaces.map(moment).fold(moment(space), min) / whole.mass,
            parts().map(|part| part.blur(time)).sum::<f64>(),
        );
        worst.note(Check::PositionJump, astray, worst.tolerance() + blur, time, &[whole.index]);
    }
}

/// Checks the momentum of some balls, and their angular momentum about `parent`. On cloth, only the level momentum and
/// the vertical angular momentum are kept.
pub(super) fn check_momenta<'a>(
    parent: &Track,
    changes: impl Iterator<Item = &'a Change>,
    &Context { space, time, settings, .. }: &Context,
    is_shared: bool,
    worst: &mut Worst,
) {
    let centre = parent.segment.position_at(time);
    // The engine takes a speed that is mere noise beside `v_low` for none.
    let floor = 10.0 * settings.v_low;
    // Each has the change, and the most that rounding explains.
    let (mut momentum, mut angular, mut size) = ((ZERO, 0.0), (ZERO, 0.0), 0.0);
    for Change { before, after, .. } in changes {
        for (sign, track) in
            [(-1.0, before), (1.0, after)].into_iter().filter(|side| side.1.in_play())
        {
            let (body, motion) = (&track.body, track.segment.at(time));
            let arm: Vec3 = body.unborne(space.shortest(motion.position - centre));
            let (speed, lever) = (
                track.speed_scale(time) + parent.speed_scale(time) + floor,
                arm.norm() + body.radius,
            );
            // Angular momentum means nothing among balls that reach half way round a periodic box.
            if space.period.iter().any(|&side| 2.0 * lever >= side) {
                angular.1 = f64::INFINITY;
            }
            momentum.0 += body.unborne(motion.velocity) * (sign * body.mass);
            momentum.1 += body.mass * NOISE * speed;
            let own = (arm.cross(&motion.velocity) * body.mass + motion.spin * body.inertia) * sign;
            angular.0 += if space.is_volume { own } else { own - flat(own) };
            // Surfaces that touch may be a tolerance apart, which gives friction an arm.
            angular.1 += body.mass
                * (lever * NOISE * speed + speed * (worst.tolerance() + track.blur(time)));
            size += body.mass * speed;
        }
    }
    if is_shared {
        // An impulse across a gap acts where the balls will meet, and so has a moment about where they are.
        angular.1 = f64::INFINITY;
    }
    let ball = [parent.body.index];
    for (wrong, limit, scale) in [
        (momentum.0.norm(), momentum.1, size),
        (angular.0.norm(), angular.1, size * parent.body.radius.max(worst.tolerance())),
    ] {
        if wrong > 0.0 {
            worst.note(Check::Fracture, wrong / scale, limit / scale, time, &ball);
        }
    }
}
