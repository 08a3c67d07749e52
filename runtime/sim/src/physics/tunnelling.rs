//! The last guard against a fast body passing through a collider.
//!
//! Rapier sweeps a fast body, but not one that already touches. So a body that strikes with one corner and starts to
//! spin can go through in the next step. Here the middle of each of its parts is followed, which no spin moves much.

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::Ray;

use super::index::{Volume, pose_of};
use super::mirror::{Mirror, Surface};
use super::queries::cast_ray_at;
use super::{Hit, Impact};
use crate::followers::carry_to;
use crate::{Object, TICK_SECONDS, World};

/// The middle of a body's part has gone into another collider.
struct Breach {
    part: Object,
    hit: Hit,
    /// The part of the step after which it did, from 0 to 1.
    time: f32,
    /// The way from where the middle is to where it should have stopped.
    way_back: Vec3,
    /// How fast the collider moved there.
    velocity: Vec3,
}

impl World {
    /// Call it for each body that has moved in a step, once all have.
    pub(super) fn undo_tunnelling(&mut self, body: Object) {
        let link = &self.start_mirror().links[&body];
        if link.previous.translation.distance(link.pose.translation) <= link.thickness() / 2.0 {
            return;
        }
        self.sync_physics();
        let Some(mirror) = &self.physics.mirror else { return };
        let parts = mirror.links[&body].parts().filter_map(|part| self.physics.colliders.get(part));
        let breaches =
            parts.filter(|part| part.form.is_convex()).filter_map(|part| self.first_breach(mirror, body, part));
        let Some(breach) = breaches.min_by(|a, b| a.time.total_cmp(&b.time)) else { return };

        let other_body = mirror.body_of(breach.hit.object);
        let position = self.position(body) + breach.way_back.as_dvec3();
        carry_to(&mut self.nodes, body, position);
        let pose = pose_of(&self.global(body));
        if let Some(link) = self.start_mirror().links.get_mut(&body) {
            link.pose = pose;
        }
        let surfaces = [breach.part, breach.hit.object].map(|object| self.component::<Surface>(object));
        let bounce = surfaces.iter().flatten().map(|surface| surface.bounce).fold(0.0, f32::max);
        let Some(rigid) = self.rigid_mut(body) else { return };
        rigid.set_position(pose, true);
        let closing_speed = (breach.velocity - rigid.linvel()).dot(breach.hit.normal);
        // Two bodies share the blow, which Rapier sees to in the next step.
        if closing_speed > 0.0 && other_body.is_none() {
            rigid.set_linvel(rigid.linvel() + breach.hit.normal * closing_speed * (1.0 + bounce), true);
            let (pair, parts) = ([body, breach.hit.object], [breach.part, breach.hit.object]);
            self.add_impact(Impact { pair, parts, closing_speed, normal: -breach.hit.normal, point: breach.hit.point });
        }
    }

    fn first_breach(&self, mirror: &Mirror, body: Object, part: &Volume) -> Option<Breach> {
        let link = &mirror.links[&body];
        let end = part.pose * part.shape.mass_properties(1.0).local_com;
        let start = link.previous * link.pose.inverse_transform_point(end);
        let near = self.physics.colliders.touching(Aabb::new(start.min(end), start.max(end)));
        let breaches = near.filter_map(|other| {
            let owner = mirror.body_of(other.object).unwrap_or(other.object);
            let others_link = mirror
                .links
                .get(&owner)
                .filter(|_| other.layers.meets(&part.layers) && !self.nodes.are_kin(body, owner))?;
            // The path as the collider saw it, which may have moved too.
            let carried = others_link.pose * others_link.previous.inverse_transform_point(start);
            let (direction, length) =
                Some((end - carried).normalize_and_length()).filter(|&(_, length)| length > 0.0)?;
            let hit = cast_ray_at(other, &Ray::new(carried, direction), length)
                .filter(|hit| hit.normal.dot(direction) < 0.0)?;
            let stop = hit.point + hit.normal * part.shape.ccd_thickness();
            let velocity = (carried - start) / TICK_SECONDS as f32;
            Some((
                Breach { part: part.object, hit, time: hit.distance / length, way_back: stop - end, velocity },
                other.serial,
            ))
        });
        breaches.min_by(|a, b| a.0.time.total_cmp(&b.0.time).then(a.1.cmp(&b.1))).map(|(breach, _)| breach)
    }

    /// Unless the pair has already had one in this step.
    fn add_impact(&mut self, impact: Impact) {
        let impact = impact.older_first(&self.nodes);
        let order = |impact: &Impact| impact.pair.map(|object| self.nodes[object].serial);
        let was_pressing = self
            .physics
            .mirror
            .as_mut()
            .is_some_and(|it| it.pressing.insert(impact.pair, impact.closing_speed).is_some());
        if let Some(place) =
            self.physics.impacts.binary_search_by_key(&order(&impact), order).err().filter(|_| !was_pressing)
        {
            self.physics.impacts.insert(place, impact);
        }
    }
}
