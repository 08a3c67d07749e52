//! Particles, trails and lines, as quads that face the eye.

use glam::{Vec2, Vec3, Vec4};
use orrery_sim::effects::{LifetimeLook, ParticleBatch, Ribbon};
use orrery_sim::{Blending, Transform, cores};
use rustc_hash::FxHashMap;

use super::quads::{CORNERS, QuadVertex, Quads};
use crate::gpu::Gpu;
use crate::gpu::device::Texture;
use crate::gpu::uploads::Purpose;
use crate::request::FrameRequest;
use crate::view::FrameView;

/// The width of lines, in pixels.
const LINE_WIDTH: f32 = 2.0;

/// So many particles take longer to place than another core takes to wake.
const MIN_PARTICLES_PER_CORE: usize = 2000;

/// A sprite's sort key. Sprites that hide what is behind them go first, from far to near. Additive ones go by texture.
type Order = (bool, u32);

/// A texture, and its place in the order in which the frame's sprites first use theirs.
type NumberedTexture = (Texture, u32);

/// The sprites that one core has made. It has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
struct SpriteList {
    orders: Vec<Order>,
    quads: Vec<(Texture, [QuadVertex; 4])>,
}

#[derive(Default)]
pub(crate) struct SpritePass {
    /// There is one for each core that is at work. They are kept for their allocations.
    lists: Vec<SpriteList>,
}

impl SpritePass {
    /// Adds all that is in sight to `quads`, in an order that is the same on any number of cores.
    pub fn gather(&mut self, quads: &mut Quads, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        if frame.effects.particles {
            self.make_sprites(gpu, frame, view);
            let lists = self.lists.iter().zip(0u32..);
            let mut sorted: Vec<_> = lists
                .flat_map(|(list, part)| list.orders.iter().zip(0u32..).map(move |(&order, at)| (order, part, at)))
                .collect();
            sorted.sort_unstable();
            for (_, part, at) in sorted {
                let (texture, corners) = self.lists[part as usize].quads[at as usize];
                quads.add(Some(texture), corners);
            }
        }
        add_lines(quads, gpu, frame, view);
    }

    fn make_sprites(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        let (drawn, effects, mut numbers) = (&frame.world, &frame.world.world.effects, FxHashMap::default());
        let mut texture = |look: &LifetimeLook| {
            let named = look.texture.as_ref().map(|name| gpu.texture(frame.content, name, Purpose::Sprite));
            let (texture, next) = (named.unwrap_or(gpu.uploads.white), numbers.len() as u32);
            (texture, *numbers.entry(texture).or_insert(next))
        };
        let total: usize = effects.particle_batches.iter().map(|batch| batch.count as usize).sum();
        let (parts, time) = (cores::parts_for(total, MIN_PARTICLES_PER_CORE), drawn.time());
        self.lists.resize_with(parts, SpriteList::default);
        self.lists.iter_mut().for_each(SpriteList::clear);
        for ribbon in effects.ribbons.values() {
            self.lists[0].add_ribbon(ribbon, texture(&ribbon.trail.look), time, view);
        }
        // Each core takes the next batches, with about as many particles as the others.
        let (mut shares, mut before) = (vec![Vec::new(); parts], 0);
        for batch in &effects.particle_batches {
            let is_carried = batch.emitter.attached && drawn.world.objects.is_alive(batch.object);
            let at = if is_carried { drawn.transform(batch.object) } else { batch.at };
            shares[before * parts / (total + 1)].push((batch, at, texture(&batch.emitter.look)));
            before += batch.count as usize;
        }
        cores::share(self.lists.iter_mut().zip(shares), |(), (list, share)| {
            share.into_iter().for_each(|(batch, at, texture)| list.add_particles(batch, at, texture, time, view));
        });
    }
}

fn add_lines(quads: &mut Quads, gpu: &Gpu, frame: &FrameRequest, view: &FrameView) {
    let effects = &frame.world.world.effects;
    let outlines = if effects.outlines { frame.world.outlines() } else { Vec::new() };
    let outlines = outlines.into_iter().map(|(ends, color)| (ends, color.extend(1.0)));
    for (ends, color) in effects.lines.iter().map(|line| (line.ends, line.color)).chain(outlines) {
        let ends = ends.map(|end| end - view.eye.translation);
        let (ahead, near) = (view.eye.rotation * Vec3::NEG_Z, view.near);
        let [from, to] = ends.map(|end| end.dot(ahead) - near);
        if from.max(to) <= 0.0 {
            continue;
        }
        let crossing = ends[0].lerp(ends[1], from / (from - to));
        let ends = [if from < 0.0 { crossing } else { ends[0] }, if to < 0.0 { crossing } else { ends[1] }];
        let side = ends[0].cross(ends[1]).reject_from_normalized(ahead).normalize_or_zero() * view.pixel * LINE_WIDTH;
        let point = |at: Vec2| ends[at.x as usize] + side * ends[at.x as usize].dot(ahead) * (at.y - 0.5);
        quads.add(Some(gpu.uploads.white), CORNERS.map(|at| QuadVertex::new(point(at), at, color, Vec4::Z)));
    }
}

impl SpriteList {
    fn clear(&mut self) {
        self.orders.clear();
        self.quads.clear();
    }

    fn push(
        &mut self,
        look: &LifetimeLook,
        (texture, number): NumberedTexture,
        center: Vec3,
        corners: [QuadVertex; 4],
    ) {
        let is_additive = look.blending != Blending::Mix;
        self.orders.push((is_additive, if is_additive { number } else { !center.length_squared().to_bits() }));
        self.quads.push((texture, corners));
    }

    fn add_particles(
        &mut self,
        batch: &ParticleBatch,
        at: Transform,
        texture: NumberedTexture,
        now: f64,
        view: &FrameView,
    ) {
        let emitter = &batch.emitter;
        for particle in batch.particles(at, now) {
            let (size, color, opacity) = emitter.look.at(particle.age);
            let (center, size) = (particle.point - view.eye.translation, size * at.scale.abs().max_element());
            let streak = (particle.velocity * emitter.stretch).reject_from_normalized(center.normalize_or_zero());
            if view.may_see(center, size + streak.length()) {
                let turned = |angle: f32| view.eye.rotation * Vec2::from_angle(angle).extend(0.0) * size;
                let (right, down) = match streak.try_normalize() {
                    Some(along) => (streak + along * size, center.cross(along).normalize_or_zero() * size),
                    None => (turned(particle.angle), turned(particle.angle - std::f32::consts::FRAC_PI_2)),
                };
                let (color, style) = ((color * batch.tint).extend(opacity), style(&emitter.look, Vec2::ONE, size));
                let corner =
                    |at: Vec2| QuadVertex::new(center + right * (at.x - 0.5) + down * (at.y - 0.5), at, color, style);
                self.push(&emitter.look, texture, center, CORNERS.map(corner));
            }
        }
    }

    fn add_ribbon(&mut self, ribbon: &Ribbon, texture: NumberedTexture, now: f64, view: &FrameView) {
        let (look, eye) = (&ribbon.trail.look, view.eye.translation);
        let mut last: Option<(Vec3, f64, Option<Vec3>)> = None;
        for &(point, time) in &ribbon.points {
            let (Some(point), Some((from, then, joint))) = (point.map(|point| point - eye), last) else {
                last = point.map(|point| (point - eye, time, None));
                continue;
            };
            // The newest stretch ends where its object is drawn.
            let to = from.lerp(point, ((now - then) / (time - then).max(1e-6)).clamp(0.0, 1.0) as f32);
            let side = from
                .cross(to - from)
                .try_normalize()
                .map(|side| if joint.is_some_and(|joint| joint.dot(side) < 0.0) { -side } else { side });
            if let Some(side) = side {
                let ends = [(from, then, joint.unwrap_or(side)), (to, time, side)];
                let corner = |at: Vec2| {
                    let (point, time, side) = ends[at.x as usize];
                    let age = ((now - time) as f32 / ribbon.trail.life).clamp(0.0, 1.0);
                    let (size, color, opacity) = look.at(age);
                    QuadVertex::new(
                        point + side * size * (at.y - 0.5),
                        at.with_x(age),
                        (color * ribbon.tint).extend(opacity),
                        style(look, Vec2::Y, size),
                    )
                };
                self.push(look, texture, to, CORNERS.map(corner));
            }
            last = Some((point, time, side.or(joint)));
        }
    }
}

/// Returns a sprite's style for `quad.frag`. `soft` says along which of U and V it fades out, if it has no texture.
fn style(look: &LifetimeLook, soft: Vec2, size: f32) -> Vec4 {
    (soft * f32::from(look.texture.is_none()))
        .extend((look.blending == Blending::Mix).into())
        .extend((size * 0.25).max(1e-3))
}
