//! Whole games, played through the window.

use super::*;
use crate::game::{Call, Discipline, Foul, Game, Hand};
use crate::inspector::session::contest::{Opponent, Setup};

impl Window {
    fn playing(discipline: Discipline, opponent: Opponent) -> Self {
        let mut window =
            Self::sized(&Source::Game(Setup { discipline, opponent, seed: 3 }), [1280.0, 720.0]);
        window.app_mut().speed = 100.0;
        window
    }

    fn game(&self) -> Game {
        self.snap().contest.as_ref().unwrap().game.clone()
    }

    /// Strikes, and watches until a person is to play or the game is over.
    fn shoot(&mut self) {
        let before = self.game().situation().shots;
        self.press(Key::Enter);
        for _ in 0..2000 {
            let snap = self.snap();
            if snap
                .between_shots()
                .is_some_and(|own| !own.awaits_computer() && own.game.situation().shots > before)
                && !self.app().playing
            {
                return self.settle();
            }
            self.frames(1);
        }
        panic!("the shot never ended: {}", self.toast());
    }

    /// Straight at the nearest corner pocket.
    fn scratch(&mut self) {
        self.click_at([0.0, 0.0]);
        self.set("speed, m/s", "1.5");
        self.shoot();
    }
}

#[test]
fn a_rack_with_a_scratch_in_it_is_played_to_its_end() {
    let mut window = Window::open("break");
    ["against", "another person", "9-ball"].into_iter().for_each(|name| window.click(name));
    window.app_mut().speed = 100.0;
    assert!(window.shows("Player 1 to break, from behind the head string"));
    window.drag(window.place("cue"), [1.0, 0.3]);
    assert!(window.toast().contains("behind the head string"));
    window.drag(window.place("cue"), [0.3, 0.3]);
    assert_near(window.place("cue"), [0.3, 0.3]);

    window.scratch();
    assert!(
        window.shows("Foul: the cue ball dropped")
            && window.shows("Player 2 to play, with ball in hand")
    );
    assert_eq!(
        (window.game().history()[0].foul.clone(), window.game().situation().in_hand),
        (Some(Foul::Scratch), Some(Hand::Anywhere))
    );
    window.drag(window.place("cue"), [1.2, 0.7]);
    assert_near(window.place("cue"), [1.2, 0.7]);

    while window.game().situation().winner.is_none() {
        assert!(window.game().situation().shots < 60);
        window.click("Hint");
        window.shoot();
        // What was watched is what the referee judged.
        let (game, snap) = (window.game(), window.snap());
        let mut sim = snap.contest.as_ref().unwrap().last_shot_struck().unwrap();
        sim.run().unwrap();
        sim.run_until(snap.time).unwrap();
        assert_eq!(sim.state().digest(), window.digest());
        assert_eq!(
            snap.bodies.iter().filter(|own| own.in_play).count(),
            game.situation().position.iter().flatten().count()
        );
    }
    assert!(window.shows(" won.") && window.game().audit().unwrap().passed());
    window.click("Re-rack");
    assert!(window.game().situation().is_break && window.snap().bodies.len() == 10);
}

#[test]
fn the_computer_answers_in_every_game_and_a_shot_is_taken_back() {
    for &discipline in Discipline::ALL {
        let mut window = Window::playing(discipline, Opponent::Beginner);
        let before = window.game().to_json();
        window.set("speed, m/s", "0.1");
        window.shoot();
        assert!(window.snap().history.0[2].contains("The computer"), "{discipline:?}");
        window.click("Take back");
        assert_eq!(window.game().to_json(), before);
        assert!(window.app().aimed_ball(&window.snap()).is_some());
    }
}

#[test]
fn the_last_shot_replays_and_a_saved_game_goes_on() {
    let mut window = Window::playing(Discipline::EightBall, Opponent::Person);
    window.shoot();
    let rest = window.digest();
    window.app_mut().speed = 1.0;
    window.click("Replay");
    assert!(window.app().playing && window.snap().time < 0.5);
    window.press(Key::Space);
    window.click("Back to the game");
    assert_eq!(window.digest(), rest);

    ["call", "the 3", "into", "pocket 4"].into_iter().for_each(|name| window.click(name));
    window.app_mut().speed = 100.0;
    window.shoot();
    assert_eq!(window.game().history()[1].shot.call, Call::Pot { ball: 3, pocket: 4 });
    let again = Window::open(window.save("ours.game"));
    assert_eq!(
        (again.game().to_json(), again.digest()),
        (window.game().to_json(), window.digest())
    );
}

#[test]
fn in_practice_a_scratch_is_no_foul_and_any_ball_can_be_moved() {
    let mut window = Window::playing(Discipline::NineBall, Opponent::Practice);
    window.scratch();
    assert!(window.game().history()[0].foul.is_none() && window.snap().body_named("cue").is_some());
    window.drag(window.place("1"), [1.0, 1.0]);
    assert_near(window.place("1"), [1.0, 1.0]);
    window.click("Hint");
    assert!(window.toast().contains("computer's choice"), "{}", window.toast());
}

#[test]
fn behind_the_cue_its_line_runs_up_the_screen_and_a_drag_turns_it() {
    let mut window = Window::playing(Discipline::NineBall, Opponent::Person);
    window.set("aim, °", "90");
    window.press(Key::B);
    window.frames(15);
    let ([x, y], middle) = (window.place("cue"), window.app().view.center());
    let (ball, ahead) = (window.spot([x, y]), window.spot([x, y + 0.5]));
    assert!(
        (ball.x - middle.x).abs() < 1.0
            && (ahead.x - middle.x).abs() < 1.0
            && ahead.y < ball.y
            && ball.y > middle.y
    );
    window.pull(middle, middle + eframe::egui::vec2(40.0, 0.0));
    assert_eq!(window.app().tools.cue.strike.aim, 88_f64.to_radians());
}
