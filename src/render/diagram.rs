//! Laying out a run as seen from above, or in three dimensions from a slant, without perspective.

use super::Picture;
use super::drawing::{Anchor, Drawing, Ink, Spot, Style};
use super::film::Film;
use super::look::{self, FEW, Paint, Rgb, Scale};
use super::markings::Markings;
use super::reel::Reel;
use super::trail::Leg;
use super::{outline, region, wire};
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, heading, planar};
use crate::model::{MotionState, StateView, World};

/// Anything farther off the picture than this many pixels is drawn as if it were this far.
const FAR: f64 = 1e5;
/// The yaw and the pitch, in radians, from which a box is seen, and open space.
const BOX_VIEW: [f64; 2] = [0.45, 0.33];
const SPACE_VIEW: [f64; 2] = [0.0, 0.9];

/// Where everything goes in a picture. Every frame of an animation has the same.
pub struct Diagram<'a> {
    pub size: [u32; 2],
    title: &'a str,
    scale: Scale,
    cloth: bool,
    /// What it holds of the world.
    scene: Bounds<3>,
    /// Right, up and towards the eye, in three dimensions.
    axes: Option<[Vec3; 3]>,
    /// The point in the middle of the picture, along the first two.
    centre: [f64; 2],
    /// Pixels to a metre.
    zoom: f64,
    /// The size of text, in pixels. Lines and margins go with it.
    em: f32,
}

impl<'a> Diagram<'a> {
    /// For a run that has been played to its end.
    pub fn new(picture: &'a Picture, width: u32, reel: &Reel, film: &Film) -> Self {
        let (world, state @ StateView { balls, .. }) = (reel.world(), reel.view());
        let mut scene = film.region.with(region::of_scene(world, state));
        if world.table.size().is_none() && balls.len() <= FEW {
            for (track, ball) in film.tracks.iter().zip(balls) {
                let points = track.trail.points.iter().map(|point| point.position);
                points.for_each(|at| scene.take(at.into(), 2.0 * ball.radius));
            }
        }
        let axes = world.space().is_volume().then(|| {
            let is_bare = world.obstacles.list.is_empty() && world.table.size().is_none();
            let [right, rise] = if is_bare { SPACE_VIEW } else { BOX_VIEW }.map(heading);
            let back = right.cross(&UP) * rise.x + UP * rise.y;
            [right, back.cross(&right), back]
        });
        let mut region = Bounds::EMPTY;
        for corner in (0..8).filter(|_| scene.low[0] <= scene.high[0]) {
            region.take(projected(axes, scene.corner(corner)), 0.0);
        }
        let (centre, [x, y]) = region.centre_and_size();
        let em = (f64::from(width) / 80.0).max(11.0).min(f64::from(width) / 20.0);
        let inner = f64::from(width) - 3.0 * em;
        let tall = (inner * y / x).clamp(0.25 * inner, 0.8 * inner);
        let mut scale = Scale::new(picture.coloring, state);
        let [low, high] = film.scale.range;
        scale.range = [scale.range[0].min(low), scale.range[1].max(high)];
        Self {
            size: [width, (tall + 6.0 * em) as u32],
            title: picture.title.lines().next().unwrap_or_default(),
            scale,
            cloth: world.space().has_slate(),
            scene,
            axes,
            centre,
            zoom: (inner / x).min(tall / y),
            em: em as f32,
        }
    }

    fn spot(&self, point: [f64; 2]) -> Spot {
        let [x, y] = [0, 1].map(|k| ((point[k] - self.centre[k]) * self.zoom).clamp(-FAR, FAR));
        [0.5 * self.size[0] as f32 + x as f32, 0.5 * self.size[1] as f32 - y as f32]
    }

    fn place(&self, point: Vec3) -> Spot {
        self.spot(projected(self.axes, point))
    }

    fn wire(&self, out: &mut Drawing, points: &[Vec3], style: Style, ink: Ink) {
        out.line(points.iter().map(|&at| self.place(at)).collect(), style, ink);
    }

    fn spots(&self, points: &[[f64; 2]]) -> Vec<Spot> {
        points.iter().map(|&point| self.spot(point)).collect()
    }

    fn pixels(&self, length: f64) -> f32 {
        (length * self.zoom).min(FAR) as f32
    }

    pub fn draw(&self, reel: &Reel, film: &Film) -> Drawing {
        let (world, view @ StateView { time, balls, segments, .. }) = (reel.world(), reel.view());
        let endless_cloth = self.cloth && world.table.size().is_none();
        let mut out =
            Drawing::new(self.size, if endless_cloth { look::CLOTH } else { look::BACKDROP });
        self.table(&mut out, world, &view);
        self.fixtures(&mut out, world, &view);
        self.bonds(&mut out, reel, film);
        let bodies = || balls.iter().zip(segments.iter());
        let few = balls.len() <= FEW;
        for (track, (ball, segment)) in film.tracks.iter().zip(bodies()) {
            let color = self.scale.paint(ball, &segment, time, self.cloth).line();
            let (width, ink) = (0.1 * self.em, Ink(color, if few { 0.9 } else { 0.4 }));
            let strokes = track.trail.strokes();
            if let Some(start) = track.start.filter(|_| few && !strokes.is_empty()) {
                let (centre, radius) = (self.place(start), self.pixels(ball.radius));
                out.circle(centre, radius, Style::Stroke(0.7 * width), Ink(color, 0.55));
            }
            for (leg, points) in strokes {
                let style =
                    if leg == Leg::Air { Style::Dashed(width) } else { Style::Stroke(width) };
                self.wire(&mut out, &points, style, ink);
            }
        }
        let shown = bodies().filter(|(_, segment)| segment.state != MotionState::Removed);
        let mut shown: Vec<_> = shown
            .map(|(ball, segment)| (ball, segment, world.space().wrap(segment.position_at(time))))
            .collect();
        if let Some([_, _, back]) = self.axes {
            shown.sort_by(|a, b| a.2.dot(&back).total_cmp(&b.2.dot(&back)));
        }
        for (ball, segment, mut at) in shown {
            let mut radius = if segment.state.in_play() {
                ball.radius_after(time - segment.start)
            } else {
                ball.radius
            };
            if segment.state == MotionState::Pocketed {
                let pocket = world.table.nearest_pocket(at).unwrap_or(at);
                (at, radius) = (at.lerp(&pocket, 0.6), 0.75 * radius);
            }
            let paint = self.scale.paint(ball, &segment, time, self.cloth);
            let ([x, y], radius) =
                (self.place(at), self.pixels(radius).max(if few { 0.16 } else { 0.06 } * self.em));
            self.ball(&mut out, [x, y], radius, paint);
            let snooker = balls.len() > 16 && self.cloth;
            if few && paint.number.is_none() && !snooker {
                let (at, label) = ([x, y - radius - 0.6 * self.em], shortened(&ball.id, 24));
                out.text(label, at, 0.8 * self.em, Anchor::Middle, solid(look::TEXT));
            }
        }
        self.margins(&mut out, time);
        out
    }

    fn table(&self, out: &mut Drawing, world: &World, view: &StateView) {
        let table = &*world.table;
        let Some([x, y]) = table.size() else { return };
        if !self.cloth || table.railed_size().is_none() {
            let (bounds, width) = (wire::box_now(world, view, &self.scene), 0.1 * self.em);
            let ground = [0, 1, 3, 2].map(|corner| self.place(bounds.corner(corner)));
            out.polygon(
                ground.into(),
                Style::Fill,
                solid(if self.cloth { look::CLOTH } else { look::PLANE }),
            );
            for (ends, is_walled) in wire::sides(world, view, &self.scene) {
                self.wire(
                    out,
                    &ends,
                    if is_walled { Style::Stroke(width) } else { Style::Dashed(width) },
                    Ink(look::WALL, 0.6),
                );
            }
        } else {
            let [w, _] = outline::rail_widths(table);
            out.polygon(self.spots(&outline::frame(table)), Style::Fill, solid(look::WOOD));
            let [low, high] = [[-w, -w], [x + w, y + w]].map(|corner| self.spot(corner));
            out.rectangle(low, high, Style::Fill, solid(look::CLOTH));
            let Markings { diamonds, lines, spots } = Markings::of(table);
            for at in self.spots(&diamonds) {
                out.circle(at, self.pixels(0.12 * w), Style::Fill, Ink(look::IVORY, 0.8));
            }
            let stroke = Style::Stroke(self.pixels(0.07 * w));
            lines.iter().for_each(|line| out.line(self.spots(line), stroke, solid(look::CHALK)));
            for at in self.spots(&spots) {
                out.circle(at, self.pixels(0.13 * w), Style::Fill, solid(look::CHALK));
            }
        }
        for pocket in &table.pockets {
            let centre = self.spot(planar(pocket.centre));
            out.circle(centre, self.pixels(pocket.radius), Style::Fill, solid(look::HOLE));
        }
        for cushion in outline::cushions(table).iter().filter(|_| self.cloth) {
            out.polygon(self.spots(cushion), Style::Fill, solid(look::CUSHION));
        }
    }

    fn bonds(&self, out: &mut Drawing, reel: &Reel, film: &Film) {
        let bonds = (0..).zip(&reel.world().sandbox.bonds);
        for (_, bond) in bonds.filter(|(index, _)| !film.snapped.contains(index)) {
            if let Some(ends) = outline::bond(bond, reel.view()) {
                self.wire(out, &ends, Style::Stroke(0.12 * self.em), solid(look::BOND));
            }
        }
    }

    fn fixtures(&self, out: &mut Drawing, world: &World, view: &StateView) {
        for zone in &world.sandbox.zones {
            let ((name, color), centre) = (look::of_effect(&zone.effect), zone.shape.centre());
            let (style, ink) = (Style::Dashed(0.08 * self.em), Ink(color, 0.8));
            if self.axes.is_some() {
                wire::zone(&zone.shape, &self.scene)
                    .iter()
                    .for_each(|line| self.wire(out, line, style, ink));
            } else {
                let points = self.spots(&outline::zone(&zone.shape));
                out.polygon(points.clone(), Style::Fill, Ink(color, 0.16));
                out.polygon(points, style, ink);
            }
            let at = self.place(centre);
            out.text(name, at, 0.8 * self.em, Anchor::Middle, solid(color));
        }
        for (index, obstacle) in world.obstacles().iter().enumerate() {
            let color = wire::color(obstacle);
            if self.axes.is_some() || !wire::is_solid(obstacle) {
                let lines = wire::obstacle(world, view, index, &self.scene);
                lines.iter().for_each(|line| {
                    self.wire(out, line, Style::Stroke(0.14 * self.em), solid(color))
                });
                continue;
            }
            let offset = view.drives.offset_of(view.obstacles, index, view.time);
            let points: Vec<_> = obstacle
                .points
                .iter()
                .map(|[x, y]| self.spot([x + offset.x, y + offset.y]))
                .collect();
            let radius = self.pixels(obstacle.radius);
            let stroke = Style::Stroke((2.0 * radius).max(0.12 * self.em));
            match points[..] {
                [centre] => {
                    out.circle(centre, radius.max(0.1 * self.em), Style::Fill, solid(color))
                }
                [_, _, _, ..] if obstacle.closed => {
                    out.polygon(points.clone(), Style::Fill, Ink(color, 0.12));
                    out.polygon(points, stroke, solid(color));
                }
                _ => out.line(points, stroke, solid(color)),
            }
        }
    }

    fn ball(&self, out: &mut Drawing, [x, y]: Spot, radius: f32, paint: Paint) {
        if self.cloth && radius > 3.0 {
            let centre = [x + 0.15 * radius, y + 0.2 * radius];
            out.circle(centre, 1.05 * radius, Style::Fill, Ink([0; 3], 0.3));
        }
        if self.axes.is_some() && radius > 2.0 {
            // Discs that lighten towards a lamp at the upper left make a sphere.
            let shades = [
                (1.0, [0; 3], 0.55),
                (0.88, [0; 3], 0.25),
                (0.68, [0; 3], 0.0),
                (0.25, [0xff; 3], 0.4),
            ];
            for (size, tint, share) in shades {
                let shift = 0.5 * radius * (1.0 - size);
                out.circle(
                    [x - shift, y - shift],
                    size * radius,
                    Style::Fill,
                    solid(look::mix(paint.color, tint, share)),
                );
            }
            return;
        }
        let base = if paint.striped() { look::IVORY } else { paint.color };
        out.circle([x, y], radius, Style::Fill, solid(base));
        if paint.striped() {
            let arc = |side: f32| {
                (-4_i8..=4).map(move |k| {
                    let up = 0.16 * f32::from(k) * side;
                    [x + side * radius * (1.0 - up * up).sqrt(), y + radius * up]
                })
            };
            out.polygon(arc(1.0).chain(arc(-1.0)).collect(), Style::Fill, solid(paint.color));
        }
        if let Some(number) = paint.number.filter(|_| radius > 6.0) {
            out.circle([x, y], 0.56 * radius, Style::Fill, solid(look::IVORY));
            out.text(number.to_string(), [x, y], 0.8 * radius, Anchor::Middle, solid(look::INK));
        }
    }

    /// The title and the time above; the scales of length and colour below.
    fn margins(&self, out: &mut Drawing, time: f64) {
        let (em, ink) = (self.em, solid(look::TEXT));
        let (left, right) = (1.5 * em, self.size[0] as f32 - 1.5 * em);
        let (top, bottom, small) = (1.5 * em, self.size[1] as f32 - 1.5 * em, 0.85 * em);
        let room = ((right - left - 7.0 * em) / (0.5 * em)) as usize;
        out.text(shortened(self.title, room), [left, top], em, Anchor::Start, ink);
        out.text(format!("t = {} s", look::figure(time, 4)), [right, top], em, Anchor::End, ink);

        let (length, label) = look::round_length(f64::from(8.0 * em) / self.zoom);
        let (end, tick) = (left + self.pixels(length), bottom - 0.2 * em);
        let bar =
            vec![[left, tick], [left, bottom + 0.2 * em], [end, bottom + 0.2 * em], [end, tick]];
        out.line(bar, Style::Stroke(0.08 * em), ink);
        out.text(label, [end + 0.5 * em, bottom], small, Anchor::Start, ink);

        let Some(unit) = self.scale.unit() else { return };
        let [low, high] = self.scale.range.map(|value| look::figure(value, 3));
        let (start, cell) = (right - 14.0 * em, 0.25 * em);
        for k in 0..32_u8 {
            let (x, color) = (start + f32::from(k) * cell, self.scale.color(f64::from(k) / 31.0));
            let (from, to) = ([x, bottom - 0.3 * em], [x + 1.5 * cell, bottom + 0.3 * em]);
            out.rectangle(from, to, Style::Fill, solid(color));
        }
        let name = self.scale.coloring.name();
        out.text(format!("{name}  {low}"), [start - 0.5 * em, bottom], small, Anchor::End, ink);
        out.text(format!("{high} {unit}"), [start + 8.6 * em, bottom], small, Anchor::Start, ink);
    }
}

fn projected(axes: Option<[Vec3; 3]>, point: Vec3) -> [f64; 2] {
    axes.map_or(planar(point), |[right, up, _]| [right.dot(&point), up.dot(&point)])
}

fn solid(color: Rgb) -> Ink {
    Ink(color, 1.0)
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
