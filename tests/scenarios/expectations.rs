//! Every kind of expectation can fail, and says how.

use carom::Scenario;

use crate::built_in::run;

/// At time 1, `a` stops at x = 1 and `b` leaves at 1 m/s.
const SWAP: &str = r#"
profile = "simple2d"
until = 2
physics = { radius = 0.125, mass = 2 }
table = { edges = "open" }
ball = [{ id = "a", position = [0, 0], velocity = [1, 0] }, { id = "b", position = [1.25, 0], spin = 3 }]
[[expect]]
"#;

fn unmet(entry: &str) -> Vec<String> {
    let scenario = Scenario::from_toml(&format!("{SWAP}{}", entry.replace("; ", "\n"))).unwrap();
    scenario.check(&run(&scenario, |_, _| {}).0).unwrap()
}

#[test]
fn true_claims_hold_and_false_ones_fail() {
    #[rustfmt::skip]
    let claims = [
        ("ball = 'a'; position = [1, #]", "0", "1e-8", "position y of ball \"a\" is 0"),
        ("ball = 'a'; position = [1, 0, #]", "0.125", "0", "position z"),
        ("ball = 'a'; x = '1001 mm'; within = #", "'2 mm'", "'0.5 mm'", "within 5e-4"),
        ("ball = 'b'; velocity = [#, 0]", "1", "2", "velocity x of ball \"b\" is 1, not 2"),
        ("ball = 'b'; spin = #", "3", "[1, 0, 3]", "spin x"),
        ("ball = 'b'; state = #", "'moving'", "'rolling'", "is moving, not rolling"),
        ("ball = 'b'; x = 2; within = #", "0.3", "0.2", "is 2.25, not 2 within 2e-1"),
        ("ball = 'b'; relative_to = 'a'; x = #", "1.25", "2.25", "is 1.25"),
        ("ball = 'a'; relative_to = 'b'; heading = #", "'180 deg'", "0", "heading"),
        ("ball = 'b'; bearing = #", "0", "1", "bearing"),
        ("ball = 'a'; at = 0.5; vx = #", "1", "0", "is 1"),
        ("speed = { max = # }", "1", "0.5", "ball \"b\" is 1, not 0.5 or less"),
        ("speed = { min = # }", "0", "'50 cm/s'", "ball \"a\" is 0, not 0.5 or more"),
        ("after = 'ball_ball'; time = #", "1", "2", "time is 1"),
        ("after = 'ball_ball'; nth = #; y = 0", "1", "2", "no ball_ball event number 2"),
        ("count = 1; of = #", "'cushion + ball_ball'", "'cushion'", "count of cushion is 0"),
        ("momentum = [#, 0]", "2", "1", "momentum x is 2"),
        ("energy = #", "1.05625", "1", "energy"),
        ("in_play = #", "2", "1", "in_play is 2"),
        ("ball = 'b'; x = 2; percent = #", "13", "12", "is 2.25, not 2 within 2.4e-1"),
        ("ball = 'b'; x = 2; percent = #", "'13 %'", "'12 %'", "within 2.4e-1"),
        ("ball = 'b'; relative_to = 'a'; distance = #", "1.25", "1", "distance of ball \"b\""),
        ("temperature = #", "293", "'0 °C'", "temperature of ball \"a\" is 293"),
        ("mean_temperature = #", "293", "1", "mean_temperature is 293"),
        ("center_of_mass = [#, 0]", "1.625", "1", "center_of_mass x is 1.625"),
        ("spread = #", "0.625", "1", "spread is 0.625"),
        ("group = 'c'; in_play = #", "0", "2", "in_play is 0"),
        ("conserves = #; [[command]]; kind = 'set_velocity'; time = 2; ball = 'b'; velocity = [-1, 0]; spin = 3",
            "['energy', 'mass', 'angular_momentum']", "'momentum'", "momentum has changed by 2e2 percent"),
        ("conserves = #; [[command]]; kind = 'set_velocity'; time = 2; ball = 'a'; spin = 1",
            "'momentum'", "'angular_momentum'", "angular_momentum has changed"),
        ("conserves = #; [[command]]; kind = 'set_velocity'; time = 2; ball = 'a'; spin = 1",
            "'mass'", "'energy'", "energy has changed"),
        ("conserves = #; [[command]]; kind = 'add'; time = 1; ball = 'c'; position = [0, 5]",
            "'charge'", "'mass'", "mass has changed"),
        ("conserves = #; [[command]]; kind = 'add'; time = 1; ball = 'c'; position = [0, 5]; charge = 1",
            "'energy'", "'charge'", "charge has changed"),
        ("group = #; vy = 1; [[command]]; kind = 'add'; ball = 'up-1'; position = [0, 5]; velocity = [0, 1]",
            "'up'", "'u'", "group \"u\" has no balls"),
        ("at_rest = #", "false", "true", "at_rest is false"),
    ];
    for (entry, right, wrong, message) in claims {
        assert_eq!(unmet(&entry.replace('#', right)), [""; 0], "{entry}");
        let failures = unmet(&entry.replace('#', wrong)).join("\n");
        assert!(
            failures.starts_with("line 7: ") && failures.contains(message),
            "{entry}: {failures}"
        );
    }
}

#[test]
fn a_claim_about_a_removed_ball_fails() {
    let failures = unmet("ball = 'a'; x = 1; [[command]]; kind = 'remove'; time = 1.5; ball = 'a'");
    assert!(failures[0].contains("does not exist"), "{failures:?}");
}
