//! `carom render`.

use super::Folder;

/// One red ball that crosses a 4 m by 2 m box from x = 1 to x = 3.
const CROSSING: &str = "profile = 'simple2d'\nuntil = 2.0\ntable.size = [4, 2]\n\
    ball = [{ id = 'red', position = [1, 1], velocity = [1, 0], radius = 0.2 }]";
const RED: [u8; 3] = [0xd9, 0x2b, 0x2b];

/// Where the red pixels' centre is across a picture, in metres, if the box has margins of `margin` pixels.
fn red_at(rgba: &[u8], width: usize, margin: f64) -> f64 {
    let red = rgba.chunks(4).enumerate().filter(|(_, pixel)| pixel[..3] == RED);
    let columns: Vec<f64> = red.map(|(index, _)| (index % width) as f64 + 0.5).collect();
    let mean = columns.iter().sum::<f64>() / columns.len() as f64;
    4.0 * (mean - margin) / (width as f64 - 2.0 * margin)
}

fn render(folder: &Folder, arguments: &str) {
    let outcome = folder.carom(&format!("render {arguments}"));
    assert_eq!((outcome.status, outcome.err.as_str()), (0, ""), "{arguments}");
}

#[test]
fn a_png_shows_the_ball_where_it_is_at_that_time() {
    let folder = Folder::new();
    folder.write("crossing.toml", CROSSING);
    for (at, x) in [("", 3.0), ("--at 0", 1.0), ("--at 500ms", 1.5)] {
        render(&folder, &format!("crossing.toml {at} -o out.PNG"));
        let picture = tiny_skia::Pixmap::load_png(folder.path("out.PNG")).unwrap();
        assert!((red_at(picture.data(), 1280, 24.0) - x).abs() < 0.01, "{at}");
    }
}

#[test]
fn a_gif_moves_the_ball_evenly() {
    let folder = Folder::new();
    folder.write("crossing.toml", CROSSING);
    render(&folder, "crossing.toml --width 400 --duration 0.4 -o out.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(std::fs::File::open(folder.path("out.gif")).unwrap()).unwrap();
    let (mut screen, mut places) = (Vec::new(), Vec::new());
    for frame in frames.into_iter().map(Result::unwrap) {
        screen.resize(frame.buffer.len(), 0);
        let painted =
            screen.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        painted.for_each(|(old, new)| old.copy_from_slice(new));
        places.push(red_at(&screen, 400, 16.5));
    }
    assert_eq!(places.len(), 11);
    for (frame, x) in places.iter().enumerate() {
        assert!((x - 1.0 - 0.2 * frame as f64).abs() < 0.02, "{places:?}");
    }
}

#[test]
fn a_recording_gives_the_picture_of_its_scenario() {
    let folder = Folder::new();
    assert_eq!(folder.carom("run jump --record jump.carom").status, 0);
    for at in ["", "--at 0.3"] {
        render(&folder, &format!("jump {at} --title jump -o live.svg"));
        render(&folder, &format!("jump.carom {at} --title jump -o kept.svg"));
        assert_eq!(folder.read("live.svg"), folder.read("kept.svg"));
        assert!(folder.read("live.svg").contains("stroke-dasharray"), "flight is dashed");
    }
}

#[test]
fn text_stays_text_in_an_svg() {
    let folder = Folder::new();
    let text = CROSSING.replace("'red'", r#""<b>&\uFFFF""#);
    folder.write("odd.toml", &format!("description = \"</text><script>\\u0001]]>\"\n{text}"));
    render(&folder, "odd.toml -o odd.svg");
    let svg = folder.read("odd.svg");
    assert!(
        svg.contains(">&lt;b&gt;&amp;") && svg.contains(">&lt;/text&gt;&lt;script&gt;"),
        "{svg}"
    );
    assert!(!svg.contains(['\u{1}', '\u{ffff}']) && !svg.contains("]]>"));
}

#[test]
fn bad_requests_are_refused_and_lose_nothing() {
    let folder = Folder::new();
    folder.write("old.png", "precious");
    folder.write("endless.toml", &CROSSING.replace("until = 2.0", ""));
    folder.refuses("render break -o out.jpg", ".png, .svg, .gif or .html");
    folder.refuses("render break --width 9000 -o old.png", "from 64 to 8192");
    folder.refuses("render break --duration 1000 -o new.gif", "to 120 seconds");
    folder.refuses("render endless.toml -o old.png", "never comes to rest");
    folder.refuses("render brake -o old.png", "neither a built-in");
    folder.refuses("render break -o no/such/folder.png", "cannot write");
    assert_eq!(folder.read("old.png"), "precious");
    assert!(!folder.path("new.gif").exists());
}

/// The number in an SVG element's attribute of this `name`.
fn attribute(element: &str, name: &str) -> f64 {
    let after = element.split_once(&format!(" {name}=\"")).unwrap().1;
    after.split('"').next().unwrap().parse().unwrap()
}

#[test]
fn until_is_the_same_as_at() {
    let folder = Folder::new();
    folder.write("endless.toml", &CROSSING.replace("until = 2.0", ""));
    render(&folder, "endless.toml --until 1 -o until.svg");
    render(&folder, "endless.toml --at 1 -o at.svg");
    assert_eq!(folder.read("until.svg"), folder.read("at.svg"));
}

#[test]
fn the_planets_labels_keep_apart_and_time_is_in_years() {
    let folder = Folder::new();
    render(&folder, "solar-system --at 1yr -o planets.svg");
    let svg = folder.read("planets.svg");
    assert!(svg.contains("t = 1.000 yr"));
    let labels: Vec<_> =
        svg.lines().filter(|line| line.contains("text-anchor=\"middle\"")).collect();
    assert!(labels.len() >= 7, "{labels:?}");
    // A letter is about half as wide as its font's size.
    let half_width = |label: &str| {
        0.22 * attribute(label, "font-size") * label.split(['>', '<']).nth(2).unwrap().len() as f64
    };
    for (place, a) in labels.iter().enumerate() {
        for b in &labels[..place] {
            let [x, y] = ["x", "y"].map(|axis| (attribute(a, axis) - attribute(b, axis)).abs());
            assert!(
                x > half_width(a) + half_width(b) || y > 0.8 * attribute(a, "font-size"),
                "{a} {b}"
            );
        }
    }
}

#[test]
fn colours_that_show_a_quantity_have_a_legend() {
    let folder = Folder::new();
    folder.write("crossing.toml", CROSSING);
    for (color, word) in [("speed", "m/s<"), ("state", ">moving<")] {
        render(&folder, &format!("crossing.toml --color {color} -o out.svg"));
        assert!(folder.read("out.svg").contains(word), "{color}");
    }
}

#[test]
fn from_the_side_a_jump_is_above_the_ball_that_it_clears() {
    let folder = Folder::new();
    render(&folder, "jump --view side --at 0.13 -o side.svg");
    let svg = folder.read("side.svg");
    let balls: Vec<_> =
        svg.lines().filter(|line| line.starts_with("<circle") && !line.contains("none")).collect();
    let rise = attribute(balls[0], "cy") - attribute(balls[1], "cy");
    assert!(rise.abs() > 2.0 * attribute(balls[0], "r"), "{balls:?}");
}
