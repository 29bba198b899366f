//! The whole window, driven by keys and pointer with no display.

mod design;
mod editing;
mod files;
mod games;
mod keys;
mod links;
mod moving;
mod panels;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Role;
use eframe::egui::{DroppedFile, Event as Input, Key, Modifiers, PointerButton, Pos2, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::app::App;
use super::dialogs::Dialog;
use super::scene::gpu::Gpu;
use super::session::files::{Document, Source};
use super::session::snapshot::Snapshot;
use crate::{Event, Simulation, Vec3, World};

/// `a` meets `b` at 1.5 s and stops. `b` meets the far wall at 6 s. `c` bounces at 3.5 s, out of their way.
const THREE: &str = "
    profile = 'simple2d'
    until = 8
    table.size = [16, 10]
    ball = [
        { id = 'a', position = [2.5, 5], velocity = [2, 0], radius = 0.5, mass = 1 },
        { id = 'b', position = [6.5, 5], radius = 0.5, mass = 1 },
        { id = 'c', position = [4, 1], velocity = [-1, 0], radius = 0.5, mass = 1 },
    ]";

struct Window {
    harness: Harness<'static, Option<App>>,
    folder: tempfile::TempDir,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

/// Each event of a straight run, with the digest just after it.
fn straight(world: &World, most: usize) -> Vec<(Event, String)> {
    let mut sim = Simulation::new(world);
    std::iter::from_fn(|| Some((sim.step().unwrap()?, sim.state().digest()))).take(most).collect()
}

fn digest_at(world: &World, time: f64) -> String {
    let mut sim = Simulation::new(world);
    while sim.step_until(time).unwrap().is_some() {}
    sim.state().digest()
}

#[track_caller]
fn assert_near(found: [f64; 2], wanted: [f64; 2]) {
    // A pointer's place has single precision.
    assert!((0..2).all(|k| (found[k] - wanted[k]).abs() < 1e-3), "{found:?} is not {wanted:?}");
}

impl Window {
    /// Paused at the start of a built-in scenario or a file.
    fn open(source: impl AsRef<Path>) -> Self {
        Self::sized(&Source::Path(source.as_ref().into()), [1280.0, 720.0])
    }

    fn sized(source: &Source, size: [f32; 2]) -> Self {
        let mut document = Some(Document::open(source).unwrap());
        let frame = move |ui: &mut Ui, app: &mut Option<App>| {
            let new = || App::new(ui.ctx(), document.take().unwrap(), Gpu::default(), false);
            app.get_or_insert_with(new).frame(ui);
        };
        let builder = Harness::builder().with_size(size).with_step_dt(0.05);
        let mut window = Self {
            harness: builder.build_ui_state(frame, None),
            folder: tempfile::tempdir().unwrap(),
        };
        window.app_mut().folder = window.folder.path().into();
        window.app_mut().chooser = |_, _| Box::pin(std::future::pending());
        window.settle();
        window
    }

    fn of(scenario: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.toml"), scenario).unwrap();
        let mut window = Self::open(folder.path().join("scene.toml"));
        window.app_mut().folder = folder.path().into();
        Self { folder, ..window }
    }

    fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    fn app_mut(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    fn snap(&self) -> Arc<Snapshot> {
        Arc::clone(&self.app().snap)
    }

    fn digest(&self) -> String {
        self.snap().digest.clone().unwrap()
    }

    fn toast(&self) -> &str {
        self.app().toast.as_ref().map_or("", |toast| &toast.text)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs frames, and waits for the worker after each. The window's clock stands still meanwhile, so
    /// a slow machine sees the same frames as a fast one.
    fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.harness.step();
            let (app, began) = (self.app_mut(), Instant::now());
            while !app.worker.is_ready() || app.worker.is_scouting() {
                assert!(!app.worker.has_failed() && began.elapsed() < Duration::from_secs(120));
                std::thread::sleep(Duration::from_micros(200));
                app.listen();
            }
        }
    }

    fn settle(&mut self) {
        self.frames(2);
    }

    fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn play_until_it_stops(&mut self) {
        self.press(Key::Space);
        for _ in 0..2000 {
            if !self.app().playing {
                return self.settle();
            }
            self.frames(1);
        }
        panic!("it is still playing at {} s", self.snap().time);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The last control of that name.
    #[track_caller]
    fn click(&mut self, label: &str) {
        let is_control = |node: &egui_kittest::Node| node.accesskit_node().role() != Role::Label;
        let control = self.harness.get_all_by_label(label).rfind(is_control).unwrap();
        // One that is scrolled out of sight cannot be pointed at.
        if control.rect().bottom() > 630.0 {
            control.click_accesskit()
        } else {
            control.click()
        }
        self.frames(3);
    }

    /// Replaces the text of the field that has the keyboard, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.press_with(Modifiers::COMMAND, Key::A);
        self.harness.event(Input::Text(text.into()));
        self.press(Key::Enter);
        self.settle();
    }

    #[track_caller]
    fn set(&mut self, label: &str, text: &str) {
        let field = self.harness.get_all_by_label(label).next().unwrap();
        if field.accesskit_node().role() == Role::Slider {
            field.set_value_accesskit(text.parse().unwrap());
            return self.settle();
        }
        field.focus();
        self.settle();
        self.enter(text);
    }

    /// Answers the file chooser with a name in the folder that it began in.
    #[track_caller]
    fn choose(&mut self, name: &str) {
        self.answer(Some(self.app().folder.join(name)));
    }

    #[track_caller]
    fn answer(&mut self, path: Option<PathBuf>) {
        let Some(Dialog::File { choice, .. }) = &mut self.app_mut().dialog else {
            panic!("no chooser is up");
        };
        *choice = Box::pin(std::future::ready(path));
        self.frames(4);
    }

    fn save(&mut self, name: &str) -> PathBuf {
        self.press_with(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.choose(name);
        self.path(name)
    }

    /// The text of the file that `of` made, after Ctrl+S.
    fn saved_text(&mut self) -> String {
        self.press_with(Modifiers::COMMAND, Key::S);
        assert!(self.app().dialog.is_none() && !self.snap().unsaved);
        std::fs::read_to_string(self.path("scene.toml")).unwrap()
    }

    fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.into())));
        self.frames(4);
    }

    /// Where a point of the world is on the screen, at the height of the first ball's centre.
    fn spot(&self, [x, y]: [f64; 2]) -> Pos2 {
        let (app, height) = (self.app(), self.snap().world.balls()[0].radius);
        app.camera.lens(app.view).spot(Vec3::new(x, y, height)).unwrap()
    }

    fn place(&self, id: &str) -> [f64; 2] {
        self.snap().body_named(id).unwrap().position.xy().into()
    }

    fn velocity(&self, id: &str) -> [f64; 2] {
        let [x, y, _] = self.snap().body_named(id).unwrap().velocity;
        [x.into(), y.into()]
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.harness.event(Input::PointerButton { pos, button, pressed, modifiers });
    }

    fn click_spot(&mut self, spot: Pos2) {
        self.harness.hover_at(spot);
        self.button(spot, true);
        self.button(spot, false);
        // Long enough for the next not to make a double click.
        self.frames(8);
    }

    fn click_at(&mut self, point: [f64; 2]) {
        self.click_spot(self.spot(point));
    }

    /// Leaves the button down.
    fn pull(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, true);
        [0.5, 1.0].into_iter().for_each(|share| self.harness.hover_at(from.lerp(to, share)));
        self.settle();
    }

    fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        let (from, to) = (self.spot(from), self.spot(to));
        self.pull(from, to);
        self.button(to, false);
        self.settle();
    }

    /// Clicks this share of the way along the timeline.
    fn scrub(&mut self, share: f32) {
        let track = self.harness.get_by_label("Timeline").rect().shrink(6.0);
        self.click_spot(track.left_center().lerp(track.right_center(), share));
    }
}
