//! Where a frame is seen from, and the light that reaches it.

use glam::camera::rh::proj::opengl::perspective;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use orrery_sim::{Camera, LightKind, Transform};

use crate::request::FrameRequest;

const MAX_LIGHTS: usize = 16;
const FIRST_LIGHT: usize = 23;
/// How many vectors of uniforms each frame has. It must match `common.glsl`.
pub(crate) const FRAME_DATA: usize = FIRST_LIGHT + 3 * MAX_LIGHTS;
/// The width and height of each shadow map, in texels.
pub(crate) const SHADOW_SIDE: u32 = 2048;
const GAMMA: f32 = 2.2;
/// Where a world with no camera is seen from.
const FALLBACK_EYE: Vec3 = Vec3::new(0.0, 0.0, 10.0);
/// Shaders' time starts again after so many seconds, before a 32-bit float gets coarse.
const TIME_WRAP: f64 = 7200.0;

/// The part of the world that one shadow map covers. Positions are from the eye.
pub(crate) struct Cascade {
    pub matrix: Mat4,
    center: Vec3,
    radius: f32,
    sun: Vec3,
}

impl Cascade {
    /// Places a cascade ahead of the eye. It moves by whole texels, so that shadows' edges do not crawl.
    fn new(eye: &Transform, sun: Vec3, radius: f32) -> Self {
        let (to_sun, texel) = (Quat::from_rotation_arc(sun, Vec3::Z), f64::from(2.0 * radius / SHADOW_SIDE as f32));
        let seen = to_sun.as_dquat() * eye.translation.as_dvec3();
        let ahead = (to_sun * eye.rotation * Vec3::NEG_Z * radius * 0.6).as_dvec3();
        let center = (((seen + ahead) / texel).round() * texel - seen).as_vec3();
        let scale = Vec3::new(1.0, 1.0, -0.5) / radius;
        let matrix = Mat4::from_scale(scale) * Mat4::from_translation(-center) * Mat4::from_quat(to_sun);
        Self { matrix, center: to_sun.conjugate() * center, radius, sun }
    }

    #[inline(always)]
    pub fn may_be_shaded_by(&self, center: Vec3, radius: f32) -> bool {
        let offset = center - self.center;
        let (along, reach) = (offset.dot(self.sun), self.radius * std::f32::consts::SQRT_2 + radius);
        offset.length_squared() - along * along <= reach * reach
            && (-2.0 * self.radius - radius..20.0 * self.radius + radius).contains(&along)
    }
}

pub(crate) struct FrameView {
    /// Everything is drawn relative to its translation.
    pub eye: Transform,
    /// The height of a pixel a metre away, in metres.
    pub pixel: f32,
    pub data: [Vec4; FRAME_DATA],
    /// The near and the far shadow cascade, or none if there are no shadows.
    pub cascades: Vec<Cascade>,
    /// The inward unit normals of the four sides of what is seen, which all pass through the eye: their X, Y and Z.
    sides: [[f32; 4]; 3],
    pub near: f32,
    far: f32,
}

impl FrameView {
    pub fn of(frame: &FrameRequest) -> Self {
        let (world, sky, (width, height)) = (frame.world.world, &frame.world.world.sky, frame.size);
        let active = || {
            world
                .active_camera()
                .and_then(|object| Some((world.objects.camera(object)?, frame.world.transform(object))))
        };
        let (camera, eye) = frame
            .eye
            .or_else(active)
            .unwrap_or((Camera::default(), Transform { translation: FALLBACK_EYE, ..Transform::IDENTITY }));
        let (aspect, slope) = (width as f32 / height as f32, (camera.fov.to_radians() / 2.0).tan());
        let view_projection = perspective(camera.fov.to_radians(), aspect, camera.near, camera.far)
            * Mat4::from_quat(eye.rotation.conjugate());
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| view_projection.row(row).truncate());
        let has_shadows =
            frame.effects.shadows && sky.shadow_range > 1e-3 && sky.sun_color * sky.sun_intensity != Vec3::ZERO;
        let cascades = [0.15, 0.7]
            .iter()
            .filter(|_| has_shadows)
            .map(|share| Cascade::new(&eye, sky.sun_direction, sky.shadow_range * share));
        let mut view = Self {
            eye,
            pixel: 2.0 * slope / height as f32,
            data: [Vec4::ZERO; FRAME_DATA],
            cascades: cascades.collect(),
            sides: [0, 1, 2].map(|axis| [w + x, w - x, w + y, w - y].map(|side| side.normalize_or_zero()[axis])),
            near: camera.near,
            far: camera.far * Vec3::new(slope * aspect, slope, 1.0).length(),
        };

        let (lights, is_plain) = (view.lights(frame), sky.shader.is_none() && sky.images.is_empty());
        view.data[..4].copy_from_slice(&columns(view_projection));
        view.data[4..14].copy_from_slice(&[
            (eye.rotation * Vec3::X * slope * aspect).extend(camera.near),
            (eye.rotation * Vec3::Y * slope).extend(camera.far),
            (eye.rotation * Vec3::NEG_Z).extend((frame.world.time() % TIME_WRAP) as f32),
            eye.translation.extend(if is_plain { 0.0 } else { sky.light }),
            sky.ambient.powf(GAMMA).extend(frame.effects.reflections.into()),
            (sky.sun_color.powf(GAMMA) * sky.sun_intensity).extend(has_shadows.into()),
            sky.sun_direction.extend(lights.len() as f32),
            sky.fog.map_or(Vec4::ZERO, |fog| fog.color.map_or(Vec4::splat(2.0), |color| color.extend(1.0))),
            Vec4::new(
                sky.fog.map_or(0.0, |fog| fog.near),
                sky.fog.map_or(1.0, |fog| fog.far),
                width as f32,
                height as f32,
            ),
            sky.color.extend(0.0),
        ]);
        for (index, cascade) in view.cascades.iter().enumerate() {
            view.data[14 + 4 * index..][..4].copy_from_slice(&columns(cascade.matrix));
            view.data[22][index] = 2.0 * cascade.radius / SHADOW_SIDE as f32;
        }
        view.data[FIRST_LIGHT..][..3 * lights.len()].copy_from_slice(lights.as_flattened());
        view
    }

    /// Returns the uniforms of a frame that has nothing but a HUD, and so needs only its size.
    pub fn data_for_hud(size: Vec2) -> [Vec4; FRAME_DATA] {
        let mut data = [Vec4::ZERO; FRAME_DATA];
        data[12] = Vec4::new(0.0, 1.0, size.x, size.y);
        data
    }

    /// Returns the nearest lights that reach what is in sight, as `lighting.glsl` reads them.
    fn lights(&self, frame: &FrameRequest) -> Vec<[Vec4; 3]> {
        let mut lights = Vec::new();
        frame.world.lights(|light, at| {
            let (offset, ahead) = (at.translation - self.eye.translation, at.rotation * Vec3::NEG_Z);
            let (place, cone) = match light.kind {
                LightKind::Point => (offset.extend(light.range), Vec4::W),
                LightKind::Spot { inner, outer } => {
                    let [inner, outer] = [inner, outer].map(|angle| angle.to_radians().cos());
                    (offset.extend(light.range), (-ahead).extend(-outer) / (inner - outer).max(1e-3))
                }
                LightKind::Directional => ((-ahead).extend(0.0), Vec4::W),
            };
            if light.intensity > 0.0 && (light.kind == LightKind::Directional || self.may_see(offset, light.range)) {
                lights.push([
                    place,
                    (light.color.powf(GAMMA) * light.intensity).extend(light.is_inverse_square.into()),
                    cone,
                ]);
            }
        });
        let gap = |place: &Vec4| if place.w > 0.0 { place.truncate().length() } else { 0.0 };
        lights.sort_by(|[a, ..], [b, ..]| gap(a).total_cmp(&gap(b)));
        lights.truncate(MAX_LIGHTS);
        lights
    }

    /// Returns whether any of a sphere, placed relative to the eye, may be seen.
    #[inline(always)]
    pub fn may_see(&self, center: Vec3, radius: f32) -> bool {
        let [x, y, z] = &self.sides;
        let is_inside = |side: usize| x[side] * center.x + y[side] * center.y + z[side] * center.z >= -radius;
        (0..4).fold(true, |all, side| all & is_inside(side))
            && center.length_squared() <= (self.far + radius) * (self.far + radius)
    }
}

pub(crate) fn columns(matrix: Mat4) -> [Vec4; 4] {
    [0, 1, 2, 3].map(|column| matrix.col(column))
}
