//! Pointing at the scene: selecting, placing, and dragging handles.

use egui::{Color32, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui};
use glam::{Quat, Vec3};
use orrery_content::Result;
use orrery_editor::values::joined;
use orrery_editor::{Address, Editor, TransformEdit, corners};

use super::handles::{Gizmo, GizmoPart, Handles};
use super::palette::Palette;
use crate::window::orbit_camera::OrbitCamera;

const SELECTED: Color32 = Color32::from_rgb(255, 170, 40);
/// How many of the selected objects get a box. The rest get a dot.
const MAX_BOXES: usize = 200;
/// The size of the marker of an object with no shape, in points of the screen.
const MARKER: f32 = 4.0;

#[derive(Default)]
pub struct HiddenLayers {
    pub grid: bool,
    pub outlines: bool,
    pub effects: bool,
}

enum Drag {
    Box(Pos2),
    Handle { rig: Gizmo, grip: GizmoPart, from: Pos2, motion: TransformEdit },
}

#[derive(Default)]
pub struct Viewport {
    pub view: OrbitCamera,
    pub handles: Handles,
    pub hides: HiddenLayers,
    pub shows_colliders: bool,
    /// The height of the grid, in metres.
    pub floor: f32,
    drag: Option<Drag>,
    /// The objects that can be picked, each with its position and whether nothing is drawn for it, as of a revision.
    places: Vec<(Address, Vec3, bool)>,
    revision: Option<u64>,
}

/// Selects objects. With `toggles`, one object joins or leaves the selection, and several join it.
pub fn select(editor: &mut Editor, addresses: Vec<Address>, toggles: bool) {
    let (had, chosen): (_, std::collections::BTreeSet<_>) = (editor.selection.len(), addresses.iter().collect());
    editor.selection.retain(|address| toggles && !chosen.contains(address));
    if !(toggles && addresses.len() == 1 && editor.selection.len() < had) {
        editor.selection.extend(addresses);
    }
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, palette: &mut Palette) -> Result<()> {
        let (area, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let (modifiers, pointer, escapes) =
            ui.input(|it| (it.modifiers, it.pointer.latest_pos(), it.key_pressed(Key::Escape)));
        let is_steered = self.view.steer(ui, &area);
        self.find_places(editor);
        if escapes && (palette.chosen.take().is_some() | self.drag.take().is_some()) {
            editor.preview_edit(TransformEdit::Move(Vec3::ZERO));
        }
        self.paint_selection(&painter, editor);
        let rig = self.handles.rig(editor).filter(|_| palette.chosen.is_none());
        let grip_at = |at: Pos2| rig.and_then(|rig| self.handles.grip_at(rig, &self.view, at));
        let hovered = area.hover_pos().and_then(grip_at);
        if let Some(from) = ui
            .input(|it| it.pointer.press_origin())
            .filter(|_| area.drag_started_by(PointerButton::Primary) && !is_steered)
        {
            let handle = rig.zip(grip_at(from)).map(|(rig, grip)| Drag::Handle {
                rig,
                grip,
                from,
                motion: TransformEdit::Move(Vec3::ZERO),
            });
            self.drag = Some(handle.unwrap_or(Drag::Box(from)));
        }
        if self.drag.is_none()
            && let Some(rig) = rig
        {
            self.handles.paint(&painter, rig, &self.view, hovered);
        }
        let Some(pointer) = pointer else { return Ok(()) };
        if self.drag.is_some() {
            return self.go_on_dragging(&painter, &area, editor, pointer);
        }
        if palette.chosen.is_some() && area.hovered() {
            let (point, surface) = self.target(editor, pointer);
            if let Some(at) = self.view.project(point) {
                painter.circle_stroke(at, 2.0 * MARKER, Stroke::new(2.0, SELECTED));
            }
            if area.clicked() {
                palette.place(editor, point, surface)?;
                palette.chosen.take_if(|_| !modifiers.shift);
            }
        } else if area.clicked() {
            let picked = self.pick(editor, pointer);
            select(editor, picked.into_iter().collect(), modifiers.shift || modifiers.command);
        }
        Ok(())
    }

    /// Returns what is in the middle of the view, and the way that the view faces.
    pub fn start_point(&self, editor: &Editor) -> (Vec3, Quat) {
        let (eye, ahead) = (self.view.position(), self.view.rotation() * Vec3::NEG_Z);
        (
            editor.scene_view.hit(eye, ahead).map_or(self.view.focus, |(_, distance, _)| eye + ahead * distance),
            self.view.heading(),
        )
    }

    fn go_on_dragging(&mut self, painter: &Painter, area: &Response, editor: &mut Editor, pointer: Pos2) -> Result<()> {
        let modifiers = area.ctx.input(|input| input.modifiers);
        match &mut self.drag {
            Some(Drag::Box(from)) => {
                let (fill, stroke) = (SELECTED.gamma_multiply(0.1), Stroke::new(1.0, SELECTED));
                painter.rect(Rect::from_two_pos(*from, pointer), 0.0, fill, stroke, egui::StrokeKind::Inside);
            }
            Some(Drag::Handle { rig, grip, from, motion }) => {
                let snaps = self.handles.snaps != modifiers.command;
                if let Some((new, words)) = self.handles.motion(*rig, &self.view, *grip, [*from, pointer], snaps) {
                    *motion = new;
                    editor.preview_edit(new);
                    painter.text(
                        pointer + egui::vec2(14.0, 14.0),
                        egui::Align2::LEFT_TOP,
                        words,
                        Default::default(),
                        Color32::WHITE,
                    );
                }
                let mut moved = *rig;
                moved.pivot += if let TransformEdit::Move(offset) = motion { *offset } else { Vec3::ZERO };
                self.handles.paint(painter, moved, &self.view, Some(*grip));
            }
            None => {}
        }
        match self.drag.take_if(|_| !area.dragged()) {
            Some(Drag::Handle { motion, .. }) => return editor.apply(motion),
            Some(Drag::Box(from)) => {
                let is_inside =
                    |point| self.view.project(point).is_some_and(|at| Rect::from_two_pos(from, pointer).contains(at));
                let inside =
                    self.places.iter().filter(|(_, point, _)| is_inside(*point)).map(|(address, ..)| address.clone());
                select(editor, inside.collect(), modifiers.shift || modifiers.command);
            }
            None => {}
        }
        Ok(())
    }

    /// Returns where a click would place something: on a surface, with its normal, or else on the grid.
    fn target(&self, editor: &Editor, pointer: Pos2) -> (Vec3, Option<Vec3>) {
        let (eye, ray) = (self.view.position(), self.view.ray(pointer));
        let step = Vec3::splat(if self.handles.snaps { self.handles.step } else { 0.01 }).with_y(0.01);
        let snapped = |point: Vec3| (point / step).round() * step;
        let Some((_, distance, normal)) = editor.scene_view.hit(eye, ray) else {
            let on_grid = self.view.on_plane(pointer, Vec3::Y * self.floor, Vec3::Y);
            return (snapped(on_grid.unwrap_or(eye + ray * self.view.distance)), None);
        };
        // Snapping takes a point off a surface that is not level, so the surface is looked for again from just outside.
        let (point, reach) = (snapped(eye + ray * distance), step.length());
        match editor.scene_view.hit(point + normal * reach, -normal).filter(|&(_, distance, _)| distance < 2.0 * reach)
        {
            Some((_, distance, there)) => (point + normal * (reach - distance), Some(there)),
            None => (point, Some(normal)),
        }
    }

    fn pick(&self, editor: &Editor, pointer: Pos2) -> Option<Address> {
        let is_near = |point| self.view.project(point).is_some_and(|at| at.distance(pointer) < 2.0 * MARKER);
        let marked = self.places.iter().find(|(_, point, is_unseen)| *is_unseen && is_near(*point));
        marked
            .map(|(address, ..)| address.clone())
            .or_else(|| Some(editor.scene_view.hit(self.view.position(), self.view.ray(pointer))?.0))
    }

    fn find_places(&mut self, editor: &Editor) {
        if self.revision.replace(editor.revision) == Some(editor.revision) {
            return;
        }
        let mut pending: Vec<_> = editor.objects().iter().rev().map(|name| vec![name.clone()]).collect();
        self.places.clear();
        while let Some(address) = pending.pop() {
            let Some(entry) = editor.entry(&address) else { continue };
            let own = entry.blueprint.children.iter().filter(|child| editor.is_described_here(child));
            pending.extend(own.map(|child| joined(&address, &child.name)));
            let is_unseen = !entry.blueprint.visible || !entry.blueprint.any(&|part| part.keys.get("shape").is_some());
            self.places.push((address.clone(), editor.global(&address).translation, is_unseen));
        }
    }

    fn paint_selection(&self, painter: &Painter, editor: &Editor) {
        for at in self
            .places
            .iter()
            .filter(|(.., is_unseen)| *is_unseen)
            .filter_map(|(_, point, _)| self.view.project(*point))
        {
            painter.circle(at, MARKER, Color32::from_black_alpha(160), Stroke::new(1.5, Color32::WHITE));
        }
        for (index, address) in editor.selection.iter().enumerate() {
            let Some((at, bounds)) = (index < MAX_BOXES).then(|| editor.scene_view.bounds(address)).flatten() else {
                let at = self.view.project(editor.global(address).translation);
                at.inspect(|at| {
                    _ = painter.rect_filled(Rect::from_center_size(*at, [MARKER; 2].into()), 0.0, SELECTED)
                });
                continue;
            };
            let corners = corners(bounds).map(|corner| at.point_out(corner));
            let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit])).filter(|[from, to]| from != to);
            for line in edges.filter_map(|ends| self.view.project_line(ends.map(|end| corners[end]))) {
                painter.line_segment(line, Stroke::new(1.5, SELECTED));
            }
        }
    }
}
