//! A model as the description of an object's children, and as a shape to collide with.

use glam::Vec3;
use orrery_sim::mesh::{MAX_INDICES, Topology};
use orrery_sim::physics::CollisionShape;
use orrery_sim::{Light, LightKind, Transform, rotation};

use super::{Model, ModelNode};
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

/// How many collision shapes of one model are kept, so that its copies share them.
const SHAPES_KEPT: usize = 8;

fn table<K: Into<Text>>(origin: &Node, entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key.into(), origin.with(value))).collect())
}

impl Model {
    /// Returns the model's nodes as a table of `children`, which counts as written at the key that named it.
    pub fn describe(&self, key: &Node, placement: &Transform) -> Node {
        let roots = self.layout.nodes.iter().enumerate().filter(|(_, node)| node.parent.is_none());
        let describe = |(index, _): (usize, _)| {
            let at = self.nodes[index].at;
            self.describe_node(key, index, if *placement == Transform::IDENTITY { at } else { placement.of_child(&at) })
        };
        key.with(table(key, roots.map(describe)))
    }

    fn describe_node(&self, key: &Node, index: usize, at: Transform) -> (Text, Value) {
        let ModelNode { is_visible, surface, light, children, .. } = &self.nodes[index];
        let children = children.iter().map(|&child| self.describe_node(key, child, self.nodes[child].at));
        let mut entries = vec![
            ("translation", Value::Vector(at.translation)),
            ("rotation", Value::Vector(rotation::to_euler(at.rotation).as_vec3())),
            ("scale", Value::Vector(at.scale)),
            ("children", table(key, children)),
        ];
        entries.extend((!is_visible).then_some(("visible", Value::Boolean(false))));
        entries.extend(light.map(|light| ("light", describe_light(key, light))));
        entries.extend(surface.as_ref().map(|surface| {
            let material = surface.material.clone().map(|name| ("material", Value::String(name)));
            ("shape", table(key, [("mesh", Value::Mesh(surface.mesh.clone()))].into_iter().chain(material)))
        }));
        (self.layout.nodes[index].name.clone(), table(key, entries))
    }

    /// Returns the hull or the surface of all the model's triangles, in its rest pose.
    pub fn collision_shape(&self, placement: &Transform, is_hull: bool) -> Result<CollisionShape> {
        let mut kept = self.collision_shapes.borrow_mut();
        if let Some((_, shape)) = kept.iter().find(|(at, shape)| at == placement && shape.is_convex() == is_hull) {
            return Ok(shape.clone());
        }
        let (points, triangles) = self.triangles(placement)?;
        let shape = if is_hull { CollisionShape::hull(points) } else { CollisionShape::triangles(points, &triangles) }?;
        kept.truncate(SHAPES_KEPT - 1);
        kept.insert(0, (*placement, shape.clone()));
        Ok(shape)
    }

    fn triangles(&self, placement: &Transform) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for (node, layout) in self.nodes.iter().zip(&self.layout.nodes) {
            let Some(surface) = &node.surface else { continue };
            if surface.mesh.model_data.as_ref().is_some_and(|data| data.topology != Topology::Triangles) {
                continue;
            }
            let matrix = if layout.skin.is_some() { placement.matrix() } else { placement.matrix() * node.global };
            let first = points.len() as u32;
            triangles.extend(surface.mesh.geometry.triangles().iter().map(|corners| corners.map(|it| first + it)));
            points.extend(surface.rest_points.iter().map(|&point| matrix.transform_point3(point)));
            if points.len().max(3 * triangles.len()) > MAX_INDICES
                || !points[first as usize..].iter().all(|it| it.is_finite())
            {
                let error =
                    Diagnostic::error("the model is too large to collide with: it may have 2,097,152 triangles");
                return Err(error.help("export a simpler model for the collider"));
            }
        }
        Ok((points, triangles))
    }
}

fn describe_light(key: &Node, light: Light) -> Value {
    let (number, text) = (|number: f32| Value::Number(number.into()), |text: &str| Value::String(text.into()));
    let mut entries = vec![("color", Value::Vector(light.color)), ("intensity", number(light.intensity))];
    let fading = [("range", number(light.range)), ("falloff", text("inverseSquare"))];
    match light.kind {
        LightKind::Point => entries.extend(fading),
        LightKind::Spot { inner, outer } => {
            entries.extend(fading);
            entries.extend([("type", text("spot")), ("innerAngle", number(inner)), ("angle", number(outer))]);
        }
        LightKind::Directional => entries.push(("type", text("directional"))),
    }
    table(key, entries)
}

/// Returns the `children` that stand for a missing or broken model: a magenta cube.
pub(crate) fn placeholder(key: &Node) -> Node {
    let shape = table(key, [("mesh", Value::String("cube".into()))]);
    let cube = table(key, [("shape", shape), ("tint", Value::Vector(Vec3::new(1.0, 0.0, 1.0)))]);
    key.with(table(key, [("missing", cube)]))
}
