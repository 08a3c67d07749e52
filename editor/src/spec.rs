//! What a key may hold, in one form for the runtime's keys and for behaviours' properties.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use orrery_api::preview::Preview;
use orrery_content::keys::{self, Key, ValueType};
use orrery_content::{Field, FileKind, Name, Node, Property, PropertyType, Text, Value};
use rustc_hash::FxHashMap;

use crate::values::{self, Path, index_of};

/// The kind of [`Input::Name`] that is looked up in the scene, not in a pack.
pub const OBJECT: &str = "object";
pub const BEHAVIOURS: &str = "behaviours";

#[derive(Clone)]
pub enum Input {
    Number,
    Boolean,
    Text,
    Vector,
    Color,
    Choice(&'static [&'static str]),
    /// Of such a thing: "prefab", "texture", "object".
    Name(&'static str),
    List(Rc<Spec>),
    /// A table whose keys are the designer's.
    Map(Rc<Spec>),
    Table(Rc<[Spec]>),
    /// A behaviour's table.
    Properties(Rc<[Spec]>),
    Either(Rc<[Spec]>),
    Behaviours,
    /// Nothing declares it.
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
    pub input: Input,
}

impl Spec {
    fn plain(name: &str, input: Input) -> Self {
        let (doc, unit, meaning, default) = Default::default();
        Self { name: name.into(), doc, unit, meaning, range: f64::NEG_INFINITY..=f64::INFINITY, default, input }
    }

    /// Without the keys that hold other objects, which are no values.
    fn of_keys(keys: &[Key]) -> Self {
        let keys = keys.iter().filter(|key| !["objects", "children", "prefab", "name", "remove"].contains(&key.name));
        Self::plain("", Input::Table(keys.map(|key| Self::of_form(key, key.form)).collect()))
    }

    fn of_form(key: &Key, form: ValueType) -> Self {
        let inner = |form: &ValueType| Self::of_form(key, *form);
        let (input, default) = match form {
            _ if key.name == BEHAVIOURS => (Input::Behaviours, None),
            ValueType::Number(number) => (Input::Number, Some(Value::Number(number))),
            ValueType::Boolean(boolean) => (Input::Boolean, Some(Value::Boolean(boolean))),
            ValueType::Text => (Input::Text, Some(values::text(""))),
            ValueType::Vector(vector) => (Input::Vector, Some(values::vector(vector.into()))),
            ValueType::Color(color) => (Input::Color, Some(values::color(color.into()))),
            ValueType::Choice(choices) => (Input::Choice(choices), Some(values::text(choices[0]))),
            ValueType::Name("mesh") => {
                (Input::Choice(&orrery_sim::mesh::NAMES), Some(values::text(orrery_sim::mesh::NAMES[0])))
            }
            ValueType::Name(kind) => (Input::Name(kind), None),
            ValueType::List(item) => (Input::List(inner(item).into()), Some(values::list([]))),
            ValueType::Map(item) => (Input::Map(inner(item).into()), None),
            ValueType::Table(keys) => (Self::of_keys(keys).input, None),
            ValueType::Either(forms) => {
                (Input::Either(forms.iter().map(inner).collect()), forms.iter().find_map(|form| inner(form).default))
            }
            ValueType::Object | ValueType::Any => (Input::Unknown, None),
        };
        Self { doc: key.doc.into(), default, ..Self::plain(key.name, input) }
    }

    fn of_property(property: &Property) -> Self {
        let mut parts = property.parts.properties.iter().map(Self::of_property);
        let mut item = || Rc::new(parts.next().unwrap_or_else(|| Self::plain("", Input::Unknown)));
        let input = match property.kind {
            PropertyType::Number => Input::Number,
            PropertyType::Boolean => Input::Boolean,
            PropertyType::String => Input::Text,
            PropertyType::Vector => Input::Vector,
            PropertyType::Color => Input::Color,
            PropertyType::Object => Input::Name(OBJECT),
            PropertyType::File(FileKind::Prefab) => Input::Name("prefab"),
            PropertyType::File(FileKind::Material) => Input::Name("material"),
            PropertyType::File(_) => Input::Name("scene"),
            PropertyType::Sound => Input::Name("sound"),
            PropertyType::Action => Input::Name("action"),
            PropertyType::List => Input::List(item()),
            PropertyType::Map => Input::Map(item()),
            PropertyType::Record => Input::Properties(parts.collect()),
        };
        let Property { name, doc, unit, meaning, min, max, default, .. } = property;
        let (name, doc, unit, meaning) = (name.clone(), doc.clone(), unit.clone(), meaning.clone());
        let spec = Self { name, doc, unit, meaning, range: *min..=*max, default: None, input };
        Self { default: default.as_ref().map(|default| spec.as_written(default).value), ..spec }
    }

    /// A script's value as a file would give it.
    fn as_written(&self, node: &Node) -> Node {
        match (&node.value, &self.input) {
            (Value::Vector(color), Input::Color) => node.with(values::color(*color)),
            (Value::Vector(vector), _) => node.with(values::vector(*vector)),
            (Value::Reference(name), _) => node.with(Value::String(name.clone())),
            (Value::List(_) | Value::Table(_), _) => {
                let parts = values::parts(node).into_iter();
                values::rebuilt(node, parts.map(|(key, part)| (key.clone(), self.part(&key).as_written(&part))))
            }
            _ => node.clone(),
        }
    }

    /// Of its forms, the one that a value is in.
    pub fn fitting(&self, value: Option<&Value>) -> &Self {
        let Input::Either(forms) = &self.input else { return self };
        value.and_then(|value| forms.iter().find(|form| form.fits(value))).unwrap_or(&forms[0])
    }

    pub fn fits(&self, value: &Value) -> bool {
        let node = values::node(value.clone());
        match (&self.input, value) {
            (Input::Vector, _) => Field::new("", &node).vector().is_ok(),
            (Input::Color, _) => Field::new("", &node).color().is_ok(),
            (Input::Either(forms), _) => forms.iter().any(|form| form.fits(value)),
            (Input::Number, Value::Number(_))
            | (Input::Boolean, Value::Boolean(_))
            | (Input::Text | Input::Choice(_) | Input::Name(_), Value::String(_))
            | (Input::List(_), Value::List(_))
            | (Input::Map(_) | Input::Table(_) | Input::Properties(_) | Input::Behaviours, Value::Table(_)) => true,
            _ => false,
        }
    }

    /// The keys that it declares.
    pub fn parts(&self) -> &[Self] {
        if let Input::Table(parts) | Input::Properties(parts) = &self.input { parts } else { &[] }
    }

    /// Of a key or an item within it. [`Specs::part`] knows behaviours too.
    pub fn part(&self, key: &Text) -> Self {
        match &self.input {
            Input::List(item) | Input::Map(item) => Self { name: key.clone(), ..(**item).clone() },
            Input::Either(forms) => {
                let holds = |form: &&Self| matches!(form.input, Input::List(_)) == index_of(key).is_some();
                let mut parts = forms.iter().filter(holds).map(|form| form.part(key));
                parts
                    .find(|part| !matches!(part.input, Input::Unknown))
                    .unwrap_or_else(|| Self::plain(key, Input::Unknown))
            }
            _ => {
                let found = self.parts().iter().find(|part| part.name == *key);
                found.cloned().unwrap_or_else(|| Self::plain(key, Input::Unknown))
            }
        }
    }

    pub fn has_type_of(&self, other: &Self) -> bool {
        match (&self.input, &other.input) {
            (Input::Name(one), Input::Name(other)) => one == other,
            (Input::List(one), Input::List(other)) | (Input::Map(one), Input::Map(other)) => one.has_type_of(other),
            (Input::Properties(one), Input::Properties(other)) => {
                one.len() == other.len() && one.iter().zip(&**other).all(|(a, b)| a.name == b.name && a.has_type_of(b))
            }
            (one, other) => std::mem::discriminant(one) == std::mem::discriminant(other),
        }
    }
}

/// Those of each kind of file, and of the behaviours of one preview.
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

    /// By its qualified name.
    pub fn behaviour(&self, name: &Text) -> Spec {
        let read = || {
            let properties = self.preview.read_properties(&Name::qualify(name, ""), |schema| {
                Input::Properties(schema.properties.iter().map(Spec::of_property).collect())
            });
            Spec::plain(name, properties.unwrap_or(Input::Unknown))
        };
        self.behaviours.borrow_mut().entry(name.clone()).or_insert_with(read).clone()
    }

    pub fn part(&self, spec: &Spec, key: &Text) -> Spec {
        if matches!(spec.input, Input::Behaviours) { self.behaviour(key) } else { spec.part(key) }
    }

    pub fn at(&self, spec: &Spec, path: &[Text]) -> Spec {
        path.iter().fold(spec.clone(), |spec, key| self.part(&spec, key))
    }

    /// With the names in it as a file whose bare names mean `scope` would write them.
    pub fn respelled(&self, spec: &Spec, node: &Node, scope: &str) -> Node {
        match (&spec.fitting(Some(&node.value)).input, &node.value) {
            (Input::Name(kind), Value::String(name)) if *kind != OBJECT => {
                node.with(values::text(short(node.origin.qualify(name).text(), scope)))
            }
            (Input::Vector | Input::Color, _) => node.clone(),
            (_, Value::List(_) | Value::Table(_)) => {
                let respell =
                    |(key, part): (Text, Node)| (key.clone(), self.respelled(&self.part(spec, &key), &part, scope));
                values::rebuilt(node, values::parts(node).into_iter().map(respell))
            }
            _ => node.clone(),
        }
    }

    /// Visits each name of an object in a value or in its properties' defaults, with its path.
    pub fn each_reference(&self, spec: &Spec, node: &Node, path: &mut Path, visit: &mut impl FnMut(&Path, &Text)) {
        match (&spec.input, &node.value) {
            (Input::Vector | Input::Color | Input::Unknown, _) => {}
            (_, Value::String(name)) if matches!(spec.fitting(Some(&node.value)).input, Input::Name(OBJECT)) => {
                visit(path, name)
            }
            (_, Value::List(_) | Value::Table(_)) => {
                let may_name = |part: &&Spec| {
                    matches!(spec.input, Input::Properties(_))
                        && matches!(part.input, Input::Name(OBJECT) | Input::List(_) | Input::Map(_))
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

/// A qualified name as a file of `scope` would write it.
pub fn short<'a>(name: &'a str, scope: &str) -> &'a str {
    name.split_once(':').filter(|(pack, _)| *pack == scope || pack.is_empty()).map_or(name, |(_, bare)| bare)
}
