//! Pointing the editor's camera at what is being edited.

use glam::Vec3;
use orrery_editor::{Editor, corners};
use orrery_sim::rotation;

use crate::window::orbit_camera::{DISTANCES, OrbitCamera, START_DISTANCE};

impl OrbitCamera {
    /// Looks at the scene from behind and above its camera.
    pub fn look_at_scene(&mut self, editor: &Editor) {
        let world = editor.scene_view.preview.game.world();
        *self = Self { screen: self.screen, ..Self::default() };
        if let Some(at) = world.active_camera().map(|camera| world.drawn(1.0).transform(camera)) {
            let ahead = at.rotation * Vec3::NEG_Z;
            let reach =
                editor.scene_view.hit(at.translation, ahead).map_or(START_DISTANCE / 3.0, |(_, distance, _)| distance);
            self.yaw = rotation::to_euler(at.rotation).y as f32;
            (self.focus, self.distance) = (at.translation + ahead * reach, (reach * 2.5).max(START_DISTANCE / 3.0));
        }
    }

    /// Brings the selection into sight, or else everything.
    pub fn frame(&mut self, editor: &Editor) {
        let all = || editor.objects().iter().map(|name| vec![name.clone()]).collect();
        let (mut least, mut most) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for address in if editor.selection.is_empty() { all() } else { editor.selection.clone() } {
            let (at, bounds) =
                editor.scene_view.bounds(&address).unwrap_or((editor.global(&address), [-Vec3::ONE, Vec3::ONE]));
            for corner in corners(bounds).map(|corner| at.point_out(corner)) {
                (least, most) = (least.min(corner), most.max(corner));
            }
        }
        if least.is_finite() {
            (self.focus, self.distance) =
                (least.midpoint(most), (least.distance(most) * 1.4).clamp(DISTANCES.0, DISTANCES.1));
        }
    }
}
