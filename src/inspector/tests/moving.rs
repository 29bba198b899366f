//! Stepping, seeking and breaking, against straight runs of the engine.

use super::*;
use crate::EventKind;
use crate::inspector::session::overview::is_routine;
use crate::inspector::session::{Move, Request};

/// Steps to each event in turn, back through them all, and forward again.
fn step_to_and_fro(window: &mut Window, run: &[(Event, String)], numbers: &[usize]) {
    let back = numbers.iter().rev().skip(1).map(|number| (Key::ArrowLeft, number));
    let forward = |skip| numbers.iter().skip(skip).map(|number| (Key::ArrowRight, number));
    for (key, &number) in forward(0).chain(back).chain(forward(1)) {
        window.press(key);
        assert_eq!((window.snap().events, &window.digest()), (number as u64, &run[number - 1].1));
    }
}

#[test]
fn stepping_back_and_forward_shows_the_bits_of_a_straight_run() {
    let mut window = Window::open("break");
    // Far enough to pass a checkpoint.
    let run = straight(&window.snap().world, 130);
    let shown: Vec<_> = (1..=run.len()).filter(|&n| !is_routine(run[n - 1].0.kind)).collect();
    step_to_and_fro(&mut window, &run, &shown);
}

#[test]
fn a_recording_steps_as_the_run_did() {
    let mut window = Window::open("break");
    let (run, file) = (straight(&window.snap().world, 12), window.save("break.carom"));
    window.drop_file(&file);
    assert!(window.snap().recorded);
    window.click("Fold held steps and ticks");
    step_to_and_fro(&mut window, &run, &(1..=12).collect::<Vec<_>>());
    window.scrub(0.5);
    assert_eq!(window.digest(), digest_at(&World::load("break").unwrap(), window.snap().time));
}

#[test]
fn held_steps_are_folded_until_asked_for() {
    let mut window = Window::open("topspin-push");
    let run = straight(&window.snap().world, 100_000);
    let first = run.iter().position(|(event, _)| event.kind == EventKind::Held).unwrap();
    let next = first + run[first..].iter().position(|(event, _)| !is_routine(event.kind)).unwrap();
    window.app_mut().go(Move::Event(first as u64));
    window.press(Key::ArrowRight);
    assert_eq!(window.snap().events, next as u64 + 1);
    assert!(window.snap().log.iter().all(|(_, event)| event.kind != EventKind::Held));
    window.click("Fold held steps and ticks");
    window.press(Key::ArrowLeft);
    assert_eq!((window.snap().events, window.digest()), (next as u64, run[next - 1].1.clone()));
}

#[test]
fn shift_steps_by_the_selected_ball() {
    let mut window = Window::of(THREE);
    window.press_with(Modifiers::SHIFT, Key::ArrowRight);
    assert!(window.toast().contains("select a ball") && window.snap().events == 0);
    window.click_at([6.5, 5.0]);
    for (key, time) in [
        (Key::ArrowRight, 1.5),
        (Key::ArrowRight, 6.0),
        (Key::ArrowLeft, 1.5),
        (Key::ArrowLeft, 1.5),
    ] {
        window.press_with(Modifiers::SHIFT, key);
        assert_eq!(window.snap().time, time);
    }
    assert_eq!(window.toast(), "No earlier event for this ball.");
}

#[test]
fn the_timeline_seeks_both_ways() {
    let mut window = Window::open("break");
    let mut sim = Simulation::new(&window.snap().world);
    sim.run().unwrap();
    for share in [0.8, 0.05, 0.5, 0.0, 1.0] {
        window.scrub(share);
        let time = window.snap().time;
        assert!((time - f64::from(share) * sim.time()).abs() < 0.01, "{time} of {}", sim.time());
        assert_eq!(window.digest(), digest_at(sim.world(), time));
    }
}

#[test]
fn the_playhead_follows_a_slow_drag() {
    let mut window = Window::of(THREE);
    let track = window.harness.get_by_label("Timeline").rect().shrink(6.0);
    window.pull(track.left_center(), track.center());
    window.frames(10);
    window.harness.hover_at(track.center().lerp(track.right_center(), 0.5));
    window.settle();
    assert_eq!(window.snap().time, 6.0);
}

#[test]
fn the_log_filters_and_a_click_on_it_seeks() {
    let mut window = Window::of(THREE);
    window.set("Filter events", "cushion b");
    assert_eq!(window.snap().log[0].0, 3);
    window.click("3 6.000000 cushion b · right rail");
    assert_eq!((window.snap().events, window.snap().time), (3, 6.0));
}

#[test]
fn playing_stops_at_breaks_and_at_the_end() {
    let mut window = Window::of(THREE);
    let toggle = |window: &mut Window, menu, item| {
        window.click(menu);
        window.click(item);
        window.press(Key::Escape);
    };
    window.press(Key::Num5);
    toggle(&mut window, "Break on…", "cushion");
    window.play_until_it_stops();
    assert_eq!(window.snap().time, 3.5);
    toggle(&mut window, "Break on (1)", "cushion");
    window.play_until_it_stops();
    assert_eq!(window.snap().time, 8.0);
    window.press(Key::Home);
    window.click_at([6.5, 5.0]);
    toggle(&mut window, "Break on…", "Any event of the selected ball");
    for time in [1.5, 6.0] {
        window.play_until_it_stops();
        assert_eq!(window.snap().time, time);
    }
}

#[test]
fn playing_stops_where_the_audit_fails() {
    // No file may ask for a bounce that gains energy, so the fault is planted in the world itself.
    let mut world = World::from_toml(THREE).unwrap();
    crate::inspector::session::edit::set_physics(&mut world, |physics| physics.e_cushion = 1.5);
    let mut window = Window::of(THREE);
    let run = crate::inspector::session::Run::live(Simulation::new(&world));
    let design = crate::scenario::design::Design::of_world(world, None);
    let document = Document::new(
        "faulty".into(),
        crate::inspector::session::files::Subject::Design(design),
        run,
    );
    *window.app_mut() = App::new(&window.harness.ctx.clone(), document, Gpu::default(), false);
    window.settle();
    window.click("Break on…");
    window.click("An audit failure");
    window.press(Key::Escape);
    window.play_until_it_stops();
    assert!(window.toast().starts_with("The audit failed") && window.shows("Audit failed"));
    assert_eq!(window.snap().time, 3.5);
}

#[test]
fn frames_go_on_while_the_worker_is_busy_and_space_gives_up() {
    let gas = "profile = 'simple2d'\ntable.size = [100, 100]\n\
               fill = [{ kind = 'gas', count = 2000, radius = 0.5, mass = 1, rms_speed = 1 }]";
    let mut window = Window::of(gas);
    // Years of work.
    window.app_mut().send(Request::Move(Move::Time(1e12)));
    while !(window.shows("Working") && window.snap().events > 0) {
        window.harness.step();
    }
    window.press(Key::Space);
    assert!(!window.shows("Working") && !window.app().playing);
    let mut sim = Simulation::new(&window.snap().world);
    sim.run_with(crate::Limits::default().max_events(window.snap().events), |_, _| {
        std::ops::ControlFlow::Continue(())
    })
    .unwrap();
    assert_eq!(window.digest(), sim.state().digest());
}

#[test]
fn another_revisions_checkpoints_are_stepped_through_both_ways() {
    let file =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/record/samples/v1-gas-checkpoints.carom");
    let mut recording = crate::record::Recording::open(file).unwrap();
    let checkpoints: Vec<_> = recording.checkpoints().collect();
    let mut window = Window::open(file);
    let mut expect = |window: &Window, (events, time): (u64, f64)| {
        recording.seek_event(events).unwrap();
        assert_eq!((window.snap().time, window.digest()), (time, recording.state().digest()));
        assert!(window.app().dialog.is_none() && window.toast().is_empty(), "{}", window.toast());
    };
    // One more step at each end stays there.
    for &checkpoint in checkpoints.iter().skip(1).chain(checkpoints.last()) {
        window.press(Key::ArrowRight);
        expect(&window, checkpoint);
    }
    for &checkpoint in checkpoints.iter().rev().skip(1).chain(checkpoints.first()) {
        window.press(Key::ArrowLeft);
        expect(&window, checkpoint);
    }
}

#[test]
fn the_timeline_zooms_until_a_breaks_first_events_are_apart() {
    let mut window = Window::open("break");
    window.press(Key::ArrowRight);
    let (whole, blow) = (window.snap().span[1], window.snap().time);
    (0..4).for_each(|_| window.click("Zoom the timeline in"));
    let [from, to] = window.app().wants.window.unwrap();
    assert!(
        ((to - from) / whole * 256.0 - 1.0).abs() < 1e-9 && (0.5 * (from + to) - blow).abs() < 1e-9
    );
    let within = straight(&window.snap().world, 200)
        .into_iter()
        .filter(|(own, _)| own.time <= to && !is_routine(own.kind));
    assert_eq!(window.snap().marks.len(), within.count());
    window.scrub(0.75);
    assert!((window.snap().time - (from + 0.75 * (to - from))).abs() < 1e-4);
}
