//! Every file under `scenarios/`. To accept changed snapshots and a changed schema:
//! `INSTA_UPDATE=always cargo test --test scenarios`.

use std::ops::ControlFlow;
use std::path::Path;

use carom::audit::Auditor;
use carom::{Event, Limits, Scenario, Simulation, Stop};

use crate::snapshot::Story;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs a scenario as it is written.
pub fn run(
    scenario: &Scenario,
    mut observe: impl FnMut(&Simulation, &Event),
) -> (Simulation, Stop) {
    let mut sim = Simulation::new(scenario.world());
    let mut limits = Limits::default();
    limits.until = scenario.world().until();
    let stop = sim.run_with(limits, |sim, event| {
        observe(sim, event);
        ControlFlow::Continue(())
    });
    (sim, stop.unwrap_or_else(|error| panic!("{}: {error}", scenario.description())))
}

fn built_in() -> impl Iterator<Item = (&'static str, Scenario)> {
    Scenario::built_in().map(|name| (name, Scenario::load(name).unwrap()))
}

#[test]
fn each_has_a_description_and_expectations() {
    assert!(built_in().count() >= 60);
    for (name, scenario) in built_in() {
        assert!(!scenario.description().is_empty(), "{name} has no description");
        assert!(scenario.expectation_count() > 0, "{name} expects nothing");
    }
}

#[test]
fn each_meets_its_expectations_and_passes_the_audit() {
    let mut failures = Vec::new();
    for name in Scenario::built_in() {
        let scenario = Scenario::load(name).unwrap();
        let mut auditor = Auditor::new(&Simulation::new(scenario.world()));
        let (sim, _) = run(&scenario, |sim, event| auditor.observe(sim, event));
        failures
            .extend(scenario.check(&sim).unwrap().iter().map(|unmet| format!("{name}, {unmet}")));
        let report = auditor.finish(&sim);
        if !report.passed() {
            failures.push(format!("{name}: {report}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_matches_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root().join("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _bound = settings.bind_to_scope();
    for (name, scenario) in built_in() {
        let mut story = Story::default();
        let (sim, stop) = run(&scenario, |sim, event| story.observe(sim, event));
        insta::assert_snapshot!(name, story.tell(scenario.description(), &sim, stop));
    }
}

#[test]
fn the_published_schema_is_current() {
    let path = root().join("docs/scenario.schema.json");
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&path, Scenario::json_schema()).unwrap();
    }
    let published = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(published == Scenario::json_schema(), "run `carom schema > docs/scenario.schema.json`");
}

#[test]
fn the_manual_names_every_key_and_its_examples_load() {
    fn keys<'a>(schema: &'a serde_json::Value, found: &mut Vec<&'a String>) {
        found.extend(schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys()));
        let objects = schema.as_object().into_iter().flat_map(|object| object.values());
        objects.chain(schema.as_array().into_iter().flatten()).for_each(|child| keys(child, found));
    }
    let manual = ["scenarios", "worlds", "particles", "sandbox", "units", "maps", "data"]
        .map(|page| std::fs::read_to_string(root().join(format!("docs/{page}.md"))).unwrap())
        .concat();
    let schema = serde_json::from_str(&Scenario::json_schema()).unwrap();
    let mut found = Vec::new();
    keys(&schema, &mut found);
    assert!(found.len() > 60);
    for key in found {
        let forms = [format!("`{key}`"), format!("[{key}]")];
        assert!(forms.iter().any(|form| manual.contains(form)), "{key} is not in the manual");
    }
    for example in manual.split("```toml").skip(1) {
        let scenario = Scenario::from_toml(example.split("```").next().unwrap()).unwrap();
        assert_eq!(scenario.check(&run(&scenario, |_, _| {}).0).unwrap(), [""; 0]);
    }
}
