//! Carom and its peers on the same inputs, in one run.
//!
//! `benches/peers/run` installs the peers and starts this. Started alone, it times only Carom.

mod disc;
mod field;
mod gas;
mod orbits;
mod peer;
mod pile;
mod shots;
mod tables;
mod worlds;

use std::fmt::Display;

/// Prints one row of the table. A ratio above 1 is in Carom's favour.
fn row(work: impl Display, ours: impl Display, peer: Option<(String, f64)>) {
    let (theirs, ratio) = peer.map_or_else(Default::default, |(theirs, ratio)| {
        (theirs, format!("{ratio:.*}", if ratio < 100.0 { 2 } else { 0 }))
    });
    println!("| {work} | {ours} | {theirs} | {ratio} |");
}

fn main() -> Result<(), String> {
    let parts: [(&str, fn()); 7] = [
        ("shots", shots::run),
        ("gas", gas::run),
        ("clutter", gas::clutter),
        ("field", field::run),
        ("orbits", orbits::run),
        ("pile", pile::run),
        ("piles", pile::growth),
    ];
    let chosen: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    if let Some(unknown) = chosen.iter().find(|&choice| parts.iter().all(|part| part.0 != choice)) {
        let known = parts.map(|part| part.0).join(", ");
        return Err(format!("there is no part {unknown}; give some of {known}"));
    }
    println!("| Work | Carom | Beside | Ratio |\n|---|---|---|---|");
    for (name, run) in parts {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            run();
        }
    }
    Ok(())
}
