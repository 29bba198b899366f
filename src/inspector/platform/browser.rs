//! The inspector in a web page: a canvas, a turn for the session in each frame, uploads, downloads and links.
//!
//! `web/site/page.js` is the page's side of it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::Context;
use eframe::web_sys::HtmlCanvasElement;
use wasm_bindgen::prelude::*;

use super::app::App;
use super::dialogs::{Choice, Dialog};
use super::scene::gpu::Gpu;
use super::session::files::{Document, Source};
use super::session::snapshot::Snapshot;
use super::session::worker::{Mail, Server};
use super::session::{Kind, Request};

pub const IS_PAGE: bool = true;

/// How long the session works in one frame.
pub const TURN: Duration = Duration::from_millis(10);

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = pickFile)]
    fn pick_file();
    #[wasm_bindgen(js_name = setTitle)]
    fn set_page_title(title: &str);
    /// Tells a screen reader what the canvas shows.
    fn announce(text: &str);
    /// Notes what to open after a reload. Returns whether there was room to.
    pub fn keep(link: Option<String>, is_unsaved: bool) -> bool;
    /// Puts a link in the address bar, and returns the whole address.
    pub fn address(link: &str) -> String;
}

thread_local! {
    /// What the page has been given to open, and the window to wake for it.
    static INBOX: RefCell<(VecDeque<Source>, Option<Context>)> = RefCell::default();
}

fn arrive(source: Source) {
    INBOX.with_borrow_mut(|(waiting, ctx)| {
        waiting.push_back(source);
        ctx.iter().for_each(Context::request_repaint);
    });
}

/// Runs the inspector in a canvas, on the scene of a `link`.
#[wasm_bindgen]
pub async fn start(
    canvas: HtmlCanvasElement,
    link: String,
    is_unsaved: bool,
) -> Result<(), JsValue> {
    let create = move |context: &eframe::CreationContext| {
        let gpu = Gpu::new(context.gl.clone().ok_or("there is no WebGL2")?)?;
        let (document, failure) = match Document::open(&Source::Link { text: link, is_unsaved }) {
            Ok(document) => (document, None),
            Err(error) => (Document::open(&Source::Path("break".into()))?, Some(error.to_string())),
        };
        let mut app = App::new(&context.egui_ctx, document, gpu, failure.is_none() && !is_unsaved);
        app.dialog = failure.map(Dialog::Failed);
        INBOX.with_borrow_mut(|(_, ctx)| *ctx = Some(context.egui_ctx.clone()));
        Ok(Box::new(app) as Box<dyn eframe::App>)
    };
    let options = eframe::WebOptions { depth_buffer: 24, ..Default::default() };
    eframe::WebRunner::new().start(canvas, options, Box::new(create)).await
}

/// Opens a file that the user has picked.
#[wasm_bindgen(js_name = openFile)]
pub fn open_file(name: String, bytes: Vec<u8>) {
    arrive(Source::Bytes(name.into(), bytes.into()));
}

/// Opens a link that the user has followed.
#[wasm_bindgen(js_name = openLink)]
pub fn open_link(text: String) {
    arrive(Source::Link { text, is_unsaved: false });
}

pub fn folder_of(_: &Path) -> Option<PathBuf> {
    None
}

/// The session, which works when its mail is collected.
pub struct Line {
    server: Server,
    wake: Box<dyn Fn()>,
}

impl Line {
    pub fn new(server: Server, wake: impl Fn() + 'static) -> Self {
        Self { server, wake: Box::new(wake) }
    }

    pub fn send(&mut self, request: Request) {
        self.server.take(request);
        (self.wake)();
    }

    pub fn collect(&mut self) -> Mail {
        if self.server.is_idle() {
            return Mail::default();
        }
        (self.wake)();
        self.server.turn().unwrap_or_default()
    }

    pub fn is_dead(&self) -> bool {
        false
    }
}

/// A file that is downloaded when it is published.
pub struct Output(String, Vec<u8>);

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self(path.to_string_lossy().into(), Vec::new()))
    }

    pub fn publish(self) -> io::Result<()> {
        download(&self.0, &self.1);
        Ok(())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.try_reserve(bytes.len())?;
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A download needs no choosing. A file that is picked arrives later, by itself.
pub fn chooser(app: &App, saving: Option<Kind>) -> Choice {
    if saving.is_none() {
        pick_file();
    }
    Box::pin(std::future::ready(
        saving.map(|kind| format!("{}.{}", app.snap.name, kind.extension()).into()),
    ))
}

/// What has come to be opened: a file that was picked or dropped, or a link.
pub fn arrival(ctx: &Context) -> Option<Source> {
    if let Some(file) = ctx.input(|input| input.raw.dropped_files.first().cloned()) {
        wasm_bindgen_futures::spawn_local(async move {
            // What cannot be read, such as a folder, is refused as an empty file is.
            arrive(Source::Bytes(
                file.path().into(),
                file.bytes_async().await.unwrap_or_default().into(),
            ));
        });
    }
    INBOX.with_borrow_mut(|(waiting, _)| waiting.pop_front())
}

pub fn set_title(_: &Context, title: &str) {
    set_page_title(title);
}

/// Describes the window to those who cannot see it.
pub fn describe(app: &App, snap: &Snapshot) {
    let mut text = format!("{}: ", snap.name);
    match snap.digest.as_ref().filter(|_| !app.playing && app.worker.is_ready()) {
        Some(digest) => {
            text += &format!("event {}, at {:?} s. Digest {digest}.", snap.events, snap.time)
        }
        None => text += "running.",
    }
    if let Some(contest) = snap.between_shots() {
        text += &format!(
            " {} shots played. {}",
            contest.game.situation().shots,
            super::panels::score::turn(contest)
        );
    }
    if let Some(Dialog::Failed(cause)) = &app.dialog {
        text += &format!(" That did not work: {cause}");
    }
    announce(&text);
}
