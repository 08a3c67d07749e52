//! Particles, trails and lines, as quads that face the eye.

use glam::{Vec2, Vec3, Vec4};
use orrery_sim::Blending;
use orrery_sim::effects::{LifetimeLook, ParticleBatch, Ribbon};

use super::quads::{CORNERS, QuadVertex, Quads};
use crate::gpu::Gpu;
use crate::gpu::device::Texture;
use crate::gpu::uploads::Purpose;
use crate::request::FrameRequest;
use crate::view::FrameView;

/// The width of lines, in pixels.
const LINE_WIDTH: f32 = 2.0;

struct Sprite {
    /// The sort key. Sprites that hide what is behind them go first, from far to near. Additive ones go by texture.
    order: (bool, u32),
    texture: Texture,
    corners: [QuadVertex; 4],
}

struct SpriteList<'a> {
    frame: &'a FrameRequest<'a>,
    view: &'a FrameView,
    sprites: Vec<Sprite>,
    textures: Vec<Texture>,
}

pub(crate) fn add(quads: &mut Quads, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
    let effects = &frame.world.world.effects;
    let mut list = SpriteList { frame, view, sprites: Vec::new(), textures: Vec::new() };
    let mut texture = |look: &LifetimeLook| {
        look.texture.as_ref().map(|name| gpu.texture(frame.content, name, Purpose::Sprite)).unwrap_or(gpu.uploads.white)
    };
    if frame.effects.particles {
        effects.ribbons.values().for_each(|ribbon| list.add_ribbon(ribbon, texture(&ribbon.trail.look)));
        effects.particle_batches.iter().for_each(|batch| list.add_particles(batch, texture(&batch.emitter.look)));
    }
    list.sprites.sort_by_key(|sprite| sprite.order);
    list.sprites.into_iter().for_each(|sprite| quads.add(Some(sprite.texture), sprite.corners));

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

impl SpriteList<'_> {
    fn push(&mut self, look: &LifetimeLook, texture: Texture, center: Vec3, corners: [QuadVertex; 4]) {
        let place = self.textures.iter().position(|known| *known == texture).unwrap_or_else(|| {
            self.textures.push(texture);
            self.textures.len() - 1
        });
        let order = if look.blending == Blending::Mix {
            (false, !center.length_squared().to_bits())
        } else {
            (true, place as u32)
        };
        self.sprites.push(Sprite { order, texture, corners });
    }

    fn add_particles(&mut self, batch: &ParticleBatch, texture: Texture) {
        let (drawn, view, emitter) = (&self.frame.world, self.view, &batch.emitter);
        let at = if emitter.attached && drawn.world.objects.is_alive(batch.object) {
            drawn.transform(batch.object)
        } else {
            batch.at
        };
        for particle in batch.particles(at, drawn.time()) {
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

    fn add_ribbon(&mut self, ribbon: &Ribbon, texture: Texture) {
        let (look, now, eye) = (&ribbon.trail.look, self.frame.world.time(), self.view.eye.translation);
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
