//! Meshes and textures in the GPU's memory, for as long as they are in use.

use std::rc::{Rc, Weak};

use orrery_content::Content;
use orrery_sim::{Mesh, Picture};
use rustc_hash::FxHashMap;

use super::device::{BufferKind, Device, TextureFormat, bytes_of};
use crate::gpu::device::{Buffer, Texture};

/// What has not been used for so many frames is freed.
const MESH_IDLE_FRAMES: u64 = 60;
const TEXTURE_IDLE_FRAMES: u64 = 3600;

#[derive(Clone, Copy)]
pub(crate) struct MeshBuffers {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: usize,
    pub details: Option<Buffer>,
    /// The offsets of the morph targets: a texel for each point, and one for its normal.
    pub morphs: Option<Texture>,
}

/// What a picture is drawn as, which decides how it is stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Surface,
    /// An HDR picture keeps its brightness.
    Sky,
    /// It does not repeat, and its colours are multiplied by its alpha, so that what is clear does not tint its edges.
    Sprite,
}

pub(crate) struct Uploads {
    pub white: Texture,
    /// Magenta and black checks, drawn in place of a texture that cannot be used.
    placeholder: Texture,
    /// The meshes by id, each with the frame of its last use.
    meshes: FxHashMap<u64, (MeshBuffers, u64)>,
    /// The textures by their pictures' addresses. The weak pointer keeps an address from being reused.
    textures: FxHashMap<(*const Picture, Purpose), (Texture, Weak<Picture>, u64)>,
    frame: u64,
}

impl Uploads {
    pub fn new(device: &mut Device) -> Self {
        let checks = (0..64 * 64)
            .flat_map(|at| if (at / 16 + at / 1024) % 2 == 0 { [255, 0, 255, 255] } else { [0, 0, 0, 255] });
        Self {
            white: upload(
                device,
                &Picture { width: 1, height: 1, rgba: vec![255; 4], ..Picture::default() },
                Purpose::Surface,
            ),
            placeholder: upload(
                device,
                &Picture { width: 64, height: 64, rgba: checks.collect(), ..Picture::default() },
                Purpose::Surface,
            ),
            meshes: FxHashMap::default(),
            textures: FxHashMap::default(),
            frame: 0,
        }
    }

    pub fn mesh(&mut self, device: &mut Device, mesh: &Mesh) -> MeshBuffers {
        let data = mesh.model_data.as_deref();
        let upload = || MeshBuffers {
            details: data
                .filter(|it| !it.details.is_empty())
                .map(|it| device.new_buffer(BufferKind::Vertices, &it.details)),
            morphs: data.filter(|it| !it.morph_offsets.is_empty()).map(|it| {
                let texture = device.new_texture(TextureFormat::Data, (1, 1), None);
                device
                    .fill_data(texture, &mut it.morph_offsets.as_flattened().iter().map(|it| it.extend(0.0)).collect());
                texture
            }),
            vertices: device.new_buffer(BufferKind::Vertices, &mesh.geometry.vertices),
            indices: device.new_buffer(BufferKind::Indices, &mesh.geometry.indices),
            index_count: mesh.geometry.indices.len(),
        };
        let buffers = self.meshes.get(&mesh.id).map_or_else(upload, |(buffers, _)| *buffers);
        self.meshes.insert(mesh.id, (buffers, self.frame));
        buffers
    }

    pub fn texture(&mut self, device: &mut Device, content: &Content, name: &str, purpose: Purpose) -> Texture {
        let Some(picture) = content.texture(name) else { return self.placeholder };
        let (texture, _, used) = self
            .textures
            .entry((Rc::as_ptr(&picture), purpose))
            .or_insert_with(|| (upload(device, &picture, purpose), Rc::downgrade(&picture), 0));
        *used = self.frame;
        *texture
    }

    /// Frees what has not been used lately. Call it as a frame ends.
    pub fn drop_unused(&mut self, device: &mut Device) {
        self.frame += 1;
        for (_, (buffers, _)) in self.meshes.extract_if(|_, (_, used)| *used + MESH_IDLE_FRAMES < self.frame) {
            [buffers.vertices, buffers.indices]
                .into_iter()
                .chain(buffers.details)
                .for_each(|it| device.delete_buffer(it));
            buffers.morphs.into_iter().for_each(|texture| device.delete_texture(texture));
        }
        let stale = self.textures.extract_if(|_, (_, picture, used)| {
            picture.strong_count() == 0 || *used + TEXTURE_IDLE_FRAMES < self.frame
        });
        stale.for_each(|(_, (texture, ..))| device.delete_texture(texture));
    }
}

fn upload(device: &mut Device, picture: &Picture, purpose: Purpose) -> Texture {
    let (size, is_bright) = ((picture.width, picture.height), purpose == Purpose::Sky && !picture.bright.is_empty());
    let texture = if is_bright {
        device.new_texture(TextureFormat::BrightPicture, size, Some(bytes_of(&picture.bright)))
    } else if purpose == Purpose::Sprite {
        let pixels: Vec<_> = picture.rgba.as_chunks().0.iter().flat_map(premultiplied).collect();
        device.new_texture(TextureFormat::Rgba, size, Some(&pixels))
    } else {
        device.new_texture(TextureFormat::Rgba, size, Some(&picture.rgba))
    };
    device.set_repeating(texture, [purpose != Purpose::Sprite; 2]);
    if purpose != Purpose::Sky {
        device.make_mipmaps(texture);
    }
    texture
}

fn premultiplied(&[red, green, blue, alpha]: &[u8; 4]) -> [u8; 4] {
    [red, green, blue, 255].map(|part| ((u32::from(part) * u32::from(alpha) + 127) / 255) as u8)
}
