//! A run, written for a person to read. Numbers are rounded, so that only a real change shows.

use std::fmt::Write;

use carom::{Event, EventKind, Simulation, Stop, Vec3};

const MOST_EVENTS: usize = 24;
const MOST_BALLS: usize = 24;

/// How numbers are written: to four places or, for an atom or a galaxy, to five figures.
#[derive(Clone, Copy)]
struct Style {
    figures: bool,
}

impl Style {
    fn of(sim: &Simulation) -> Self {
        Self { figures: !(1e-12..1.0).contains(&sim.world().settings().tolerance) }
    }

    fn number(self, value: f64) -> String {
        match self.figures {
            true => format!("{:.4e}", value + 0.0),
            false => format!("{value:.4}").replace("-0.0000", "0.0000"),
        }
    }

    fn vector(self, vector: Vec3) -> String {
        format!("({})", [vector.x, vector.y, vector.z].map(|value| self.number(value)).join(", "))
    }
}

/// Collects the first events of a run.
#[derive(Default)]
pub struct Story(Vec<String>);

impl Story {
    pub fn observe(&mut self, sim: &Simulation, event: &Event) {
        if self.0.len() == MOST_EVENTS || matches!(event.kind, EventKind::Held | EventKind::Tick) {
            return;
        }
        let style = Style::of(sim);
        let balls = event.balls().map(|index| {
            let (id, segment) = (&sim.balls()[index].id(), &sim.segments().of(index));
            let speed = style.number(segment.velocity_at(event.time).norm());
            format!("{id}: {} at {speed} m/s", segment.state.name())
        });
        let balls = balls.collect::<Vec<_>>().join(", ");
        let line = format!("{:>9} s  {:10}  {balls}", style.number(event.time), event.kind.name());
        self.0.push(line.trim_end().into());
    }

    pub fn tell(&self, description: &str, sim: &Simulation, stop: Stop) -> String {
        let (state, style) = (sim.state(), Style::of(sim));
        let ticks = if state.counts.of(EventKind::Tick) > 0 { " or ticks" } else { "" };
        let mut text = format!("{description}\n\nFirst events, without held steps{ticks}:\n");
        self.0.iter().for_each(|line| writeln!(text, "{line}").unwrap());
        writeln!(
            text,
            "\nStop: {} at {} s, with {} J",
            stop.name(),
            style.number(state.time),
            style.number(sim.energy())
        )
        .unwrap();
        for &kind in EventKind::ALL.iter().filter(|&&kind| state.counts.of(kind) > 0) {
            writeln!(text, "  {}: {}", kind.name(), state.counts.of(kind)).unwrap();
        }
        writeln!(text, "\nBalls ({}):", state.balls.len()).unwrap();
        for ball in state.balls.iter().take(MOST_BALLS) {
            write!(
                text,
                "  {:8} {:10} at {}",
                ball.id,
                ball.state.name(),
                style.vector(ball.position)
            )
            .unwrap();
            for (name, value) in [("velocity", ball.velocity), ("spin", ball.spin)] {
                if value.norm() >= 5e-5 {
                    write!(text, ", {name} {}", style.vector(value)).unwrap();
                }
            }
            if ball.temperature != 293.0 {
                write!(text, ", {} K", style.number(ball.temperature)).unwrap();
            }
            text.push('\n');
        }
        text
    }
}
