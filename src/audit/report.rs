//! What an audit found.

use std::fmt;

/// Defines an enum whose variants each have some fixed words.
macro_rules! described {
    ($(#[$meta:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $words:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $($(#[$doc])* $variant,)*
        }

        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name used in output.
            pub fn name(self) -> &'static str {
                self.words()[0]
            }

            fn words(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &$words,)*
                }
            }
        }
    };
}

described! {
    /// One of the promises that an audit checks.
    Check {
        /// The depth of one rigid ball in another.
        BallOverlap = ["ball_overlap", "m"],
        /// The depth of a ball in a rail.
        RailOverlap = ["rail_overlap", "m"],
        /// The depth of a ball in an obstacle.
        ObstacleOverlap = ["obstacle_overlap", "m"],
        /// The depth of a ball in the slate.
        SlateOverlap = ["slate_overlap", "m"],
        /// How far a ball in play got into a pocket, or past the table's edge, the cull radius or half a
        /// period out of the box; or how far from those one left play.
        Bounds = ["bounds", "m"],
        /// The gap across which an impact passed an impulse.
        Reach = ["reach", "m"],
        /// The height of a ball that is neither falling nor held.
        Support = ["support", "m"],
        /// 1 if a pinned ball moves.
        Pinned = ["pinned", ""],
        /// How far a ball was inside a zone that it had not entered, outside one that it had, or from the
        /// edge that it was said to cross.
        Zone = ["zone", "m"],
        /// 1 if a ball comes or goes without a cause.
        Existence = ["existence", ""],
        /// The gap between the end of one segment and the start of the next.
        PositionJump = ["position_jump", "m"],
        /// The change of velocity, or of surface speed, at a transition, a wrap or a zone's edge.
        VelocityJump = ["velocity_jump", "m/s"],
        /// How long a segment lasted past its horizon.
        Horizon = ["horizon", "s"],
        /// How far an event, or the start of a segment, was from its place in time.
        TimeOrder = ["time_order", "s"],
        /// How far a tick was from its time, or how long a moving ball went on after one was due.
        Tick = ["tick", "s"],
        /// How far a tick's kick is from half a step of the change in the field.
        Kick = ["kick", "m/s"],
        /// The error of a segment's field, in a world without ticks.
        Field = ["field", "m/s²"],
        /// How far a bond held past its breaking tension, or snapped short of it, as a share of that.
        Bond = ["bond", ""],
        /// 1 if a number is not finite or an index names no ball.
        Finite = ["finite", ""],
        /// The change in the horizontal velocity of the centre of mass, when balls touch only balls.
        Momentum = ["momentum", "m/s"],
        /// The relative change in mass, charge, momentum or angular momentum when a ball shatters, or balls merge.
        Fracture = ["fracture", ""],
        /// How far the work booked to a wall is from its velocity times the impulse that it gave, or that impulse from what
        /// the balls took.
        WallWork = ["wall_work", "J"],
        /// The kinetic energy that one impact gave its own balls, beyond any that a cue, a wall, heat or growth gave.
        ImpactEnergy = ["impact_energy", "J"],
        /// How far the total energy, less what commands and fields put in, climbed above its lowest earlier value.
        EnergyRise = ["energy_rise", "J"],
        /// The energy that the [`Ledger`] cannot explain.
        EnergyBalance = ["energy_balance", "J"],
        /// The energy that pair forces, bonds and soft contacts gave or took beyond the change of their potential.
        EnergyDrift = ["energy_drift", "J"],
        /// The difference between the heat that a resolution made and the energy that its balls lost.
        Heat = ["heat", "J"],
        /// How many events the auditor was not shown, or was shown twice.
        MissedEvents = ["missed_events", ""],
    }
}

impl Check {
    /// The SI unit of the check's value and limit.
    pub fn unit(self) -> &'static str {
        self.words()[1]
    }
}

described! {
    /// Where energy went.
    Loss {
        /// Sliding over the cloth.
        Sliding = ["sliding"],
        /// Rolling resistance.
        Rolling = ["rolling"],
        /// Vertical spin on the cloth.
        Spinning = ["spinning"],
        /// Impacts between balls.
        Balls = ["ball_impacts"],
        /// Impacts with cushions and obstacles.
        Cushions = ["cushions"],
        /// Impacts with the slate.
        Slate = ["slate"],
        /// All that held balls lose, to the cloth too.
        Held = ["held_contact"],
        /// Solvers that ran out of budget.
        Jams = ["jams"],
        /// Islands that went to sleep.
        Sleep = ["sleep"],
        /// Lifting balls by a nudge, which is a negative loss.
        Nudges = ["nudges"],
        /// Impacts and tides that shattered a ball.
        Fracture = ["fracture"],
        /// Impacts in which balls became one.
        Mergers = ["mergers"],
        /// Balls that were pocketed, left the table, or were removed, culled or annihilated.
        Gone = ["gone"],
        /// Commands that took energy out.
        Commands = ["commands"],
    }
}

described! {
    /// What does work on the balls, for or against their motion.
    Work {
        /// The uniform field.
        Uniform = ["uniform_field"],
        /// Gravity, charge and magnetism between balls.
        Pairs = ["pair_forces"],
        /// Field, viscosity, chaos and vortex zones.
        Zones = ["zones"],
        /// Formula fields.
        Formulas = ["formulas"],
        /// Bonds, with their damping and muscles.
        Bonds = ["bonds"],
        /// Soft contacts, with their damping and friction.
        Soft = ["soft_contacts"],
        /// The speed limit, as it weakens the other forces.
        SpeedLimit = ["speed_limit"],
        /// Kicks at ticks that cannot be put down to one force: those of held balls and fragments.
        Kicks = ["kicks"],
        /// Walls that move.
        Walls = ["moving_walls"],
        /// Hot walls.
        HotWalls = ["hot_walls"],
        /// The thermostat.
        Thermostat = ["thermostat"],
        /// Balls that grow against what they touch.
        Growth = ["growth"],
    }
}

/// The case that came nearest to a check's limit, or went farthest past it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What was checked.
    pub check: Check,
    /// What was measured, in the check's unit. Zero if there was never anything to measure.
    pub value: f64,
    /// The most that was allowed in this case.
    pub limit: f64,
    /// When, in seconds.
    pub time: f64,
    /// The ids of the balls, four at most.
    pub balls: Vec<String>,
}

impl Finding {
    /// Whether the value is within the limit.
    pub fn passed(&self) -> bool {
        self.value.is_finite() && self.value <= self.limit
    }
}

/// Where the balls' heat came from and where it went, in joules.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Heat {
    /// What they held when the audit began.
    pub start: f64,
    /// What impacts, friction and damping made.
    pub made: f64,
    /// What thermal zones gave, less what they took.
    pub baths: f64,
    /// What balls brought into play, less what they took out of it.
    pub carried: f64,
    /// What they radiated, less what they took in.
    pub radiated: f64,
    /// What they hold at the end.
    pub end: f64,
}

/// Where the energy came from and where it went, in joules.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ledger {
    /// The total when the audit began.
    pub start: f64,
    /// What strikes and other commands put in.
    pub input: f64,
    /// The energy of motion at the end.
    pub motion: f64,
    /// The energy of spin at the end.
    pub spin: f64,
    /// The energy of height at the end.
    pub height: f64,
    /// The largest climb of the total, less the input and the work, above its lowest earlier value.
    pub rise: f64,
    /// The accounts of heat, in a world where temperatures change.
    pub heat: Option<Heat>,
    pub(super) losses: [f64; Loss::ALL.len()],
    /// Each total, and the largest size that it has had.
    pub(super) work: [(f64, f64); Work::ALL.len()],
}

impl Ledger {
    /// What went to one cause.
    pub fn lost(&self, cause: Loss) -> f64 {
        self.losses[cause as usize]
    }

    /// What one kind of force gave the balls, less what it took.
    pub fn work(&self, by: Work) -> f64 {
        self.work[by as usize].0
    }

    /// The scale of the run's energy: start, input, and each kind of work at its largest.
    pub(super) fn given(&self) -> f64 {
        self.start.abs() + self.input + self.work.iter().map(|(_, peak)| peak).sum::<f64>()
    }

    /// The total at the end.
    pub fn end(&self) -> f64 {
        self.motion + self.spin + self.height
    }

    /// Start, input and work, less the losses and the end.
    pub fn unexplained(&self) -> f64 {
        let work: f64 = self.work.iter().map(|(total, _)| total).sum();
        self.start + self.input + work - self.losses.iter().sum::<f64>() - self.end()
    }

    /// `rise` as a share of start, input and work; zero if there was no energy at all.
    pub fn rise_fraction(&self) -> f64 {
        let given = self.given();
        if given > 0.0 { self.rise / given } else { 0.0 }
    }
}

/// The outcome of an audit. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How many events were audited.
    pub events: u64,
    /// One for each check, in the order of [`Check::ALL`].
    pub findings: Vec<Finding>,
    /// The energy accounts.
    pub ledger: Ledger,
}

impl Report {
    /// Whether every check passed.
    pub fn passed(&self) -> bool {
        self.failures().next().is_none()
    }

    /// The findings that are past their limits.
    pub fn failures(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| !finding.passed())
    }

    /// The finding of one check.
    pub fn finding(&self, check: Check) -> &Finding {
        &self.findings[check as usize]
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.passed() { "ok" } else { "FAILED" };
        write!(f, "{:<17}{verdict:<7}", self.check.name())?;
        if self.value == 0.0 {
            return write!(f, "0");
        }
        let Self { value, limit, time, .. } = self;
        write!(f, "{value:.3e} (limit {limit:.3e}) {} at {time} s", self.check.unit())?;
        self.balls.iter().try_for_each(|id| write!(f, " {id:?}"))
    }
}

impl fmt::Display for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut line = |group: &str, name: &str, joules: f64| {
            writeln!(f, "  {group:<6}{name:<14}{joules:>14.6e} J")
        };
        line("given", "start", self.start)?;
        line("given", "input", self.input)?;
        for &by in Work::ALL.iter().filter(|&&by| self.work(by) != 0.0) {
            line("work", by.name(), self.work(by))?;
        }
        for &cause in Loss::ALL.iter().filter(|&&cause| self.lost(cause) != 0.0) {
            line("lost", cause.name(), self.lost(cause))?;
        }
        line("left", "motion", self.motion)?;
        line("left", "spin", self.spin)?;
        line("left", "height", self.height)?;
        if let Some(Heat { start, made, baths, carried, radiated, end }) = self.heat {
            let names = ["start", "made", "baths", "carried", "radiated", "end"];
            let mut each = names.into_iter().zip([start, made, baths, carried, radiated, end]);
            each.try_for_each(|(name, joules)| line("heat", name, joules))?;
        }
        let (rise, share) = (self.rise, self.rise_fraction());
        write!(f, "  largest rise {rise:.3e} J, or {share:.3e} of what was given")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.passed() { "passed" } else { "FAILED" };
        writeln!(f, "audit of {} events {verdict}", self.events)?;
        let (zero, measured): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.value == 0.0);
        measured.iter().try_for_each(|finding| writeln!(f, "  {finding}"))?;
        for row in zero.chunks(7) {
            let names: Vec<_> = row.iter().map(|finding| finding.check.name()).collect();
            writeln!(f, "  exactly 0: {}", names.join(", "))?;
        }
        write!(f, "energy\n{}", self.ledger)
    }
}
