//! The keys that physics reads: `sensor`, `collider`, `body`, `attractor` and `gravityScale`.

use std::cell::RefCell;

use glam::Vec3;
use orrery_sim::physics::{Attractor, Body, Collider, CollisionShape, Layers, Sensor};
use orrery_sim::{Mesh, Object, Transform, World};

use super::looks;
use crate::assets::AssetKind;
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::tree::Value;
use crate::diagnostic::Result;
use crate::diagnostic::name::Name;
use crate::library::Content;

/// A table of a shape has just one of these.
const FORM_KEYS: [&str; 5] = ["sphere", "box", "capsule", "hull", "mesh"];
/// The masses that a body may have, in kg. Outside these, the solver loses friction to rounding.
const MASSES: std::ops::RangeInclusive<f64> = 1e-6..=1e9;
const DEFAULT_FRICTION: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyKey {
    pub body: Body,
    /// The velocity that the body starts with, in m/s. Its spin is in degrees a second about each global axis.
    velocity: Option<Vec3>,
    spin: Option<Vec3>,
}

#[derive(Debug, Default)]
pub struct PhysicsKeys {
    sensor: Option<Sensor>,
    collider: Option<Collider>,
    body: Option<BodyKey>,
    attractor: Option<Attractor>,
    gravity_scale: Option<f32>,
}

impl PhysicsKeys {
    pub(crate) fn read(shapes: &ShapeReader, keys: Field) -> Result<Self> {
        let read = Self {
            sensor: keys.read("sensor", |field| sensor(shapes, field))?,
            collider: keys.read("collider", |field| collider(shapes, field))?,
            body: keys.read("body", BodyKey::read)?,
            attractor: keys.read("attractor", attractor)?,
            gravity_scale: keys.read("gravityScale", Field::number)?.map(|scale| scale as f32),
        };
        match keys.get("collider").and_then(|collider| collider.get("mesh")) {
            Some(mesh) if read.body.is_some() => Err(mesh.node.origin.blame(orrery_sim::WorldError::HollowBody)),
            _ => Ok(read),
        }
    }

    /// Applies those that differ from `before`.
    pub(crate) fn apply(&self, before: Option<&Self>, world: &mut World, object: Object) -> orrery_sim::Result<()> {
        let none = Self::default();
        let before = before.unwrap_or(&none);
        if before.sensor != self.sensor {
            world.physics.set_sensor(&mut world.objects, object, self.sensor.clone());
        }
        // The body goes before a mesh comes, and comes after one has gone.
        if before.body.is_some() && self.body.is_none() {
            world.physics.set_body(&mut world.objects, object, None)?;
        }
        if before.collider != self.collider {
            world.physics.set_collider(&mut world.objects, object, self.collider.clone())?;
        }
        if let Some(body) = self.body.filter(|_| before.body != self.body) {
            body.apply(before.body.as_ref(), world, object)?;
        }
        if before.attractor != self.attractor {
            world.physics.set_attractor(&mut world.objects, object, self.attractor);
        }
        if before.gravity_scale != self.gravity_scale {
            world.objects.set_gravity_scale(object, self.gravity_scale.unwrap_or(1.0));
        }
        Ok(())
    }
}

impl BodyKey {
    pub fn read(field: Field) -> Result<Self> {
        let keys = field.keys(keys::BODY)?;
        let mass =
            keys.read("mass", |mass| mass.number_that("above 0, from 1e-6 to 1e9", |mass| MASSES.contains(&mass)))?;
        let body = Body {
            mass: mass.unwrap_or(1.0) as f32,
            drag: keys.read("drag", Field::non_negative)?.unwrap_or(0.0) as f32,
            spin_drag: keys.read("spinDrag", Field::non_negative)?.unwrap_or(0.0) as f32,
            turns: keys.read("turns", Field::boolean)?.unwrap_or(true),
        };
        Ok(Self { body, velocity: keys.read("velocity", Field::vector)?, spin: keys.read("spin", Field::vector)? })
    }

    /// Gives an object this body. The velocity and the spin are set only if they are given, and differ from those of
    /// `before`.
    pub fn apply(&self, before: Option<&Self>, world: &mut World, object: Object) -> orrery_sim::Result<()> {
        world.physics.set_body(&mut world.objects, object, Some(self.body))?;
        if let Some(velocity) = self.velocity.filter(|_| before.is_none_or(|before| before.velocity != self.velocity)) {
            world.physics.set_linear_velocity(&mut world.objects, object, velocity)?;
        }
        if let Some(spin) = self.spin.filter(|_| before.is_none_or(|before| before.spin != self.spin)) {
            world.physics.set_angular_velocity(&mut world.objects, object, spin.map(f32::to_radians))?;
        }
        Ok(())
    }
}

/// Reads the shapes of one object's sensor and collider, which may be made of models.
pub struct ShapeReader<'a> {
    content: &'a Content,
    /// How the object's own model is placed within it. A shape from a model is placed likewise, so that the two agree.
    placement: Transform,
    models: RefCell<Vec<Name>>,
}

impl<'a> ShapeReader<'a> {
    pub fn new(content: &'a Content, placement: Transform) -> Self {
        Self { content, placement, models: RefCell::default() }
    }

    /// Returns the names of the models that shapes were read from.
    pub(crate) fn into_models(self) -> Vec<Name> {
        self.models.into_inner()
    }

    /// Reads a `hull` or a `mesh` that is a mesh, or the name of one or of a model.
    fn of_mesh(&self, field: Field) -> Result<CollisionShape> {
        let is_hull = field.key == "hull";
        let of_mesh =
            |mesh| Ok(if is_hull { CollisionShape::hull_of(&mesh) } else { CollisionShape::surface_of(&mesh) }?);
        let is_model = |name: &Name| {
            Mesh::built_in(name.bare()).is_none()
                && (name.bare().contains('.') || self.content.find_asset(name, AssetKind::Model).1.is_ok())
        };
        if !field.name().is_ok_and(|name| is_model(&name)) {
            return of_mesh(looks::mesh(field)?);
        }
        let name = self.content.asset_named_by(field, AssetKind::Model)?;
        self.models.borrow_mut().push(Name::qualify(&name, ""));
        // A missing or broken model is drawn as a cube.
        self.content
            .model(&name)
            .map_or(Ok(CollisionShape::Box(Vec3::ONE)), |it| it.collision_shape(&self.placement, is_hull))
    }
}

pub fn sensor(shapes: &ShapeReader, field: Field) -> Result<Sensor> {
    let keys = field.keys(keys::SENSOR)?;
    Ok(Sensor {
        shape: collision_shape(shapes, keys)?,
        layers: layers(keys)?,
        swept: keys.read("swept", Field::boolean)?.unwrap_or(false),
    })
}

pub fn collider(shapes: &ShapeReader, field: Field) -> Result<Collider> {
    let keys = field.keys(keys::COLLIDER)?;
    let bounce = keys.read("bounce", Field::fraction)?;
    let friction = keys.read("friction", Field::non_negative)?.unwrap_or(DEFAULT_FRICTION);
    let separate = keys.read("separate", Field::boolean)?.unwrap_or(false);
    Ok(Collider {
        shape: collision_shape(shapes, keys)?,
        layers: layers(keys)?,
        friction: friction as f32,
        bounce: bounce.unwrap_or(0.0),
        separate,
    })
}

pub fn attractor(field: Field) -> Result<Attractor> {
    let keys = field.keys(keys::ATTRACTOR)?;
    let strength = keys.require("strength", "9.8")?.number()? as f32;
    Ok(Attractor { strength, range: keys.read("range", Field::positive)?.map_or(f32::INFINITY, |range| range as f32) })
}

pub fn layers(keys: Field) -> Result<Layers> {
    let default = Layers::default();
    Ok(Layers {
        layer: keys.read("layer", Field::string)?.map_or(default.layer, Clone::clone),
        ignores: keys.read("ignores", Field::strings)?.map_or(default.ignores, Into::into),
    })
}

/// Reads the one shape in a table.
pub fn collision_shape(shapes: &ShapeReader, keys: Field) -> Result<CollisionShape> {
    let mut given = FORM_KEYS.iter().filter_map(|key| keys.get(key));
    let Some(field) = given.next() else {
        let error = keys.error(format!("`{}` needs a shape", keys.key));
        return Err(error.help("add sphere = 0.5, box = [1, 1, 1] or capsule = [0.4, 1.8]"));
    };
    if let Some(second) = given.next() {
        let error =
            second.error(format!("`{}` takes one shape, not both `{}` and `{}`", keys.key, field.key, second.key));
        return Err(error.help("take one out; to drop an inherited one, name it in remove = [...]"));
    }
    let blame = |error| field.node.origin.blame(error);
    let is_mesh = matches!(field.node.value, Value::String(_) | Value::Mesh(_));
    match field.key {
        "sphere" => Ok(CollisionShape::Sphere(field.positive()? as f32)),
        "box" => match field.vector()? {
            size if size.min_element() > 0.0 => Ok(CollisionShape::Box(size)),
            _ => Err(field.error("each side of a `box` must be above 0").help("write box = [width, height, depth]")),
        },
        "capsule" => capsule(field),
        _ if is_mesh => shapes.of_mesh(field).map_err(|error| field.node.origin.blame(error)),
        "hull" => CollisionShape::hull(points(field)?).map_err(blame),
        _ => {
            let (vertices, triangles) = triangles_in(field.keys(keys::TRIANGLES)?)?;
            CollisionShape::triangles(vertices, &triangles).map_err(blame)
        }
    }
}

fn capsule(field: Field) -> Result<CollisionShape> {
    let wanted = "two numbers, [radius, whole height]";
    let sizes: Vec<_> = field.list().map_err(|_| field.wrong(wanted))?.map(Field::positive).collect::<Result<_>>()?;
    match sizes[..] {
        [radius, height] if height >= 2.0 * radius => {
            Ok(CollisionShape::Capsule { radius: radius as f32, height: height as f32 })
        }
        [_, _] => Err(field
            .error("a `capsule` must be at least twice as high as its radius")
            .help("write capsule = [radius, whole height]")),
        _ => Err(field.wrong(wanted)),
    }
}

type Triangles = (Vec<Vec3>, Vec<[u32; 3]>);

fn points(field: Field) -> Result<Vec<Vec3>> {
    field.list().map_err(|_| field.wrong("a mesh's name or a list of points"))?.map(Field::vector).collect()
}

/// Reads a table's `vertices` and `triangles`.
pub fn triangles_in(keys: Field) -> Result<Triangles> {
    let vertices = points(keys.require("vertices", "[[0, 0, 0], [1, 0, 0], [0, 0, 1]]")?)?;
    let triangle = |field: Field| {
        let corners = field.vector()?.to_array();
        match corners.iter().find(|corner| corner.fract() != 0.0 || !(1.0..=vertices.len() as f32).contains(corner)) {
            Some(corner) => {
                let error = field.error(format!("a triangle names vertex {corner}, and there are {}", vertices.len()));
                Err(error.help("vertices count from 1"))
            }
            None => Ok(corners.map(|corner| corner as u32 - 1)),
        }
    };
    let triangles = keys.require("triangles", "[[1, 2, 3]]")?.list()?.map(triangle).collect::<Result<_>>()?;
    Ok((vertices, triangles))
}
