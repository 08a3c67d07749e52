//! The functions that move crowds most, for a whole batch of a list at once. Each must give the bits that its
//! function's own body gives.

use glam::Vec3;
use orrery_sim::{BATCH, Object, Result, Space, World};

use crate::glue::{Columns, Fraction};

pub(super) fn set_translations(world: &mut World, columns: &mut Columns) -> Option<usize> {
    move_each(
        world,
        columns,
        #[inline(always)]
        |world, object, point, space| world.objects.set_translation(object, point, space),
    )
}

pub(super) fn translate_all(world: &mut World, columns: &mut Columns) -> Option<usize> {
    move_each(
        world,
        columns,
        #[inline(always)]
        |world, object, offset, space| world.objects.translate(object, offset, space),
    )
}

/// Stops before a move that fails, which has changed nothing.
#[inline(always)]
fn move_each(
    world: &mut World,
    columns: &mut Columns,
    move_one: impl Fn(&mut World, Object, Vec3, Space) -> Result<()>,
) -> Option<usize> {
    let (objects, vectors, space) = (columns.each(world)?, columns.each(world)?, columns.shared(world)?);
    columns.finish()?;
    for (done, (&object, &vector)) in objects.iter().zip(&vectors).enumerate() {
        if move_one(world, object, vector, space).is_err() {
            return Some(done);
        }
    }
    Some(BATCH)
}

pub(super) fn rotate_about_axes(world: &mut World, columns: &mut Columns) -> Option<usize> {
    let (objects, axes, angles) = (columns.each(world)?, columns.each(world)?, columns.each(world)?);
    let space = columns.shared(world)?;
    columns.finish()?;
    world.objects.rotate_each(&objects, &axes, &angles, space);
    Some(BATCH)
}

pub(super) fn look_at_points(world: &mut World, columns: &mut Columns) -> Option<usize> {
    let (objects, targets, space) = (columns.each(world)?, columns.each(world)?, space_of_whole_turn(world, columns)?);
    world.objects.look_at_each(&objects, &targets, None, space);
    Some(BATCH)
}

pub(super) fn look_at_points_with_ups(world: &mut World, columns: &mut Columns) -> Option<usize> {
    let (objects, targets, ups) = (columns.each(world)?, columns.each(world)?, columns.each(world)?);
    let space = space_of_whole_turn(world, columns)?;
    world.objects.look_at_each(&objects, &targets, Some(&ups), space);
    Some(BATCH)
}

/// Reads the last two arguments, if the turn goes all the way.
fn space_of_whole_turn(world: &World, columns: &mut Columns) -> Option<Space> {
    let (space, Fraction(factor)) = (columns.shared(world)?, columns.shared(world)?);
    columns.finish()?;
    (factor >= 1.0).then_some(space)
}
