//! The games, and the built-in scenarios by category.

use std::collections::BTreeMap;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, CollapsingHeader, ColorImage, Context, FontId, Image, Key, Rect, Role, Sense, TextEdit,
    TextureHandle, TextureOptions, Ui, WidgetInfo, vec2,
};

use crate::inspector::app::{App, Intent};
use crate::inspector::session::Request;
use crate::inspector::session::contest::Opponent;
use crate::inspector::session::files::Source;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::inspector::widgets::{choice, hint, section, table};
use crate::scenario::Scenario;

/// Each category's name on a line, and then its scenarios. One that is in none is listed last.
const CATEGORIES: &str = include_str!("../../../scenarios/categories.txt");

const ROW: f32 = 56.0;

pub struct Browser {
    descriptions: BTreeMap<&'static str, String>,
    pub categories: Vec<(&'static str, Vec<&'static str>)>,
    /// Each picture that has been asked for, once it has come.
    pub pictures: BTreeMap<&'static str, Option<TextureHandle>>,
    search: String,
    /// Of the next game.
    pub opponent: Opponent,
}

impl Browser {
    pub fn new() -> Self {
        let descriptions: BTreeMap<_, _> = Scenario::built_in_descriptions().collect();
        let category = |text: &'static str| {
            text.split_once('\n').map(|(name, own)| (name, own.split_whitespace().collect()))
        };
        let mut categories: Vec<(_, Vec<_>)> =
            CATEGORIES.split("# ").filter_map(category).collect();
        let others: Vec<_> = Scenario::built_in()
            .filter(|name| !categories.iter().any(|own| own.1.contains(name)))
            .collect();
        categories.extend((!others.is_empty()).then_some(("Others", others)));
        Self {
            descriptions,
            categories,
            pictures: BTreeMap::new(),
            search: String::new(),
            opponent: Opponent::Club,
        }
    }

    pub fn take_picture(
        &mut self,
        ctx: &Context,
        name: &'static str,
        size: [usize; 2],
        pixels: &[u8],
    ) {
        let image = ColorImage::from_rgba_premultiplied(size, pixels);
        self.pictures.insert(name, Some(ctx.load_texture(name, image, TextureOptions::LINEAR)));
    }

    /// The scenarios that have every word of the search, with matches by name first.
    fn found(&self) -> Vec<&'static str> {
        let search = self.search.to_lowercase();
        let has_all = |text: &str| search.split_whitespace().all(|word| text.contains(word));
        let matches =
            |(name, about): &(&&str, &String)| has_all(&format!("{name} {}", about.to_lowercase()));
        let mut found: Vec<_> =
            self.descriptions.iter().filter(matches).map(|(name, _)| *name).collect();
        found.sort_by_key(|name| (*name != search.trim(), !has_all(name)));
        found
    }
}

impl App {
    pub fn scenarios(&mut self, ui: &mut Ui, snap: &Snapshot) {
        section(ui, "Play a game");
        ui.horizontal_wrapped(|ui| self.game_buttons(ui));
        let (opponent, all) =
            (self.browser.opponent, Opponent::ALL.iter().map(|&own| (own.words(), own)));
        self.browser.opponent =
            table(ui, "opponent", |ui| choice(ui, "against", opponent.words(), all))
                .unwrap_or(opponent);

        section(ui, "Scenarios");
        let prompt = format!("Search {} scenarios", self.browser.descriptions.len());
        let field = ui.add(
            TextEdit::singleline(&mut self.browser.search)
                .hint_text(prompt)
                .desired_width(f32::INFINITY),
        );
        field.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Search scenarios"));
        if !self.browser.search.trim().is_empty() {
            let found = self.browser.found();
            if found.is_empty() {
                hint(ui, "No scenario has those words.");
            } else if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                self.intend(Intent::Open(Source::Path(found[0].into())));
            }
            return self.rows(ui, snap, &found);
        }
        ui.spacing_mut().indent = 14.0;
        for (category, names) in self.browser.categories.clone() {
            let header = CollapsingHeader::new(format!("{category}  ({})", names.len()));
            header.show_unindented(ui, |ui| self.rows(ui, snap, &names));
        }
    }

    fn rows(&mut self, ui: &mut Ui, snap: &Snapshot, names: &[&'static str]) {
        ui.spacing_mut().item_spacing.y = 0.0;
        for &name in names {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
            if !ui.is_rect_visible(rect) {
                continue;
            }
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
            // One at a time, so that they never hold up the run for long.
            if self.worker.is_ready() && !self.browser.pictures.contains_key(name) {
                self.browser.pictures.insert(name, None);
                self.send(Request::Thumbnail(name));
            }
            let fill = if name == snap.name {
                Some(theme::SELECTED)
            } else {
                response.hovered().then_some(theme::RAISED)
            };
            fill.into_iter().for_each(|fill| {
                _ = ui.painter().rect_filled(rect.shrink2(vec2(0.0, 1.0)), 5.0, fill)
            });
            let about = self.browser.descriptions.get(name).map_or("", String::as_str);
            row(ui, rect, [name, about], self.browser.pictures.get(name).and_then(Option::as_ref));
            if response.on_hover_text(about).clicked() {
                self.intend(Intent::Open(Source::Path(name.into())));
            }
        }
    }
}

fn row(ui: &Ui, rect: Rect, [name, about]: [&str; 2], picture: Option<&TextureHandle>) {
    let (painter, frame) =
        (ui.painter_at(rect), Rect::from_min_size(rect.min + vec2(4.0, 5.0), vec2(69.0, 46.0)));
    painter.rect_filled(frame, 3.0, theme::BACKDROP);
    picture
        .into_iter()
        .for_each(|picture| Image::new(picture).corner_radius(3).paint_at(ui, frame));
    let corner = frame.right_top() + vec2(7.0, -1.0);
    painter.text(corner, Align2::LEFT_TOP, name, FontId::proportional(13.5), theme::TEXT);
    let mut job = LayoutJob::simple(about.into(), FontId::proportional(11.5), theme::WEAK, 0.0);
    job.wrap = TextWrapping {
        max_width: rect.right() - corner.x - 4.0,
        max_rows: 2,
        ..Default::default()
    };
    painter.galley(corner + vec2(0.0, 18.0), painter.layout_job(job), theme::WEAK);
}
