//! Typed access to one table of a file, checked against the keys that it may have.

use std::path::Path;

use crate::math::Vec3;
use crate::scenario::color;
use crate::scenario::keys::{Key, Keys, Kind};
use crate::scenario::tree::{Node, Problem, Value};
use crate::scenario::units::{Dimension, System};
use crate::scenario::words::{advice, nearest, quoted, same};

pub type Read<T> = Result<T, Problem>;

/// What every value of one file is read against.
pub struct Source<'a> {
    pub text: &'a str,
    pub units: System,
    /// Where the files that it names are.
    pub folder: &'a Path,
    /// Those that have been read.
    pub files: &'a std::cell::RefCell<Vec<std::path::PathBuf>>,
}

/// A table whose keys are all known.
pub struct Section<'a> {
    pub node: &'a Node<'a>,
    pub source: &'a Source<'a>,
    name: &'static str,
    keys: Keys,
    fields: Vec<Field<'a>>,
}

/// One key and its value.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub node: &'a Node<'a>,
    pub key: &'static Key,
    section: &'static str,
    source: &'a Source<'a>,
}

impl<'a> Section<'a> {
    /// Refuses unknown, repeated and missing keys. The top level has no `name`.
    pub fn open(
        node: &'a Node<'a>,
        name: &'static str,
        keys: Keys,
        source: &'a Source<'a>,
    ) -> Read<Self> {
        let title = || if name.is_empty() { "the scenario".into() } else { format!("`{name}`") };
        let Value::Table(entries) = &node.value else {
            let message = format!("{} must be a table of keys, not {}", title(), node.value);
            return Err(Problem::new(node.at, message));
        };
        let known = || keys.iter().copied().flatten();
        let mut fields: Vec<Field> = Vec::new();
        for (written, node) in entries {
            let Some(key) = known().find(|key| same(key.name, written)) else {
                let names: Vec<_> = known().map(|key| key.name).collect();
                let remedy =
                    misplaced(written, name, &names).unwrap_or_else(|| advice(written, &names));
                let message = format!("unknown key {} in {}; {remedy}", quoted(written), title());
                return Err(Problem::new(node.at, message));
            };
            let field = Field { node, key, section: name, source };
            if fields.iter().any(|earlier| earlier.key.name == key.name) {
                return Err(field.problem("this key is given twice; remove one"));
            }
            if !matches!(node.value, Value::Null) {
                fields.push(field);
            }
        }
        let section = Self { node, source, name, keys, fields };
        known().filter(|key| key.required).try_for_each(|key| section.need(key.name).map(drop))?;
        Ok(section)
    }

    /// In the order written.
    pub fn fields(&self) -> impl Iterator<Item = Field<'a>> {
        self.fields.iter().copied()
    }

    pub fn get(&self, name: &str) -> Option<Field<'a>> {
        debug_assert!(self.key(name).is_some(), "{name} is not a key of {}", self.name);
        self.fields().find(|field| field.key.name == name)
    }

    pub fn need(&self, name: &str) -> Read<Field<'a>> {
        self.get(name).ok_or_else(|| {
            let help = self.key(name).map_or("", |key| key.help);
            Problem::new(
                self.node.at,
                format!("`{}` lacks the key `{name}`; add it. {help}", self.name),
            )
        })
    }

    /// The value of a key that may be left out, as `read` takes it.
    pub fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(Field<'a>) -> Read<T>,
    ) -> Read<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// A quantity that is `usual` if it is left out.
    pub fn number(&self, name: &str, usual: f64) -> Read<f64> {
        Ok(self.optional(name, Field::number)?.unwrap_or(usual))
    }

    /// Which variant this is, of a list in which `kind` says what the other keys are.
    pub fn kind(&self) -> &'static str {
        let variants = crate::scenario::keys::SCENARIO[0].iter().find_map(|key| match key.kind {
            Kind::Variants(variants) if key.name == self.name => Some(variants),
            _ => None,
        });
        let mut names = variants.into_iter().flatten().map(|(name, _)| *name);
        names.find(|name| self.get("kind").is_some_and(|kind| kind.is(name))).unwrap_or_default()
    }

    /// The tables of a list that may be left out.
    pub fn each(&self, name: &str) -> impl Iterator<Item = Read<Self>> + use<'a> {
        self.get(name).into_iter().flat_map(|field| field.items().map(Field::section))
    }

    fn key(&self, name: &str) -> Option<&'static Key> {
        self.keys.iter().copied().flatten().find(|key| key.name == name)
    }
}

/// The remedy for a key that is spelt right but belongs elsewhere. In TOML this is easily done,
/// because a key belongs to the last heading above it.
fn misplaced(written: &str, section: &str, here: &[&str]) -> Option<String> {
    let has = |keys: Keys| keys.iter().copied().flatten().any(|key| same(key.name, written));
    let top = crate::scenario::keys::SCENARIO;
    if has(top) && !section.is_empty() {
        return Some("it belongs at the top level, above the first heading".into());
    }
    let home = top[0].iter().find(|key| match key.kind {
        Kind::Table(keys) | Kind::Tables(keys) => has(keys),
        _ => false,
    });
    let home = home.filter(|_| nearest(written, here.iter().copied()).is_none())?;
    Some(format!("it belongs in `{}`", home.name))
}

impl<'a> Field<'a> {
    pub fn problem(self, message: impl std::fmt::Display) -> Problem {
        let dot = if self.section.is_empty() { "" } else { "." };
        Problem::new(self.node.at, format!("{}{dot}{}: {message}", self.section, self.key.name))
    }

    /// A problem at byte `at` of the value's text, or at its beginning if that has escapes.
    pub fn problem_within(self, at: usize, message: impl std::fmt::Display) -> Problem {
        let mut problem = self.problem(message);
        if let Value::Text(text) = &self.node.value {
            // After one quote or three, and perhaps a new line.
            let begins = |start: &usize| {
                self.source.text.get(*start..).is_some_and(|rest| rest.starts_with(&**text))
            };
            problem.at = (problem.at + 1..problem.at + 5)
                .find(begins)
                .map_or(problem.at, |start| start + at);
        }
        problem
    }

    /// The items of a list. Any other value stands for a list of itself.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.items().iter().map(move |node| Self { node, ..self })
    }

    /// The names and values of a table whose keys are free.
    pub fn entries(self) -> Read<Vec<(&'a str, Self)>> {
        let Value::Table(entries) = &self.node.value else { return self.expected("a table") };
        Ok(entries.iter().map(|(name, node)| (&**name, Self { node, ..self })).collect())
    }

    /// Whether the value is a temperature on a scale that does not count from absolute zero.
    pub fn is_celsius(self) -> bool {
        matches!(&self.node.value, Value::Text(text) if text.contains('°') || text.contains("deg"))
    }

    fn expected<T>(self, wanted: &str) -> Read<T> {
        Err(self.problem(format!("expected {wanted}, not {}", self.node.value)))
    }

    pub fn text(self) -> Read<String> {
        match &self.node.value {
            Value::Text(text) => Ok(text.to_string()),
            Value::Whole(number) => Ok(number.to_string()),
            _ => self.expected("text in quotes"),
        }
    }

    /// Whether the value is this word.
    pub fn is(self, word: &str) -> bool {
        matches!(&self.node.value, Value::Text(text) if same(text.trim(), word))
    }

    pub fn flag(self) -> Read<bool> {
        match self.node.value {
            Value::Flag(flag) => Ok(flag),
            _ if self.is("true") || self.is("false") => Ok(self.is("true")),
            _ => self.expected("true or false"),
        }
    }

    pub fn whole(self) -> Read<u64> {
        const EXACT: f64 = (1u64 << 53) as f64;
        let whole = match &self.node.value {
            Value::Whole(number) => Some(*number),
            Value::Number(n) => {
                (n.fract() == 0.0 && (0.0..=EXACT).contains(n)).then_some(*n as u64)
            }
            Value::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        whole.map_or_else(|| self.expected("a whole number, from 0 to the limit of 2^64 - 1"), Ok)
    }

    /// A whole number. One too large for this platform is too large for any limit, too.
    pub fn count(self) -> Read<usize> {
        Ok(self.whole()?.try_into().unwrap_or(usize::MAX))
    }

    /// Which of `words` the value is.
    fn among(self, words: &[&'static str]) -> Read<usize> {
        words.iter().position(|word| self.is(word)).ok_or_else(|| {
            let written = self.text().unwrap_or_default();
            self.problem(format!("{} is not known; {}", self.node.value, advice(&written, words)))
        })
    }

    /// The item of `all` that stands where the value does among the key's words.
    pub fn choice<T: Copy>(self, all: &[T]) -> Read<T> {
        let (Kind::Word(words) | Kind::Several(&Kind::Word(words))) = self.key.kind else {
            unreachable!("{} has no words", self.key.name)
        };
        Ok(all[self.among(&words())?])
    }

    pub fn number(self) -> Read<f64> {
        self.quantity(self.key.kind.dimension().unwrap_or(Dimension::PURE))
    }

    pub fn quantity(self, dimension: Dimension) -> Read<f64> {
        let units = &self.source.units;
        let value = match &self.node.value {
            Value::Whole(number) => *number as f64 * units.scale(dimension),
            Value::Number(number) => number * units.scale(dimension),
            Value::Text(text) => {
                units.quantity(text, dimension).map_err(|cause| self.problem(cause))?
            }
            _ => return self.expected(dimension.name),
        };
        if value.is_finite() { Ok(value) } else { self.expected("a finite number") }
    }

    /// A quantity that is chosen for the scenario if left out, and so is positive if it is there.
    pub fn stated(self) -> Read<f64> {
        match self.number()? {
            value if value > 0.0 => Ok(value),
            _ => self.expected("a positive number"),
        }
    }

    /// The items of a list of exactly `N`.
    fn list<const N: usize>(self) -> Option<[Self; N]> {
        let nodes: &[Node; N] = self.node.items().try_into().ok()?;
        Some(nodes.each_ref().map(|node| Self { node, ..self }))
    }

    pub fn pair(self) -> Read<[f64; 2]> {
        match self.list() {
            Some([x, y]) => Ok([x.number()?, y.number()?]),
            None => self.expected("a list of two numbers"),
        }
    }

    /// x and y, and z if it is given.
    pub fn point(self) -> Read<([f64; 2], Option<f64>)> {
        match self.list() {
            Some([x, y, z]) => Ok(([x.number()?, y.number()?], Some(z.number()?))),
            None if self.list::<2>().is_some() => Ok((self.pair()?, None)),
            None => self.expected("[x, y] or [x, y, z]"),
        }
    }

    /// A vector whose z is 0 unless it is given.
    pub fn vector(self) -> Read<Vec3> {
        self.point().map(|([x, y], z)| Vec3::new(x, y, z.unwrap_or(0.0)))
    }

    pub fn axial(self) -> Read<Vec3> {
        match &self.node.value {
            Value::List(items) if items.len() == 3 => self.vector(),
            Value::List(_) => self.expected("[x, y, z], or one number for z"),
            _ => Ok(Vec3::new(0.0, 0.0, self.number()?)),
        }
    }

    pub fn range(self) -> Read<[f64; 2]> {
        match self.node.value {
            Value::List(_) => self.pair(),
            _ => Ok([self.number()?; 2]),
        }
    }

    pub fn rect(self) -> Read<[[f64; 2]; 2]> {
        match self.list() {
            Some([a, b]) => Ok([a.pair()?, b.pair()?]),
            None => self.expected("two corners, as in [[0, 0], [1, 1]]"),
        }
    }

    pub fn points(self) -> Read<Vec<[f64; 2]>> {
        match &self.node.value {
            Value::List(items) if items.iter().all(|item| matches!(item.value, Value::List(_))) => {
                items.iter().map(|node| Self { node, ..self }.pair()).collect()
            }
            _ => self.expected("a list of points, as in [[0, 0], [1, 0]]"),
        }
    }

    pub fn color(self) -> Read<[u8; 3]> {
        let level = |field: Self| match field.whole().map(u8::try_from) {
            Ok(Ok(level)) => Ok(level),
            _ => field.expected("a whole number from 0 to 255"),
        };
        match (&self.node.value, self.list()) {
            (Value::Text(text), _) => color::parse(text).map_err(|cause| self.problem(cause)),
            (_, Some([red, green, blue])) => Ok([level(red)?, level(green)?, level(blue)?]),
            _ => self.expected("a name, \"#rrggbb\" or [red, green, blue]"),
        }
    }

    /// The value as a table.
    pub fn section(self) -> Read<Section<'a>> {
        let keys = match self.key.kind {
            Kind::Table(keys) | Kind::Tables(keys) | Kind::Switch(keys) => keys,
            Kind::Variants(variants) => {
                let names: Vec<_> = variants.iter().map(|(name, _)| *name).collect();
                let Some(node) = self.node.child("kind") else {
                    return Err(
                        self.problem(format!("needs a `kind`, one of: {}", names.join(", ")))
                    );
                };
                let kind = Self { node, key: &variants[0].1[0][0], section: self.key.name, ..self };
                variants[kind.among(&names)?].1
            }
            _ => crate::scenario::keys::BOUNDS,
        };
        Section::open(self.node, self.key.name, keys, self.source)
    }
}
