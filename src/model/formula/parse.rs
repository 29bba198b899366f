//! From the text of a formula to instructions, by recursive descent.

use super::names::{self, FUNCTIONS, LEVELS};
use super::{Op, Reads, STACK, Variables, run};

/// The longest formula, in bytes.
pub const MAX_LENGTH: usize = 10_000;

/// The deepest nesting of brackets, signs and powers.
pub const MAX_DEPTH: usize = 32;

/// Why a formula cannot be compiled.
#[derive(Debug, thiserror::Error)]
#[error("column {column}: {message}")]
pub struct SyntaxError {
    /// The byte at fault.
    pub at: usize,
    /// The character at fault, counted from 1.
    column: usize,
    message: String,
}

type Parsed<T = ()> = Result<T, SyntaxError>;

/// The instructions, and what they read.
pub(super) fn compile(text: &str, constants: &[(&str, f64)]) -> Parsed<(Vec<Op>, Reads)> {
    let mut parser = Parser {
        text,
        constants,
        at: 0,
        ops: Vec::new(),
        height: 0,
        depth: 0,
        reads: Reads::default(),
    };
    if text.len() > MAX_LENGTH {
        return parser.fail(format!("the formula is longer than the limit of {MAX_LENGTH} bytes"));
    }
    parser.level(0)?;
    match parser.rest().chars().next() {
        None => Ok((parser.ops, parser.reads)),
        Some(')') => parser.fail("this `)` closes nothing"),
        Some(',') => {
            parser.fail("a comma only parts a function's arguments; write a decimal point")
        }
        Some(_) => parser.expected("an operator, such as `*`"),
    }
}

/// `text` with each name for which `replace` has something in its place.
pub fn substitute(mut text: &str, replace: impl Fn(&str) -> Option<String>) -> String {
    let mut out = String::new();
    while let Some(first) = text.chars().next() {
        let name = name(text);
        let length = number(text).len().max(name.len()).max(first.len_utf8());
        out += replace(name).as_deref().unwrap_or(&text[..length]);
        text = &text[length..];
    }
    out
}

/// The name that `text` begins with, or nothing.
fn name(text: &str) -> &str {
    let part =
        |(at, c): &(usize, char)| c.is_alphabetic() || *c == '_' || (*at > 0 && c.is_ascii_digit());
    &text[..text.char_indices().find(|each| !part(each)).map_or(text.len(), |(at, _)| at)]
}

/// The digits, point and exponent that `text` begins with, or nothing.
fn number(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let exponent = rest.strip_prefix(['e', 'E']).map(|e| e.strip_prefix(['+', '-']).unwrap_or(e));
    let rest = match exponent {
        Some(digits)
            if rest.len() < text.len() && digits.starts_with(|c: char| c.is_ascii_digit()) =>
        {
            digits.trim_start_matches(|c: char| c.is_ascii_digit())
        }
        _ => rest,
    };
    &text[..text.len() - rest.len()]
}

struct Parser<'a> {
    text: &'a str,
    constants: &'a [(&'a str, f64)],
    at: usize,
    ops: Vec<Op>,
    /// Of the stack, once `ops` have run.
    height: usize,
    depth: usize,
    reads: Reads,
}

impl<'a> Parser<'a> {
    /// Passes over spaces.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        let column = 1 + self.text[..self.at].chars().count();
        Err(SyntaxError { at: self.at, column, message: message.into() })
    }

    fn expected<T>(&mut self, wanted: &str) -> Parsed<T> {
        match self.rest().chars().next() {
            Some(found) => self.fail(format!("expected {wanted}, not `{}`", found.escape_debug())),
            None => self.fail(format!("expected {wanted}, but the formula ends")),
        }
    }

    fn too_deep<T>(&self) -> Parsed<T> {
        self.fail(format!(
            "the formula is nested past the limit of {MAX_DEPTH} levels, or {STACK} waiting values"
        ))
    }

    /// Appends an instruction, or its result if its operands are all numbers.
    fn emit(&mut self, op: Op) -> Parsed {
        self.height = self.height + 1 - op.operands();
        if self.height > STACK {
            return self.too_deep();
        }
        let first = self.ops.len() - op.operands();
        let known =
            op.operands() > 0 && self.ops[first..].iter().all(|op| matches!(op, Op::Number(_)));
        self.ops.push(op);
        if known {
            let value = run(&self.ops[first..], &Variables::default());
            self.ops.splice(first.., [Op::Number(value)]);
        }
        Ok(())
    }

    /// Operands joined by the operators of `LEVELS[level]`.
    fn level(&mut self, level: usize) -> Parsed {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        self.level(level + 1)?;
        while let Some((_, op)) = operators.iter().find(|(token, _)| self.eat(token)) {
            self.level(level + 1)?;
            self.emit(*op)?;
            // `0 < x < 1` would not mean what it says.
            if level == 0 && self.rest().starts_with(['<', '>']) {
                return self.fail("comparisons do not chain; write (a < b) * (b < c)");
            }
        }
        Ok(())
    }

    /// A power, which groups from the right and binds tighter than a sign before it.
    fn signed(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self.too_deep();
        }
        if self.eat("-") || self.eat("−") {
            self.signed()?;
            self.emit(names::NEGATE)?;
        } else if self.eat("+") {
            self.signed()?;
        } else {
            self.atom()?;
            if self.eat("^") || self.eat("**") {
                self.signed()?;
                self.emit(names::POWER)?;
            } else if let Some((_, power)) = [("²", 2.0), ("³", 3.0)].iter().find(|p| self.eat(p.0))
            {
                self.emit(Op::Number(*power))?;
                self.emit(names::POWER)?;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn atom(&mut self) -> Parsed {
        if self.eat("(") {
            self.level(0)?;
            return if self.eat(")") { Ok(()) } else { self.expected("an operator or `)`") };
        }
        let (digits, name) = (number(self.rest()), name(self.rest()));
        let op = if !digits.is_empty() {
            match digits.parse::<f64>() {
                Ok(value) if value.is_finite() => Op::Number(value),
                _ => return self.fail(format!("`{digits:.40}` is not a finite number")),
            }
        } else if name.is_empty() {
            return self.expected("a number, a name or `(`");
        } else if let Some(function) = names::find(FUNCTIONS, &name.to_ascii_lowercase())
            && self.constants.iter().all(|(known, _)| *known != name)
        {
            return self.call(name, function);
        } else {
            self.reads.time |= name == "t";
            self.reads.velocity |= matches!(name, "vx" | "vy" | "vz" | "speed");
            self.value(name)?
        };
        self.at += digits.len() + name.len();
        self.emit(op)
    }

    fn value(&self, name: &str) -> Parsed<Op> {
        let own = self.constants.iter().find(|(known, _)| *known == name);
        let found = (own.map(|(_, value)| Op::Number(*value)))
            .or_else(|| Some(names::operands().find(|known| known.name == name)?.op));
        if let Some(op) = found {
            return Ok(op);
        }
        let built_in =
            names::operands().map(|known| known.name).chain(FUNCTIONS.iter().map(|entry| entry.0));
        let lower = name.to_lowercase();
        let near = (self.constants.iter().map(|entry| entry.0).chain(built_in))
            .map(|known| (strsim::osa_distance(&known.to_lowercase(), &lower), known))
            .filter(|(edits, _)| 3 * edits <= lower.len())
            .min_by_key(|(edits, _)| *edits);
        let remedy = match near {
            Some((_, near)) => format!("did you mean `{near}`?"),
            None => {
                let variables: Vec<_> = names::variables().map(|known| known.name).collect();
                format!("the variables are {}", variables.join(", "))
            }
        };
        self.fail(format!("`{name:.40}` is not known; {remedy}"))
    }

    fn call(&mut self, name: &str, function: Op) -> Parsed {
        self.at += name.len();
        let count = function.operands();
        let takes = format!("{name} takes {count} argument{}", if count == 1 { "" } else { "s" });
        for (index, token) in ["(", ",", ","].into_iter().take(count).chain([")"]).enumerate() {
            if !self.eat(token) {
                return self.expected(&format!("`{token}` ({takes})"));
            }
            if index < count {
                self.level(0)?;
            }
        }
        self.emit(function)
    }
}
