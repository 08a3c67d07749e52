//! Particles, trails and lines. They are only seen: nothing reads them back.
//!
//! A tick notes only where and when particles were let out. Each one's place is a closed form of its age.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::{Blending, Object, Random, TICK_SECONDS, Transform, World};

/// Past these, new ones are not made.
pub const MAX_PARTICLES: usize = 100_000;
pub const MAX_TRAIL_POINTS: usize = 100_000;
pub const MAX_LINES: usize = 100_000;

/// How a particle or a trail looks through its life. Each list is spread evenly over it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fading {
    /// In metres across.
    pub size: Vec<f32>,
    pub color: Vec<Vec3>,
    pub opacity: Vec<f32>,
    pub glow: f32,
    pub blending: Blending,
    pub texture: Option<Arc<str>>,
}

impl Fading {
    /// The size, colour and opacity at the part `age` of its life.
    pub fn at(&self, age: f32) -> (f32, Vec3, f32) {
        fn along<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(keys: &[T], age: f32) -> T {
            let place = age.clamp(0.0, 1.0) * (keys.len() - 1) as f32;
            keys[place as usize] * (1.0 - place.fract()) + keys[place.ceil() as usize] * place.fract()
        }
        (along(&self.size, age), along(&self.color, age) * self.glow, along(&self.opacity, age))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    pub name: Arc<str>,
    /// Particles a second, and at once as it appears.
    pub rate: f32,
    pub burst: u32,
    /// Each is the least and the most: seconds, m/s, and degrees a second.
    pub life: [f32; 2],
    pub speed: [f32; 2],
    pub spin: [f32; 2],
    /// In its object's frame.
    pub direction: Vec3,
    /// In degrees off the direction.
    pub spread: f32,
    /// Of the ball that they start in.
    pub radius: f32,
    pub gravity: Vec3,
    pub drag: f32,
    /// A particle is drawn out by so many seconds of its motion.
    pub stretch: f32,
    /// They move with the object.
    pub attached: bool,
    pub look: Fading,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trail {
    /// In seconds.
    pub life: f32,
    pub look: Fading,
}

struct Emitting {
    /// Each with the particles that it is yet to let out.
    emitters: Vec<(Arc<Emitter>, f32)>,
    intensity: f32,
}

/// The particles of one emitter from one tick.
pub struct Puff {
    pub emitter: Arc<Emitter>,
    pub object: Object,
    /// Its object's, at the end of the tick, and how far that had moved in it.
    pub at: Transform,
    stride: Vec3,
    pub tint: Vec3,
    born: f64,
    count: u32,
    seed: u64,
}

pub struct Particle {
    pub point: Vec3,
    pub velocity: Vec3,
    /// In radians.
    pub angle: f32,
    /// The part of its life that has gone.
    pub age: f32,
}

impl Puff {
    /// Those that are alive at a time, as let out from `at`.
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
            let (seconds, life) =
                ((time - self.born) as f32 + early * TICK_SECONDS as f32, between(emitter.life, life));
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
pub struct Ribbon {
    pub trail: Arc<Trail>,
    pub tint: Vec3,
    /// Oldest first, each with its time. None is a break.
    pub points: VecDeque<(Option<Vec3>, f64)>,
}

pub struct Line {
    pub ends: [Vec3; 2],
    /// With its opacity.
    pub color: glam::Vec4,
    /// The last tick in which it shows.
    pub until: u64,
}

#[derive(Default)]
pub struct Effects {
    pub puffs: Vec<Puff>,
    /// By their objects' places in the order of creation.
    pub ribbons: BTreeMap<u64, Ribbon>,
    pub lines: Vec<Line>,
    /// Colliders, sensors and orbits are drawn.
    pub outlines: bool,
    /// Colliders are left out of those.
    pub hides_colliders: bool,
}

impl Effects {
    pub fn add_line(&mut self, line: Line) {
        self.lines.extend((self.lines.len() < MAX_LINES).then_some(line));
    }

    pub fn clear(&mut self) {
        *self = Self { outlines: self.outlines, ..Self::default() };
    }

    pub(crate) fn shift(&mut self, offset: Vec3) {
        self.puffs.iter_mut().for_each(|puff| puff.at.translation += offset);
        let points = self
            .ribbons
            .values_mut()
            .flat_map(|ribbon| ribbon.points.iter_mut().filter_map(|(point, _)| point.as_mut()));
        points.chain(self.lines.iter_mut().flat_map(|line| &mut line.ends)).for_each(|point| *point += offset);
    }
}

impl World {
    pub fn set_emitters(&mut self, object: Object, emitters: &[Arc<Emitter>]) {
        let intensity = self.component_mut::<Emitting>(object).map_or(1.0, |emitting| emitting.intensity);
        let emitters: Vec<_> = emitters.iter().map(|emitter| (emitter.clone(), emitter.burst as f32)).collect();
        self.set_component(object, (!emitters.is_empty()).then_some(Emitting { emitters, intensity }));
    }

    /// Multiplies its emitters' rates.
    pub fn set_emission(&mut self, object: Object, intensity: f32) {
        self.component_mut::<Emitting>(object).into_iter().for_each(|emitting| emitting.intensity = intensity);
    }

    /// From each of its emitters: so many, or else that one's burst.
    pub fn emit(&mut self, object: Object, count: Option<f32>) {
        for (emitter, owed) in self.component_mut::<Emitting>(object).into_iter().flat_map(|it| &mut it.emitters) {
            *owed += count.unwrap_or(emitter.burst as f32);
        }
    }

    pub fn set_trail(&mut self, object: Object, trail: Option<Arc<Trail>>) {
        self.set_component(object, trail);
    }

    /// Call it once a tick, when all has moved and before destroyed objects are removed.
    pub fn update_effects(&mut self) {
        if !self.clock.paused {
            self.settle();
            self.let_out_particles();
            self.lay_trails();
        }
    }

    fn let_out_particles(&mut self) {
        let (now, puffs) = (self.clock.seconds_played(), &mut self.effects.puffs);
        puffs.retain(|puff| now - puff.born <= f64::from(puff.emitter.life[1]) + TICK_SECONDS);
        let mut room = MAX_PARTICLES as u32 - puffs.iter().map(|puff| puff.count).sum::<u32>();
        for (entity, emitting, tint) in
            self.entities.query_mut::<(hecs::Entity, &mut Emitting, Option<&crate::looks::Tint>)>()
        {
            let (object, node) = (Object::of(entity), &self.nodes[Object::of(entity)]);
            for (emitter, owed) in &mut emitting.emitters {
                let wanted =
                    (*owed + emitter.rate * emitting.intensity * TICK_SECONDS as f32).min(MAX_PARTICLES as f32);
                let count = if node.is_shown() { (wanted as u32).min(room) } else { 0 };
                (*owed, room) = (wanted.fract(), room - count);
                if count > 0 {
                    let [from, at] = [0.0, 1.0].map(|progress| self.nodes.interpolated(object, progress));
                    let stride = if emitter.attached { Vec3::ZERO } else { at.translation - from.translation };
                    let (tint, seed) =
                        (tint.map_or(Vec3::ONE, |tint| tint.0.truncate()), node.serial << 32 ^ self.clock.played);
                    puffs.push(Puff { emitter: emitter.clone(), object, at, stride, tint, born: now, count, seed });
                }
            }
        }
    }

    fn lay_trails(&mut self) {
        let (now, ribbons) = (self.clock.seconds_played(), &mut self.effects.ribbons);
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
        let trails = self.entities.query_mut::<(hecs::Entity, &Arc<Trail>, Option<&crate::looks::Tint>)>();
        for (entity, trail, tint) in trails.into_iter().take(room) {
            let (object, node) = (Object::of(entity), &self.nodes[Object::of(entity)]);
            let blank = || Ribbon { trail: trail.clone(), tint: Vec3::ONE, points: VecDeque::new() };
            let ribbon = ribbons.entry(node.serial).or_insert_with(blank);
            (ribbon.trail, ribbon.tint) = (trail.clone(), tint.map_or(Vec3::ONE, |tint| tint.0.truncate()));
            ribbon.points.extend(self.nodes.has_jumped(object).then_some((None, now)));
            ribbon.points.push_back((node.is_shown().then(|| self.nodes.interpolated(object, 1.0).translation), now));
        }
    }
}
