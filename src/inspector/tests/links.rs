//! Links hold a scene and an instant, and a bad one is refused with its cause.

use super::*;
use crate::inspector::session::link::{Link, Scene};
use crate::inspector::session::{Move, Session};

fn source(text: &str) -> Source {
    Source::Link { text: text.into(), is_unsaved: false }
}

fn of_file(text: &str, place: Option<Move>) -> String {
    Link { scene: Scene::File { name: "a.toml".into(), text: text.into() }, place }.write().unwrap()
}

#[test]
fn a_link_opens_on_the_bits_that_it_names() {
    let window = Window::sized(&source("event=40&scene=break"), [1280.0, 720.0]);
    assert_eq!(window.digest(), straight(&window.snap().world, 40)[39].1);
    let window =
        Window::sized(&source(&of_file(THREE, Some(Move::Time(0.1 + 0.2)))), [1280.0, 720.0]);
    assert_eq!(window.digest(), digest_at(&World::from_toml(THREE).unwrap(), 0.1 + 0.2));

    for link in ["event=0&scene=jump", &of_file(THREE, Some(Move::Event(0)))] {
        let session = Session::new(Document::open(&source(link)).unwrap());
        assert_eq!(session.link(0, Some(session.place())).unwrap(), link);
    }
}

#[test]
fn a_damaged_or_oversized_link_says_so() {
    use base64::Engine;
    let good = of_file(THREE, None);
    let bomb = base64::prelude::BASE64_URL_SAFE_NO_PAD
        .encode(miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 9 << 20], 1));
    for (link, cause) in [
        (good[..good.len() - 4].to_owned(), "cut short"),
        (format!("file={bomb}"), "limit of 8 MiB"),
        ("x".repeat(2 << 20), "limit of 1 MiB"),
        ("scene=../Cargo.toml".into(), "a built-in scenario"),
        ("scene=break&time=NaN".into(), "a number of seconds"),
        ("event=3".into(), "names no scene"),
        ("game=chess".into(), "9-ball"),
        (of_file("[[ball]]\nposiiton = 1", None), "a.toml:2"),
    ] {
        let error = Document::open(&source(&link)).err().unwrap().to_string();
        assert!(error.contains(cause) && error.len() < 400, "{error}");
    }
    for place in 5..good.len() - 1 {
        let mut bytes = good.clone().into_bytes();
        bytes[place] = if bytes[place] == b'A' { b'B' } else { b'A' };
        let read = Link::read(std::str::from_utf8(&bytes).unwrap());
        assert!(read.is_err() || read == Link::read(&good));
    }
}
