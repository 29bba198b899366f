//! What the keys do. Menus and buttons do the same things through [`App::act`].

use eframe::egui::{Event, Key, Modifiers, Popup};

use super::app::{App, Intent, Mode};
use super::dialogs::Dialog;
use super::session::contest::Act;
use super::session::{Kind, Move, Overlay, Request, Tab};

const SPEED_STEP: f64 = 0.5;
const SLOWEST: f64 = 1.0 / 1024.0;
const FASTEST: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Tools,
    Details,
    BehindCue,
    /// Turns the cue anticlockwise by so many degrees.
    Aim(f64),
    /// Makes the stroke so much faster, in m/s.
    Power(f64),
    Hint,
    Snap,
    SelectAll,
    Duplicate,
    /// Turns the selection anticlockwise by so many degrees.
    Turn(f64),
    #[cfg(target_arch = "wasm32")]
    Share,
    Play,
    Go(Move),
    Faster,
    Slower,
    Speed(f64),
    Tab(Tab),
    Overlay(Overlay),
    Mode(Mode),
    Flat,
    Fit,
    Clear,
    Confirm,
    Delete,
    Undo,
    Redo,
    Open,
    Save,
    /// As this kind of file, or else as its usual one.
    SaveAs(Option<Kind>),
    Keys,
    Quit,
}

/// The list that `?` shows.
pub const HELP: [(&str, &[(&str, &str)]); 4] = [
    (
        "Time",
        &[
            ("Space", "Play or pause"),
            ("Right, Left", "Next or previous event"),
            ("Shift+Right, Left", "The same for the selected ball"),
            ("Home, R", "Back to the start"),
            ("+, -", "Speed by 0.5; halve it below that"),
            ("1 to 5", "Set the speed"),
        ],
    ),
    (
        "Looking",
        &[
            ("I", "Ball inspector"),
            ("F", "Future paths"),
            ("T", "Tails"),
            ("C", "Next collisions"),
            ("V", "View from the top, or in 3D"),
            ("0", "Fit the scene"),
            ("[, ]", "Fold the left or right panel"),
            ("Drag", "Orbit; pan in the top view"),
            ("Right drag, wheel", "Pan, zoom"),
        ],
    ),
    (
        "The cue",
        &[
            ("Z, X", "Aim by 0.1°; with Shift by 0.01°"),
            ("Up, Down", "Harder or softer"),
            ("B", "Look along the cue"),
            ("H", "A hint, in a game"),
        ],
    ),
    (
        "Changing",
        &[
            ("P, D, E", "Play, Draw or Edit mode"),
            ("Enter", "Strike, or finish an outline"),
            ("Delete", "Delete the selection"),
            ("Escape", "Clear the selection"),
            ("Ctrl+A, Ctrl+D", "Select all, duplicate"),
            ("Q, W", "Turn the selection by 15°"),
            ("G", "Snap to the grid"),
            ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
            ("Ctrl+O, S, Q", "Open, save, quit"),
            ("Ctrl+Shift+S", "Save under another name"),
            ("?", "This list"),
        ],
    ),
];

fn action(key: Key, Modifiers { shift, command, .. }: Modifiers) -> Option<Action> {
    Some(match (key, command) {
        (Key::Z, true) if shift => Action::Redo,
        (Key::Z, true) => Action::Undo,
        (Key::Y, true) => Action::Redo,
        (Key::O, true) => Action::Open,
        (Key::S, true) if shift => Action::SaveAs(None),
        (Key::S, true) => Action::Save,
        (Key::A, true) => Action::SelectAll,
        (Key::D, true) => Action::Duplicate,
        (Key::Q, true) => Action::Quit,
        (_, true) => return None,
        (Key::Space, _) => Action::Play,
        (Key::Z, _) => Action::Aim(if shift { 0.01 } else { 0.1 }),
        (Key::X, _) => Action::Aim(if shift { -0.01 } else { -0.1 }),
        (Key::ArrowUp, _) => Action::Power(if shift { 0.01 } else { 0.1 }),
        (Key::ArrowDown, _) => Action::Power(if shift { -0.01 } else { -0.1 }),
        (Key::B, _) => Action::BehindCue,
        (Key::H, _) => Action::Hint,
        (Key::G, _) => Action::Snap,
        (Key::Q, _) => Action::Turn(15.0),
        (Key::W, _) => Action::Turn(-15.0),
        (Key::OpenBracket, _) => Action::Tools,
        (Key::CloseBracket, _) => Action::Details,
        #[cfg(target_arch = "wasm32")]
        (Key::L, _) => Action::Share,
        (Key::ArrowRight, _) => Action::Go(Move::Forward { of_ball: shift }),
        (Key::ArrowLeft, _) => Action::Go(Move::Back { of_ball: shift }),
        (Key::Home | Key::R, _) => Action::Go(Move::Start),
        (Key::Plus | Key::Equals, _) => Action::Faster,
        (Key::Minus, _) => Action::Slower,
        (Key::Num1, _) => Action::Speed(1.0),
        (Key::Num2, _) => Action::Speed(2.0),
        (Key::Num3, _) => Action::Speed(3.0),
        (Key::Num4, _) => Action::Speed(4.0),
        (Key::Num5, _) => Action::Speed(5.0),
        (Key::Num0, _) => Action::Fit,
        (Key::I, _) => Action::Tab(Tab::Ball),
        (Key::F, _) => Action::Overlay(Overlay::Future),
        (Key::T, _) => Action::Overlay(Overlay::Tails),
        (Key::C, _) => Action::Overlay(Overlay::Collisions),
        (Key::V, _) => Action::Flat,
        (Key::P, _) => Action::Mode(Mode::Play),
        (Key::D, _) => Action::Mode(Mode::Draw),
        (Key::E, _) => Action::Mode(Mode::Edit),
        (Key::Escape, _) => Action::Clear,
        (Key::Enter, _) => Action::Confirm,
        (Key::Delete | Key::Backspace, _) => Action::Delete,
        (Key::Questionmark | Key::Slash | Key::F1, _) => Action::Keys,
        _ => return None,
    })
}

impl App {
    /// Takes the keys that are ours, unless a text field, a dialog or a widget reached by Tab has them.
    pub fn keys(&mut self) {
        let listing = matches!(self.dialog, Some(Dialog::Keys));
        if self.ctx.egui_wants_keyboard_input() || (self.dialog.is_some() && !listing) {
            return;
        }
        let (mut actions, menu) = (Vec::new(), Popup::is_any_open(&self.ctx));
        self.ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
                let ours = action(*key, *modifiers)
                    .filter(|&it| !((menu || listing) && it == Action::Clear));
                actions.extend(ours);
                ours.is_none()
            });
        });
        actions.into_iter().for_each(|action| self.act(action));
    }

    /// Pauses, drops what a tool was doing, and asks for another version of the run.
    pub fn change_version(&mut self, request: Request) {
        self.playing = false;
        self.tools.cancel();
        self.send(request);
    }

    pub fn act(&mut self, action: Action) {
        match action {
            Action::Play => self.toggle_play(),
            Action::Go(how) => self.go(how),
            Action::Faster if self.speed < SPEED_STEP => {
                self.speed = SPEED_STEP.min(2.0 * self.speed)
            }
            Action::Faster => self.speed = FASTEST.min(self.speed + SPEED_STEP),
            Action::Slower if self.speed > SPEED_STEP => {
                self.speed = SPEED_STEP.max(self.speed - SPEED_STEP)
            }
            Action::Slower => self.speed = SLOWEST.max(0.5 * self.speed),
            Action::Speed(speed) => self.speed = speed,
            Action::Tab(tab) => self.show_tab(Some(tab).filter(|_| self.wants.tab != Some(tab))),
            Action::Tools => self.show_tools(!self.show_left),
            Action::Details => self.show_tab(self.wants.tab.xor(Some(self.last_tab))),
            Action::BehindCue => self.look_along_cue(!self.camera.behind_cue),
            Action::Aim(degrees) => self.tools.cue.turn(degrees),
            Action::Power(speed) => self.tools.cue.quicken(speed),
            Action::Hint => self.send(Request::Game(Act::Hint)),
            Action::Snap => self.tools.grid.is_on ^= true,
            Action::SelectAll => self.select_all(),
            Action::Duplicate => self.duplicate_selection(),
            Action::Turn(degrees) => self.turn_selection(degrees),
            #[cfg(target_arch = "wasm32")]
            Action::Share => {
                self.playing = false;
                self.send(Request::Share);
            }
            Action::Overlay(overlay) => self.show(overlay, !self.wants.shows(overlay)),
            Action::Mode(mode) => self.set_mode(mode),
            Action::Flat => {
                self.camera.behind_cue = false;
                self.camera.flat = !self.camera.flat || self.snap.world.space().is_planar();
            }
            Action::Fit => self.camera.fit(&self.snap),
            Action::Clear => {
                self.tools.cancel();
                (self.wants.ball, self.toast) = (None, None);
            }
            Action::Confirm => self.confirm_tool(),
            Action::Delete => self.delete_selection(),
            Action::Undo => self.change_version(Request::Undo),
            Action::Redo => self.change_version(Request::Redo),
            Action::Quit if super::platform::IS_PAGE => {}
            Action::Quit => self.intend(Intent::Quit),
            Action::Open => self.choose_file(None),
            Action::Save => self.save(None),
            Action::SaveAs(kind) => self.choose_file(kind.or(Some(self.snap.usual_kind))),
            Action::Keys => self.dialog = self.dialog.is_none().then_some(Dialog::Keys),
        }
    }
}
