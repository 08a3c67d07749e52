//! Moving an object by hand, which restarts its orbit from the new place.

use glam::{Quat, Vec3};

use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::TransformNodes;
use crate::hierarchy::spaces::Space;
use crate::math::frame::Frame;
use crate::math::transform::in_range;

impl Objects {
    #[inline(always)]
    pub fn set_translation(&mut self, object: Object, point: Vec3, space: Space) -> Result<()> {
        self.translate_to(object, point, space, 1.0)
    }

    /// Goes the part `factor`, 0 to 1, of the way.
    #[inline(always)]
    pub fn translate_to(&mut self, object: Object, point: Vec3, space: Space, factor: f32) -> Result<()> {
        if space == Space::Local {
            return self.translate(object, point * factor, space);
        }
        self.nodes.in_parent_frame(
            object,
            #[inline(always)]
            move |nodes, frame| {
                let target = match frame {
                    Some(frame) if space == Space::Global => frame.point_in(point),
                    _ => point,
                };
                let from = nodes[object].local.translation;
                set_in_frame(nodes, object, frame, if factor >= 1.0 { target } else { from + (target - from) * factor })
            },
        )?;
        self.note_placed(object);
        Ok(())
    }

    #[inline(always)]
    pub fn translate(&mut self, object: Object, offset: Vec3, space: Space) -> Result<()> {
        let offset = if space == Space::Local { self.nodes.global(object).rotation * offset } else { offset };
        self.nodes.in_parent_frame(
            object,
            #[inline(always)]
            move |nodes, frame| {
                let offset = match frame {
                    Some(frame) if space != Space::Parent => frame.vector_in(offset),
                    _ => offset,
                };
                set_in_frame(nodes, object, frame, nodes[object].local.translation + offset)
            },
        )?;
        self.restart_orbit(object);
        Ok(())
    }

    /// Carries and turns it about `pivot`.
    pub fn rotate_around(&mut self, object: Object, pivot: Vec3, turn: Quat, space: Space) -> Result<()> {
        let carried = pivot + turn * (self.translation(object, space) - pivot);
        self.set_translation(object, carried, space)?;
        self.rotate(object, turn, space);
        Ok(())
    }
}

/// Sets the translation in the parent's `frame`, if the world can hold it.
#[inline(always)]
fn set_in_frame(nodes: &mut TransformNodes, object: Object, frame: Option<&Frame>, translation: Vec3) -> Result<()> {
    if !in_range(translation) || frame.is_some_and(|frame| !in_range(frame.point_out(translation))) {
        return Err(WorldError::OutOfRange);
    }
    nodes.edit(object).translation = translation;
    Ok(())
}
