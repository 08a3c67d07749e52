//! How things look, as plain data. Colours are sRGB, each channel from 0 to 1.

use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::{MaterialId, Mesh, Object, Shader, Transform, World};

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub mesh: Arc<Mesh>,
    pub material: MaterialId,
}

/// With the opacity as its fourth part.
#[derive(Clone, Copy)]
pub(crate) struct Tint(pub Vec4);

/// A point light at the object's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub color: Vec3,
    pub intensity: f32,
    /// In metres; it has faded to nothing there.
    pub range: f32,
}

impl Default for Light {
    fn default() -> Self {
        Self { color: Vec3::ONE, intensity: 1.0, range: 100.0 }
    }
}

/// The background, and the light that comes from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    pub color: Vec3,
    pub shader: Option<Shader>,
    /// None; a panorama; or the faces toward +X, -X, +Y, -Y, +Z and -Z.
    pub images: Vec<Arc<str>>,
    pub ambient: Vec3,
    /// How much its shader or its images light the scene.
    pub light: f32,
    pub sun_color: Vec3,
    pub sun_intensity: f32,
    /// Toward the sun; of unit length.
    pub sun_direction: Vec3,
    /// How far from the camera the sun casts shadows, in metres.
    pub shadow_range: f32,
    pub fog: Option<Fog>,
}

/// It thickens evenly from `near` to `far`, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// None is the sky's own, behind each point.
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
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Post {
    pub bloom: f32,
    pub outline: f32,
    pub shaders: Vec<Shader>,
}

/// A settled world as it is drawn, part of the way through its last tick.
pub struct Drawn<'a> {
    pub world: &'a World,
    progress: f32,
}

impl Drawn<'_> {
    #[inline]
    pub fn transform(&self, object: Object) -> Transform {
        self.world.nodes.interpolated(object, self.progress)
    }

    /// In seconds of play.
    pub fn time(&self) -> f64 {
        let behind = if self.world.clock.paused { 0.0 } else { 1.0 - f64::from(self.progress) };
        (self.world.clock.seconds_played() - behind * crate::TICK_SECONDS).max(0.0)
    }

    /// Visits the visible shapes, each with its tint and opacity.
    #[inline]
    pub fn shapes(&self, mut visit: impl FnMut(Object, &Shape, Vec4, Transform)) {
        for (entity, shape, tint) in &mut self.world.entities.query::<(hecs::Entity, &Shape, Option<&Tint>)>() {
            if let Some(at) = self.shown(Object::of(entity)) {
                visit(Object::of(entity), shape, tint.map_or(Vec4::ONE, |tint| tint.0), at);
            }
        }
    }

    /// Visits the visible lights.
    pub fn lights(&self, mut visit: impl FnMut(Light, Transform)) {
        for (entity, &light) in &mut self.world.entities.query::<(hecs::Entity, &Light)>() {
            self.shown(Object::of(entity)).inspect(|&at| visit(light, at));
        }
    }

    #[inline(always)]
    pub(crate) fn shown(&self, object: Object) -> Option<Transform> {
        let node = &self.world.nodes[object];
        if node.is_shown() && node.alive { Some(self.world.nodes.interpolated(object, self.progress)) } else { None }
    }
}

impl World {
    /// `progress` runs from 0, the start of the last tick, to 1, its end. Call [`World::settle`] first.
    pub fn drawn(&self, progress: f32) -> Drawn<'_> {
        Drawn { world: self, progress }
    }

    pub fn set_shape(&mut self, object: Object, shape: Option<Shape>) {
        self.set_component(object, shape);
    }

    pub fn shape(&self, object: Object) -> Option<Shape> {
        self.entities.get::<&Shape>(object.entity()).ok().map(|shape| (*shape).clone())
    }

    /// What its material's colour and opacity are multiplied by.
    pub fn tint(&self, object: Object) -> Vec4 {
        self.component(object).map_or(Vec4::ONE, |Tint(tint)| tint)
    }

    pub fn set_tint(&mut self, object: Object, tint: Vec4) {
        self.set_component(object, Some(Tint(tint)));
    }

    pub fn set_light(&mut self, object: Object, light: Option<Light>) {
        self.set_component(object, light);
    }

    /// Of the sphere about the object's origin that holds its own shape; 0 if it has none.
    pub fn bounding_radius(&mut self, object: Object) -> f32 {
        self.shape(object).map_or(0.0, |shape| shape.mesh.bounding_radius(self.global(object).scale))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top, four bytes a pixel.
    pub rgba: Vec<u8>,
}
