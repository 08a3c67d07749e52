//! The bones and morph weights of one frame's shapes, gathered into one texture.
//!
//! Each shape that bends has a record there. Its first texel holds where its bones start, and how many morph targets it
//! has. Each of those then has a texel: where its offsets start in the mesh's own texture, and its weight. A bone is the
//! three rows of its matrix. `deforming.glsl` reads all this.

use glam::{Affine3A, Mat4, Vec3, Vec4};
use orrery_sim::mesh::ModelData;
use orrery_sim::{DrawnWorld, Mesh, Object, SkinPose, Transform};
use rustc_hash::FxHashMap;

use crate::gpu::Gpu;
use crate::gpu::device::{Texture, TextureFormat};
use crate::gpu::layout::{DATA_WIDTH, ImageSlot};

/// A skin whose bones are in the texture.
#[derive(Clone, Copy)]
struct PlacedSkin {
    first_texel: usize,
    center: Vec3,
    radius: f32,
    /// The most that a bone lengthens the mesh by.
    stretch: f32,
    is_mirrored: bool,
}

/// Where and how one shape is drawn.
pub(crate) struct Placement {
    pub at: Transform,
    /// The radius of a sphere about its translation that holds it.
    pub radius: f32,
    /// Whether its triangles are turned inside out.
    pub is_mirrored: bool,
    /// The texel at which its record starts, or 0 if it does not bend.
    pub record: usize,
}

impl Placement {
    #[inline(always)]
    pub fn rigid(mesh: &Mesh, at: Transform) -> Self {
        Self { at, radius: mesh.bounding_radius(at.scale), is_mirrored: at.scale.element_product() < 0.0, record: 0 }
    }
}

#[derive(Default)]
pub(crate) struct Poses {
    texture: Option<Texture>,
    texels: Vec<Vec4>,
    skins: FxHashMap<(usize, usize), PlacedSkin>,
    /// Kept from one shape to the next for their memory.
    pose: SkinPose,
    weights: Vec<f32>,
}

impl Poses {
    pub fn clear(&mut self) {
        self.skins.clear();
        self.texels.clear();
        self.texels.push(Vec4::ZERO);
    }

    /// Adds the record of a shape that can bend. One for which the texture has no room is drawn unbent.
    #[inline(never)]
    pub fn add(
        &mut self,
        world: &DrawnWorld,
        object: Object,
        (mesh, data): (&Mesh, &ModelData),
        at: Transform,
    ) -> Placement {
        let (mut placement, skin) = (Placement::rigid(mesh, at), world.deformation(object, &mut self.weights));
        let before = self.texels.len();
        let skin = skin.filter(|_| data.is_skinned).map(|skin| {
            *self.skins.entry(skin.key()).or_insert_with(|| {
                world.pose_skin(&skin, &mut self.pose);
                add_bones(&self.pose, &mut self.texels)
            })
        });
        let (record, mut reach) = (self.texels.len(), 0.0);
        self.texels.push(Vec4::X * skin.map_or(0, |skin| skin.first_texel) as f32);
        for (target, (weight, furthest)) in self.weights.iter().zip(&data.morph_reaches).enumerate() {
            // The bounds are those of the weights that the mesh started at, which may be as far off as 1.
            reach += (weight.abs() + 1.0) * furthest;
            if *weight != 0.0 {
                self.texels[record].y += 1.0;
                self.texels.push(Vec4::new((2 * target * mesh.geometry.vertices.len()) as f32, *weight, 0.0, 0.0));
            }
        }
        if self.texels.len() > DATA_WIDTH * DATA_WIDTH {
            self.texels.truncate(before);
            self.skins.retain(|_, skin| skin.first_texel < before);
            return placement;
        }
        if let Some(PlacedSkin { center, radius, stretch, is_mirrored, .. }) = skin {
            let at = Transform { translation: center, ..Transform::IDENTITY };
            return Placement { at, radius: radius + reach * stretch, is_mirrored, record };
        }
        placement.radius += reach * at.scale.abs().max_element();
        Placement { record, ..placement }
    }

    pub fn upload(&mut self, gpu: &mut Gpu) {
        if self.texels.len() > 1 {
            let texture =
                *self.texture.get_or_insert_with(|| gpu.device.new_texture(TextureFormat::Data, (1, 1), None));
            gpu.device.fill_data(texture, &mut self.texels);
            gpu.bind(ImageSlot::Poses, texture);
        }
    }
}

fn add_bones(pose: &SkinPose, texels: &mut Vec<Vec4>) -> PlacedSkin {
    let first_texel = texels.len();
    texels.extend(pose.matrices.iter().flat_map(|&bone| [0, 1, 2].map(|row| Mat4::from(bone).row(row))));
    let stretch = |bone: &Affine3A| (0..3).map(|axis| bone.matrix3.col(axis).length_squared()).sum::<f32>();
    let stretch = pose.matrices.iter().map(stretch).fold(0.0, f32::max).sqrt();
    let is_mirrored = pose.matrices.iter().map(|bone| bone.matrix3.determinant()).sum::<f32>() < 0.0;
    PlacedSkin { first_texel, center: pose.center, radius: pose.radius, stretch, is_mirrored }
}
