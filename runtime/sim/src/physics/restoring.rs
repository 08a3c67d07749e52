//! What physics saves beside its fields, and makes again when they have been read.

use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, IntegrationParameters, Shape, TypedShape};
use rustc_hash::FxHashSet;

use super::PhysicsWorld;
use super::index::Volume;
use super::joints::EXTRA_SUBSTEPS;
use super::rigid_bodies::RigidBodies;
use super::saved_trees;
use crate::clock::TICK_SECONDS;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::mesh::Mesh;

/// About how many bytes Rapier takes for a collider with its body, and for a pair that may touch.
const COLLIDER_BYTES: usize = 1200;
const PAIR_BYTES: usize = 1000;

/// Rapier's world, for `#[serde(with)]`. Its own serialisation would repeat a shape for each collider that has it, so a
/// snapshot in memory keeps a copy instead.
pub(super) mod rapier_world {
    use rapier3d::prelude::PhysicsWorld;
    use serde::{Deserializer, Serializer};

    use crate::snapshot::sharing;

    /// The pipelines hold only scratch space.
    fn copy(world: &PhysicsWorld) -> PhysicsWorld {
        PhysicsWorld {
            gravity: world.gravity,
            integration_parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            impulse_joints: world.impulse_joints.clone(),
            ..PhysicsWorld::new()
        }
    }

    pub fn serialize<S: Serializer>(world: &PhysicsWorld, to: S) -> Result<S::Ok, S::Error> {
        sharing::serialize_copy(world, copy, to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PhysicsWorld, D::Error> {
        sharing::deserialize_copy(copy, from)
    }
}

impl PhysicsWorld {
    /// Returns Rapier's colliders whose shapes are no longer their objects', and are to be replaced in the next step.
    pub(crate) fn reshaped_colliders(&self) -> Vec<ColliderHandle> {
        let parts = self.rigid_bodies.iter().flat_map(|it| it.links.values()).flat_map(|link| &link.parts);
        let reshaped = parts
            .filter(|part| self.colliders.get(part.object).is_none_or(|it| !Arc::ptr_eq(&it.shape.0, &part.shape.0)));
        reshaped.map(|part| part.handle).collect()
    }

    /// Makes again what is not saved. Returns None if what was read is not sound.
    pub(crate) fn restore(&mut self, objects: &Objects, reshaped: &[ColliderHandle]) -> Option<()> {
        self.sensors.restore()?;
        self.colliders.restore()?;
        self.attractors.restore(objects, &self.colliders)?;
        let Some(RigidBodies { rapier, links, .. }) = self.rigid_bodies.as_deref_mut() else { return Some(()) };
        let reshaped: FxHashSet<_> = reshaped.iter().collect();
        links.values_mut().flat_map(|link| &mut link.parts).try_for_each(|part| {
            let own = self.colliders.get(part.object).filter(|_| !reshaped.contains(&part.handle)).map(|it| &*it.shape);
            part.shape = own.unwrap_or(rapier.colliders.get(part.handle)?.shared_shape()).clone();
            Some(())
        })
    }

    /// Says whether what has been read from a file can be stepped, in so far as Rapier lets that be seen.
    pub(crate) fn is_sound(&self, objects: &Objects) -> bool {
        self.clock.is_sound()
            && self.gravity.is_finite()
            && self.sensors.is_sound(&objects.nodes)
            && self.colliders.is_sound(&objects.nodes)
            && self.rigid_bodies.as_ref().is_none_or(|it| it.is_sound(objects))
    }

    /// Returns the meshes that sensors and colliders have been made of.
    pub(crate) fn meshes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        self.sensors.all().iter().chain(self.colliders.all()).filter_map(|it: &Volume| it.collision_shape.mesh())
    }

    /// Returns about how many bytes a snapshot's copy of Rapier's world takes.
    pub fn copied_bytes(&self) -> usize {
        let bytes = |RigidBodies { rapier, .. }: &RigidBodies| {
            COLLIDER_BYTES * rapier.colliders.len() + PAIR_BYTES * rapier.narrow_phase.contact_pairs().count()
        };
        self.rigid_bodies.as_deref().map_or(0, bytes)
    }
}

impl RigidBodies {
    fn is_sound(&self, objects: &Objects) -> bool {
        let (rapier, given) = (&self.rapier, self.rapier.integration_parameters);
        let usual = IntegrationParameters {
            dt: given.dt.clamp(0.0, 4.01 * TICK_SECONDS as f32),
            num_solver_iterations: given.num_solver_iterations.clamp(4, 16),
            warmstart_coefficient: given.warmstart_coefficient,
            ..Self::new(std::iter::empty()).rapier.integration_parameters
        };
        let is_object = |bits: u128| Object::from_bits(bits as u64).is_some_and(|it| it.index() < objects.slot_count());
        // A collider's pairs and a body's joints are linked lists, which must end.
        let (pairs, joints) = (rapier.narrow_phase.contact_pairs().count(), rapier.impulse_joints.len());
        given == usual
            && saved_trees::is_sound(rapier.query_pipeline().bvh)
            && rapier.soft_bodies.is_empty()
            && rapier.multibody_joints.iter().next().is_none()
            && self.links.iter().all(|(&object, link)| objects.contains(object) && rapier.bodies.contains(link.handle))
            && self.bodies.values().all(|object| self.links.contains_key(object))
            && rapier.bodies.iter().all(|(handle, body)| {
                body.additional_solver_iterations() <= EXTRA_SUBSTEPS
                    && body.additional_pgs_iterations() == 0
                    && body
                        .colliders()
                        .iter()
                        .all(|&it| rapier.colliders.get(it).is_some_and(|it| it.parent() == Some(handle)))
                    && rapier.impulse_joints.attached_joints(handle).nth(joints).is_none()
            })
            && rapier.colliders.iter().all(|(handle, collider)| {
                is_object(collider.user_data)
                    && is_sound_shape(collider.shape())
                    && rapier.narrow_phase.contact_pairs_with(handle).nth(pairs).is_none()
            })
    }
}

/// Says whether a shape is of a kind that Orrery makes, with a sound tree if it has one.
fn is_sound_shape(shape: &dyn Shape) -> bool {
    use TypedShape::{Ball, Capsule, ConvexPolyhedron, Cuboid, TriMesh};
    match shape.as_typed_shape() {
        Ball(_) | Cuboid(_) | Capsule(_) | ConvexPolyhedron(_) => true,
        TriMesh(mesh) => saved_trees::is_sound(mesh.bvh()),
        _ => false,
    }
}
