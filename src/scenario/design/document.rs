//! Changing keys and entries of a scenario's TOML, and leaving the rest as it was written.
//!
//! New keys come as the writer's TOML, in SI units and their usual spellings. The file's may be spelt otherwise.

use toml_edit::{
    Array, ArrayOfTables, Decor, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value,
};

use crate::model::key::{Key, Keys, Kind};
use crate::model::{Dimension, Error, Parameter};
use crate::scenario::keys::SCENARIO;
use crate::scenario::read::Outline;
use crate::scenario::tree::{self, Node};
use crate::scenario::units::System;
use crate::scenario::words::same;

/// Stating the first of a pair takes the second away.
const RIVALS: [(&str, &str); 3] = [("center", "points"), ("points", "center"), ("mass", "density")];

pub struct Document {
    toml: DocumentMut,
    pub outline: Outline,
}

/// A key as this table spells it, or would.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(own, _)| own).find(|own| same(own, key)).unwrap_or(key).into()
}

fn child<'a>(table: &'a dyn TableLike, key: &str) -> Option<&'a Item> {
    table.get(&spelling(table, key))
}

fn child_mut<'a>(table: &'a mut dyn TableLike, key: &str) -> Option<&'a mut Item> {
    let key = spelling(table, key);
    table.get_mut(&key).filter(|item| !item.is_none())
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// What comes before a thing, if that has a comment.
fn comments_before(decor: &Decor) -> &str {
    Some(text_of(decor.prefix())).filter(|prefix| prefix.contains('#')).unwrap_or_default()
}

/// Gives `own` the `new` value. Of a list, only the items that are not as in `old` are replaced.
fn replace(own: &mut Value, old: Option<&Value>, new: &Value) {
    if let (Value::Array(own), Some(Value::Array(old)), Value::Array(new)) = (&mut *own, old, new)
        && own.len() == new.len()
        && old.len() == new.len()
    {
        for ((own, old), new) in own.iter_mut().zip(old).zip(new) {
            if old.to_string() != new.to_string() {
                replace(own, Some(old), new);
            }
        }
        return;
    }
    let decor = own.decor().clone();
    *own = new.clone();
    *own.decor_mut() = decor;
}

/// Makes the changes in `table` that turn `old` into `new`.
fn patch(table: &mut dyn TableLike, old: &InlineTable, new: &InlineTable) {
    for (key, _) in old.iter().filter(|(key, _)| !new.contains_key(key)) {
        table.remove(&spelling(table, key));
    }
    for (key, value) in new {
        let before = old.get(key);
        if before.is_some_and(|before| before.to_string() == value.to_string()) {
            continue;
        }
        for (_, rival) in RIVALS.iter().filter(|(own, _)| *own == key) {
            table.remove(&spelling(table, rival));
        }
        // A ball may keep its radius and its mass in a `physics` table of its own.
        let nested = child_mut(table, "physics").and_then(Item::as_table_like_mut);
        if let Some(Item::Value(own)) = nested.and_then(|nested| child_mut(nested, key)) {
            replace(own, before, value);
            continue;
        }
        match (child_mut(table, key), before, value) {
            (Some(own), Some(Value::InlineTable(old)), Value::InlineTable(new))
                if own.is_table_like() =>
            {
                own.as_table_like_mut().into_iter().for_each(|own| patch(own, old, new));
            }
            (Some(Item::Value(own)), ..) => replace(own, before, value),
            (Some(own), ..) => *own = Item::Value(value.clone()),
            (None, ..) => add(table, key, value.clone()),
        }
    }
}

fn add(table: &mut dyn TableLike, key: &str, value: Value) {
    // In an inline table, the space before the closing brace belongs to the last value.
    if let Some((_, Item::Value(last))) = table.iter_mut().last()
        && text_of(last.decor().suffix()) == " "
    {
        last.decor_mut().set_suffix("");
    }
    table.insert(key, Item::Value(value));
}

/// The keys that a table of this `kind` may have, when it is `table`.
fn keys_of(kind: Kind, table: &InlineTable) -> [Keys; 2] {
    match kind {
        Kind::Table(keys) | Kind::OrTable(_, keys) => [keys, &[]],
        Kind::Several(each) => keys_of(*each, table),
        Kind::Variants { variants, common } => {
            let name = table.get("kind").and_then(Value::as_str);
            [variants.iter().find(|own| Some(own.0) == name).map_or(&[], |own| own.1), common]
        }
        _ => [&[], &[]],
    }
}

fn declared(keys: [Keys; 2], name: &str) -> Option<&'static Key> {
    keys.into_iter().flatten().copied().flatten().find(|key| key.name == name)
}

/// Turns SI numbers into a file's `units`. One that would not read back with the same bits is given its SI unit.
fn convert(value: &mut Value, kind: Kind, dimension: Dimension, units: &System) {
    value.decor_mut().clear();
    match value {
        Value::Float(number) if units.scale(dimension) != 1.0 => {
            let (si, scale) = (*number.value(), units.scale(dimension));
            let mut rounded =
                (0..17).filter_map(|digits| format!("{:.digits$e}", si / scale).parse().ok());
            *value = match rounded.find(|own: &f64| own * scale == si) {
                Some(own) => format!("{own:?}").parse().unwrap_or(own.into()),
                None => format!("{si:?} {}", dimension.unit).into(),
            };
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|item| convert(item, kind, dimension, units))
        }
        Value::InlineTable(table) => {
            let keys = keys_of(kind, table);
            let parameter =
                table.get("parameter").and_then(Value::as_str).and_then(Parameter::from_name);
            table.set_dotted(false);
            for (name, value) in table.iter_mut() {
                let Some(key) = declared(keys, name.get()) else { continue };
                let measured =
                    parameter.filter(|_| key.name == "value").map_or(*key, |own| *own.key());
                convert(value, key.kind, measured.dimension.or(dimension), units);
            }
        }
        _ => {}
    }
}

impl Document {
    pub fn new(text: &str, outline: Outline) -> Result<Self, Error> {
        let toml = text
            .parse()
            .map_err(|error| Error::Refused(format!("the file cannot be edited: {error}")))?;
        Ok(Self { toml, outline })
    }

    pub fn text(&self) -> String {
        self.toml.to_string()
    }

    /// The writer's `keys` for the table or the list with this `name`, in the file's units.
    fn parsed(&self, name: Option<&str>, keys: &str) -> InlineTable {
        let parsed: DocumentMut = keys.parse().expect("the writer gives TOML");
        let kind = name.and_then(|name| declared([SCENARIO, &[]], name));
        let mut value = Value::InlineTable(parsed.into_table().into_inline_table());
        convert(
            &mut value,
            kind.map_or(Kind::Table(SCENARIO), |key| key.kind),
            Dimension::PURE,
            &self.outline.units,
        );
        let Value::InlineTable(table) = value else { unreachable!("converting keeps a table") };
        table
    }

    pub fn has(&self, name: &str) -> bool {
        self.count(name) > 0
    }

    /// How many entries a list has. A lone table stands for a list of itself.
    pub fn count(&self, list: &str) -> usize {
        match child(self.toml.as_table(), list) {
            Some(Item::ArrayOfTables(tables)) => tables.len(),
            Some(Item::Value(Value::Array(items))) => items.len(),
            other => usize::from(other.is_some()),
        }
    }

    fn entry(&self, list: &str, place: usize) -> Option<&dyn TableLike> {
        match child(self.toml.as_table(), list)? {
            Item::ArrayOfTables(tables) => Some(tables.get(place)?),
            Item::Value(Value::Array(items)) => Some(items.get(place)?.as_inline_table()?),
            lone => lone.as_table_like(),
        }
    }

    fn entry_mut(&mut self, list: &str, place: usize) -> Option<&mut dyn TableLike> {
        match child_mut(self.toml.as_table_mut(), list)? {
            Item::ArrayOfTables(tables) => Some(tables.get_mut(place)?),
            Item::Value(Value::Array(items)) => Some(items.get_mut(place)?.as_inline_table_mut()?),
            lone => lone.as_table_like_mut(),
        }
    }

    /// The text, or the digits, of a key in an entry.
    pub fn word(&self, list: &str, place: usize, key: &str) -> Option<String> {
        let value = child(self.entry(list, place)?, key)?;
        value.as_str().map(Into::into).or(value.as_integer().map(|digits| digits.to_string()))
    }

    /// Those lines of the writer's `keys` that the table with this `name` lacks.
    pub fn unstated(&self, name: &str, keys: &str) -> String {
        let is_stated = |line: &&str| {
            let key = line.split([' ', '.']).next().unwrap_or_default();
            self.entry(name, 0).is_some_and(|table| child(table, key).is_some())
        };
        keys.split_inclusive('\n').filter(|line| !is_stated(line)).collect()
    }

    /// Turns the keys `old` into `new`, in the table with this `name` or else at the top level.
    pub fn patch(&mut self, name: Option<&str>, old: &str, new: &str) {
        match name {
            _ if old == new => {}
            Some(name) => {
                if !self.has(name) {
                    self.toml.insert(name, Item::Table(Table::new()));
                }
                self.patch_entry(name, 0, old, new);
            }
            None => {
                let (old, new) = (self.parsed(None, old), self.parsed(None, new));
                patch(self.toml.as_table_mut(), &old, &new);
            }
        }
    }

    pub fn patch_entry(&mut self, list: &str, place: usize, old: &str, new: &str) {
        let (old, new) = (self.parsed(Some(list), old), self.parsed(Some(list), new));
        self.entry_mut(list, place).into_iter().for_each(|entry| patch(entry, &old, &new));
    }

    pub fn remove_key(&mut self, name: &str, key: &str) {
        if let Some(table) = self.entry_mut(name, 0) {
            table.remove(&spelling(table, key));
        }
    }

    /// Puts a key with some text in place of an `old` one.
    pub fn swap_key(&mut self, list: &str, place: usize, old: &str, (key, text): (&str, &str)) {
        if let Some(entry) = self.entry_mut(list, place) {
            entry.remove(&spelling(entry, old));
            add(entry, key, text.into());
        }
    }

    /// The list with this name, which is made if there is none, or only a lone table.
    fn list_mut(&mut self, list: &str) -> &mut Item {
        let name = spelling(self.toml.as_table(), list);
        let item = self.toml.entry(&name).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        *item = match std::mem::take(item) {
            Item::Table(mut lone) => {
                lone.set_dotted(false);
                Item::ArrayOfTables([lone].into_iter().collect())
            }
            Item::Value(lone @ Value::InlineTable(_)) => Item::Value([lone].into_iter().collect()),
            list => list,
        };
        item
    }

    /// Adds an entry at the end of a list, in that list's style.
    pub fn push(&mut self, list: &str, keys: &str) {
        let mut entry = self.parsed(Some(list), keys);
        entry.fmt();
        match self.list_mut(list) {
            Item::Value(Value::Array(items)) => push_inline(items, entry),
            Item::ArrayOfTables(tables) => tables.push(entry.into_table()),
            _ => {}
        }
    }

    /// Removes the entries at these `places`, which ascend. The comments above them stay.
    pub fn remove(&mut self, list: &str, places: &[usize]) {
        if places.is_empty() {
            return;
        }
        let (mut place, mut orphans) = (0, Vec::new());
        let mut goes = || (places.binary_search(&place).is_ok(), place += 1).0;
        match self.list_mut(list) {
            Item::ArrayOfTables(tables) => tables.retain(|table| {
                let goes = goes();
                if goes && !comments_before(table.decor()).is_empty() {
                    orphans.push((table.position(), comments_before(table.decor()).to_owned()));
                }
                !goes
            }),
            Item::Value(Value::Array(items)) => remove_inline(items, goes),
            _ => {}
        }
        orphans.into_iter().rev().for_each(|(position, comments)| self.keep(position, &comments));
    }

    /// Puts `comments` above the first heading after a `position`, or else at the end.
    fn keep(&mut self, position: Option<isize>, comments: &str) {
        let tables = self.toml.iter_mut().flat_map(|(_, item)| match item {
            Item::Table(table) if !table.is_dotted() => vec![table],
            Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
            _ => Vec::new(),
        });
        match tables
            .filter(|table| table.position() > position)
            .min_by_key(|table| table.position())
        {
            Some(next) => {
                let prefix = format!("{comments}{}", text_of(next.decor().prefix()));
                next.decor_mut().set_prefix(prefix);
            }
            None => {
                let trailing = format!("{comments}{}", text_of(Some(self.toml.trailing())));
                self.toml.set_trailing(trailing);
            }
        }
    }
}

/// In a list of several lines, the new entry has a line of its own, after any comment on the last.
fn push_inline(items: &mut Array, entry: InlineTable) {
    let mut end = text_of(Some(items.trailing())).to_owned();
    let mut indent = if items.is_empty() { String::new() } else { " ".into() };
    if let Some(last) = items.iter_mut().last() {
        end.insert_str(0, text_of(last.decor().suffix()));
        last.decor_mut().set_suffix("");
        if let Some((_, own)) = text_of(last.decor().prefix()).rsplit_once('\n') {
            indent = format!("\n{own}");
        }
    }
    let (comments, closing) = end.split_at(end.rfind('\n').unwrap_or(0));
    let gap = if comments.contains('#') && !indent.contains('\n') { "\n" } else { "" };
    items.push_formatted(Value::from(entry).decorated(format!("{comments}{gap}{indent}"), ""));
    items.set_trailing(closing);
}

fn remove_inline(items: &mut Array, mut goes: impl FnMut() -> bool) {
    let (mut carried, mut kept) = (String::new(), Vec::new());
    for item in items.iter_mut() {
        kept.push(!goes());
        if kept.last() == Some(&false) {
            carried += comments_before(item.decor()).trim_end();
        } else if !carried.is_empty() {
            let own = text_of(item.decor().prefix());
            let prefix = format!("{carried}{}{own}", if own.contains('\n') { "" } else { "\n" });
            item.decor_mut().set_prefix(prefix);
            carried.clear();
        }
    }
    let mut kept = kept.into_iter();
    items.retain(|_| kept.next().unwrap_or(true));
    if !carried.is_empty() {
        items.set_trailing(format!("{carried}\n{}", text_of(Some(items.trailing())).trim_start()));
    }
}

/// A scenario that was written in JSON, as TOML.
pub fn from_tree(root: &Node) -> String {
    fn value(node: &Node) -> Option<Value> {
        Some(match &node.value {
            tree::Value::Null => return None,
            tree::Value::Flag(flag) => (*flag).into(),
            // TOML's whole numbers are signed.
            tree::Value::Whole(whole) => {
                i64::try_from(*whole).map_or(whole.to_string().into(), Into::into)
            }
            tree::Value::Number(number) => (*number).into(),
            tree::Value::Text(text) => (&**text).into(),
            tree::Value::List(items) => items.iter().filter_map(value).collect(),
            tree::Value::Table(entries) => {
                entries.iter().filter_map(|(key, node)| Some((&**key, value(node)?))).collect()
            }
        })
    }
    let Some(Value::InlineTable(top)) = value(root) else { return String::new() };
    let mut top = top.into_table();
    for (_, item) in top.iter_mut() {
        *item = match std::mem::take(item).into_table() {
            Ok(table) => Item::Table(table),
            Err(other) => {
                other.into_array_of_tables().map_or_else(|plain| plain, Item::ArrayOfTables)
            }
        };
    }
    DocumentMut::from(top).to_string()
}
