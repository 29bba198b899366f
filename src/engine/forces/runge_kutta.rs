//! Butcher's explicit Runge-Kutta method of order six, in seven stages (1964). It is laid down as a parabola that
//! ends at the right place, and a kick that puts the velocity right there.

use super::pass::{Pass, View};
use crate::engine::state::State;
use crate::field::zones::{self, Passage};
use crate::math::{Vec3, ZERO};
use crate::model::{Error, Field, Motion};

const STAGES: usize = 7;

/// The time of each stage, as a share of the step.
const NODES: [f64; STAGES] = [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0 / 3.0, 0.5, 0.5, 1.0];

/// For each stage, and last for the end of the step, the weight of each earlier stage's acceleration in the
/// velocity.
const VELOCITY: [[f64; STAGES]; STAGES + 1] = [
    [0.0; STAGES],
    [1.0 / 3.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [0.0, 2.0 / 3.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    [1.0 / 12.0, 1.0 / 3.0, -1.0 / 12.0, 0.0, 0.0, 0.0, 0.0],
    [-1.0 / 16.0, 9.0 / 8.0, -3.0 / 16.0, -3.0 / 8.0, 0.0, 0.0, 0.0],
    [0.0, 9.0 / 8.0, -3.0 / 8.0, -3.0 / 4.0, 0.5, 0.0, 0.0],
    [9.0 / 44.0, -9.0 / 11.0, 63.0 / 44.0, 18.0 / 11.0, 0.0, -16.0 / 11.0, 0.0],
    [11.0 / 120.0, 0.0, 27.0 / 40.0, 27.0 / 40.0, -4.0 / 15.0, -4.0 / 15.0, 11.0 / 120.0],
];

/// The weights of the accelerations in the position: [`VELOCITY`] applied twice.
const POSITION: [[f64; STAGES]; STAGES + 1] = {
    let mut weights = [[0.0; STAGES]; STAGES + 1];
    let mut entry = 0;
    while entry < (STAGES + 1) * STAGES * STAGES {
        let (row, via, column) =
            (entry / (STAGES * STAGES), entry / STAGES % STAGES, entry % STAGES);
        weights[row][column] += VELOCITY[row][via] * VELOCITY[via][column];
        entry += 1;
    }
    weights
};

/// One ball's acceleration at each stage, without the uniform field's. All but the first are given less the
/// first, so that a constant force stays exact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stages([Vec3; STAGES]);

impl Stages {
    #[inline]
    fn weighted(&self, weights: &[f64; STAGES], stages: usize) -> Vec3 {
        let terms = self.0[1..stages].iter().zip(&weights[1..]);
        terms.fold(ZERO, |sum, (acceleration, weight)| sum + acceleration * *weight)
    }

    pub fn first(&self) -> Vec3 {
        self.0[0]
    }

    /// The acceleration's largest change at any stage, and its second difference over the step.
    pub fn changes(&self) -> [Vec3; 2] {
        let (middle, end) = (self.0[4], self.0[6]);
        let larger = |a: Vec3, b: Vec3| if a.norm_squared() >= b.norm_squared() { a } else { b };
        [self.0[1..].iter().copied().fold(ZERO, larger), end - middle * 2.0]
    }

    /// The constant pull that ends a step of `h` seconds in the right place, and the velocity that it lacks there.
    pub fn parabola(&self, h: f64) -> [Vec3; 2] {
        let extra = self.weighted(&POSITION[STAGES], STAGES) * 2.0;
        [self.first() + extra, (self.weighted(&VELOCITY[STAGES], STAGES) - extra) * h]
    }
}

/// Buffers for a step, and its result.
#[derive(Clone, Default)]
pub struct RungeKutta {
    pub stages: Vec<Stages>,
    /// Each ball's motion at the latest stage.
    pub motions: Vec<Motion>,
    places: Vec<Vec3>,
}

impl RungeKutta {
    /// Tries a step of `h` seconds for balls that begin in `starts`, at these `places` and with these `pulls`. Only the `free` ones move.
    pub fn step(
        &mut self,
        (state, field): (&State, &Field),
        (free, starts): (&[usize], &[Motion]),
        [places, pulls]: [&[Vec3]; 2],
        h: f64,
        pass: &mut Pass,
    ) -> Result<(), Error> {
        let (now, uniform) = (state.bodies.now, field.uniform);
        self.stages.resize(starts.len(), Stages::default());
        starts.clone_into(&mut self.motions);
        places.clone_into(&mut self.places);
        for &ball in free {
            self.stages[ball].0[0] = pulls[ball] + of_zones(state, ball, &starts[ball], now);
        }
        for stage in 1..STAGES {
            let elapsed = NODES[stage] * h;
            // The second stage's position has no term in the acceleration.
            let fall: f64 = POSITION[stage].iter().sum();
            for &ball in free {
                let (start, own, motion) =
                    (&starts[ball], &self.stages[ball], &mut self.motions[ball]);
                let steady = own.first() + uniform;
                let bend = steady * fall + own.weighted(&POSITION[stage], stage);
                let travel = start.velocity * elapsed + bend * (h * h);
                motion.position = start.position + travel;
                self.places[ball] = places[ball] + travel;
                motion.velocity =
                    start.velocity + (steady * elapsed + own.weighted(&VELOCITY[stage], stage) * h);
            }
            let view = View::of(state, now + elapsed, &self.motions);
            pass.run(View { places: Some(&self.places), ..view }, field)?;
            for &ball in free {
                let zones = of_zones(state, ball, &self.motions[ball], now + elapsed);
                self.stages[ball].0[stage] = pass.pulls[ball] + zones - self.stages[ball].first();
            }
        }
        Ok(())
    }
}

/// The acceleration that the zones which a ball is in give it, in `motion` at `time`.
#[inline]
fn of_zones(
    State { world, bodies, zones, .. }: &State,
    ball: usize,
    motion: &Motion,
    time: f64,
) -> Vec3 {
    if zones.is_empty() {
        return ZERO;
    }
    let passage = Passage { ball: &bodies.balls[ball], motion, time, span: 0.0, seed: world.seed };
    zones::accelerate(zones.of(world, ball), &passage, ZERO)
}
