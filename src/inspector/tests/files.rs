//! Opening and saving, and never losing work.

use super::*;
use crate::Scenario;

/// A window with one edit that is not saved.
fn edited() -> Window {
    let mut window = Window::of(THREE);
    window.press(Key::D);
    window.click_at([12.0, 8.0]);
    assert!(window.snap().unsaved);
    window
}

#[test]
fn the_browser_searches_names_and_descriptions() {
    let mut window = Window::of(THREE);
    window.set("Search scenarios", "raised cue slate another");
    assert_eq!(window.snap().world, World::load("jump").unwrap());
    window.set("Search scenarios", "ball");
    window.click("eight-ball");
    assert_eq!(window.snap().name, "eight-ball");
}

#[test]
fn a_bad_file_shows_its_error_and_leaves_the_scene() {
    let mut window = Window::open("break");
    window.press(Key::ArrowRight);
    let before = window.digest();
    let files = [
        ("typo.toml", &b"[[ball]]\nposiiton = [0, 0]"[..], "position"),
        ("noise.carom", &[7; 99], "recording"),
        ("noise.png", &[137, 80, 0, 0, 0, 13], "not a text file"),
        ("map.txt", b"height: 100\nwidth: wide", "map.txt:2"),
    ];
    for (name, bytes, cause) in files {
        std::fs::write(window.path(name), bytes).unwrap();
        window.drop_file(&window.path(name));
        assert!(window.shows("That did not work") && window.shows(cause), "{name}");
        window.click("OK");
        assert_eq!((&*window.snap().name, &window.digest()), ("break", &before));
    }
    window.press_with(Modifiers::COMMAND, Key::O);
    window.choose("missing.toml");
    assert!(window.shows("cannot be read"));
}

#[test]
fn unsaved_work_is_asked_about() {
    let mut window = edited();
    window.drop_file("jump".as_ref());
    window.click("Cancel");
    assert_eq!(window.snap().bodies.len(), 4);
    window.press_with(Modifiers::COMMAND, Key::Q);
    assert!(window.shows("Save your changes?"));
    window.press(Key::Escape);

    window.drop_file("jump".as_ref());
    window.click("Save");
    assert_eq!(World::load(window.path("scene.toml")).unwrap().balls().len(), 4);
    assert_eq!(window.snap().name, "jump");

    let mut window = edited();
    window.drop_file("jump".as_ref());
    window.click("Discard");
    assert_eq!(window.snap().name, "jump");
}

#[test]
fn saving_replaces_a_file_only_when_told_to() {
    let mut window = edited();
    std::fs::write(window.path("old.toml"), "precious").unwrap();
    // The system's chooser asks about the name as it was typed, and the window about any other.
    let file = window.save("old").with_extension("toml");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "precious");
    window.click("Replace");
    assert_eq!(World::load(&file).unwrap(), window.snap().world);
    assert!(!window.snap().unsaved);
}

#[test]
fn a_cancelled_chooser_keeps_the_work_and_a_stray_click_keeps_the_chooser() {
    let mut window = Window::open("swap");
    window.press_with(Modifiers::COMMAND, Key::A);
    window.set("or any", "red");
    window.drop_file("jump".as_ref());
    window.click("Save…");
    window.click_spot([5.0, 700.0].into());
    window.answer(None);
    assert!(window.app().dialog.is_none() && window.snap().unsaved);
    window.save("later.toml");
    assert_eq!((&*window.snap().name, window.snap().unsaved), ("later", false));
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_gives_the_usual_permissions() {
    let mut window = edited();
    let real = window.path("real.toml");
    std::fs::write(&real, "").unwrap();
    let usual = real.metadata().unwrap().permissions();
    std::os::unix::fs::symlink(&real, window.path("link.toml")).unwrap();
    assert!(window.save("link.toml").is_symlink());
    assert_eq!(World::load(&real).unwrap(), window.snap().world);
    assert_eq!(real.metadata().unwrap().permissions(), usual);
}

#[test]
fn a_save_that_fails_leaves_no_file_and_the_work_unsaved() {
    let mut window = edited();
    for (name, cause) in
        [("no/such/folder.toml", "cannot write"), ("sandbox.txt", "began as a map")]
    {
        window.save(name);
        assert!(window.shows(cause) && window.snap().unsaved);
        window.click("OK");
    }
    assert_eq!(std::fs::read_dir(window.folder.path()).unwrap().count(), 1);
}

#[test]
fn a_map_is_drawn_and_saved_and_says_what_it_cannot_hold() {
    let mut window = Window::of(THREE);
    window.click("File");
    window.click("New map");
    window.click("Polygon");
    window.drag([300.0, 150.0], [360.0, 150.0]);
    let saved = Scenario::load(window.save("mine.txt")).unwrap();
    assert_eq!(saved.world().obstacles().len(), 2);
    assert_near(saved.world().obstacles()[1].points[0], [360.0, 150.0]);
    assert!(!window.snap().unsaved, "{}", window.toast());

    window.click("Zone");
    window.drag([500.0, 100.0], [600.0, 200.0]);
    assert!(window.save("zoned.txt").exists());
    assert!(window.snap().unsaved && window.toast().contains("a map holds only"));
}

#[test]
fn a_recording_of_an_edited_run_ends_where_that_did() {
    let mut window = Window::of(THREE);
    window.scrub(0.25);
    window.press(Key::E);
    window.click("From now");
    window.click_at(window.place("c"));
    window.press(Key::Delete);
    window.scrub(1.0);
    let mut recording = crate::record::Recording::open(window.save("run.carom")).unwrap();
    recording.seek_end().unwrap();
    assert_eq!((recording.state().digest(), window.snap().bodies.len()), (window.digest(), 2));
}

#[test]
fn saving_begins_in_the_folder_of_the_file_that_was_opened() {
    let mut window = Window::open("break");
    let folder = window.path("elsewhere");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("a.toml"), THREE).unwrap();
    window.drop_file(&folder.join("a.toml"));
    window.save("b");
    assert!(folder.join("b.toml").exists());
}

#[test]
fn a_recording_is_saved_as_it_was_opened() {
    let mut window = Window::open("jump");
    let (first, bytes) =
        (window.path("a.carom"), Simulation::new(&World::load("draw").unwrap()).checkpoint());
    std::fs::write(&first, &bytes).unwrap();
    let mut opened = Window::open(&first);
    window.save("a.carom");
    assert!(
        std::fs::read(opened.save("b.carom")).unwrap() == bytes
            && std::fs::read(first).unwrap() != bytes
    );
}

#[test]
fn the_present_keeps_the_respot_of_a_ball_that_has_dropped() {
    let mut run = Document::open(&Source::Path("command-respot".into())).unwrap().run;
    while run.advance(10.0).unwrap().unwrap().kind != crate::EventKind::Pocket {}
    let ends = [run.scenario(), run.present()].map(|world| {
        let mut sim = Simulation::new(&World::from_toml(&world.to_toml()).unwrap());
        sim.run().unwrap();
        sim.state().balls.iter().filter(|ball| ball.state.in_play()).count()
    });
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn the_readers_warnings_stay_until_an_edit() {
    let mut window =
        Window::of(&format!("fill = [{{ kind = 'csv', text = 'x,y,weight' }}]\n{THREE}"));
    assert!(window.snap().warnings.contains("\"weight\" is not known"));
    window.press(Key::D);
    window.click_at([12.0, 8.0]);
    assert_eq!(window.snap().warnings, "");
}

#[test]
fn every_scenario_is_in_one_category_and_has_a_picture() {
    let mut window = Window::of(THREE);
    let categories = window.app().browser.categories.clone();
    let mut listed: Vec<_> =
        categories.iter().flat_map(|(_, names)| names.iter().copied()).collect();
    listed.sort_unstable();
    assert!(
        listed.iter().copied().eq(Scenario::built_in())
            && categories.iter().all(|own| own.0 != "Others")
    );
    window.click("Breaks and openings  (9)");
    window.frames(8);
    assert!(window.app().browser.pictures["break"].is_some());
    for name in listed {
        let (size, pixels) = crate::render::thumbnail(&World::load(name).unwrap(), 120).unwrap();
        assert!(size == [120, 80] && pixels.chunks(4).any(|pixel| pixel != &pixels[..4]), "{name}");
    }
}

#[test]
fn pictures_are_exported_as_the_library_draws_them() {
    use crate::render::{Format, Picture};
    let mut window = Window::open("draw");
    window.scrub(0.3);
    let snap = window.snap();
    let expected = Picture::new()
        .title(&snap.description)
        .at(snap.time)
        .of_world(&snap.world, Format::Svg)
        .unwrap();
    assert!(std::fs::read(window.save("shot.svg")).unwrap() == expected);
    assert!(std::fs::read(window.save("shot.gif")).unwrap().starts_with(b"GIF89a"));
    assert_eq!(window.snap().name, "draw");
}
