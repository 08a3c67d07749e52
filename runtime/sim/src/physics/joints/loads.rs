//! The force that each joint bears.
//!
//! Rapier tells only what a joint bore in the last of a step's substeps, so it would miss most jerks and blows. Those
//! show in the momentum that a body has gained or lost beyond what its forces, contacts and steady loads explain.

use glam::Vec3;
use rapier3d::prelude::{ImpulseJoint, RigidBodyHandle};
use rustc_hash::FxHashMap;

use super::links::EXTRA_SUBSTEPS;
use super::{JointKind, Joints, PlacedJoint};
use crate::physics::PhysicsWorld;
use crate::physics::rigid_bodies::RigidBodies;

/// A rope counts as taut if it is no more than this many metres short of its length.
const SLACK: f32 = 0.02;

/// The momentum that each jointed body would have after a step in which nothing held or touched it.
type Momenta = FxHashMap<RigidBodyHandle, Vec3>;

/// What a body's joints bear between them.
#[derive(Default)]
struct BodyLoad {
    /// The sum of their steady forces, in newtons.
    steady: f32,
    /// How many of them could have taken a jerk.
    taut: u32,
}

/// Returns the force in the last substep, which lasted so many seconds.
fn steady_force(kind: JointKind, joint: &ImpulseJoint, seconds: f32) -> f32 {
    let locked = Vec3::new(joint.impulses[0], joint.impulses[1], joint.impulses[2]);
    let along = match kind {
        JointKind::Slider | JointKind::Rope | JointKind::Spring { .. } => {
            joint.data.limits[0].impulse + joint.data.motors[0].impulse
        }
        _ => 0.0,
    };
    locked.extend(along).length() / seconds
}

impl RigidBodies {
    fn is_taut(&self, placed: &PlacedJoint, joint: &ImpulseJoint, bodies: [RigidBodyHandle; 2]) -> bool {
        let [other, own] = [(bodies[0], joint.data.local_anchor1()), (bodies[1], joint.data.local_anchor2())]
            .map(|(body, anchor)| *self.rapier.bodies[body].position() * anchor);
        match placed.joint.kind {
            JointKind::Rope => other.distance(own) >= placed.length - SLACK,
            JointKind::Spring { .. } => false,
            _ => true,
        }
    }

    /// Returns the least impulse that its joints can have given a body in the last step.
    fn impulse_of_joints(&self, body: RigidBodyHandle, expected: Vec3) -> f32 {
        let rigid = &self.rapier.bodies[body];
        let (mut gained, mut friction) = (rigid.linvel() * rigid.mass() - expected, 0.0);
        for &collider in rigid.colliders() {
            for pair in self.rapier.contact_pairs_with(collider) {
                // A contact's normal points away from its first collider.
                gained += pair.total_impulse() * if pair.collider1 == collider { 1.0 } else { -1.0 };
                friction += pair.total_impulse_magnitude() * self.rapier.colliders[collider].friction();
            }
        }
        gained.length() - friction
    }
}

impl PhysicsWorld {
    /// Call it just before a step, and hand the result to [`Joints::measure`] just after.
    pub(in crate::physics) fn expected_momenta(&self) -> Momenta {
        let Some(rigid_bodies) = &self.rigid_bodies else { return Momenta::default() };
        let seconds = self.clock.step_seconds() as f32;
        let bodies = rigid_bodies.joints.values().flat_map(|link| link.bodies);
        let expect = |body: RigidBodyHandle| {
            let rigid = Some(&rigid_bodies.rapier.bodies[body]).filter(|rigid| rigid.is_dynamic())?;
            let momentum = rigid.linvel() * rigid.mass() + rigid.user_force() * seconds;
            Some((body, momentum / (1.0 + seconds * rigid.linear_damping())))
        };
        bodies.filter_map(expect).collect()
    }
}

impl Joints {
    /// Notes what each joint has borne in a step, and breaks those for which that was too much.
    pub(in crate::physics) fn measure(&mut self, rigid_bodies: &RigidBodies, expected: &Momenta) {
        let parameters = &rigid_bodies.rapier.integration_parameters;
        let substep = parameters.dt / (parameters.num_solver_iterations + EXTRA_SUBSTEPS) as f32;
        let (mut loads, mut taut) = (FxHashMap::<RigidBodyHandle, BodyLoad>::default(), Vec::new());
        for placed in self.placed.values_mut() {
            let link = rigid_bodies.joints.get(&placed.number);
            let Some((link, joint)) =
                link.and_then(|it| Some((it, rigid_bodies.rapier.impulse_joints.get(it.handle)?)))
            else {
                placed.force = 0.0;
                continue;
            };
            // What sleeps bears what it did.
            if link
                .bodies
                .iter()
                .all(|body| !expected.contains_key(body) || rigid_bodies.rapier.bodies[*body].is_sleeping())
            {
                continue;
            }
            placed.force =
                Some(steady_force(placed.joint.kind, joint, substep)).filter(|it| it.is_finite()).unwrap_or(0.0);
            let is_taut = rigid_bodies.is_taut(placed, joint, link.bodies);
            for body in link.bodies {
                let load = loads.entry(body).or_default();
                (load.steady, load.taut) = (load.steady + placed.force, load.taut + u32::from(is_taut));
            }
            taut.extend(is_taut.then_some((placed, link.bodies)));
        }
        for (placed, bodies) in taut {
            let share = |body: RigidBodyHandle| {
                let whole = rigid_bodies.impulse_of_joints(body, *expected.get(&body)?) / parameters.dt;
                Some((whole - loads[&body].steady) / loads[&body].taut as f32).filter(|share| share.is_finite())
            };
            placed.force += bodies.into_iter().filter_map(share).fold(0.0, f32::max);
        }
        let broken = self.placed.extract_if(.., |_, placed| placed.force > placed.joint.breaks_at);
        self.broken.extend(broken.filter_map(|((_, name), placed)| Some((placed.ends[1].object?, name))));
    }
}
