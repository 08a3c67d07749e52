//! An object's description, merged and converted.

use std::rc::Rc;

use glam::Vec3;
use orrery_sim::Transform;
use orrery_sim::orbit::{Orbit, OrbitPath, OrbitPlane};
use orrery_sim::snapshot::sharing;
use serde::{Deserialize, Serialize};

use super::joints::JointKey;
use super::looks::LookKeys;
use super::physics::{PhysicsKeys, ShapeReader};
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::{Node, Origin, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::{Name, Text};
use crate::library::Content;

/// The speed of an orbit that gives none, in degrees a second.
const DEFAULT_ORBIT_SPEED: f64 = 10.0;
/// The most joints that a description may give one object.
const MAX_JOINTS: usize = 256;

#[derive(Debug)]
pub struct Blueprint {
    pub origin: Origin,
    /// The merged keys that the blueprint was read from, without `prefab` and `children`.
    pub keys: Node,
    /// The prefabs that it starts from, nearest first, and then the models that it uses.
    pub prefabs: Vec<Name>,
    /// The name of an object that is not named by a key: its `name`, or else its prefab's.
    pub name: Option<Text>,
    pub transform: Transform,
    pub visible: bool,
    pub tags: Vec<Text>,
    pub looks: LookKeys,
    pub orbit: Option<OrbitKey>,
    /// The centre, as in [`OrbitKey`], and the radius.
    pub sphere_lock: Option<(Node, f64)>,
    pub physics: PhysicsKeys,
    pub joints: Vec<JointKey>,
    pub behaviours: Vec<Attachment>,
    pub children: Vec<NamedBlueprint>,
}

/// An object of a scene, or a child.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NamedBlueprint {
    pub name: Text,
    /// The place where the object is first described.
    pub origin: Origin,
    #[serde(with = "sharing")]
    pub blueprint: Rc<Blueprint>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub behaviour: Name,
    /// The table of properties as written: only the behaviour knows their types.
    pub given: Node,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OrbitKey {
    /// A vector, an object or a reference.
    pub center: Node,
    pub orbit: Orbit,
}

impl Blueprint {
    pub(crate) fn read(
        content: &Content,
        keys: Field,
        mut prefabs: Vec<Name>,
        children: Vec<NamedBlueprint>,
    ) -> Result<Self> {
        let attachment =
            |entry: Field| Attachment { behaviour: Name::qualify(entry.key, ""), given: entry.node.clone() };
        let looks = LookKeys::read(content, keys)?;
        let shapes = ShapeReader::new(content, keys.read("model", Field::transform)?.unwrap_or_default());
        let physics = PhysicsKeys::read(&shapes, keys)?;
        prefabs.extend(looks.animation_files.iter().cloned().chain(shapes.into_models()));
        Ok(Self {
            origin: keys.node.origin.clone(),
            keys: keys.node.clone(),
            name: keys.read("name", Field::string)?.cloned().or_else(|| {
                prefabs.first().filter(|name| !name.bare().starts_with("assets/")).map(|name| name.bare().into())
            }),
            prefabs,
            transform: keys.transform()?,
            visible: keys.read("visible", Field::boolean)?.unwrap_or(true),
            tags: keys.read("tags", Field::strings)?.unwrap_or_default(),
            looks,
            orbit: keys.read("orbit", OrbitKey::read)?,
            sphere_lock: keys.read("sphereLock", sphere_lock)?,
            physics,
            joints: keys
                .read("joints", |table| table.at_most(MAX_JOINTS, "joints")?.map(JointKey::read).collect())?
                .unwrap_or_default(),
            behaviours: keys
                .read("behaviours", |table| Ok(table.map()?.map(attachment).collect()))?
                .unwrap_or_default(),
            children,
        })
    }

    /// Says whether it, or any descendant, passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.blueprint.any(test))
    }

    /// Says whether two blueprints were read from the same keys, at every depth.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.keys == other.keys && NamedBlueprint::are_same(&self.children, &other.children)
    }

    /// Returns the object's own name and its descendants'.
    pub fn names(&self) -> Vec<Text> {
        self.children.iter().flat_map(NamedBlueprint::names).chain(self.name.clone()).collect()
    }

    /// Visits it and its descendants, parents first.
    pub fn try_each(&self, visit: &mut impl FnMut(&Self) -> Result<()>) -> Result<()> {
        visit(self)?;
        self.children.iter().try_for_each(|child| child.blueprint.try_each(visit))
    }
}

impl NamedBlueprint {
    /// Says whether two lists have the same names, read from the same keys.
    pub fn are_same(these: &[Self], those: &[Self]) -> bool {
        let is_same = |(a, b): (&Self, &Self)| a.name == b.name && a.blueprint.is_same_as(&b.blueprint);
        these.len() == those.len() && these.iter().zip(those).all(is_same)
    }

    /// Returns the object's own name and its descendants'.
    pub fn names(&self) -> Vec<Text> {
        self.blueprint.children.iter().flat_map(Self::names).chain([self.name.clone()]).collect()
    }
}

impl OrbitKey {
    pub fn read(field: Field) -> Result<Self> {
        let keys = field.keys(keys::ORBIT)?;
        for (one, other) in [("bank", "axis"), ("ratio", "eccentricity")] {
            if let (Some(_), Some(second)) = (keys.get(one), keys.get(other)) {
                let error = second.error(format!("an orbit takes `{one}` or `{other}`, not both"));
                return Err(error.help(format!("take one out; to drop an inherited one, write remove = [\"{one}\"]")));
            }
        }
        let plane = match keys.read("axis", Field::direction)? {
            Some(axis) => OrbitPlane::Axis(axis),
            None => OrbitPlane::Bank(keys.read("bank", Field::number)?.unwrap_or(0.0)),
        };
        let is_closed = |eccentricity| (0.0..1.0).contains(&eccentricity);
        let path = match keys.read("eccentricity", |field| field.number_that("at least 0 and under 1", is_closed))? {
            Some(eccentricity) => OrbitPath::Eccentricity(eccentricity),
            None => OrbitPath::Ratio(keys.read("ratio", Field::non_negative)?.unwrap_or(1.0)),
        };
        let speed = keys.read("speed", Field::number)?.unwrap_or(DEFAULT_ORBIT_SPEED);
        Ok(Self { center: center(keys)?, orbit: Orbit { speed, plane, path } })
    }
}

fn sphere_lock(field: Field) -> Result<(Node, f64)> {
    let keys = field.keys(keys::SPHERE_LOCK)?;
    Ok((center(keys)?, keys.require("radius", "50")?.positive()?))
}

/// Returns the `center` of a table, by default the world's origin.
fn center(keys: Field) -> Result<Node> {
    let Some(field) = keys.get("center") else { return Ok(keys.node.with(Value::Vector(Vec3::ZERO))) };
    Ok(field.node.with(match &field.node.value {
        Value::String(name) => Value::Reference(name.clone()),
        Value::Object(object) => Value::Object(*object),
        Value::List(_) | Value::Vector(_) => Value::Vector(field.vector()?),
        _ => return Err(field.wrong("an object's name or a point, [x, y, z]")),
    }))
}
