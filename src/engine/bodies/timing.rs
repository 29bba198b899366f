//! When two bodies next touch. This hands their segments to the root finders in `detect`.

use super::Bodies;
use crate::detect::general::{self, Mover};
use crate::detect::{Watch, pair, path, wall};
use crate::math::{Vec3, ZERO, largest, max, min};
use crate::model::{Drive, Error, Face, Partner, Segment, Solid};

impl Bodies {
    /// When a ball on `segment` next touches a rail or an edge, unless that is surely after `before`.
    #[inline]
    pub fn wall_time(
        &self,
        index: usize,
        segment: &Segment,
        partner: Partner,
        watch: Watch,
        before: f64,
    ) -> Option<f64> {
        let (ball, walls, settings) = (&self.balls[index], &self.walls, &self.settings);
        let clearance = settings.clearance(self.radius_at(index, segment.start));
        let mover = Mover { segment, clearance, growth: ball.growth };
        match partner {
            Partner::Rail(number) => {
                let (rail, height) =
                    (&walls.table.rails[number as usize], self.space.rail_height(ball));
                let solid = (|point| rail.distance(point, height), Some(&rail.nose));
                wall::contact_time(mover, solid, watch, before, settings)
            }
            Partner::Edge(number) => {
                let (solid, drive) =
                    (&walls.obstacles.edges[number as usize].solid, walls.drive(partner));
                if drive.is_some() || !solid.is_convex() {
                    return general::contact_time(mover, (solid, drive), watch, before, settings);
                }
                let face = match *solid {
                    Solid::HalfSpace { point, normal } => {
                        Some(Face { normal, offset: normal.dot(&point) })
                    }
                    _ => None,
                };
                wall::contact_time(
                    mover,
                    (|point| solid.distance(point), face.as_ref()),
                    watch,
                    before,
                    settings,
                )
            }
            _ => None,
        }
    }

    /// When two balls next touch. That is known not to be before `from`, and wanted only until `before`.
    #[inline]
    pub fn meeting_time(
        &self,
        [a, b]: [usize; 2],
        watch: Watch,
        from: f64,
        before: f64,
    ) -> Option<f64> {
        // In one order, so that both balls of a pair get the same bits.
        let (a, b) = (a.min(b), a.max(b));
        let segments = [&*self.segment(a), &*self.segment(b)];
        let (space, settings) = (&self.space, &self.settings);
        if self.swell(a, Partner::Ball(b as u32)) != 0.0 {
            return self.growing_time([a, b], watch, from..before);
        }
        let distance = self.balls[a].radius + self.balls[b].radius;
        let Some(period) = space.period() else {
            let direct =
                pair::contact_time(segments, (distance, ZERO), space, watch, before, settings);
            if self.seams.is_empty() {
                return direct;
            }
            return direct.into_iter().chain(self.seam_time([a, b], watch, before)).reduce(min);
        };
        let mut first = f64::INFINITY;
        path::for_each_image(
            segments,
            distance + settings.tolerance,
            period,
            from..before,
            |shift| {
                let time =
                    pair::contact_time(segments, (distance, shift), space, watch, before, settings);
                first = min(first, time.unwrap_or(f64::INFINITY));
            },
        );
        (first < f64::INFINITY).then_some(first)
    }

    #[inline(never)]
    fn growing_time(
        &self,
        [a, b]: [usize; 2],
        watch: Watch,
        span: std::ops::Range<f64>,
    ) -> Option<f64> {
        let segments = [&*self.segment(a), &*self.segment(b)];
        let (start, growth) =
            (max(segments[0].start, segments[1].start), self.swell(a, Partner::Ball(b as u32)));
        let distance = self.radius_at(a, start) + self.radius_at(b, start);
        let (mut first, outer) = (f64::INFINITY, self.outer_radius(a) + self.outer_radius(b));
        let visit = |shift: Vec3| {
            let time = pair::growing_time(
                segments,
                (distance, growth, shift),
                &self.space,
                watch,
                &self.settings,
            );
            first = min(first, time.unwrap_or(f64::INFINITY));
        };
        path::for_each_image(
            segments,
            outer + self.settings.tolerance,
            self.space.periods(),
            span,
            visit,
        );
        (first < f64::INFINITY).then_some(first)
    }

    /// Whether a ball and `partner`, `gap` apart, surely do not meet within one held step. Of a pair that
    /// touches, that is known only while both free segments last, or if it is parting fast enough to clear the
    /// tolerance.
    pub fn stays_clear(&self, ball: usize, partner: Partner, gap: f64) -> bool {
        let soon = self.now + self.held_settings().step;
        let ends = |ball: usize| !self.segment(ball).held && self.segment(ball).horizon < soon;
        let changes = ends(ball) || matches!(partner, Partner::Ball(other) if ends(other as usize));
        let clears = || {
            let (velocity, acceleration) = self.relative_motion(ball, partner);
            let opening =
                velocity.dot(&self.gap(ball, self.space.wrap(self.position(ball)), partner).1);
            // On cloth the next segment may press far harder than this one.
            !self.space.has_slate()
                && opening - self.swell(ball, partner)
                    > (2.0 * acceleration * self.settings.tolerance).sqrt()
        };
        if changes && gap <= self.settings.tolerance && partner != Partner::Slate && !clears() {
            return false;
        }
        let time = match partner {
            Partner::Ball(other) => {
                self.meeting_time([ball, other as usize], Watch::Free, self.now, soon)
            }
            wall => self.wall_time(ball, &self.segment(ball), wall, Watch::Free, soon),
        };
        time.is_none_or(|time| time >= soon)
    }

    /// Refuses a contact of these balls, which may be the same, at a `time` so late or a place so far out
    /// that rounding would approach the tolerance. Fuzz case: `falling-side-by-side`.
    #[inline]
    pub fn check_precision(&self, time: f64, [ball, other]: [usize; 2]) -> Result<(), Error> {
        let reach = |s: &Segment| {
            let blur = largest(s.acceleration) * 256.0 * f64::EPSILON * time;
            largest(s.position)
                + (max(largest(s.velocity), largest(s.velocity_at(time))) + blur) * time
        };
        if max(reach(&self.segment(ball)), reach(&self.segment(other))) <= self.settings.reach() {
            return self.check_walls(time);
        }
        Err(self.imprecise(time, ball))
    }

    /// Refuses a `time` so late that rounding would blur the place of a wall that moves.
    #[inline]
    pub fn check_walls(&self, time: f64) -> Result<(), Error> {
        let is_blurred = |drive: &Drive| {
            largest(drive.origin) + drive.motion.top_speed() * time > self.settings.reach()
        };
        let Some(drive) = self.walls.drives.0.iter().position(is_blurred) else { return Ok(()) };
        Err(Error::Imprecise(format!(
            "at time {time:?} wall {:?} has moved for too long for double precision to keep to the contact tolerance \
         of {:?} m. End the run sooner, or raise `tolerance` in [contact]",
            self.walls.drives.states(&self.walls.obstacles, time)[drive].id,
            self.settings.tolerance,
        )))
    }

    #[cold]
    fn imprecise(&self, time: f64, ball: usize) -> Error {
        Error::Imprecise(format!(
            "at time {time:?} ball {:?} meets something too far out, or too late for its speed, for double precision \
             to keep to the contact tolerance of {:?} m; a coordinate, and a speed times the time, may reach {:.1e} m. \
             End the run sooner, or raise `tolerance` in [contact]",
            self.balls[ball].id,
            self.settings.tolerance,
            self.settings.reach(),
        ))
    }
}
