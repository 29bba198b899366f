//! A drawing as SVG.

use super::drawing::{Anchor, Drawing, Ink, Shape, Style};
use crate::scenario::words::printable;

impl Drawing {
    pub fn svg(&self) -> String {
        let mut svg = self.svg_opening();
        svg.extend(self.shapes.iter().map(|(shape, ink)| element(shape, *ink)));
        svg + "</svg>\n"
    }

    /// The opening tag, and the background.
    pub(super) fn svg_opening(&self) -> String {
        let [width, height] = self.size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Ubuntu, Helvetica, Arial, sans-serif\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" {}/>\n",
            paint(Style::Fill, Ink(self.background, 1.0))
        )
    }
}

pub fn element(shape: &Shape, ink: Ink) -> String {
    match shape {
        Shape::Path { points, closed, style } => {
            let points: Vec<_> = points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect();
            let name = if *closed { "polygon" } else { "polyline" };
            format!("<{name} points=\"{}\" {}/>\n", points.join(" "), paint(*style, ink))
        }
        Shape::Circle { centre: [x, y], radius, style } => {
            format!(
                "<circle cx=\"{x:.2}\" cy=\"{y:.2}\" r=\"{radius:.2}\" {}/>\n",
                paint(*style, ink)
            )
        }
        Shape::Text { text, at: [x, y], size, anchor } => format!(
            "<text x=\"{x:.2}\" y=\"{:.2}\" font-size=\"{size:.1}\" text-anchor=\"{}\" {}>{}</text>\n",
            y + Drawing::BASELINE * size,
            match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            },
            paint(Style::Fill, ink),
            escaped(text)
        ),
    }
}

fn paint(style: Style, Ink([r, g, b], opacity): Ink) -> String {
    let color = format!("\"#{r:02x}{g:02x}{b:02x}\"");
    let stroke = |width| format!("fill=\"none\" stroke={color} stroke-width=\"{width:.2}\"");
    let paint = match style {
        Style::Fill => format!("fill={color}"),
        Style::Stroke(width) => stroke(width),
        Style::Dashed(width) => {
            format!("{} stroke-dasharray=\"{:.2}\"", stroke(width), 3.0 * width)
        }
    };
    if opacity < 1.0 { format!("{paint} opacity=\"{opacity:.2}\"") } else { paint }
}

/// Text that is neither markup nor holds a character that XML forbids.
pub fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
