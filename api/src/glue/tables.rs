//! Converts scripts' tables to data trees, and back. Tables are read raw, so no script runs meanwhile.

use mlua::{IntoLua, Lua, Table, Value};
use orrery_content as content;
use orrery_content::{Diagnostic, MAX_NESTING, Node, Origin, Result, Text};

use super::caller::Context;
use crate::vm::{Slot, errors};

/// How deeply a description's tables may nest. Each level of children takes two, and the last child's properties some
/// more.
const MAX_DEPTH: usize = 2 * MAX_NESTING + 16;
/// A few tables that each hold the next several times over stand for more values than memory holds.
const MAX_VALUES: usize = 4_000_000;

struct TableReader<'a> {
    context: Option<&'a dyn Context>,
    origin: Origin,
    values: usize,
}

impl TableReader<'_> {
    fn node(&mut self, key: &str, value: &Value, depth: usize) -> Result<Node> {
        self.values += 1;
        let value = match (value, Slot::of(value)) {
            (Value::String(text), _) => content::Value::String(text_of(text)?),
            (Value::Table(table), _) => self.table(key, table, depth)?,
            (Value::Buffer(buffer), _) if let Some(context) = self.context => {
                content::Value::Mesh(context.mesh_of(buffer)?)
            }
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

    /// Reads a table as a list or as named keys. Named keys are sorted, since Lua's own order depends on how the table
    /// was built.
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

/// Converts a script's value to data. With no `context`, it may hold no mesh.
pub(crate) fn node_of(key: &str, value: &Value, origin: Origin, context: Option<&dyn Context>) -> Result<Node> {
    TableReader { context, origin, values: 0 }.node(key, value, 0)
}

/// Converts what a data file holds to a script's value, in which every table is frozen.
pub(crate) fn frozen_value_of(lua: &Lua, node: &Node) -> mlua::Result<Value> {
    value_of(lua, "", node, &|_, table| {
        table.set_readonly(true);
        Ok(())
    })
}

/// Converts the data under `key` to a script's value. `finish` is given each table that is made, with its key.
pub(crate) fn value_of(
    lua: &Lua,
    key: &str,
    node: &Node,
    finish: &dyn Fn(&str, &Table) -> mlua::Result<()>,
) -> mlua::Result<Value> {
    let table = match &node.value {
        content::Value::Boolean(boolean) => return Ok(Value::Boolean(*boolean)),
        content::Value::Number(number) => return Ok(Value::Number(*number)),
        content::Value::String(text) => return (&**text).into_lua(lua),
        content::Value::Vector(vector) => return Slot::Vector(*vector).into_lua(lua),
        content::Value::List(items) => {
            let list = lua.create_table_with_capacity(items.len(), 0)?;
            items.iter().try_for_each(|item| list.raw_push(value_of(lua, "", item, finish)?))?;
            list
        }
        _ => {
            let table = lua.create_table()?;
            node.entries().iter().try_for_each(|(key, it)| table.raw_set(&**key, value_of(lua, key, it, finish)?))?;
            table
        }
    };
    finish(key, &table)?;
    Ok(Value::Table(table))
}
