//! How things look, as plain data. Colours are sRGB, each channel from 0 to 1.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::material::{MaterialId, Shader};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::mesh::Mesh;
use crate::snapshot::sharing;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    #[serde(with = "sharing")]
    pub mesh: Arc<Mesh>,
    pub material: MaterialId,
}

/// The colours that multiply an object's material, each with the opacity as its fourth part.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tint {
    own: Vec4,
    /// The tint of the object whose model it is a part of.
    of_model: Vec4,
}

impl Tint {
    const NONE: Self = Self { own: Vec4::ONE, of_model: Vec4::ONE };

    #[inline(always)]
    pub fn color(&self) -> Vec4 {
        self.own * self.of_model
    }
}

/// A light at the object's origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub kind: LightKind,
    pub color: Vec3,
    pub intensity: f32,
    /// The distance at which the light has faded to nothing, in metres.
    pub range: f32,
    /// Whether it also weakens with the square of the distance, as a real lamp does.
    pub is_inverse_square: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LightKind {
    Point,
    /// It shines along the object's -Z, and fades between these two angles from that, in degrees.
    Spot {
        inner: f32,
        outer: f32,
    },
    /// It shines along the object's -Z everywhere, as the sun does.
    Directional,
}

impl Default for Light {
    fn default() -> Self {
        Self { kind: LightKind::Point, color: Vec3::ONE, intensity: 1.0, range: 100.0, is_inverse_square: false }
    }
}

/// The background, and the light that comes from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sky {
    pub color: Vec3,
    pub shader: Option<Shader>,
    /// The sky's images: none, one panorama, or the six faces toward +X, -X, +Y, -Y, +Z and -Z.
    pub images: Vec<Arc<str>>,
    pub ambient: Vec3,
    /// How much the sky's shader or images light the scene.
    pub light: f32,
    pub sun_color: Vec3,
    pub sun_intensity: f32,
    /// The direction toward the sun, of unit length.
    pub sun_direction: Vec3,
    /// How far from the camera the sun casts shadows, in metres.
    pub shadow_range: f32,
    pub fog: Option<Fog>,
}

/// Fog that thickens evenly from `near` to `far`, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fog {
    /// The fog's colour. None is the sky's own colour behind each point.
    pub color: Option<Vec3>,
    pub near: f32,
    pub far: f32,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            color: Vec3::new(0.05, 0.06, 0.09),
            shader: None,
            images: Vec::new(),
            ambient: Vec3::splat(0.35),
            light: 1.0,
            sun_color: Vec3::splat(0.95),
            sun_intensity: 1.0,
            sun_direction: Vec3::new(0.36, 0.8, 0.48),
            shadow_range: 100.0,
            fog: None,
        }
    }
}

/// What is done to a finished frame. Each strength is 0 for none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub bloom: f32,
    pub outline: f32,
    pub shaders: Vec<Shader>,
}

impl Objects {
    pub fn set_shape(&mut self, object: Object, shape: Option<Shape>) {
        self.set_component(object, shape);
    }

    pub fn shape(&self, object: Object) -> Option<Shape> {
        self.entities.get::<&Shape>(object.entity()).ok().map(|shape| (*shape).clone())
    }

    /// Returns what an object's material's colour and opacity are multiplied by.
    pub fn tint(&self, object: Object) -> Vec4 {
        self.component(object).unwrap_or(Tint::NONE).own
    }

    /// Tints an object, and the parts of its model.
    pub fn set_tint(&mut self, object: Object, own: Vec4) {
        self.set_component(object, Some(Tint { own, ..self.component(object).unwrap_or(Tint::NONE) }));
        self.pass_tint_to_model(object);
    }

    pub(crate) fn pass_tint_to_model(&mut self, owner: Object) {
        let (Some(copy), Some(Tint { own: of_model, .. })) = (self.model_copy(owner), self.component(owner)) else {
            return;
        };
        let nodes = copy.model.layout.nodes.iter().zip(&copy.objects);
        for part in nodes.filter(|(node, _)| node.has_shape).filter_map(|(_, object)| *object) {
            self.set_component(part, Some(Tint { of_model, ..self.component(part).unwrap_or(Tint::NONE) }));
        }
    }

    pub fn set_light(&mut self, object: Object, light: Option<Light>) {
        self.set_component(object, light);
    }

    /// Returns the radius of the sphere about an object's origin that holds its own shape, or 0 if it has none.
    pub fn bounding_radius(&mut self, object: Object) -> f32 {
        self.shape(object).map_or(0.0, |shape| shape.mesh.bounding_radius(self.global(object).scale))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top, four bytes a pixel.
    pub rgba: Vec<u8>,
    /// The same pixels of an HDR picture, as red, green and blue that may pass 1. Other pictures have none.
    pub bright: Vec<f32>,
}
