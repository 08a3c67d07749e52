//! Moving, turning and scaling the selection.

use glam::{Quat, Vec3};
use orrery_content::{Content, Result, Text, Value};
use orrery_sim::{Transform, rotation};

use super::Editor;
use super::keys::Subject;
use crate::level::Address;
use crate::values::{self, path};

/// How far above a surface the player starts when the designer plays from a point, in metres.
const DROP: f32 = 1.5;
/// What may be rounded off a position or a scale: so many metres in the world, and this part of it.
const SLACK: f32 = 5e-5;
const NOISE: f32 = 3e-7;
/// The tag that `std` takes for the player's.
const PLAYER: &str = "player";

#[derive(Clone, Copy)]
pub enum TransformEdit {
    /// A move by a global offset.
    Move(Vec3),
    /// A global rotation about a pivot.
    Turn(Quat, Vec3),
    /// Factors along each object's own axes.
    Scale(Vec3),
}

impl Editor {
    /// Shows what [`Self::apply`] would do.
    pub fn preview_edit(&self, motion: TransformEdit) {
        self.scene_view.pose(&self.poses(motion));
    }

    pub fn apply(&mut self, motion: TransformEdit) -> Result<()> {
        let label = match motion {
            TransformEdit::Move(_) => "Move",
            TransformEdit::Turn(..) => "Rotate",
            TransformEdit::Scale(_) => "Scale",
        };
        self.preview_edit(TransformEdit::Move(Vec3::ZERO));
        let poses = self.poses(motion);
        self.edit(label, |editor| {
            for (address, local) in &poses {
                editor.set_transform(address, *local)?;
                if poses.len() > 1 {
                    editor.carry_centers(address, motion)?;
                }
            }
            Ok(())
        })
    }

    /// Moves the fixed centre of an object's orbit or sphere lock, when several objects are moved together.
    fn carry_centers(&mut self, address: &Address, motion: TransformEdit) -> Result<()> {
        let Some(blueprint) = self.level.entry(address).map(|entry| entry.blueprint.clone()) else { return Ok(()) };
        let orbit = blueprint.orbit.as_ref().map(|key| ("orbit.center", &key.center));
        for (keys, center) in
            orbit.into_iter().chain(blueprint.sphere_lock.as_ref().map(|key| ("sphereLock.center", &key.0)))
        {
            let carried = match (&center.value, motion) {
                (Value::Vector(point), TransformEdit::Move(offset)) => point + offset,
                (Value::Vector(point), TransformEdit::Turn(turn, pivot)) => pivot + turn * (point - pivot),
                _ => continue,
            };
            self.write(&Subject::Object(address.clone()), &path(keys), Some(values::vector(carried)))?;
        }
        Ok(())
    }

    fn poses(&self, motion: TransformEdit) -> Vec<(Address, Transform)> {
        let pose = |address: Address| {
            let (local, frame) =
                (self.level.entry(&address)?.blueprint.transform, self.level.frame(&address[..address.len() - 1]));
            let local = match motion {
                TransformEdit::Move(offset) => {
                    Transform { translation: local.translation + frame.vector_in(offset), ..local }
                }
                TransformEdit::Turn(turn, pivot) => {
                    let arm = frame.point_out(local.translation) - pivot;
                    let rotation = (frame.turn_in(turn) * local.rotation).normalize();
                    Transform { translation: local.translation + frame.vector_in(turn * arm - arm), rotation, ..local }
                }
                TransformEdit::Scale(factors) => Transform { scale: local.scale * factors, ..local },
            };
            Some((address, local))
        };
        self.selected_roots().into_iter().filter_map(pose).collect()
    }

    /// Writes the parts that differ, and of a vector the axes that do. A rotation or a scale that comes back to the
    /// prefab's is no longer set.
    pub(crate) fn set_transform(&mut self, address: &[Text], new: Transform) -> Result<()> {
        let Some(old) = self.level.entry(address).map(|entry| entry.blueprint.transform) else { return Ok(()) };
        let subject = Subject::Object(address.to_vec());
        let is_turned = !is_same_turn(old.rotation, new.rotation);
        let inherited =
            (is_turned || old.scale != new.scale).then(|| self.level.bare(&self.content, address)).flatten();
        let inherited = inherited.map(|bare| bare.transform);
        if is_turned && inherited.is_some_and(|it| is_same_turn(it.rotation, new.rotation)) {
            self.forget(&subject, &path("rotation"))?;
        } else if is_turned {
            let angles = (rotation::to_euler(new.rotation) * 1e3).round() / 1e3;
            self.write(&subject, &path("rotation"), Some(values::vector(angles.as_vec3())))?;
        }
        // A parent's scale magnifies what is rounded off.
        let parent = &address[..address.len() - 1];
        let slack =
            SLACK / if parent.is_empty() { 1.0 } else { 4.0 * self.global(parent).scale.abs().max_element().max(1.0) };
        for (key, old, new) in [("translation", old.translation, new.translation), ("scale", old.scale, new.scale)] {
            let is_near = |one: Vec3, axis: usize| (one[axis] - new[axis]).abs() <= slack + new[axis].abs() * NOISE;
            if (0..3).all(|axis| is_near(old, axis)) {
                continue;
            }
            if key == "scale" && inherited.is_some_and(|it| (0..3).all(|axis| is_near(it.scale, axis))) {
                self.forget(&subject, &path(key))?;
                continue;
            }
            let written = self.value(&subject, &path(key)).map(values::node);
            let axes = [0, 1, 2].map(|axis| {
                let kept = written
                    .as_ref()
                    .and_then(|it| values::at(it, &[values::item(axis)]))
                    .filter(|_| is_near(old, axis));
                kept.map_or_else(|| Value::Number(shortest(new[axis], slack)), |kept| kept.value.clone())
            });
            let is_uniform = key == "scale" && axes.iter().all(|axis| *axis == axes[0]);
            self.write(&subject, &path(key), Some(if is_uniform { axes[0].clone() } else { values::list(axes) }))?;
        }
        Ok(())
    }

    /// Returns the packs to play, with the edits. With a point and a heading, the player starts there: the first object
    /// that holds one tagged `player`, or else a camera.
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
            let up = editor.scene_view.up_at(point);
            let rotation = rotation::from_to((rotation * Vec3::Y).into(), up.into()).as_quat() * rotation;
            editor.set_transform(&address, Transform { translation: point + up * DROP, rotation, scale })?;
            editor.with_edits_so_far(true)
        })
    }
}

fn is_same_turn(one: Quat, other: Quat) -> bool {
    one.abs_diff_eq(other, 1e-5) || one.abs_diff_eq(-other, 1e-5)
}

/// Rounds a number to the fewest decimals that keep it within `slack`.
fn shortest(number: f32, slack: f32) -> f64 {
    let mut rounded =
        (0..9).map(|decimals| 10f64.powi(decimals)).map(|unit| (f64::from(number) * unit).round() / unit + 0.0);
    rounded.find(|rounded| (*rounded as f32 - number).abs() <= slack + number.abs() * NOISE).unwrap_or(number.into())
}
