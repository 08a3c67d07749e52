//! Meshes and textures in the GPU's memory, for as long as they are in use.

use std::rc::Rc;

use miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, FilterMode, MipmapFilterMode, RenderingBackend, TextureId,
    TextureParams, TextureWrap,
};
use orrery_content::Content;
use orrery_sim::{Mesh, Picture};
use rustc_hash::FxHashMap;

/// What has not been used for so many frames is freed.
const MESH_IDLE_FRAMES: u64 = 60;
const TEXTURE_IDLE_FRAMES: u64 = 3600;

#[derive(Clone, Copy)]
pub(crate) struct MeshBuffers {
    pub vertices: BufferId,
    pub indices: BufferId,
    pub index_count: usize,
}

pub(crate) struct Uploads {
    pub white: TextureId,
    /// Magenta and black checks, drawn in place of a texture that cannot be used.
    placeholder: TextureId,
    /// The meshes by id, each with the frame of its last use.
    meshes: FxHashMap<u64, (MeshBuffers, u64)>,
    /// The textures by their pictures' addresses. Holding a picture keeps its address from being reused.
    textures: FxHashMap<*const Picture, (TextureId, Rc<Picture>, u64)>,
    frame: u64,
}

impl Uploads {
    pub fn new(gl: &mut dyn RenderingBackend) -> Self {
        let checks = (0..64 * 64)
            .flat_map(|at| if (at / 16 + at / 1024) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] });
        Self {
            white: upload(gl, &Picture { width: 1, height: 1, rgba: vec![255; 4] }),
            placeholder: upload(gl, &Picture { width: 64, height: 64, rgba: checks.collect() }),
            meshes: FxHashMap::default(),
            textures: FxHashMap::default(),
            frame: 0,
        }
    }

    pub fn mesh(&mut self, gl: &mut dyn RenderingBackend, mesh: &Mesh) -> MeshBuffers {
        let upload = || MeshBuffers {
            vertices: gl.new_buffer(
                BufferType::VertexBuffer,
                BufferUsage::Immutable,
                BufferSource::slice(&mesh.geometry.vertices),
            ),
            indices: gl.new_buffer(
                BufferType::IndexBuffer,
                BufferUsage::Immutable,
                BufferSource::slice(&mesh.geometry.indices),
            ),
            index_count: mesh.geometry.indices.len(),
        };
        let buffers = self.meshes.get(&mesh.id).map_or_else(upload, |(buffers, _)| *buffers);
        self.meshes.insert(mesh.id, (buffers, self.frame));
        buffers
    }

    pub fn texture(&mut self, gl: &mut dyn RenderingBackend, content: &Content, name: &str) -> TextureId {
        let Some(picture) = content.texture(name) else { return self.placeholder };
        let (texture, _, used) =
            self.textures.entry(Rc::as_ptr(&picture)).or_insert_with(|| (upload(gl, &picture), picture, 0));
        *used = self.frame;
        *texture
    }

    /// Frees what has not been used lately. Call it as a frame ends.
    pub fn drop_unused(&mut self, gl: &mut dyn RenderingBackend) {
        self.frame += 1;
        for (_, (buffers, _)) in self.meshes.extract_if(|_, (_, used)| *used + MESH_IDLE_FRAMES < self.frame) {
            gl.delete_buffer(buffers.vertices);
            gl.delete_buffer(buffers.indices);
        }
        let stale = self.textures.extract_if(|_, (_, picture, used)| {
            Rc::strong_count(picture) == 1 || *used + TEXTURE_IDLE_FRAMES < self.frame
        });
        stale.for_each(|(_, (texture, ..))| gl.delete_texture(texture));
    }
}

fn upload(gl: &mut dyn RenderingBackend, picture: &Picture) -> TextureId {
    let params =
        TextureParams { width: picture.width, height: picture.height, wrap: TextureWrap::Repeat, ..Default::default() };
    let texture = gl.new_texture_from_data_and_format(&picture.rgba, params);
    make_mipmaps(gl, texture);
    texture
}

pub(crate) fn make_mipmaps(gl: &mut dyn RenderingBackend, texture: TextureId) {
    gl.texture_generate_mipmaps(texture);
    gl.texture_set_min_filter(texture, FilterMode::Linear, MipmapFilterMode::Linear);
}
