//! Moving the whole world, to keep play near the origin, where 32-bit floats are fine.

use glam::Vec3;

use crate::orbit::Orbiting;
use crate::sphere::Lock;
use crate::transform::in_range;
use crate::{Center, Error, Result, World};

impl World {
    /// Nothing is swept, pushed, restarted or seen to move.
    pub fn shift(&mut self, offset: Vec3) -> Result<()> {
        let objects = self.objects();
        if !objects.iter().all(|&object| in_range(self.nodes.global(object).translation + offset)) {
            return Err(Error::OutOfRange);
        }
        self.nodes.shift(offset);
        let shift = |center: &mut Center| {
            if let Center::Point(point) = center {
                *point += offset;
            }
        };
        self.entities.query_mut::<&mut Orbiting>().into_iter().for_each(|orbiting| shift(&mut orbiting.center));
        for (entity, lock) in self.entities.query_mut::<(hecs::Entity, &mut Lock)>() {
            shift(&mut lock.center);
            if self.nodes[crate::Object::of(entity)].parent.is_none() {
                lock.anchor += offset.as_dvec3();
            }
        }
        self.shift_physics(&objects, offset);
        self.effects.shift(offset);
        self.sounds.shift(offset);
        Ok(())
    }
}
