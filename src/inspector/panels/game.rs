//! Starting a game, and a player's controls in one.

use std::time::Duration;

use eframe::egui::{Button, Ui};

use crate::game::{Call, Discipline};
use crate::inspector::app::{App, Intent, Mode};
use crate::inspector::keys::Action;
use crate::inspector::session::contest::{self, Act, Contest, Opponent, Setup};
use crate::inspector::session::files::Source;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::session::{Move, Request};
use crate::inspector::widgets::{capital, choice, hint, section, table};

/// The seconds for which the computer leaves the table to be looked at before it plays.
const PAUSE: f64 = 1.2;

impl App {
    pub(super) fn game_menu(&mut self, ui: &mut Ui, _: &Snapshot) {
        section(ui, "Against");
        for &opponent in Opponent::ALL {
            ui.radio_value(&mut self.browser.opponent, opponent, capital(opponent.words()));
        }
        section(ui, "Start a game of");
        if self.game_buttons(ui) {
            ui.close();
        }
    }

    /// Returns whether one is clicked.
    pub(super) fn game_buttons(&mut self, ui: &mut Ui) -> bool {
        let clicked: Vec<_> =
            Discipline::ALL.iter().filter(|own| ui.button(own.name()).clicked()).collect();
        for &&discipline in &clicked {
            let seed = (self.ctx.input(|input| input.time) * 1e6) as u64;
            self.intend(Intent::Open(Source::Game(Setup {
                discipline,
                opponent: self.browser.opponent,
                seed,
            })));
        }
        !clicked.is_empty()
    }

    /// It waits in a version that the user has gone back to.
    pub fn let_the_computer_play(&mut self) {
        let (snap, now) = (&self.snap, self.ctx.input(|input| input.time));
        let is_due = snap.between_shots().is_some_and(Contest::awaits_computer) && !snap.can_redo;
        let is_free = self.mode == Mode::Play && self.dialog.is_none() && !self.playing;
        if !(is_due && is_free && self.worker.is_ready()) {
            self.tools.cue.waiting_since = None;
        } else if now
            < *self.tools.cue.waiting_since.get_or_insert(now) + PAUSE / self.speed.max(1.0)
        {
            self.ctx.request_repaint_after(Duration::from_millis(100));
        } else {
            self.send(Request::Game(Act::Computer));
        }
    }

    pub(super) fn game_panel(&mut self, ui: &mut Ui, snap: &Snapshot, contest: &Contest) {
        let now = contest.game.situation();
        let is_ours = snap.over && contest.awaits_person();
        if is_ours && !now.choices.is_empty() {
            section(ui, "Play from here, or else");
            for &choice in &now.choices {
                if ui.button(capital(contest::words(choice))).clicked() {
                    self.send(Request::Game(Act::Choose(choice)));
                }
            }
        }
        ui.add_space(4.0);
        ui.add_enabled_ui(is_ours, |ui| {
            self.cue_controls(ui, snap);
            if !contest.is_practice() {
                table(ui, "call", |ui| calls(ui, contest, &mut self.tools.cue.call));
            }
        });
        ui.horizontal_wrapped(|ui| {
            self.item(ui, "Hint", "", is_ours, Action::Hint);
            if ui
                .add_enabled(now.shots > 0, Button::new("Replay"))
                .on_hover_text("Watch the last shot again")
                .clicked()
            {
                self.go(Move::Start);
                self.playing = true;
            }
            for (name, is_possible, act) in [
                ("Take back", now.shots > 0 && snap.can_undo, Act::TakeBack),
                ("Re-rack", true, Act::Rerack),
            ] {
                if ui.add_enabled(is_possible, Button::new(name)).clicked() {
                    self.change_version(Request::Game(act));
                }
            }
            if snap.over
                && snap.can_redo
                && contest.awaits_computer()
                && ui.button("Let the computer play").clicked()
            {
                self.send(Request::Game(Act::Computer));
            }
            if !snap.over && !self.playing && ui.button("Back to the game").clicked() {
                self.go(Move::Time(snap.span[1]));
            }
        });
        ui.checkbox(&mut self.tools.cue.shows_all, "Preview the whole shot");
        hint(ui, "Click the table to aim there. Drag the cue ball when it is in hand.");
    }
}

/// Rows for whatever the rules let the player declare now.
fn calls(ui: &mut Ui, Contest { game, setup }: &Contest, call: &mut Call) {
    let (now, equipment) = (game.situation(), game.equipment());
    let pocket = if let Call::Pot { pocket, .. } = *call { pocket } else { 0 };
    let mut options: Vec<_> = match setup.discipline {
        Discipline::EightBall | Discipline::TenBall if !now.is_break => now
            .object_balls()
            .iter()
            .map(|ball| Call::Pot { ball, pocket })
            .chain([Call::Safety])
            .collect(),
        Discipline::Snooker if now.on_colour || now.free_ball => {
            now.object_balls().iter().map(Call::Nominate).collect()
        }
        _ => Vec::new(),
    };
    options.extend(now.may_push_out.then_some(Call::PushOut));
    options.retain(|&own| game.rules().check_call(equipment, now, own).is_ok());
    if options.is_empty() {
        return;
    }
    let name = |call: Call| match call {
        Call::Pot { ball, .. } | Call::Nominate(ball) => format!("the {}", equipment.id(ball)),
        Call::Safety => "a safety".into(),
        Call::PushOut => "a push out".into(),
        Call::Nothing => "what is obvious".into(),
    };
    let named = [Call::Nothing].into_iter().chain(options).map(|own| (name(own), own));
    *call = choice(ui, "call", &name(*call), named).unwrap_or(*call);
    if let Call::Pot { pocket, .. } = call {
        let pockets = (0..equipment.world().table().pockets().count() as u32)
            .map(|own| (format!("pocket {own}"), own));
        *pocket = choice(ui, "into", &format!("pocket {pocket}"), pockets).unwrap_or(*pocket);
    }
}
