//! What the game's renderer draws under the panels: the level over a grid, or a material on samples.

use glam::{Vec3, Vec4};
use orrery_content::{Content, Name, Result};
use orrery_render::{EnabledEffects, FrameRequest};
use orrery_sim::effects::Line;
use orrery_sim::{Mesh, Shape, Transform, World};

use super::workbench::Workbench;
use crate::window::Screen;
use crate::window::orbit_camera::OrbitCamera;

/// How many lines the grid has on each side of the middle one.
const GRID_LINES: i32 = 20;
const GRID: Vec4 = Vec4::new(0.6, 0.65, 0.75, 0.13);
const X_AXIS: Vec4 = Vec4::new(1.0, 0.3, 0.3, 0.45);
const Z_AXIS: Vec4 = Vec4::new(0.3, 0.5, 1.0, 0.45);
/// The size of the shapes that a material is shown on, in metres.
const SAMPLE_SIZE: f32 = 8.0;

pub fn draw(workbench: &Workbench, screen: &mut Screen) {
    let (preview, viewport) = (&workbench.editor.scene_view.preview, &workbench.viewport);
    let (mut world, content, (camera, mut eye)) = (preview.world_mut(), preview.game.content(), viewport.view.eye());
    (world.effects.outlines, world.effects.hides_colliders) = (!viewport.hides.outlines, !viewport.shows_colliders);
    world.effects.lines = if viewport.hides.grid { Vec::new() } else { grid(&viewport.view, viewport.floor) };
    world.objects.update_transforms();
    let samples = workbench.inspector.sample().and_then(|material| samples(&world, &content, material).ok());
    if samples.is_some() {
        eye.translation = eye.rotation * Vec3::Z * 4.0 * SAMPLE_SIZE;
    }
    screen.renderer.draw_to_window(&FrameRequest {
        world: samples.as_ref().unwrap_or(&world).drawn(1.0),
        content: &content,
        eye: Some((camera, eye)),
        effects: EnabledEffects::chosen(|_| !viewport.hides.effects),
        errors: "",
        size: screen.size,
        density: screen.density,
    });
}

/// Adds the ground grid, whose lines are a power of ten apart.
fn grid(view: &OrbitCamera, height: f32) -> Vec<Line> {
    let step = 10f32.powf(((view.position().y - height).abs().max(view.distance) / 2.5).log10().floor());
    let (middle, reach) = (((view.focus / step).round() * step).with_y(height), step * GRID_LINES as f32);
    let lines = |index: i32| {
        [(Vec3::X, Vec3::Z, X_AXIS), (Vec3::Z, Vec3::X, Z_AXIS)].map(|(along, across, color)| {
            let center = middle + across * step * index as f32;
            let color = if center.dot(across).abs() < step / 2.0 { color } else { GRID };
            Line { ends: [center - along * reach, center + along * reach], color, until: 0 }
        })
    };
    (-GRID_LINES..=GRID_LINES).flat_map(lines).collect()
}

/// Returns a world with a cube and a sphere in a material, under the level's sky and at its time.
fn samples(level: &World, content: &Content, material: &Name) -> Result<World> {
    let mut world = World::default();
    (world.sky, world.post, world.clock) = (level.sky.clone(), level.post.clone(), level.clock);
    let material = content.material_in(&mut world, material)?;
    for (mesh, side) in [("cube", -0.7), ("sphere", 0.7)] {
        let at = Transform {
            translation: Vec3::X * side * SAMPLE_SIZE,
            scale: Vec3::splat(SAMPLE_SIZE),
            ..Transform::IDENTITY
        };
        let object = world.objects.spawn(None, at, None)?;
        world.objects.set_shape(object, Mesh::built_in(mesh).map(|mesh| Shape { mesh, material }));
    }
    Ok(world)
}
