//! What takes over the window for a moment: files, questions, errors and the list of keys.

use std::path::PathBuf;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use eframe::egui::{Align, Button, Frame, Id, Key, Label, Layout, Modal, RichText, ScrollArea, Ui};

use super::app::{App, Intent};
use super::keys::HELP;
use super::session::files::{Source, name_of};
use super::session::snapshot::Snapshot;
use super::session::{Kind, Request};
use super::theme;
use super::widgets::{hint, section, table};

/// The file that the user will choose, or `None` if they cancel.
pub type Choice = Pin<Box<dyn Future<Output = Option<PathBuf>>>>;

pub enum Dialog {
    /// The system's file chooser is up, to save a kind of file or else to open one.
    File {
        saving: Option<Kind>,
        choice: Choice,
    },
    /// Saving would replace a file that the chooser did not ask about.
    Replace {
        path: PathBuf,
        kind: Kind,
        is_outdated: bool,
    },
    #[cfg(target_arch = "wasm32")]
    Link(String),
    Unsaved(Intent),
    Failed(String),
    Keys,
}

/// A row at the right, of which the first is the usual choice. Returns the one that is clicked.
fn buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    ui.add_space(6.0);
    let row = ui.allocate_ui_with_layout(
        [ui.available_width(), 26.0].into(),
        Layout::right_to_left(Align::Center),
        |ui| {
            let button = |k: usize| {
                Button::new(names[k]).fill(if k == 0 { theme::SELECTED } else { theme::RAISED })
            };
            (0..names.len()).filter(|&k| ui.add_sized([92.0, 26.0], button(k)).clicked()).max()
        },
    );
    row.inner
}

impl App {
    pub fn choose_file(&mut self, saving: Option<Kind>) {
        self.dialog = Some(Dialog::File { saving, choice: (self.chooser)(self, saving) });
        (self.playing, self.after_save) = (false, None);
    }

    /// Saves to the work's own file, and asks for one only if it has none. Does what is intended `afterwards`.
    pub fn save(&mut self, afterwards: Option<Intent>) {
        if self.snap.has_home {
            self.send(Request::SaveHome)
        } else {
            self.choose_file(Some(self.snap.usual_kind))
        }
        self.after_save = afterwards;
    }

    pub fn dialogs(&mut self, snap: &Snapshot) {
        let Some(mut dialog) = self.dialog.take() else { return };
        if let Dialog::File { saving, choice } = &mut dialog
            && self.has_chosen(*saving, choice)
        {
            return;
        }
        let ctx = self.ctx.clone();
        let frame = Frame::popup(&ctx.global_style()).inner_margin(18).corner_radius(8);
        let id = Id::unique(std::mem::discriminant(&dialog));
        let modal = Modal::new(id).frame(frame).show(&ctx, |ui| {
            let width: f32 =
                if matches!(dialog, Dialog::Failed(_) | Dialog::Keys) { 760.0 } else { 380.0 };
            ui.set_width(width.min(ctx.content_rect().width() - 64.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            match &mut dialog {
                Dialog::File { .. } => {
                    ui.heading("Choose a file in the other window");
                    buttons(ui, &["Cancel"]).is_some()
                }
                Dialog::Replace { path, kind, is_outdated } => {
                    let name = format!("{}.{}", name_of(path), kind.extension());
                    ui.heading("Replace the file?");
                    ui.label(match is_outdated {
                        true => format!(
                            "Another program has changed {name}. Those changes would be lost."
                        ),
                        false => format!("There is already a {name}."),
                    });
                    let answer = buttons(ui, &["Replace", "Cancel"]);
                    match answer {
                        Some(0) => self.send(Request::Save(path.clone(), *kind)),
                        Some(_) => self.after_save = None,
                        None => {}
                    }
                    answer.is_some()
                }
                #[cfg(target_arch = "wasm32")]
                Dialog::Link(address) => {
                    ui.heading("The link is copied");
                    hint(ui, "It holds this scene and this instant. It is in the address bar too.");
                    ui.add(
                        eframe::egui::TextEdit::singleline(&mut address.as_str())
                            .desired_width(f32::INFINITY),
                    );
                    buttons(ui, &["OK"]).is_some()
                }
                Dialog::Unsaved(intent) => self.ask_to_save(ui, snap, intent),
                Dialog::Failed(text) => {
                    ui.heading("That did not work");
                    ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                        ui.add(
                            Label::new(RichText::new(&*text).monospace().color(theme::RED))
                                .selectable(true)
                                .wrap(),
                        );
                    });
                    hint(ui, "The open scene is as it was.");
                    buttons(ui, &["OK"]).is_some()
                        || ui.input(|input| input.key_pressed(Key::Enter))
                }
                Dialog::Keys => list_keys(ui),
            }
        });
        // A stray click must not make the window deaf to a chooser that is still up.
        let dismissed = modal.should_close() && !matches!(dialog, Dialog::File { .. });
        self.after_save.take_if(|_| dismissed);
        if !(modal.inner || dismissed) {
            self.dialog = Some(dialog);
        }
    }

    /// Returns whether the wait for the chooser is over.
    fn has_chosen(&mut self, saving: Option<Kind>, choice: &mut Choice) -> bool {
        self.ctx.request_repaint_after(Duration::from_millis(100));
        match choice.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => return false,
            Poll::Ready(Some(path)) => self.use_file(path, saving),
            Poll::Ready(None) if cfg!(target_os = "linux") => {
                self.say("No file was chosen. If no chooser appeared, install zenity.", false)
            }
            Poll::Ready(None) => {}
        }
        true
    }

    fn use_file(&mut self, path: PathBuf, saving: Option<Kind>) {
        if let Some(folder) = path.parent().filter(|folder| folder.is_dir()) {
            self.folder = folder.into();
        }
        match (saving, Kind::of(&path)) {
            (None, _) => self.intend(Intent::Open(Source::Path(path))),
            (Some(_), Some(named)) => self.send(Request::Save(path, named)),
            (Some(kind), None) => match path.with_added_extension(kind.extension()) {
                path if path.exists() => {
                    self.dialog = Some(Dialog::Replace { path, kind, is_outdated: false })
                }
                path => self.send(Request::Save(path, kind)),
            },
        }
    }

    fn ask_to_save(&mut self, ui: &mut Ui, snap: &Snapshot, intent: &Intent) -> bool {
        ui.heading("Save your changes?");
        let elsewhere = snap.at_risk.filter(|_| !snap.unsaved);
        ui.label(match elsewhere {
            Some(place) => format!(
                "History has later work, up to \"{}\". It will be lost otherwise.",
                snap.history.0[place]
            ),
            None => format!("The changes to {} will be lost otherwise.", snap.name),
        });
        let answer =
            buttons(ui, &[if snap.has_home { "Save" } else { "Save…" }, "Discard", "Cancel"]);
        match answer {
            Some(0) => {
                elsewhere.into_iter().for_each(|place| self.send(Request::Version(place)));
                self.save(Some(intent.clone()));
            }
            Some(1) => self.carry_out(intent.clone()),
            _ => {}
        }
        answer.is_some()
    }
}

fn list_keys(ui: &mut Ui) -> bool {
    ui.heading("Keys");
    let (count, height) =
        (1 + usize::from(ui.available_width() > 700.0), ui.ctx().content_rect().height() - 150.0);
    ScrollArea::both().max_height(height).min_scrolled_height(height.min(500.0)).show(ui, |ui| {
        ui.columns(count, |columns| {
            for (column, (title, keys)) in [0, 0, count - 1, count - 1].into_iter().zip(HELP) {
                section(&mut columns[column], title);
                table(&mut columns[column], title, |ui| {
                    for (key, meaning) in keys {
                        ui.label(
                            RichText::new(format!("{key:17}")).monospace().color(theme::AMBER),
                        );
                        ui.label(*meaning);
                        ui.end_row();
                    }
                });
            }
        })
    });
    buttons(ui, &["Close"]).is_some()
}
