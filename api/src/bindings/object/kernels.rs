//! The functions that move crowds most, for a whole batch of a list at once. Each must give the bits that its
//! function's own body gives.

use glam::{DVec3, Vec3};
use orrery_sim::{BATCH, Object, Result, Space, World};

use crate::glue::{Columns, Fraction};

pub(super) fn set_translations(world: &mut World, columns: &mut Columns) -> Option<usize> {
    move_each(
        world,
        columns,
        |world, objects, points, space| world.objects.place_while_alone(objects, points, space),
        #[inline(always)]
        |world, object, point, space| world.objects.set_translation(object, point, space),
    )
}

pub(super) fn translate_all(world: &mut World, columns: &mut Columns) -> Option<usize> {
    move_each(
        world,
        columns,
        |_, _, _, _| 0,
        #[inline(always)]
        |world, object, offset, space| world.objects.translate(object, offset, space),
    )
}

/// `move_first` returns how many it has moved, and `move_one` does the rest. It stops before a move that fails, which
/// has changed nothing.
#[inline(always)]
fn move_each(
    world: &mut World,
    columns: &mut Columns,
    move_first: impl FnOnce(&mut World, &[Object; BATCH], &[Vec3; BATCH], Space) -> usize,
    move_one: impl Fn(&mut World, Object, Vec3, Space) -> Result<()>,
) -> Option<usize> {
    let (mut objects, mut vectors) = ([Object::NONE; BATCH], [Vec3::ZERO; BATCH]);
    columns.each(world, &mut objects)?;
    columns.each(world, &mut vectors)?;
    let space = columns.shared(world)?;
    columns.finish()?;
    for (done, (&object, &vector)) in
        objects.iter().zip(&vectors).enumerate().skip(move_first(world, &objects, &vectors, space))
    {
        if move_one(world, object, vector, space).is_err() {
            return Some(done);
        }
    }
    Some(BATCH)
}

pub(super) fn rotate_about_axes(world: &mut World, columns: &mut Columns) -> Option<usize> {
    let (mut objects, mut axes, mut angles) = ([Object::NONE; BATCH], [DVec3::ZERO; BATCH], [0.0; BATCH]);
    columns.each(world, &mut objects)?;
    columns.each(world, &mut axes)?;
    columns.each(world, &mut angles)?;
    let space = columns.shared(world)?;
    columns.finish()?;
    world.objects.rotate_each(&objects, &axes, &angles, space);
    Some(BATCH)
}

pub(super) fn look_at_points(world: &mut World, columns: &mut Columns) -> Option<usize> {
    aim_each(world, columns, false)
}

pub(super) fn look_at_points_with_ups(world: &mut World, columns: &mut Columns) -> Option<usize> {
    aim_each(world, columns, true)
}

/// Takes only turns that go all the way.
fn aim_each(world: &mut World, columns: &mut Columns, has_ups: bool) -> Option<usize> {
    let (mut objects, mut targets, mut ups) = ([Object::NONE; BATCH], [Vec3::ZERO; BATCH], [Vec3::ZERO; BATCH]);
    columns.each(world, &mut objects)?;
    columns.each(world, &mut targets)?;
    if has_ups {
        columns.each(world, &mut ups)?;
    }
    let (space, Fraction(factor)) = (columns.shared(world)?, columns.shared(world)?);
    columns.finish().filter(|()| factor >= 1.0)?;
    world.objects.look_at_each(&objects, &targets, has_ups.then_some(&ups), space);
    Some(BATCH)
}
