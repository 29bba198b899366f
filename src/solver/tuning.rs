//! Every constant of the contact solvers, with its unit and its reason.
//!
//! Lengths, speeds and times are multiples of a world's [`Settings`](crate::Settings): its `tolerance`,
//! `v_low` and `step`. So they suit an atom as well as a pool table. A "fuzz case" is the file of that name
//! in `tests/fuzzed`, whose failure led to the rule. Changing any value changes the bits of runs, and so
//! needs a new [`PHYSICS_REVISION`](crate::PHYSICS_REVISION).

// Stopping contacts from closing.

/// How hard a solver tries.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The most Gauss-Seidel sweeps.
    pub sweeps: u32,
    /// The most sweeps of a pile, which must carry a load through many layers.
    pub pile_sweeps: u32,
    /// The most balls for which the exact active-set solver is worth its cubic cost.
    pub exact_balls: usize,
}

/// The first try. Its exact solver covers a snooker table's 22 balls.
pub const ROUTINE: Effort = Effort { sweeps: 20, pile_sweeps: 400, exact_balls: 24 };

/// The second try, for when the first would break an invariant.
pub const UTMOST: Effort = Effort { sweeps: 400, pile_sweeps: 4000, exact_balls: 200 };

/// The active-set solver takes a contact to be a combination of others if this share of it, or less, is
/// not. A mass ratio of a million leaves a true remainder of 10⁻³, and rounding one of 10⁻¹³.
pub const DEPENDENT_SHARE: f64 = 1e-9;

/// m/s. An impulse that would give a test particle this speed is one that it passes from one real ball to another.
pub const SQUEEZING_SPEED: f64 = 1e30;
/// Balls. A system of more, with no slate, is a pile, for which the conjugate sweeps of `pile.rs` beat plain ones.
pub const PILE_BALLS: usize = 32;

// Rigid impacts.

/// Contacts. A group of up to this many that close at once is solved to rounding, so that a symmetric hit
/// stays symmetric.
pub const EXACT_CONTACTS: usize = 8;

/// Sweeps that take the friction of such a group to rounding.
pub const FRICTION_SWEEPS: u32 = 200;

/// In `v_low`. A larger group's sweeps end when no speed changes by more: 0.01 mm/s on a pool table.
pub const IMPACT_RESIDUAL: f64 = 2e-3;

/// Rounds of bounces allowed to any cluster. An elastic ball that is trapped by one a million times heavier
/// needs 1000π.
pub const ROUNDS: usize = 4000;

/// Further rounds for each contact of the cluster, as an impact may run to and fro along a row.
pub const ROUNDS_PER_CONTACT: usize = 100;

/// In the fastest closing speed of a round. A slower contact waits for a later round, as it would across a hairline
/// gap. Otherwise a tremor in a cradle's middle ball would make two impacts one.
pub const SIMULTANEOUS: f64 = 0.1;

/// In the first closing speed. Bounces within a cluster have died away once they are slower.
pub const LAST_BOUNCE: f64 = 1e-4;

/// In `tolerance`. The rate limiter counts an impact only if the pair, at its closing speed, would have gone no
/// farther since the last. It has then parted by about a tolerance or less.
pub const BARELY_PARTED: f64 = 4.0;

/// The cosine of the angle, about 11°, within which two edges count as parts of one curve.
pub const SAME_CURVE: f64 = 0.98;

/// In `tolerance`. A ball that moves along a curve has not yet reached an edge that is farther off.
pub const EDGE_REACHED: f64 = 1e-3;

/// The largest factor by which a group's impulses are scaled up. A larger one comes from rounding, when
/// their effect is lost in the last bits of a fast group's velocity. Fuzz case: `fast-row-barely-closing`.
pub const LARGEST_SCALE: f64 = 16.0;

// Impacts that are shared by Hertz's law.

/// In radii of the smaller ball, the farthest that balls may go during an impact. Their places are frozen,
/// so a spring is stiffened where it would let them go farther: a cushion's above 2.8 m/s, and a pool
/// ball's above 28.
pub const HERTZ_TRAVEL: f64 = 0.2;

/// In closing speeds, the fastest that an impact moves a ball, on average while it lasts. A light ball that
/// is struck by a heavy one comes to 1; the rest is for friction, and for a chain's longer push.
pub const HERTZ_SPEED: f64 = 1.5;

/// Searches for the balls within an impact's reach. A second is needed only near a cushion, or if a faster
/// impact is about to begin close by.
pub const HERTZ_SEARCHES: usize = 4;

/// Steps towards the place where two surfaces meet. Each quarters the gap even at a graze.
pub const HERTZ_ADVANCES: usize = 12;

/// Resolutions at one instant, after which impacts are left to the rigid solver, which ends a collapse.
pub const HERTZ_REPEATS: u64 = 50;

/// The steps in a lone elastic impact of two balls. They keep its result within 0.2% of the closed form.
pub const HERTZ_BALL_STEPS: f64 = 16.0;

/// The steps in a lone elastic impact on a cushion, whose friction is stronger. They keep it within 0.7%.
pub const HERTZ_CUSHION_STEPS: f64 = 48.0;

/// The factor by which a spring's frequency may pass the one that the step was chosen for, before the step
/// is shortened. Steps that seldom change keep the leapfrog method's energy steady.
pub const HERTZ_LEEWAY: f64 = 1.3;

/// In the first closing speed. An impact is over when no contact closes at, or holds the energy of, more.
pub const HERTZ_END_SPEED: f64 = 1e-3;

/// Steps allowed to any impact. A break takes about 150, and a light ball that rattles between two that are
/// 10,000 times heavier takes 5,000.
pub const HERTZ_STEPS: usize = 8000;

/// Further steps for each contact, as the squeeze travels along a row.
pub const HERTZ_STEPS_PER_CONTACT: usize = 50;

/// The largest share by which the impulses may be scaled to put the energy right. Steps alone err by a
/// hundredth of this, so more means that they have failed.
pub const HERTZ_CORRECTION: f64 = 0.1;

// Volleys of impacts on a pile.

/// In `tolerance`, and in radii, the widest gap across which a volley takes an impact. By default those are the same.
pub const VOLLEY_REACH: [f64; 2] = [195.0, 0.1];

/// In `step`. A volley takes the impacts that would come so soon, and the pile's next step is as long.
pub const VOLLEY_WINDOW: f64 = 0.5;

/// The most bounces of one contact in a volley. One that still closes is collapsing, and is stopped.
pub const VOLLEY_BOUNCES: u32 = 8;

/// The share of an overlap by which the step after a volley parts it, at no more than its residual speed. Residuals
/// would otherwise add up to the tolerance within a landing, in which the balls lose far more energy than this takes.
pub const VOLLEY_PARTING: f64 = 0.3;

// Held steps.

/// In `step`, the longest held step: four seconds on a pool table, in which any ball has changed its state.
pub const LONGEST_STEP: f64 = 4096.0;

/// In `step`, a short held step. No island begins with a shorter one.
pub const SHORT_STEP: f64 = 1.0 / 8.0;

/// In `step`, the shortest held step. An island for which that is still unsound is jammed.
pub const SHORTEST_STEP: f64 = 1.0 / 16.0;

/// In `step`, the shortest held step that is solved for, however soon a tick will end it.
pub const BRIEFEST_STEP: f64 = 1e-6;

/// Two lengths of step that differ by less than this factor count as the same, so that rounding leaves no
/// sliver of a step before a tick.
pub const SAME_LENGTH: f64 = 1.001;

/// In `tolerance`. A step longer than `step` is refused if its forces differ enough from the last step's to
/// move a ball so far. The error grows as the cube of the length, so below an eighth the next step doubles.
pub const STEP_ERROR: f64 = 8.0;

/// In `tolerance`. Sweeps end when no update would move a ball farther over the step.
pub const HELD_RESIDUAL: f64 = 1e-3;

/// The factor by which that is tightened at a second try.
pub const HELD_RETRY: f64 = 0.01;

/// In `tolerance`, the same for a pile, whose thousands of contacts would take too long to settle further.
pub const PILE_RESIDUAL: f64 = 0.05;

/// In the pile's fastest speed, a second bound on its residual. Without it the residual itself would keep
/// the pile from coming to rest.
pub const PILE_RESIDUAL_SPEED: f64 = 0.01;

/// The factor by which a pile's residual is tightened at a second try.
pub const PILE_RETRY: f64 = 0.2;

/// The factor by which a pile's residual is tightened once its step is shorter than [`SHORT_STEP`].
pub const PILE_LAST_RETRY: f64 = 0.02;

/// Times that sweeps and the exact solver take turns. The exact one carries a load through light balls, and
/// friction must then answer to that load.
pub const FORCE_PASSES: u32 = 4;

/// In `tolerance`. Within a step, the energy may climb by what would lift the island so far, as no height
/// is known more closely.
pub const BORROWED_LIFT: f64 = 0.25;

/// The same for a step that an elastic impact may cut short before it has paid that back, as far as shortening
/// the step can bring it about. Fuzz case: `rattling-in-a-wedge`.
pub const RATTLE_LIFT: f64 = 0.01;

/// In `tolerance`. A step may end with the energy that would lift its balls so far. Steps follow each other
/// in thousands, so this is far less. Fuzz cases: `held-step-cut-by-ticks`, `rocking-on-heavy-balls`.
pub const KEPT_LIFT: f64 = 1e-3;

/// In the island's own mass times speed squared, a second bound on that, unless the step has been solved with the
/// utmost effort. The residuals would otherwise keep a slow ball rocking. Fuzz case: `rocking-on-specks`.
pub const KEPT_MOTION: f64 = 1e-4;

/// In the island's own mass times speed squared. Within a step that loses energy overall, the energy may
/// climb back by so much, as friction that is frozen over a step does when a slip reverses. It is a fiftieth
/// of what the auditor allows. Fuzz case: `boulder-on-a-pebble`.
pub const ENERGY_RIPPLE: f64 = 2e-8;

/// Resolutions at one instant, after which the balls in them are jammed, so that time always advances.
pub const STALL_LIMIT: u64 = 1000;

/// Further resolutions for each ball of the world, as all may be due at once.
pub const STALL_LIMIT_PER_BALL: u64 = 20;

// Walls that move or curve, and growth.

/// In `tolerance`. A held step is so short that a swinging wall strays no farther from a parabola.
pub const SWING_ERROR: f64 = 0.02;

/// In radians of its swing, the longest held step on a wall. A ball lifts off only as one begins.
pub const SWING_STEP: f64 = 0.02;

/// In `step`, the shortest that a curve can make the usual held step.
pub const CURVE_STEP: f64 = 1.0 / 256.0;
/// In the speed of the wall or the growth that drives it. A cluster that still closes faster after the solver's
/// finish is being crushed.
pub const CRUSHING_SPEED: f64 = 0.1;

/// In the speeds before it. An impact in which a wall makes a ball faster has caught it in a wedge.
pub const WEDGED_SPEED: f64 = 1e3;

/// The pressure, over that of an ideal gas, at which bouncing balls count as jammed. Spheres are then within 0.15% of
/// the packing at which they would touch.
pub const JAMMING_PRESSURE: f64 = 2000.0;

/// In the momentum of all the balls. The pressure is judged each time that a wall has given so much impulse, which it
/// cannot unless something pushes back.
pub const GAUGE_IMPULSE: f64 = 16.0;

/// In the weight of all the balls. A wall that pushes less hard may only be lifting them.
pub const GAUGE_WEIGHT: f64 = 100.0;

/// In its radius, the most that a ball grows along one segment. The broad phase allows for that.
pub const GROWTH_STEP: f64 = 0.05;

/// Resolutions at one instant, after which the speed limit spares balls until the next step. Slowing one that has just been
/// hit can make it be hit again.
pub const LIMIT_REPEATS: u64 = 12;

/// Resolutions at one instant, after which a hot wall acts as an ordinary one. A ball in a slot between two would
/// never be done.
pub const HOT_REPEATS: u64 = 50;

// Sleep.

/// In `v_low`. A calm ball is slower: 0.05 mm/s on a pool table.
pub const CALM_SPEED: f64 = 0.01;

/// In `step`, or in five times the `tolerance` over `v_low` if that is longer. A calm ball's acceleration would take longer to give it [`CALM_SPEED`], so a ball that is only
/// at the top of its swing is not calm.
pub const CALM_TIME: f64 = 50.0;

/// Calm steps in a row that put an island to sleep. One alone may be a turning point.
pub const CALM_STEPS: u16 = 3;

/// In `v_low`. A slower ball moves about a tolerance in a step, or less.
pub const SLOW_SPEED: f64 = 0.2;

/// The squared cosine of 20°. A slow motion that turns by more in a step keeps within a few tolerances, and
/// is trembling. Fuzz case: `circling-between-supports`.
pub const TREMBLING_TURN: f64 = 0.883;

/// The tremor that a trembling step adds. Each other slow step takes one away, so a ball that rocks to and fro within
/// this many steps falls asleep. Fuzz case: `creeping-on-a-lighter-ball`.
pub const TREMOR: u16 = 32;

/// The tremor that puts an island to sleep: a hundred trembling steps. A ball that rattles between its
/// supports would stop in endless ever smaller moves, but no move is shorter than a step. Fuzz case:
/// `rattle-between-supports`.
pub const SLEEPING_TREMOR: u16 = 100 * TREMOR;

// Nudges.

/// In `tolerance`. A deeper overlap is parted, well before it reaches the half at which a held pair fires.
pub const NUDGE_DEPTH: f64 = 0.25;

/// In `tolerance`, the farthest that a nudge moves a ball.
pub const NUDGE_MOVE: f64 = 0.5;

/// In `tolerance`. A nudge knows every contact so near, so that two balls which it moves cannot close one.
pub const NUDGE_REACH: f64 = 2.0;

/// Sweeps over the overlaps. A few are enough, as another nudge follows if any stays deep.
pub const NUDGE_SWEEPS: u32 = 5;
