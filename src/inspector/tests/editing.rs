//! The three modes, and the history.

use super::*;
use crate::inspector::session::Run;
use crate::inspector::session::edit::Change;
use crate::{Effect, Shape};

fn undo(window: &mut Window) {
    window.press_with(Modifiers::COMMAND, Key::Z);
}

#[test]
fn a_drawing_survives_editing_undoing_saving_and_reloading() {
    let mut window = Window::of(THREE);
    let mut worlds = vec![window.snap().world.clone()];
    let mut changed = |window: &Window| {
        assert_eq!(window.snap().history.1, worlds.len(), "{}", window.toast());
        worlds.push(window.snap().world.clone());
        window.snap().world.clone()
    };
    window.press(Key::D);
    window.drag([10.0, 8.0], [11.0, 8.0]);
    changed(&window);
    assert_near(window.place("1"), [10.0, 8.0]);
    assert_near(window.velocity("1"), [2.0, 0.0]);

    window.click("Line");
    window.drag([13.0, 1.0], [15.0, 3.0]);
    assert_near(changed(&window).obstacles()[0].points[1], [15.0, 3.0]);
    window.click("Polygon");
    window.set("sides", "7");
    window.drag([10.0, 2.0], [11.0, 2.0]);
    assert_eq!(changed(&window).obstacles()[1].points.len(), 7);
    window.click("Outline");
    [[1.0, 8.0], [2.0, 9.0], [3.0, 8.0]].into_iter().for_each(|corner| window.click_at(corner));
    window.press(Key::Enter);
    assert_near(changed(&window).obstacles()[2].points[2], [3.0, 8.0]);
    window.click("Zone");
    window.drag([12.0, 4.0], [14.0, 6.0]);
    assert!(matches!(changed(&window).zones()[0].effect, Effect::Viscosity { .. }));
    window.click("Bond");
    window.drag([2.5, 5.0], [6.5, 5.0]);
    assert_eq!(changed(&window).bonds()[0].rest_length, 4.0);
    window.click("Field");
    window.set("along y", "-0.1*x");
    window.click("Add the field");
    assert_eq!(changed(&window).sandbox.formulas[0].y.text(), "-0.1*x");

    window.press(Key::E);
    window.drag([15.0, 3.0], [15.0, 2.0]);
    assert_near(changed(&window).obstacles()[0].points[1], [15.0, 2.0]);
    window.drag([10.0, 2.0], [9.0, 3.0]);
    assert_near(changed(&window).obstacles()[1].points[0], [10.0, 3.0]);
    window.drag([14.0, 6.0], [15.0, 7.0]);
    let Shape::Rect { high, .. } = changed(&window).zones()[0].shape else { panic!() };
    assert_near(high, [15.0, 7.0]);
    window.drag([4.0, 1.0], [5.0, 2.0]);
    changed(&window);
    assert_near(window.place("c"), [5.0, 2.0]);
    window.set("radius", "0.25");
    assert_eq!(changed(&window).balls()[2].radius, 0.25);
    window.set("mass", "3");
    assert_eq!(changed(&window).balls()[2].mass, 3.0);
    window.set("velocity y", "1.5");
    assert_eq!(changed(&window).starts.of(2).velocity.y, 1.5);
    window.click("colour");
    window.click("red");
    assert_eq!(changed(&window).balls()[2].color, Some([0xd9, 0x2b, 0x2b]));
    window.set("length", "20");
    assert_eq!(changed(&window).table().size(), Some([20.0, 10.0]));
    window.click("border");
    window.click("open");
    assert_eq!(changed(&window).table().size(), None);
    window.click_at([2.0, 9.0]);
    window.press(Key::Delete);
    assert_eq!(changed(&window).obstacles().len(), 2);

    for world in worlds.iter().rev().skip(1) {
        undo(&mut window);
        assert_eq!(window.snap().world, *world);
    }
    assert!(!window.snap().unsaved);
    for world in &worlds[1..] {
        window.press_with(Modifiers::COMMAND, Key::Y);
        assert_eq!(window.snap().world, *world);
    }

    window.scrub(0.25);
    let (file, seen) = (window.save("drawing.toml"), window.digest());
    let mut again = Window::open(&file);
    assert_eq!(Some(&again.snap().world), worlds.last());
    again.scrub(0.25);
    assert_eq!(
        (again.digest(), digest_at(&World::load(&file).unwrap(), again.snap().time)),
        (seen.clone(), seen)
    );
}

#[test]
fn a_sling_in_the_past_branches_and_goes_as_predicted() {
    let mut window = Window::open("break");
    window.scrub(1.0);
    let (end, old) = (window.snap().time, window.digest());
    window.scrub(0.3);
    let ([x, y], then) = (window.place("cue"), window.snap().time);
    let hand = window.spot([x + 0.2, y + 0.1]);
    window.pull(window.spot([x, y]), hand);
    let predicted = window.snap().forecast.clone().unwrap();
    window.button(hand, false);
    window.settle();
    assert!(window.app().playing);
    window.scrub(1.0);
    for ghost in &predicted.ghosts[predicted.ghosts.len() - predicted.paths.len()..] {
        let there =
            |body: &crate::inspector::session::snapshot::Body| body.position == ghost.position;
        let potted =
            window.snap().world.table().pockets().any(|at| (at - ghost.position).norm() < 0.1);
        assert!(potted || window.snap().bodies.iter().any(there), "{ghost:?}");
    }
    assert!(!predicted.paths.is_empty());

    let (branch, time) = (window.digest(), window.snap().time);
    let saved = World::load(window.save("branch.toml")).unwrap();
    assert_eq!(digest_at(&saved, time), branch);
    assert_eq!(digest_at(&saved, then), digest_at(&World::load("break").unwrap(), then));
    undo(&mut window);
    window.scrub(1.0);
    assert_eq!((window.snap().time, window.digest()), (end, old));
}

#[test]
fn a_raised_cue_with_side_jumps_and_spins_the_ball() {
    let mut window = Window::open("break");
    window.click("Cue");
    window.set("elevation, °", "45");
    let tip = window.harness.get_by_label("Tip offset").rect();
    window.click_spot(tip.center() + 0.15 * tip.width() * eframe::egui::Vec2::X);
    let [x, y] = window.place("cue");
    window.drag([x, y], [x, y - 0.4]);
    assert!(!window.snap().unsaved && window.snap().forecast.is_some());
    window.press(Key::Enter);
    window.press(Key::Home);
    window.press(Key::ArrowRight);
    window.press(Key::ArrowRight);
    let cue = *window.snap().body_named("cue").unwrap();
    assert!(cue.velocity[1] > 1.0 && cue.velocity[2] > 0.5 && cue.spin[2] > 10.0, "{cue:?}");
}

#[test]
fn an_impossible_edit_says_why_and_changes_nothing() {
    let mut window = Window::of(THREE);
    window.press(Key::E);
    for share in [0.0, 0.1] {
        window.scrub(share);
        let before = window.digest();
        window.drag(window.place("a"), [6.4, 5.0]);
        assert!(window.toast().contains("overlap"), "{}", window.toast());
        assert!(!window.snap().unsaved && window.digest() == before);
    }
    window.press(Key::D);
    window.click("Field");
    window.set("along x", "sin(");
    assert!(!window.shows("Add the field"));
}

#[test]
fn drawing_later_begins_a_new_run_from_that_moment() {
    let mut window = Window::of(THREE);
    window.press(Key::ArrowRight);
    window.press(Key::D);
    window.click("Line");
    window.drag([10.0, 4.0], [10.0, 6.0]);
    assert_eq!(
        (window.snap().time, window.place("a"), window.velocity("b")),
        (0.0, [5.5, 5.0], [2.0, 0.0])
    );
    window.press(Key::ArrowRight);
    assert_near(window.place("b"), [9.5, 5.0]);
    undo(&mut window);
    assert_eq!(window.snap().time, 1.5);
}

#[test]
fn physics_changes_from_the_playhead_on() {
    let mut window = Window::of(THREE);
    window.scrub(0.5);
    window.click("Physics");
    window.set("e cushion", "0.5");
    window.scrub(0.6);
    assert_eq!((window.velocity("c"), window.velocity("b")), ([1.0, 0.0], [-1.0, 0.0]));
}

/// Whatever the engine makes of a world must pass the checks that a file does, or it could not be drawn on.
#[test]
fn every_built_in_scenario_can_be_edited_in_the_middle() {
    let mut refusals = Vec::new();
    for name in crate::Scenario::built_in() {
        let mut run = Document::open(name.as_ref()).unwrap().run;
        let end = run.end().unwrap_or(1e3);
        for events in [3, 10, 40] {
            while run.playhead.events() < events && run.advance(end).unwrap().is_some() {}
            let places = |run: &Run| -> Vec<_> {
                let (space, time) = (run.playhead.world().space(), run.playhead.time());
                run.playhead
                    .view()
                    .in_play()
                    .map(|(_, s)| space.wrap(s.position_at(time)).xy())
                    .collect()
            };
            match run.edited(Change::World(Box::new(|_| {}))) {
                Ok(edited) if places(&edited) == places(&run) => {}
                Ok(edited) if !run.playhead.world().obstacles.movable.is_empty() => {
                    assert!(edited.playhead.world() == run.playhead.world(), "{name}")
                }
                Ok(_) => refusals.push(format!("{name}, event {events}: the balls have moved")),
                Err(_) if places(&run).is_empty() => {}
                Err(error) => refusals.push(format!("{name}, event {events}: {error}")),
            }
        }
    }
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
}
