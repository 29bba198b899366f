//! The accelerations of formula fields.

use crate::math::Vec3;
use crate::model::{Acts, Ball, Formula, FormulaField, Motion, Variables};

/// The acceleration for each unit of a formula's value. An electric field acts on `charge`, which a zone may
/// have switched off.
fn response(field: &FormulaField, (ball, charge): (&Ball, f64)) -> f64 {
    match field.acts {
        Acts::Force => 1.0 / ball.inertial_mass(),
        Acts::Acceleration => 1.0,
        Acts::Electric => charge / ball.inertial_mass(),
    }
}

/// The acceleration that `fields` give a ball with a charge at `time`, or the formula that has no finite value
/// there.
pub fn acceleration<'a>(
    fields: &'a [FormulaField],
    charged @ (ball, _): (&Ball, f64),
    motion: &Motion,
    time: f64,
) -> Result<Vec3, &'a Formula> {
    let (variables, mut sum) =
        (Variables::of(ball, motion.position, motion.velocity, time), Vec3::zeros());
    for field in fields {
        let response = response(field, charged);
        let value = |formula: &'a Formula| {
            let value = formula.eval(&variables) * response;
            if value.is_finite() { Ok(value) } else { Err(formula) }
        };
        if response != 0.0 {
            sum += Vec3::new(
                value(&field.x)?,
                value(&field.y)?,
                field.z.as_ref().map_or(Ok(0.0), value)?,
            );
        }
    }
    Ok(sum)
}

/// The acceleration `a` that `fields` give a ball whose velocity is `motion.velocity + a·lag`.
///
/// Verlet's kick changes the velocity that such a force depends on. Solving for both at once makes the step
/// symmetric in time, so that a magnetic force does no work. It is Newton's method, with the Jacobian found
/// once by differences.
pub fn implicit_acceleration<'a>(
    fields: &'a [FormulaField],
    charged: (&Ball, f64),
    motion: &Motion,
    (time, lag): (f64, f64),
    mut guess: Vec3,
) -> Result<Vec3, &'a Formula> {
    /// A linear force takes two iterations to reach rounding.
    const ITERATIONS: usize = 12;
    let at = |velocity| acceleration(fields, charged, &Motion { velocity, ..*motion }, time);
    let velocity = motion.velocity + guess * lag;
    let explicit = at(velocity)?;
    let probe = 1e-6 * (velocity.norm() + explicit.norm() * lag);
    let column = |axis| {
        let slope = (at(velocity + Vec3::ith(axis, probe)).unwrap_or(explicit) - explicit) / probe;
        Vec3::ith(axis, 1.0) - slope * lag
    };
    let z = if charged.0.physics.motion_model.floats() { column(2) } else { Vec3::z() };
    let (x, y) = (column(0), column(1));
    // The rows of the Jacobian's inverse, times its determinant.
    let rows = [y.cross(&z), z.cross(&x), x.cross(&y)];
    let (determinant, mut residual) = (rows[2].dot(&z), explicit - guess);
    let mut best = explicit;
    for _ in 0..ITERATIONS {
        guess += Vec3::from(rows.map(|row| row.dot(&residual))) / determinant;
        let next = at(motion.velocity + guess * lag).map(|found| found - guess);
        // It ends at rounding, or where a force jumps with the velocity and there is no solution.
        let Some(next) = next.ok().filter(|next| next.norm() < 0.5 * residual.norm()) else {
            break;
        };
        (best, residual) = (guess, next);
    }
    Ok(best)
}

/// A bound on how much the acceleration by `fields` varies as a ball goes between two motions, each at its time.
/// A formula without a finite bound there counts for nothing.
pub fn variation(fields: &[FormulaField], charged: (&Ball, f64), ends: [(&Motion, f64); 2]) -> f64 {
    let [from, to] =
        ends.map(|(at, time)| Variables::of(charged.0, at.position, at.velocity, time));
    let each = fields.iter().map(|field| {
        field.components().map(|formula| formula.variation(&from, &to)).sum::<f64>()
            * response(field, charged).abs()
    });
    each.filter(|bound| bound.is_finite()).sum()
}
