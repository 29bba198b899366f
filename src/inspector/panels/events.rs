//! The log of events, and why the last one happened.

use std::f64::consts::TAU;

use eframe::egui::{Align, Button, Label, Layout, RichText, Role, TextEdit, Ui, WidgetInfo};
use egui_plot::{HLine, Line, LineStyle, PlotPoints, Points, VLine};

use super::scrolling;
use super::statistics::plot;
use crate::inspector::app::App;
use crate::inspector::session::Move;
use crate::inspector::session::detail::Detail;
use crate::inspector::session::gap::Gap;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::inspector::widgets::{
    ROW, amount, ball_title, event_list, fact, hint, section, table, triple, words,
};
use crate::math::boxes::Bounds;
use crate::math::{UP, Vec3, flat};
use crate::model::{Event, EventKind, Motion, MotionState, Partner};
use crate::render::look::figure;

impl App {
    pub fn events_panel(&mut self, ui: &mut Ui, snap: &Snapshot) {
        let filter = TextEdit::singleline(&mut self.wants.filter).desired_width(f32::INFINITY);
        let field = ui.add(filter.hint_text("Filter by kind or ball, such as: cushion cue"));
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Filter events"));
        let height = (0.2 * ui.available_height() / ROW).round().max(3.0) * ROW;
        let mut clicked = event_list(ui, "log", snap, &snap.log, height);
        ui.separator();
        scrolling(ui, "detail", |ui| match &snap.detail {
            Some(detail) => {
                self.headline(ui, snap, detail);
                detail
                    .changes
                    .iter()
                    .take(detail.event.balls().count())
                    .for_each(|own| change(ui, snap, own));
                self.forces_panel(ui, detail);
                clicked = clicked.or(explain(ui, snap, detail));
            }
            None if snap.events > 0 => hint(
                ui,
                "Only held steps and ticks have happened lately. Unfold them to see them here.",
            ),
            None => hint(
                ui,
                "Nothing has happened yet. Press Right to step to the first event, or click one in the log.",
            ),
        });
        if let Some(number) = clicked {
            self.go(Move::Event(number));
        }
    }

    fn headline(&mut self, ui: &mut Ui, snap: &Snapshot, detail: &Detail) {
        let event = &detail.event;
        ui.horizontal(|ui| {
            ui.label(
                RichText::new(words(event.kind.name()))
                    .heading()
                    .color(theme::of_event(event.kind)),
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let button = ui.add_enabled(event.ball.is_some(), Button::new("Look closely"));
                if button.on_hover_text("Go to it, and bring its balls into view").clicked() {
                    self.look_closely(snap, detail);
                }
                let parties =
                    Label::new(RichText::new(snap.parties(event.ball, event.partner)).heading());
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(parties.truncate())
                });
            });
        });
        ui.add(Label::new(sentence(snap, detail)).wrap());
    }

    fn look_closely(&mut self, snap: &Snapshot, detail: &Detail) {
        let mut region = Bounds::EMPTY;
        let radius = |ball: usize| snap.body(ball).map_or(0.0, |body| body.radius);
        let least = 0.01 * snap.region.centre_and_size().1[0];
        for (ball, [_, (_, after)]) in &detail.changes {
            region.take(
                snap.world.space().wrap(after.position).into(),
                least.max(3.0 * radius(*ball)),
            );
        }
        self.camera.close_in(region);
        self.go(Move::Event(detail.number));
    }
}

/// What happened, in plain words.
fn sentence(snap: &Snapshot, Detail { event, cluster, changes, touch, .. }: &Detail) -> String {
    let name = |ball: u32| ball_title(snap.names.of(ball as usize));
    let ball = event.ball.map_or("The world".into(), name);
    let partner = match event.partner {
        Some(Partner::Ball(other)) => name(other).replacen("Ball", "ball", 1),
        Some(own @ (Partner::Rail(_) | Partner::Slate)) => format!("the {}", snap.partner(own)),
        other => other.map(|own| snap.partner(own)).unwrap_or_default(),
    };
    let sides = |ball: usize| changes.iter().find(|(own, _)| *own == ball).map(|(_, sides)| sides);
    let speed = |side: usize| {
        let mut velocities =
            event.balls().map(|ball| sides(ball).map_or(Vec3::zeros(), |own| own[side].1.velocity));
        let relative =
            velocities.next().unwrap_or_default() - velocities.next().unwrap_or_default();
        figure(touch.map_or(relative.norm(), |touch| relative.dot(&touch.normal).abs()), 3)
    };
    let shared = cluster.iter().filter(|(_, own)| own.impulse > 0.0).count();
    let states =
        event.balls().next().and_then(sides).map(|own| own.map(|(state, _)| words(state.name())));
    use EventKind::*;
    match event.kind {
        BallBall | Cushion | Slate if shared > 1 => {
            format!(
                "{ball} and {partner} pushed on each other, in an impact that {shared} contacts shared."
            )
        }
        BallBall => format!(
            "{ball} and {partner} met at {} m/s along the line of their centres, and parted at {} m/s.",
            speed(0),
            speed(1)
        ),
        Cushion | Slate => format!(
            "{ball} came towards {partner} at {} m/s, and left it at {} m/s.",
            speed(0),
            speed(1)
        ),
        Transition => states
            .map_or(format!("{ball} began another kind of motion."), |[was, is]| {
                format!("{ball} was {was}, and is now {is}.")
            }),
        Strike => format!("The cue struck it, and sent it off at {} m/s.", speed(1)),
        Miscue => "The cue struck it too far from its centre, and the tip slipped.".into(),
        Pocket => format!("{ball} dropped into {partner}."),
        OffTable => format!("{ball} left the table."),
        Held => "Balls that press on something moved on together, under steady forces.".into(),
        Sleep => "Balls that press on each other came to rest.".into(),
        Graze => format!("{ball} touched {partner}, and neither pushed the other."),
        Nudge => "Balls were moved apart, by less than the contact tolerance.".into(),
        Jam => "The solver ran out of work, so these balls lost their relative motion.".into(),
        Command => "A command took effect.".into(),
        Refused => "A command could not take effect, and changed nothing.".into(),
        Tick => "The forces at a distance were worked out afresh.".into(),
        Wrap => format!("{ball} came back in at the far side, moving as before."),
        Cull => format!("{ball} was removed for being too far out."),
        Enter => format!("{ball} entered {partner}."),
        Leave => format!("{ball} left {partner}."),
        Blocked => format!("{ball} was turned back, as there was no room at the far side."),
        Annihilate => format!("{ball} was removed by {partner}."),
        Snap => format!("The tension broke {partner}."),
        Shatter => format!("{ball} was hit harder than it could bear, and broke up."),
        Merge => format!("{ball} and {partner} became one."),
        Stall => "A wall, or growth, stopped before it could crush the balls.".into(),
        Thermostat => {
            format!("The thermostat gave {} a new velocity.", ball.replacen("Ball", "ball", 1))
        }
    }
}

/// One ball's motion before and after, side by side.
fn change(ui: &mut Ui, snap: &Snapshot, (ball, sides): &(usize, [(MotionState, Motion); 2])) {
    let id = snap.names.of(*ball);
    // What rounding leaves of a ball's speed as it stops on the cloth has no heading.
    let sides = sides.map(|(state, own)| {
        let is_noise = snap.on_cloth() && own.velocity.norm() < 1e-12;
        (state, if is_noise { Motion { velocity: Vec3::zeros(), ..own } } else { own })
    });
    ui.add_space(4.0);
    table(ui, &format!("change {ball}"), |ui| {
        let title: String = ball_title(id).chars().take(16).collect();
        ui.label(RichText::new(title).color(theme::ACCENT));
        ["before", "after"].into_iter().for_each(|side| drop(ui.weak(format!("{side:24}"))));
        ui.end_row();
        let mut compare = |name: &str, cell: &dyn Fn(&(MotionState, Motion)) -> Option<String>| {
            let cells = sides.each_ref().map(cell);
            if cells.iter().any(Option::is_some) {
                ui.weak(name);
                cells.into_iter().for_each(|text| drop(ui.label(text.unwrap_or("none".into()))));
                ui.end_row();
            }
        };
        let rate = |value: f64, unit: &str| Some(format!("{} {unit}", figure(value.abs(), 3)));
        let signed = |value: f64, [positive, negative]: [&str; 2]| {
            rate(value, if value > 0.0 { positive } else { negative }).filter(|_| value != 0.0)
        };
        compare("speed", &|(_, own)| rate(own.velocity.norm(), "m/s"));
        compare("heading", &|(_, own)| {
            let heading = libm::atan2(own.velocity.y, own.velocity.x).to_degrees();
            (flat(own.velocity) != Vec3::zeros()).then(|| format!("{:.1}°", heading + 0.0))
        });
        compare("vertical", &|(_, own)| signed(own.velocity.z, ["m/s up", "m/s down"]));
        let turns =
            |spin: f64| if spin.abs() < 0.005 * TAU && snap.on_cloth() { 0.0 } else { spin / TAU };
        if snap.on_cloth() {
            compare("roll", &|(_, own)| {
                let across = UP.cross(&own.velocity).try_normalize(0.0);
                let forward = across.map_or(flat(own.spin).norm(), |across| own.spin.dot(&across));
                signed(turns(forward), ["rev/s ahead", "rev/s back"])
            });
            compare("side spin", &|(_, own)| {
                signed(turns(own.spin.z), ["rev/s right", "rev/s left"])
            });
        } else {
            compare("spin", &|(_, own)| signed(turns(own.spin.norm()), ["rev/s"; 2]));
        }
        compare("state", &|(state, _)| snap.on_cloth().then(|| words(state.name())));
    });
}

/// The numbers behind it. Returns the number of an event in the cluster, if one is clicked.
fn explain(
    ui: &mut Ui,
    snap: &Snapshot,
    Detail { number, event, cluster, changes, touch, gap, .. }: &Detail,
) -> Option<u64> {
    let kind = |event: &Event| words(event.kind.name());
    let parties = |event: &Event| snap.parties(event.ball, event.partner);
    section(ui, "In the engine");
    table(ui, "event", |ui| {
        fact(ui, &format!("event {number}"), format!("at {} s", figure(event.time, 12)));
        if event.contacts > 0 {
            let plural = |count: u32, noun: &str| {
                format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
            };
            let (contacts, sweeps) =
                (plural(event.contacts, "contact"), plural(event.sweeps, "sweep"));
            fact(ui, "impulse", amount(event.impulse, "N·s"));
            fact(ui, "solver", format!("{}: {contacts}, {sweeps}", event.solver.name()));
            fact(ui, "limiter tier", event.tier.name());
        }
        if let Some(touch) = touch {
            fact(ui, "place, m", triple(touch.place));
            fact(ui, "normal", triple(touch.normal));
        }
        if event.nudge_energy != 0.0 {
            fact(ui, "nudge energy", amount(event.nudge_energy, "J"));
        }
    });
    if let Some(gap) = gap {
        gap_plot(ui, gap);
    }
    for (place, (ball, [(was, before), (is, after)])) in changes.iter().take(16).enumerate() {
        let state = if was == is {
            words(is.name())
        } else {
            format!("{} to {}", words(was.name()), words(is.name()))
        };
        section(ui, &format!("{}, in m/s and rad/s: {state}", ball_title(snap.names.of(*ball))));
        table(ui, &format!("vectors {place}"), |ui| {
            fact(ui, "v before", triple(before.velocity));
            fact(ui, "v after", triple(after.velocity));
            fact(ui, "ω before", triple(before.spin));
            fact(ui, "ω after", triple(after.spin));
        });
    }
    if cluster.len() < 2 {
        return None;
    }
    section(ui, &format!("Resolved together: {} events", cluster.len()));
    let mut clicked = None;
    table(ui, "cluster", |ui| {
        for (other, event) in cluster.iter().take(100) {
            let name = format!("{}: {}", kind(event), parties(event));
            if ui.selectable_label(other == number, name).clicked() {
                clicked = Some(*other);
            }
            ui.monospace(amount(event.impulse, "N·s"));
            ui.end_row();
        }
    });
    clicked
}

/// The curve is drawn on past the root, where the balls would have overlapped had nothing happened.
fn gap_plot(ui: &mut Ui, gap: &Gap) {
    section(
        ui,
        if gap.squared { "Gap polynomial: d² - reach², in m²" } else { "Gap polynomial, in m" },
    );
    let id = ui.make_persistent_id("whole segment");
    let mut whole = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    // A short segment fills its half of the plot, unless it has next to no length.
    let has_length = gap.root > 1e-6 * gap.scale;
    let to = if has_length { gap.root.min(2.0 * gap.scale) } else { 2.0 * gap.scale };
    let from = if whole && has_length { -gap.root } else { -to };
    let curve = |name, from: f64, to: f64| {
        let times = (0..=60).map(|k| from + (to - from) * f64::from(k) / 60.0);
        Line::new(name, times.map(|t| [t, gap.at(gap.root + t)]).collect::<PlotPoints>())
    };
    let height = (0.16 * ui.ctx().content_rect().height()).clamp(110.0, 190.0);
    plot("gap", height).show(ui, |plot| {
        let (began, dashed) = (from.max(-gap.root), LineStyle::dashed_dense());
        plot.hline(HLine::new("", 0.0).color(theme::WEAK).width(0.5));
        plot.vline(VLine::new("", 0.0).color(theme::AMBER).width(0.5));
        plot.line(curve("before the segment", from, began).color(theme::WEAK).style(dashed));
        plot.line(curve("gap", began, 0.0).color(theme::ACCENT).width(2.0));
        plot.line(curve("had nothing happened", 0.0, to).color(theme::ACCENT).style(dashed));
        plot.points(
            Points::new("root", vec![[0.0, gap.at(gap.root)]]).color(theme::AMBER).radius(4.0),
        );
    });
    ui.horizontal(|ui| {
        ui.label(RichText::new("seconds from the root").small().weak());
        ui.checkbox(&mut whole, RichText::new("whole segment").small());
    });
    ui.data_mut(|data| data.insert_temp(id, whole));
    let terms =
        gap.coefficients.iter().zip(["", " τ", " τ²", " τ³", " τ⁴"]).filter(|(c, _)| **c != 0.0);
    let terms: Vec<_> = terms.map(|(c, power)| format!("{}{power}", figure(*c, 4))).collect();
    // A line breaks only before a sign.
    let formula = terms.join(" + ").replace("+ -", "- ").replace(' ', "\u{a0}");
    let formula = formula.replace("\u{a0}+", " +").replace("\u{a0}-", " -");
    ui.monospace(format!(
        "{formula}\nτ = t - {} s\nroot at τ = {} s",
        figure(gap.start, 6),
        figure(gap.root, 6)
    ));
}
