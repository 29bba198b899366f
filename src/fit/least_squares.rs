//! Small nonlinear least squares, by Levenberg and Marquardt's method.

/// The residuals at some parameters, if the model can be evaluated there.
pub type Residuals<'a> = &'a dyn Fn(&[f64]) -> Option<Vec<f64>>;

/// The step of a finite difference. An error of aim and one of a ball's place can all but cancel, and a longer step
/// loses the slope that is left.
const NUDGE: f64 = 1e-7;

/// A step that lowers the cost by less than this share ends a search.
const CONVERGED: f64 = 1e-3;

/// The shares by which the diagonal is raised, in turn, until a step lowers the cost.
const DAMPINGS: [f64; 9] = [0.0, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 0.03, 1.0];

/// The normal equations of a linearised problem. Row `k` holds row `k` of JᵀJ, and then entry `k` of −Jᵀr.
#[derive(Clone)]
pub struct Normal {
    rows: Vec<Vec<f64>>,
    /// How many residuals there are.
    pub count: usize,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Normal {
    /// Equations with only this on their diagonal.
    pub fn damping(size: usize, diagonal: f64) -> Self {
        let row = |k| (0..=size).map(|column| if column == k { diagonal } else { 0.0 }).collect();
        Self { rows: (0..size).map(row).collect(), count: 0 }
    }

    /// The equations at `x`, where the residuals are `here`. A parameter at the edge of what can be evaluated is
    /// differenced backwards.
    pub fn at(residuals: Residuals, x: &[f64], here: &[f64]) -> Self {
        let slope = |k: usize, nudge: f64| {
            let mut moved = x.to_vec();
            moved[k] += nudge;
            Some(residuals(&moved)?.iter().zip(here).map(|(a, b)| (a - b) / nudge).collect())
        };
        let columns: Vec<Vec<f64>> = (0..x.len())
            .map(|k| slope(k, NUDGE).or_else(|| slope(k, -NUDGE)).unwrap_or_default())
            .collect();
        let row = |own: &Vec<f64>| {
            columns.iter().map(|other| dot(own, other)).chain([-dot(own, here)]).collect()
        };
        Self { rows: columns.iter().map(row).collect(), count: here.len() }
    }

    pub fn add(&mut self, other: &Self) {
        self.rows.iter_mut().flatten().zip(other.rows.iter().flatten()).for_each(|(a, b)| *a += b);
        self.count += other.count;
    }

    /// Takes one unknown out of every other equation. The matrix is positive, so no pivoting is needed.
    fn eliminate(&mut self, k: usize) {
        let pivot = self.rows[k].clone();
        for (_, row) in
            self.rows.iter_mut().enumerate().filter(|(own, _)| *own != k && pivot[k] > 0.0)
        {
            let factor = row[k] / pivot[k];
            row.iter_mut().zip(&pivot).for_each(|(a, b)| *a -= factor * b);
        }
    }

    /// The equations of the last unknowns alone, with the first `count` always at their best: Schur's complement.
    pub fn without_first(mut self, count: usize) -> Self {
        (0..count).for_each(|k| self.eliminate(k));
        Self { rows: self.rows[count..].iter().map(|row| row[count..].to_vec()).collect(), ..self }
    }

    /// The equations of the other unknowns, given the value of one.
    fn pinned(&self, k: usize, value: f64) -> Self {
        let (mut own, size) = (self.clone(), self.rows.len());
        for row in &mut own.rows {
            row[size] -= std::mem::take(&mut row[k]) * value;
        }
        own.rows[k].fill(0.0);
        own
    }

    /// The solution, with the diagonal raised by this share.
    pub fn step(&self, damping: f64) -> Option<Vec<f64>> {
        let (mut own, size) = (self.clone(), self.rows.len());
        (0..size).for_each(|k| own.rows[k][k] = own.rows[k][k] * (1.0 + damping) + 1e-9);
        (0..size).for_each(|k| own.eliminate(k));
        let step: Vec<_> = (0..size).map(|k| own.rows[k][size] / own.rows[k][k]).collect();
        step.iter().all(|x| x.is_finite()).then_some(step)
    }

    /// The variance of one unknown, for residuals of unit variance.
    pub fn variance(&self, k: usize) -> f64 {
        let mut own = self.clone();
        (0..self.rows.len()).filter(|&other| other != k).for_each(|other| own.eliminate(other));
        if own.rows[k][k] > 0.0 { 1.0 / own.rows[k][k] } else { f64::INFINITY }
    }
}

/// Improves `x` for at most so many steps, and returns the sum of the squared residuals. The parameter with the
/// index `unsigned` is kept from going below zero.
pub fn minimise(residuals: Residuals, x: &mut Vec<f64>, unsigned: usize, steps: usize) -> f64 {
    let Some(mut here) = residuals(x) else { return f64::INFINITY };
    for _ in 0..steps {
        let (normal, cost) = (Normal::at(residuals, x, &here), dot(&here, &here));
        let better = DAMPINGS.into_iter().find_map(|damping| {
            let mut step = normal.step(damping)?;
            if x[unsigned] + step[unsigned] < 0.0 {
                step = normal.pinned(unsigned, -x[unsigned]).step(damping)?;
                step[unsigned] = -x[unsigned];
            }
            let tried: Vec<_> = x.iter().zip(step).map(|(x, step)| x + step).collect();
            residuals(&tried).filter(|there| dot(there, there) < cost).map(|there| (tried, there))
        });
        let Some(better) = better else { break };
        (*x, here) = better;
        if dot(&here, &here) > (1.0 - CONVERGED) * cost {
            break;
        }
    }
    dot(&here, &here)
}
