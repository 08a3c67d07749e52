//! Moving, turning and scaling the selection.

use glam::{Quat, Vec3};
use orrery_content::{Content, Result, Text, Value};
use orrery_sim::{Transform, rotation};

use crate::values::{self, path};
use crate::{Address, Editor, Subject};

/// Above a surface, in metres: where play from a point starts.
const DROP: f32 = 1.5;
/// What may be rounded off a position or a scale: so many metres in the world, and this part of it.
const SLACK: f32 = 5e-5;
const NOISE: f32 = 3e-7;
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

    /// A group takes along the points that its members circle or are locked to.
    fn carry_centers(&mut self, address: &Address, motion: Motion) -> Result<()> {
        let Some(blueprint) = self.level.entry(address).map(|entry| entry.blueprint.clone()) else { return Ok(()) };
        let orbit = blueprint.orbit.as_ref().map(|key| ("orbit.center", &key.center));
        for (keys, center) in
            orbit.into_iter().chain(blueprint.sphere_lock.as_ref().map(|key| ("sphereLock.center", &key.0)))
        {
            let carried = match (&center.value, motion) {
                (Value::Vector(point), Motion::Move(offset)) => point + offset,
                (Value::Vector(point), Motion::Turn(turn, pivot)) => pivot + turn * (point - pivot),
                _ => continue,
            };
            self.write(&Subject::Object(address.clone()), &path(keys), Some(values::vector(carried)))?;
        }
        Ok(())
    }

    fn poses(&self, motion: Motion) -> Vec<(Address, Transform)> {
        let pose = |address: Address| {
            let (local, frame) =
                (self.level.entry(&address)?.blueprint.transform, self.level.frame(&address[..address.len() - 1]));
            let local = match motion {
                Motion::Move(offset) => Transform { translation: local.translation + frame.vector_in(offset), ..local },
                Motion::Turn(turn, pivot) => {
                    let arm = frame.point_out(local.translation) - pivot;
                    let rotation = (frame.turn_in(turn) * local.rotation).normalize();
                    Transform { translation: local.translation + frame.vector_in(turn * arm - arm), rotation, ..local }
                }
                Motion::Scale(factors) => Transform { scale: local.scale * factors, ..local },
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
            let up = editor.stage.up_at(point);
            let rotation = rotation::from_to((rotation * Vec3::Y).into(), up.into()).as_quat() * rotation;
            editor.set_transform(&address, Transform { translation: point + up * DROP, rotation, scale })?;
            editor.with_edits_so_far(true)
        })
    }
}

fn is_same_turn(one: Quat, other: Quat) -> bool {
    one.abs_diff_eq(other, 1e-5) || one.abs_diff_eq(-other, 1e-5)
}

/// With as few decimals as will do.
fn shortest(number: f32, slack: f32) -> f64 {
    let mut rounded =
        (0..9).map(|decimals| 10f64.powi(decimals)).map(|unit| (f64::from(number) * unit).round() / unit + 0.0);
    rounded.find(|rounded| (*rounded as f32 - number).abs() <= slack + number.abs() * NOISE).unwrap_or(number.into())
}
