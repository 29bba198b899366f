//! Laying out a run as seen from above, from the side or from a slant, without perspective.

use super::clock::Clock;
use super::drawing::{Anchor, Drawing, Ink, Spot, Style};
use super::film::Film;
use super::labels::{Labels, width_of};
use super::look::{self, FEW, Paint, Rgb, Scale};
use super::markings::Markings;
use super::reel::Reel;
use super::side::Section;
use super::trail::Leg;
use super::{Picture, View, margins};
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
pub struct Diagram {
    pub size: [u32; 2],
    pub title: String,
    pub clock: Clock,
    pub scale: Scale,
    pub legend: Vec<(String, Rgb)>,
    /// Whether it has margins and labels.
    has_words: bool,
    /// Present if a table is seen from the side.
    section: Option<Section>,
    cloth: bool,
    /// What it holds of the world.
    scene: Bounds<3>,
    /// Right, up and towards the eye, in three dimensions.
    axes: Option<[Vec3; 3]>,
    /// The point in the middle of the picture, along the first two.
    centre: [f64; 2],
    /// Pixels to a metre.
    pub zoom: f64,
    /// The size of text, in pixels. Lines and margins go with it.
    pub em: f32,
}

impl Diagram {
    /// For a run that has been played to its end.
    pub fn new(picture: &Picture, width: u32, reel: &Reel, film: &Film) -> Self {
        let (world, state @ StateView { balls, .. }) = (reel.world(), reel.view());
        let mut scene = film.region.with(region::of_scene(world, state));
        let section = (picture.view == View::Side && world.space().has_slate())
            .then(|| Section::of(world, film));
        if section.is_some() {
            scene = Bounds::EMPTY;
            state.in_play().for_each(|(ball, own)| {
                scene.take(own.position_at(state.time).into(), 2.0 * ball.radius)
            });
        }
        if section.is_some() || (world.table.size().is_none() && balls.len() <= FEW) {
            for (track, ball) in film.tracks.iter().zip(balls) {
                let points = track.trail.points.iter().map(|point| point.position);
                points.for_each(|at| scene.take(at.into(), 2.0 * ball.radius));
            }
        }
        let is_bare = world.obstacles.list.is_empty() && world.table.size().is_none();
        let angles = match picture.view {
            View::Side => Some([section.map_or(Vec3::x(), |own| own.along), Vec3::x()]),
            _ if !world.space().is_volume() => None,
            View::Top => Some([Vec3::x(), Vec3::y()]),
            View::Auto => Some(if is_bare { SPACE_VIEW } else { BOX_VIEW }.map(heading)),
        };
        let axes = angles.map(|[right, rise]| {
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
            title: picture.title.lines().next().unwrap_or_default().into(),
            clock: Clock::new(world, state.time),
            legend: margins::legend(world, state, picture.coloring),
            has_words: true,
            section,
            scale,
            cloth: world.space().has_slate(),
            scene,
            axes,
            centre,
            zoom: (inner / x).min(tall / y),
            em: em as f32,
        }
    }

    /// A small one, of three by two, without words.
    #[cfg(feature = "window")]
    pub fn thumbnail(width: u32, reel: &Reel, film: &Film) -> Self {
        let whole = Self::new(&Picture::new(), 1000, reel, film);
        let (size, margin) = ([width, 2 * width / 3], 6.0 * f64::from(whole.em));
        let room = (f64::from(width) / 1000.0)
            .min(f64::from(size[1]) / (f64::from(whole.size[1]) - margin));
        Self {
            size,
            zoom: 0.95 * room * whole.zoom,
            em: 0.09 * width as f32,
            has_words: false,
            ..whole
        }
    }

    fn spot(&self, point: [f64; 2]) -> Spot {
        let [x, y] = [0, 1].map(|k| ((point[k] - self.centre[k]) * self.zoom).clamp(-FAR, FAR));
        [0.5 * self.size[0] as f32 + x as f32, 0.5 * self.size[1] as f32 - y as f32]
    }

    pub fn place(&self, point: Vec3) -> Spot {
        self.spot(projected(self.axes, point))
    }

    fn wire(&self, out: &mut Drawing, points: &[Vec3], style: Style, ink: Ink) {
        out.line(points.iter().map(|&at| self.place(at)).collect(), style, ink);
    }

    fn spots(&self, points: &[[f64; 2]]) -> Vec<Spot> {
        points.iter().map(|&point| self.spot(point)).collect()
    }

    pub fn pixels(&self, length: f64) -> f32 {
        (length * self.zoom).min(FAR) as f32
    }

    pub fn draw(&self, reel: &Reel, film: &Film) -> Drawing {
        let (world, view @ StateView { time, balls, segments, .. }) = (reel.world(), reel.view());
        let endless_cloth = self.cloth && world.table.size().is_none() && self.section.is_none();
        let mut out =
            Drawing::new(self.size, if endless_cloth { look::CLOTH } else { look::BACKDROP });
        match self.section {
            Some(section) => section.draw(&mut out, self, world),
            None => self.table(&mut out, world, &view),
        }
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
        let [width, height] = self.size.map(|side| side as f32);
        let mut labels = Labels::within([[0.0, 2.1 * self.em], [width, height - 2.1 * self.em]]);
        let mut names = Vec::new();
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
            if few {
                labels.avoid([x, y], radius);
            }
            if few && paint.number.is_none() && !snooker {
                names.push((shortened(&ball.id, 24), [x, y], radius, look::TEXT));
            }
        }
        for zone in world.zones() {
            let (name, color) = look::of_effect(&zone.effect);
            names.push((name.into(), self.place(zone.shape.centre()), 0.0, color));
        }
        if self.has_words {
            let size = 0.8 * self.em;
            for (name, centre, radius, color) in names {
                if let Some(at) = labels.place([width_of(&name, size), 1.15 * size], centre, radius)
                {
                    out.text(name, at, size, Anchor::Middle, solid(color));
                }
            }
            self.margins(&mut out, time);
        }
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
            let (_, color) = look::of_effect(&zone.effect);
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
        if self.cloth && self.section.is_none() && radius > 3.0 {
            let centre = [x + 0.15 * radius, y + 0.2 * radius];
            out.circle(centre, 1.05 * radius, Style::Fill, Ink([0; 3], 0.3));
        }
        if self.axes.is_some() && !self.cloth && radius > 2.0 {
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
}

fn projected(axes: Option<[Vec3; 3]>, point: Vec3) -> [f64; 2] {
    axes.map_or(planar(point), |[right, up, _]| [right.dot(&point), up.dot(&point)])
}

pub fn solid(color: Rgb) -> Ink {
    Ink(color, 1.0)
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}
