//! The cue: aiming it, in a game or on any cloth, and striking.

use eframe::egui::{
    Atom, Button, Color32, CursorIcon, Role, Sense, Shape, Slider, SliderClamping, Stroke, Ui,
    WidgetInfo, vec2,
};

use super::{Pointer, ball_at};
use crate::game::{Call, Decision, Discipline, Hand, Shot};
use crate::inspector::app::{App, Mode};
use crate::inspector::scene::pen::Pen;
use crate::inspector::session::Request;
use crate::inspector::session::contest::{self, Act, Contest};
use crate::inspector::session::edit::{Edit, index_of};
use crate::inspector::session::snapshot::{Body, Snapshot};
use crate::inspector::theme::{self, rgb};
use crate::inspector::widgets::{hint, row, table};
use crate::math::{UP, Vec3, heading, level, planar};
use crate::model::{Command, Spots, Strike};
use crate::render::look;

/// The tip stays within this many radii of the centre.
const WIDEST: f32 = 0.9;

/// The fastest stroke, in m/s.
const FASTEST: f64 = 12.0;

pub struct Cue {
    /// Whether it is the means of a shot. In a game it always is.
    pub is_out: bool,
    /// The id of the ball to strike, outside a game.
    ball: Option<String>,
    pub strike: Strike,
    pub call: Call,
    /// Whether a game shows the whole of a shot before it is played.
    pub shows_all: bool,
    pub hold: Option<Hold>,
    /// The place in the history, and the count of shots, that the stroke was made ready for.
    readied: Option<(usize, u32)>,
    /// Since when it has been the computer's turn.
    pub waiting_since: Option<f64>,
}

/// What a drag is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// Drawing the cue back from its ball.
    Butt,
    /// Pointing it at the pointer.
    Target,
    /// Carrying the ball with this index in the game.
    Ball(usize),
}

impl Cue {
    pub fn new(snap: &Snapshot) -> Self {
        Self {
            is_out: snap.contest.is_some(),
            ball: None,
            strike: Strike::new(2.0, 0.0),
            call: Call::Nothing,
            shows_all: snap.contest.as_ref().is_some_and(Contest::is_practice),
            hold: None,
            readied: None,
            waiting_since: None,
        }
    }

    /// Turns it anticlockwise, to a whole hundredth of a degree.
    pub fn turn(&mut self, degrees: f64) {
        let hundredths = (100.0 * (self.strike.aim.to_degrees() + degrees)).round();
        self.strike.aim =
            (((hundredths + 17_999.0).rem_euclid(36_000.0) - 17_999.0) / 100.0).to_radians();
    }

    pub fn quicken(&mut self, by: f64) {
        self.strike.speed =
            ((100.0 * (self.strike.speed + by)).round() / 100.0).clamp(0.01, FASTEST);
    }

    fn point_along(&mut self, way: Vec3) {
        self.strike.aim = libm::atan2(way.y, way.x);
        self.turn(0.0);
    }

    /// A plain stroke at the nearest ball that is on.
    fn ready(&mut self, Contest { game, setup }: &Contest) {
        let now = game.situation();
        let is_hard = now.is_break
            && !matches!(setup.discipline, Discipline::Snooker | Discipline::ThreeCushion);
        (self.strike, self.call) =
            (Strike::new(if is_hard { 7.0 } else { 2.0 }, self.strike.aim), Call::Nothing);
        let ways = game
            .on()
            .iter()
            .filter_map(|ball| Some(level(now.position[ball]?) - level(now.position[now.cue]?)));
        ways.min_by(|a, b| a.norm().total_cmp(&b.norm()))
            .into_iter()
            .for_each(|way| self.point_along(way));
    }
}

impl App {
    pub(super) fn take_out_cue(&mut self, is_out: bool) {
        let snap = &self.snap;
        let first = snap.body_named("cue").or(snap.bodies.iter().find(|body| body.in_play));
        self.tools.cue.ball =
            self.wants.ball.clone().or(first.map(|body| snap.name_of(body).into()));
        self.tools.cue.is_out = is_out;
        self.playing &= !is_out;
    }

    pub fn look_along_cue(&mut self, on: bool) {
        self.camera.behind_cue = on && self.snap.on_cloth();
        if self.camera.behind_cue && !self.tools.cue.is_out {
            self.take_out_cue(true);
        }
    }

    /// The ball that the cue is at, if a shot could be played now.
    pub fn aimed_ball<'a>(&self, snap: &'a Snapshot) -> Option<&'a Body> {
        let id = match &snap.contest {
            Some(own) if snap.over && own.awaits_person() => {
                own.game.equipment().id(own.game.situation().cue)
            }
            Some(_) => return None,
            None => self.tools.cue.ball.as_deref().filter(|_| self.tools.cue.is_out)?,
        };
        snap.body_named(id).filter(|_| self.mode == Mode::Play && !self.playing)
    }

    pub(super) fn stroke(&self, snap: &Snapshot) -> Option<Command> {
        let ball = snap.name_of(self.aimed_ball(snap)?).into();
        Some(Command::Strike { ball, strike: self.tools.cue.strike })
    }

    pub(super) fn strike(&mut self) {
        let snap = self.snap.clone();
        // A second press must not strike again before the first shows.
        let Some(command @ Command::Strike { .. }) =
            self.stroke(&snap).filter(|_| !self.is_striking)
        else {
            return;
        };
        (self.wants.shot, self.is_striking) = (None, true);
        if snap.contest.is_some() {
            let cue = &self.tools.cue;
            return self.send(Request::Game(Act::Shoot(Shot::from(cue.strike).calling(cue.call))));
        }
        self.edit(Edit::shot(
            format!("Strike {}", self.tools.cue.ball.as_deref().unwrap_or_default()),
            command,
        ));
        self.playing = true;
    }

    pub fn take_hint(&mut self, decision: Decision) {
        match decision {
            Decision::Choose(choice) => {
                self.say(format!("The hint is to {}.", contest::words(choice)), false)
            }
            Decision::Shoot(shot) => {
                let is_practice = self.snap.contest.as_ref().is_some_and(Contest::is_practice);
                (self.tools.cue.strike, self.tools.cue.call) =
                    (shot.strike, if is_practice { Call::Nothing } else { shot.call });
                self.say("The cue is set to the computer's choice.", false);
            }
        }
    }

    pub(super) fn aim(&mut self, pointer: Option<Pointer>, pen: &Pen, snap: &Snapshot) {
        if let Some(contest) = snap.between_shots().filter(|own| own.awaits_person()) {
            let turn = Some((snap.history.1, contest.game.situation().shots));
            if std::mem::replace(&mut self.tools.cue.readied, turn) != turn {
                self.tools.cue.ready(contest);
            }
            mark_rules(pen, snap, contest, self.tools.cue.call);
        }
        match pointer {
            Some(pointer) => self.handle_cue(pointer, pen, snap),
            None => self.tools.cue.hold = None,
        }
        if let Some(body) = self.aimed_ball(snap) {
            let strike = self.tools.cue.strike;
            let least = snap.contest.as_ref().map_or(0.0, |own| own.game.least_elevation(strike));
            draw_cue(pen, body, &strike.with_elevation(strike.elevation.max(least)));
        }
    }

    fn handle_cue(&mut self, pointer: Pointer, pen: &Pen, snap: &Snapshot) {
        let under = ball_at(&snap.bodies, &pen.lens, pointer.began.unwrap_or(pointer.spot));
        let carried = snap.between_shots().zip(under).and_then(|(contest, body)| {
            let (now, ball) = (
                contest.game.situation(),
                contest.game.equipment().index(snap.name_of(body)).ok()?,
            );
            (contest.is_practice() || (ball == now.cue && now.in_hand.is_some())).then_some(ball)
        });
        if carried.is_some() {
            self.ctx.set_cursor_icon(CursorIcon::Grab);
        }
        if pointer.began.is_some() && under.is_some() && snap.contest.is_none() {
            (self.tools.cue.ball, self.playing) =
                (under.map(|body| snap.name_of(body).into()), false);
        }
        let Some(body) = self.aimed_ball(snap) else {
            self.tools.cue.hold = None;
            if pointer.clicked {
                self.select(snap, under);
            }
            return;
        };
        let (cue, is_behind) = (&mut self.tools.cue, self.camera.is_behind_cue());
        if pointer.began.is_some() {
            let is_butt = under.is_some_and(|own| own.index == body.index) && !is_behind;
            cue.hold = carried
                .map(Hold::Ball)
                .or(is_butt.then_some(Hold::Butt))
                .or(pen.lens.flat.then_some(Hold::Target));
        }
        let at = pen.lens.ground(pointer.spot, body.position.z);
        match (cue.hold, at) {
            (Some(Hold::Ball(ball)), Some(at)) => {
                pen.ring(
                    at,
                    body.radius,
                    0.0,
                    theme::ACCENT.gamma_multiply(0.4),
                    Stroke::new(2.0, theme::ACCENT),
                );
                if pointer.released {
                    self.send(Request::Game(Act::Place(
                        ball,
                        planar(at).map(|own| (own * 1e4).round() / 1e4),
                    )));
                }
            }
            (Some(Hold::Butt), Some(at)) => cue.point_along(body.position - at),
            (Some(Hold::Target), Some(at)) => cue.point_along(at - body.position),
            (None, Some(at)) if pointer.clicked => cue.point_along(at - body.position),
            (None, _) if is_behind => {
                let degrees = if pointer.shift { 0.01 } else { 0.05 };
                pointer
                    .dragged
                    .filter(|by| by.x != 0.0)
                    .into_iter()
                    .for_each(|by| cue.turn(-degrees * f64::from(by.x)));
            }
            _ => {}
        }
        self.tools.cue.hold.take_if(|_| pointer.released);
    }

    pub fn cue_controls(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let is_ready = self.aimed_ball(snap).is_some();
        ui.horizontal(|ui| {
            tip(ui, &mut self.tools.cue.strike);
            ui.vertical(|ui| {
                let button =
                    Button::new((Atom::grow(), "Strike", Atom::grow())).fill(theme::SELECTED);
                let button =
                    ui.add_enabled(is_ready, button.min_size(vec2(ui.available_width(), 28.0)));
                if button.on_hover_text("Enter").clicked() {
                    self.strike();
                }
                let mut is_behind = self.camera.behind_cue;
                if ui.checkbox(&mut is_behind, "Look along it").changed() {
                    self.look_along_cue(is_behind);
                }
                let Strike { side, top, .. } = self.tools.cue.strike;
                hint(ui, format!("side {side:+.2}, top {top:+.2}"));
            });
        });
        let cue = &mut self.tools.cue;
        let width = ui.available_width() - 158.0;
        ui.spacing_mut().slider_width = width;
        table(ui, "cue", |ui| {
            let mut degrees = cue.strike.aim.to_degrees();
            let label = ui.weak("aim, °");
            ui.horizontal(|ui| {
                let by = wheel(ui, width, degrees);
                let field =
                    eframe::egui::DragValue::new(&mut degrees).speed(0.01).fixed_decimals(2);
                if ui.add(field.update_while_editing(false)).labelled_by(label.id).changed()
                    || by != 0.0
                {
                    cue.strike.aim = degrees.to_radians();
                    cue.turn(by);
                }
            });
            ui.end_row();
            let Strike { speed, elevation, .. } = &mut cue.strike;
            for (name, value, unit, range, decimals) in [
                ("speed, m/s", speed, 1.0, 0.01..=FASTEST, 2),
                ("elevation, °", elevation, 1.0_f64.to_radians(), 0.0..=90.0, 1),
            ] {
                let mut shown = *value / unit;
                let slider = Slider::new(&mut shown, range)
                    .clamping(SliderClamping::Edits)
                    .drag_value_speed(0.02);
                if row(ui, name, |ui| {
                    ui.add(slider.custom_formatter(|own, _| format!("{own:.decimals$}")))
                })
                .changed()
                {
                    *value = shown * unit;
                }
            }
        });
    }

    /// Outside a game, a cue ball that has dropped can be put back where it began.
    pub(super) fn offer_respot(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let gone = self.tools.cue.ball.clone().filter(|id| snap.body_named(id).is_none());
        if let Some((index, ball)) = gone.and_then(|id| Some((index_of(&snap.world, &id)?, id)))
            && ui.button("Put the ball back").clicked()
        {
            let position = snap.world.starts.of(index).position;
            self.edit(Edit::shot(format!("Put {ball} back"), Command::Move { ball, position }));
        }
    }
}

/// A strip to drag, a hundredth of a degree for each point. Returns how many degrees it has been turned.
fn wheel(ui: &mut Ui, width: f32, degrees: f64) -> f64 {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 22.0), Sense::drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Fine aim"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4.0, theme::BACKDROP);
    let first = rect.left() - (100.0 * degrees).rem_euclid(10.0) as f32;
    for x in (0..=(width / 10.0) as u16 + 1).map(|k| first + 10.0 * f32::from(k)) {
        painter.vline(x, rect.y_range().shrink(5.0), Stroke::new(1.0, theme::WEAK));
    }
    let response = response
        .on_hover_cursor(CursorIcon::ResizeHorizontal)
        .on_hover_text("Drag to aim finely (Z, X)");
    -0.01 * f64::from(response.drag_delta().x)
}

/// Shows where a ball in hand may go, the balls that are on, and any call.
fn mark_rules(pen: &Pen, snap: &Snapshot, contest: &Contest, call: Call) {
    let (now, equipment) = (contest.game.situation(), contest.game.equipment());
    let ring = |ball: usize, margin, stroke| {
        let body = snap.body_named(equipment.id(ball));
        body.into_iter().for_each(|body| {
            pen.ring(body.position, body.radius, margin, Color32::TRANSPARENT, stroke)
        });
    };
    if contest.is_practice() {
        return;
    }
    let ([x, y], Spots { head, brown, green, .. }) =
        (equipment.size(), Spots::new(equipment.size()));
    let rim = |k: u32| {
        planar(
            level(brown)
                + heading(f64::from(k) * std::f64::consts::PI / 32.0) * (green[1] - brown[1]),
        )
    };
    let area: Vec<_> = match now.in_hand {
        None => Vec::new(),
        Some(Hand::Anywhere) => vec![[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]],
        Some(Hand::BehindHeadString) => vec![[0.0, 0.0], [head[0], 0.0], [head[0], y], [0.0, y]],
        Some(Hand::InTheD) => (16..=48).map(rim).collect(),
    };
    if now.in_hand.is_some() {
        pen.outline(&area, true, Stroke::new(1.5, theme::ACCENT));
        ring(now.cue, 5.0, Stroke::new(2.0, theme::ACCENT));
    }
    if !now.is_break
        && contest.game.on().len() <= 7
        && equipment.world().table().pocket_shapes().is_some()
    {
        contest.game.on().iter().for_each(|ball| ring(ball, 3.0, Stroke::new(1.0, Color32::WHITE)));
    }
    call.ball().into_iter().for_each(|ball| ring(ball, 4.0, Stroke::new(2.0, theme::AMBER)));
    if let Call::Pot { pocket, .. } = call {
        for (number, centre) in (0..).zip(equipment.world().table().pockets()) {
            pen.label(
                centre,
                -8.0,
                number,
                if number == pocket { theme::AMBER } else { theme::TEXT },
            );
        }
    }
}

/// The ball as the player sees it, with the tip's mark and the miscue limit.
fn tip(ui: &mut Ui, strike: &mut Strike) {
    const RADIUS: f32 = 36.0;
    let (rect, response) = ui.allocate_exact_size(vec2(2.0, 2.0) * RADIUS, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Tip offset"));
    if let Some(pointer) = response.interact_pointer_pos() {
        let offset = (pointer - rect.center()) / RADIUS;
        let offset = offset / (offset.length() / WIDEST).max(1.0);
        let round = |value: f32| (f64::from(value) * 20.0).round() / 20.0 + 0.0;
        (strike.side, strike.top) = (round(offset.x), round(-offset.y));
    }
    let (painter, faint) = (ui.painter(), Stroke::new(1.0, Color32::from_black_alpha(60)));
    painter.circle_filled(rect.center(), RADIUS, rgb(look::IVORY));
    painter.circle_stroke(rect.center(), RADIUS * strike.miscue_limit as f32, faint);
    painter.hline(rect.x_range(), rect.center().y, faint);
    painter.vline(rect.center().x, rect.y_range(), faint);
    let slips = strike.side * strike.side + strike.top * strike.top
        > strike.miscue_limit * strike.miscue_limit;
    let mark = rect.center() + RADIUS * vec2(strike.side as f32, -strike.top as f32);
    painter.circle_filled(mark, 6.0, if slips { theme::RED } else { theme::SELECTED });
    response.on_hover_text("Beyond the ring, the tip slips");
}

fn draw_cue(pen: &Pen, body: &Body, strike: &Strike) {
    /// From the tip to the butt: where each part ends, in radii of the ball, and its colour.
    const PARTS: [(f64, look::Rgb); 4] = [
        (0.25, [0x4d, 0x8d, 0xf7]),
        (1.0, look::IVORY),
        (28.0, [0xe2, 0xc0, 0x8a]),
        (48.0, [0x3a, 0x22, 0x16]),
    ];
    let (level, rise) = (heading(strike.aim), heading(strike.elevation));
    let (forward, right) = (level * rise.x - UP * rise.y, level.cross(&UP));
    let offset = right * strike.side + right.cross(&forward) * strike.top;
    let tip = body.position + (offset - forward * (1.2 + 0.5 * strike.speed)) * body.radius;
    let mut from = 0.0;
    for (to, color) in PARTS {
        let end = |along: f64| {
            let point = tip - forward * (along * body.radius);
            Some((pen.lens.spot(point)?, pen.lens.size(point, (0.2 + 0.006 * along) * body.radius)))
        };
        if let (Some((near, thin)), Some((far, thick))) = (end(from), end(to)) {
            let across = (far - near).normalized().rot90();
            let corners = vec![
                near + across * thin,
                far + across * thick,
                far - across * thick,
                near - across * thin,
            ];
            pen.painter.add(Shape::convex_polygon(corners, rgb(color), Stroke::NONE));
        }
        from = to;
    }
}
