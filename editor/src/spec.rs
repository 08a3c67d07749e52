//! What a key may hold, in one form for the runtime's keys and for behaviours' properties.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use orrery_api::preview::Preview;
use orrery_content::keys::{self, Key, ValueType};
use orrery_content::{Field, FileKind, Name, Node, Property, PropertyType, Text, Value};
use rustc_hash::FxHashMap;

use crate::values::{self, KeyPath, index_of};

/// The kind of [`InputKind::Name`] that is looked up in the scene, not in a pack.
pub const OBJECT: &str = "object";
pub const BEHAVIOURS: &str = "behaviours";

#[derive(Clone)]
pub enum InputKind {
    Number,
    Boolean,
    Text,
    Vector,
    Color,
    Choice(&'static [&'static str]),
    /// The name of a thing of this kind, such as "prefab", "texture" or "object".
    Name(&'static str),
    List(Rc<Spec>),
    /// A table whose keys are the designer's.
    Map(Rc<Spec>),
    Table(Rc<[Spec]>),
    /// A behaviour's table.
    Properties(Rc<[Spec]>),
    Either(Rc<[Spec]>),
    Behaviours,
    /// A key that nothing declares.
    Unknown,
}

#[derive(Clone)]
pub struct Spec {
    pub name: Text,
    pub doc: Text,
    pub unit: Text,
    pub meaning: Text,
    pub range: RangeInclusive<f64>,
    pub default: Option<Value>,
    pub input: InputKind,
}

impl Spec {
    fn plain(name: &str, input: InputKind) -> Self {
        let (doc, unit, meaning, default) = Default::default();
        Self { name: name.into(), doc, unit, meaning, range: f64::NEG_INFINITY..=f64::INFINITY, default, input }
    }

    /// Returns the spec of a table of keys. Keys that hold other objects are left out, since they are not values.
    fn of_keys(keys: &[Key]) -> Self {
        let keys = keys
            .iter()
            .filter(|key| !["objects", "children", "prefab", "name", "remove", "append"].contains(&key.name));
        Self::plain("", InputKind::Table(keys.map(|key| Self::of_form(key, key.form)).collect()))
    }

    fn of_form(key: &Key, form: ValueType) -> Self {
        let inner = |form: &ValueType| Self::of_form(key, *form);
        let (input, default) = match form {
            _ if key.name == BEHAVIOURS => (InputKind::Behaviours, None),
            ValueType::Number(number) => (InputKind::Number, Some(Value::Number(number))),
            ValueType::Boolean(boolean) => (InputKind::Boolean, Some(Value::Boolean(boolean))),
            ValueType::Text => (InputKind::Text, Some(values::text(""))),
            ValueType::Vector(vector) => (InputKind::Vector, Some(values::vector(vector.into()))),
            ValueType::Color(color) => (InputKind::Color, Some(values::color(color.into()))),
            ValueType::Choice(choices) => (InputKind::Choice(choices), Some(values::text(choices[0]))),
            ValueType::Name("mesh") => {
                (InputKind::Choice(&orrery_sim::mesh::NAMES), Some(values::text(orrery_sim::mesh::NAMES[0])))
            }
            ValueType::Name(kind) => (InputKind::Name(kind), None),
            ValueType::List(item) => (InputKind::List(inner(item).into()), Some(values::list([]))),
            ValueType::Map(item) => (InputKind::Map(inner(item).into()), None),
            ValueType::Table(keys) => (Self::of_keys(keys).input, None),
            ValueType::Either(forms) => (
                InputKind::Either(forms.iter().map(inner).collect()),
                forms.iter().find_map(|form| inner(form).default),
            ),
            ValueType::Object | ValueType::Any => (InputKind::Unknown, None),
        };
        Self { doc: key.doc.into(), default, ..Self::plain(key.name, input) }
    }

    fn of_property(property: &Property) -> Self {
        let mut parts = property.parts.properties.iter().map(Self::of_property);
        let mut item = || Rc::new(parts.next().unwrap_or_else(|| Self::plain("", InputKind::Unknown)));
        let input = match property.kind {
            PropertyType::Number => InputKind::Number,
            PropertyType::Boolean => InputKind::Boolean,
            PropertyType::String => InputKind::Text,
            PropertyType::Vector => InputKind::Vector,
            PropertyType::Color => InputKind::Color,
            PropertyType::Object => InputKind::Name(OBJECT),
            PropertyType::File(FileKind::Prefab) => InputKind::Name("prefab"),
            PropertyType::File(FileKind::Material) => InputKind::Name("material"),
            PropertyType::File(_) => InputKind::Name("scene"),
            PropertyType::Sound => InputKind::Name("sound"),
            PropertyType::Action => InputKind::Name("action"),
            PropertyType::List => InputKind::List(item()),
            PropertyType::Map => InputKind::Map(item()),
            PropertyType::Record => InputKind::Properties(parts.collect()),
        };
        let Property { name, doc, unit, meaning, min, max, default, .. } = property;
        let (name, doc, unit, meaning) = (name.clone(), doc.clone(), unit.clone(), meaning.clone());
        let spec = Self { name, doc, unit, meaning, range: *min..=*max, default: None, input };
        Self { default: default.as_ref().map(|default| spec.as_written(default).value), ..spec }
    }

    /// Returns a script's value as a file would give it.
    fn as_written(&self, node: &Node) -> Node {
        match (&node.value, &self.input) {
            (Value::Vector(color), InputKind::Color) => node.with(values::color(*color)),
            (Value::Vector(vector), _) => node.with(values::vector(*vector)),
            (Value::Reference(name), _) => node.with(Value::String(name.clone())),
            (Value::List(_) | Value::Table(_), _) => {
                let parts = values::parts(node).into_iter();
                values::rebuilt(node, parts.map(|(key, part)| (key.clone(), self.part(&key).as_written(&part))))
            }
            _ => node.clone(),
        }
    }

    /// Returns the alternative that a value fits, for a key that may have several types.
    pub fn fitting(&self, value: Option<&Value>) -> &Self {
        let InputKind::Either(forms) = &self.input else { return self };
        value.and_then(|value| forms.iter().find(|form| form.fits(value))).unwrap_or(&forms[0])
    }

    pub fn fits(&self, value: &Value) -> bool {
        let node = values::node(value.clone());
        match (&self.input, value) {
            (InputKind::Vector, _) => Field::new("", &node).vector().is_ok(),
            (InputKind::Color, _) => Field::new("", &node).color().is_ok(),
            (InputKind::Either(forms), _) => forms.iter().any(|form| form.fits(value)),
            (InputKind::Number, Value::Number(_))
            | (InputKind::Boolean, Value::Boolean(_))
            | (InputKind::Text | InputKind::Choice(_) | InputKind::Name(_), Value::String(_))
            | (InputKind::List(_), Value::List(_))
            | (
                InputKind::Map(_) | InputKind::Table(_) | InputKind::Properties(_) | InputKind::Behaviours,
                Value::Table(_),
            ) => true,
            _ => false,
        }
    }

    /// Returns the specs of the keys that a table declares.
    pub fn parts(&self) -> &[Self] {
        if let InputKind::Table(parts) | InputKind::Properties(parts) = &self.input { parts } else { &[] }
    }

    /// Returns the spec of a key or an item within this one. [`Specs::part`] knows behaviours too.
    pub fn part(&self, key: &Text) -> Self {
        match &self.input {
            InputKind::List(item) | InputKind::Map(item) => Self { name: key.clone(), ..(**item).clone() },
            InputKind::Either(forms) => {
                let holds = |form: &&Self| matches!(form.input, InputKind::List(_)) == index_of(key).is_some();
                let mut parts = forms.iter().filter(holds).map(|form| form.part(key));
                parts
                    .find(|part| !matches!(part.input, InputKind::Unknown))
                    .unwrap_or_else(|| Self::plain(key, InputKind::Unknown))
            }
            _ => {
                let found = self.parts().iter().find(|part| part.name == *key);
                found.cloned().unwrap_or_else(|| Self::plain(key, InputKind::Unknown))
            }
        }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        match (&self.input, &other.input) {
            (InputKind::Name(one), InputKind::Name(other)) => one == other,
            (InputKind::List(one), InputKind::List(other)) | (InputKind::Map(one), InputKind::Map(other)) => {
                one.has_type_of(other)
            }
            (InputKind::Properties(one), InputKind::Properties(other)) => {
                one.len() == other.len() && one.iter().zip(&**other).all(|(a, b)| a.name == b.name && a.has_type_of(b))
            }
            (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
        }
    }
}

/// The specs of each kind of file, and of the behaviours of one preview.
pub(crate) struct Specs {
    pub object: Spec,
    pub scene: Spec,
    pub material: Spec,
    preview: Rc<Preview>,
    behaviours: RefCell<FxHashMap<Text, Spec>>,
}

impl Specs {
    pub fn new(preview: Rc<Preview>) -> Self {
        let [object, scene, material] = [keys::OBJECT, keys::SCENE, keys::MATERIAL].map(Spec::of_keys);
        Self { object, scene, material, preview, behaviours: RefCell::default() }
    }

    /// Returns the spec of a behaviour, by its qualified name.
    pub fn behaviour(&self, name: &Text) -> Spec {
        let read = || {
            let properties = self.preview.read_properties(&Name::qualify(name, ""), |schema| {
                InputKind::Properties(schema.properties.iter().map(Spec::of_property).collect())
            });
            Spec::plain(name, properties.unwrap_or(InputKind::Unknown))
        };
        self.behaviours.borrow_mut().entry(name.clone()).or_insert_with(read).clone()
    }

    pub fn part(&self, spec: &Spec, key: &Text) -> Spec {
        if matches!(spec.input, InputKind::Behaviours) { self.behaviour(key) } else { spec.part(key) }
    }

    pub fn at(&self, spec: &Spec, path: &[Text]) -> Spec {
        path.iter().fold(spec.clone(), |spec, key| self.part(&spec, key))
    }

    /// Returns a value with its names written as they would be in a file of the pack `scope`.
    pub fn respelled(&self, spec: &Spec, node: &Node, scope: &str) -> Node {
        match (&spec.fitting(Some(&node.value)).input, &node.value) {
            (InputKind::Name(kind), Value::String(name)) if *kind != OBJECT => {
                node.with(values::text(short(node.origin.qualify(name).text(), scope)))
            }
            (InputKind::Vector | InputKind::Color, _) => node.clone(),
            (_, Value::List(_) | Value::Table(_)) => {
                let respell =
                    |(key, part): (Text, Node)| (key.clone(), self.respelled(&self.part(spec, &key), &part, scope));
                values::rebuilt(node, values::parts(node).into_iter().map(respell))
            }
            _ => node.clone(),
        }
    }

    /// Visits each name of an object in a value or in its properties' defaults, with its path.
    pub fn each_reference(
        &self,
        spec: &Spec,
        node: &Node,
        path: &mut KeyPath,
        visit: &mut impl FnMut(&KeyPath, &Text),
    ) {
        match (&spec.input, &node.value) {
            (InputKind::Vector | InputKind::Color | InputKind::Unknown, _) => {}
            (_, Value::String(name)) if matches!(spec.fitting(Some(&node.value)).input, InputKind::Name(OBJECT)) => {
                visit(path, name)
            }
            (_, Value::List(_) | Value::Table(_)) => {
                let may_name = |part: &&Spec| {
                    matches!(spec.input, InputKind::Properties(_))
                        && matches!(part.input, InputKind::Name(OBJECT) | InputKind::List(_) | InputKind::Map(_))
                        && node.get(&part.name).is_none()
                };
                let defaults = spec.parts().iter().filter(may_name);
                let defaults =
                    defaults.filter_map(|part| Some((part.name.clone(), values::node(part.default.clone()?))));
                for (key, part) in values::parts(node).into_iter().chain(defaults) {
                    path.push(key.clone());
                    self.each_reference(&self.part(spec, &key), &part, path, visit);
                    path.pop();
                }
            }
            _ => {}
        }
    }
}

/// Returns a qualified name as a file of `scope` would write it.
pub fn short<'a>(name: &'a str, scope: &str) -> &'a str {
    name.split_once(':').filter(|(pack, _)| *pack == scope || pack.is_empty()).map_or(name, |(_, bare)| bare)
}
