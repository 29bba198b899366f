//! The segment that each ball is on, kept small where all are straight.

use std::borrow::Cow;

use super::{Ball, Ending, MotionState, Period, Segment};
use crate::math::{Vec3, ZERO, min};

/// A ball that moves at a steady velocity. It is all that its neighbours need of it, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Line {
    pub position: [f64; 3],
    pub start: f64,
    pub velocity: [f64; 3],
    pub radius: f64,
}

impl Line {
    /// The line that, with the spin, stands for every bit of `segment`, if there is one.
    #[inline]
    fn of(segment: &Segment, radius: f64, period: Option<Period>) -> Option<Self> {
        let Segment { start, position, velocity, spin, .. } = *segment;
        let line = Self { position: position.into(), start, velocity: velocity.into(), radius };
        let zeros = [segment.acceleration, segment.spin_rate, segment.field];
        (zeros.into_iter().all(is_plus_zero) && line.segment(spin, period) == *segment)
            .then_some(line)
    }

    #[inline]
    fn segment(&self, spin: Vec3, period: Option<Period>) -> Segment {
        let (velocity, horizon) = (Vec3::from(self.velocity), self.horizon(period));
        let state = if velocity.norm_squared() > 0.0 {
            MotionState::Moving
        } else {
            MotionState::Stationary
        };
        let ending = if horizon < f64::INFINITY { Ending::Wrap } else { Ending::Replan };
        Segment {
            horizon,
            velocity,
            spin,
            ending,
            ..Segment::still(self.start, self.position.into(), state)
        }
    }

    /// When it has gone half way round a box of this `period`.
    #[inline]
    pub fn horizon(&self, period: Option<Period>) -> f64 {
        let Some(period) = period else { return f64::INFINITY };
        let [x, y, z] = [0, 1, 2].map(|axis| 0.5 * period[axis] / self.velocity[axis].abs());
        self.start + min(min(x, y), z)
    }

    /// The centre at `time`.
    #[inline(always)]
    pub fn position_at(&self, time: f64) -> Vec3 {
        Vec3::from(self.position) + Vec3::from(self.velocity) * (time - self.start)
    }
}

#[inline]
fn is_plus_zero(vector: Vec3) -> bool {
    vector.x.to_bits() | vector.y.to_bits() | vector.z.to_bits() == 0
}

/// The segment that each ball is on, by the index that events use.
///
/// ```
/// let world = carom::World::load("break")?;
/// let mut sim = carom::Simulation::new(&world);
/// sim.run_until(0.1)?;
/// let moving = sim.segments().iter().filter(|segment| segment.velocity.norm() > 0.0);
/// assert_eq!(moving.count(), 1);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Segments {
    /// One of the two is empty.
    whole: Vec<Segment>,
    lines: Vec<Line>,
    /// For each line, or empty while none has a spin.
    spins: Vec<Vec3>,
    period: Option<Period>,
}

impl Segments {
    pub(crate) fn in_full(whole: Vec<Segment>) -> Self {
        Self { whole, ..Self::default() }
    }

    /// Takes a segment for each of `balls`, and keeps them as lines if all are straight. A box may have a `period`.
    pub(crate) fn packed(
        balls: &[Ball],
        mut segments: impl Iterator<Item = Segment>,
        period: Option<Period>,
    ) -> Self {
        let mut all = Self { lines: Vec::with_capacity(balls.len()), period, ..Self::default() };
        for (index, (ball, segment)) in balls.iter().zip(&mut segments).enumerate() {
            let Some(line) = Line::of(&segment, ball.radius, period) else {
                all.whole_mut().push(segment);
                break;
            };
            all.lines.push(line);
            all.set_spin(index, segment.spin);
        }
        all.whole.extend(segments);
        all
    }

    /// Whether they are just what [`Segments::packed`] would make of them.
    pub(crate) fn are_packed(&self, balls: &[Ball], period: Option<Period>) -> bool {
        if self.lines.is_empty() {
            !balls
                .iter()
                .zip(&self.whole)
                .all(|(ball, own)| Line::of(own, ball.radius, period).is_some())
        } else {
            balls.iter().zip(&self.lines).all(|(ball, line)| ball.radius == line.radius)
        }
    }

    /// How many there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.whole.len() + self.lines.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The segment of the ball with this index.
    ///
    /// # Panics
    ///
    /// If there is no such ball.
    #[inline]
    pub fn of(&self, ball: usize) -> Segment {
        *self.view(ball)
    }

    /// The segment that a ball is on, or `None` if there is no such ball.
    pub fn get(&self, ball: usize) -> Option<Segment> {
        (ball < self.len()).then(|| self.of(ball))
    }

    /// Each in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Segment> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|ball| self.of(ball))
    }

    /// [`Segments::of`] without the copy.
    #[inline(always)]
    pub(crate) fn view(&self, ball: usize) -> Cow<'_, Segment> {
        match self.whole.get(ball) {
            Some(segment) => Cow::Borrowed(segment),
            None => Cow::Owned(self.unpacked(ball)),
        }
    }

    #[cold]
    #[inline(never)]
    fn unpacked(&self, ball: usize) -> Segment {
        self.lines[ball].segment(self.spin(ball), self.period)
    }

    /// The spin of a ball that is on a line.
    #[inline]
    pub(crate) fn spin(&self, ball: usize) -> Vec3 {
        self.spins.get(ball).copied().unwrap_or(ZERO)
    }

    #[inline]
    pub(crate) fn set_spin(&mut self, ball: usize, spin: Vec3) {
        if self.has_spins() || !is_plus_zero(spin) {
            self.spins.resize(self.lines.len(), ZERO);
            self.spins[ball] = spin;
        }
    }

    /// Whether any ball that is on a line may have a spin.
    #[inline]
    pub(crate) fn has_spins(&self) -> bool {
        !self.spins.is_empty()
    }

    #[inline]
    pub(crate) fn set(&mut self, ball: usize, segment: Segment) {
        match self.whole.get_mut(ball) {
            Some(own) => *own = segment,
            None => self.set_line(ball, &segment),
        }
    }

    #[cold]
    fn set_line(&mut self, ball: usize, segment: &Segment) {
        match Line::of(segment, self.lines[ball].radius, self.period) {
            Some(line) => {
                self.lines[ball] = line;
                self.set_spin(ball, segment.spin);
            }
            None => self.whole_mut()[ball] = *segment,
        }
    }

    pub(crate) fn replace(&mut self, ball: usize, segment: Segment) -> Segment {
        let former = self.of(ball);
        self.set(ball, segment);
        former
    }

    /// All of them in full, as they are then kept.
    pub(crate) fn whole_mut(&mut self) -> &mut Vec<Segment> {
        if !self.lines.is_empty() {
            *self = Self::in_full(self.iter().collect());
        }
        &mut self.whole
    }

    /// Empty unless all are kept as lines.
    #[inline]
    pub(crate) fn lines(&self) -> &[Line] {
        &self.lines
    }

    #[inline]
    pub(crate) fn lines_mut(&mut self) -> &mut [Line] {
        &mut self.lines
    }
}

impl PartialEq for Segments {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
