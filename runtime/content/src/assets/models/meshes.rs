//! A model's primitives, as meshes that the world can draw.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use orrery_sim::mesh::{MAX_INDICES, MAX_VERTICES, ModelData, Topology, Vertex, VertexDetail};
use orrery_sim::{Geometry, MAX_MAGNITUDE, is_within};

use super::accessors::{self, Numbers};
use super::compression::DracoMesh;
use super::file::ModelFile;
use super::json::Json;
use super::{bad_model, srgb};
use crate::diagnostic::{Diagnostic, Result};

/// The most morph targets that a mesh may have, and the most that its vertices times its targets may come to. The
/// second is what the smallest texture that a device may offer can hold.
const MAX_MORPH_TARGETS: usize = 256;
const MAX_MORPH_OFFSETS: usize = 2 << 20;
/// The sets of joints and weights that are read. Each has four bones for a vertex.
const BONE_SETS: [[&str; 2]; 4] =
    [["JOINTS_0", "WEIGHTS_0"], ["JOINTS_1", "WEIGHTS_1"], ["JOINTS_2", "WEIGHTS_2"], ["JOINTS_3", "WEIGHTS_3"]];

fn damaged() -> Diagnostic {
    bad_model("has a damaged mesh")
}

fn too_large() -> Diagnostic {
    Diagnostic::error("the model has a mesh of over 1,048,576 vertices or 2,097,152 triangles").help("simplify it")
}

struct PrimitiveReader<'f, 'a> {
    file: &'f ModelFile<'a>,
    primitive: Json<'a>,
    draco: Option<DracoMesh<'a>>,
    /// The number of vertices, once the positions have been read.
    count: Option<usize>,
}

/// Reads a primitive, or returns None if it has no positions. `bones` is how many its node's skin has, if it has one.
pub(super) fn read<'a>(
    file: &ModelFile<'a>,
    primitive: Json<'a>,
    bones: Option<usize>,
) -> Result<Option<(Geometry, ModelData)>> {
    let mut reader = PrimitiveReader { file, primitive, draco: DracoMesh::of(file, primitive)?, count: None };
    let Some(points) = reader.attribute("POSITION")? else { return Ok(None) };
    if points.count() > MAX_VERTICES {
        return Err(too_large());
    }
    file.spend(points.count() * size_of::<Vertex>())?;
    reader.count = Some(points.count());
    let (normals, colors) = (reader.attribute("NORMAL")?, reader.attribute("COLOR_0")?);
    let mut vertices: Vec<_> = points.vectors().map(|point| Vertex::new(point, Vec3::Y, Vec2::ZERO)).collect();
    fill(&mut vertices, &normals, |it, normal| it.normal = normal.truncate().normalize_or(Vec3::Y));
    fill(&mut vertices, &reader.attribute("TEXCOORD_0")?, |it, uv| it.uv = uv.xy());
    fill(&mut vertices, &colors, |it, color| it.color = srgb(color.truncate().into()));

    let (topology, indices) = reader.indices(vertices.len())?;
    let mut geometry = Geometry { vertices, indices };
    if !geometry.has_sound_vertices() {
        return Err(if geometry.is_within_limits() { damaged() } else { too_large() });
    }
    let mut data = ModelData { topology, has_normals: normals.is_some(), ..ModelData::default() };
    reader.add_details(&mut data, colors, bones)?;
    reader.add_morph_targets(&mut data)?;
    // A mesh that bends is left to the shader, which works its facets out as it is drawn.
    if !data.has_normals && topology == Topology::Triangles && data.details.is_empty() && data.morph_offsets.is_empty()
    {
        file.spend(geometry.indices.len() * size_of::<Vertex>())?;
        geometry.compute_normals(true);
        data.has_normals = true;
    }
    Ok(Some((geometry, data)))
}

/// Gives each item its element of an attribute, if there is one. A missing fourth part is 1.
fn fill<T>(items: &mut [T], attribute: &Option<Numbers>, set: impl Fn(&mut T, Vec4)) {
    items.iter_mut().zip(attribute.iter().flat_map(|it| it.padded(Vec4::W))).for_each(|(item, value)| set(item, value));
}

impl<'a> PrimitiveReader<'_, 'a> {
    fn attribute(&self, name: &'a str) -> Result<Option<Numbers>> {
        let Some(index) = self.primitive.get("attributes").get(name).given() else { return Ok(None) };
        let unpacked = self.draco.as_ref().map(|draco| draco.attribute(self.file, name, index)).transpose()?.flatten();
        self.one_per_vertex(unpacked.map_or_else(|| accessors::read(self.file, index), Ok)?).map(Some)
    }

    fn one_per_vertex(&self, numbers: Numbers) -> Result<Numbers> {
        if self.count.is_none_or(|count| count == numbers.count()) { Ok(numbers) } else { Err(damaged()) }
    }

    /// Returns the indices, with strips, fans and loops spelled out as triangles and lines.
    fn indices(&self, vertices: usize) -> Result<(Topology, Vec<u32>)> {
        let given: Vec<u32> = match (&self.draco, self.primitive.get("indices").given()) {
            (Some(draco), _) => return Ok((Topology::Triangles, draco.indices())),
            (_, Some(index)) => accessors::read(self.file, index)?.values.iter().map(|&it| it as u32).collect(),
            _ => (0..vertices as u32).collect(),
        };
        if given.len() > MAX_INDICES {
            return Err(too_large());
        }
        self.file.spend(3 * size_of_val(&given[..]))?;
        let strip = |points: &[u32]| points.windows(2).flatten().copied().collect();
        let triples = || given.windows(3).enumerate();
        Ok(match self.primitive.get("mode").whole_or(4)? {
            0 => (Topology::Points, given),
            1 if given.len().is_multiple_of(2) => (Topology::Lines, given),
            2 => (Topology::Lines, strip(&[&given[..], &given[..given.len().min(1)]].concat())),
            3 => (Topology::Lines, strip(&given)),
            4 if given.len().is_multiple_of(3) => (Topology::Triangles, given),
            5 => {
                (Topology::Triangles, triples().flat_map(|(at, it)| [it[0], it[1 + at % 2], it[2 - at % 2]]).collect())
            }
            6 => (Topology::Triangles, triples().flat_map(|(_, it)| [it[1], it[2], given[0]]).collect()),
            _ => return Err(damaged()),
        })
    }

    fn add_details(&self, data: &mut ModelData, colors: Option<Numbers>, bones: Option<usize>) -> Result<()> {
        let (second_uvs, tangents) =
            (self.attribute("TEXCOORD_1")?, self.attribute("TANGENT")?.filter(|_| data.has_normals));
        let (alphas, mut sets) = (colors.filter(|it| it.padded(Vec4::W).any(|color| color.w < 1.0)), Vec::new());
        for [joints, weights] in BONE_SETS.into_iter().filter(|_| bones.is_some()) {
            sets.extend(
                self.attribute(joints)?.zip(self.attribute(weights)?).filter(|it| it.0.width == 4 && it.1.width == 4),
            );
        }
        if second_uvs.is_none() && tangents.is_none() && alphas.is_none() && sets.is_empty() {
            return Ok(());
        }
        let count = self.count.unwrap_or(0);
        self.file.spend(count * size_of::<VertexDetail>())?;
        (data.details, data.is_skinned) = (vec![VertexDetail::default(); count], !sets.is_empty());
        fill(&mut data.details, &second_uvs, |it, uv| it.second_uv = if uv.is_finite() { uv.xy() } else { Vec2::ZERO });
        fill(&mut data.details, &tangents, |it, tangent| {
            it.tangent = if tangent.is_finite() { tangent.into() } else { [0.0; 4] }
        });
        fill(&mut data.details, &alphas, |it, color| it.alpha = if color.w < 1.0 { color.w.max(0.0) } else { 1.0 });
        bones.filter(|_| data.is_skinned).map_or(Ok(()), |bones| self.add_weights(&mut data.details, &sets, bones))
    }

    /// Gives each vertex its four strongest bones, with weights that add up to 1.
    fn add_weights(&self, details: &mut [VertexDetail], sets: &[(Numbers, Numbers)], bones: usize) -> Result<()> {
        let (mut pulls, mut has_lost_some) = (Vec::new(), false);
        for (vertex, detail) in details.iter_mut().enumerate() {
            pulls.clear();
            for (joints, weights) in sets {
                let own = (4 * vertex..4 * vertex + 4).map(|at| (joints.values[at], weights.values[at]));
                pulls.extend(own.filter(|&(_, weight)| weight > 0.0));
            }
            if pulls.iter().any(|&(bone, weight)| !(0.0..bones as f32).contains(&bone) || weight > MAX_MAGNITUDE) {
                return Err(bad_model("has a vertex with a bone that its skin lacks"));
            }
            pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
            has_lost_some |= pulls.len() > 4;
            let total: f32 = pulls.iter().take(4).map(|pull| pull.1).sum();
            for (slot, &(bone, weight)) in pulls.iter().take(4).enumerate() {
                (detail.bones[slot], detail.weights[slot]) = (bone.floor(), weight / total);
            }
        }
        if has_lost_some {
            let message = "some of the model's vertices have over four bones, and follow only the four strongest";
            self.file.warn(message.into(), "in Blender's export, under Skinning, set Bone Influences to 4");
        }
        Ok(())
    }

    fn add_morph_targets(&self, data: &mut ModelData) -> Result<()> {
        let (targets, count) = (self.primitive.get("targets").list()?, self.count.unwrap_or(0));
        if targets.len() > MAX_MORPH_TARGETS || targets.len() * count > MAX_MORPH_OFFSETS {
            let message = "the model has a mesh with over 256 morph targets, or over 2,097,152 vertices in all of them";
            return Err(Diagnostic::error(message).help("delete shape keys, or separate the part that they move"));
        }
        self.file.spend(targets.len() * count * size_of::<[Vec3; 2]>())?;
        for target in targets {
            let mut offsets = vec![[Vec3::ZERO; 2]; count];
            for (part, name) in ["POSITION", "NORMAL"].into_iter().enumerate() {
                let read =
                    target.get(name).given().map(|index| self.one_per_vertex(accessors::read(self.file, index)?));
                fill(&mut offsets, &read.transpose()?, |it, offset| it[part] = offset.truncate());
            }
            if !offsets.as_flattened().iter().all(|&offset| is_within(offset, MAX_MAGNITUDE)) {
                return Err(damaged());
            }
            if target.keys().any(|name| name.starts_with("COLOR") || name.starts_with("TEXCOORD")) {
                let message = "the model's morph targets change colours or UVs, and only their shapes are drawn";
                self.file.warn(message.into(), "change the material from a script instead");
            }
            data.morph_reaches.push(offsets.iter().map(|[point, _]| point.length()).fold(0.0, f32::max));
            data.morph_offsets.extend(offsets);
        }
        Ok(())
    }
}
