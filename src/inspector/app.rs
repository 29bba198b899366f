//! The window's state, and one frame of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, Rect, TextureHandle, Ui, ViewportCommand};

use super::dialogs::{Choice, Dialog};
use super::layout::Room;
use super::panels::browser::Browser;
use super::panels::statistics::Rates;
use super::scene::camera::Camera;
use super::scene::gpu::Gpu;
use super::session::edit::Edit;
use super::session::files::{Document, Source};
use super::session::snapshot::Snapshot;
use super::session::worker::Worker;
use super::session::{Kind, Move, News, Overlay, Request, Session, Tab, Wants};
use super::tools::Tools;
use super::{platform, theme};
use crate::model::named;
use crate::render::Coloring;

/// How long a message stays, in seconds.
const TOAST: f64 = 5.0;

named! {
    /// What the pointer does in the scene.
    Mode {
        Play = "Play",
        Draw = "Draw",
        Edit = "Edit",
    }
}

/// Something that would lose unsaved work.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Open(Source),
    Quit,
}

pub struct Toast {
    pub text: String,
    pub bad: bool,
    until: f64,
}

pub struct App {
    pub ctx: Context,
    pub worker: Worker,
    pub snap: Arc<Snapshot>,
    pub wants: Wants,
    /// What the worker was last told of them.
    told: Wants,
    pub playing: bool,
    pub speed: f64,
    /// The seconds of watching that the worker has yet to be asked for.
    owed: f64,
    pub mode: Mode,
    pub tools: Tools,
    pub camera: Camera,
    /// Where the scene is on the screen.
    pub view: Rect,
    pub gpu: Gpu,
    pub specks: Option<TextureHandle>,
    pub browser: Browser,
    pub show_left: bool,
    /// The right panel's tab, while that is folded away.
    pub last_tab: Tab,
    pub room: Room,
    pub rates: Rates,
    /// The instant within a shared impact whose forces are drawn, as a share of its length.
    pub within_impact: Option<f64>,
    pub dialog: Option<Dialog>,
    /// Asks the user for a file. Tests put their own in place of the system's.
    pub chooser: fn(&App, Option<Kind>) -> Choice,
    /// What to do once the save in progress has succeeded.
    pub after_save: Option<Intent>,
    /// Where files were last opened or saved.
    pub folder: PathBuf,
    pub toast: Option<Toast>,
    /// Whether an edit has been sent that no snapshot shows yet.
    editing: bool,
    /// Since when the worker has been behind.
    pub busy_since: Option<f64>,
    /// Whether a stroke has been sent that no snapshot shows yet.
    pub is_striking: bool,
    /// Whether a scene starts to play as soon as it is open.
    autoplay: bool,
    quitting: bool,
    title: String,
}

impl App {
    pub fn new(ctx: &Context, document: Document, gpu: Gpu, autoplay: bool) -> Self {
        theme::install(ctx);
        let waker = ctx.clone();

        let (worker, snap) = Worker::start(Session::new(document), move || waker.request_repaint());
        let mut app = Self {
            ctx: ctx.clone(),
            worker,
            wants: Wants { tab: Some(Tab::Events), ..Wants::default() },
            told: Wants::default(),
            playing: false,
            speed: 1.0,
            owed: 0.0,
            mode: Mode::Play,
            tools: Tools::new(&snap),
            camera: Camera::new(&snap),
            view: Rect::NOTHING,
            gpu,
            specks: None,
            browser: Browser::new(),
            show_left: true,
            last_tab: Tab::Events,
            room: Room::of(ctx.content_rect().size()),
            rates: Rates::default(),
            within_impact: None,
            dialog: None,
            chooser: platform::chooser,
            after_save: None,
            folder: PathBuf::new(),
            toast: None,
            editing: false,
            busy_since: None,
            is_striking: false,
            autoplay,
            quitting: false,
            title: String::new(),
            snap: Arc::new(snap),
        };
        app.show(Overlay::Fields, true);
        app.opened(false);
        app
    }

    /// Suits the view to a scene that has just been opened.
    fn opened(&mut self, is_at_start: bool) {
        let snap = Arc::clone(&self.snap);
        let (few, balls) = (snap.bodies.len() <= crate::render::look::FEW, snap.world.balls());
        (self.camera, self.tools) = (Camera::new(&snap), Tools::new(&snap));
        (self.wants.ball, self.wants.shot) = (None, None);
        (self.wants.window, self.wants.slice, self.wants.from_now) = (None, None, false);
        self.wants.filter.clear();
        // Where nothing collides, ticks are all that there is to step through.
        self.wants.fold = balls.is_empty() || balls.iter().any(|ball| ball.physics.collisions);
        self.wants.coloring =
            if few || snap.on_cloth() || balls.iter().any(|ball| ball.color.is_some()) {
                Coloring::Ball
            } else if snap.world.sandbox.thermal.is_some() {
                Coloring::Temperature
            } else if balls.iter().any(|ball| ball.charge != 0.0) {
                Coloring::Charge
            } else {
                Coloring::Speed
            };
        let is_game = snap.contest.is_some();
        self.show(Overlay::Tails, few && !is_game);
        if is_game {
            self.set_mode(Mode::Play);
        }
        if is_game || self.room != Room::Ample {
            self.show_tab(None);
            self.show_tools(is_game || self.mode != Mode::Play);
        }
        self.playing = self.autoplay && is_at_start && self.mode == Mode::Play && !is_game;
    }

    pub fn show(&mut self, overlay: Overlay, on: bool) {
        if on {
            self.wants.overlays.insert(overlay);
        } else {
            self.wants.overlays.remove(&overlay);
        }
    }

    pub fn send(&mut self, request: Request) {
        self.tell_wants();
        self.worker.send(request);
    }

    fn tell_wants(&mut self) {
        if self.wants != self.told {
            self.told = self.wants.clone();
            self.worker.send(Request::Want(self.wants.clone()));
        }
    }

    pub fn edit(&mut self, edit: Edit) {
        (self.editing, self.toast) = (true, None);
        self.send(Request::Edit(edit));
    }

    /// Pauses, and moves the playhead.
    pub fn go(&mut self, how: Move) {
        (self.playing, self.toast) = (false, None);
        if how == Move::Start {
            self.camera.rewind();
        }
        self.send(Request::Move(how));
    }

    /// Plays or pauses. A long search or seek is given up.
    pub fn toggle_play(&mut self) {
        let searching = !self.playing && self.is_slow();
        self.set_mode(Mode::Play);
        if searching {
            return self.send(Request::Stop);
        }
        if !self.playing && self.snap.over && self.worker.is_ready() {
            self.go(Move::Start);
        }
        (self.playing, self.owed, self.toast) = (!self.playing, 0.0, None);
        self.tools.cancel();
    }

    /// Whether the worker has been at one task for long enough to say so.
    pub fn is_slow(&self) -> bool {
        self.busy_since.is_some_and(|since| self.ctx.input(|input| input.time) > since + 0.5)
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if mode != self.mode {
            (self.mode, self.playing) = (mode, false);
            self.wants.is_editing = mode != Mode::Play;
            self.show_tools(self.show_left || mode != Mode::Play);
            self.tools.cancel();
            self.tools
                .selection
                .balls
                .extend(self.wants.ball.clone().filter(|_| mode == Mode::Edit));
        }
    }

    pub fn say(&mut self, text: impl Into<String>, bad: bool) {
        let until = self.ctx.input(|input| input.time) + TOAST;
        self.toast = Some(Toast { text: text.into(), bad, until });
    }

    fn is_unsaved(&self) -> bool {
        self.snap.at_risk.is_some() || self.editing
    }

    /// Does it at once, or asks first if work would be lost.
    pub fn intend(&mut self, intent: Intent) {
        if self.is_unsaved() {
            (self.dialog, self.playing) = (Some(Dialog::Unsaved(intent)), false);
        } else {
            self.carry_out(intent);
        }
    }

    pub fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Open(source) => {
                match &source {
                    Source::Path(path) => {
                        self.folder = platform::folder_of(path).unwrap_or(self.folder.clone())
                    }
                    Source::Blank(_) => self.set_mode(Mode::Draw),
                    _ => {}
                }
                self.send(Request::Open(source));
            }
            Intent::Quit => {
                self.quitting = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Takes what the worker has sent.
    pub fn listen(&mut self) {
        let (snapshot, news) = self.worker.collect();
        if let Some(snapshot) = snapshot {
            if snapshot.world.table().size() != self.snap.world.table().size() {
                self.camera.fit(&snapshot);
            }
            self.snap = Arc::new(snapshot);
        }
        for news in news {
            match news {
                News::Opened { is_at_start } => self.opened(is_at_start),
                News::Outdated(path, kind) => {
                    self.dialog = Some(Dialog::Replace { path, kind, is_outdated: true })
                }
                News::Thumbnail(name, size, pixels) => {
                    self.browser.take_picture(&self.ctx, name, size, &pixels)
                }
                News::Struck => (self.playing, self.wants.window) = (true, None),
                News::Hint(decision) => self.take_hint(decision),
                #[cfg(target_arch = "wasm32")]
                News::Link(link) => {
                    let address = platform::address(&link);
                    self.ctx.copy_text(address.clone());
                    self.dialog = Some(Dialog::Link(address));
                }
                #[cfg(target_arch = "wasm32")]
                News::Keep(link, is_unsaved) => {
                    if !platform::keep(link, is_unsaved) && is_unsaved {
                        self.say("This work is too large to outlast a reload of the page. Save it to keep it.", true);
                    }
                }
                News::Saved(name) => {
                    self.say(format!("Saved {name}"), false);
                    self.after_save.take().into_iter().for_each(|intent| self.carry_out(intent));
                }
                News::Halted(reason) => {
                    self.playing = false;
                    reason.into_iter().for_each(|reason| self.say(reason, false));
                }
                News::Notice(text) => self.say(text, false),
                News::Refused(text) => self.say(text, true),
                News::Failed(text) => {
                    (self.dialog, self.after_save) = (Some(Dialog::Failed(text)), None)
                }
            }
        }
        let now = self.ctx.input(|input| input.time);
        self.editing &= !self.worker.is_ready();
        self.is_striking &= !self.worker.is_ready();
        self.busy_since = if self.worker.is_ready() { None } else { self.busy_since.or(Some(now)) };
        self.toast.take_if(|toast| now > toast.until);
        if self.worker.has_failed() && self.dialog.is_none() {
            let text = "The simulation has stopped because of a fault in Carom. Please report it.";
            self.say(text, true);
        }
    }

    /// Files dropped on the window, and the window's close button.
    fn mind_the_window(&mut self) {
        if let Some(source) = platform::arrival(&self.ctx) {
            self.intend(Intent::Open(source));
        }
        let closing = self.ctx.input(|input| input.viewport().close_requested());
        if closing && self.is_unsaved() && !self.quitting {
            self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.intend(Intent::Quit);
        }
        let title =
            format!("{}{} - Carom", self.snap.name, if self.snap.unsaved { "*" } else { "" });
        if title != self.title {
            platform::set_title(&self.ctx, &title);
            self.title = title;
        }
    }

    /// Asks for the next stretch of the run once the last has come back, so requests never pile up.
    fn keep_playing(&mut self) {
        /// The longest stretch, in seconds of watching.
        const LONGEST: f64 = 0.25;
        if self.playing {
            let frame = f64::from(self.ctx.input(|input| input.stable_dt));
            self.owed = LONGEST.min(self.owed + frame);
            if self.worker.is_ready() {
                let seconds = std::mem::take(&mut self.owed) * self.speed * self.snap.pace;
                // Where frames are slow, the worker may use most of one.
                // A page's frames wait for that work, which would then only ever grow.
                let most = if platform::IS_PAGE {
                    Duration::ZERO
                } else {
                    Duration::from_secs_f64(LONGEST.min(0.7 * frame))
                };
                let work = most.max(platform::TURN);
                self.send(Request::Move(Move::Play(seconds, work)));
            }
            self.ctx.request_repaint();
        } else if self.toast.is_some() || !self.worker.is_ready() || self.worker.is_scouting() {
            self.ctx.request_repaint_after(Duration::from_millis(250));
        }
        self.tell_wants();
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        self.listen();
        self.mind_the_window();
        self.keys();
        self.lay_out(ui);
        self.let_the_computer_play();
        self.keep_playing();
        self.rates
            .count(self.ctx.input(|input| input.time), self.playing.then_some(self.snap.events));
        #[cfg(target_arch = "wasm32")]
        platform::describe(self, &self.snap);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.gpu.release();
    }
}
