//! Two-bone inverse kinematics: bending a limb so that its end comes to a point.

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::Space;
use crate::math::rotation;

/// A limb that is off its line by less than this part of its length counts as straight.
const STRAIGHT: f64 = 1e-4;

/// Where the end of a limb is to be. All is in global space.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Reach {
    pub target: Vec3,
    /// A point toward which the middle joint bends. Without one, it bends the way that it already does.
    pub pole: Option<Vec3>,
    /// How the end itself is to be turned. Without it, the end turns with its parent.
    pub rotation: Option<Quat>,
    /// How much of the bend is made, from 0 to 1.
    pub weight: f32,
}

#[derive(Serialize, Deserialize)]
struct Bend {
    /// The end, its parent and its grandparent.
    limb: [Object; 3],
    reach: Reach,
    /// The limb's own rotations before and after the bend, while it is bent.
    applied: Option<[[Quat; 3]; 2]>,
    /// Whether the tick that it was for is over.
    is_spent: bool,
}

/// The limbs that are bent for this tick, in the order in which they were asked for.
#[derive(Default, Serialize, Deserialize)]
pub struct Reaches(Vec<Bend>);

impl Reaches {
    /// Bends a limb now, and again after this tick's animations. Returns false if `end` has no grandparent.
    pub fn add(&mut self, objects: &mut Objects, end: Object, reach: Reach) -> bool {
        let Some((middle, top)) = objects.parent(end).and_then(|it| Some((it, objects.parent(it)?))) else {
            return false;
        };
        let mut bend = Bend { limb: [end, middle, top], reach, applied: None, is_spent: false };
        // A limb that is asked for twice takes the later target. The component keeps this from being a search.
        let known =
            objects.component::<BendIndex>(end).filter(|it| self.0.get(it.0).is_some_and(|it| it.limb[0] == end));
        if let Some(BendIndex(index)) = known {
            self.0[index].undo(objects);
            bend.apply(objects);
            self.0[index] = bend;
        } else {
            objects.set_component(end, Some(BendIndex(self.0.len())));
            bend.apply(objects);
            self.0.push(bend);
        }
        true
    }

    /// Lets go of the last tick's limbs. Those that were asked for between ticks count for this one.
    pub(crate) fn begin_tick(&mut self, objects: &mut Objects) {
        self.undo(objects);
        self.0.retain(|bend| !bend.is_spent && objects.contains(bend.limb[0]));
        for (index, bend) in self.0.iter().enumerate() {
            objects.set_component(bend.limb[0], Some(BendIndex(index)));
        }
    }

    pub(crate) fn undo(&mut self, objects: &mut Objects) {
        self.0.iter_mut().rev().for_each(|bend| bend.undo(objects));
    }

    pub(crate) fn apply(&mut self, objects: &mut Objects) {
        self.0.iter_mut().for_each(|bend| bend.apply(objects));
    }

    pub(crate) fn end_tick(&mut self) {
        self.0.iter_mut().for_each(|bend| bend.is_spent = true);
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        for Bend { reach, .. } in &mut self.0 {
            (reach.target, reach.pole) = (reach.target + offset, reach.pole.map(|pole| pole + offset));
        }
    }
}

/// Where the bend of a limb's end was last put in [`Reaches`].
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct BendIndex(usize);

impl Bend {
    fn apply(&mut self, objects: &mut Objects) {
        let [end, middle, top] = self.limb;
        if !objects.is_alive(end) || objects.parent(end) != Some(middle) || objects.parent(middle) != Some(top) {
            return;
        }
        let rotations = |objects: &Objects| self.limb.map(|bone| objects.transform(bone).rotation);
        let before = rotations(objects);
        bend(objects, self.limb, &self.reach);
        for ((bone, from), to) in self.limb.into_iter().zip(before).zip(rotations(objects)) {
            objects.nodes.edit(bone).rotation = rotation::toward(from, to, self.reach.weight);
        }
        self.applied = Some([before, rotations(objects)]);
    }

    /// Turns the bones back, but for any that something else has turned since.
    fn undo(&mut self, objects: &mut Objects) {
        let Some([before, after]) = self.applied.take() else { return };
        for ((bone, before), after) in self.limb.into_iter().zip(before).zip(after) {
            if objects.contains(bone) && objects.transform(bone).rotation == after {
                objects.nodes.edit(bone).rotation = before;
            }
        }
    }
}

fn bend(objects: &mut Objects, [end, middle, top]: [Object; 3], reach: &Reach) {
    let base = objects.position(top);
    let (joint, tip, target) =
        (objects.position(middle) - base, objects.position(end) - base, reach.target.as_dvec3() - base);
    let (upper, lower) = (joint.length(), tip.distance(joint));
    let Some(along) = target.try_normalize().or(tip.try_normalize()) else { return };
    let distance = target.length().clamp((upper - lower).abs(), upper + lower).max(f64::MIN_POSITIVE);

    // The limb first swings to the target as it is, which keeps the plane that it bends in.
    let swing = rotation::from_to(tip, along);
    let across = |offset: DVec3| {
        Some(offset.reject_from_normalized(along))
            .filter(|it| it.length() > STRAIGHT * (upper + lower))
            .map(DVec3::normalize)
    };
    let (present, toward_pole) = (across(swing * joint), reach.pole.and_then(|pole| across(pole.as_dvec3() - base)));
    let side = toward_pole.or(present).unwrap_or_else(|| along.any_orthonormal_vector());
    let roll = present.map_or(0.0, |present| libm::atan2(present.cross(side).dot(along), present.dot(side)));
    let swing = rotation::about_unit(along, roll.to_degrees()) * swing;

    // The law of cosines says how far along the line to the target the middle joint lies.
    let ahead = ((upper * upper - lower * lower + distance * distance) / (2.0 * distance)).clamp(-upper, upper);
    let wanted = along * ahead + side * (upper * upper - ahead * ahead).sqrt();
    objects.rotate(top, (rotation::from_to(swing * joint, wanted) * swing).as_quat(), Space::Global);
    let (joint, tip) = (objects.position(middle) - base, objects.position(end) - base);
    objects.rotate(middle, rotation::from_to(tip - joint, along * distance - joint).as_quat(), Space::Global);
    if let Some(rotation) = reach.rotation {
        objects.set_rotation(end, rotation, Space::Global);
    }
}
