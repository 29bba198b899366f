//! Writing extended XYZ, the format of ASE and OVITO. docs/data.md describes it.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::math::{Vec3, max};
use crate::model::{Ball, Edges, StateView, World};

/// What would split a name, or be taken for quoting. Every byte beyond ASCII is encoded too.
const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'"').add(b'\'').add(b'\\');

/// ASE takes velocities from `momenta`, and OVITO from `velo`. The ball's properties follow these.
const COLUMNS: &str = "species:S:1:pos:R:3:velo:R:3:momenta:R:3:omega:R:3:name:S:1:pinned:L:1";

/// Writes the balls in play as one frame, each at its `position`.
pub fn write_frame(
    out: &mut impl Write,
    view: StateView,
    world: &World,
    position: impl Fn(usize) -> Option<Vec3>,
) -> io::Result<()> {
    writeln!(out, "{}", view.in_play().count())?;
    if let Some([x, y]) = world.table.size {
        let thickest = || view.in_play().fold(0.0, |most, (ball, _)| max(most, 2.0 * ball.radius));
        let depth = world.table.depth.unwrap_or_else(thickest);
        write!(out, "Lattice=\"{x:?} 0 0 0 {y:?} 0 0 0 {depth:?}\" ")?;
    }
    write!(out, "Properties={COLUMNS}")?;
    for key in Ball::PROPERTIES {
        let name = match key.name {
            "mass" => "masses",
            "charge" => "initial_charges",
            other => other,
        };
        write!(out, ":{name}:R:1")?;
    }
    let edges = world.table.edges;
    let joined = edges.map(|own| if own == Edges::Periodic { "T" } else { "F" }).join(" ");
    let edges = &edges[..view.space.axes()];
    if world.table.size.is_some() && edges.contains(&Edges::Open) {
        // `pbc` does not tell a wall from none.
        write!(
            out,
            " edges=\"{}\"",
            edges.iter().map(|own| own.name()).collect::<Vec<_>>().join(" ")
        )?;
    }
    writeln!(out, " Time={:?} pbc=\"{joined}\" Profile={}", view.time, world.profile.name())?;
    for (index, ball) in view.balls.iter().enumerate() {
        let Some(state) = view.ball(index).filter(|state| state.state.in_play()) else { continue };
        let centre = view.space.project(position(index).unwrap_or(state.position));
        let vectors = [centre, state.velocity, state.velocity * ball.mass, state.spin];
        write!(out, "X")?;
        vectors.iter().flatten().try_for_each(|value| write!(out, " {value:?}"))?;
        write!(
            out,
            " {} {}",
            utf8_percent_encode(&ball.id, RESERVED),
            if ball.pinned { 'T' } else { 'F' }
        )?;
        ball.properties().iter().try_for_each(|value| write!(out, " {value:?}"))?;
        writeln!(out)?;
    }
    Ok(())
}
