//! A model's scene, as a list of nodes with parents first: their transforms, shapes, skins and lights.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use orrery_sim::animation::{LayoutNode, ModelLayout, Morphs, Skin};
use orrery_sim::mesh::ModelData;
use orrery_sim::{Geometry, Light, LightKind, Mesh, Transform, is_within};
use rustc_hash::FxHashMap;

use super::file::ModelFile;
use super::json::Json;
use super::names::UniqueNames;
use super::{ModelNode, ModelSurface, accessors, bad_model, meshes, srgb};
use crate::data::merge::REMOVE;
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

/// The most nodes that a file may have, and the most objects that they may come to with their parts and instances.
const MAX_NODES: usize = 10_000;
const MAX_PARTS: usize = 40_000;
/// How deeply nodes may nest, not counting bones and counting them.
const MAX_DEPTH: usize = 32;
const MAX_DEPTH_WITH_BONES: usize = 56;
/// A light that gives no range ends where it has weakened to this.
const FAINTEST_LIGHT: f32 = 0.002;
/// A light of more candela than this is taken for one that was exported in physical units.
const DAZZLING_LIGHT: f32 = 5000.0;

pub(super) struct NodeReader<'f, 'a> {
    file: &'f ModelFile<'a>,
    /// The name of each of the file's nodes, and its index in `nodes` once it is there.
    pub names: Vec<Text>,
    places: Vec<Option<usize>>,
    is_bone: Vec<bool>,
    taken: UniqueNames,
    nodes: Vec<ModelNode>,
    layout: Vec<LayoutNode>,
    skins: Vec<Skin>,
    /// The surfaces that have been read, by the indices of the mesh and of any skin.
    surfaces: FxHashMap<(usize, Option<usize>), Rc<[ModelSurface]>>,
}

impl<'f, 'a> NodeReader<'f, 'a> {
    pub fn new(file: &'f ModelFile<'a>) -> Result<Self> {
        let (all, mut taken) = (file.json.get("nodes").list()?, UniqueNames::default());
        if all.len() > MAX_NODES {
            return Err(Diagnostic::error("the model has over 10,000 nodes").help("join some of them"));
        }
        taken.claim(REMOVE, "", 0);
        let names =
            (0..).zip(&all).map(|(at, node)| taken.claim(node.get("name").text().unwrap_or_default(), "node", at));
        let (names, mut is_bone) = (names.collect(), vec![false; all.len()]);
        for skin in file.json.get("skins").list()? {
            for joint in skin.get("joints").list()? {
                is_bone[joint.follow("nodes")?.0] = true;
            }
        }
        let (nodes, layout, skins, surfaces) = Default::default();
        Ok(Self { file, names, places: vec![None; all.len()], is_bone, taken, nodes, layout, skins, surfaces })
    }

    pub fn read(mut self) -> Result<(Vec<ModelNode>, ModelLayout)> {
        let (json, scenes) = (self.file.json, self.file.json.get("scenes").list()?);
        let chosen = json.get("scene").follow_if_given("scenes")?.map(|it| it.1).or(scenes.first().copied());
        for root in chosen.ok_or_else(|| bad_model("has no scene"))?.get("nodes").list()? {
            self.add_tree(root.follow("nodes")?, None, [0; 2])?;
        }
        let all = json.get("nodes").list()?;
        let shown: Vec<_> = self.places.iter().zip(&all).filter_map(|(place, node)| Some(((*place)?, *node))).collect();
        if self.places.iter().zip(&all).any(|(place, node)| place.is_none() && node.get("mesh").given().is_some()) {
            let message = "the model has meshes outside its main scene, which are left out";
            self.file.warn(
                message.into(),
                "in Blender's export, under Include, turn on Active Scene, and export each scene by itself",
            );
        }
        let mut skins = FxHashMap::default();
        for (place, node) in shown {
            let skin = match node.get("skin").follow_if_given("skins")? {
                Some((index, _)) if skins.contains_key(&index) => Some(skins[&index]),
                Some((index, skin)) => Some(*skins.entry(index).or_insert(self.add_skin(skin, &all)?)),
                None => None,
            };
            self.add_shapes(place, node, skin)?;
            self.nodes[place].light = self.light(node)?;
            if node.get("camera").given().is_some() {
                let help = "give an object a `camera` key; in Blender's export, under Include, turn off Cameras";
                self.file.warn("the model's cameras are left out".into(), help);
            }
        }
        Ok((self.nodes, ModelLayout::new(self.layout, self.skins)))
    }

    fn add(&mut self, name: Text, parent: Option<usize>, at: Transform) -> Result<usize> {
        if self.nodes.len() == MAX_PARTS {
            return Err(Diagnostic::error("the model has too many parts: over 40,000").help("join some of them"));
        }
        let global = parent.map_or(Affine3A::IDENTITY, |parent| self.nodes[parent].global) * at.matrix();
        self.nodes.push(ModelNode { at, global, is_visible: true, surface: None, light: None, children: Vec::new() });
        let place = self.nodes.len() - 1;
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(place));
        let (has_shape, is_bone, shares_morphs) = Default::default();
        self.layout.push(LayoutNode { name, parent, has_shape, is_bone, skin: None, morphs: None, shares_morphs });
        Ok(place)
    }

    /// Adds a node and its descendants. `depths` is how many ancestors it has, not counting bones and counting them.
    fn add_tree(&mut self, (index, node): (usize, Json<'a>), parent: Option<usize>, depths: [usize; 2]) -> Result<()> {
        // A damaged file may list a node under several parents, or under itself.
        if self.places[index].is_some() || depths[0] >= MAX_DEPTH || depths[1] >= MAX_DEPTH_WITH_BONES {
            return Err(bad_model("has a node in two places, nodes nested over 32 deep, or bones over 56 deep"));
        }
        let place = self.add(self.names[index].clone(), parent, transform_of(node)?)?;
        let visible = node.extension("KHR_node_visibility").get("visible");
        self.nodes[place].is_visible = visible.given().is_none() || visible.flag()?;
        (self.places[index], self.layout[place].is_bone) = (Some(place), self.is_bone[index]);
        let depths = [depths[0] + usize::from(!self.is_bone[index]), depths[1] + 1];
        node.get("children")
            .list()?
            .into_iter()
            .try_for_each(|it| self.add_tree(it.follow("nodes")?, Some(place), depths))
    }

    /// Adds a skin, and returns its index. Bones that lie outside the scene are added to it.
    fn add_skin(&mut self, skin: Json<'a>, all: &[Json<'a>]) -> Result<usize> {
        let joints =
            skin.get("joints").list()?.into_iter().map(|it| Ok(it.follow("nodes")?.0)).collect::<Result<Vec<_>>>()?;
        if joints.iter().any(|&joint| self.places[joint].is_none()) {
            let mut is_child = vec![false; all.len()];
            for node in all {
                for child in node.get("children").list()? {
                    is_child[child.follow("nodes")?.0] = true;
                }
            }
            for index in (0..all.len()).filter(|&index| !is_child[index]) {
                if self.places[index].is_none() {
                    self.add_tree((index, all[index]), None, [0; 2])?;
                }
            }
        }
        let damaged = || bad_model("has a damaged skin");
        let bones: Vec<_> =
            joints.iter().map(|&joint| self.places[joint].ok_or_else(damaged)).collect::<Result<_>>()?;
        let mut inverse_binds = vec![Affine3A::IDENTITY; bones.len()];
        if let Some(index) = skin.get("inverseBindMatrices").given() {
            let matrices = accessors::read(self.file, index)?.values;
            inverse_binds = matrices
                .chunks_exact(16)
                .take(bones.len())
                .map(|it| Affine3A::from_mat4(Mat4::from_cols_slice(it)))
                .collect();
        }
        if bones.is_empty() || inverse_binds.len() < bones.len() || !inverse_binds.iter().all(Affine3A::is_finite) {
            return Err(damaged());
        }
        self.skins.push(Skin { reaches: vec![None; bones.len()], bones, inverse_binds });
        Ok(self.skins.len() - 1)
    }

    /// Gives a node its mesh. Each further primitive, and each instance, becomes a child.
    fn add_shapes(&mut self, place: usize, node: Json<'a>, skin: Option<usize>) -> Result<()> {
        let Some((index, mesh)) = node.get("mesh").follow_if_given("meshes")? else { return Ok(()) };
        let morphs = morphs_of(node, mesh)?;
        if !self.surfaces.contains_key(&(index, skin)) {
            let weights = morphs.as_ref().map_or(&[][..], |morphs| &morphs.weights);
            let read = mesh
                .get("primitives")
                .list()?
                .into_iter()
                .filter_map(|it| self.surface(it, place, skin, weights).transpose());
            let surfaces = read.collect::<Result<_>>()?;
            self.surfaces.insert((index, skin), surfaces);
        }
        let (surfaces, instances) = (self.surfaces[&(index, skin)].clone(), self.instances(node)?);
        let (shares_morphs, own_children) = (morphs.is_some(), std::mem::take(&mut self.nodes[place].children));
        self.layout[place].morphs = morphs;
        let places = instances.as_deref().unwrap_or(&[Transform::IDENTITY]);
        for (number, (at, surface)) in (1..).zip(places.iter().flat_map(|at| surfaces.iter().map(move |it| (*at, it))))
        {
            let mut part = place;
            if number > 1 || instances.is_some() {
                let name = self.taken.claim(&format!("{}.{number}", self.layout[place].name), "", number);
                part = self.add(name, Some(place), at)?;
            }
            let layout = &mut self.layout[part];
            (layout.has_shape, layout.shares_morphs) = (true, shares_morphs && part != place);
            layout.skin = skin.filter(|_| surface.mesh.model_data.as_ref().is_some_and(|data| data.is_skinned));
            self.nodes[part].surface = Some(surface.clone());
        }
        self.nodes[place].children.extend(own_children);
        Ok(())
    }

    fn surface(
        &mut self,
        primitive: Json<'a>,
        place: usize,
        skin: Option<usize>,
        weights: &[f32],
    ) -> Result<Option<ModelSurface>> {
        let Some((geometry, data)) = meshes::read(self.file, primitive, skin.map(|skin| self.skins[skin].bones.len()))?
        else {
            return Ok(None);
        };
        let mut points = morphed(&geometry, &data, weights);
        let mut own_points = points.clone();
        if let Some(skin) = skin.filter(|_| data.is_skinned) {
            self.bend(skin, &data, &mut points);
            let to_node = Some(self.nodes[place].global.inverse()).filter(Affine3A::is_finite).unwrap_or_default();
            own_points = points.iter().map(|&point| to_node.transform_point3(point)).collect();
        }
        if !points.iter().chain(&own_points).all(|&point| is_within(point, orrery_sim::MAX_MAGNITUDE)) {
            return Err(bad_model("has a damaged mesh"));
        }
        let material = primitive.get("material").follow_if_given("materials")?;
        Ok(Some(ModelSurface {
            material: material.map(|(index, _)| format!("{}#{index}", self.file.asset.name).into()),
            mesh: Mesh::of_model(geometry, data, &own_points),
            rest_points: points.into(),
        }))
    }

    /// Moves a mesh's points to where a skin's rest pose puts them in the model, and widens its bones' reaches.
    fn bend(&mut self, skin: usize, data: &ModelData, points: &mut [Vec3]) {
        let Skin { bones, inverse_binds, reaches } = &mut self.skins[skin];
        for (point, detail) in points.iter_mut().zip(&data.details) {
            let bound = std::mem::take(point);
            for (bone, weight) in detail.bones.into_iter().zip(detail.weights).filter(|pull| pull.1 > 0.0) {
                let (bone, in_bone) = (bone as usize, inverse_binds[bone as usize].transform_point3(bound));
                reaches[bone] = Some(reaches[bone].unwrap_or(0.0).max(in_bone.length()));
                *point += self.nodes[bones[bone]].global.transform_point3(in_bone) * weight;
            }
        }
    }

    fn instances(&self, node: Json<'a>) -> Result<Option<Vec<Transform>>> {
        let Some(attributes) = node.extension("EXT_mesh_gpu_instancing").get("attributes").given() else {
            return Ok(None);
        };
        let read = |name| -> Result<Vec<Vec4>> {
            let numbers = attributes.get(name).given().map(|index| accessors::read(self.file, index)).transpose()?;
            Ok(numbers.iter().flat_map(|it| it.padded(Vec4::ZERO)).take(MAX_PARTS).collect())
        };
        let (translations, rotations, scales) = (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?);
        let instance = |at: usize| {
            let part = |list: &[Vec4], default| list.get(at).copied().unwrap_or(default);
            sound(
                part(&translations, Vec4::ZERO).truncate(),
                part(&rotations, Vec4::W),
                part(&scales, Vec4::ONE).truncate(),
            )
        };
        (0..translations.len().max(rotations.len()).max(scales.len())).map(instance).collect::<Result<_>>().map(Some)
    }

    fn light(&self, node: Json<'a>) -> Result<Option<Light>> {
        let Some(index) = node.extension("KHR_lights_punctual").get("light").given() else { return Ok(None) };
        let light = index.item_of(self.file.json.extension("KHR_lights_punctual").get("lights"))?.1;
        let angle =
            |key, default| light.get("spot").get(key).number_or(default).map(|it| it.to_degrees().clamp(0.0, 90.0));
        let outer = angle("outerConeAngle", std::f32::consts::FRAC_PI_4)?;
        let kind = match light.get("type").text() {
            Some("point") => LightKind::Point,
            Some("spot") => LightKind::Spot { inner: angle("innerConeAngle", 0.0)?.min(outer), outer },
            Some("directional") => LightKind::Directional,
            _ => return Err(light.get("type").fault()),
        };
        let given = light.get("intensity").number_or(1.0)?.clamp(0.0, 1e9);
        if given > if kind == LightKind::Directional { DAZZLING_LIGHT / 50.0 } else { DAZZLING_LIGHT } {
            let message = "a light of the model is so strong that it turns what is near it white";
            self.file.warn(message.into(), "in Blender's export, under Lighting, set Lighting Mode to Unitless");
        }
        // A white surface gives back 1/π of what falls on it in glTF's units, and all of it in ours.
        let intensity = given / std::f32::consts::PI;
        let range = Some(light.get("range").number_or(0.0)?).filter(|&range| range > 0.0);
        let range = range.unwrap_or((intensity / FAINTEST_LIGHT).sqrt()).clamp(1e-3, 1e9);
        Ok(Some(Light {
            kind,
            color: srgb(light.get("color").numbers_or([1.0; 3])?),
            intensity,
            range,
            is_inverse_square: true,
        }))
    }
}

fn transform_of(node: Json) -> Result<Transform> {
    if node.get("matrix").given().is_some() {
        let matrix = Affine3A::from_mat4(Mat4::from_cols_array(&node.get("matrix").numbers_or([0.0; 16])?));
        let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
        // A matrix that flattens its node does not say how it is turned.
        return sound(translation, if rotation.is_finite() { rotation.into() } else { Vec4::W }, scale);
    }
    let (translation, scale) = (node.get("translation").numbers_or([0.0; 3])?, node.get("scale").numbers_or([1.0; 3])?);
    sound(translation.into(), node.get("rotation").numbers_or([0.0, 0.0, 0.0, 1.0])?.into(), scale.into())
}

fn sound(translation: Vec3, rotation: Vec4, scale: Vec3) -> Result<Transform> {
    let at = Transform { translation, rotation: Quat::from_vec4(rotation).normalize(), scale };
    if at.rotation.is_finite() && is_within(translation, 1e9) && is_within(scale, 1e9) {
        return Ok(at);
    }
    Err(bad_model("has a node with no sound transform"))
}

/// Returns the names of a mesh's morph targets, and the weights that a node starts them at.
fn morphs_of(node: Json, mesh: Json) -> Result<Option<Morphs>> {
    let count =
        mesh.get("primitives").list()?.first().map_or(Ok(0), |it| it.get("targets").list().map(|it| it.len()))?;
    let (names, given) =
        (mesh.get("extras").get("targetNames").list().unwrap_or_default(), node.get("weights").given());
    let given = given.unwrap_or(mesh.get("weights")).list()?;
    let name =
        |at: usize| names.get(at).and_then(|it| it.text()).map_or_else(|| format!("morph{at}").into(), Arc::from);
    let weights = (0..count).map(|at| given.get(at).map_or(Ok(0.0), |it| it.number_or(0.0))).collect::<Result<_>>()?;
    Ok((count > 0).then(|| Morphs { names: (0..count).map(name).collect(), weights }))
}

fn morphed(geometry: &Geometry, data: &ModelData, weights: &[f32]) -> Vec<Vec3> {
    let mut points = geometry.points();
    for (offsets, weight) in data.morph_offsets.chunks(points.len().max(1)).zip(weights) {
        points.iter_mut().zip(offsets).for_each(|(point, [offset, _])| *point += offset * weight);
    }
    points
}
