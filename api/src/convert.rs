//! Between scripts' tables and description trees. Tables are read raw, so no script runs meanwhile.

use std::rc::Rc;

use mlua::{IntoLua, Table, Value};
use orrery_content::{self as content, Diagnostic, MAX_NESTING, Node, Origin, Result, Text, find_object};
use orrery_sim::Object;

use crate::Game;
use crate::binding::Slot;
use crate::vm::{errors, handle};

/// Each level of children is two of tables, and the last child's properties have some more.
const MAX_DEPTH: usize = 2 * MAX_NESTING + 16;
/// A few tables that each hold the next several times over stand for more values than memory holds.
const MAX_VALUES: usize = 4_000_000;

struct Reader<'a> {
    /// None where there can be no meshes.
    game: Option<&'a Game>,
    origin: Origin,
    values: usize,
}

impl Reader<'_> {
    fn node(&mut self, key: &str, value: &Value, depth: usize) -> Result<Node> {
        self.values += 1;
        let value = match (value, Slot::of(value)) {
            (Value::String(text), _) => content::Value::String(text_of(text)?),
            (Value::Table(table), _) => self.table(key, table, depth)?,
            (Value::Buffer(buffer), _) if let Some(game) = self.game => content::Value::Mesh(game.mesh_of(buffer)?),
            (_, Slot::Boolean(boolean)) => content::Value::Boolean(boolean),
            (_, Slot::Number(number)) => content::Value::Number(number),
            (_, Slot::Vector(vector)) => content::Value::Vector(vector),
            (_, Slot::Object(object)) => content::Value::Object(object),
            (_, other) => {
                let error = Diagnostic::error(format!("`{key}` cannot be {}", other.phrase()));
                return Err(error.help("data is numbers, booleans, strings, vectors, objects and tables of them"));
            }
        };
        Ok(Node { value, origin: self.origin.clone() })
    }

    /// Named keys are sorted, since Lua's own order depends on how the table was built.
    fn table(&mut self, key: &str, table: &Table, depth: usize) -> Result<content::Value> {
        if depth > MAX_DEPTH || self.values > MAX_VALUES {
            let error = Diagnostic::error(format!(
                "the description is nested over {MAX_NESTING} deep, or far too large, at `{key}`"
            ));
            return Err(error.help("look for a table that contains itself"));
        }
        let mut pairs = smallvec::SmallVec::<[(Value, Value); 4]>::new();
        let collect = |key, value| {
            pairs.push((key, value));
            Ok(())
        };
        table.for_each(collect).map_err(errors::internal)?;
        let mixed = || {
            Diagnostic::error(format!("`{key}` must be either a list with no gaps or a table of named keys"))
                .help("look for a missing `name =`, or a nil")
        };
        if !pairs.is_empty()
            && pairs.iter().all(|(index, _)| index.as_usize().is_some_and(|index| (1..=pairs.len()).contains(&index)))
        {
            pairs.sort_by_key(|(index, _)| index.as_usize());
            return Ok(content::Value::List(
                pairs.iter().map(|(_, item)| self.node(key, item, depth + 1)).collect::<Result<_>>()?,
            ));
        }
        let named = pairs.iter().map(|(name, value)| Ok((key_of(name.as_string().ok_or_else(mixed)?)?, value)));
        let mut named: smallvec::SmallVec<[(Text, &Value); 4]> = named.collect::<Result<_>>()?;
        named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let entries =
            named.into_iter().map(|(name, value)| self.node(&name, value, depth + 1).map(|node| (name, node)));
        Ok(content::Value::Table(entries.collect::<Result<_>>()?))
    }
}

pub(crate) fn text_of(text: &mlua::LuaString) -> Result<Text> {
    let text = text
        .to_str()
        .map_err(|_| Diagnostic::error("a string is not UTF-8 text").help("use the utf8 library to cut text"))?;
    Ok(Text::from(&*text))
}

/// Keys repeat, and an instance keeps those that it was given, so they are shared.
fn key_of(key: &mlua::LuaString) -> Result<Text> {
    const MAX_KEYS: usize = 4096;
    const MAX_KEY_BYTES: usize = 64;
    thread_local!(static KEYS: std::cell::RefCell<rustc_hash::FxHashSet<Text>> = Default::default());
    KEYS.with_borrow_mut(|keys| match key.to_str().ok().and_then(|key| keys.get(&*key).cloned()) {
        Some(known) => Ok(known),
        None => text_of(key)
            .inspect(|new| keys.extend((keys.len() < MAX_KEYS && new.len() < MAX_KEY_BYTES).then(|| new.clone()))),
    })
}

pub(crate) fn node_of(key: &str, value: &Value, origin: Origin) -> Result<Node> {
    Reader { game: None, origin, values: 0 }.node(key, value, 0)
}

impl Game {
    pub(crate) fn data_of(&self, key: &str, value: &Value, origin: Origin) -> Result<Node> {
        Reader { game: Some(self), origin, values: 0 }.node(key, value, 0)
    }

    /// No table is an empty one.
    pub(crate) fn tree_of(&self, table: Option<&Table>, origin: Origin) -> Result<Node> {
        match table {
            Some(table) => self.data_of("description", &Value::Table(table.clone()), origin),
            None => Ok(Node { value: content::Value::Table(Rc::default()), origin }),
        }
    }

    /// A fresh copy for a script. Objects' names are looked up from `from`, within `root`.
    pub(crate) fn value_of(&self, node: &Node, from: Object, root: Object) -> Result<Value> {
        let lua = &self.vm.lua;
        let slot = match &node.value {
            content::Value::Boolean(boolean) => Slot::Boolean(*boolean),
            content::Value::Number(number) => Slot::Number(*number),
            content::Value::String(text) => Slot::String(text.as_bytes()),
            content::Value::Vector(vector) => Slot::Vector(*vector),
            content::Value::Mesh(_) => Slot::Nil,
            content::Value::Object(_) | content::Value::Reference(_) => {
                Slot::Object(find_object(&self.world.borrow(), node, from, root)?)
            }
            content::Value::List(items) => {
                let items: Vec<_> = items.iter().map(|item| self.value_of(item, from, root)).collect::<Result<_>>()?;
                return lua.create_sequence_from(items).map(Value::Table).map_err(errors::internal);
            }
            content::Value::Table(entries) => {
                let entries = entries.iter().map(|(key, node)| Ok((&**key, self.value_of(node, from, root)?)));
                return lua
                    .create_table_from(entries.collect::<Result<Vec<_>>>()?)
                    .map(Value::Table)
                    .map_err(errors::internal);
            }
        };
        slot.into_lua(lua).map_err(errors::internal)
    }

    /// Whether a script's value is still what [`Game::value_of`] made of `node`.
    pub(crate) fn is_value_of(&self, value: &Value, node: &Node) -> bool {
        let holds_just = |count: usize| {
            value.as_table().filter(|table| table.pairs::<Value, Value>().take(count + 1).count() == count)
        };
        let matches = |found: mlua::Result<Value>, node| found.is_ok_and(|found| self.is_value_of(&found, node));
        match &node.value {
            content::Value::Boolean(boolean) => Slot::of(value) == Slot::Boolean(*boolean),
            content::Value::Number(number) => Slot::of(value) == Slot::Number(*number),
            content::Value::Vector(vector) => Slot::of(value) == Slot::Vector(*vector),
            content::Value::Mesh(_) => false,
            content::Value::Object(object) => Slot::of(value) == Slot::Object(*object),
            content::Value::String(text) => value.as_string().is_some_and(|held| held.as_bytes() == text.as_bytes()),
            // A removed object's name is forgotten, and nothing is lost by replacing its handle.
            content::Value::Reference(name) => handle::from_value(value).is_some_and(|object| {
                let world = self.world.borrow();
                !world.contains(object) || world.name(object).as_ref() == Some(name)
            }),
            content::Value::List(items) => holds_just(items.len())
                .is_some_and(|table| (1..).zip(&**items).all(|(index, item)| matches(table.raw_get(index), item))),
            content::Value::Table(entries) => holds_just(entries.len())
                .is_some_and(|table| entries.iter().all(|(key, node)| matches(table.raw_get(&**key), node))),
        }
    }
}
