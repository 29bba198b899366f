//! Drawings as the frames of a web page that plays them, with a scrubber.
//!
//! Most shapes are the same from frame to frame. So the page has each SVG element once, and a frame is a list of their
//! numbers.

use base64::Engine;
use rustc_hash::FxHashMap;

use super::drawing::Drawing;
use super::svg;

#[derive(Default)]
pub struct Page {
    /// The first frame's opening tag and background.
    opening: String,
    elements: Vec<String>,
    numbers: FxHashMap<String, usize>,
    frames: Vec<Vec<usize>>,
}

impl Page {
    /// The most shapes in all frames together, which keeps a page to about a megabyte.
    pub const MOST_SHAPES: usize = 80_000;

    pub fn add(&mut self, drawing: &Drawing) {
        self.opening = drawing.svg_opening();
        let frame = drawing.shapes.iter().map(|(shape, ink)| {
            *self.numbers.entry(svg::element(shape, *ink)).or_insert_with_key(|element| {
                self.elements.push(element.clone());
                self.elements.len() - 1
            })
        });
        self.frames.push(frame.collect());
    }

    /// The page, which plays for so many `seconds`. It asks for nothing from anywhere.
    pub fn finish(self, title: &str, seconds: f64) -> Vec<u8> {
        let Self { opening, elements, frames, .. } = self;
        let film = serde_json::json!({ "opening": opening, "elements": elements, "frames": frames, "seconds": seconds });
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(film.to_string().as_bytes(), 6);
        let (film, title) = (base64::prelude::BASE64_STANDARD.encode(packed), svg::escaped(title));
        format!(
            "<!doctype html>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
             <script type=\"text/plain\" id=\"film\">{film}</script>\n{}<script type=\"module\">\n{}</script>\n",
            include_str!("page.html"),
            include_str!("page.js"),
        )
        .into_bytes()
    }
}
