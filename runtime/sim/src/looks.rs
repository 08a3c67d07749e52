//! How things look, as plain data. Colours are sRGB, each channel from 0 to 1.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::{Mesh, Object, Transform, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub color: Vec3,
    /// Drawn in exactly its colour, whatever the light.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self { color: Vec3::splat(0.8), unlit: false }
    }
}

/// The default id is that of the default material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(u32);

/// The materials in use, by qualified name. Defining one again changes every object that wears it.
#[derive(Default)]
pub struct Materials {
    ids: FxHashMap<Box<str>, MaterialId>,
    named: Vec<Material>,
}

impl Materials {
    pub fn id(&self, name: &str) -> Option<MaterialId> {
        self.ids.get(name).copied()
    }

    pub fn define(&mut self, name: &str, material: Material) -> MaterialId {
        if let Some(id) = self.id(name) {
            self.named[id.0 as usize - 1] = material;
            return id;
        }
        self.named.push(material);
        let id = MaterialId(self.named.len() as u32);
        self.ids.insert(name.into(), id);
        id
    }

    pub fn get(&self, id: MaterialId) -> Material {
        id.0.checked_sub(1).map(|index| self.named[index as usize]).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    pub mesh: Mesh,
    pub material: MaterialId,
}

#[derive(Clone, Copy)]
struct Tint(Vec3);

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
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    pub color: Vec3,
    pub ambient: Vec3,
    pub sun_color: Vec3,
    /// Toward the sun; of unit length.
    pub sun_direction: Vec3,
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            color: Vec3::new(0.05, 0.06, 0.09),
            ambient: Vec3::splat(0.35),
            sun_color: Vec3::splat(0.95),
            sun_direction: Vec3::new(0.36, 0.8, 0.48),
        }
    }
}

/// A settled world as it is drawn, part of the way through its last tick.
pub struct Drawn<'a> {
    pub world: &'a World,
    progress: f32,
}

impl Drawn<'_> {
    pub fn transform(&self, object: Object) -> Transform {
        self.world.nodes.interpolated(object, self.progress)
    }

    /// Visits the visible shapes, each with its tint.
    pub fn shapes(&self, mut visit: impl FnMut(Shape, Vec3, Transform)) {
        for (entity, &shape, tint) in &mut self.world.entities.query::<(hecs::Entity, &Shape, Option<&Tint>)>() {
            self.shown(Object(entity)).inspect(|&at| visit(shape, tint.map_or(Vec3::ONE, |tint| tint.0), at));
        }
    }

    /// Visits the visible lights.
    pub fn lights(&self, mut visit: impl FnMut(Light, Transform)) {
        for (entity, &light) in &mut self.world.entities.query::<(hecs::Entity, &Light)>() {
            self.shown(Object(entity)).inspect(|&at| visit(light, at));
        }
    }

    fn shown(&self, object: Object) -> Option<Transform> {
        let node = &self.world.nodes[object];
        (node.shown && node.alive).then(|| self.transform(object))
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

    /// What its material's colour is multiplied by.
    pub fn tint(&self, object: Object) -> Vec3 {
        self.component(object).map_or(Vec3::ONE, |Tint(tint)| tint)
    }

    pub fn set_tint(&mut self, object: Object, tint: Vec3) {
        self.set_component(object, Some(Tint(tint)));
    }

    pub fn set_light(&mut self, object: Object, light: Option<Light>) {
        self.set_component(object, light);
    }

    /// Of the sphere about the object's origin that holds its own shape; 0 if it has none.
    pub fn bounding_radius(&mut self, object: Object) -> f32 {
        self.component::<Shape>(object).map_or(0.0, |shape| shape.mesh.bounding_radius(self.global(object).scale))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    /// Row by row from the top, four bytes a pixel.
    pub rgba: Vec<u8>,
}
