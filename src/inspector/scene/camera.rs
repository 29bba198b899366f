//! Where the scene is seen from, and the mapping between the world and the screen.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use eframe::egui::{Pos2, Rect, Vec2, vec2};

use crate::inspector::session::snapshot::Snapshot;
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, ZERO, flat, heading};
use crate::render::look::FEW;

/// The tangent of half the vertical field of view, which is 30 degrees.
pub const TANGENT: f64 = 0.268;
/// The radians above level from which a table is first seen.
const TABLE_PITCH: f64 = 0.95;
/// The radians above level from which endless cloth is first seen. Jumps show better from low down.
const OPEN_PITCH: f64 = 0.6;
/// The yaw and the pitch from which a box in three dimensions is first seen.
const BOX_VIEW: [f64; 2] = [0.45, 0.33];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Follow {
    #[default]
    Nothing,
    Ball,
    CentreOfMass,
}

/// The view of a player who is down on a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stance {
    /// The cue ball's centre, and the cue's aim.
    ball: Vec3,
    aim: f64,
    /// From the eye to the point on the cloth that it looks at.
    distance: f64,
    pitch: f64,
    /// How far the view has moved there from its own place, from 0 to 1.
    share: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f64,
    pub yaw: f64,
    pub pitch: f64,
    /// Straight down, without perspective.
    pub flat: bool,
    pub follow: Follow,
    /// Whether it goes behind the cue while a shot is aimed.
    pub behind_cue: bool,
    stance: Stance,
    /// Whether a table runs up the screen, as suits a phone.
    is_upright: bool,
    /// What is kept in view as the window changes, until the user takes over.
    framed: Option<Bounds<3>>,
    /// The region that was framed at first.
    home: Bounds<3>,
    /// Whether the target may leave the ground.
    is_volume: bool,
}

impl Camera {
    pub fn new(snap: &Snapshot) -> Self {
        let (space, follow) = (snap.world.space(), Follow::Nothing);
        let (flat, is_volume) = (space.is_planar(), space.is_volume());
        let is_box = is_volume && snap.world.table().size().is_some();
        let mut camera = Self {
            target: ZERO,
            distance: 1.0,
            yaw: if is_box { BOX_VIEW[0] } else { 0.0 },
            pitch: if is_box {
                BOX_VIEW[1]
            } else {
                snap.world.table().size().map_or(OPEN_PITCH, |_| TABLE_PITCH)
            },
            is_volume,
            flat,
            follow,
            framed: None,
            home: snap.scene,
            behind_cue: false,
            is_upright: false,
            stance: Stance { ball: ZERO, aim: 0.0, distance: 2.0, pitch: 0.3, share: 0.0 },
        };
        camera.fit(snap);
        camera
    }

    pub fn fit(&mut self, snap: &Snapshot) {
        let mut region = snap.scene;
        if snap.world.table().size().is_none() && snap.world.obstacles().is_empty() {
            let (centre, [x, y, _]) = region.centre_and_size();
            let smallest =
                snap.bodies.iter().map(|body| body.radius).reduce(f64::min).unwrap_or(0.0);
            let radii = if snap.on_cloth() { 20.0 } else { 12.0 };
            region.take(centre, (0.62 * x.max(y)).max(radii * smallest));
        }
        (self.framed, self.home, self.follow) = (Some(region), region, Follow::Nothing);
    }

    /// Keeps this region in view, in place of the scene.
    pub fn close_in(&mut self, region: Bounds<3>) {
        (self.framed, self.follow, self.behind_cue) = (Some(region), Follow::Nothing, false);
    }

    /// Stands behind a `cue`, given by its ball's centre and its aim, or else where it last did. It is this `share` of the way there.
    pub fn stand(&mut self, cue: Option<(Vec3, f64)>, share: f64) {
        let (ball, aim) = cue.unwrap_or((self.stance.ball, self.stance.aim));
        self.stance = Stance { ball, aim, share, ..self.stance };
    }

    pub fn is_behind_cue(&self) -> bool {
        self.stance.share > 0.0
    }

    /// Forgets how far the balls have roamed.
    pub fn rewind(&mut self) {
        self.framed = self.framed.and(Some(self.home));
    }

    /// Frames and follows, for a view in `rect`.
    pub fn update(&mut self, snap: &Snapshot, rect: Rect) {
        let is_upright = snap.on_cloth()
            && snap.world.table().size().is_some()
            && rect.height() > 1.1 * rect.width();
        if std::mem::replace(&mut self.is_upright, is_upright) != is_upright {
            self.yaw = if is_upright { -FRAC_PI_2 } else { 0.0 };
        }
        let roaming = snap.world.table().size().is_none() && snap.bodies.len() <= FEW;
        // Among obstacles, a ball that has gone far away is not coming back.
        let ((middle, [width, height, _]), free) =
            (self.home.centre_and_size(), snap.world.obstacles().is_empty());
        let near = |at: Vec3| free || (at - Vec3::from(middle)).amax() < width.max(height);
        let bodies =
            || snap.bodies.iter().filter(|body| roaming && body.in_play && near(body.position));
        if let Some(region) = &mut self.framed {
            if !snap.on_cloth() {
                bodies().for_each(|b| region.take(b.position.into(), 2.0 * b.radius));
            }
            let region = *region;
            self.frame(region, rect);
            // On endless cloth the view goes along with the ball that is farthest out.
            let (centre, size) = region.centre_and_size();
            let beyond = |at: Vec3| {
                let over = |k: usize| {
                    at[k] - at[k].clamp(centre[k] - 0.4 * size[k], centre[k] + 0.4 * size[k])
                };
                Vec3::new(over(0), over(1), 0.0)
            };
            let shifts = bodies().filter(|_| snap.on_cloth()).map(|body| beyond(body.position));
            self.target += shifts.max_by(|a, b| a.norm().total_cmp(&b.norm())).unwrap_or(ZERO);
        }
        let chosen = snap.selected();
        match (self.follow, chosen) {
            (Follow::Ball, Some(body)) => {
                self.target = snap.world.space().along_axes(body.position)
            }
            (Follow::CentreOfMass, _) => {
                self.target = snap.world.space().along_axes(snap.centre_of_mass)
            }
            _ => {}
        }
    }

    /// The point that is seen at `spot`: on the ground, or in three dimensions as far away as the target.
    fn point_at(&self, lens: &Lens, spot: Pos2) -> Option<Vec3> {
        if self.is_volume {
            lens.across(spot).map(|by| lens.target + by)
        } else {
            lens.ground(spot, 0.0)
        }
    }

    fn frame(&mut self, region: Bounds<3>, rect: Rect) {
        let (mut middle, mut size) = region.centre_and_size();
        if !self.is_volume {
            (middle[2], size[2]) = (0.0, 0.0);
        }
        (self.target, self.distance) = (middle.into(), 4.0 * Vec3::from(size).max());
        let region = Bounds {
            low: [0, 1, 2].map(|k| middle[k] - 0.5 * size[k]),
            high: [0, 1, 2].map(|k| middle[k] + 0.5 * size[k]),
        };
        let corners: [Vec3; 8] = std::array::from_fn(|corner| region.corner(corner));
        // Perspective makes this a fixed point, which a few rounds find.
        for _ in 0..12 {
            let lens = self.own_lens(rect);
            let seen = Rect::from_points(&corners.map(|c| lens.spot(c).unwrap_or(rect.center())));
            let share = (seen.width() / rect.width()).max(seen.height() / rect.height());
            if let Some(middle) = self.point_at(&lens, seen.center()).filter(|_| share.is_normal())
            {
                self.target = middle;
                self.distance *= libm::pow(
                    f64::from(share) / if self.flat { 0.88 } else { 0.95 },
                    if self.flat { 1.0 } else { 0.6 },
                );
            }
        }
    }

    pub fn orbit(&mut self, by: Vec2) {
        if self.is_behind_cue() {
            self.stance.pitch = (self.stance.pitch + 0.004 * f64::from(by.y)).clamp(0.12, 1.3);
            return;
        }
        self.yaw -= 0.006 * f64::from(by.x);
        self.pitch = (self.pitch + 0.006 * f64::from(by.y))
            .clamp(if self.is_volume { -FRAC_PI_2 } else { 0.06 }, FRAC_PI_2);
    }

    pub fn pan(&mut self, lens: &Lens, by: Vec2) {
        let middle = lens.rect.center();
        if let Some(point) = self.point_at(lens, middle - by).filter(|_| !self.is_behind_cue()) {
            (self.target, self.framed, self.follow) = (point, None, Follow::Nothing);
        }
    }

    /// Comes nearer by this factor, keeping the point under the pointer where it is.
    pub fn zoom(&mut self, lens: &Lens, factor: f64, pointer: Pos2, size: f64) {
        if self.is_behind_cue() {
            self.stance.distance = (self.stance.distance / factor).clamp(0.5, 6.0);
            return;
        }
        let distance = (self.distance / factor).clamp(1e-6 * size, 1e3 * size);
        let near = |point: &Vec3| (point - self.target).norm() < 3.0 * self.distance;
        let point = self.point_at(lens, pointer).filter(near).unwrap_or(self.target);
        self.target = point + (self.target - point) * (distance / self.distance);
        (self.distance, self.framed) = (distance, None);
    }

    /// Its own yaw and pitch.
    fn angles(&self) -> [f64; 2] {
        if self.flat {
            [if self.is_upright { -FRAC_PI_2 } else { 0.0 }, FRAC_PI_2]
        } else {
            [self.yaw, self.pitch]
        }
    }

    fn own_lens(&self, rect: Rect) -> Lens {
        Lens::new(rect, self.target, self.distance, self.angles(), self.flat)
    }

    pub fn lens(&self, rect: Rect) -> Lens {
        let (Stance { ball, aim, distance, pitch, share }, [yaw, own_pitch]) =
            (self.stance, self.angles());
        if !self.is_behind_cue() {
            return self.own_lens(rect);
        }
        // This puts the cue ball in the lower part of the view.
        let target = flat(ball) + heading(aim) * (distance * 0.13 / libm::sin(pitch + 0.13));
        let turn = (aim - FRAC_PI_2 - yaw + PI).rem_euclid(TAU) - PI;
        let angles = [yaw + turn * share, own_pitch + (pitch - own_pitch) * share];
        let distance = self.distance + (distance - self.distance) * share;
        Lens::new(rect, self.target.lerp(&target, share), distance, angles, false)
    }
}

/// A camera in a rectangle of the screen.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub rect: Rect,
    pub target: Vec3,
    pub distance: f64,
    pub flat: bool,
    /// Right, up, and towards the eye.
    pub axes: [Vec3; 3],
}

impl Lens {
    fn new(rect: Rect, target: Vec3, distance: f64, angles: [f64; 2], flat: bool) -> Self {
        let [right, rise] = angles.map(heading);
        let back = if flat { UP } else { right.cross(&UP) * rise.x + UP * rise.y };
        Self { rect, target, distance, flat, axes: [right, back.cross(&right), back] }
    }

    /// Screen points to a metre at `point`, unless that is behind the eye.
    fn scale(&self, point: Vec3) -> Option<f64> {
        let depth =
            self.distance - if self.flat { 0.0 } else { (point - self.target).dot(&self.axes[2]) };
        (depth > 0.02 * self.distance)
            .then(|| 0.5 * f64::from(self.rect.height()) / (TANGENT * depth))
    }

    /// Screen points to a metre at the target, and without perspective everywhere.
    pub fn flat_scale(&self) -> f64 {
        self.scale(self.target).unwrap_or(1.0)
    }

    pub fn spot(&self, point: Vec3) -> Option<Pos2> {
        /// Beyond this many points, lines are no longer drawn truly.
        const FAR: f64 = 1e7;
        let (scale, offset) = (self.scale(point)?, point - self.target);
        let [x, y] = [0, 1].map(|k| (offset.dot(&self.axes[k]) * scale).clamp(-FAR, FAR) as f32);
        Some(self.rect.center() + vec2(x, -y))
    }

    /// How long `length` looks at `point`.
    pub fn size(&self, point: Vec3, length: f64) -> f32 {
        (self.scale(point).unwrap_or(0.0) * length).min(1e5) as f32
    }

    /// The way from the target to the point as far from the eye that is seen at `spot`.
    fn across(&self, spot: Pos2) -> Option<Vec3> {
        let (offset, scale) = (spot - self.rect.center(), self.scale(self.target)?);
        Some((self.axes[0] * f64::from(offset.x) - self.axes[1] * f64::from(offset.y)) / scale)
    }

    /// The point at this height that is seen at `spot`.
    pub fn ground(&self, spot: Pos2, height: f64) -> Option<Vec3> {
        let across = self.across(spot)?;
        let eye = self.target + self.axes[2] * self.distance;
        let ray = self.target + across - eye;
        let along = (height - eye.z) / ray.z;
        let point = if self.flat { self.target + across } else { eye + ray * along };
        (self.flat || (0.0..50.0).contains(&along)).then(|| Vec3::new(point.x, point.y, height))
    }
}
