//! The scoreboard over the table: the players, the balls that are down, and the referee's word.

use eframe::egui::{
    Align, Align2, Color32, FontId, Frame, Label, Layout, Margin, Rect, RichText, Sense, Ui,
    UiBuilder, vec2,
};

use crate::game::{Discipline, Hand, Situation};
use crate::inspector::session::contest::Contest;
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme::{self, rgb};
use crate::render::look::{self, Paint};

/// Whose turn it is and what they may do, or who has won.
pub fn turn(contest: &Contest) -> String {
    let (game, now) = (&contest.game, contest.game.situation());
    match now.winner {
        Some(_) if contest.is_practice() => {
            return format!("The table is clear, in {} shots.", now.shots);
        }
        Some(winner) => return format!("{} won.", contest.name(winner)),
        None if contest.is_practice() => return "Drag any ball to move it.".into(),
        None => {}
    }
    let mut text =
        format!("{} to {}", contest.name(now.player), if now.is_break { "break" } else { "play" });
    text += match now.in_hand {
        None => "",
        Some(Hand::Anywhere) => ", with ball in hand",
        Some(Hand::BehindHeadString) => ", from behind the head string",
        Some(Hand::InTheD) => ", from the D",
    };
    let ids: Vec<_> = game.on().iter().map(|ball| game.equipment().id(ball)).collect();
    let on = match contest.setup.discipline {
        Discipline::ThreeCushion => {
            format!("the {} ball is theirs", if now.cue == 0 { "white" } else { "yellow" })
        }
        _ if now.free_ball => "a free ball".into(),
        _ if ids.len() == 1 => format!("on the {}", ids[0].split('-').next().unwrap_or_default()),
        Discipline::Snooker => if now.on_colour { "on a colour" } else { "on a red" }.into(),
        _ => now
            .group_of(now.player)
            .map_or("the table is open".into(), |group| format!("on {}", group.name())),
    };
    format!("{text}: {on}.")
}

/// What the last shot potted, and any foul with its reason.
fn report(contest: &Contest, potted: &[String]) -> [Option<String>; 2] {
    let Some(past) = contest.game.history().pop() else { return [None, None] };
    let (who, cue) =
        (contest.name(past.before.player), contest.game.equipment().id(past.before.cue));
    let down: Vec<_> =
        potted.iter().filter(|id| *id != cue).filter_map(|id| id.split('-').next()).collect();
    [
        (!down.is_empty()).then(|| format!("{who} potted the {}.", down.join(", the "))),
        past.foul.as_ref().map(|foul| format!("Foul: {foul}.")),
    ]
}

fn player(ui: &mut Ui, contest: &Contest, shown: &Situation, player: usize) {
    let standing = match contest.setup.discipline {
        Discipline::Snooker => format!("  {}", shown.score[player]),
        Discipline::ThreeCushion => {
            format!("  {} of {}", shown.score[player], shown.points_to_win.unwrap_or(0))
        }
        Discipline::EightBall => {
            shown.group_of(player).map_or(String::new(), |group| format!("  {}", group.name()))
        }
        _ if shown.fouls_in_a_row[player] == 2 => "  two fouls".into(),
        _ => String::new(),
    };
    let fill = if shown.winner.unwrap_or(shown.player) == player {
        theme::SELECTED
    } else {
        theme::RAISED
    };
    Frame::new().fill(fill).corner_radius(5).inner_margin(Margin::symmetric(10, 3)).show(
        ui,
        |ui| {
            ui.add(
                Label::new(
                    RichText::new(format!("{}{standing}", contest.name(player)))
                        .size(15.0)
                        .color(Color32::WHITE),
                )
                .extend(),
            );
        },
    );
}

fn small_ball(ui: &mut Ui, paint: Paint) {
    let (rect, _) = ui.allocate_exact_size(vec2(17.0, 20.0), Sense::hover());
    let (painter, centre) = (ui.painter(), rect.center());
    painter.circle(
        centre,
        9.0,
        rgb(if paint.striped() { look::IVORY } else { paint.color }),
        (0.5, theme::WEAK),
    );
    painter.with_clip_rect(Rect::from_center_size(centre, vec2(20.0, 12.0))).circle_filled(
        centre,
        9.0,
        rgb(paint.color),
    );
    if let Some(number) = paint.number {
        painter.circle_filled(centre, 5.5, rgb(look::IVORY));
        painter.text(
            centre,
            Align2::CENTER_CENTER,
            number,
            FontId::proportional(9.0),
            Color32::BLACK,
        );
    }
}

/// Draws it at the top of the scene's `rect`. Until a shot is over, it shows the game as that shot found it.
pub fn board(ui: &mut Ui, rect: Rect, snap: &Snapshot, contest: &Contest) {
    let before = contest.game.history().pop().filter(|_| !snap.over).map(|past| &past.before);
    let shown = before.unwrap_or(contest.game.situation());
    let mut ui = ui.new_child(
        UiBuilder::new().max_rect(rect.shrink(8.0)).layout(Layout::top_down(Align::Min)),
    );
    Frame::new().fill(theme::BACKDROP.gamma_multiply(0.8)).corner_radius(6).inner_margin(6).show(
        &mut ui,
        |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(
                    RichText::new(contest.setup.discipline.name()).size(15.0).color(theme::WEAK),
                );
                (0..2)
                    .filter(|_| !contest.is_practice())
                    .for_each(|own| player(ui, contest, shown, own));
                let balls = contest.game.equipment().world().balls().iter().zip(&shown.position);
                for (k, (ball, _)) in balls.filter(|(_, place)| place.is_none()).enumerate() {
                    if k == 0 {
                        ui.label(RichText::new("  potted").color(theme::WEAK));
                    }
                    small_ball(ui, Paint::of(ball, true));
                }
            });
            if snap.over {
                let [potted, foul] = report(contest, &snap.potted);
                ui.horizontal_wrapped(|ui| {
                    for (text, color) in [
                        (potted, theme::GREEN),
                        (foul, theme::RED),
                        (Some(turn(contest)), theme::TEXT),
                    ] {
                        text.into_iter()
                            .for_each(|text| drop(ui.label(RichText::new(text).color(color))));
                    }
                });
            }
        },
    );
}
