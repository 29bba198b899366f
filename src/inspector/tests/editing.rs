//! The three modes, and the history.

use std::f64::consts::PI;

use super::*;
use crate::scenario::design::Design;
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
    window.set("speed, m/s", "2.6");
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
    window.click("From now");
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
fn drawing_from_now_begins_a_new_run_from_that_moment() {
    let mut window = Window::of(THREE);
    window.press(Key::ArrowRight);
    window.press(Key::D);
    window.click("Line");
    window.click("From now");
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
fn physics_can_change_from_the_playhead_on() {
    let mut window = Window::of(THREE);
    window.scrub(0.5);
    window.click("Physics");
    window.click("From now");
    window.set("e cushion", "0.5");
    window.scrub(0.6);
    assert_eq!((window.velocity("c"), window.velocity("b")), ([1.0, 0.0], [-1.0, 0.0]));
}

/// Whatever the engine makes of a world must pass the checks that a file does, or it could not be drawn on.
#[test]
fn every_built_in_scenario_can_be_edited_in_the_middle() {
    let mut refusals = Vec::new();
    for name in crate::Scenario::built_in() {
        let mut run = Document::open(&Source::Path(name.into())).unwrap().run;
        let end = run.end().unwrap_or(1e3);
        for events in [3, 10, 40] {
            while run.playhead.events() < events && run.advance(end).unwrap().is_some() {}
            let view = run.playhead.view();
            let places: Vec<_> = view
                .in_play()
                .map(|(_, own)| view.space.wrap(own.position_at(view.time)).xy())
                .collect();
            let (present, world) = (run.present(), run.playhead.world());
            match Design::of_world(present.clone(), None).amended(&present) {
                Ok(edited)
                    if edited
                        .world()
                        .starts
                        .iter()
                        .map(|own| own.position.xy())
                        .eq(places.iter().copied()) => {}
                Ok(edited) if !world.obstacles.movable.is_empty() => {
                    assert!(edited.world() == world, "{name}")
                }
                Ok(_) => refusals.push(format!("{name}, event {events}: the balls have moved")),
                Err(_) if places.is_empty() => {}
                Err(error) => refusals.push(format!("{name}, event {events}: {error}")),
            }
        }
    }
    assert!(refusals.is_empty(), "{}", refusals.join("\n"));
}

#[test]
fn several_things_are_selected_moved_turned_copied_and_deleted() {
    let mut window = Window::of(THREE);
    window.press(Key::E);
    window.drag([1.0, 7.0], [8.0, 3.0]);
    assert!(window.shows("2 things"));
    window.drag([2.5, 5.0], [3.5, 6.0]);
    assert_eq!([window.place("a"), window.place("b")], [[3.5, 6.0], [7.5, 6.0]]);
    window.set("turn by", "90");
    assert_eq!(
        [window.place("a"), window.place("b"), window.velocity("a")],
        [[5.5, 4.0], [5.5, 8.0], [0.0, 2.0]]
    );
    window.set("centre x", "15");
    // There is no room to their right.
    window.press_with(Modifiers::COMMAND, Key::D);
    assert_eq!([window.place("1"), window.place("2")], [[13.68, 4.0], [13.68, 8.0]]);
    window.set("or any", "#123456");
    assert!(
        window.snap().world.balls()[3..].iter().all(|ball| ball.color == Some([0x12, 0x34, 0x56]))
    );
    window.press(Key::Delete);
    assert_eq!(window.snap().world.balls().len(), 3);
}

#[test]
fn the_pointer_snaps_to_the_grid_and_to_corners() {
    let mut window =
        Window::of(&format!("obstacle = [{{ points = [[12.1, 8.1], [14, 9]] }}]\n{THREE}"));
    window.press(Key::D);
    window.press(Key::G);
    window.click("Line");
    window.drag([9.1, 2.9], [12.05, 8.05]);
    assert_eq!(window.snap().world.obstacles()[1].points, [[9.0, 3.0], [12.1, 8.1]]);
    window.press(Key::E);
    window.click_at([9.0, 3.0]);
    window.set("point 1 y", "2.125");
    assert_eq!(window.snap().world.obstacles()[1].points[0], [9.0, 2.125]);
}

#[test]
fn a_rack_a_gas_an_arc_and_a_moving_wall_are_a_few_lines_of_the_file() {
    let mut window = Window::of(
        "profile = 'simple2d'\nphysics.radius = 0.2\ntable.size = [16, 10]\nball = [{ position = [1, 1] }]",
    );
    window.press(Key::D);
    window.click("Arc");
    window.drag([10.0, 2.0], [14.0, 2.0]);
    window.click("Paddle");
    window.drag([1.0, 9.0], [3.0, 9.0]);
    window.click("Rack");
    window.click_at([11.0, 6.0]);
    window.click("Gas");
    window.drag([1.0, 2.0], [8.0, 8.0]);
    let (text, world) = (window.saved_text(), window.snap().world.clone());
    assert!(
        text.contains("[rack]") && text.contains("[[fill]]") && text.lines().count() < 40,
        "{text}"
    );
    assert_eq!((world.balls().len(), world.table().size()), (1 + 16 + 50, Some([16.0, 10.0])));
    let [arc, paddle] = world.obstacles() else { panic!("{text}") };
    assert_eq!(
        (&arc.points[..], arc.radius, &arc.form),
        (&[[12.0, 2.0]][..], 2.0, &crate::Form::Arc([-PI, 0.0]))
    );
    assert!(paddle.motion.is_some_and(|own| own.amplitude.x == 0.0 && own.amplitude.y > 0.0));
}

#[test]
fn a_drag_on_empty_space_slings_a_new_ball() {
    let mut window = Window::of(THREE);
    window.scrub(0.25);
    window.click("New ball");
    window.drag([12.0, 8.0], [10.5, 8.0]);
    assert_near(window.velocity("1"), [2.0, 0.0]);
    let time = window.snap().time;
    window.press(Key::Space);
    let saved = World::from_toml(&window.saved_text()).unwrap();
    assert!(time >= 2.0 && saved.balls().len() == 3);
    assert_eq!(digest_at(&saved, window.snap().time), window.digest());
}

#[test]
fn the_cue_stays_at_its_ball_and_aims_to_a_hundredth_of_a_degree() {
    let mut window = Window::open("half-ball");
    window.click("Cue");
    window.set("aim, °", "12.34");
    window.press_with(Modifiers::SHIFT, Key::Z);
    window.press(Key::X);
    let strike = window.app().tools.cue.strike;
    assert_eq!((strike.aim, strike.speed), (12.25_f64.to_radians(), 2.0));
    window.press(Key::Enter);
    window.scrub(1.0);
    assert!(window.snap().forecast.is_some());
    window.press(Key::Enter);
    assert_eq!(window.snap().history.0.len(), 3);
}
