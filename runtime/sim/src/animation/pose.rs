//! Poses, and carrying them to and from the objects that an animation moves.

use glam::{FloatExt, Quat, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::clip::{AnimatedProperty, Clip, Interpolation, Sampler, Track};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;
use crate::math::frame::Frame;
use crate::math::rotation;
use crate::math::transform::{Transform, is_within};

/// A translation within this many metres cannot overflow under any parent, so it is written with no check.
const PLAIN_TRANSLATION: f32 = 1e4;
/// Likewise for a scale that stays this near to 1, as the scales that exporters sample do.
const PLAIN_SCALE: f32 = 0.01;

/// A value for each slot of a [`Rig`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Pose {
    pub transforms: Vec<Transform>,
    weights: Vec<f32>,
}

impl Pose {
    /// Becomes a copy of another pose, and keeps its own memory.
    pub fn copy(&mut self, other: &Self) {
        self.transforms.clone_from(&other.transforms);
        self.weights.clone_from(&other.weights);
    }

    /// Goes the part `t` of the way to another pose.
    pub fn approach(&mut self, other: &Self, t: f32) {
        for (from, to) in self.transforms.iter_mut().zip(&other.transforms) {
            from.translation = mixed(from.translation, to.translation, t);
            from.rotation = turned(from.rotation, to.rotation, t);
            from.scale = mixed(from.scale, to.scale, t);
        }
        for (from, &to) in self.weights.iter_mut().zip(&other.weights) {
            *from = from.lerp(to, t);
        }
    }
}

#[inline(always)]
fn mixed(from: Vec3, to: Vec3, t: f32) -> Vec3 {
    if t >= 1.0 { to } else { from + (to - from) * t }
}

#[inline(always)]
fn turned(from: Quat, to: Quat, t: f32) -> Quat {
    if t >= 1.0 || from == to { to } else { rotation::renormalized(rotation::along_arc(from, to, t)) }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RigNode {
    pub object: Object,
    /// The parent that it had when a clip last started. Under another, it is left alone.
    pub parent: Option<Object>,
    pub is_bone: bool,
    /// Whether it is a top node of a model that is turned, scaled or moved within its object.
    pub is_placed: bool,
}

/// All that the clips of one object have moved. Each node and each morph target has a slot in every [`Pose`].
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Rig {
    pub nodes: Vec<RigNode>,
    morphs: Vec<(Object, u32)>,
    slots: FxHashMap<(Object, Option<u32>), u32>,
    pub placement: Frame,
    /// Where things were made, or where a script or a save last put them.
    pub rest: Pose,
    /// What shows where no clip is playing: the rest pose, or what a clip left when it ended.
    pub held: Pose,
    /// What was last written to the objects, by which a change from outside is noticed.
    pub written: Pose,
}

impl Rig {
    /// Returns the slot of a node's property, adding it if need be. None if the node has no such morph target.
    pub fn slot(&mut self, objects: &Objects, node: RigNode, property: AnimatedProperty) -> Option<u32> {
        let Self { nodes, morphs, slots, rest, held, written, .. } = self;
        let poses = [rest, held, written];
        if let AnimatedProperty::Morph(index) = property {
            let weight = objects.morph_weight(node.object, index)?;
            return Some(*slots.entry((node.object, Some(index))).or_insert_with(|| {
                poses.into_iter().for_each(|pose| pose.weights.push(weight));
                morphs.push((node.object, index));
                morphs.len() as u32 - 1
            }));
        }
        let slot = *slots.entry((node.object, None)).or_insert_with(|| {
            poses.into_iter().for_each(|pose| pose.transforms.push(objects.transform(node.object)));
            nodes.push(node);
            nodes.len() as u32 - 1
        });
        nodes[slot as usize] = node;
        Some(slot)
    }

    /// Takes what others have changed since the last write as the new rest pose. Returns whether there was any.
    pub fn notice_changes(&mut self, objects: &Objects) -> bool {
        let mut has_changed = false;
        let Self { nodes, morphs, rest, held, written, .. } = self;
        for (slot, (node, last)) in nodes.iter().zip(&mut written.transforms).enumerate() {
            if !objects.contains(node.object) || objects.nodes[node.object].local == *last {
                continue;
            }
            let now = objects.transform(node.object);
            for kept in [&mut rest.transforms[slot], &mut held.transforms[slot]] {
                kept.translation = if now.translation == last.translation { kept.translation } else { now.translation };
                kept.rotation = if now.rotation == last.rotation { kept.rotation } else { now.rotation };
                kept.scale = if now.scale == last.scale { kept.scale } else { now.scale };
            }
            (*last, has_changed) = (now, true);
        }
        for (slot, &(holder, index)) in morphs.iter().enumerate() {
            if let Some(now) = objects.morph_weight(holder, index).filter(|&now| now != written.weights[slot]) {
                (rest.weights[slot], held.weights[slot], written.weights[slot]) = (now, now, now);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Lays a moment of a clip over a pose, by `weight`. `slots` has an item for each track.
    pub fn lay_over(&self, pose: &mut Pose, clip: &Clip, slots: &[Option<u32>], time: f32, weight: f32) {
        let mut sampler = Sampler::at(time);
        let replaces = weight >= 1.0 && !clip.is_relative;
        let is_placed = self.placement.transform != Transform::IDENTITY;
        for (track, slot) in clip.tracks.iter().zip(slots) {
            let Some(slot) = slot.map(|slot| slot as usize) else { continue };
            let value = sampler.read(track);
            // Nearly every track of a model's clip gives a value that can be used as it is.
            let is_plain = replaces && !(is_placed && self.nodes.get(slot).is_some_and(|node| node.is_placed));
            match track.property {
                AnimatedProperty::Translation if is_plain => pose.transforms[slot].translation = value.truncate(),
                AnimatedProperty::Scale if is_plain => pose.transforms[slot].scale = value.truncate(),
                AnimatedProperty::Rotation if is_plain && matches!(track.interpolation, Interpolation::Spherical) => {
                    pose.transforms[slot].rotation = Quat::from_vec4(value);
                }
                _ => self.mix_in(pose, (clip, track, slot), value, weight),
            }
        }
    }

    /// Lays one value of a track over a pose, by `weight`.
    #[inline(never)]
    fn mix_in(&self, pose: &mut Pose, (clip, track, slot): (&Clip, &Track, usize), value: Vec4, weight: f32) {
        if let AnimatedProperty::Morph(_) = track.property {
            pose.weights[slot] = if weight >= 1.0 { value.x } else { pose.weights[slot].lerp(value.x, weight) };
            return;
        }
        let at = &mut pose.transforms[slot];
        let value = if clip.is_relative {
            offset_from(&self.rest.transforms[slot], track.property, value)
        } else if self.nodes[slot].is_placed {
            self.placed(at, track.property, value)
        } else {
            value
        };
        match track.property {
            AnimatedProperty::Translation => at.translation = mixed(at.translation, value.truncate(), weight),
            AnimatedProperty::Rotation => {
                let turn = rotation::renormalized(Quat::from_vec4(value.normalize_or(Vec4::W)));
                at.rotation = turned(at.rotation, turn, weight);
            }
            _ => at.scale = mixed(at.scale, value.truncate(), weight),
        }
    }

    /// Converts a top node's value from the model's own space to its object's.
    fn placed(&self, present: &Transform, property: AnimatedProperty, value: Vec4) -> Vec4 {
        let frame = &self.placement;
        match property {
            AnimatedProperty::Translation => frame.point_out(value.truncate()).extend(0.0),
            AnimatedProperty::Rotation => frame.rotation_out(Quat::from_vec4(value)).into(),
            _ => {
                let own =
                    Transform { rotation: frame.rotation_in(present.rotation), scale: value.truncate(), ..*present };
                frame.child(&own).transform.scale.extend(0.0)
            }
        }
    }

    /// Puts the objects in a pose. What the world cannot hold is left out.
    pub fn write(&mut self, objects: &mut Objects, pose: &Pose) {
        for ((node, to), written) in self.nodes.iter().zip(&pose.transforms).zip(&mut self.written.transforms) {
            let object = node.object;
            if written == to || !objects.is_alive(object) || objects.parent(object) != node.parent {
                continue;
            }
            let is_near_one = |scale: Vec3| scale.abs_diff_eq(Vec3::ONE, PLAIN_SCALE);
            let place = &objects.nodes[object];
            let is_plain = !place.following.follows
                && !place.is_watched()
                && is_within(to.translation, PLAIN_TRANSLATION)
                && (to.scale == written.scale || (is_near_one(to.scale) && is_near_one(written.scale)));
            if is_plain {
                (*objects.nodes.edit(object), *written) = (*to, *to);
            } else {
                write_with_checks(objects, object, to);
                *written = objects.transform(object);
            }
        }
        for (&(holder, index), &weight) in self.morphs.iter().zip(&pose.weights) {
            objects.set_morph_weight(holder, index, weight);
        }
        self.written.weights.clone_from(&pose.weights);
    }
}

#[inline(never)]
fn write_with_checks(objects: &mut Objects, object: Object, to: &Transform) {
    let from = objects.transform(object);
    if from.translation != to.translation {
        objects.set_translation(object, to.translation, Space::Parent).ok();
    }
    if from.rotation != to.rotation {
        objects.nodes.edit(object).rotation = to.rotation;
    }
    if from.scale != to.scale {
        objects.set_scale(object, to.scale).ok();
    }
}

/// Returns the value that an offset stands for.
fn offset_from(rest: &Transform, property: AnimatedProperty, offset: Vec4) -> Vec4 {
    let offset = offset.truncate();
    match property {
        AnimatedProperty::Translation => (rest.translation + offset).extend(0.0),
        AnimatedProperty::Rotation => (rest.rotation * rotation::from_euler(offset.as_dvec3())).into(),
        _ => (rest.scale * offset).extend(0.0),
    }
}
