//! A candidate shot crosses as a row of numbers, in the order of its fields. Its route takes two: a code, and
//! the side or the ball that it goes by.

use crate::shot::{Candidate, Route};

pub type Row = [f64; 13];

pub fn row(candidate: &Candidate) -> Row {
    let Candidate { ball, pocket, route, aim, cut, margin, speed, ghost, target, leeway } =
        *candidate;
    let (code, by) = match route {
        Route::Direct => (0.0, 0.0),
        Route::Bank(side) => (1.0, side.into()),
        Route::Kick(side) => (2.0, side.into()),
        Route::Combination(first) => (3.0, first as f64),
    };
    let ([gx, gy], [tx, ty]) = (ghost, target);
    [ball as f64, pocket.into(), code, by, aim, cut, margin, speed, gx, gy, tx, ty, leeway]
}

pub fn from_row(row: &Row) -> Candidate {
    let [ball, pocket, code, by, aim, cut, margin, speed, gx, gy, tx, ty, leeway] = *row;
    let route = match code as u8 {
        0 => Route::Direct,
        1 => Route::Bank(by as u32),
        2 => Route::Kick(by as u32),
        _ => Route::Combination(by as usize),
    };
    let (ball, pocket, ghost, target) = (ball as usize, pocket as u32, [gx, gy], [tx, ty]);
    Candidate { ball, pocket, route, aim, cut, margin, speed, ghost, target, leeway }
}
