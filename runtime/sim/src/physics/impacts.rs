//! Which contacts Rapier may solve, and which of those it solved are impacts.

use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactModificationContext, ContactPair, EventHandler,
    ModifiableContacts, PairFilterContext, PhysicsHooks, RigidBodyHandle, RigidBodySet, SoftBodySet, SoftBodyTearEvent,
    SolverFlags,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::index::{Volume, VolumeIndex};
use super::seams;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::TransformNodes;

/// Closing speeds in m/s: for a pair that was apart, and for one that was already pressing, as when a body that
/// slides along a floor meets a wall.
const FIRST_TOUCH: f32 = 0.05;
const FRESH_BLOW: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    /// The two objects, the older first. For a part of a body, it is the object that has the body.
    pub pair: [Object; 2],
    /// The objects whose colliders met, in the same order.
    pub parts: [Object; 2],
    /// The speed along the normal just before they met, in m/s.
    pub closing_speed: f32,
    /// The normal, pointing from the first object toward the second.
    pub normal: Vec3,
    pub point: Vec3,
}

impl Impact {
    pub(super) fn older_first(self, nodes: &TransformNodes) -> Self {
        let ([a, b], [first, second]) = (self.pair, self.parts);
        if nodes[a].serial < nodes[b].serial {
            self
        } else {
            Self { pair: [b, a], parts: [second, first], normal: -self.normal, ..self }
        }
    }
}

/// The pairs that pushed on each other in the last step, and how fast they were closing.
pub(super) type PressingPairs = FxHashMap<[Object; 2], f32>;

/// A body's centre of mass and its linear and angular velocities, as the step began.
pub(super) type BodyMotion = [Vec3; 3];

/// Sees one step through.
pub(super) struct ContactHooks<'a> {
    pub nodes: &'a TransformNodes,
    pub colliders: &'a VolumeIndex,
    /// For each collider of a body, the object that has the body.
    pub owners: &'a FxHashMap<Object, Object>,
    pub joined: &'a FxHashSet<[Object; 2]>,
    pub motions: FxHashMap<RigidBodyHandle, BodyMotion>,
    pub solved: Mutex<Vec<Impact>>,
}

impl ContactHooks<'_> {
    /// Returns the impacts among the solved contacts, older objects first.
    pub fn impacts(self, pressing: &mut PressingPairs) -> Vec<Impact> {
        let mut solved = self.solved.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Of the parts of two bodies that meet at once, the hardest blow counts.
        let serials = |objects: [Object; 2]| objects.map(|object| self.nodes[object].serial);
        solved.sort_by(|a, b| {
            let by_speed = b.closing_speed.total_cmp(&a.closing_speed);
            serials(a.pair).cmp(&serials(b.pair)).then(by_speed).then(serials(a.parts).cmp(&serials(b.parts)))
        });
        solved.dedup_by_key(|impact| impact.pair);
        let before =
            std::mem::replace(pressing, solved.iter().map(|impact| (impact.pair, impact.closing_speed)).collect());
        solved.retain(|impact| match before.get(&impact.pair) {
            None => impact.closing_speed > FIRST_TOUCH,
            Some(&last) => impact.closing_speed > FRESH_BLOW && last <= FRESH_BLOW,
        });
        solved
    }

    fn owner(&self, collider: Object) -> Object {
        self.owners.get(&collider).copied().unwrap_or(collider)
    }

    /// Returns whether two colliders may touch. Relatives may not, or a body would push itself along by a collider that
    /// it carries.
    fn may_touch(&self, a: &Volume, b: &Volume) -> bool {
        let owners = [self.owner(a.object), self.owner(b.object)];
        a.layers.meets(&b.layers) && !self.nodes.are_related(owners[0], owners[1]) && !self.joined.contains(&owners)
    }

    fn velocity_at(&self, bodies: &RigidBodySet, body: Option<RigidBodyHandle>, point: Vec3) -> Vec3 {
        body.map_or(Vec3::ZERO, |body| match self.motions.get(&body) {
            Some([center, linear, angular]) => *linear + angular.cross(point - *center),
            None => bodies[body].velocity_at_point(point),
        })
    }
}

fn objects_of(colliders: &ColliderSet, handles: [ColliderHandle; 2]) -> Option<[Object; 2]> {
    let object = |handle| Object::from_bits(colliders.get(handle)?.user_data as u64);
    Some([object(handles[0])?, object(handles[1])?])
}

impl PhysicsHooks for ContactHooks<'_> {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = objects_of(context.colliders, [context.collider1, context.collider2])?;
        let (first, second) = (self.colliders.get(a)?, self.colliders.get(b)?);
        // Rapier asks again before it sweeps a fast body, which by then knows where it is going.
        let rigid = context.rigid_body1.map(|handle| &context.bodies[handle]);
        let swept = rigid.filter(|rigid| rigid.is_dynamic() && rigid.next_position() != rigid.position());
        let grazes = swept.is_some_and(|rigid| {
            let to = rigid.next_position() * rigid.position().inverse() * first.pose;
            !self.owners.contains_key(&b) && seams::only_grazes(first, &to, second)
        });
        (self.may_touch(first, second) && !grazes).then_some(SolverFlags::COMPUTE_RIGID_IMPULSES)
    }

    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let objects = objects_of(context.colliders, [context.collider1, context.collider2]);
        let Some([Some(first), Some(second)]) = objects.map(|pair| pair.map(|object| self.colliders.get(object)))
        else {
            return;
        };
        let is_body = |volume: &Volume| self.owners.contains_key(&volume.object);
        let (body, wall) = if is_body(first) { (first, second) } else { (second, first) };
        let ModifiableContacts::Rigid(manifold) = &mut context.contacts else { return };
        let points = manifold
            .solver_contacts
            .iter()
            .map(|contact| if is_body(first) { contact.anchor2 } else { contact.anchor1 });
        let normal = if is_body(first) { -*manifold.normal } else { *manifold.normal };
        let can_cover = |other: &Volume| !is_body(other) && self.may_touch(body, other);
        if !is_body(wall) && seams::is_hidden(self.colliders, wall, points, normal, can_cover) {
            manifold.solver_contacts.clear();
        }
    }
}

impl EventHandler for ContactHooks<'_> {
    fn handle_contact_force_event(
        &self,
        _: f32,
        bodies: &RigidBodySet,
        colliders: &ColliderSet,
        contact: &ContactPair,
        _: f32,
    ) {
        let Some([a, b]) = objects_of(colliders, [contact.collider1, contact.collider2]) else { return };
        let blows = contact.solver_manifolds().iter().filter(|manifold| !manifold.data.solver_contacts.is_empty()).map(
            |manifold| {
                let data = &manifold.data;
                let points =
                    data.solver_contacts.iter().map(|contact| data.solver_contact_world_points(contact, bodies));
                // The side that is no body has not been moved by the step.
                let is_still = data.rigid_body1.is_none_or(|body| !bodies[body].is_dynamic());
                let point = points.map(|(first, second)| if is_still { first } else { second }).sum::<Vec3>()
                    / data.solver_contacts.len() as f32;
                let closing = self.velocity_at(bodies, data.rigid_body1, point)
                    - self.velocity_at(bodies, data.rigid_body2, point);
                (closing.dot(data.normal), data.normal, point)
            },
        );
        let hardest =
            blows.filter(|(speed, _, point)| speed.is_finite() && point.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((closing_speed, normal, point)) = hardest {
            let impact =
                Impact { pair: [a, b].map(|part| self.owner(part)), parts: [a, b], closing_speed, normal, point };
            self.solved.lock().unwrap_or_else(PoisonError::into_inner).push(impact.older_first(self.nodes));
        }
    }

    fn handle_collision_event(&self, _: &RigidBodySet, _: &ColliderSet, _: CollisionEvent, _: Option<&ContactPair>) {}

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}
