//! glTF 2.0 models.

mod accessors;
mod clips;
mod compression;
mod describing;
mod extensions;
mod file;
mod json;
mod materials;
mod meshes;
mod names;
mod nodes;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use orrery_sim::animation::{Clip, ModelLayout};
use orrery_sim::physics::CollisionShape;
use orrery_sim::{Light, Material, Mesh, Picture, Transform};

pub(crate) use self::describing::placeholder;
use self::file::ModelFile;
use self::json::Json;
use self::materials::MaterialReader;
use self::nodes::NodeReader;
use super::AssetFile;
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

/// The most bytes that a model may take as it is decoded.
const MAX_BYTES: usize = 512 << 20;

#[derive(Debug)]
pub(crate) struct Model {
    /// One for each node of `layout`.
    nodes: Vec<ModelNode>,
    pub layout: Arc<ModelLayout>,
    pub materials: Vec<Material>,
    /// The model's pictures, by their numbers. One that lies in a file of its own, or is not used, is None.
    pub pictures: Vec<Option<Rc<Picture>>>,
    pub clips: Arc<[Clip]>,
    /// What will not look as the file asks.
    pub warnings: Vec<Diagnostic>,
    pub bytes: usize,
    /// The latest shapes that have been made of it, each with the placement that it was made for.
    collision_shapes: RefCell<Vec<(Transform, CollisionShape)>>,
}

#[derive(Clone, Debug)]
struct ModelSurface {
    mesh: Arc<Mesh>,
    material: Option<Text>,
    /// Where its vertices are before any animation: in the model's space if it is skinned, and otherwise in its node's.
    rest_points: Rc<[Vec3]>,
}

#[derive(Debug)]
struct ModelNode {
    at: Transform,
    /// Takes its points to the model's space.
    global: Affine3A,
    is_visible: bool,
    surface: Option<ModelSurface>,
    light: Option<Light>,
    children: Vec<usize>,
}

impl Model {
    /// Returns the mesh of each node that has one, with the node's name.
    pub fn meshes(&self) -> impl Iterator<Item = (&Text, &Arc<Mesh>)> {
        let nodes = self.layout.nodes.iter().zip(&self.nodes);
        nodes.filter_map(|(named, node)| Some((&named.name, &node.surface.as_ref()?.mesh)))
    }
}

fn bad_model(problem: &str) -> Diagnostic {
    Diagnostic::error(format!("the model {problem}")).help("export it again, as glTF 2.0")
}

/// Converts one of glTF's colours, which are linear, to sRGB.
fn srgb(linear: [f32; 3]) -> Vec3 {
    Vec3::from(linear).map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 }).powf(1.0 / 2.2)
}

pub(crate) fn decode(asset: &AssetFile, bytes: &[u8]) -> Result<Model> {
    let not_gltf = || bad_model("is cut off or damaged, or is not glTF");
    let (root, binary) = file::split(bytes).ok_or_else(not_gltf)?;
    let json = Json::new(&root);
    let version = json.get("asset").get("version").text().ok_or_else(not_gltf)?;
    if !version.starts_with('2') {
        return Err(bad_model(&format!("is in glTF {version}")));
    }
    extensions::check_required(json)?;
    let file = ModelFile::open(asset, json, binary)?;
    extensions::warn_of_unread(&file)?;
    let (node_reader, mut material_reader) = (NodeReader::new(&file)?, MaterialReader::new(&file)?);
    let clips = clips::read(&file, &node_reader.names)?;
    let (nodes, layout) = node_reader.read()?;
    let materials =
        json.get("materials").list()?.into_iter().map(|it| material_reader.material(it)).collect::<Result<_>>()?;
    Ok(Model {
        nodes,
        layout: Arc::new(layout),
        materials,
        pictures: material_reader.pictures,
        clips,
        warnings: file.take_warnings(),
        bytes: file.spent(),
        collision_shapes: RefCell::default(),
    })
}

/// Returns the files beside a model that it refers to, by their paths from its folder.
pub fn files_used_by(bytes: &[u8]) -> Vec<String> {
    let Some((root, _)) = file::split(bytes) else { return Vec::new() };
    let users =
        ["buffers", "images"].into_iter().flat_map(|list| Json::new(&root).get(list).list().unwrap_or_default());
    users.filter_map(|it| it.get("uri").text()).filter(|uri| !uri.starts_with("data:")).map(file::path_of).collect()
}
