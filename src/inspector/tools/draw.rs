//! Draw mode: what the pointer adds to the scene.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use eframe::egui::{Color32, CursorIcon, Pos2, Stroke};

use super::grid::rounded;
use super::{Pointer, REACH, ball_at, forms};
use crate::inspector::app::App;
use crate::inspector::scene::overlays::{self, arrow_time};
use crate::inspector::scene::pen::Pen;
use crate::inspector::session::edit::{Edit, index_of};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::math::{UP, Vec3, ZERO, flat, heading, level, planar};
use crate::model::{
    Acts, Ball, Bond, Command, Effect, Motion, Obstacle, Shape, WallMotion, Zone, named,
};
use crate::render::{look, outline};
use crate::scenario::design::NewGas;

named! {
    /// What a click or a drag adds.
    Tool {
        Ball = "Ball",
        Gas = "Gas",
        Rack = "Rack",
        Line = "Line",
        Polygon = "Polygon",
        Outline = "Outline",
        Circle = "Circle",
        Arc = "Arc",
        Mover = "Paddle",
        Zone = "Zone",
        Bond = "Bond",
        Field = "Field",
    }
}

/// The tool, and what the things that it adds are like.
pub struct Draw {
    pub tool: Tool,
    /// Where the drag in progress began.
    pub from: Option<Vec3>,
    /// The corners of an outline so far.
    corners: Vec<[f64; 2]>,
    pub ball: Ball,
    /// Of the plane that is drawn in, in three dimensions.
    pub height: f64,
    pub count: usize,
    pub rms_speed: f64,
    pub game: &'static str,
    pub sides: u32,
    /// The angle of an arc, in radians.
    pub sweep: f64,
    pub is_hollow: bool,
    /// Of a moving wall, with x along the wall and y across it.
    pub motion: WallMotion,
    pub effect: Effect,
    pub is_round: bool,
    pub bond: Bond,
    pub formulas: [String; 2],
    pub acts: Acts,
}

/// Ids that no ball has, or will have by a command.
pub fn new_ids(snap: &Snapshot) -> impl Iterator<Item = String> {
    let later = snap.world.commands.iter().filter_map(|(_, own)| {
        if let Command::Add { ball, .. } = own { Some(ball.id()) } else { None }
    });
    let taken: BTreeSet<_> = snap.names.all().chain(later).collect();
    let first = if snap.bodies.len() > look::FEW { snap.bodies.len() } else { 1 };
    (first..).map(|number| number.to_string()).filter(move |id| !taken.contains(id.as_str()))
}

impl Draw {
    pub fn new(snap: &Snapshot) -> Self {
        let (middle, [width, ..]) = snap.scene.centre_and_size();
        let small = look::round_down(width / 50.0);
        let (radius, mass) =
            snap.world.balls().last().map_or((small, 1.0), |ball| (ball.radius, ball.mass));
        Self {
            tool: Tool::Ball,
            from: None,
            corners: Vec::new(),
            ball: Ball::new("", radius, mass, snap.world.physics.clone()),
            height: rounded(middle[2], small),
            count: 50,
            rms_speed: look::round_down(0.25 * width / snap.pace),
            game: "8-ball",
            sides: 5,
            sweep: TAU / 2.0,
            is_hollow: false,
            motion: WallMotion::oscillating([0.0, 2.0 * small, 0.0], 1.0 / snap.pace),
            effect: forms::effects(snap)[0],
            is_round: false,
            bond: Bond::spring(
                [0, 1],
                look::round_down(50.0 * mass / (snap.pace * snap.pace)),
                1.0,
            ),
            formulas: ["0".into(), "-2*sin(x)".into()],
            acts: Acts::Acceleration,
        }
    }

    pub fn cancel(&mut self) {
        self.from = None;
        self.corners.clear();
    }

    /// Of a new ball's centre.
    pub fn height_in(&self, snap: &Snapshot) -> f64 {
        if snap.world.space().is_volume() { self.height } else { self.ball.radius }
    }

    /// The wall that a drag makes, with its numbers no finer than `fineness`.
    fn obstacle(&self, snap: &Snapshot, [from, to]: [Vec3; 2], fineness: f64) -> Option<Obstacle> {
        let (spoke, tidy) = (to - from, |own: f64| rounded(own, 1e-3 * fineness));
        let (length, angle) = (spoke.norm(), libm::atan2(spoke.y, spoke.x));
        let corner = |k: u32| {
            planar(from + heading(angle + TAU * f64::from(k) / f64::from(self.sides)) * length)
                .map(tidy)
        };
        let line = Obstacle::chain([planar(from), planar(to)]);
        let round = if snap.world.space().is_volume() {
            Obstacle::sphere(from, tidy(length))
        } else {
            Obstacle::circle(planar(from), tidy(length))
        };
        Some(match self.tool {
            Tool::Line => line,
            Tool::Polygon => Obstacle::polygon((0..self.sides).map(corner).collect::<Vec<_>>()),
            Tool::Circle => Obstacle { hollow: self.is_hollow, ..round },
            Tool::Arc => {
                // Its ends must meet the corners that they were snapped to, so nothing is rounded.
                let (radius, half) = (0.5 * length / libm::sin(0.5 * self.sweep), 0.5 * self.sweep);
                let inwards =
                    if self.sweep == TAU / 2.0 { 0.0 } else { radius * libm::cos(half) / length };
                let centre = from + 0.5 * spoke + UP.cross(&spoke) * inwards;
                Obstacle::arc(
                    planar(centre),
                    radius,
                    [angle - FRAC_PI_2 - half, angle - FRAC_PI_2 + half],
                )
            }
            Tool::Mover => {
                let turned = |own: Vec3| {
                    ((spoke * own.x + UP.cross(&spoke) * own.y) / length)
                        .map(|part| rounded(part, 1e-9 * own.amax()))
                };
                line.moving(WallMotion {
                    velocity: turned(self.motion.velocity),
                    amplitude: turned(self.motion.amplitude),
                    ..self.motion
                })
            }
            _ => return None,
        })
    }

    fn shape(&self, from: Vec3, to: Vec3) -> Shape {
        if self.is_round && self.tool == Tool::Zone {
            Shape::Circle { center: planar(from), radius: (to - from).norm() }
        } else {
            Shape::Rect { low: planar(from.inf(&to)), high: planar(from.sup(&to)) }
        }
    }

    /// The edit that adds a gas, within a rectangle or else all over the table.
    pub fn gas(&self, snap: &Snapshot, within: Option<[Vec3; 2]>) -> Edit {
        let (Ball { radius, mass, color, .. }, axes) =
            (self.ball.clone(), snap.world.space().axes());
        let corner = |at: Vec3, z: f64| [at.x, at.y, z][..axes].to_vec();
        let depth = snap.world.table().depth();
        let [bottom, top] =
            depth.map_or([snap.scene.low[2], snap.scene.high[2]], |depth| [0.0, depth]);
        let corners = within.map(|[a, b]| [corner(a.inf(&b), bottom), corner(a.sup(&b), top)]);
        let gas =
            NewGas { count: self.count, radius, mass, rms_speed: self.rms_speed, color, corners };
        Edit::design("Add a gas", move |design| design.with_gas(&gas))
    }

    pub fn rack(&self, apex: Option<[f64; 2]>) -> Edit {
        let game = self.game;
        Edit::design(format!("Rack {game}"), move |design| design.with_rack(game, apex))
    }
}

impl App {
    pub(super) fn draw(&mut self, pointer: Option<Pointer>, pen: &Pen, snap: &Snapshot) {
        self.mark_design(pen, snap);
        let (draw, grid, stroke) =
            (&mut self.tools.draw, &self.tools.grid, Stroke::new(2.0, theme::ACCENT));
        let is_raised = draw.tool == Tool::Ball
            || (draw.tool == Tool::Circle && snap.world.space().is_volume());
        let height = if is_raised { draw.height_in(snap) } else { 0.0 };
        let point = |spot: Pos2| {
            let at = pen.lens.ground(spot, height)?;
            Some(if is_raised {
                grid.nearest(&pen.lens, at)
            } else {
                grid.or_corner(snap, &pen.lens, at)
            })
        };
        let here = pointer.and_then(|pointer| point(pointer.spot));
        pen.line(
            draw.corners
                .iter()
                .copied()
                .map(level)
                .chain(here.filter(|_| !draw.corners.is_empty())),
            stroke,
        );
        draw.corners.iter().for_each(|&corner| pen.handle(level(corner), theme::ACCENT));
        let (Some(pointer), Some(to), false) = (pointer, here, draw.tool == Tool::Field) else {
            draw.from = None;
            return;
        };
        self.ctx.set_cursor_icon(CursorIcon::Crosshair);
        let text = format!("{}, {}", look::figure(to.x, 4), look::figure(to.y, 4));
        pen.words(pointer.spot + eframe::egui::vec2(48.0, 32.0), &text, theme::WEAK);
        let began = |spot| {
            if draw.tool == Tool::Bond { pen.lens.ground(spot, height) } else { point(spot) }
        };
        draw.from =
            pointer.began.filter(|_| draw.tool != Tool::Outline).and_then(began).or(draw.from);
        let from = draw.from.unwrap_or(to);
        let done = pointer.released && draw.from.take().is_some();
        let edit = match draw.tool {
            Tool::Outline => return self.add_corner(pointer, pen, to),
            Tool::Rack => pointer.clicked.then(|| draw.rack(Some(planar(to)))),
            Tool::Ball => {
                pen.ring(from, draw.ball.radius, 0.0, theme::ACCENT.gamma_multiply(0.3), stroke);
                pen.arrow(from, to - from, Stroke::new(2.0, Color32::WHITE));
                let velocity =
                    ((to - from) / arrow_time(snap)).map(|own| rounded(own, 1e-9 * own.abs()));
                (done || pointer.clicked).then(|| {
                    add_ball(snap, &draw.ball, Motion { position: from, velocity, spin: ZERO })
                })
            }
            _ if from == to => {
                if pointer.clicked {
                    self.say("Hold the button down and drag.", false);
                }
                None
            }
            Tool::Bond => {
                pen.line([from, to], stroke);
                return pen
                    .lens
                    .spot(from)
                    .filter(|_| done)
                    .into_iter()
                    .for_each(|spot| self.add_bond(pen, snap, [spot, pointer.spot]));
            }
            Tool::Zone | Tool::Gas => {
                let zone = Zone::new(draw.shape(from, to), draw.effect);
                pen.outline(&outline::zone(&zone.shape), true, stroke);
                done.then(|| match draw.tool {
                    Tool::Gas => draw.gas(snap, Some([from, to])),
                    _ => Edit::sandbox("Draw a zone", move |sandbox| sandbox.zones.push(zone)),
                })
            }
            tool => {
                draw.obstacle(snap, [from, to], 1.0 / pen.lens.flat_scale()).and_then(|obstacle| {
                    overlays::outline_of(pen, &obstacle, stroke);
                    pen.ring(
                        from,
                        if obstacle.points.is_empty() { obstacle.radius } else { 0.0 },
                        0.0,
                        Color32::TRANSPARENT,
                        stroke,
                    );
                    done.then(|| {
                        Edit::obstacles(format!("Draw: {}", tool.name().to_lowercase()), |list| {
                            list.push(obstacle)
                        })
                    })
                })
            }
        };
        edit.into_iter().for_each(|edit| self.edit(edit));
    }

    fn add_bond(&mut self, pen: &Pen, snap: &Snapshot, ends: [Pos2; 2]) {
        let [a, b] = ends.map(|end| ball_at(snap.subjects(), &pen.lens, end));
        let Some((a, b)) = a.zip(b).filter(|(a, b)| a.index != b.index) else {
            return self.say("Drag from one ball to another.", true);
        };
        let apart = snap.world.space().separation(a.position, b.position);
        let rest_length = if snap.world.space().is_volume() { apart } else { flat(apart) }.norm();
        let (bond, ids) = (self.tools.draw.bond, [a, b].map(|body| snap.name_of(body).to_owned()));
        self.edit(Edit::world(format!("Bond {} to {}", ids[0], ids[1]), move |world| {
            if let [Some(a), Some(b)] = ids.map(|id| index_of(world, &id)) {
                Arc::make_mut(&mut world.sandbox).bonds.push(Bond {
                    balls: [a as u32, b as u32],
                    rest_length,
                    ..bond
                });
            }
        }));
    }

    fn add_corner(&mut self, pointer: Pointer, pen: &Pen, at: Vec3) {
        let corners = &mut self.tools.draw.corners;
        let near = |corner: Option<&[f64; 2]>| {
            corner
                .and_then(|&c| pen.lens.spot(level(c)))
                .is_some_and(|spot| spot.distance(pointer.spot) < REACH)
        };
        if pointer.clicked && corners.len() > 2 && near(corners.first()) {
            self.finish_outline(true);
        } else if pointer.clicked && near(corners.last()) {
            self.finish_outline(false);
        } else if pointer.clicked {
            corners.push(planar(at));
        }
    }

    pub(super) fn finish_outline(&mut self, closed: bool) {
        let points = std::mem::take(&mut self.tools.draw.corners);
        if points.len() > 1 {
            let obstacle = Obstacle { closed, ..Obstacle::chain(points) };
            self.edit(Edit::obstacles("Draw: outline", |list| list.push(obstacle)));
        }
    }
}

fn add_ball(snap: &Snapshot, like: &Ball, motion: Motion) -> Edit {
    let id = new_ids(snap).next().unwrap_or_default();
    let physics =
        if snap.edits_start { snap.world.physics.clone() } else { Arc::new(snap.physics.clone()) };
    let ball = Ball { id: id.as_str().into(), physics, ..like.clone() };
    Edit::commands(format!("Add ball {id}"), [Command::Add { ball, motion }])
}
