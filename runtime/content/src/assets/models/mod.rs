//! glTF models: their nodes, meshes, materials and node animations.

mod files;
mod parts;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Quat, Vec3};
use orrery_sim::animation::Clip;
use orrery_sim::{Material, Mesh, Picture, Transform, rotation};

use self::files::ModelFiles;
use super::AssetFile;
use crate::data::merge::{MAX_NESTING, REMOVE};
use crate::data::tree::{Node, Value};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

const MAX_NODES: usize = 10_000;
/// The most bytes that a model may take once it is decoded.
const MAX_BYTES: usize = 512 << 20;

#[derive(Debug)]
pub(crate) struct Model {
    roots: Vec<ModelNode>,
    pub materials: Vec<Material>,
    /// The model's pictures, by their numbers. One that lies in a file of its own is None.
    pub pictures: Vec<Option<Rc<Picture>>>,
    pub clips: Arc<[Clip]>,
    pub bytes: usize,
}

/// A mesh, and the name of its material.
type ModelSurface = (Arc<Mesh>, Option<Text>);

#[derive(Debug)]
struct ModelNode {
    name: Text,
    at: Transform,
    surface: Option<ModelSurface>,
    children: Vec<ModelNode>,
}

fn table(origin: &Node, entries: impl IntoIterator<Item = (Text, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key, origin.with(value))).collect())
}

impl Model {
    /// Returns the model as a description with `children`, which counts as written at the key that named it.
    pub fn describe(&self, key: &Node) -> Node {
        fn children(key: &Node, nodes: &[ModelNode]) -> (Text, Value) {
            let describe = |node_at: &ModelNode| {
                let Transform { translation, rotation, scale } = node_at.at;
                let place = [
                    ("translation", translation),
                    ("rotation", rotation::to_euler(rotation).as_vec3()),
                    ("scale", scale),
                ];
                let shape = node_at.surface.clone().map(|(mesh, material)| {
                    let material = material.map(|name| ("material".into(), Value::String(name)));
                    ("shape".into(), table(key, [("mesh".into(), Value::Mesh(mesh))].into_iter().chain(material)))
                });
                let entries = place.map(|(name, vector)| (name.into(), Value::Vector(vector)));
                (
                    node_at.name.clone(),
                    table(key, entries.into_iter().chain(shape).chain([children(key, &node_at.children)])),
                )
            };
            ("children".into(), table(key, nodes.iter().map(describe)))
        }
        key.with(table(key, [children(key, &self.roots)]))
    }
}

/// Describes the magenta cube that stands for a missing or broken model.
pub(crate) fn placeholder(key: &Node) -> Node {
    let shape = table(key, [("mesh".into(), Value::String("cube".into()))]);
    let cube = table(key, [("shape".into(), shape), ("tint".into(), Value::Vector(Vec3::new(1.0, 0.0, 1.0)))]);
    key.with(table(key, [("children".into(), table(key, [("missing".into(), cube)]))]))
}

fn bad_model(problem: &str) -> Diagnostic {
    Diagnostic::error(format!("the model {problem}")).help("export it again, as glTF 2.0 with no compression")
}

pub(crate) fn decode(asset: &AssetFile, bytes: &[u8]) -> Result<Model> {
    let name = asset.name;
    let file =
        gltf::Gltf::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map_err(|error| match error {
            gltf::Error::Validation(faults) => {
                bad_model(&faults.first().map(|(place, _)| format!("cannot be used, at {place}")).unwrap_or_default())
            }
            _ => bad_model("is cut off or damaged, or is not glTF"),
        })?;
    if file.nodes().len() > MAX_NODES {
        return Err(Diagnostic::error("the model has over 10,000 nodes").help("join some of them"));
    }
    let files = ModelFiles::read(asset, &file)?;
    let (textures, pictures): (Vec<_>, _) =
        file.images().map(|image| files.picture(name, &image)).collect::<Result<_>>()?;
    let surfaces = |mesh: gltf::Mesh| -> Result<Vec<ModelSurface>> {
        let triangles = mesh.primitives().filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles);
        triangles
            .map(|it| {
                Ok((parts::mesh(&files, &it)?, it.material().index().map(|index| format!("{name}#{index}").into())))
            })
            .collect()
    };
    let mut tree = NodeReader {
        meshes: file.meshes().map(surfaces).collect::<Result<_>>()?,
        names: unique_names(&file),
        room: 4 * MAX_NODES,
    };
    let scene = file.default_scene().or(file.scenes().next()).ok_or_else(|| bad_model("has no scene"))?;
    Ok(Model {
        roots: scene.nodes().map(|node| tree.node_at(&node, 0)).collect::<Result<_>>()?,
        materials: file.materials().map(|material| parts::material(&material, &textures)).collect(),
        pictures,
        clips: file
            .animations()
            .map(|animation| parts::clip(&files, &animation, &tree.names))
            .collect::<Result<_>>()?,
        bytes: files.spent(),
    })
}

fn unique_names(file: &gltf::Gltf) -> Vec<Text> {
    let mut taken = BTreeSet::from([REMOVE.to_owned(), String::new()]);
    let name = |node: gltf::Node| {
        let mut name = node.name().unwrap_or_default().to_owned();
        while !taken.insert(name.clone()) {
            name = format!("{}{}", if name.is_empty() { "node" } else { &name }, node.index());
        }
        name.into()
    };
    file.nodes().map(name).collect()
}

struct NodeReader {
    meshes: Vec<Vec<ModelSurface>>,
    names: Vec<Text>,
    /// A damaged file may list a node under several parents, or under itself.
    room: usize,
}

impl NodeReader {
    fn node_at(&mut self, node: &gltf::Node, depth: usize) -> Result<ModelNode> {
        let mut surfaces = node.mesh().map(|mesh| self.meshes[mesh.index()].clone()).unwrap_or_default().into_iter();
        let room = self.room.checked_sub(1 + surfaces.len()).filter(|_| depth < MAX_NESTING / 2);
        self.room = room.ok_or_else(|| bad_model("has too many parts, or nodes nested over 32 deep"))?;
        let (translation, turn, scale) = node.transform().decomposed();
        let at = Transform {
            translation: translation.into(),
            rotation: Quat::from_array(turn).normalize(),
            scale: scale.into(),
        };
        if !at.rotation.is_finite() || ![at.translation, at.scale].iter().all(|v| v.abs().cmple(Vec3::splat(1e9)).all())
        {
            return Err(bad_model("has a node with no sound transform"));
        }
        let (name, surface) = (self.names[node.index()].clone(), surfaces.next());
        let more = (2..).zip(surfaces).map(|(number, it)| {
            Ok(ModelNode {
                name: format!("{name}.{number}").into(),
                at: Transform::IDENTITY,
                surface: Some(it),
                children: Vec::new(),
            })
        });
        let children =
            more.chain(node.children().map(|child| self.node_at(&child, depth + 1))).collect::<Result<_>>()?;
        Ok(ModelNode { name, at, surface, children })
    }
}
