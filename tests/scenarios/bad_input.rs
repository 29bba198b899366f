//! Bad input is refused with its line, its key and a remedy.

use carom::{NewBall, Profile, World};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const BALL: &str = "[[ball]]; id = 'cue'; position = [1, 0.5]";

/// `;` ends a line, `@` is a sound ball, and `>` marks the line to blame.
#[rustfmt::skip]
const CASES: &[(&str, &[&str])] = &[
    (">until = ", &["not valid TOML"]),
    (">profile = 'pool'\u{a0}", &["no-break"]),
    (">profile =\u{a0} 'pool'", &["no-break"]),
    (">description =\u{a0} 'Two balls, at rest'", &["no-break"]),
    (">```toml", &["Markdown fence"]),
    (">profile = “pool”", &["curly"]),
    (">until = −1", &["minus sign"]),
    ("@; >radus = 1", &["\"radus\"", "did you mean `radius`"]),
    (">[[balls]]", &["did you mean `ball`"]),
    ("[table]; >qqq = 1", &["edges, preset, size"]),
    ("@; >until = 1", &["top level"]),
    (">gravity = 1", &["belongs in `physics`"]),
    ("@; mass = 1; >Mass = 2", &["mass", "twice"]),
    ("@; mass = 1; >physics = { mass = 2 }", &["mass", "remove one"]),
    (">[[ball]]; id = 'a'", &["lacks", "position"]),
    (">profile = 'pol'", &["profile", "did you mean `pool`"]),
    ("[table]; >preset = 'american-8ft'", &["table.preset", "did you mean"]),
    ("@; >mass = nan", &["mass", "finite"]),
    ("@; >velocity = [inf, 0]", &["velocity", "finite"]),
    ("@; >mass = -1", &["\"cue\"", "mass must be zero or more"]),
    ("@; >physics = { e_ball = 2 }", &["\"cue\"", "e_ball", "between 0 and 1"]),
    ("[physics]; >radius = -1; @", &["radius must be zero or more"]), ("@; >radius = 0", &["a radius of 0 needs profile"]),
    ("@; >mass = '3 m'", &["mass", "is a length, but a mass is needed"]),
    ("@; >mu_ball = '3 deg'", &["mu_ball", "an angle"]),
    ("@; >mass = '3 kgg'", &["unknown unit", "`kg`"]),
    ("@; >radius = '3 Mm'", &["unknown unit"]),
    ("@; >mass = '1 M_E'", &["unknown unit", "letter case"]),
    ("@; [fracture]; >fragments = 0", &["fragments", "not 0"]),
    ("[[fill]]; kind = 'gas'; count = 3; >polygons = 'inside'", &["no polygon"]),
    ("@; [[ball]]; id = 'b'; position = [1.3, 0.5]; >[[bond]]; kind = 'chain'; balls = ['cue', 'b']; stiffness = 1", &["overlap", "lower `beads`"]),
    ("@; [[ball]]; id = 'b'; position = [2, 0.5]; [[bond]]; kind = 'chain'; balls = ['cue', 'b']; >stiffness = -10", &["not -10"]),
    ("@; [[expect]]; >ball = 'cue'; energy = 0", &["no effect"]),
    ("@; [[expect]]; conserves = 'mass'; >within = 1", &["no effect", "percent"]),
    ("@; [[expect]]; x = 1; >within = '1 kg'", &["a length is needed"]),
    ("@; [[expect]]; at_rest = true; >within = -1", &["zero or more"]),
    ("@; >mass = '0,17 kg'", &["decimal point"]),
    ("@; >mass = '1e999 kg'", &["finite"]),
    ("@; >mass = true", &["mass", "expected a mass"]),
    ("@; >velocity = [1]", &["velocity", "[x, y]"]),
    ("@; >spin = [1, 2]", &["spin", "[x, y, z]"]),
    (">until = -1", &["until", "zero or more"]),
    (">seed = 1.5", &["seed", "whole number"]),
    ("[table]; >size = [1, 0]", &["size"]),
    ("[table]; preset = 'snooker'; >size = [0.2, 0.1]", &["pockets"]),
    ("@; [[ball]]; >id = 'cue'; position = [2, 0.5]", &["two balls", "\"cue\""]),
    ("@; [[ball]]; id = 'red'; >position = [1.074998, 0.5]", &["\"cue\" and \"red\" overlap", "0.075"]),
    ("@; [[ball]]; id = 'twin'; >position = [1, 0.5]", &["\"cue\" and \"twin\" overlap"]),
    ("[[ball]]; id = 'far'; >position = [3, 0.5]", &["\"far\"", "off the table"]),
    ("[[ball]]; id = 'a'; >position = [0.037498, 0.5]", &["\"a\"", "overlaps a cushion"]),
    ("[[ball]]; id = 'a'; >position = [1, 0.5, 0]", &["\"a\"", "slate", "two numbers"]),
    ("table.preset = 'american-9ft'; [[ball]]; >position = [0, 0]", &["in a pocket"]),
    ("table.edges = 'open'; [[obstacle]]; >points = [[1e9, 0]]; @", &["double precision"]),
    ("[table]; >size = [1e9, 1]; @", &["size", "double precision"]),
    ("[contact]; >tolerance = 0.01; @", &["tolerance", "smallest radius"]),
    ("[contact]; >step = 0", &["step", "positive"]),
    ("profile = 'simple2d'; @; >velocity = [0, 0, 1]", &["planar", "velocity"]),
    ("profile = 'simple2d'; @; >spin = [0, 1, 0]", &["planar", "spin"]),
    ("profile = 'simple2d'; [physics]; >motion_model = 'cloth'", &["no cloth"]),
    ("@; [[strike]]; >ball = 'cu'; speed = 1", &["no ball \"cu\"", "did you mean \"cue\""]),
    ("@; [[strike]]; ball = 'cue'; speed = 1; >elevation = 45", &["elevation", "90 degrees"]),
    ("@; [[strike]]; time = 2; ball = 'cue'; >speed = -1; [[strike]]; ball = 'cue'; speed = 1", &["speed"]),
    ("@; [[command]]; >kind = 'moove'", &["did you mean `move`"]),
    ("@; >[[command]]; ball = 'cue'", &["`kind`", "set_velocity"]),
    ("@; [[command]]; kind = 'remove'; ball = 'cue'; >time = -1", &["time"]),
    ("@; [[command]]; kind = 'set'; parameter = 'e_ball'; >value = 3", &["e_ball"]),
    ("@; [[command]]; kind = 'set'; parameter = 'mass'; >value = '3 s'", &["a mass"]),
    ("@; [[command]]; kind = 'add'; >ball = 'cue'; position = [2, 1]", &["two balls"]),
    ("[[command]]; kind = 'add'; time = 1; ball = 'a'; position = [2, 1]; [[strike]]; >ball = 'a'; speed = 1", &["later"]),
    (">[rack]; game = 'triangle'; rows = 12", &["ball"]),
    ("[rack]; game = 'triangle'; >rows = 4000", &["4000 rows", "do not fit"]),
    ("[table]; size = [2, 1]; >[table]; edges = 'open'", &["table", "twice"]),
    ("@; mass = 1; >mass = 2", &["mass", "twice"]),
    ("@; mass = 1; >mass.a = 2", &["mass", "twice"]),
    ("[[formula]]; x = 'a'; constants.a = 1; >constants.a = 2", &["\"a\"", "twice"]),
    (">seed = [1, { a = 1 ]", &["not valid TOML"]),
    ("profile = 'simple2d'; [physics]; >mu_rolling = 0.02; @", &["no cloth", "viscosity"]),
    ("[rack]; game = '9-ball'; >gap = [0.001, 0]", &["gap", "least first"]),
    ("[rack]; game = 'triangle'; >rows = 9000000000000", &["rows", "limit of 10000000"]),
    ("[[fill]]; kind = 'gas'; >count = 10000001; radius = 1e-5", &["count", "limit of 10000000"]),
    ("[[fill]]; kind = 'gas'; >count = 9000000", &["does not fit"]),
    ("[[fill]]; kind = 'gas'; >count = 1; radius = 5", &["does not fit"]),
    ("table.edges = 'open'; >[[fill]]; kind = 'gas'; count = 9", &["rect"]),
    ("@; >[[expect]]; ball = 'cue'", &["claims nothing"]),
    ("@; [[expect]]; >ball = 'que'; x = 1", &["no ball"]),
    ("@; [[expect]]; count = 1; >of = 'cushions'", &["did you mean `cushion`"]),
    ("until = 1; @; [[expect]]; >at = 2; x = 1", &["until"]),
    ("@; [[expect]]; x = 1; within = 1; >percent = 1", &["`within` or `percent`"]),
    ("@; [[expect]]; >conserves = 'energie'", &["did you mean `energy`"]),
    ("[units]; >length = 'kg'", &["length", "a mass"]),
    ("[units]; >time = 0", &["time"]),
    ("[[obstacle]]; >points = []", &["point"]),
    ("[[obstacle]]; points = [[0, 0], [1, 0]]; >restitution = 2", &["restitution", "between 0 and 1"]),
    ("[[obstacle]]; points = [[1, 0], [1, 1]]; [[ball]]; id = 'a'; >position = [1, 0.5]", &["\"a\"", "obstacle"]),
    ("table = { size = [9, 9], edges = 'periodic' }; [field]; >gravity = true", &["periodic"]),
    ("[table]; edges = 'periodic'; >size = [0.1, 9]; @", &["periodic"]),
    ("[field]; >theta = 2.1", &["theta", "between 0 and 2"]),
    ("[field]; gravity = true; >step = 0", &["step", "positive"]),
    ("[field]; >gravity = { constant = '1 m' }", &["constant", "a length"]),
    (">[[zone]]; kind = 'annihilation'", &["rect"]),
    ("[[zone]]; >kind = 'vortexx'", &["did you mean `vortex`"]),
    ("[[zone]]; kind = 'periodic'; >rect = [[0, 0], [1, 0]]", &["rect", "area"]),
    (">[[zone]]; kind = 'viscosity'; rect = [[0, 0], [1, 1]]", &["lacks", "drag"]),
    ("[[zone]]; kind = 'viscosity'; rect = [[0, 0], [1, 1]]; >drag = -1", &["drag"]),
    ("[[zone]]; kind = 'null'; rect = [[0, 0], [1, 1]]; >off = 'gravty'", &["did you mean `gravity`"]),
    ("[[formula]]; >x = '1 + * 2'", &["column 5"]),
    ("[[formula]]; >y = 'sine(x)'", &["column 1", "`sin`"]),
    ("[[formula]]; x = 'x'; >constants = { t = 1 }", &["constants", "t"]),
    ("@; [[bond]]; >balls = ['cue', 'cu']; stiffness = 1", &["no ball \"cu\""]),
    ("@; [[bond]]; >balls = ['cue', 'cue']; stiffness = 1", &["two different balls"]),
    ("@; [[bond]]; >balls = ['cue']; stiffness = 1", &["two"]),
    ("@; [[bond]]; >group = 'web'; reach = 1; stiffness = 1", &["\"web-\""]),
    ("@; [[ball]]; id = 'b'; position = [2, 1]; [[bond]]; balls = ['cue', 'b']; >stiffness = -1", &["\"cue\" and \"b\"", "stiffness"]),
    ("@; [[ball]]; id = 'b'; position = [2, 1]; [[bond]]; kind = 'chain'; balls = ['cue', 'b']; stiffness = 1; >beads = 99999999", &["limit"]),
    ("@; >material = 'steal'", &["did you mean `steel`"]),
    ("profile = 'simple2d'; @; young = 1e6; [[ball]]; position = [2, 1]; >mass = 0", &["soft ball", "give it a mass"]),
    ("ball = [{ position = [1, 1] }]; >ball.mass = 5", &["ball", "twice"]),
    ("ball = [{ position = [1, 1] }]; >[[ball]]; position = [2, 1]", &["ball", "twice"]),
    ("table = { size = [2, 1] }; >table.edges = 'open'", &["table", "twice"]),
    ("@; >young = 'auto'", &["material"]),
    ("@; >emissivity = 2", &["emissivity", "between 0 and 1"]),
    ("@; >melting = { temperature = 300, young = 1e3 }", &["only a soft ball"]),
    ("[thermal]; >ambient = -1", &["ambient"]),
    ("@; integrity = 1; [fracture]; >fragments = 2", &["fragments", "between 4 and 64"]),
    ("[[fill]]; >kind = 'disc'; count = 5; scale = 0.1; center = [1, 0.6]; collisions = false", &["needs `gravity`"]),
    ("[[fill]]; kind = 'ring'; count = 5; extent = 0.3; >around = 'sun'", &["no ball \"sun\""]),
    ("[[fill]]; kind = 'csv'; >path = 'no-such-file.csv'", &["no-such-file.csv", "cannot be read"]),
];

pub fn assert_says(error: &str, start: &str, words: &[&str]) {
    // The first line only: the rest quotes the file, and so holds the key anyway.
    let message = error.lines().next().unwrap();
    assert!(
        message.starts_with(start) && words.iter().all(|word| message.contains(word)),
        "{error}"
    );
}

#[test]
fn toml_errors_name_the_line_the_key_and_the_remedy() {
    for (case, words) in CASES {
        let text = case.replace('@', BALL).replace("; ", "\n");
        let line = 1 + text.lines().position(|line| line.starts_with('>')).unwrap();
        let error = World::from_toml(&text.replace('>', "")).expect_err(case);
        assert_says(&error.to_string(), &format!("<toml>:{line}: "), words);
    }
}

#[test]
fn json_errors_do_too() {
    for (entry, words) in [
        (r#""mas": 1"#, ["\"mas\"", "`mass`"]),
        (r#""mass": -1"#, ["mass", "zero or more"]),
        (r#""mass": NaN"#, ["\"mass\"", "finite"]),
        (r#""mass": 1e999"#, ["mass", "finite"]),
        (r#""mass": 1, "mass": 2"#, ["mass", "twice"]),
        (r#"“mass”: 1"#, ["not valid JSON", "curly"]),
        (r#""mass": 1,,"#, ["not valid JSON", "\"mass\""]),
        (r#""mass": 1, }"#, ["not valid JSON", "remove the comma"]),
        (r#"// heavy"#, ["not valid JSON", "no comments"]),
        (r#""id": "\ud800""#, ["not valid JSON", "escape"]),
    ] {
        let text = format!("{{\"ball\": [\n{{\"position\": [1, 1],\n{entry}\n}}]}}");
        assert_says(&World::from_json(&text).unwrap_err().to_string(), "<json>:3: ", &words);
    }
    assert_says(&World::from_json("[]").unwrap_err().to_string(), "<json>:1: ", &["table of keys"]);
}

#[test]
fn the_builder_makes_the_same_checks() {
    let error =
        |ball: NewBall| World::builder(Profile::Pool).ball(ball).build().unwrap_err().to_string();
    assert_says(&error(NewBall::at("a", [f64::NAN, 1.0])), "ball \"a\"", &["position", "finite"]);
    assert_says(&error(NewBall::at("a", [1.0, 1.0]).mass(1e-60)), "ball \"a\"", &["mass"]);
    assert_says(&error(NewBall::at("a", [1.0, 9.0])), "ball \"a\"", &["off the table"]);
}

#[test]
fn size_and_nesting_are_limited() {
    for depth in [17, 100_000] {
        let nest = format!("{}{}", "[".repeat(depth), "]".repeat(depth));
        let dotted = format!("{}a = 1", "a.".repeat(depth));
        let toml = [format!("a = {nest}"), dotted].map(|text| World::from_toml(&text));
        for result in toml.into_iter().chain([World::from_json(&format!("{{\"a\": {nest}}}"))]) {
            let error = result.unwrap_err().to_string();
            assert!(error.contains("limit of 16") && error.len() < 400, "{error}");
        }
    }
    let keys: String = (0..1001).map(|key| format!("k{key} = 1\n")).collect();
    assert!(World::from_toml(&keys).unwrap_err().to_string().contains("limit of 1000 keys"));
    let tables = format!("{{\"ball\": [{}{{}}]}}", "{},".repeat(4_000_000));
    assert!(World::from_json(&tables).unwrap_err().to_string().contains("limit of 4000000 tables"));
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    file.as_file().set_len((128 << 20) + 1).unwrap();
    assert!(World::load(file.path()).unwrap_err().to_string().contains("limit of 128 MiB"));
}

#[test]
fn messages_cannot_steer_the_terminal() {
    for text in ["\"\\u001b[2J\" = 1", "a = \u{1b}[2J", "profile = \"\\u001b[2J\""] {
        assert!(!World::from_toml(text).unwrap_err().to_string().contains('\u{1b}'));
    }
}

const ODD_VALUES: &[&str] = &[
    "0",
    "-0.0",
    "-1",
    "1",
    "2",
    "1e-320",
    "1e-50",
    "1e-9",
    "1e9",
    "1e50",
    "1e308",
    "nan",
    "''",
    "'é'",
    "'1 /'",
    "'1 m^-'",
    "[]",
    "{}",
    "[[]]",
    "true",
    "1979-05-27",
    "[0, 0]",
    "[1e50, 1e-50]",
    "[1e-50, 1e50, 0]",
    "[[0, 0], [1e50, 1e-50]]",
    "[[0, 0], [1e50, 0.021]]",
    "18446744073709551615",
];

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_values_are_refused_or_round_trip(beyond: bool, edits in prop::collection::vec((0..1000usize, 0..ODD_VALUES.len()), 1..3)) {
        let text = if beyond { include_str!("every-world-key.toml") } else { include_str!("every-key.toml") };
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        for (line, value) in edits {
            let line = line % lines.len();
            if let Some((key, _)) = lines[line].split_once(" = ") {
                lines[line] = format!("{key} = {}", ODD_VALUES[value]);
            }
        }
        match World::from_toml(&lines.join("\n")) {
            Ok(world) => crate::round_trip::assert_round_trips(&world),
            Err(error) => prop_assert!(error.to_string().starts_with("<toml>:")),
        }
    }
}
