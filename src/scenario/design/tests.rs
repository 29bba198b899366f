//! Edits change what they must of a file, and nothing else.

use super::*;
use crate::model::{Ball, Motion};

const WRITTEN: &str = "# A drill.
[Table]
preset = 'american-9ft'  # the club's

# The rack is loose.
[rack]
game = '9-ball'

[[ball]]
id = 'marker'
position = ['30 cm', '20 cm']  # near the corner

[[obstacle]]
center = [1.0, 1.0]
radius = '2 cm'

[[strike]]
ball = 'cue'
speed = 4

# It stays put.
[[expect]]
at = 0
ball = 'marker'
speed = 0
";

fn design(text: &str) -> Design {
    Design::of_text("drill.toml".as_ref(), text).unwrap()
}

fn changed(design: &Design, change: impl FnOnce(&mut World)) -> Design {
    let mut world = design.world().clone();
    change(&mut world);
    design.amended(&world).unwrap()
}

fn text(design: &Design) -> String {
    design.text_for(None).unwrap()
}

fn place_of(world: &World, id: &str) -> usize {
    world.balls.iter().position(|ball| ball.id == id).unwrap()
}

fn shift(world: &mut World, id: &str, x: f64) {
    let place = place_of(world, id);
    world.starts.whole_mut()[place].position.x = x;
}

fn delete(world: &mut World, place: usize) {
    Arc::make_mut(&mut world.balls).remove(place);
    world.starts.whole_mut().remove(place);
}

#[test]
fn one_number_changes_and_the_rest_is_as_written() {
    let moved = changed(&design(WRITTEN), |world| shift(world, "marker", 0.25));
    assert_eq!(text(&moved), WRITTEN.replace("'30 cm'", "0.25"));

    let lively = changed(&design(WRITTEN), |world| Arc::make_mut(&mut world.physics).e_ball = 0.5);
    assert_eq!(text(&lively), format!("{WRITTEN}\n[physics]\ne_ball = 0.5\n"));

    let wall = changed(&design(WRITTEN), |world| {
        let list = vec![Obstacle::circle([1.0, 0.9], 0.02)];
        world.obstacles = Obstacles::new(list, &world.table).into();
    });
    assert_eq!(text(&wall), WRITTEN.replace("[1.0, 1.0]", "[1.0, 0.9]"));
}

#[test]
fn line_endings_and_units_are_the_files_own() {
    let windows = WRITTEN.replace('\n', "\r\n");
    let moved = changed(&design(&windows), |world| shift(world, "marker", 0.25));
    assert_eq!(text(&moved), windows.replace("'30 cm'", "0.25"));

    let metric = "units.length = 'cm'\nball = [\n  { position = [50, 50] }, # the first\n]\n";
    let added = changed(&design(metric), |world| {
        shift(world, "ball-1", 0.75);
        let ball = Ball { id: "b".into(), radius: 0.04, ..world.balls[0].clone() };
        Arc::make_mut(&mut world.balls).push(ball);
        world.starts.whole_mut().push(Motion::at_rest([1.0, 0.5, 0.04].into()));
    });
    let entry = "  { id = \"b\", position = [100.0, 50.0], radius = 4.0, mass = 0.17 },\n]";
    assert_eq!(
        text(&added),
        metric.replace("[50,", "[75.0,").replace("\n]", &format!("\n{entry}"))
    );
}

#[test]
fn a_rack_stays_until_one_of_its_own_balls_is_moved() {
    let before = design(WRITTEN);
    let cue = changed(&before, |world| shift(world, "cue", 0.5));
    assert!(text(&cue).contains("[rack]") && cue.world().starts.of(1).position.x == 0.5);

    let mut wanted = before.world().clone();
    shift(&mut wanted, "1", 1.5);
    let spread = before.amended(&wanted).unwrap();
    assert_eq!(spread.world(), &wanted);
    let kept =
        ["# A drill.", "# the club's", "# The rack is loose.", "# It stays put.\n[[expect]]"];
    assert!(kept.iter().all(|part| text(&spread).contains(part)), "{}", text(&spread));
}

#[test]
fn deleting_a_ball_keeps_the_others_names_and_drops_what_was_expected_of_it() {
    let without = changed(&design(WRITTEN), |world| delete(world, 0));
    assert_eq!(without.scenario().expectation_count(), 0);
    assert!(text(&without).contains("# It stays put.") && text(&without).contains("[rack]"));

    let unnamed = design("ball = [{ position = [0.5, 0.5] }, { position = [1, 1] }]");
    assert_eq!(changed(&unnamed, |world| delete(world, 0)).world().balls[0].id, "ball-2");
}

#[test]
fn a_gas_makes_room_for_a_new_wall() {
    let walled = changed(&Design::load("random-150".as_ref()).unwrap(), |world| {
        let [x, y] = world.table.size().unwrap();
        let list = vec![Obstacle::circle([0.5 * x, 0.5 * y], 0.2 * y)];
        world.obstacles = Obstacles::new(list, &world.table).into();
    });
    assert!(walled.world().balls.len() == 150 && text(&walled).contains("[[fill]]"));
}

#[test]
fn json_keeps_its_rack_and_its_expectations() {
    let json = r#"{"rack": {"game": "9-ball"}, "until": null, "expect": [{"at_rest": true}]}"#;
    let before = Design::of_text("a.json".as_ref(), json).unwrap();
    let after = design(&text(&before));
    assert!(text(&after).contains("[rack]") && after.scenario().expectation_count() == 1);
    assert_eq!(after.world(), before.world());
}

#[test]
fn a_file_that_moves_takes_its_table_of_bodies_along() {
    let folder = tempfile::tempdir().unwrap();
    let (path, written) =
        (folder.path().join("a.toml"), "[[fill]]\nkind = 'csv'\npath = 'b.csv'\n");
    std::fs::write(folder.path().join("b.csv"), "x,y\n0.5,0.5\n").unwrap();
    let before = Design::of_text(&path, written).unwrap();
    assert_eq!(before.text_for(Some(folder.path())).unwrap(), written);
    assert_eq!(design(&text(&before)).world(), before.world());
}

#[test]
fn every_built_in_scenario_keeps_its_text_and_can_be_spelt_out() {
    for name in Scenario::built_in() {
        let before = Design::load(name.as_ref()).unwrap();
        let untouched = before.amended(before.world()).unwrap();
        assert_eq!(text(&untouched), text(&before), "{name}");
        let mut wanted = before.world().clone();
        Arc::make_mut(&mut wanted.balls).last_mut().unwrap().color = Some([1, 2, 3]);
        let after = before.amended(&wanted).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(*after.world() == wanted, "{name}");
        assert_eq!(after.scenario().expectation_count(), before.scenario().expectation_count());
    }
}
