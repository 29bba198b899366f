//! What the pointer does in the scene, in each of the three modes.

mod cue;
mod draw;
mod edit;
mod forms;
mod grid;
mod palette;
mod play;
mod properties;
mod selection;

use eframe::egui::{PointerButton, Pos2, Response, Vec2};

use super::app::{App, Mode};
use super::scene::camera::Lens;
use super::scene::pen::Pen;
use super::session::snapshot::{Body, Snapshot};

/// How near the pointer must come to a thing, in screen points.
const REACH: f32 = 7.0;

/// The pointer, in this frame.
#[derive(Clone, Copy)]
struct Pointer {
    spot: Pos2,
    /// Where the primary button went down, if a drag has just begun.
    began: Option<Pos2>,
    /// How far it has been dragged in this frame, while the primary button is down.
    dragged: Option<Vec2>,
    shift: bool,
    released: bool,
    clicked: bool,
    double_clicked: bool,
}

pub struct Tools {
    sling: play::Sling,
    pub cue: cue::Cue,
    draw: draw::Draw,
    pub grid: grid::Grid,
    /// In Edit mode.
    pub selection: selection::Selection,
    grip: Option<edit::Grip>,
}

impl Tools {
    pub fn new(snap: &Snapshot) -> Self {
        Self {
            sling: play::Sling::default(),
            cue: cue::Cue::new(snap),
            draw: draw::Draw::new(snap),
            grid: grid::Grid::new(snap),
            selection: Default::default(),
            grip: None,
        }
    }

    /// Drops whatever is half done. The cue stays as it is.
    pub fn cancel(&mut self) {
        self.sling.pull = None;
        self.cue.hold = None;
        self.draw.cancel();
        (self.selection, self.grip) = Default::default();
    }

    pub fn is_dragging(&self) -> bool {
        self.sling.pull.is_some()
            || self.cue.hold.is_some()
            || self.draw.from.is_some()
            || self.grip.is_some()
    }
}

/// The ball in play that is nearest to a spot, if one is within reach.
fn ball_at<'a>(bodies: &'a [Body], lens: &Lens, spot: Pos2) -> Option<&'a Body> {
    let miss = |body: &'a Body| {
        let miss = lens.spot(body.position)?.distance(spot) - lens.size(body.position, body.radius);
        (body.in_play && miss < REACH).then_some((miss, body))
    };

    // Of the balls that are right under it, the one in front is meant.
    let depth = |body: &Body| -body.position.dot(&lens.axes[2]);
    let nearer = |a: &(f32, &Body), b: &(f32, &Body)| {
        a.0.max(0.0).total_cmp(&b.0.max(0.0)).then(depth(a.1).total_cmp(&depth(b.1)))
    };
    bodies.iter().filter_map(miss).min_by(nearer).map(|(_, body)| body)
}

impl App {
    /// Draws the tool's marks too. Returns whether it has the primary button.
    pub fn use_tools(&mut self, response: &Response, pen: &Pen, snap: &Snapshot) -> bool {
        let primary = PointerButton::Primary;
        let (origin, shift) =
            response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
        // Two fingers move the camera.
        let is_steering = response.ctx.multi_touch().is_some();
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).filter(|_| !is_steering).map(
                |spot| Pointer {
                    spot,
                    shift,
                    dragged: response.dragged_by(primary).then(|| response.drag_delta()),
                    began: origin.filter(|_| response.drag_started_by(primary)),
                    released: response.drag_stopped_by(primary),
                    clicked: response.clicked(),
                    double_clicked: response.double_clicked(),
                },
            );
        match self.mode {
            Mode::Play if self.tools.cue.is_out => self.aim(pointer, pen, snap),
            Mode::Play => self.sling(pointer, pen, snap),
            Mode::Draw => self.draw(pointer, pen, snap),
            Mode::Edit => self.drag(pointer, pen, snap),
        }
        self.wants.shot = self.sling_command(snap).or(self.stroke(snap));
        self.wants.is_guide_short = snap.contest.is_some() && !self.tools.cue.shows_all;
        self.tools.is_dragging()
    }

    pub fn confirm_tool(&mut self) {
        match self.mode {
            Mode::Play => self.strike(),
            Mode::Draw => self.finish_outline(false),
            Mode::Edit => {}
        }
    }

    /// Draws what both modes of changing the scene show: the grid, and where the balls begin.
    fn mark_design(&self, pen: &Pen, snap: &Snapshot) {
        /// More rings than this would hide the scene.
        const MOST: usize = 3000;
        self.tools.grid.draw(pen, snap);
        for body in snap.starts.iter().flatten().take(MOST) {
            let color = super::theme::rgb(body.paint.line());
            pen.ring(
                body.position,
                body.radius,
                0.0,
                color.gamma_multiply(0.15),
                (1.2, color).into(),
            );
        }
    }

    fn select(&mut self, snap: &Snapshot, body: Option<&Body>) {
        self.wants.ball = body.map(|body| snap.name_of(body).into());
    }
}
