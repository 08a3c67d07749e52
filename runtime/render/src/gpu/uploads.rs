//! Meshes and textures in the GPU's memory, for as long as they are in use.

use std::rc::Rc;

use orrery_content::Content;
use orrery_sim::{Mesh, Picture};
use rustc_hash::FxHashMap;

use super::device::{BufferKind, Device, TextureFormat};
use crate::gpu::device::{Buffer, Texture};

/// What has not been used for so many frames is freed.
const MESH_IDLE_FRAMES: u64 = 60;
const TEXTURE_IDLE_FRAMES: u64 = 3600;

#[derive(Clone, Copy)]
pub(crate) struct MeshBuffers {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: usize,
}

pub(crate) struct Uploads {
    pub white: Texture,
    /// Magenta and black checks, drawn in place of a texture that cannot be used.
    placeholder: Texture,
    /// The meshes by id, each with the frame of its last use.
    meshes: FxHashMap<u64, (MeshBuffers, u64)>,
    /// The textures by their pictures' addresses. Holding a picture keeps its address from being reused.
    textures: FxHashMap<*const Picture, (Texture, Rc<Picture>, u64)>,
    frame: u64,
}

impl Uploads {
    pub fn new(device: &mut Device) -> Self {
        let checks = (0..64 * 64)
            .flat_map(|at| if (at / 16 + at / 1024) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] });
        Self {
            white: upload(device, &Picture { width: 1, height: 1, rgba: vec![255; 4] }),
            placeholder: upload(device, &Picture { width: 64, height: 64, rgba: checks.collect() }),
            meshes: FxHashMap::default(),
            textures: FxHashMap::default(),
            frame: 0,
        }
    }

    pub fn mesh(&mut self, device: &mut Device, mesh: &Mesh) -> MeshBuffers {
        let upload = || MeshBuffers {
            vertices: device.new_buffer(BufferKind::Vertices, &mesh.geometry.vertices),
            indices: device.new_buffer(BufferKind::Indices, &mesh.geometry.indices),
            index_count: mesh.geometry.indices.len(),
        };
        let buffers = self.meshes.get(&mesh.id).map_or_else(upload, |(buffers, _)| *buffers);
        self.meshes.insert(mesh.id, (buffers, self.frame));
        buffers
    }

    pub fn texture(&mut self, device: &mut Device, content: &Content, name: &str) -> Texture {
        let Some(picture) = content.texture(name) else { return self.placeholder };
        let (texture, _, used) =
            self.textures.entry(Rc::as_ptr(&picture)).or_insert_with(|| (upload(device, &picture), picture, 0));
        *used = self.frame;
        *texture
    }

    /// Frees what has not been used lately. Call it as a frame ends.
    pub fn drop_unused(&mut self, device: &mut Device) {
        self.frame += 1;
        for (_, (buffers, _)) in self.meshes.extract_if(|_, (_, used)| *used + MESH_IDLE_FRAMES < self.frame) {
            device.delete_buffer(buffers.vertices);
            device.delete_buffer(buffers.indices);
        }
        let stale = self.textures.extract_if(|_, (_, picture, used)| {
            Rc::strong_count(picture) == 1 || *used + TEXTURE_IDLE_FRAMES < self.frame
        });
        stale.for_each(|(_, (texture, ..))| device.delete_texture(texture));
    }
}

fn upload(device: &mut Device, picture: &Picture) -> Texture {
    let texture = device.new_texture(TextureFormat::Rgba, (picture.width, picture.height), Some(&picture.rgba));
    device.set_repeating(texture, [true; 2]);
    device.make_mipmaps(texture);
    texture
}
