//! The scene's gravity, attractors, and each object's share of them.

use glam::Vec3;

use crate::transform::MAX_MAGNITUDE;
use crate::{Object, World};

/// Within its range, gravity points at the nearest attractor and replaces the scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attractor {
    /// In m/s², at any distance. Negative pushes away.
    pub strength: f32,
    /// In metres; infinite for no limit.
    pub range: f32,
}

#[derive(Clone, Copy)]
struct GravityScale(f32);

impl World {
    pub fn set_attractor(&mut self, object: Object, attractor: Option<Attractor>) {
        self.set_component(object, attractor);
    }

    pub fn gravity_scale(&self, object: Object) -> f32 {
        self.component(object).map_or(1.0, |GravityScale(scale)| scale)
    }

    pub fn set_gravity_scale(&mut self, object: Object, scale: f32) {
        self.set_component(object, Some(GravityScale(scale)));
    }

    pub fn gravity_at(&mut self, point: Vec3) -> Vec3 {
        self.pull(point, None)
    }

    /// With its scale, and without its own attractor.
    pub fn gravity_on(&mut self, object: Object) -> Vec3 {
        self.gravity_ahead(object, Vec3::ZERO)
    }

    pub(super) fn gravity_ahead(&mut self, object: Object, offset: Vec3) -> Vec3 {
        let point = self.global(object).translation + offset;
        (self.pull(point, Some(object)) * self.gravity_scale(object)).clamp_length_max(MAX_MAGNITUDE)
    }

    /// Of two equally near attractors, the older wins. At an attractor's very centre there is no pull.
    pub(super) fn pull(&mut self, point: Vec3, except: Option<Object>) -> Vec3 {
        let attractors = self.entities.query_mut::<(hecs::Entity, &Attractor)>().into_iter();
        let in_range = attractors.filter_map(|(entity, attractor)| {
            let object =
                Some(Object::of(entity)).filter(|&object| self.nodes[object].alive && Some(object) != except)?;
            let toward = self.nodes.global(object).translation.as_dvec3() - point.as_dvec3();
            (toward.length() <= attractor.range.into()).then(|| (toward, self.nodes[object].serial, attractor.strength))
        });
        let nearest = in_range.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()).then(a.1.cmp(&b.1)));
        nearest.map_or(self.gravity, |(toward, _, strength)| toward.normalize_or_zero().as_vec3() * strength)
    }
}
