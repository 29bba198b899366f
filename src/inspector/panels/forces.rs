//! The forces of a shared impact, over the fraction of a millisecond that it lasts.

use eframe::egui::{Color32, RichText, Slider, Ui};
use egui_plot::{Line, PlotPoints, VLine};

use super::statistics::plot;
use crate::inspector::app::App;
use crate::inspector::session::detail::Detail;

use crate::inspector::theme;
use crate::inspector::widgets::{hint, row, section, table};
use crate::render::clock::Clock;
use crate::render::look::figure;

impl App {
    pub(super) fn forces_panel(&mut self, ui: &mut Ui, Detail { event, forces, .. }: &Detail) {
        let Some(forces) = forces else { return };
        let (duration, clock) = (forces.duration(), Clock::suiting(forces.duration()));
        let (newtons, unit) = if forces.greatest() >= 2e3 { (1e3, "kN") } else { (1.0, "N") };
        section(ui, &format!("Each contact's force in {unit}, over time in {}", clock.unit));
        let own = forces.contacts.iter().position(|&(ball, partner)| {
            (Some(ball), Some(partner)) == (event.ball, event.partner)
        });
        let chart =
            plot("forces", 130.0).include_y(0.0).show_x(false).show_y(false).show(ui, |plot| {
                // The event's own contact is drawn last, over the others.
                for contact in
                    (0..forces.contacts.len()).filter(|&other| Some(other) != own).chain(own)
                {
                    let points = forces
                        .steps
                        .iter()
                        .map(|(time, all)| [time / clock.seconds, all[contact] / newtons]);
                    let (color, width) = if Some(contact) == own {
                        (theme::AMBER, 2.5)
                    } else {
                        (theme::ACCENT.gamma_multiply(0.6), 1.0)
                    };
                    plot.line(
                        Line::new("", points.collect::<PlotPoints>()).color(color).width(width),
                    );
                }
                if let Some(share) = self.within_impact {
                    plot.vline(
                        VLine::new("", share * duration / clock.seconds)
                            .color(Color32::WHITE)
                            .width(1.0),
                    );
                }
                plot.pointer_coordinate()
            });
        if let Some(pointer) = chart.inner.filter(|_| chart.response.hovered()) {
            self.within_impact = Some((pointer.x * clock.seconds / duration).clamp(0.0, 1.0));
        }
        let mut share = self.within_impact.unwrap_or(0.0);
        ui.spacing_mut().slider_width = ui.available_width() - 96.0;
        if table(ui, "within", |ui| {
            row(ui, "instant", |ui| ui.add(Slider::new(&mut share, 0.0..=1.0).show_value(false)))
        })
        .changed()
        {
            self.within_impact = Some(share).filter(|&share| share > 0.0);
        }
        match self.within_impact.zip(own) {
            Some((share, own)) => {
                let (time, force) = (
                    clock.rough(share * duration),
                    figure(forces.at(share * duration)[own] / newtons, 3),
                );
                ui.label(
                    RichText::new(format!(
                        "After {time}, this contact pushes with {force} {unit}."
                    ))
                    .color(theme::AMBER),
                );
            }
            None => hint(ui, "Point at the chart to see the force pass through the balls."),
        }
    }
}
