//! The design is apart from the run, and its file keeps all that was not edited.

use super::*;
use crate::inspector::session::files::Blank;

const WRITTEN: &str = r#"# Ours, by hand.
description = "A soft break."

[rack]
game = "9-ball"  # on the spot

[[strike]]
ball = "cue"
speed = "9 mph"

# They all stop.
[[expect]]
at_rest = true
"#;

#[test]
fn a_setting_runs_the_same_shot_again_to_the_same_time() {
    let mut window = Window::open("break");
    window.scrub(1.0);
    let (end, before) = (window.snap().time, window.snap().world.clone());
    window.click("Physics");
    window.click("ice");
    let world = window.snap().world.clone();
    assert_eq!((window.snap().time, window.digest()), (end, digest_at(&world, end)));
    assert!(world.starts == before.starts && world.physics().mu_sliding == 0.02);
    window.press(Key::Home);
    window.press(Key::Space);
    window.frames(4);
    assert!(window.snap().events > 0 && window.snap().span[1] > end);

    let mut window = Window::open("binary");
    let starts = window.snap().world.starts.clone();
    window.scrub(0.5);
    window.click("Physics");
    window.set("θ", "0.25");
    assert!(
        window.snap().world.starts == starts && window.snap().world.field().unwrap().theta == 0.25
    );
}

#[test]
fn a_scene_is_drawn_run_edited_saved_and_reloaded_with_its_start_and_its_comments() {
    let written = format!("# Three discs.\n{THREE}  # That is all.\n");
    let mut window = Window::of(&written);
    window.press(Key::D);
    window.click("Line");
    window.drag([10.0, 3.0], [10.0, 7.0]);
    window.press(Key::Space);
    window.frames(60);
    window.press(Key::E);
    let time = window.snap().time;
    window.drag([10.0, 7.0], [11.0, 7.0]);
    window.drag([4.0, 1.0], [5.0, 1.0]);
    assert!(time > 2.5 && window.snap().time == time);
    let seen = window.digest();
    window.press(Key::Home);

    let wall = "\n[[obstacle]]\npoints = [[10.0, 3.0], [11.0, 7.0]]\n";
    assert_eq!(window.saved_text(), written.replace("[4, 1]", "[5.0, 1]") + wall);
    let again = Window::open(window.path("scene.toml"));
    assert_eq!((again.place("a"), again.velocity("a")), ([2.5, 5.0], [2.0, 0.0]));
    assert_eq!(digest_at(&again.snap().world, time), seen);
}

#[test]
fn a_slider_adds_one_key_to_a_file() {
    let mut window = Window::of(WRITTEN);
    window.scrub(0.5);
    window.click("Physics");
    window.set("e ball", "0.5");
    assert_eq!(window.saved_text(), format!("{WRITTEN}\n[physics]\ne_ball = 0.5\n"));
}

#[test]
fn a_file_is_not_replaced_unasked_by_a_scene_from_mid_run_or_over_other_changes() {
    let mut window = Window::of(WRITTEN);
    window.scrub(0.05);
    ["Physics", "From now", "ice"].into_iter().for_each(|name| window.click(name));
    window.press_with(Modifiers::COMMAND, Key::S);
    window.answer(None);

    window.press_with(Modifiers::COMMAND, Key::Z);
    ["From the start", "clay"].into_iter().for_each(|name| window.click(name));
    std::fs::write(window.path("scene.toml"), "# Newer.").unwrap();
    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Another program has changed scene.toml"));
    assert_eq!(std::fs::read_to_string(window.path("scene.toml")).unwrap(), "# Newer.");
}

#[test]
fn work_that_is_only_in_the_history_is_asked_about_and_outlasts_another_edit() {
    let mut window = Window::sized(&Source::Blank(Blank::Sandbox), [1280.0, 720.0]);
    window.press(Key::D);
    [[2.0, 2.0], [4.0, 2.0]].into_iter().for_each(|at| window.click_at(at));
    ["History", "Open untitled"].into_iter().for_each(|name| window.click(name));
    window.press_with(Modifiers::COMMAND, Key::Q);
    assert!(window.snap().bodies.len() == 1 && window.shows("History has later work"));
    window.click("Cancel");

    window.click_at([12.0, 8.0]);
    ["History", "Add ball 3"].into_iter().for_each(|name| window.click(name));
    assert_eq!(window.place("3"), [4.0, 2.0]);
}

#[test]
fn a_maps_border_and_size_are_shown_and_changed() {
    let mut window = Window::sized(&Source::Blank(Blank::Map), [1280.0, 720.0]);
    window.press(Key::E);
    assert_eq!(
        window.harness.get_all_by_label("border").next().unwrap().value().as_deref(),
        Some("walls")
    );
    window.set("width", "1000");
    let text = std::fs::read_to_string(window.save("wide.txt")).unwrap();
    assert!(
        text.starts_with("height: 500\nwidth: 1000\ndraw_border: true\n")
            && text.contains("shapes: 0")
    );
    ["border", "open"].into_iter().for_each(|name| window.click(name));
    assert!(window.snap().world.obstacles().is_empty());
}
