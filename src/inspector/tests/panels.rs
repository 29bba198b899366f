//! What the panels and overlays show, against values worked out by hand.

use super::*;
use crate::inspector::session::Tab;
use crate::inspector::session::{Move, Overlay};
use crate::{EventKind, Partner};

#[test]
fn an_event_is_explained_by_its_polynomial() {
    let mut window = Window::of(THREE);
    window.press(Key::ArrowRight);
    let snap = window.snap();
    let gap = snap.detail.as_ref().unwrap().gap.as_ref().unwrap();
    // (4 - 2t)² - 1
    assert_eq!((gap.coefficients, gap.root), ([15.0, -16.0, 4.0, 0.0, 0.0], 1.5));
    assert!(window.shows("2.0000 N·s") && window.shows("1 contact") && window.shows("Ball b"));
}

#[test]
fn every_plotted_gap_closes_at_its_root() {
    let mut plotted = Vec::new();
    let corner = World::load("break").unwrap().table.rails[2].jaws[0].1;
    let out = (corner.normals[0] + corner.normals[1]).normalize();
    let from = corner.centre + out * (corner.radius + 0.05);
    let jaw = format!(
        "table.preset = 'american-9ft'\nball = [{{ position = [{}, {}], velocity = [{}, {}] }}]",
        from.x, from.y, -out.x, -out.y
    );
    for (name, mut window) in [
        ("break", Window::open("break")),
        ("jump", Window::open("jump")),
        ("jaw", Window::of(&jaw)),
    ] {
        for (number, (event, _)) in (1..).zip(straight(&window.snap().world, 60)) {
            use EventKind::{BallBall, Cushion, Slate};
            if !matches!(event.kind, BallBall | Cushion | Slate) {
                continue;
            }
            window.app_mut().go(Move::Event(number));
            window.frames(1);
            let snap = window.snap();
            let Some(gap) = snap.detail.as_ref().unwrap().gap.as_ref() else {
                assert!(
                    event.solver == crate::Solver::Hertz && number > 1,
                    "{name}, event {number}"
                );
                continue;
            };
            let tolerance = snap.world.settings().tolerance;
            assert!(gap.at(gap.root).abs() <= tolerance, "{name}, event {number}: {gap:?}");
            plotted.push((event.kind, gap.squared));
        }
    }
    plotted.sort_unstable();
    plotted.dedup();
    assert_eq!(plotted.len(), 4, "a ball, a straight rail, a jaw and the slate: {plotted:?}");
}

#[test]
fn the_queue_begins_with_the_next_event() {
    let mut window = Window::of(THREE);
    window.click("Queue");
    let first = window.snap().queue[0];
    assert_eq!((first.time, first.ball, first.partner), (1.5, Some(0), Some(Partner::Ball(1))));
    window.click("3.500000 contact c · left rail");
    assert_eq!(window.snap().time, 3.5);
}

#[test]
fn total_energy_counts_the_fields() {
    let orbit = "profile = 'simple2d'\nuntil = 4\ntable.edges = 'open'\nphysics.collisions = false\n\
        field = { step = 0.001, gravity = { constant = 1 } }\n\
        ball = [{ position = [-1, 0], velocity = [0, 0.3], mass = 1 }, { position = [1, 0], velocity = [0, -0.3], mass = 1 }]";
    let mut window = Window::of(orbit);
    window.click("Stats");
    let samples = window.snap().samples.clone();
    assert!(samples.len() > 50 && samples.iter().any(|sample| sample.kinetic > 1.0));
    // 2·½·0.3² - 1/2
    assert!(samples.iter().all(|s| (s.energy() + 0.41).abs() < 1e-3 && s.momentum.norm() < 1e-12));
}

#[test]
fn overlays_show_the_engines_own_structures() {
    let cloud = "profile = 'simple2d'\nuntil = 0.1\ntable.size = [100, 50]\n\
        field = { step = 0.1, gravity = { constant = 1 } }\n\
        fill = [{ kind = 'gas', count = 600, radius = 0.2, mass = 1, rms_speed = 1 }]";
    let mut window = Window::of(cloud);
    ["Overlays", "Grid cells", "Quadtree cells"].into_iter().for_each(|label| window.click(label));
    let snap = window.snap();
    let (_, sides, shape) = snap.workings.grid.unwrap();
    assert!(sides[0] * f64::from(shape[0]) >= 100.0 && sides[0] >= 0.4);
    let cells = &snap.workings.cells;
    let inside =
        |at: Vec3| cells.iter().any(|c| (0..2).all(|k| (c.low[k]..=c.high[k]).contains(&at[k])));
    assert!(cells.len() >= 600 / 12 && snap.bodies.iter().all(|body| inside(body.position)));

    let mut window = Window::open("topspin-push");
    window.app_mut().show(Overlay::Contacts, true);
    let mut lengths = Vec::new();
    for (number, (event, _)) in (1..).zip(straight(&window.snap().world, 60)) {
        if event.kind == EventKind::Held {
            window.app_mut().go(Move::Event(number));
            window.frames(1);
            lengths
                .extend(window.snap().workings.contacts.iter().map(|(_, [a, b])| (a - b).norm()));
        }
    }
    // A contact with the slate is a point, and one between the balls joins their centres.
    lengths.retain(|length| *length > 0.0);
    assert!(!lengths.is_empty() && lengths.iter().all(|l| (l - 0.075).abs() < 1e-3), "{lengths:?}");
}

#[test]
fn a_crowd_is_painted_where_it_is() {
    let window = Window::of(
        "profile = 'simple2d'\ntable.size = [1000, 500]\n\
         fill = [{ kind = 'gas', count = 6000, radius = 0.5, mass = 1, rms_speed = 1, color = 'white' }]",
    );
    let (snap, lens) = (window.snap(), window.app().camera.lens(window.app().view));
    let picture = crate::inspector::scene::specks::picture(&snap, &lens, 2.0).unwrap();
    for body in &snap.bodies {
        let pixel = 2.0 * (lens.spot(body.position).unwrap() - lens.rect.min);
        assert_eq!(picture[(pixel.x as usize, pixel.y as usize)].a(), 255);
    }
    // Each is a disc of 1.6 pixels' radius, and a few overlap.
    let area: f32 =
        picture.as_raw().iter().skip(3).step_by(4).map(|&alpha| f32::from(alpha) / 255.0).sum();
    assert!((7.0..8.5).contains(&(area / 6000.0)), "{area}");
}

/// The harness panics on a glyph that the fonts lack, so this also checks every word that is drawn.
#[test]
fn looking_through_every_panel_and_overlay_changes_nothing() {
    use Overlay::*;
    for name in [
        "break",
        "jump",
        "at-rest",
        "figure-eight",
        "hydrogen",
        "shatter",
        "snapping-rope",
        "vortex",
    ] {
        let mut window = Window::open(name);
        window.app_mut().wants.overlays.extend([
            Tails, Future, Collisions, Vectors, Contacts, Grid, HitBoxes, Quadtree, Labels,
        ]);
        window.scrub(0.1);
        window.app_mut().wants.ball = Some(window.snap().names.of(0).into());
        for (tab, mode) in Tab::ALL.iter().zip([Key::P, Key::D, Key::E].into_iter().cycle()) {
            window.press(mode);
            window.click(tab.name());
        }
        window.scrub(0.9);
        let snap = window.snap();
        assert!(!snap.unsaved && snap.failure.is_none(), "{name}");
        assert_eq!(window.digest(), digest_at(&snap.world, snap.time), "{name}");
    }
}

#[test]
fn the_log_stays_on_the_event_at_which_playing_paused() {
    for frames in [3, 40] {
        let mut window = Window::open("gas");
        window.press(Key::Space);
        window.frames(frames);
        window.press(Key::Space);
        window.frames(20);
        let snap = window.snap();
        let last = snap.detail.as_ref().unwrap();
        assert!(
            window.shows(&format!("{} {:.6}", last.number, last.event.time)),
            "after {frames} frames"
        );
    }
}

#[test]
fn an_event_is_told_in_words_with_its_speeds() {
    let mut window = Window::of(THREE);
    window.press(Key::ArrowRight);
    assert!(window.shows(
        "Ball a and ball b met at 2.00 m/s along the line of their centres, and parted at 2.00 m/s."
    ));
    assert!(window.shows("0 m/s") && window.shows("0.0°"));
}

#[test]
fn a_breaks_forces_add_up_to_its_impulses_and_last_under_a_millisecond() {
    let mut window = Window::open("break");
    window.press(Key::ArrowRight);
    let snap = window.snap();
    let detail = snap.detail.as_ref().unwrap();
    let forces = detail.forces.as_ref().unwrap();
    assert!((2e-4..1e-3).contains(&forces.duration()) && forces.contacts.len() > 15);
    for (place, &(ball, partner)) in forces.contacts.iter().enumerate() {
        let area = |pair: &[(f64, Vec<f64>)]| {
            0.5 * (pair[1].0 - pair[0].0) * (pair[0].1[place] + pair[1].1[place])
        };
        let (_, event) = detail
            .cluster
            .iter()
            .find(|(_, own)| (own.ball, own.partner) == (Some(ball), Some(partner)))
            .unwrap();
        assert!(
            (forces.steps.windows(2).map(area).sum::<f64>() - event.impulse).abs()
                < 0.01 * detail.event.impulse
        );
    }
    assert!(window.shows("Each contact's force in kN"));
}

#[test]
fn statistics_have_rates_and_the_drift() {
    let mut window = Window::open("gas");
    window.click("Stats");
    window.press(Key::Space);
    window.frames(25);
    // The harness has 20 frames a second, and this gas has 3,590 collisions a second.
    let [frames, events] = window.app().rates.latest.unwrap();
    assert!((frames - 20.0).abs() < 0.1 && (1.0..4500.0).contains(&events), "{frames} {events}");

    let mut window = Window::of(
        &crate::Scenario::built_in_text("binary").unwrap().1.replace("step = 0.001", "step = 0.1"),
    );
    window.click("Stats");
    window.scrub(0.5);
    let mut sim = Simulation::new(&window.snap().world);
    sim.run_until(window.snap().time).unwrap();
    assert!(sim.drift().unwrap().abs() > 1e-3 && window.snap().drift == sim.drift());
}

#[test]
fn a_slice_hides_the_rest_and_a_crowd_has_a_sample_of_tails() {
    let mut window = Window::of(
        "profile = 'simple3d'\ntable.size = [40, 40, 40]\nfill = [{ kind = 'gas', count = 3000, radius = 0.5, mass = 1, rms_speed = 5 }]",
    );
    window.press(Key::T);
    window.app_mut().go(Move::Time(0.5));
    window.click("z");
    let snap = window.snap();
    assert!(
        (350..560).contains(&snap.bodies.len())
            && snap.bodies.iter().all(|own| (own.position.z - 20.0).abs() <= 3.0)
    );
    assert_eq!(snap.tails.len(), 300);
}

#[test]
fn panels_fold_and_resize_and_the_scene_gets_the_room() {
    let mut window = Window::open("break");
    let before = window.app().view;
    let edge = before.right_center() + eframe::egui::vec2(-1.0, 0.0);
    window.pull(edge, edge - eframe::egui::vec2(100.0, 0.0));
    window.button(edge - eframe::egui::vec2(100.0, 0.0), false);
    window.settle();
    let after = window.app().view;
    assert!((before.width() - after.width() - 100.0).abs() < 3.0, "{before:?} to {after:?}");
    ["Left panel", "Right panel"].into_iter().for_each(|name| window.click(name));
    assert_eq!(window.app().view.width(), 1280.0 - 2.0 * window.app().view.left());
}

#[test]
fn on_a_phone_everything_fits_and_the_table_runs_up_the_screen() {
    let mut window = Window::sized(&Source::Path("break".into()), [390.0, 760.0]);
    assert!(window.spot([2.0, 0.6]).y < window.spot([0.5, 0.6]).y - 150.0);
    for name in ["Left panel", "Draw", "Edit", "Right panel", "Stats", "Physics"] {
        window.click(name);
        let buttons = window.harness.query_all_by_role(Role::Button);
        buttons.for_each(|own| {
            assert!(own.rect().right() <= 390.0, "{name}: {:?}", own.accesskit_node().label())
        });
        assert!(window.app().view.height() > 300.0);
    }
}

#[test]
fn a_plots_labels_are_whole_in_the_frame_in_which_they_appear() {
    let mut window = Window::of(THREE);
    let slow = "profile = 'simple2d'\nuntil = 1\ntable.size = [1, 1]\n\
        ball = [{ position = [0.5, 0.5], velocity = [-3.1e-11, 0], mass = 1 }]";
    std::fs::write(window.path("slow.toml"), slow).unwrap();
    window.click("Stats");
    let path = window.path("slow.toml");
    window.harness.input_mut().dropped_files.push(Arc::new(Dropped(path)));
    let (left, mut negative) = (window.harness.get_by_label("Events").rect().left(), 0);
    for _ in 0..4 {
        window.frames(1);
        for clipped in &window.harness.output().shapes {
            if let eframe::egui::Shape::Text(text) = &clipped.shape
                && text.galley.text().starts_with('-')
                && text.galley.text().ends_with("e-11")
            {
                assert!(text.pos.x >= left, "{} begins at {}", text.galley.text(), text.pos.x);
                negative += 1;
            }
        }
    }
    assert!(negative > 0);
}
