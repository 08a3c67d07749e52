//! The key `joints`.

use glam::Vec3;
use orrery_sim::physics::{Joint, JointKind, Motor};
use orrery_sim::{MAX_MAGNITUDE, Object, World};

use super::references::find_object;
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::{Node, Origin, Value};
use crate::diagnostic::Result;
use crate::diagnostic::name::Text;

const SPRING: JointKind = JointKind::Spring { stiffness: 100.0, damping: 1.0 };
const KINDS: [(&str, JointKind); 6] = [
    ("fixed", JointKind::Fixed),
    ("hinge", JointKind::Hinge),
    ("slider", JointKind::Slider),
    ("ball", JointKind::Ball),
    ("rope", JointKind::Rope),
    ("spring", SPRING),
];
/// The keys that only some types take, each with those types.
const SPECIAL_KEYS: [(&str, &[&str]); 7] = [
    ("axis", &["hinge", "slider"]),
    ("limits", &["hinge", "slider"]),
    ("motor", &["hinge", "slider"]),
    ("toAt", &["rope", "spring"]),
    ("length", &["rope", "spring"]),
    ("stiffness", &["spring"]),
    ("damping", &["spring"]),
];

#[derive(Clone, Debug)]
pub struct JointKey {
    pub name: Text,
    /// An object or a reference. It takes the place of the joint's own `to`.
    pub to: Option<Node>,
    joint: Joint,
    origin: Origin,
}

impl PartialEq for JointKey {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.to, self.joint) == (&other.name, &other.to, other.joint)
    }
}

impl JointKey {
    pub fn read(field: Field) -> Result<Self> {
        let keys = field.keys(keys::JOINT)?;
        let kind_field = keys.require("type", "\"hinge\"")?;
        let (kind, kind_name) = (kind_field.choice(&KINDS)?, &**kind_field.string()?);
        for (key, kinds) in SPECIAL_KEYS.iter().filter(|(_, kinds)| !kinds.contains(&kind_name)) {
            if let Some(spare) = keys.get(key) {
                let error = spare.error(format!("a {kind_name} joint takes no `{key}`"));
                return Err(error.help(format!("take it out, or make the joint a {}", kinds.join(" or a "))));
            }
        }
        let kind = match kind {
            JointKind::Spring { stiffness, damping } => JointKind::Spring {
                stiffness: keys.number_or("stiffness", Field::positive, stiffness)?,
                damping: keys.number_or("damping", Field::non_negative, damping)?,
            },
            other => other,
        };
        let joint = Joint {
            kind,
            to: None,
            at: keys.read("at", Field::vector)?.unwrap_or_default(),
            axis: keys.read("axis", Field::direction)?.unwrap_or(Vec3::Y),
            to_at: keys.read("toAt", Field::vector)?,
            length: keys.read("length", Field::non_negative)?.map(|length| length as f32),
            limits: keys.read("limits", |field| limits(field, kind))?,
            motor: keys.read("motor", motor)?,
            breaks_at: keys.number_or("breaksAt", Field::positive, f32::INFINITY)?,
            collides: keys.read("collides", Field::boolean)?.unwrap_or(matches!(kind_name, "rope" | "spring")),
        };
        let to = keys.read("to", |to| match &to.node.value {
            Value::String(name) => Ok(to.node.with(Value::Reference(name.clone()))),
            Value::Object(_) => Ok(to.node.clone()),
            _ => Err(to.wrong("an object, or the name of one")),
        })?;
        Ok(Self { name: field.key.into(), to, joint, origin: field.node.origin.clone() })
    }

    /// Gives an object this joint. `root` is as in [`find_object`].
    pub fn apply(&self, world: &mut World, object: Object, root: Object) -> Result<()> {
        let to = self.to.as_ref().map(|node| find_object(world, node, object, root)).transpose()?;
        if to.is_some_and(|to| !world.objects.is_alive(to)) {
            return Err(self.origin.error("`to` was destroyed").help("check object.isAlive first"));
        }
        let joined = world.physics.set_joint(&mut world.objects, object, &self.name, Some(Joint { to, ..self.joint }));
        joined.map_err(|error| self.origin.blame(error))
    }
}

fn limits(field: Field, kind: JointKind) -> Result<[f32; 2]> {
    let wanted = "two numbers, [least, most]";
    let numbers: Vec<_> = field.list().map_err(|_| field.wrong(wanted))?.map(Field::number).collect::<Result<_>>()?;
    match numbers[..] {
        [least, most] if least > most => {
            Err(field.error("the `limits` are the wrong way round").help(format!("write limits = [{most}, {least}]")))
        }
        [least, most] if kind == JointKind::Hinge && (least < -180.0 || most > 180.0) => Err(field
            .error("a hinge's `limits` must be from -180 to 180")
            .help("with no `limits` it turns all the way round")),
        [least, most] => Ok([least as f32, most as f32]),
        _ => Err(field.wrong(wanted)),
    }
}

fn motor(field: Field) -> Result<Motor> {
    let keys = field.keys(keys::MOTOR)?;
    let speed = keys.require("speed", "90")?.number()? as f32;
    Ok(Motor { speed, force: keys.number_or("force", Field::non_negative, MAX_MAGNITUDE)? })
}
