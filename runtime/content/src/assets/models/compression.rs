//! The two ways in which glTF's meshes are compressed: meshopt, and Draco.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use orrery_sim::mesh::{MAX_INDICES, MAX_VERTICES};

use super::accessors::{self, Component, Numbers};
use super::file::ModelFile;
use super::json::Json;
use super::{MAX_BYTES, bad_model};
use crate::diagnostic::Result;

/// Returns the meshopt extension of a buffer or a buffer view, under either of its names.
pub(super) fn meshopt_of(holder: Json) -> Json {
    holder.extension("KHR_meshopt_compression").given().unwrap_or(holder.extension("EXT_meshopt_compression"))
}

pub(super) fn unpack_meshopt(view: Json, packed: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.get("count").required_whole()?, view.get("byteStride").required_whole()?);
    let damaged = || bad_model("has damaged meshopt data");
    let mode = view.get("mode").text();
    if mode == Some("ATTRIBUTES") && (4..=256).contains(&stride) && stride.is_multiple_of(4) {
        let mut bytes = vec![0; count * stride];
        vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, packed).map_err(|_| damaged())?;
        return Ok(match (view.get("filter").text().unwrap_or("NONE"), stride) {
            ("NONE", _) => bytes,
            ("OCTAHEDRAL", 4) => filtered(&bytes, vertexfilter::decode_filter_oct8),
            ("OCTAHEDRAL", 8) => filtered(&bytes, vertexfilter::decode_filter_oct16),
            ("QUATERNION", 8) => filtered(&bytes, vertexfilter::decode_filter_quat),
            ("EXPONENTIAL", _) => filtered(&bytes, vertexfilter::decode_filter_exp),
            ("COLOR", 4) => filtered(&bytes, vertexfilter::decode_filter_color8),
            ("COLOR", 8) => filtered(&bytes, vertexfilter::decode_filter_color16),
            _ => return Err(view.get("filter").fault()),
        });
    }
    if !matches!(stride, 2 | 4) {
        return Err(view.get("byteStride").fault());
    }
    let mut indices = vec![0u32; count];
    let decoded = match mode {
        Some("TRIANGLES") if count.is_multiple_of(3) => indexcodec::decode_index_buffer(&mut indices, packed),
        Some("INDICES") => indexcodec::decode_index_sequence(&mut indices, packed),
        _ => return Err(view.get("mode").fault()),
    };
    decoded.map_err(|_| damaged())?;
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn filtered<T: Pod>(bytes: &[u8], filter: fn(&mut [T])) -> Vec<u8> {
    let mut numbers: Vec<T> = pod_collect_to_vec(bytes);
    filter(&mut numbers);
    cast_slice(&numbers).to_vec()
}

/// A primitive that Draco has compressed.
pub(super) struct DracoMesh<'a> {
    mesh: draco_core::Mesh,
    /// The id in `mesh` of each attribute, by its name.
    ids: Json<'a>,
}

impl<'a> DracoMesh<'a> {
    pub fn of(file: &ModelFile<'a>, primitive: Json<'a>) -> Result<Option<Self>> {
        let Some(packed) = primitive.extension("KHR_draco_mesh_compression").given() else { return Ok(None) };
        let limits = DecodeLimits::default()
            .with_max_points(MAX_VERTICES as u64)
            .with_max_faces(MAX_INDICES as u64 / 3)
            .with_max_decoded_bytes(MAX_BYTES as u64);
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(file.view(packed.get("bufferView"))?.0).with_limits(limits), &mut mesh)
            .map_err(|_| bad_model("has Draco data that is damaged, too old or too large"))?;
        file.spend(size_of_val(mesh.faces()))?;
        Ok(Some(Self { mesh, ids: packed.get("attributes") }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|index| index.0).collect()
    }

    /// Reads an attribute, unless it was left uncompressed. `index` names the accessor that describes it.
    pub fn attribute(&self, file: &ModelFile<'a>, name: &'a str, index: Json<'a>) -> Result<Option<Numbers>> {
        let Some(id) = self.ids.get(name).whole()? else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id as u32).ok_or_else(|| self.ids.get(name).fault())?;
        let accessor = index.follow("accessors")?.1;
        let (component, width, count) =
            (Component::of(accessor)?, accessors::width_of(accessor)?, self.mesh.num_points());
        file.spend(count.saturating_mul(width * size_of::<f32>()))?;
        let values = attribute.read_f32s(count, width).into_iter().map(|it| component.normalize(it)).collect();
        Ok(Some(Numbers { values, width }))
    }
}
