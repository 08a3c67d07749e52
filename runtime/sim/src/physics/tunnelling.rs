//! The last guard against a fast body passing through a collider.
//!
//! Rapier sweeps a fast body, but not one that already touches. So a body that strikes with one corner and starts to
//! spin can go through in the next step. Here the middle of each of its parts is followed, which no spin moves much.

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::Ray;

use super::PhysicsWorld;
use super::impacts::Impact;
use super::index::{Volume, pose_of};
use super::queries::{Hit, cast_ray_at};
use super::rigid_bodies::{ColliderSettings, RigidBodies};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::move_to_global;

/// The middle of a body's part has gone into another collider.
struct Penetration {
    part: Object,
    hit: Hit,
    /// The part of the step after which it did, from 0 to 1.
    time: f32,
    /// The way from where the middle is to where it should have stopped.
    way_back: Vec3,
    /// How fast the collider moved there.
    velocity: Vec3,
}

impl PhysicsWorld {
    /// Puts a body back if it has passed through a collider. Call it for each body that has moved in a step, once all
    /// have.
    pub(super) fn undo_tunnelling(&mut self, objects: &mut Objects, body: Object) {
        let link = &self.start_rigid_bodies().links[&body];
        if link.previous.translation.distance(link.pose.translation) <= link.thickness() / 2.0 {
            return;
        }
        self.sync(objects);
        let Some(rigid_bodies) = &self.rigid_bodies else { return };
        let parts = rigid_bodies.links[&body].parts().filter_map(|part| self.colliders.get(part));
        let penetrations = parts
            .filter(|part| part.collision_shape.is_convex())
            .filter_map(|part| self.first_penetration(objects, rigid_bodies, body, part));
        let Some(penetration) = penetrations.min_by(|a, b| a.time.total_cmp(&b.time)) else { return };

        let other_body = rigid_bodies.body_of(penetration.hit.object);
        let position = objects.position(body) + penetration.way_back.as_dvec3();
        move_to_global(&mut objects.nodes, body, position);
        let pose = pose_of(&objects.global(body));
        if let Some(link) = self.start_rigid_bodies().links.get_mut(&body) {
            link.pose = pose;
        }
        let surfaces =
            [penetration.part, penetration.hit.object].map(|object| objects.component::<ColliderSettings>(object));
        let bounce = surfaces.iter().flatten().map(|surface| surface.bounce).fold(0.0, f32::max);
        let Some(rigid) = self.rigid_mut(body) else { return };
        rigid.set_position(pose, true);
        let closing_speed = (penetration.velocity - rigid.linvel()).dot(penetration.hit.normal);
        // Two bodies share the blow, which Rapier sees to in the next step.
        if closing_speed > 0.0 && other_body.is_none() {
            rigid.set_linvel(rigid.linvel() + penetration.hit.normal * closing_speed * (1.0 + bounce), true);
            let (pair, parts) = ([body, penetration.hit.object], [penetration.part, penetration.hit.object]);
            self.add_impact(
                objects,
                Impact { pair, parts, closing_speed, normal: -penetration.hit.normal, point: penetration.hit.point },
            );
        }
    }

    fn first_penetration(
        &self,
        objects: &Objects,
        rigid_bodies: &RigidBodies,
        body: Object,
        part: &Volume,
    ) -> Option<Penetration> {
        let link = &rigid_bodies.links[&body];
        let end = part.pose * part.shape.mass_properties(1.0).local_com;
        let start = link.previous * link.pose.inverse_transform_point(end);
        let near = self.colliders.touching(Aabb::new(start.min(end), start.max(end)));
        let penetrations = near.filter_map(|other| {
            let owner = rigid_bodies.body_of(other.object).unwrap_or(other.object);
            let others_link = rigid_bodies
                .links
                .get(&owner)
                .filter(|_| other.layers.meets(&part.layers) && !objects.nodes.are_related(body, owner))
                .filter(|_| !rigid_bodies.joined.contains(&[body, owner]))?;
            // The path as the collider saw it, which may have moved too.
            let carried = others_link.pose * others_link.previous.inverse_transform_point(start);
            let (direction, length) =
                Some((end - carried).normalize_and_length()).filter(|&(_, length)| length > 0.0)?;
            let hit = cast_ray_at(other, &Ray::new(carried, direction), length)
                .filter(|hit| hit.normal.dot(direction) < 0.0)?;
            let stop = hit.point + hit.normal * part.shape.ccd_thickness();
            let velocity = (carried - start) / self.clock.step_seconds() as f32;
            Some((
                Penetration { part: part.object, hit, time: hit.distance / length, way_back: stop - end, velocity },
                other.serial,
            ))
        });
        penetrations
            .min_by(|a, b| a.0.time.total_cmp(&b.0.time).then(a.1.cmp(&b.1)))
            .map(|(penetration, _)| penetration)
    }

    /// Unless the pair has already had one in this step.
    fn add_impact(&mut self, objects: &Objects, impact: Impact) {
        let impact = impact.older_first(&objects.nodes);
        let order = |impact: &Impact| impact.pair.map(|object| objects.nodes[object].serial);
        let was_pressing = self
            .rigid_bodies
            .as_mut()
            .is_some_and(|it| it.pressing.insert(impact.pair, impact.closing_speed).is_some());
        if let Some(place) = self.impacts.binary_search_by_key(&order(&impact), order).err().filter(|_| !was_pressing) {
            self.impacts.insert(place, impact);
        }
    }
}
