//! Particles, trails and lines. They are only seen: nothing reads them back.
//!
//! A tick notes only where and when particles were let out. Each one's place is a closed form of its age.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::looks::Tint;
use super::material::Blending;
use crate::clock::{TICK_SECONDS, WorldClock};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::math::random::Random;
use crate::math::transform::Transform;
use crate::snapshot::sharing;

/// The most particles, points of trails and lines that there may be. Past these limits, new ones are not made.
pub const MAX_PARTICLES: usize = 100_000;
pub const MAX_TRAIL_POINTS: usize = 100_000;
pub const MAX_LINES: usize = 100_000;

/// How a particle or a trail looks through its life. Each list is spread evenly over it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LifetimeLook {
    /// The sizes, in metres across.
    pub size: Vec<f32>,
    pub color: Vec<Vec3>,
    pub opacity: Vec<f32>,
    pub glow: f32,
    pub blending: Blending,
    pub texture: Option<Arc<str>>,
}

impl LifetimeLook {
    /// Returns the size, colour and opacity at the part `age` of its life.
    pub fn at(&self, age: f32) -> (f32, Vec3, f32) {
        fn along<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(keys: &[T], age: f32) -> T {
            let place = age.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
            keys[place as usize] * (1.0 - place.fract()) + keys[place.ceil() as usize] * place.fract()
        }
        (along(&self.size, age), along(&self.color, age) * self.glow, along(&self.opacity, age))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Emitter {
    pub name: Arc<str>,
    /// Particles a second, and at once as it appears.
    pub rate: f32,
    pub burst: u32,
    /// The least and the most of a particle's life in seconds, speed in m/s, and spin in degrees a second.
    pub life: [f32; 2],
    pub speed: [f32; 2],
    pub spin: [f32; 2],
    /// The direction in which particles leave, in the object's frame.
    pub direction: Vec3,
    /// How many degrees off the direction particles may leave.
    pub spread: f32,
    /// The radius of the ball that particles start in.
    pub radius: f32,
    pub gravity: Vec3,
    pub drag: f32,
    /// A particle is drawn out by so many seconds of its motion.
    pub stretch: f32,
    /// Whether the particles move with the object.
    pub attached: bool,
    pub look: LifetimeLook,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// How long each point of the trail lasts, in seconds.
    pub life: f32,
    pub look: LifetimeLook,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ActiveEmitters {
    /// The emitters, each with the number of particles that it is yet to spawn.
    emitters: Vec<(Arc<Emitter>, f32)>,
    intensity: f32,
}

/// The particles of one emitter from one tick.
#[derive(Serialize, Deserialize)]
pub struct ParticleBatch {
    #[serde(with = "sharing")]
    pub emitter: Arc<Emitter>,
    pub object: Object,
    /// The object's transform at the end of the tick, and how far it moved in that tick.
    pub at: Transform,
    stride: Vec3,
    pub tint: Vec3,
    born: f64,
    /// The seconds over which its particles were spawned, up to `born`.
    span: f32,
    /// How many were spawned. Some may have died.
    pub count: u32,
    seed: u64,
}

pub struct Particle {
    pub point: Vec3,
    pub velocity: Vec3,
    /// The particle's rotation on the screen, in radians.
    pub angle: f32,
    /// The part of the particle's life that has gone.
    pub age: f32,
}

impl ParticleBatch {
    /// Returns the particles that are alive at a time, as if they were spawned from `at`.
    pub fn particles(&self, at: Transform, time: f64) -> impl Iterator<Item = Particle> {
        let (emitter, mut random) = (&*self.emitter, Random::new(self.seed, &self.emitter.name));
        let (aim, scale) =
            (at.rotation * Quat::from_rotation_arc(Vec3::Z, emitter.direction), at.scale.abs().max_element());
        let widest = emitter.spread.to_radians().cos();
        (0..self.count).filter_map(move |_| {
            let [early, life, speed, spin, angle, depth, a, b, c, d] = [(); 10].map(|()| random.fraction() as f32);
            let between = |[low, high]: [f32; 2], part: f32| low + (high - low) * part;
            let on_sphere = |z: f32, turn: f32| {
                (glam::Vec2::from_angle(turn * std::f32::consts::TAU) * (1.0 - z * z).max(0.0).sqrt()).extend(z)
            };
            let (seconds, life) = ((time - self.born) as f32 + early * self.span, between(emitter.life, life));
            (0.0..life).contains(&seconds).then(|| {
                let start = at.translation - self.stride * early
                    + on_sphere(2.0 * c - 1.0, d) * depth.cbrt() * emitter.radius * scale;
                let launch = aim * on_sphere(between([widest, 1.0], a), b) * between(emitter.speed, speed) * scale;
                let kept = (-emitter.drag * seconds).exp();
                let flown = if emitter.drag > 1e-3 { (1.0 - kept) / emitter.drag } else { seconds };
                Particle {
                    point: start + launch * flown + emitter.gravity * (seconds * flown / 2.0),
                    velocity: launch * kept + emitter.gravity * flown,
                    angle: angle * std::f32::consts::TAU + between(emitter.spin, spin).to_radians() * seconds,
                    age: seconds / life,
                }
            })
        })
    }
}

/// What a trail has left behind.
#[derive(Serialize, Deserialize)]
pub struct Ribbon {
    pub trail: Arc<Trail>,
    pub tint: Vec3,
    /// The trail's points, oldest first, each with its time. None is a break.
    pub points: VecDeque<(Option<Vec3>, f64)>,
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub ends: [Vec3; 2],
    /// The line's colour, with its opacity.
    pub color: glam::Vec4,
    /// The last tick in which it shows.
    pub until: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Effects {
    pub particle_batches: Vec<ParticleBatch>,
    /// The trails, by their objects' serial numbers.
    pub ribbons: BTreeMap<u64, Ribbon>,
    pub lines: Vec<Line>,
    /// Colliders, sensors and orbits are drawn.
    pub outlines: bool,
    /// Colliders are left out of those.
    pub hides_colliders: bool,
}

impl Effects {
    /// Says whether effects that have been read from a file can be drawn, with those that the objects will make.
    pub(crate) fn are_sound(&self, objects: &Objects) -> bool {
        let has_keys =
            |look: &LifetimeLook| !(look.size.is_empty() || look.color.is_empty() || look.opacity.is_empty());
        let (mut emitting, mut trails) =
            (objects.entities.query::<&ActiveEmitters>(), objects.entities.query::<&Arc<Trail>>());
        let emitters = emitting.iter().flat_map(|it| &it.emitters).map(|(emitter, _)| emitter);
        self.particle_batches.iter().map(|batch| u64::from(batch.count)).sum::<u64>() <= MAX_PARTICLES as u64
            && emitters.chain(self.particle_batches.iter().map(|batch| &batch.emitter)).all(|it| has_keys(&it.look))
            && trails.iter().chain(self.ribbons.values().map(|ribbon| &ribbon.trail)).all(|it| has_keys(&it.look))
    }

    pub fn add_line(&mut self, line: Line) {
        self.lines.extend((self.lines.len() < MAX_LINES).then_some(line));
    }

    pub fn clear(&mut self) {
        *self = Self { outlines: self.outlines, ..Self::default() };
    }

    pub(crate) fn spawn_particles(&mut self, objects: &mut Objects, clock: &WorldClock) {
        let (now, particle_batches) = (clock.seconds_played(), &mut self.particle_batches);
        particle_batches.retain(|batch| now - batch.born <= f64::from(batch.emitter.life[1]) + TICK_SECONDS);
        let span = clock.step_seconds() as f32;
        let mut room = MAX_PARTICLES as u32 - particle_batches.iter().map(|batch| batch.count).sum::<u32>();
        for (entity, emitting, tint) in
            objects.entities.query_mut::<(hecs::Entity, &mut ActiveEmitters, Option<&Tint>)>()
        {
            let (object, node) = (Object::of(entity), &objects.nodes[Object::of(entity)]);
            for (emitter, owed) in &mut emitting.emitters {
                let wanted = (*owed + emitter.rate * emitting.intensity * span).min(MAX_PARTICLES as f32);
                let count = if node.is_shown() { (wanted as u32).min(room) } else { 0 };
                (*owed, room) = (wanted.fract(), room - count);
                if count > 0 {
                    let [from, at] = [0.0, 1.0].map(|progress| objects.nodes.interpolated(object, progress));
                    let stride = if emitter.attached { Vec3::ZERO } else { at.translation - from.translation };
                    let (tint, seed) =
                        (tint.map_or(Vec3::ONE, |tint| tint.color().truncate()), node.serial << 32 ^ clock.played);
                    particle_batches.push(ParticleBatch {
                        emitter: emitter.clone(),
                        object,
                        at,
                        stride,
                        tint,
                        born: now,
                        span,
                        count,
                        seed,
                    });
                }
            }
        }
    }

    pub(crate) fn extend_trails(&mut self, objects: &mut Objects, clock: &WorldClock) {
        let (now, ribbons) = (clock.seconds_played(), &mut self.ribbons);
        ribbons.retain(|_, ribbon| {
            while ribbon
                .points
                .front()
                .is_some_and(|(_, time)| now - time > f64::from(ribbon.trail.life) + TICK_SECONDS)
            {
                ribbon.points.pop_front();
            }
            !ribbon.points.is_empty()
        });
        let room = MAX_TRAIL_POINTS.saturating_sub(ribbons.values().map(|ribbon| ribbon.points.len()).sum());
        let trails = objects.entities.query_mut::<(hecs::Entity, &Arc<Trail>, Option<&Tint>)>();
        for (entity, trail, tint) in trails.into_iter().take(room) {
            let (object, node) = (Object::of(entity), &objects.nodes[Object::of(entity)]);
            let blank = || Ribbon { trail: trail.clone(), tint: Vec3::ONE, points: VecDeque::new() };
            let ribbon = ribbons.entry(node.serial).or_insert_with(blank);
            (ribbon.trail, ribbon.tint) = (trail.clone(), tint.map_or(Vec3::ONE, |tint| tint.color().truncate()));
            ribbon.points.extend(objects.nodes.has_jumped(object).then_some((None, now)));
            ribbon
                .points
                .push_back((node.is_shown().then(|| objects.nodes.interpolated(object, 1.0).translation), now));
        }
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        self.particle_batches.iter_mut().for_each(|batch| batch.at.translation += offset);
        let points = self
            .ribbons
            .values_mut()
            .flat_map(|ribbon| ribbon.points.iter_mut().filter_map(|(point, _)| point.as_mut()));
        points.chain(self.lines.iter_mut().flat_map(|line| &mut line.ends)).for_each(|point| *point += offset);
    }
}

impl Objects {
    pub fn set_emitters(&mut self, object: Object, emitters: &[Arc<Emitter>]) {
        let intensity = self.component_mut::<ActiveEmitters>(object).map_or(1.0, |emitting| emitting.intensity);
        let emitters: Vec<_> = emitters.iter().map(|emitter| (emitter.clone(), emitter.burst as f32)).collect();
        self.set_component(object, (!emitters.is_empty()).then_some(ActiveEmitters { emitters, intensity }));
    }

    /// Multiplies its emitters' rates.
    pub fn set_emission(&mut self, object: Object, intensity: f32) {
        if let Some(emitting) = self.component_mut::<ActiveEmitters>(object) {
            emitting.intensity = intensity;
        }
    }

    /// Spawns `count` particles from each of an object's emitters, or else each emitter's own burst.
    pub fn emit(&mut self, object: Object, count: Option<f32>) {
        for (emitter, owed) in self.component_mut::<ActiveEmitters>(object).into_iter().flat_map(|it| &mut it.emitters)
        {
            *owed += count.unwrap_or(emitter.burst as f32);
        }
    }

    pub fn set_trail(&mut self, object: Object, trail: Option<Arc<Trail>>) {
        self.set_component(object, trail);
    }
}
