//! Writing the difference between two worlds into the file of the first.

use std::collections::BTreeSet;

use super::document::Document;
use super::{keys, stating_size};
use crate::model::{Ball, Bond, Command, Field, Form, Obstacle, World};
use crate::scenario::Rack;
use crate::scenario::keys::Wall;
use crate::scenario::validate::every_ball;

/// How one list has become another, by places in them.
#[derive(Default)]
struct Changes {
    /// The old place and the new one.
    altered: Vec<(usize, usize)>,
    removed: Vec<usize>,
    added: Vec<usize>,
}

impl Changes {
    /// Between lists of these lengths. Two entries that are not `equal` may still be one thing. `is_kept` says whether, and is
    /// told if as many entries follow in both lists.
    fn between(
        [old, new]: [usize; 2],
        equal: impl Fn(usize, usize) -> bool,
        is_kept: impl Fn(usize, usize, bool) -> bool,
    ) -> Self {
        let (mut changes, mut from, mut to) = (Self::default(), 0, 0);
        while from < old && to < new {
            let surplus = (old - from).cmp(&(new - to));
            if equal(from, to) {
                (from, to) = (from + 1, to + 1);
            } else if is_kept(from, to, surplus.is_eq()) {
                changes.altered.push((from, to));
                (from, to) = (from + 1, to + 1);
            } else if surplus.is_ge() {
                changes.removed.push(from);
                from += 1;
            } else {
                changes.added.push(to);
                to += 1;
            }
        }
        changes.removed.extend(from..old);
        changes.added.extend(to..new);
        changes
    }

    fn of<T: PartialEq>(old: &[T], new: &[T]) -> Self {
        Self::between(
            [old.len(), new.len()],
            |from, to| old[from] == new[to],
            |_, _, is_even| is_even,
        )
    }

    /// The old places that are altered or removed.
    fn touched(&self) -> impl Iterator<Item = usize> {
        self.altered.iter().map(|(from, _)| *from).chain(self.removed.iter().copied())
    }

    /// Makes them in a `list`. `entry` gives the keys of a place in the old world, or else in the new one.
    fn write(&self, document: &mut Document, list: &str, entry: [&dyn Fn(usize) -> String; 2]) {
        for &(from, to) in &self.altered {
            document.patch_entry(list, from, &entry[0](from), &entry[1](to));
        }
        document.remove(list, &self.removed);
        self.added.iter().for_each(|&to| document.push(list, &entry[1](to)));
    }
}

/// A ball's coefficients are left out: they follow the world's.
fn ball_changes(old: &World, new: &World) -> Changes {
    let equal = |from: usize, to: usize| {
        let physics = old.balls[from].physics.clone();
        old.starts.of(from) == new.starts.of(to)
            && old.balls[from] == Ball { physics, ..new.balls[to].clone() }
    };
    let is_kept = |from: usize, to: usize, _| old.balls[from].id == new.balls[to].id;
    Changes::between([old.balls.len(), new.balls.len()], equal, is_kept)
}

fn bond_changes(old: &World, new: &World) -> Changes {
    let named = |world: &World, place: usize| {
        let bond = world.bonds()[place];
        (
            bond.balls.map(|ball| world.balls[ball as usize].id.clone()),
            Bond { balls: [0; 2], ..bond },
        )
    };
    let equal = |from, to| named(old, from) == named(new, to);
    Changes::between([old.bonds().len(), new.bonds().len()], equal, |_, _, is_even| is_even)
}

fn ball_entry(world: &World, place: usize) -> String {
    let defaults = stating_size(&world.physics);
    keys(|out| out.ball("id", &world.balls[place], &world.starts.of(place), &defaults))
}

/// The place of the cue ball that a rack has made. It comes just after the balls that are listed.
fn racked_cue(document: &Document, world: &World) -> Option<usize> {
    let place = document.count("ball");
    (document.has("rack") && world.balls.get(place)?.id == Rack::CUE).then_some(place)
}

/// Whether `new` has changed a ball or a bond that has no entry of its own.
pub fn touches_generated(document: &Document, old: &World, new: &World) -> bool {
    let (balls, listed) = (ball_changes(old, new), document.count("ball"));
    let cue = racked_cue(document, old);
    // A rack makes a cue ball whenever none is listed.
    let loses_cue = balls.removed.iter().any(|&ball| old.balls[ball].id == Rack::CUE);
    balls.touched().any(|ball| ball >= listed && Some(ball) != cue)
        || (loses_cue && document.has("rack"))
        || (document.count("bond") != old.bonds().len()
            && bond_changes(old, new).touched().next().is_some())
}

/// Gives each ball and bond of the document's `world` an entry, in place of its rack, fills and chains.
pub fn spell_out(document: &mut Document, world: &World) {
    (document.count("ball")..world.balls.len())
        .for_each(|place| document.push("ball", &ball_entry(world, place)));
    if document.has("rack") {
        let table = document.unstated("table", &keys(|out| out.table(world)));
        document.patch(Some("table"), "", &table);
    }
    let is_plain = document.count("bond") == world.bonds().len();
    for list in ["rack", "fill", "bond"].into_iter().filter(|&list| list != "bond" || !is_plain) {
        document.remove(list, &Vec::from_iter(0..document.count(list)));
    }
    for bond in world.bonds().iter().filter(|_| !is_plain) {
        document.push("bond", &keys(|out| out.bond(bond, world)));
    }
}

/// The `document` is that of `old`. Nothing may have changed that it only generates.
pub fn amend(document: &mut Document, old: &World, new: &World) {
    settings(document, old, new);
    commands(document, old, new);
    balls(document, old, new);
    let bond = |world: &World, place: usize| keys(|out| out.bond(&world.bonds()[place], world));
    bond_changes(old, new).write(document, "bond", [&|k| bond(old, k), &|k| bond(new, k)]);

    let mut walls = Changes::of(old.obstacles(), new.obstacles());
    // An obstacle is known by its place, so one that is put in among the others moves them along.
    if walls.added.first().is_some_and(|&first| first + walls.added.len() < new.obstacles().len()) {
        let (before, after) = (old.obstacles().len(), new.obstacles().len());
        walls = Changes {
            removed: (0..before).collect(),
            added: (0..after).collect(),
            altered: Vec::new(),
        };
    }
    let wall = |world: &World, place: usize| wall_entry(&world.obstacles()[place]);
    walls.write(document, "obstacle", [&|k| wall(old, k), &|k| wall(new, k)]);

    let zone = |world: &World, place: usize| keys(|out| out.zone(&world.zones()[place]));
    Changes::of(old.zones(), new.zones()).write(
        document,
        "zone",
        [&|k| zone(old, k), &|k| zone(new, k)],
    );

    let [before, after] = [old, new].map(|world| &world.sandbox.formulas);
    let formula = |own| keys(|out| out.formula(own));
    Changes::of(before, after).write(
        document,
        "formula",
        [&|k| formula(&before[k]), &|k| formula(&after[k])],
    );
}

fn wall_entry(obstacle: &Obstacle) -> String {
    let mut wall = Wall::from(obstacle);
    if obstacle.form == Form::Upright && wall.points.len() == 1 {
        wall.center = wall.points.pop().map(Vec::from);
    }
    keys(|out| out.wall(wall))
}

fn settings(document: &mut Document, old: &World, new: &World) {
    let [before, after] = [old, new].map(|world| keys(|out| _ = out.put("until", world.until)));
    document.patch(None, &before, &after);
    document.patch(Some("physics"), "", &keys(|out| out.changed(&*new.physics, &*old.physics)));
    let usual = Field::new(0.0);
    let [before, after] =
        [old, new].map(|world| keys(|out| out.changed(&world.field.unwrap_or(usual), &usual)));
    document.patch(Some("field"), &before, &after);
    if old.table != new.table {
        let [before, after] = [old, new].map(|world| keys(|out| out.table(world)));
        document.patch(Some("table"), &before, &after);
        // What a rack or a default gave must now be stated.
        document.patch(Some("table"), "", &document.unstated("table", &after));
    }
}

fn balls(document: &mut Document, old: &World, new: &World) {
    let changes = ball_changes(old, new);
    if let Some(cue) =
        racked_cue(document, old).filter(|&cue| changes.touched().any(|own| own == cue))
    {
        let own = &old.balls[cue];
        let defaults =
            super::Defaults { physics: own.physics.clone(), radius: own.radius, mass: own.mass };
        document.push("ball", &keys(|out| out.ball("id", own, &old.starts.of(cue), &defaults)));
    }
    // A ball without an id is named by its place in the list.
    for place in changes.removed.first().map_or(0..0, |&first| first..document.count("ball")) {
        if document.word("ball", place, "id").is_none() {
            document.patch_entry(
                "ball",
                place,
                "",
                &keys(|out| _ = out.put("id", old.balls[place].id())),
            );
        }
    }
    for &(from, to) in &changes.altered {
        let entry = |world: &World, place: usize| {
            let (ball, start) = (&world.balls[place], world.starts.of(place));
            keys(|out| out.ball("id", ball, &start, &stating_size(&ball.physics)))
        };
        document.patch_entry("ball", from, &entry(old, from), &entry(new, to));
    }
    let rest = Changes { altered: Vec::new(), ..changes };
    rest.write(document, "ball", [&|k| ball_entry(old, k), &|k| ball_entry(new, k)]);

    // A file may expect nothing of a ball that it lacks.
    let remaining: BTreeSet<_> = every_ball(new).map(Ball::id).collect();
    let gone: BTreeSet<_> =
        every_ball(old).map(Ball::id).filter(|id| !remaining.contains(id)).collect();
    let is_void = |&place: &usize| {
        let named = ["ball", "relative_to"].map(|key| document.word("expect", place, key));
        named.iter().flatten().any(|id| gone.contains(id.as_str()))
    };
    let void: Vec<_> = (0..document.count("expect")).filter(is_void).collect();
    document.remove("expect", &void);
}

fn commands(document: &mut Document, old: &World, new: &World) {
    let kind = |(_, command): &(f64, Command)| std::mem::discriminant(command);
    let changes = Changes::between(
        [old.commands.len(), new.commands.len()],
        |from, to| old.commands[from] == new.commands[to],
        |from, to, is_even| is_even && kind(&old.commands[from]) == kind(&new.commands[to]),
    );
    let entry = |world: &World, place: usize| {
        let (time, command) = &world.commands[place];
        let time = Some(*time).filter(|&time| time > 0.0);
        keys(|out| out.put("time", time).command(command, &stating_size(&world.physics)))
    };
    let places = document.outline.commands.clone();
    for &(from, to) in &changes.altered {
        document.patch_entry(places[from].0, places[from].1, &entry(old, from), &entry(new, to));
    }
    for list in ["strike", "command"] {
        let removed = changes.removed.iter().map(|&from| places[from]);
        let mut removed: Vec<_> = removed.filter(|own| own.0 == list).map(|own| own.1).collect();
        removed.sort_unstable();
        document.remove(list, &removed);
    }
    changes.added.iter().for_each(|&to| document.push("command", &entry(new, to)));
}
