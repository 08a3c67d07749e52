//! The functions that move crowds most, for a whole batch of a list at once. Each must give the bits that its
//! function's own body gives.

use glam::Vec3;
use orrery_sim::{BATCH, Object, Result, Rows, Space, World};

use crate::glue::{Columns, Fraction, Room};

pub(super) fn set_translations(world: &mut World, columns: &mut Columns, room: &mut Room) -> Option<usize> {
    move_each(
        world,
        columns,
        room,
        |world, objects, points, space| world.objects.place_while_alone(objects, points, space),
        #[inline(always)]
        |world, object, point, space| world.objects.set_translation(object, point, space),
    )
}

pub(super) fn translate_all(world: &mut World, columns: &mut Columns, room: &mut Room) -> Option<usize> {
    move_each(
        world,
        columns,
        room,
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
    Room { objects, vectors, .. }: &mut Room,
    move_first: impl FnOnce(&mut World, &[Object; BATCH], &Rows<f32>, Space) -> usize,
    move_one: impl Fn(&mut World, Object, Vec3, Space) -> Result<()>,
) -> Option<usize> {
    columns.handles(objects)?;
    columns.each(world, vectors)?;
    let space = columns.shared(world)?;
    columns.finish()?;
    for (done, &object) in objects.iter().enumerate().skip(move_first(world, objects, vectors, space)) {
        if !world.objects.contains_in_batch(object) || move_one(world, object, vectors.get(done), space).is_err() {
            return Some(done);
        }
    }
    Some(BATCH)
}

pub(super) fn rotate_about_axes(world: &mut World, columns: &mut Columns, room: &mut Room) -> Option<usize> {
    columns.handles(&mut room.objects)?;
    columns.each(world, &mut room.axes)?;
    columns.each(world, &mut room.angles)?;
    let space = columns.shared(world)?;
    columns.finish()?;
    world.objects.rotate_each(&room.objects, &room.axes, &room.angles, space)?;
    Some(BATCH)
}

pub(super) fn look_at_points(world: &mut World, columns: &mut Columns, room: &mut Room) -> Option<usize> {
    aim_each(world, columns, room, false)
}

pub(super) fn look_at_points_with_ups(world: &mut World, columns: &mut Columns, room: &mut Room) -> Option<usize> {
    aim_each(world, columns, room, true)
}

/// Takes only turns that go all the way.
fn aim_each(world: &mut World, columns: &mut Columns, room: &mut Room, has_ups: bool) -> Option<usize> {
    columns.handles(&mut room.objects)?;
    columns.each(world, &mut room.vectors)?;
    if has_ups {
        columns.each(world, &mut room.ups)?;
    }
    let (space, Fraction(factor)) = (columns.shared(world)?, columns.shared(world)?);
    columns.finish().filter(|()| factor >= 1.0)?;
    world.objects.look_at_each(&room.objects, &room.vectors, has_ups.then_some(&room.ups), space)?;
    Some(BATCH)
}
