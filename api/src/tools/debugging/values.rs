//! Lua's values and the world's objects, as a tree that a user unfolds. Looking runs no script.

use mlua::{IntoLua, Table, Value};
use orrery_content::{Diagnostic, Result, format_number, printable};
use orrery_sim::{Object, rotation};

use super::Stop;
use crate::vm::stepping::VariableKind;
use crate::vm::{Slot, handle};

/// How many fields of a table, and how many characters of a string, stand in its one line.
const MAX_PREVIEWED: usize = 6;
const MAX_TEXT: usize = 1000;
/// The most rows of one table. An expression reaches the rest.
const MAX_ROWS: usize = 5000;
const KEYWORDS: &str =
    "and break do else elseif end false for function if in local nil not or repeat return then true until while";

/// A named value, as one row.
pub struct Variable {
    pub name: String,
    pub value: String,
    pub kind: &'static str,
    /// The reference by which its own rows are asked for, or 0 if it has none.
    pub reference: usize,
    /// An expression for it, if there is one.
    pub path: Option<String>,
}

/// Something that has rows.
#[derive(Clone)]
pub(super) struct Container {
    contents: Contents,
    frame: Option<usize>,
    path: Option<String>,
}

#[derive(Clone)]
enum Contents {
    Variables(VariableKind),
    /// A file's globals, which need no path before their names.
    Globals(Table),
    Table(Table),
    Object(Object),
}

/// A row's name, its value and an expression for it.
type Row = (String, Value, Option<String>);

fn is_name(text: &str) -> bool {
    !text.starts_with(|letter: char| letter.is_ascii_digit())
        && !text.is_empty()
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == text)
}

/// Writes a vector's parts with no more digits than they have.
fn show_vector(vector: glam::Vec3) -> String {
    format!("({}, {}, {})", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0)
}

impl Stop {
    /// Returns a frame's groups of variables, each with its reference.
    pub fn scopes(&self, frame: usize) -> Vec<(&'static str, usize)> {
        let Some(found) = self.stack.get(frame) else { return Vec::new() };
        let add = |contents, path: Option<&str>| {
            self.refer_to(Container { contents, frame: Some(frame), path: path.map(String::from) })
        };
        let this = self.play.vm.variables_of(found).into_iter().rfind(|variable| variable.name == "self");
        let globals = found.function.environment().filter(|globals| !globals.is_empty());
        let mut scopes = vec![
            ("Locals", add(Contents::Variables(VariableKind::Local), None)),
            ("Upvalues", add(Contents::Variables(VariableKind::Upvalue), None)),
        ];
        scopes.extend(
            this.and_then(|it| it.value.as_table().cloned()).map(|it| ("self", add(Contents::Table(it), Some("self")))),
        );
        scopes.extend(globals.map(|globals| ("Globals", add(Contents::Globals(globals), None))));
        scopes
    }

    /// Returns the rows that a reference stands for.
    pub fn variables(&self, reference: usize) -> Result<Vec<Variable>> {
        let container = self.container(reference)?;
        Ok(self
            .rows_of(&container)
            .into_iter()
            .map(|(name, value, path)| self.describe(name, value, container.frame, path))
            .collect())
    }

    /// Sets one of the rows that a reference stands for. `value` is an expression.
    pub fn set_variable(&self, reference: usize, name: &str, value: &str) -> Result<Variable> {
        let container = self.container(reference)?;
        let place = self.rows_of(&container).into_iter().find(|(found, ..)| found == name).and_then(|(.., path)| path);
        let refuse = || {
            Diagnostic::error(format!("`{name}` cannot be set here"))
                .help("change it with a line of Lua in the console")
        };
        self.assign(container.frame, &place.filter(|place| !place.ends_with(')')).ok_or_else(refuse)?, value)
    }

    fn container(&self, reference: usize) -> Result<Container> {
        let found = reference.checked_sub(1).and_then(|index| self.containers.borrow().get(index).cloned());
        found.ok_or_else(|| Diagnostic::error("that variable is from an earlier stop"))
    }

    fn refer_to(&self, container: Container) -> usize {
        self.containers.borrow_mut().push(container);
        self.containers.borrow().len()
    }

    pub(super) fn describe(&self, name: String, value: Value, frame: Option<usize>, path: Option<String>) -> Variable {
        let contents = match (&value, handle::from_value(&value)) {
            (Value::Table(table), _) => Some(Contents::Table(table.clone())),
            (_, Some(object)) if self.world().objects.contains(object) => Some(Contents::Object(object)),
            _ => None,
        };
        let reference = contents.map_or(0, |contents| self.refer_to(Container { contents, frame, path: path.clone() }));
        Variable { name, value: self.show(&value, true), kind: Slot::of(&value).type_name(), reference, path }
    }

    /// Returns a value in one line. With `previews`, a table shows its first fields.
    pub(super) fn show(&self, value: &Value, previews: bool) -> String {
        match (value, Slot::of(value)) {
            (Value::String(text), _) => {
                format!("{:?}", text.to_string_lossy().chars().take(MAX_TEXT).collect::<String>())
            }
            (Value::Table(table), _) if previews => {
                let mut fields: Vec<_> = table
                    .pairs::<Value, Value>()
                    .flatten()
                    .take(MAX_PREVIEWED + 1)
                    .enumerate()
                    .map(|(index, (key, value))| match key.as_usize() == Some(index + 1) {
                        true => self.show(&value, false),
                        false => format!("{} = {}", self.name_of(&key), self.show(&value, false)),
                    })
                    .collect();
                fields.iter_mut().skip(MAX_PREVIEWED).for_each(|field| *field = "…".to_owned());
                if fields.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", fields.join(", ")) }
            }
            (Value::Table(_), _) => "{…}".to_owned(),
            (Value::Function(function), _) => {
                let info = function.info();
                let place =
                    info.source.zip(info.line_defined).map(|(chunk, line)| format!(" at {}:{line}", &chunk[1..]));
                format!("function {}{}", info.name.unwrap_or_default(), place.unwrap_or_default()).replace("  ", " ")
            }
            (Value::Buffer(buffer), _) => format!("buffer of {} bytes", buffer.len()),
            (_, Slot::Boolean(boolean)) => boolean.to_string(),
            (_, Slot::Number(number)) => {
                if number.is_finite() {
                    number.to_string()
                } else {
                    format_number(number)
                }
            }
            (_, Slot::Vector(vector)) => show_vector(vector),
            (_, Slot::Object(object)) => {
                let objects = &self.world().objects;
                let name = || objects.name(object).map(|name| format!(" {}", printable(&name))).unwrap_or_default();
                if objects.is_alive(object) {
                    format!("Object{} #{}", name(), objects.serial(object))
                } else {
                    "Object (destroyed)".to_owned()
                }
            }
            (_, other) => other.type_name().to_owned(),
        }
    }

    fn name_of(&self, key: &Value) -> String {
        key.as_string()
            .map(|text| text.to_string_lossy())
            .filter(|text| is_name(text))
            .unwrap_or_else(|| format!("[{}]", self.show(key, false)))
    }

    fn rows_of(&self, Container { contents, frame, path }: &Container) -> Vec<Row> {
        match contents {
            Contents::Variables(kind) => {
                let all = frame
                    .and_then(|frame| self.stack.get(frame))
                    .map(|it| self.play.vm.variables_of(it))
                    .unwrap_or_default();
                let is_hidden = |index: usize| all[index + 1..].iter().any(|later| later.name == all[index].name);
                let shown =
                    all.iter().enumerate().filter(|(index, variable)| variable.kind == *kind && !is_hidden(*index));
                shown.map(|(_, it)| (it.name.clone(), it.value.clone(), Some(it.name.clone()))).collect()
            }
            Contents::Globals(table) => self.fields_of(table, |name| is_name(name).then(|| name.to_owned())),
            Contents::Table(table) => {
                let within =
                    |name: &str| Some(format!("{}{}{name}", path.as_ref()?, if is_name(name) { "." } else { "" }));
                let mut rows = self.fields_of(table, within);
                let of_metatable = path.as_ref().map(|path| format!("getmetatable({path})"));
                rows.extend(
                    table
                        .metatable()
                        .map(|metatable| ("(metatable)".to_owned(), Value::Table(metatable), of_metatable)),
                );
                rows
            }
            Contents::Object(object) => self.parts_of(*object, path.as_deref()),
        }
    }

    /// Returns a table's fields: its list first, and then the rest by name.
    fn fields_of(&self, table: &Table, path_of: impl Fn(&str) -> Option<String>) -> Vec<Row> {
        let mut fields: Vec<_> = table
            .pairs::<Value, Value>()
            .flatten()
            .take(MAX_ROWS)
            .map(|(key, value)| (self.name_of(&key), key, value))
            .collect();
        fields.sort_by_cached_key(|(name, key, _)| (key.as_usize().unwrap_or(usize::MAX), name.clone()));
        let is_literal = |key: &Value| key.is_string() || key.is_boolean() || matches!(Slot::of(key), Slot::Number(_));
        fields
            .into_iter()
            .map(|(name, key, value)| (name.clone(), value, path_of(&name).filter(|_| is_literal(&key))))
            .collect()
    }

    /// Returns what there is to see of an object: where it is, its family, and the `self` of each of its behaviours.
    fn parts_of(&self, object: Object, path: Option<&str>) -> Vec<Row> {
        let (lua, world) = (&self.play.vm.lua, self.world());
        let (objects, local) = (&world.objects, world.objects.transform(object));
        let children = lua.create_sequence_from(objects.children(object).take(MAX_ROWS).map(Slot::Object));
        let parts = [
            ("name", objects.name(object).as_deref().into_lua(lua)),
            ("translation", Slot::Vector(local.translation).into_lua(lua)),
            ("rotation", Slot::Vector(rotation::to_euler(local.rotation).as_vec3()).into_lua(lua)),
            ("scale", Slot::Vector(local.scale).into_lua(lua)),
            ("velocity", Slot::Vector(world.physics.linear_velocity(objects, object)).into_lua(lua)),
            ("visible", objects.is_visible(object).into_lua(lua)),
            ("parent", objects.parent(object).map(Slot::Object).into_lua(lua)),
            ("children", children.map(Value::Table)),
        ];
        let behaviours = self.play.state.instances.on(object).into_iter().map(|instance| {
            let name = instance.behaviour.name.to_string();
            (
                name.clone(),
                Value::Table(instance.table.clone()),
                path.map(|path| format!("object.getBehaviour({path}, {name:?})")),
            )
        });
        parts
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value.unwrap_or_default(), None))
            .chain(behaviours)
            .collect()
    }
}
