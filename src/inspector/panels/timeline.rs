//! The timeline: where the events fall, and the playhead among them. It zooms.

use eframe::egui::{
    Align2, Button, Color32, FontId, Painter, PointerButton, Rect, Response, Role, Sense, Stroke,
    Ui, WidgetInfo, pos2, vec2,
};

use crate::inspector::app::App;
use crate::inspector::session::Move;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::render::look::{figure, round_down};

/// The times that a stretch of the screen stands for.
struct Axis {
    rect: Rect,
    start: f64,
    length: f64,
}

impl Axis {
    fn x(&self, time: f64) -> f32 {
        self.rect.left()
            + self.rect.width() * ((time - self.start) / self.length).clamp(0.0, 1.0) as f32
    }

    fn time(&self, x: f32) -> f64 {
        self.start
            + self.length * f64::from((x - self.rect.left()) / self.rect.width()).clamp(0.0, 1.0)
    }

    fn holds(&self, time: f64) -> bool {
        (self.start..=self.start + self.length).contains(&time)
    }
}

impl App {
    /// Shows a `length` of time from `start`, as far as the run has it.
    fn show_times(&mut self, snap: &Snapshot, start: f64, length: f64) {
        let [first, last] = snap.span;
        let length = length.max(1e-12 * last.abs());
        self.wants.window = (length < last - first).then(|| {
            let start = start.min(last - length).max(first);
            [start, start + length]
        });
    }

    /// Magnifies the timeline by a `factor`, keeping a `time` where it is.
    fn zoom_timeline(&mut self, snap: &Snapshot, factor: f64, time: f64) {
        let [start, end] = self.wants.window.unwrap_or(snap.span);
        self.show_times(snap, time - (time - start) / factor, (end - start) / factor);
    }

    pub(super) fn timeline(&mut self, ui: &mut Ui, snap: &Snapshot) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let (whole, response) = ui.allocate_exact_size(
                vec2(ui.available_width() - 58.0, 32.0),
                Sense::click_and_drag(),
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
            self.track(ui, snap, whole, response);
            for (sign, name, factor) in
                [("-", "Zoom the timeline out", 0.25), ("+", "Zoom the timeline in", 4.0)]
            {
                let button = ui.add_sized([26.0, 22.0], Button::new(sign)).on_hover_text(name);
                button.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
                if button.clicked() {
                    let [start, end] = self.wants.window.unwrap_or(snap.span);
                    self.show_times(
                        snap,
                        snap.time - 0.5 * (end - start) / factor,
                        (end - start) / factor,
                    );
                }
            }
        });
    }

    fn track(&mut self, ui: &Ui, snap: &Snapshot, whole: Rect, response: Response) {
        // While the playhead is held, the span stays as it was, or it would run away from the pointer.
        let is_held = response.is_pointer_button_down_on();
        let (span, before) = ui.data_mut(|data| {
            let (span, time) = data.get_temp_mut_or(response.id, (snap.span, snap.time));
            *span = if is_held { *span } else { snap.span };
            (*span, std::mem::replace(time, snap.time))
        });
        if let Some([start, end]) = self
            .wants
            .window
            .filter(|own| before != snap.time && !(own[0]..=own[1]).contains(&snap.time))
        {
            self.show_times(snap, snap.time - 0.2 * (end - start), end - start);
        }
        let [start, end] = self.wants.window.unwrap_or(span);
        let track = whole.with_max_y(whole.bottom() - 11.0);
        let axis = Axis {
            rect: track.shrink2(vec2(6.0, 0.0)),
            start,
            length: (end - start).max(f64::MIN_POSITIVE),
        };
        draw(ui.painter(), snap, track, &axis);

        let (scroll, pinch) =
            ui.input(|input| (input.smooth_scroll_delta, f64::from(input.zoom_delta())));
        let factor = pinch * libm::exp(0.006 * f64::from(scroll.y));
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            // A pixel's error would soon be magnified until the playhead was out of sight.
            let is_on_playhead =
                (axis.time(pointer.x - 8.0)..axis.time(pointer.x + 8.0)).contains(&snap.time);
            self.zoom_timeline(
                snap,
                factor,
                if is_on_playhead { snap.time } else { axis.time(pointer.x) },
            );
        } else if response.dragged_by(PointerButton::Secondary) {
            let by = f64::from(response.drag_delta().x / axis.rect.width()) * axis.length;
            self.show_times(snap, start - by, axis.length);
        }
        let is_seeking = response.clicked()
            || ui.input(|input| {
                input.pointer.primary_down()
                    && input.multi_touch().is_none()
                    && (input.pointer.delta().x != 0.0 || input.pointer.any_pressed())
            });
        match (response.interact_pointer_pos(), response.hover_pos()) {
            (Some(pointer), _) if is_seeking => self.go(Move::Time(axis.time(pointer.x))),
            (None, Some(pointer)) => {
                drop(response.on_hover_text_at_pointer(snap.clock.exact(axis.time(pointer.x))))
            }
            _ => {}
        }
    }
}

fn draw(painter: &Painter, snap: &Snapshot, track: Rect, axis: &Axis) {
    painter.rect_filled(track, 4.0, theme::BACKDROP);
    for (right, color) in
        [(axis.x(snap.seen) + 6.0, theme::RAISED), (axis.x(snap.time), theme::SELECTED)]
    {
        painter.rect_filled(track.with_max_x(right), 4.0, color.gamma_multiply(0.6));
    }
    let mut drawn = [f32::MIN; 2];
    for together in
        snap.marks.chunk_by(|a, b| a.0 == b.0).filter(|together| axis.holds(together[0].0))
    {
        let (color, x) = (theme::of_event(together[0].1), axis.x(together[0].0).round());
        let is_minor = color == theme::WEAK;
        // No zoom parts the events of one instant, so their mark stands out.
        let is_cluster = together.len() > 3 && !is_minor;
        if x - drawn[usize::from(is_minor)] >= 3.0 || is_cluster {
            drawn[usize::from(is_minor)] = x;
            let (height, width) =
                if is_cluster { (20.0, 3.0) } else { (if is_minor { 6.0 } else { 14.0 }, 1.0) };
            painter.vline(
                x + 0.5,
                track.bottom() - height..=track.bottom() - 1.0,
                Stroke::new(width, color.gamma_multiply(0.85)),
            );
        }
    }
    let unit = snap.clock.seconds;
    let step = round_down(axis.length / unit * f64::from(220.0 / track.width()));
    let times = (0..40).map(|k| ((axis.start / unit / step).ceil() + f64::from(k)) * step);
    for time in times.take_while(|&time| {
        step.is_normal() && snap.span[1] > snap.span[0] && axis.holds(time * unit)
    }) {
        let digits =
            1.0 + libm::floor(libm::log10(time.max(step))) - libm::floor(libm::log10(step));
        let (at, text) = (
            pos2(axis.x(time * unit), track.bottom() + 1.0),
            figure(time, digits.clamp(1.0, 15.0) as usize),
        );
        painter.text(at, Align2::CENTER_TOP, text, FontId::proportional(10.0), theme::WEAK);
    }
    if axis.holds(snap.time) || snap.span[1] == snap.span[0] {
        let head = Rect::from_center_size(
            pos2(axis.x(snap.time), track.center().y),
            vec2(4.0, track.height() + 4.0),
        );
        painter.rect_filled(head, 2.0, Color32::WHITE);
    }
}
