//! Where a frame is seen from, and the lights that reach it.

use glam::camera::rh::proj::opengl::perspective;
use glam::{Mat4, Vec3, Vec4};
use miniquad::{UniformBlockLayout, UniformDesc, UniformType};
use orrery_sim::{Camera, Transform};

use crate::Frame;

/// As in the shader.
const MAX_LIGHTS: usize = 8;
const GAMMA: f32 = 2.2;
/// Where a world with no camera is seen from.
const FALLBACK_EYE: Vec3 = Vec3::new(0.0, 0.0, 10.0);

/// In the order of [`Uniforms::layout`], with no padding.
#[repr(C)]
pub(crate) struct Uniforms {
    view_projection: [f32; 16],
    pub material: [f32; 4],
    ambient: Vec3,
    sun_color: Vec3,
    sun_direction: Vec3,
    light_count: i32,
    light_places: [[f32; 4]; MAX_LIGHTS],
    light_colors: [Vec3; MAX_LIGHTS],
}

impl Uniforms {
    pub fn layout() -> UniformBlockLayout {
        let uniforms = vec![
            UniformDesc::new("viewProjection", UniformType::Mat4),
            UniformDesc::new("material", UniformType::Float4),
            UniformDesc::new("ambient", UniformType::Float3),
            UniformDesc::new("sunColor", UniformType::Float3),
            UniformDesc::new("sunDirection", UniformType::Float3),
            UniformDesc::new("lightCount", UniformType::Int1),
            UniformDesc::new("lightPlaces", UniformType::Float4).array(MAX_LIGHTS),
            UniformDesc::new("lightColors", UniformType::Float3).array(MAX_LIGHTS),
        ];
        UniformBlockLayout { uniforms }
    }
}

pub(crate) struct View {
    /// Everything is drawn relative to it.
    pub eye: Vec3,
    pub uniforms: Uniforms,
    /// The inward unit normals of the four sides of what is seen, which all pass through the eye.
    sides: [Vec3; 4],
}

impl View {
    pub fn of(frame: &Frame) -> Self {
        let world = frame.world.world;
        let active =
            world.active_camera().and_then(|object| Some((world.camera(object)?, frame.world.transform(object))));
        let (camera, eye) =
            active.unwrap_or((Camera::default(), Transform { translation: FALLBACK_EYE, ..Transform::IDENTITY }));
        let projection =
            perspective(camera.fov.to_radians(), frame.size.0 as f32 / frame.size.1 as f32, camera.near, camera.far);
        let view_projection = projection * Mat4::from_quat(eye.rotation.conjugate());
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| view_projection.row(row).truncate());

        let mut uniforms = Uniforms {
            view_projection: view_projection.to_cols_array(),
            material: [0.0; 4],
            ambient: world.sky.ambient.powf(GAMMA),
            sun_color: world.sky.sun_color.powf(GAMMA),
            sun_direction: world.sky.sun_direction,
            light_count: 0,
            light_places: [[0.0; 4]; MAX_LIGHTS],
            light_colors: [Vec3::ZERO; MAX_LIGHTS],
        };
        let mut lights: Vec<(Vec4, Vec3)> = Vec::new();
        frame.world.lights(|light, at| {
            lights.push((
                (at.translation - eye.translation).extend(light.range),
                light.color.powf(GAMMA) * light.intensity,
            ));
        });
        // Those whose reach comes nearest to the eye.
        let gap = |place: &Vec4| place.truncate().length() - place.w;
        lights.sort_by(|(a, _), (b, _)| gap(a).total_cmp(&gap(b)));
        for (index, (place, color)) in lights.into_iter().take(MAX_LIGHTS).enumerate() {
            (uniforms.light_places[index], uniforms.light_colors[index]) = (place.to_array(), color);
            uniforms.light_count += 1;
        }
        Self { eye: eye.translation, uniforms, sides: [w + x, w - x, w + y, w - y].map(Vec3::normalize_or_zero) }
    }

    /// Whether any of a sphere, placed relative to the eye, may be seen.
    pub fn may_see(&self, center: Vec3, radius: f32) -> bool {
        self.sides.iter().all(|side| side.dot(center) >= -radius)
    }
}
