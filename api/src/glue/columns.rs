//! Reading one parameter of a call for a whole batch of a list's items.

use glam::{DVec3, Vec3};
use orrery_sim::{BATCH, MAX_MAGNITUDE, Object, World};

use super::args::Args;
use super::parameters::Arg;
use crate::vm::lists::{Batch, Items};
use crate::vm::{Slot, Slots};

/// A type of parameter that a kernel may take a list of.
pub(crate) trait Column: for<'a> Arg<'a> + Copy {
    /// Reads a whole batch. Returns false if [`Arg::read`] would refuse any of it.
    fn read_each(items: &Items, world: &World, values: &mut [Self; BATCH]) -> bool;
}

impl Column for f64 {
    #[inline(always)]
    fn read_each(items: &Items, _: &World, numbers: &mut [Self; BATCH]) -> bool {
        items.each().zip(numbers).all(|(item, number)| {
            let Slot::Number(given) = item.slot(0) else { return false };
            *number = given;
            (given as f32).is_finite()
        })
    }
}

impl Column for Object {
    #[inline(always)]
    fn read_each(items: &Items, world: &World, objects: &mut [Self; BATCH]) -> bool {
        items.each().zip(objects).all(|(item, object)| {
            let Slot::Object(given) = item.slot(0) else { return false };
            *object = given;
            world.objects.contains_in_batch(given)
        })
    }
}

impl Column for Vec3 {
    #[inline(always)]
    fn read_each(items: &Items, _: &World, vectors: &mut [Self; BATCH]) -> bool {
        items.read_vectors(MAX_MAGNITUDE, vectors)
    }
}

impl Column for DVec3 {
    #[inline(always)]
    fn read_each(items: &Items, _: &World, vectors: &mut [Self; BATCH]) -> bool {
        let mut narrow = [Vec3::ZERO; BATCH];
        let are_finite = items.read_vectors(f32::MAX, &mut narrow);
        vectors.iter_mut().zip(&narrow).for_each(|(wide, narrow)| *wide = narrow.as_dvec3());
        are_finite
    }
}

/// A whole batch's arguments, for a kernel to read in turn. Each method returns None for what the kernel must leave.
pub(crate) struct Columns<'a> {
    batch: &'a Batch<'a>,
    next: usize,
}

impl<'b> Columns<'b> {
    pub(super) fn of(batch: &'b Batch<'b>) -> Self {
        Self { batch, next: 0 }
    }

    /// Reads a parameter for each item, from a list or from one value for all. The values are not returned, since the
    /// compiler would copy them twice.
    #[inline(always)]
    pub fn each<T: Column>(&mut self, world: &World, values: &mut [T; BATCH]) -> Option<()> {
        let Some(items) = self.batch.items(self.next) else { return self.shared(world).map(|it| values.fill(it)) };
        self.next += 1;
        T::read_each(items, world, values).then_some(())
    }

    /// Reads a parameter that is one value for all.
    pub fn shared<T: for<'a> Arg<'a>>(&mut self, world: &World) -> Option<T> {
        let rest = self.batch.given.starting_at(self.next);
        let args = &mut Args::new(&rest);
        let value = T::read(args, world, "").ok()?;
        self.next += args.position();
        Some(value)
    }

    /// Checks that no argument is left over.
    pub fn finish(&self) -> Option<()> {
        (self.next >= self.batch.given.len()).then_some(())
    }
}
