//! A camera that flies and orbits, for the editor and for looking about in a game that stands still.

use egui::{Key, PointerButton, Pos2, Rect, Response, Ui};
use glam::{Quat, Vec3};
use orrery_sim::{Camera, Transform, rotation};

const FOV: f32 = 55.0;
/// Degrees for a point that the pointer moves.
const TURN: f32 = 0.25;
/// The least and the most distance from the camera to its focus, in metres.
pub const DISTANCES: (f32, f32) = (0.2, 1e6);
pub const START_DISTANCE: f32 = 60.0;
const START_PITCH: f32 = -28.0;

pub struct OrbitCamera {
    /// The point that the camera looks at and orbits.
    pub focus: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
    /// The whole window: the panels lie over the picture.
    pub screen: Rect,
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self { focus: Vec3::ZERO, distance: START_DISTANCE, yaw: 0.0, pitch: START_PITCH, screen: Rect::ZERO }
    }
}

impl OrbitCamera {
    pub fn rotation(&self) -> Quat {
        rotation::from_euler(Vec3::new(self.pitch, self.yaw, 0.0).as_dvec3())
    }

    pub fn heading(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.round().to_radians())
    }

    pub fn position(&self) -> Vec3 {
        self.focus + self.rotation() * Vec3::Z * self.distance
    }

    pub fn eye(&self) -> (Camera, Transform) {
        let camera = Camera {
            fov: FOV,
            near: (self.distance / 200.0).min(0.5),
            far: (self.distance * 100.0).max(100_000.0),
            view: None,
        };
        (camera, Transform { translation: self.position(), rotation: self.rotation(), scale: Vec3::ONE })
    }

    /// Returns the metres that a point of the screen covers, a metre away.
    fn slope(&self) -> f32 {
        2.0 * (FOV.to_radians() / 2.0).tan() / self.screen.height().max(1.0)
    }

    fn seen(&self, point: Vec3) -> Vec3 {
        self.rotation().conjugate() * (point - self.position())
    }

    /// Returns how many metres a point of the screen covers at a place in the world.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        -self.seen(point).z * self.slope()
    }

    /// Returns where a place is on the screen, or None if it is behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let seen = Some(self.seen(point)).filter(|seen| seen.z < 0.0)?;
        Some(self.screen.center() + egui::vec2(seen.x, -seen.y) / (-seen.z * self.slope())).filter(|at| at.is_finite())
    }

    /// Returns the part of a line that is in front of the eye.
    pub fn project_line(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let [from, to] = ends.map(|end| -self.seen(end).z - self.distance / 100.0);
        let crossing = ends[0].lerp(ends[1], from / (from - to));
        let end =
            |end, depth: f32| self.project(if depth < 0.0 { crossing } else { end }).filter(|_| from.max(to) > 0.0);
        Some([end(ends[0], from)?, end(ends[1], to)?])
    }

    /// Returns the unit direction from the eye through a point of the screen.
    pub fn ray(&self, through: Pos2) -> Vec3 {
        let offset = (through - self.screen.center()) * self.slope();
        self.rotation() * Vec3::new(offset.x, -offset.y, -1.0).normalize()
    }

    /// Returns where the ray through a point of the screen meets a plane.
    pub fn on_plane(&self, through: Pos2, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let (eye, ray) = (self.position(), self.ray(through));
        let along = (point - eye).dot(normal) / ray.dot(normal);
        (along > 0.0 && along < 100.0 * (point - eye).length()).then(|| eye + ray * along)
    }

    /// Stands where a camera does, and orbits the point that is so far ahead of it.
    pub fn stand_at(&mut self, at: Transform, distance: f32) {
        let ahead = at.rotation * Vec3::NEG_Z;
        (self.yaw, self.pitch) =
            ((-ahead.x).atan2(-ahead.z).to_degrees(), ahead.y.clamp(-1.0, 1.0).asin().to_degrees());
        (self.focus, self.distance) = (at.translation + ahead * distance, distance);
    }

    /// Returns whether the pointer is steering it.
    pub fn steer(&mut self, ui: &Ui, area: &Response) -> bool {
        self.screen = ui.ctx().screen_rect();
        let (modifiers, moved, seconds) =
            ui.input(|input| (input.modifiers, input.pointer.delta(), input.stable_dt.min(0.25)));
        let flies = area.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
        let orbits =
            area.dragged_by(PointerButton::Middle) || (area.dragged_by(PointerButton::Primary) && modifiers.alt);
        if orbits && modifiers.shift {
            self.focus += self.rotation() * Vec3::new(-moved.x, moved.y, 0.0) * self.scale_at(self.focus);
        } else if orbits || area.dragged_by(PointerButton::Secondary) {
            let eye = self.position();
            (self.yaw, self.pitch) = (self.yaw - moved.x * TURN, (self.pitch - moved.y * TURN).clamp(-90.0, 90.0));
            self.focus += if orbits { Vec3::ZERO } else { eye - self.position() };
        }
        if flies {
            let axis = |less, more| ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)));
            let request = self.rotation() * Vec3::new(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S))
                + Vec3::Y * axis(Key::Q, Key::E);
            self.focus += request * self.distance * seconds * if modifiers.shift { 4.0 } else { 1.0 };
        }
        let notches =
            ui.input(|input| input.raw_scroll_delta.y) / ui.ctx().options(|options| options.line_scroll_speed);
        if area.hovered() {
            self.distance = (self.distance * 0.85f32.powf(notches)).clamp(DISTANCES.0, DISTANCES.1);
        }
        flies || orbits
    }
}
