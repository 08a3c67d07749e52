//! Reading one parameter of a call for a whole batch of a list's items.

use glam::{DVec3, Vec3};
use orrery_sim::{BATCH, MAX_MAGNITUDE, Object, Rows, World};

use super::args::Args;
use super::parameters::Arg;
use crate::vm::lists::{Batch, Items};
use crate::vm::{Slot, Slots};

/// A parameter's values for a whole batch.
pub(crate) trait Column {
    type Item: for<'a> Arg<'a>;

    /// Takes one value for all.
    fn fill_with_one(&mut self, item: Self::Item);

    /// Reads a list's items. Returns false if [`Arg::read`] would refuse any of them.
    fn read_each(&mut self, items: &Items) -> bool;
}

impl Column for [f64; BATCH] {
    type Item = f64;

    fn fill_with_one(&mut self, number: f64) {
        self.fill(number);
    }

    #[inline(always)]
    fn read_each(&mut self, items: &Items) -> bool {
        items.each().zip(self).all(|(item, number)| {
            let Slot::Number(given) = item.slot(0) else { return false };
            *number = given;
            (given as f32).is_finite()
        })
    }
}

impl Column for Rows<f32> {
    type Item = Vec3;

    fn fill_with_one(&mut self, vector: Vec3) {
        *self = Self::all(vector);
    }

    #[inline(always)]
    fn read_each(&mut self, items: &Items) -> bool {
        items.read_vectors(MAX_MAGNITUDE, self)
    }
}

impl Column for Rows<f64> {
    type Item = DVec3;

    fn fill_with_one(&mut self, vector: DVec3) {
        *self = Self::all(vector);
    }

    #[inline(always)]
    fn read_each(&mut self, items: &Items) -> bool {
        let mut narrow = Rows::default();
        let are_finite = items.read_vectors(f32::MAX, &mut narrow);
        let parts = self.0.as_flattened_mut().iter_mut().zip(narrow.0.as_flattened());
        parts.for_each(|(wide, &narrow)| *wide = narrow.into());
        are_finite
    }
}

/// The arrays that a kernel reads its columns into. They serve for batch after batch, and so are seldom cleared.
pub(crate) struct Room {
    pub objects: [Object; BATCH],
    pub vectors: Rows<f32>,
    pub ups: Rows<f32>,
    pub axes: Rows<f64>,
    pub angles: [f64; BATCH],
}

impl Default for Room {
    fn default() -> Self {
        let (vectors, ups, axes, angles) = Default::default();
        Self { objects: [Object::NONE; BATCH], vectors, ups, axes, angles }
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

    /// Reads the list of objects. The world may not have them all: the kernel must check.
    #[inline(always)]
    pub fn handles(&mut self, handles: &mut [Object; BATCH]) -> Option<()> {
        self.batch.items(self.next)?.read_handles(handles);
        self.next += 1;
        Some(())
    }

    /// Reads a parameter for each item, from a list or from one value for all.
    #[inline(always)]
    pub fn each(&mut self, world: &World, column: &mut impl Column) -> Option<()> {
        let Some(items) = self.batch.items(self.next) else {
            return self.shared(world).map(|item| column.fill_with_one(item));
        };
        self.next += 1;
        column.read_each(items).then_some(())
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
