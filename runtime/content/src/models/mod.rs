//! glTF models: their nodes, meshes, materials and node animations.

mod files;
mod parts;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Quat, Vec3};
use orrery_sim::animation::Clip;
use orrery_sim::{Material, Mesh, Picture, Transform, rotation};

use self::files::Files;
use crate::{Diagnostic, MAX_NESTING, Node, Pack, Result, Text, Value};

const MAX_NODES: usize = 10_000;
/// Of all that a model holds, decoded.
const MAX_BYTES: usize = 512 << 20;

#[derive(Debug)]
pub(crate) struct Model {
    roots: Vec<Piece>,
    pub materials: Vec<Material>,
    /// Those that are in the file itself.
    pub pictures: Vec<Option<Rc<Picture>>>,
    pub clips: Arc<[Clip]>,
    pub bytes: usize,
}

/// A mesh, and the name of its material.
type Surface = (Arc<Mesh>, Option<Text>);

#[derive(Debug)]
struct Piece {
    name: Text,
    at: Transform,
    surface: Option<Surface>,
    children: Vec<Piece>,
}

fn table(origin: &Node, entries: impl IntoIterator<Item = (Text, Value)>) -> Value {
    Value::Table(entries.into_iter().map(|(key, value)| (key, origin.with(value))).collect())
}

impl Model {
    /// As a description with `children`, placed at the key that named it.
    pub fn describe(&self, key: &Node) -> Node {
        fn children(key: &Node, pieces: &[Piece]) -> (Text, Value) {
            let describe = |piece: &Piece| {
                let Transform { translation, rotation, scale } = piece.at;
                let place = [
                    ("translation", translation),
                    ("rotation", rotation::to_euler(rotation).as_vec3()),
                    ("scale", scale),
                ];
                let shape = piece.surface.clone().map(|(mesh, material)| {
                    let material = material.map(|name| ("material".into(), Value::String(name)));
                    ("shape".into(), table(key, [("mesh".into(), Value::Mesh(mesh))].into_iter().chain(material)))
                });
                let entries = place.map(|(name, vector)| (name.into(), Value::Vector(vector)));
                (
                    piece.name.clone(),
                    table(key, entries.into_iter().chain(shape).chain([children(key, &piece.children)])),
                )
            };
            ("children".into(), table(key, pieces.iter().map(describe)))
        }
        key.with(table(key, [children(key, &self.roots)]))
    }
}

/// A magenta cube.
pub(crate) fn placeholder(key: &Node) -> Node {
    let shape = table(key, [("mesh".into(), Value::String("cube".into()))]);
    let cube = table(key, [("shape".into(), shape), ("tint".into(), Value::Vector(Vec3::new(1.0, 0.0, 1.0)))]);
    key.with(table(key, [("children".into(), table(key, [("missing".into(), cube)]))]))
}

fn unsound(problem: &str) -> Diagnostic {
    Diagnostic::error(format!("the model {problem}")).help("export it again, as glTF 2.0 with no compression")
}

/// `name` is its full name, which its materials' and pictures' names start with.
pub(crate) fn decode(pack: &Pack, path: &str, name: &str, bytes: &[u8]) -> Result<Model> {
    let file =
        gltf::Gltf::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map_err(|error| match error {
            gltf::Error::Validation(faults) => {
                unsound(&faults.first().map(|(place, _)| format!("cannot be used, at {place}")).unwrap_or_default())
            }
            _ => unsound("is cut off or damaged, or is not glTF"),
        })?;
    if file.nodes().len() > MAX_NODES {
        return Err(Diagnostic::error("the model has over 10,000 nodes").help("join some of them"));
    }
    let files = Files::read(pack, path, &file)?;
    let (textures, pictures): (Vec<_>, _) =
        file.images().map(|image| files.picture(name, &image)).collect::<Result<_>>()?;
    let surfaces = |mesh: gltf::Mesh| -> Result<Vec<Surface>> {
        let triangles = mesh.primitives().filter(|primitive| primitive.mode() == gltf::mesh::Mode::Triangles);
        triangles
            .map(|it| {
                Ok((parts::mesh(&files, &it)?, it.material().index().map(|index| format!("{name}#{index}").into())))
            })
            .collect()
    };
    let mut tree = Tree {
        meshes: file.meshes().map(surfaces).collect::<Result<_>>()?,
        names: unique_names(&file),
        room: 4 * MAX_NODES,
    };
    let scene = file.default_scene().or(file.scenes().next()).ok_or_else(|| unsound("has no scene"))?;
    Ok(Model {
        roots: scene.nodes().map(|node| tree.piece(&node, 0)).collect::<Result<_>>()?,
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
    let mut taken = BTreeSet::from([crate::layers::REMOVE.to_owned(), String::new()]);
    let name = |node: gltf::Node| {
        let mut name = node.name().unwrap_or_default().to_owned();
        while !taken.insert(name.clone()) {
            name = format!("{}{}", if name.is_empty() { "node" } else { &name }, node.index());
        }
        name.into()
    };
    file.nodes().map(name).collect()
}

struct Tree {
    meshes: Vec<Vec<Surface>>,
    names: Vec<Text>,
    /// A damaged file may list a node under several parents, or under itself.
    room: usize,
}

impl Tree {
    fn piece(&mut self, node: &gltf::Node, depth: usize) -> Result<Piece> {
        let mut surfaces = node.mesh().map(|mesh| self.meshes[mesh.index()].clone()).unwrap_or_default().into_iter();
        let room = self.room.checked_sub(1 + surfaces.len()).filter(|_| depth < MAX_NESTING / 2);
        self.room = room.ok_or_else(|| unsound("has too many parts, or nodes nested over 32 deep"))?;
        let (translation, turn, scale) = node.transform().decomposed();
        let at = Transform {
            translation: translation.into(),
            rotation: Quat::from_array(turn).normalize(),
            scale: scale.into(),
        };
        if !at.rotation.is_finite() || ![at.translation, at.scale].iter().all(|v| v.abs().cmple(Vec3::splat(1e9)).all())
        {
            return Err(unsound("has a node with no sound transform"));
        }
        let (name, surface) = (self.names[node.index()].clone(), surfaces.next());
        let more = (2..).zip(surfaces).map(|(number, it)| {
            Ok(Piece {
                name: format!("{name}.{number}").into(),
                at: Transform::IDENTITY,
                surface: Some(it),
                children: Vec::new(),
            })
        });
        let children = more.chain(node.children().map(|child| self.piece(&child, depth + 1))).collect::<Result<_>>()?;
        Ok(Piece { name, at, surface, children })
    }
}
