//! Small parts that many panels use.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align2, Button, Color32, ComboBox, DragValue, FontId, Grid, Label, Rect, Response, RichText,
    Role, Sense, Slider, TextEdit, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use super::session::snapshot::Snapshot;
use super::theme;
use crate::math::Vec3;
use crate::model::{Event, EventKind};
use crate::render::look::{Rgb, figure};

pub const ANY: RangeInclusive<f64> = -1e40..=1e40;
pub const POSITIVE: RangeInclusive<f64> = 1e-40..=1e40;
pub const NOT_NEGATIVE: RangeInclusive<f64> = 0.0..=1e40;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title).size(13.0).color(theme::ACCENT));
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).size(12.5).weak()).wrap());
}

/// Rows of a name and a value.
pub fn table<R>(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui) -> R) -> R {
    Grid::new(id).min_col_width(72.0).min_row_height(16.0).spacing([8.0, 3.0]).show(ui, rows).inner
}

/// A row of a table: a name, and the widget that it labels.
pub fn row(ui: &mut Ui, name: &str, add: impl FnOnce(&mut Ui) -> Response) -> Response {
    let label = ui.weak(name);
    let response = add(ui).labelled_by(label.id);
    ui.end_row();
    response
}

pub fn fact(ui: &mut Ui, name: &str, value: impl Into<String>) {
    ui.weak(name);
    ui.add(Label::new(RichText::new(value).monospace()).extend());
    ui.end_row();
}

pub fn amount(value: f64, unit: &str) -> String {
    if value.is_finite() { format!("{} {unit}", figure(value, 5)) } else { "never".into() }
}

/// Three columns of equal width.
pub fn triple(v: Vec3) -> String {
    let cell = |value: f64| match figure(value, 4) {
        text if text.len() > 8 => format!("{value:.1e}"),
        text => text,
    };
    format!("{:>8} {:>8} {:>8}", cell(v.x), cell(v.y), cell(v.z))
}

/// A name from files and output, as it reads in a sentence.
pub fn words(name: &str) -> String {
    name.replace("ball_ball", "ball-ball").replace('_', " ")
}

/// With a capital letter.
pub fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A ball's id as a heading.
pub fn ball_title(id: &str) -> String {
    if id.starts_with("ball") { id.into() } else { format!("Ball {id}") }
}

/// Shows a widget that edits a number, and gives the number only when the user lets go of it. An edit
/// is then one step of the history, however long the drag.
fn settled(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    add: impl FnOnce(&mut Ui, &mut f64) -> Response,
) -> bool {
    let id = ui.make_persistent_id(name);
    let mut shown = ui.data(|data| data.get_temp(id)).unwrap_or(*value);
    if row(ui, name, |ui| add(ui, &mut shown)).is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(id, shown));
        return false;
    }
    ui.data_mut(|data| data.remove::<f64>(id));
    let changed = shown != *value && shown.is_finite();
    if changed {
        *value = shown;
    }
    changed
}

/// A row of a table: a number to drag or type. Returns whether it has a new value.
pub fn number(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    range: RangeInclusive<f64>,
    unit: &str,
) -> bool {
    let speed = if *value == 0.0 { 0.01 } else { 0.01 * value.abs() };
    settled(ui, name, value, |ui, shown| {
        let (exact, text) = (*shown, figure(*shown, 4));
        let field = DragValue::new(shown)
            .speed(speed)
            .max_decimals(60)
            .range(range)
            .clamp_existing_to_range(false);
        let field = field.custom_formatter(|value, _| figure(value, 4)).update_while_editing(false);
        // Leaving the field untouched must not round its value.
        let field = field.custom_parser(|typed| {
            if typed == text { Some(exact) } else { typed.trim().parse().ok() }
        });
        ui.add(field.suffix(if unit.is_empty() { String::new() } else { format!(" {unit}") }))
    })
}

/// A row of a table: a number with a slider. A value outside its range can be typed.
pub fn slider(ui: &mut Ui, name: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool {
    settled(ui, name, value, |ui, shown| {
        let (exact, text) = (*shown, figure(*shown, 3));
        let slider = Slider::new(shown, range).clamping(eframe::egui::SliderClamping::Never);
        let slider =
            slider.custom_formatter(|value, _| figure(value, 3)).update_while_editing(false);
        ui.add(slider.custom_parser(|typed| {
            if typed == text { Some(exact) } else { typed.trim().parse().ok() }
        }))
    })
}

/// A row of a table: one of some named things. Returns it if the user picks another.
pub fn choice<T: Clone>(
    ui: &mut Ui,
    name: &str,
    current: &str,
    options: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Option<T> {
    let mut picked = None;
    let list = |ui: &mut Ui| {
        for (text, option) in options {
            let text = text.as_ref();
            if ui.selectable_label(text == current, text).clicked() && text != current {
                picked = Some(option);
            }
        }
    };
    let combo = ComboBox::from_id_salt(name).selected_text(current).width(134.0).height(400.0);
    row(ui, name, |ui| combo.show_ui(ui, list).response);
    picked
}

/// Two rows of a table: a colour by name or none, and any colour at all. Returns whether it has a new value.
pub fn color(ui: &mut Ui, value: &mut Option<Rgb>) -> bool {
    const PALETTE: [(&str, Rgb); 9] = [
        ("white", [0xf6, 0xf2, 0xe6]),
        ("yellow", [0xf5, 0xc2, 0x1b]),
        ("orange", [0xf2, 0x7d, 0x16]),
        ("red", [0xd9, 0x2b, 0x2b]),
        ("pink", [0xf4, 0x8f, 0xb1]),
        ("violet", [0x9b, 0x6b, 0xf2]),
        ("blue", [0x4d, 0x8d, 0xf7]),
        ("green", [0x3c, 0xc4, 0x6e]),
        ("grey", [0x6b, 0x72, 0x80]),
    ];
    let known =
        |color| PALETTE.iter().find(|(_, other)| *other == color).map_or("its own", |c| c.0);
    let options =
        PALETTE.map(|(name, color)| (name, Some(color))).into_iter().chain([("automatic", None)]);
    let named = choice(ui, "colour", value.map_or("automatic", known), options);
    named.or(any_color(ui, *value).map(Some)).map(|new| *value = new).is_some()
}

/// A picker, and a field for `#rrggbb`. Gives a new colour once the user has let go of it.
fn any_color(ui: &mut Ui, value: Option<Rgb>) -> Option<Rgb> {
    let (id, current) = (ui.make_persistent_id("any colour"), value.unwrap_or([0x80; 3]));
    let (mut shown, typed): (Rgb, Option<String>) =
        ui.data(|data| data.get_temp(id)).unwrap_or((current, None));
    let mut text = typed.unwrap_or(value.map(crate::scenario::color::hex).unwrap_or_default());
    let field = row(ui, "or any", |ui| {
        let both = ui.horizontal(|ui| {
            ui.color_edit_button_srgb(&mut shown);
            ui.add(TextEdit::singleline(&mut text).hint_text("#rrggbb").desired_width(76.0))
        });
        both.inner
    });
    if field.lost_focus() {
        shown = crate::scenario::color::parse(&text).unwrap_or(shown);
    }
    let typed = field.has_focus().then_some(text);
    if typed.is_some() || ui.input(|input| input.pointer.any_down()) {
        ui.data_mut(|data| data.insert_temp(id, (shown, typed)));
        return None;
    }
    ui.data_mut(|data| data.remove::<(Rgb, Option<String>)>(id));
    (shown != current).then_some(shown)
}

/// Buttons of equal width, of which one is on. Returns the one that is clicked.
pub fn segments<T: Copy + Ord>(
    ui: &mut Ui,
    width: f32,
    current: T,
    options: &[T],
    name: fn(T) -> &'static str,
) -> Option<T> {
    let each = (width - 3.0 * (options.len() - 1) as f32) / options.len() as f32;
    let row = ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 2.0);
        let button = |option| Button::new(name(option)).selected(option == current);
        options.iter().copied().filter(|&it| ui.add_sized([each, 24.0], button(it)).clicked()).max()
    });
    row.inner
}

pub const ROW: f32 = 19.0;

/// One line about an event: a number, a time, a kind, and who took part. `past` ones are brighter.
pub fn event_row(
    ui: &mut Ui,
    cells: [String; 4],
    color: Color32,
    current: bool,
    past: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, cells.join(" ").trim()));
    let painter = ui.painter().with_clip_rect(rect.intersect(ui.clip_rect()));
    if current || response.hovered() {
        painter.rect_filled(rect, 3.0, if current { theme::SELECTED } else { theme::RAISED });
    }
    let (mono, plain) = (FontId::monospace(11.0), FontId::proportional(13.0));
    let dim = |color: Color32| if past { color } else { color.gamma_multiply(0.6) };
    let at = |x: f32| pos2(rect.left() + x, rect.center().y);
    let [number, time, kind, parties] = cells;
    let left = if number.is_empty() { 0.0 } else { 8.0 + 6.7 * number.len().max(4) as f32 };
    painter.text(at(left - 4.0), Align2::RIGHT_CENTER, number, mono.clone(), dim(theme::WEAK));
    painter.text(at(left + 66.0), Align2::RIGHT_CENTER, time, mono, dim(theme::TEXT));
    painter.rect_filled(Rect::from_center_size(at(left + 77.0), vec2(3.0, 11.0)), 1.0, dim(color));
    painter.text(at(left + 84.0), Align2::LEFT_CENTER, kind, plain.clone(), dim(theme::TEXT));
    painter.text(at(left + 156.0), Align2::LEFT_CENTER, parties, plain, dim(theme::TEXT));
    response
}

/// A list of events that keeps the `current` one in view. Returns the number of one that is clicked.
pub fn event_list(
    ui: &mut Ui,
    id: &str,
    snap: &Snapshot,
    rows: &[(u64, Event)],
    height: f32,
) -> Option<u64> {
    let current = rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.0 <= snap.events)
        .max_by_key(|(_, row)| row.0);
    let (place, number) = (current.map_or(0, |(place, _)| place), current.map(|(_, row)| row.0));
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::drag());
    // It is scrolled from the current row, and not from the top, since rows come and go at both ends.
    let key = ui.make_persistent_id(id);
    let kept =
        ui.data(|data| data.get_temp::<(Option<u64>, f32)>(key)).filter(|kept| kept.0 == number);
    let wheel = if ui.rect_contains_pointer(rect) {
        ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y))
    } else {
        0.0
    };
    let centred = ROW * (place as f32 - (0.5 * height / ROW).floor());
    let most = (rows.len() as f32 * ROW - height).max(0.0);
    let top = (centred + kept.map_or(0.0, |kept| kept.1) - wheel - response.drag_delta().y)
        .clamp(0.0, most);
    ui.data_mut(|data| data.insert_temp(key, (number, top - centred)));

    let mut list = ui.new_child(UiBuilder::new().max_rect(rect.translate(vec2(0.0, -(top % ROW)))));
    list.shrink_clip_rect(rect);
    list.spacing_mut().item_spacing.y = 0.0;
    let mut clicked = None;
    let count = ((height + top % ROW) / ROW).ceil() as usize;
    for &(own, Event { time, kind, ball, partner, .. }) in
        rows.iter().skip((top / ROW) as usize).take(count)
    {
        let cells = [
            own.to_string(),
            snap.clock.digits(time),
            words(EventKind::name(kind)),
            snap.parties(ball, partner),
        ];
        if event_row(
            &mut list,
            cells,
            theme::of_event(kind),
            number == Some(own),
            own <= snap.events,
        )
        .clicked()
        {
            clicked = Some(own);
        }
    }
    if most > 0.0 {
        let length = (height * height / (most + height)).max(12.0);
        let thumb = Rect::from_min_size(
            rect.right_top() + vec2(-3.0, (height - length) * top / most),
            vec2(3.0, length),
        );
        ui.painter().rect_filled(thumb, 1.5, theme::HOVERED);
    }
    clicked
}
