//! Totals, and how they go over the run.

use eframe::egui::{Color32, FontId, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotPoints, VLine};

use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::inspector::widgets::{amount, fact, hint, section, table, triple, words};
use crate::measure::Measurement;
use crate::model::EventKind;
use crate::render::look::{figure, round_down};

/// Round values, at least `fewest` of them.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, fewest: f64) -> Vec<GridMark> {
    let step_size = round_down((high - low) / fewest);
    let values = (0..20).map(|k| ((low / step_size).ceil() + f64::from(k)) * step_size + 0.0);
    values.take_while(|value| *value <= high).map(|value| GridMark { value, step_size }).collect()
}

/// A plot that shows all of its data, and leaves scrolling to the panel.
pub fn plot(id: &str, height: f32) -> Plot<'static> {
    let tick = |mark: GridMark, _: &_| {
        let digits = 1.0 + libm::floor(libm::log10(mark.value.abs()))
            - libm::floor(libm::log10(mark.step_size));
        figure(mark.value, if digits >= 1.0 { digits.min(12.0) as usize } else { 1 })
    };
    let still = Plot::new(id)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false);
    let plot = still.allow_axis_zoom_drag(false).height(height).grid_color(theme::HOVERED);
    let axis = |hints: AxisHints<'static>| {
        let hints = hints.formatter(tick).label_spacing(0.0..=1.0);
        hints.tick_label_font(FontId::proportional(11.0)).tick_label_color(theme::WEAK)
    };
    plot.x_grid_spacer(|input| marks(input, 2.6))
        .y_grid_spacer(|input| marks(input, 2.1))
        .grid_spacing(1.0..=20.0)
        .custom_x_axes(vec![axis(AxisHints::new_x())])
        // The plot measures its labels a frame late, so there must be room for the widest from the first.
        .custom_y_axes(vec![axis(AxisHints::new_y()).min_thickness(56.0)])
}

/// A curve's name, its colour, and its value in a sample.
type Series = (&'static str, Color32, fn(&Measurement) -> f64);

const ENERGY: [Series; 2] = [
    ("kinetic", theme::AMBER, |s| s.kinetic + s.spin),
    ("total", theme::ACCENT, Measurement::energy),
];
const MOMENTUM: [Series; 2] =
    [("x", theme::RED, |s| s.momentum.x), ("y", theme::GREEN, |s| s.momentum.y)];

fn history(ui: &mut Ui, snap: &Snapshot, title: &str, series: [Series; 2]) {
    section(ui, &format!("{title}, over time in {}", snap.clock.unit));
    let height = (0.15 * ui.ctx().content_rect().height()).clamp(100.0, 200.0);
    let ([start, end], unit) = (snap.span, snap.clock.seconds);
    let axes = plot(title, height).include_x(start / unit).include_x(end / unit).include_y(0.0);
    axes.show(ui, |plot| {
        for (name, color, value) in series {
            let samples = snap.samples.iter().filter(|s| s.time <= end && value(s).is_finite());
            let points: PlotPoints = samples.map(|s| [s.time / unit, value(s)]).collect();
            plot.line(Line::new(name, points).color(color).width(1.5));
        }
        plot.vline(VLine::new("now", snap.time / unit).color(Color32::WHITE).width(1.0));
    });
    let now = snap.now.as_ref().or_else(|| snap.samples.iter().rfind(|s| s.time <= snap.time));
    ui.horizontal(|ui| {
        for (name, color, value) in series {
            let now = now.map_or(String::new(), |now| figure(value(now), 6));
            ui.label(RichText::new(format!("{name} {now}  ")).monospace().color(color));
        }
    });
}

/// Frames and events a second, by the wall's clock, when the run last played.
#[derive(Default)]
pub struct Rates {
    /// When counting began, the events by then, and the frames since.
    counting: Option<(f64, u64, u32)>,
    pub latest: Option<[f64; 2]>,
}

impl Rates {
    /// Counts a frame at the wall's time `now`. It has a number of `events` while the run plays.
    pub fn count(&mut self, now: f64, events: Option<u64>) {
        /// The seconds that a rate is taken over.
        const SPAN: f64 = 0.5;
        self.counting = match (self.counting, events) {
            (Some((since, before, frames)), Some(events)) if now - since >= SPAN => {
                let counts = [f64::from(frames + 1), events.saturating_sub(before) as f64];
                self.latest = Some(counts.map(|count| count / (now - since)));
                Some((now, events, 0))
            }
            (Some((since, before, frames)), Some(_)) => Some((since, before, frames + 1)),
            (_, events) => events.map(|events| (now, events, 0)),
        };
    }
}

pub fn panel(ui: &mut Ui, snap: &Snapshot, rates: &Rates) {
    table(ui, "rates", |ui| {
        for (place, name) in ["frames a second", "events a second"].into_iter().enumerate() {
            fact(
                ui,
                name,
                rates
                    .latest
                    .map_or("play to measure".into(), |rates| format!("{:.0}", rates[place])),
            );
        }
        let drift = snap.drift.map(|share| format!("{} %", figure(100.0 * share, 2)));
        fact(ui, "energy's drift", drift.unwrap_or("needs the audit".into()));
    });
    history(ui, snap, "Energy in J", ENERGY);
    history(ui, snap, "Momentum in kg·m/s", MOMENTUM);
    section(ui, "Now");
    table(ui, "now", |ui| {
        let in_play = snap.bodies.iter().filter(|body| body.in_play).count();
        fact(ui, "balls in play", in_play.to_string());
        fact(ui, "centre of mass", triple(snap.centre_of_mass));
        fact(ui, "digest", snap.digest.as_deref().map_or("", |digest| &digest[..24]));
        for &kind in EventKind::ALL.iter().filter(|&&kind| snap.counts.of(kind) > 0) {
            fact(ui, &words(kind.name()), snap.counts.of(kind).to_string());
        }
    });
    section(ui, "Audit");
    let clock = &snap.clock;
    match (&snap.failure, snap.audited_from) {
        (Some(failure), _) => {
            let (name, unit) = (words(failure.check.name()), failure.check.unit());
            let (value, limit) = (amount(failure.value, unit), amount(failure.limit, unit));
            let text = format!(
                "{name}: {value} against a limit of {limit}, at {}. {}",
                clock.exact(failure.time),
                failure.balls.join(", ")
            );
            ui.colored_label(theme::RED, text);
        }
        (None, Some(from)) => hint(
            ui,
            format!("Every check holds from {} to {}.", clock.rough(from), clock.rough(snap.seen)),
        ),
        (None, None) => hint(ui, "Off. Break on an audit failure to check the rest of this run."),
    }
}
