//! The inspector on a desktop: a window, a thread for the session, and real files.

use std::cell::Cell;
use std::io::{self, BufWriter, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use eframe::egui::{Context, IconData, ViewportBuilder, ViewportCommand};

use super::app::App;
use super::dialogs::Choice;
use super::scene::gpu::Gpu;
use super::session::files::{Document, Source};
use super::session::worker::{Mail, Server};
use super::session::{Kind, Request};
use crate::draft::Draft;
use crate::model::Error;
use crate::render::drawing::{Anchor, Drawing, Ink, Style};
use crate::render::look;

pub const IS_PAGE: bool = false;

/// How long the session works before it looks at its requests again.
pub const TURN: Duration = Duration::from_millis(25);

/// The least width and height at which the panels leave room for the scene.
pub const SMALLEST: [f32; 2] = [390.0, 390.0];

/// Opens the window on a scenario, a map, a game or a recording, and returns when it is closed.
pub fn inspect(source: &Path, size: [f32; 2], autoplay: bool) -> Result<(), Error> {
    let document = Cell::new(Some(Document::open(&Source::Path(source.into()))?));
    let folder = folder_of(source).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let headless = cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(set);
    let create = |context: &eframe::CreationContext| {
        let gpu = Gpu::new(context.gl.clone().ok_or("there is no OpenGL")?)?;
        let mut app = App::new(
            &context.egui_ctx,
            document.take().ok_or("the window has closed")?,
            gpu,
            autoplay,
        );
        app.folder = folder.clone();
        Ok(app)
    };
    let outcome = if headless {
        Err("there is no display".into())
    } else {
        // Not every display can smooth edges.
        window(&create, size, 4).or_else(|first| window(&create, size, 0).map_err(|_| first))
    };
    outcome.map_err(|why| {
        Error::Io(format!(
            "cannot open the inspector: {why}\nIt needs a display and OpenGL 3.3. Without them, \
             `carom run break` simulates, and `carom render break -o break.png` draws a picture."
        ))
    })
}

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The windowing crates panic on some displays that they cannot use, so until the window is up a panic
/// is only a reason why it is not.
fn window(
    create: &dyn Fn(&eframe::CreationContext) -> Result<App, Failure>,
    size: [f32; 2],
    samples: u16,
) -> Result<(), String> {
    let viewport = ViewportBuilder::default().with_title("Carom").with_app_id("carom");
    let options = eframe::NativeOptions {
        viewport: viewport.with_inner_size(size).with_min_inner_size(SMALLEST).with_icon(icon()),
        multisampling: samples,
        depth_buffer: 24,
        ..Default::default()
    };
    let reason = Arc::new(Mutex::new(String::new()));
    let (usual, noted) = (Cell::new(Some(panic::take_hook())), Arc::clone(&reason));
    let restore = || usual.take().map(panic::set_hook).is_some();
    panic::set_hook(Box::new(move |info| {
        drop(noted.lock().map(|mut text| *text = info.payload_as_str().unwrap_or_default().into()));
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let create = Box::new(|context: &eframe::CreationContext| {
            let app = create(context)?;
            restore();
            Ok(Box::new(app) as Box<dyn eframe::App>)
        });
        eframe::run_native("carom", options, create)
    }));
    match (outcome, restore()) {
        (Ok(Err(eframe::Error::AppCreation(cause))), _) => Err(cause.to_string()),
        (Ok(ended), _) => ended.map_err(|error| error.to_string()),
        (Err(_), true) => Err(reason.lock().map(|text| text.clone()).unwrap_or_default()),
        (Err(fault), false) => panic::resume_unwind(fault),
    }
}

/// The 8 ball on cloth.
fn icon() -> IconData {
    let (mut drawing, middle) = (Drawing::new([64; 2], look::CLOTH), [32.0; 2]);
    drawing.circle(middle, 27.0, Style::Fill, Ink(look::INK, 1.0));
    drawing.circle(middle, 14.0, Style::Fill, Ink(look::IVORY, 1.0));
    drawing.text("8", middle, 24.0, Anchor::Middle, Ink(look::INK, 1.0));
    drawing
        .pixels()
        .map(|pixels| IconData { rgba: pixels.take(), width: 64, height: 64 })
        .unwrap_or_default()
}

/// The folder that holds the file at `path`, if there is such a file.
pub fn folder_of(path: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(path).ok().filter(|file| file.is_file())?;
    file.parent().map(Into::into)
}

/// The session, on its thread.
pub struct Line {
    /// Both are present until it is dropped.
    ends: Option<(Sender<Request>, JoinHandle<()>)>,
    mailbox: Arc<Mutex<Mail>>,
}

impl Line {
    pub fn new(mut server: Server, wake: impl Fn() + Send + 'static) -> Self {
        let ((requests, inbox), mailbox) = (channel(), Arc::<Mutex<Mail>>::default());
        let theirs = Arc::clone(&mailbox);
        let thread = std::thread::spawn(move || {
            loop {
                match if server.is_idle() {
                    inbox.recv().map_err(TryRecvError::from)
                } else {
                    inbox.try_recv()
                } {
                    Ok(request) => server.take(request),
                    Err(TryRecvError::Disconnected) => return,
                    Err(TryRecvError::Empty) => {
                        if let Some(mail) = server.turn() {
                            theirs.lock().unwrap_or_else(PoisonError::into_inner).add(mail);
                            wake();
                        }
                    }
                }
            }
        });
        Self { ends: Some((requests, thread)), mailbox }
    }

    pub fn send(&mut self, request: Request) {
        // If the thread has ended, `is_dead` says so.
        if let Some((requests, _)) = &self.ends {
            drop(requests.send(request));
        }
    }

    pub fn collect(&mut self) -> Mail {
        std::mem::take(&mut self.mailbox.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn is_dead(&self) -> bool {
        self.ends.as_ref().is_none_or(|(_, thread)| thread.is_finished())
    }
}

/// Waits for the thread, so that it removes any file that it has half made.
impl Drop for Line {
    fn drop(&mut self) {
        if let Some((requests, thread)) = self.ends.take() {
            drop(requests);
            drop(thread.join());
        }
    }
}

/// A file that takes the place of any old one only when it is published.
pub struct Output(BufWriter<std::fs::File>, Draft);

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        let draft = Draft::new(path)?;
        Ok(Self(BufWriter::new(draft.file.try_clone()?), draft))
    }

    pub fn publish(self) -> io::Result<()> {
        let Self(out, mut draft) = self;
        out.into_inner()?;
        draft.publish()
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Shows the system's file chooser, to save a kind of file or else to open one.
pub fn chooser(app: &App, saving: Option<Kind>) -> Choice {
    let chooser = rfd::AsyncFileDialog::new().set_directory(&app.folder);
    let name = app.snap.name.clone();
    Box::pin(async move {
        let file = if let Some(kind) = saving {
            let chooser = chooser.set_title(format!("Save as a {}", kind.name()));
            let chooser = chooser.add_filter(kind.name(), &[kind.extension()]);
            chooser.set_file_name(format!("{name}.{}", kind.extension())).save_file().await
        } else {
            let extensions = ["toml", "json", "txt", "xyz", "game", "carom"];
            let chooser = chooser.add_filter("Scenarios, maps, games and recordings", &extensions);
            chooser.set_title("Open").pick_file().await
        };
        file.map(PathBuf::from)
    })
}

/// What has come to be opened: a file that was dropped on the window.
pub fn arrival(ctx: &Context) -> Option<Source> {
    ctx.input(|input| input.raw.dropped_files.first().map(|file| Source::Path(file.path().into())))
}

pub fn set_title(ctx: &Context, title: &str) {
    ctx.send_viewport_cmd(ViewportCommand::Title(title.into()));
}
