//! What a behaviour's file declares.

use std::rc::Rc;

use mlua::{Function, Table, Value};
use orrery_content::{Content, Diagnostic, Field, Location, Origin, Property, Result, Schema, Severity, Source};

use crate::glue::node_of;
use crate::vm::{Slot, inherited};

/// The keys of a behaviour's table that the runtime reads, beside its handlers.
const SETTINGS: &str = "properties state order whilePaused";
pub(crate) const HANDLERS: &str = "onUpgrade onInit onEnterFrame onLateFrame onOverlapBegin onOverlapEnd onImpact onJointBroken onAnimationEnd onSceneLoaded onWorldShifted onReload onLoad onDestroy onQuit";

/// One version of a behaviour's file.
pub(crate) struct Definition {
    pub source: Rc<Source>,
    pub class: Table,
    pub schema: Rc<Schema>,
    /// How many saves have changed `schema`.
    pub schema_changes: u64,
    pub state: Option<Table>,
    pub order: f64,
    pub while_paused: bool,
}

impl Definition {
    /// Reads a definition from the `value` that its file returned.
    pub fn read(content: &Content, source: &Rc<Source>, value: &Value) -> Result<Self> {
        let Value::Table(class) = value else {
            let found = if value.is_nil() { "nothing".to_owned() } else { Slot::of(value).phrase() };
            let error = Diagnostic::error(format!("a behaviour's file must return a table, but this returns {found}"));
            return Err(error
                .at(Location::new(source, source.last_line()))
                .help("end it with `return` and the behaviour's name"));
        };
        let wrong = |key: &str, wanted: &str, found: &Value| {
            Diagnostic::error(format!("`{key}` must be {wanted}, not {}", Slot::of(found).phrase()))
                .at(line_of(source, key))
        };
        let table = |key| match inherited(class, key) {
            Value::Nil => Ok(None),
            Value::Table(table) => Ok(Some(table)),
            other => Err(wrong(key, "a table", &other)),
        };
        let (order, while_paused) = (inherited(class, "order"), inherited(class, "whilePaused"));
        let definition = Self {
            schema_changes: 0,
            schema: table("properties")?
                .map(|properties| read_schema(content, source, &properties).map(Rc::new))
                .transpose()?
                .unwrap_or_default(),
            state: table("state")?,
            order: match Slot::of(&order) {
                Slot::Nil => 0.0,
                Slot::Number(order) if !order.is_nan() => order + 0.0,
                _ => return Err(wrong("order", "a number", &order)),
            },
            while_paused: match while_paused {
                Value::Nil => false,
                Value::Boolean(while_paused) => while_paused,
                other => return Err(wrong("whilePaused", "true or false", &other)),
            },
            source: source.clone(),
            class: class.clone(),
        };
        definition.check_field_names()?;
        Ok(definition)
    }

    /// Returns how many fields a new instance's `self` has.
    pub fn field_count(&self) -> usize {
        1 + self.schema.properties.len() + self.state.as_ref().map_or(0, |state| state.pairs::<Value, Value>().count())
    }

    pub fn handler(&self, name: &str) -> Option<Function> {
        inherited(&self.class, name).as_function().cloned()
    }

    /// Returns the names of the behaviour's own methods, sorted.
    pub fn methods(&self) -> Vec<String> {
        self.keys().into_iter().filter(|name| self.handler(name).is_some()).collect()
    }

    /// Keys that the runtime would read but for their case or a slip, and so passes over in silence.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let is_near = |known: &str, key: &str| {
            let is_long_setting = known.len() > 8 && SETTINGS.contains(known) && inherited(&self.class, known).is_nil();
            orrery_content::edit_distance(known, key) <= usize::from(is_long_setting)
        };
        let warn = |key: String| {
            let meant =
                SETTINGS.split(' ').chain(HANDLERS.split(' ')).find(|known| *known != key && is_near(known, &key))?;
            let line = self.source.line_with(&key);
            let warning = Diagnostic::new(Severity::Warning, format!("the runtime does not read `{key}`"));
            Some(warning.at(Location::new(&self.source, line)).help(format!("did you mean `{meant}`?")))
        };
        self.keys().into_iter().filter_map(warn).collect()
    }

    fn keys(&self) -> Vec<String> {
        let keys = self
            .class
            .pairs::<Value, Value>()
            .flatten()
            .filter_map(|(key, _)| Some(key.as_string()?.to_string_lossy()));
        let mut keys: Vec<_> = keys.collect();
        keys.sort_unstable();
        keys
    }

    fn check_field_names(&self) -> Result<()> {
        let in_state = |key: &str| {
            self.state.as_ref().is_some_and(|state| state.raw_get::<Value>(key).is_ok_and(|held| !held.is_nil()))
        };
        if in_state("object") || self.schema.get("object").is_some() {
            let error =
                Diagnostic::error("`object` cannot be a property or a state: `self.object` is the object itself");
            return Err(error.at(line_of(&self.source, "object")).help("rename it, say to `target`"));
        }
        match self.schema.properties.iter().find(|property| in_state(&property.name)) {
            Some(Property { name, .. }) => {
                let error = Diagnostic::error(format!("`{name}` is both a property and a state"));
                Err(error.at(line_of(&self.source, name)).help("keep it in one of the two"))
            }
            None => Ok(()),
        }
    }
}

fn read_schema(content: &Content, source: &Rc<Source>, declarations: &Table) -> Result<Schema> {
    let mut named = Vec::new();
    for (key, value) in declarations.pairs::<Value, Value>().flatten() {
        let Some(name) = key.as_string() else {
            let error = Diagnostic::error("every property needs a name").help("write properties = { speed = 30 }");
            return Err(error.at(line_of(source, "properties")));
        };
        named.push((name.to_string_lossy(), value));
    }
    named.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let declare = |(name, value): &(String, Value)| {
        let node = node_of(name, value, Origin::Script(source.pack.clone()), None);
        let property = node.and_then(|node| Property::declare(Field::new(name, &node)));
        property.and_then(|property| property.check_defaults(content).map(|()| property)).map_err(|error| {
            let is_named = error.message.starts_with(&format!("`{name}`"));
            let message = if is_named {
                format!("property {}", error.message)
            } else {
                format!("property `{name}`: {}", error.message)
            };
            Diagnostic { message, ..error }.at(line_of(source, name))
        })
    };
    Ok(Schema { properties: named.iter().map(declare).collect::<Result<_>>()? })
}

/// Finds the first line of a file that sets `key`. Lua's tables do not know their own lines.
pub(crate) fn line_of(source: &Rc<Source>, key: &str) -> Location {
    let is_start = |index: usize| !source.text[..index].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let is_set = |index: usize| source.text[index + key.len()..].trim_start().starts_with('=');
    let found = source.text.match_indices(key).find(|&(index, _)| is_start(index) && is_set(index));
    Location::new(source, found.map_or(1, |(index, _)| source.line_at(index)))
}
