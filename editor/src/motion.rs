//! Moving, turning and scaling the selection.

use glam::{Quat, Vec3};
use orrery_content::{Content, Result, Text, Value};
use orrery_sim::{Transform, rotation};

use crate::values::{self, path};
use crate::{Address, Editor, Subject};

/// Above a surface, in metres: where play from a point starts.
const DROP: f32 = 1.5;
/// The tag that `std` takes for the player's.
const PLAYER: &str = "player";

#[derive(Clone, Copy)]
pub enum Motion {
    /// In the world.
    Move(Vec3),
    /// In the world, about a point.
    Turn(Quat, Vec3),
    /// Along each object's own axes.
    Scale(Vec3),
}

impl Editor {
    /// Shows what [`Self::apply`] would do.
    pub fn rehearse(&self, motion: Motion) {
        self.stage.pose(&self.poses(motion));
    }

    pub fn apply(&mut self, motion: Motion) -> Result<()> {
        let label = match motion {
            Motion::Move(_) => "Move",
            Motion::Turn(..) => "Rotate",
            Motion::Scale(_) => "Scale",
        };
        self.rehearse(Motion::Move(Vec3::ZERO));
        let poses = self.poses(motion);
        self.edit(label, |editor| poses.iter().try_for_each(|(address, local)| editor.set_transform(address, *local)))
    }

    fn poses(&self, motion: Motion) -> Vec<(Address, Transform)> {
        let pose = |address: Address| {
            let (local, frame) =
                (self.level.entry(&address)?.blueprint.transform, self.global(&address[..address.len() - 1]));
            let local = match motion {
                Motion::Move(offset) => Transform { translation: local.translation + frame.vector_in(offset), ..local },
                Motion::Turn(turn, pivot) => {
                    let arm = frame.point_out(local.translation) - pivot;
                    let rotation = (frame.rotation.conjugate() * turn * frame.rotation * local.rotation).normalize();
                    Transform { translation: local.translation + frame.vector_in(turn * arm - arm), rotation, ..local }
                }
                Motion::Scale(factors) => Transform { scale: local.scale * factors, ..local },
            };
            Some((address, local))
        };
        self.selected_roots().into_iter().filter_map(pose).collect()
    }

    /// Writes the parts that differ, and of a vector the axes that do.
    pub(crate) fn set_transform(&mut self, address: &[Text], new: Transform) -> Result<()> {
        let Some(old) = self.level.entry(address).map(|entry| entry.blueprint.transform) else { return Ok(()) };
        let subject = Subject::Object(address.to_vec());
        let is_turned =
            !(old.rotation.abs_diff_eq(new.rotation, 1e-6) || old.rotation.abs_diff_eq(-new.rotation, 1e-6));
        if is_turned {
            let angles = (rotation::to_euler(new.rotation) * 1e3).round() / 1e3;
            self.write(&subject, &path("rotation"), Some(values::vector(angles.as_vec3())))?;
        }
        for (key, old, new) in [("translation", old.translation, new.translation), ("scale", old.scale, new.scale)] {
            let is_same = |axis: usize| (old[axis] - new[axis]).abs() < 5e-5;
            if (0..3).all(is_same) {
                continue;
            }
            let (mut value, written) =
                (values::node(values::vector(new)), self.value(&subject, &path(key)).map(values::node));
            for item in (0..3).filter(|&axis| is_same(axis)).map(|axis| [values::item(axis)]) {
                let kept = written.as_ref().and_then(|written| values::at(written, &item));
                value = kept.map_or(value.clone(), |kept| values::changed(&value, &item, Some(kept.value.clone())));
            }
            let is_uniform = key == "scale" && new.max_element() - new.min_element() < 5e-5;
            let value = if is_uniform { Value::Number(values::rounded(values::widened(new.x))) } else { value.value };
            self.write(&subject, &path(key), Some(value))?;
        }
        Ok(())
    }

    /// The packs to play, with the edits. With a point and a heading, the player starts there: the first object that
    /// holds one tagged `player`, or else a camera.
    pub fn playable(&mut self, start: Option<(Vec3, Quat)>) -> Result<Content> {
        let holding = |test: &dyn Fn(&orrery_content::Blueprint) -> bool| {
            self.order.iter().find(|name| self.level.objects[*name].entry.blueprint.any(&test)).cloned()
        };
        let player = holding(&|it| it.tags.iter().any(|tag| **tag == *PLAYER))
            .or_else(|| holding(&|it| it.keys.get("camera").is_some()));
        let Some(((point, rotation), player)) = start.zip(player) else { return self.with_edits(true) };
        self.trying(|editor| {
            let address = [player];
            let scale = editor.global(&address).scale;
            editor.set_transform(&address, Transform { translation: point + Vec3::Y * DROP, rotation, scale })?;
            editor.files.values_mut().for_each(|file| file.note_change());
            editor.with_edits(true)
        })
    }
}
