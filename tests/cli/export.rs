//! `export`: unwrapped positions, and extended XYZ both ways.

use crate::Folder;

const DRIFTER: &str = "profile = 'simple2d'\nuntil = 10\nphysics = { radius = 0.25, mass = 2 }
    ball = [{ id = 'a \"b\" é%', position = [1, 1], velocity = [1, -0.5], spin = 3, charge = 1 }]";

fn last_cells(text: &str, separator: char) -> Vec<&str> {
    text.lines().last().unwrap().split(separator).collect()
}

#[test]
fn positions_are_unwrapped_across_a_box_and_a_zone_from_a_scenario_and_a_recording() {
    let folder = Folder::new();
    for seam in [
        "table = { size = [3, 2], edges = 'periodic' }",
        "table.edges = 'open'\nzone = [{ kind = 'periodic', rect = [[0, 0], [3, 2]] }]",
    ] {
        folder.write("s.toml", &format!("{DRIFTER}\n{seam}"));
        folder.json("run s.toml --record r.carom");
        // The ball goes round more than once between samples.
        let csv = folder.carom("export s.toml --rate 0.2").out;
        assert_eq!(csv, folder.carom("export r.carom --rate 0.2").out);
        let cells = last_cells(&csv, ',');
        assert!(csv.lines().next().unwrap().ends_with(",xu,yu"));
        assert_eq!([cells[3], cells[18], cells[19]], ["2.0", "11.0", "-4.0"]);
        for (option, x) in [("", "11.0"), ("--wrap", "2.0")] {
            assert_eq!(
                folder.carom(&format!("export s.toml --rate 0.2 -o o.xyz {option}")).status,
                0
            );
            assert_eq!(last_cells(&folder.read("o.xyz"), ' ')[1], x);
        }
    }
}

#[test]
fn extended_xyz_reads_back_as_the_same_balls() {
    let folder = Folder::new();
    folder.write("s.toml", &format!("{DRIFTER}\ntable = {{ size = [3, 2], edges = 'periodic' }}"));
    for (scenario, end) in [("s.toml", 10), ("gas", 1), ("draw", 1)] {
        assert_eq!(
            folder.carom(&format!("export {scenario} --until {end} --rate 1 -o o.xyz")).status,
            0
        );
        let (wanted, read) = (
            folder.json(&format!("run {scenario} --until {end}")),
            folder.json("run o.xyz --until 0"),
        );
        for (ours, theirs) in
            wanted["balls"].as_array().unwrap().iter().zip(read["balls"].as_array().unwrap())
        {
            for key in ["id", "radius", "mass", "charge", "velocity", "spin"] {
                assert_eq!(ours[key], theirs[key], "{scenario}");
            }
            let off = |axis: usize| {
                ours["position"][axis].as_f64().unwrap()
                    - theirs["position"][axis].as_f64().unwrap()
            };
            assert!(off(2).abs() + off(0).abs() + off(1).abs() < 1e-12);
        }
    }
}

#[test]
fn a_fill_takes_any_frame_and_a_faulty_file_names_its_line() {
    let folder = Folder::new();
    let frame = |x: u32| {
        format!(
            "1\nProperties=species:S:1:pos:R:3:momenta:R:3:masses:R:1:tags:I:1\nAr {x} 0 0 6 0 0 2 7\n"
        )
    };
    folder.write("f.xyz", &(frame(1) + &frame(2)));
    let fill = |key: &str| {
        let keys = "profile = 'simple2d'\ntable.edges = 'open'\nuntil = 0";
        folder.write("s.toml", &format!("{keys}\n[[fill]]\nkind = 'xyz'\npath = 'f.xyz'\n{key}"));
    };
    for (key, x) in [("", 2), ("frame = 0", 1)] {
        fill(key);
        let outcome = folder.carom("run s.toml --json");
        assert!(
            outcome.out.contains(&format!("\"position\":[{x}.0,0.0,0.0375],\"velocity\":[3.0,")),
            "{}",
            outcome.out
        );
        assert!(outcome.err.contains("\"tags\" is not known"));
    }
    fill("frame = 2");
    folder.refuses("run s.toml", "no frame 2; the file has 2");
    folder.write(
        "f.xyz",
        "1\nnote=\"pbc=off\" Lattice=\"9 0 0 0 9 0 0 0 1\" Origin=\"-5 -5 0\"\nX -4 -3 0",
    );
    assert!(folder.carom("run f.xyz --json").out.contains("\"position\":[1.0,2.0,"));
    for (from, to, message) in [
        ("1\nP", "2\nP", "line 1: this frame has 2 bodies, but the file ends after 1"),
        (" 7", "", "line 3: `Properties` names 9 columns, but this row has 8"),
        ("Ar 1", "Ar one", "line 3: x: "),
        ("masses", "weights", "line 2: `momenta` need `masses`"),
        ("Prop", "Lattice=\"1 1 0 0 1 0 0 0 1\" Prop", "line 2: `Lattice`"),
    ] {
        folder.write("f.xyz", &frame(1).replacen(from, to, 1));
        folder.refuses("run f.xyz", message);
    }
}

#[test]
fn the_program_carries_the_licences_of_what_is_in_it() {
    let out = Folder::new().carom("licenses").out;
    for words in ["Apache License", "nalgebra", "UBUNTU FONT LICENCE", "SIL OPEN FONT LICENSE"] {
        assert!(out.contains(words), "{words}");
    }
}
