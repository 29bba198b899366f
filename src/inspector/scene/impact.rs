//! An event as it happens, in the scene: its normals, its impulses, and the velocities that they change.

use eframe::egui::{Align2, Color32, FontId, Stroke, vec2};

use super::pen::Pen;
use crate::inspector::session::detail::{Detail, Forces};
use crate::inspector::session::snapshot::Snapshot;
use crate::inspector::theme;
use crate::model::Partner;
use crate::render::look::figure;

/// The longest arrow of a velocity and of an impulse, in screen points.
const LONGEST: [f64; 2] = [110.0, 46.0];

const BEFORE: Color32 = theme::ACCENT;
const AFTER: Color32 = Color32::WHITE;

/// Shows the impulses, or else the forces this `share` of the way through a shared impact.
pub fn draw(pen: &Pen, snap: &Snapshot, detail: &Detail, share: Option<f64>) {
    let mut keys = Vec::new();
    match detail.forces.as_deref().zip(share) {
        Some((forces, share)) => {
            force_chains(pen, detail, forces, share);
            keys.push(("force".to_owned(), theme::AMBER));
        }
        None => {
            if velocities(pen, snap, detail) {
                keys.extend([("velocity after".into(), AFTER), ("velocity before".into(), BEFORE)]);
            }
            impulses(pen, snap, detail);
            if detail.touch.is_some() && detail.event.impulse > 0.0 {
                keys.push((
                    format!("impulse {} N·s", figure(detail.event.impulse, 3)),
                    theme::AMBER,
                ));
            }
        }
    }
    let mut at = pen.lens.rect.left_bottom() + vec2(14.0, -34.0);
    for (text, color) in keys.into_iter().rev() {
        let galley = pen.painter.layout_no_wrap(text, FontId::proportional(12.0), color);
        let rect = Align2::LEFT_BOTTOM.anchor_size(at, galley.size());
        pen.painter.rect_filled(rect.expand2(vec2(5.0, 2.0)), 4.0, Color32::from_black_alpha(150));
        pen.painter.galley(rect.min, galley, color);
        at.x = rect.right() + 14.0;
    }
}

/// Returns whether any has changed.
fn velocities(pen: &Pen, snap: &Snapshot, Detail { changes, .. }: &Detail) -> bool {
    let changed = || {
        changes.iter().filter(|(_, [before, after])| before.1.velocity != after.1.velocity).take(32)
    };
    let fastest = changed()
        .flat_map(|(_, sides)| sides)
        .map(|(_, own)| own.velocity.norm())
        .fold(0.0, f64::max);
    let seconds = LONGEST[0] / pen.lens.flat_scale() / fastest;
    for (_, [(_, before), (_, after)]) in changed() {
        let at = snap.world.space().wrap(after.position);
        pen.arrow(
            at - before.velocity * seconds,
            before.velocity * seconds,
            Stroke::new(2.0, BEFORE),
        );
        pen.arrow(at, after.velocity * seconds, Stroke::new(1.5, AFTER));
    }
    fastest > 0.0
}

/// Each contact's impulse on the balls that it pushes, and the normal of the event's own.
fn impulses(pen: &Pen, snap: &Snapshot, Detail { event, touch, pushes, .. }: &Detail) {
    let point = 1.0 / pen.lens.flat_scale();
    if let Some(touch) = touch {
        pen.dashes(
            [-1.0, 1.0].map(|way| touch.place + touch.normal * (way * 70.0 * point)),
            Stroke::new(1.0, theme::TEXT),
        );
    }
    let greatest = pushes.iter().map(|(own, _)| own.impulse).fold(0.0, f64::max);
    // Among touching balls, an arrow must not reach the next contact.
    let radius =
        event.balls().next().and_then(|ball| snap.body(ball)).map_or(f64::MAX, |body| body.radius);
    let longest = (LONGEST[1] * point).min(if pushes.len() > 3 { radius } else { f64::MAX });
    for (own, touch) in pushes {
        let arrow = touch.normal * (longest * (own.impulse / greatest).sqrt());
        let stroke = if own == event {
            Stroke::new(3.0, theme::AMBER)
        } else {
            Stroke::new(1.5, theme::AMBER)
        };
        pen.arrow(touch.place, arrow, stroke);
        if matches!(own.partner, Some(Partner::Ball(_))) {
            pen.arrow(touch.place, -arrow, stroke);
        }
    }
}

/// A line along each contact's normal, as thick as its force.
fn force_chains(pen: &Pen, detail: &Detail, forces: &Forces, share: f64) {
    let greatest = forces.greatest();
    for (&(ball, partner), force) in
        forces.contacts.iter().zip(forces.at(share * forces.duration()))
    {
        let push = detail
            .pushes
            .iter()
            .find(|(own, _)| (own.ball, own.partner) == (Some(ball), Some(partner)));
        let centre = detail
            .changes
            .iter()
            .find(|(own, _)| *own == ball as usize)
            .map(|(_, sides)| sides[0].1.position);
        let Some(((_, touch), centre)) = push.zip(centre).filter(|_| *force > 0.0) else {
            continue;
        };
        let reach = centre - touch.place;
        let ends = [centre, touch.place - reach * f64::from(matches!(partner, Partner::Ball(_)))];
        let width = 1.0 + pen.lens.size(centre, 0.8 * reach.norm() * (force / greatest).sqrt());
        pen.line(ends, Stroke::new(width + 2.0, Color32::BLACK));
        pen.line(ends, Stroke::new(width, theme::AMBER));
    }
}
