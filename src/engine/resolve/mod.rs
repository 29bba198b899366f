//! The resolvers, one for each thing that can be due. Each changes the segments in the [`State`], and writes
//! what it did in a [`Resolution`]. None but the fast path for a gas touches the schedule.

pub mod bath;
pub mod command;
mod contact;
pub mod drive;
pub mod gas;
mod gather;
mod held_step;
pub mod hold;
mod kick;
mod merge;
mod nudge;
mod room;
mod shared;
mod shatter;
pub mod tick;
mod volley;
mod zone;

use super::Capacity;
use super::bodies::Bodies;
use super::broad::BroadPhase;
use super::forces::Control;
use super::forces::pass::Pass;
use super::resolution::Resolution;
use super::schedule::{Due, Predicted};
use super::state::State;
use crate::laws::cloth;
use crate::model::{Ending, Error, EventKind, MotionState, Partner, Segment};
use crate::solver::held::Stepper;
use crate::solver::hertz::Hertz;
use crate::solver::impact::RigidSolver;
use crate::solver::incidence::Incidence;
use crate::solver::volley::Volley;
use gather::Gatherer;

/// The resolvers' buffers. Nothing in them outlasts a resolution, but for counts of work done.
#[derive(Clone)]
pub struct Scratch {
    /// Holds the system of bodies and contacts that is being solved.
    pub gatherer: Gatherer,
    pub cluster: RigidSolver,
    pub hertz: Hertz,
    pub volley: Volley,
    pub stepper: Stepper,
    /// The segments that the system's balls were on before a held step.
    pub former: Vec<Segment>,
    /// The contacts of each ball of a large island.
    pub incidence: Incidence,
    pub pass: Pass,
    pub control: Control,
    /// The solvers' rounds, steps and sweeps so far.
    pub sweeps: u64,
}

impl Scratch {
    /// For a world of so many balls.
    pub fn new(count: usize) -> Self {
        let Capacity { balls, together } = Capacity::new(count);
        Self {
            gatherer: Gatherer::new(count),
            cluster: RigidSolver::new(balls, together),
            hertz: Hertz::new(together),
            volley: Volley::default(),
            stepper: Stepper::new(together),
            former: Vec::with_capacity(together),
            incidence: Incidence::default(),
            pass: Pass::default(),
            control: Control::default(),
            sweeps: 0,
        }
    }
}

/// Resolves a prediction whose time is now.
#[inline]
pub fn predicted(
    Predicted { ball, due, .. }: Predicted,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) {
    match due {
        Due::Contact(partner) => contact::resolve(ball, partner, state, broad, scratch, out),
        Due::Horizon => end_segment(ball, state, broad, scratch, out),
        Due::Zone(zone) => zone::cross(ball, zone, state, broad, out),
        Due::Exit(Some(pocket)) => {
            state.take_out(out, ball, MotionState::Pocketed);
            out.note(EventKind::Pocket, ball).partner = Some(Partner::Pocket(pocket));
        }
        Due::Exit(None) => {
            state.take_out(out, ball, MotionState::OffTable);
            out.note(EventKind::OffTable, ball);
        }
    }
}

/// A ball reaches its horizon: it lands, its held step ends, or it passes into another kind of motion.
fn end_segment(
    ball: usize,
    state: &mut State,
    broad: &BroadPhase,
    scratch: &mut Scratch,
    out: &mut Resolution,
) {
    let Segment { ending, held, .. } = *state.bodies.segment(ball);
    if ending == Ending::Land {
        contact::resolve(ball, Partner::Slate, state, broad, scratch, out);
    } else if held {
        nudge::island(ball, state, broad, &mut scratch.gatherer, out);
        out.to_hold.push(ball as u32);
    } else {
        let mut motion = state.bodies.motion(ball);
        cloth::conclude(state.bodies.balls[ball].radius, &mut motion, ending);
        state.restart(out, ball, motion);
        out.note(
            if ending == Ending::Wrap { EventKind::Wrap } else { EventKind::Transition },
            ball,
        );
    }
}

/// Refuses a prediction that involves a contact, if double precision cannot keep that to the tolerance.
#[inline]
pub fn check_precision(
    Predicted { time, ball, due }: Predicted,
    bodies: &Bodies,
) -> Result<(), Error> {
    let touches = |segment: &Segment| segment.held || segment.ending == Ending::Land;
    match due {
        Due::Contact(Partner::Ball(other)) => bodies.check_precision(time, [ball, other as usize]),
        Due::Contact(_) | Due::Zone(_) | Due::Exit(_) => bodies.check_precision(time, [ball; 2]),
        Due::Horizon
            if touches(&bodies.segment(ball))
                || (bodies.grows() && bodies.balls[ball].growth != 0.0) =>
        {
            bodies.check_precision(time, [ball; 2])
        }
        // It would go round a periodic box for ever, with the clock standing still.
        Due::Horizon if bodies.segment(ball).ending == Ending::Wrap && time == bodies.now => {
            bodies.check_precision(time, [ball; 2])
        }
        Due::Horizon => Ok(()),
    }
}
