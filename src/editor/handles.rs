//! The handles that move, turn and scale the selection.

use egui::{Color32, Painter, Pos2, Rect, Stroke};
use glam::{Quat, Vec2, Vec3};
use orrery_editor::{Editor, TransformEdit};

use crate::window::orbit_camera::OrbitCamera;

const COLORS: [Color32; 3] =
    [Color32::from_rgb(240, 80, 80), Color32::from_rgb(110, 220, 90), Color32::from_rgb(80, 140, 255)];
/// The sizes of the handles, in points of the screen.
const LENGTH: f32 = 90.0;
const REACH: f32 = 8.0;
const TIP: f32 = 5.0;
const RING_STEPS: usize = 48;
/// The step that a factor of scale snaps to.
const SCALE_STEP: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Move,
    Rotate,
    Scale,
}

/// A part of the gizmo that can be dragged, with its axis.
#[derive(Clone, Copy, PartialEq)]
pub enum GizmoPart {
    Along(usize),
    /// Moves in the plane across it.
    Across(usize),
    Ring(usize),
    /// Scales evenly.
    Middle,
}

pub struct Handles {
    pub tool: Tool,
    pub is_local: bool,
    pub snaps: bool,
    /// The snapping steps, in metres and in degrees.
    pub step: f32,
    pub angle: f32,
}

impl Default for Handles {
    fn default() -> Self {
        Self { tool: Tool::Move, is_local: false, snaps: true, step: 0.5, angle: 5.0 }
    }
}

/// Where the handles for moving, turning and scaling are.
#[derive(Clone, Copy)]
pub struct Gizmo {
    pub pivot: Vec3,
    axes: [Vec3; 3],
}

impl Handles {
    pub fn rig(&self, editor: &Editor) -> Option<Gizmo> {
        let first = editor.global(editor.selection.first()?);
        let sum: Vec3 = editor.selection.iter().map(|address| editor.global(address).translation).sum();
        let turn = if self.is_local || self.tool == Tool::Scale { first.rotation } else { Quat::IDENTITY };
        Some(Gizmo { pivot: sum / editor.selection.len() as f32, axes: Vec3::AXES.map(|axis| turn * axis) })
    }

    /// Returns each part of the gizmo as a line through points of the screen.
    fn outlines(&self, Gizmo { pivot, axes }: Gizmo, view: &OrbitCamera) -> Vec<(GizmoPart, Vec<Pos2>)> {
        let in_plane = |axis: usize, at: Vec2| axes[(axis + 1) % 3] * at.x + axes[(axis + 2) % 3] * at.y;
        let square = [(0.25, 0.25), (0.42, 0.25), (0.42, 0.42), (0.25, 0.42), (0.25, 0.25)];
        let ring =
            (0..=RING_STEPS).map(|step| Vec2::from_angle(step as f32 / RING_STEPS as f32 * std::f32::consts::TAU));
        let mut grips = Vec::from_iter((self.tool == Tool::Scale).then(|| (GizmoPart::Middle, vec![Vec3::ZERO; 2])));
        for (axis, direction) in axes.into_iter().enumerate() {
            grips.push(match self.tool {
                Tool::Rotate => (GizmoPart::Ring(axis), ring.clone().map(|at| in_plane(axis, at)).collect()),
                _ => (GizmoPart::Along(axis), vec![direction * 0.2, direction]),
            });
            grips.extend(
                (self.tool == Tool::Move)
                    .then(|| (GizmoPart::Across(axis), square.map(|at| in_plane(axis, at.into())).to_vec())),
            );
        }
        let project = |offset: Vec3| {
            view.project(pivot + offset * LENGTH * view.scale_at(pivot)).filter(|_| view.scale_at(pivot) > 0.0)
        };
        grips
            .into_iter()
            .filter_map(|(grip, line)| Some((grip, line.into_iter().map(project).collect::<Option<_>>()?)))
            .collect()
    }

    pub fn grip_at(&self, rig: Gizmo, view: &OrbitCamera, pointer: Pos2) -> Option<GizmoPart> {
        let gap = |ends: &[Pos2]| {
            let (along, offset) = (ends[1] - ends[0], pointer - ends[0]);
            (offset - along * (offset.dot(along) / along.length_sq().max(1e-3)).clamp(0.0, 1.0)).length()
        };
        let gaps = self
            .outlines(rig, view)
            .into_iter()
            .map(|(grip, line)| (grip, line.windows(2).map(gap).fold(f32::MAX, f32::min)));
        gaps.filter(|(_, gap)| *gap < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(grip, _)| grip)
    }

    pub fn paint(&self, painter: &Painter, rig: Gizmo, view: &OrbitCamera, lit: Option<GizmoPart>) {
        for (grip, line) in self.outlines(rig, view) {
            let color = match grip {
                _ if Some(grip) == lit => Color32::YELLOW,
                GizmoPart::Along(axis) | GizmoPart::Across(axis) | GizmoPart::Ring(axis) => COLORS[axis],
                GizmoPart::Middle => Color32::WHITE,
            };
            match (grip, self.tool) {
                (GizmoPart::Across(_), _) => painter.add(egui::Shape::convex_polygon(
                    line[1..].to_vec(),
                    color.gamma_multiply(0.5),
                    Stroke::NONE,
                )),
                (_, Tool::Scale) => {
                    painter.rect_filled(Rect::from_center_size(line[1], [2.0 * TIP; 2].into()), 0.0, color)
                }
                (_, Tool::Move) => painter.circle_filled(line[1], TIP, color),
                _ => painter.add(egui::Shape::Noop),
            };
            if !matches!(grip, GizmoPart::Across(_) | GizmoPart::Middle) {
                painter.line(line, Stroke::new(2.5, color));
            }
        }
    }

    /// Returns what a drag of a grip from one point of the screen to another means, and that in words.
    pub fn motion(
        &self,
        Gizmo { pivot, axes }: Gizmo,
        view: &OrbitCamera,
        grip: GizmoPart,
        drag: [Pos2; 2],
        snaps: bool,
    ) -> Option<(TransformEdit, String)> {
        let snapped = |amount: f32, step: f32| if snaps { (amount / step).round() * step } else { amount };
        let toward_eye = view.position() - pivot;
        let on_plane = |normal: Vec3| {
            Some([view.on_plane(drag[0], pivot, normal)? - pivot, view.on_plane(drag[1], pivot, normal)? - pivot])
        };
        let along = |axis: Vec3| Some(on_plane(toward_eye.reject_from_normalized(axis))?.map(|point| point.dot(axis)));
        let moved = |offset: Vec3| Some((TransformEdit::Move(offset), format!("{:.2} m", offset.length())));
        let scaled = |factor: f32, of: Vec3| {
            let factor = Some(snapped(factor, SCALE_STEP).max(SCALE_STEP / 10.0)).filter(|it| it.is_finite())?;
            Some((TransformEdit::Scale(Vec3::ONE + of * (factor - 1.0)), format!("× {factor:.2}")))
        };
        match grip {
            GizmoPart::Along(axis) if self.tool == Tool::Scale => {
                along(axes[axis]).and_then(|[from, to]| scaled(to / from, Vec3::AXES[axis]))
            }
            GizmoPart::Middle => scaled(((drag[1] - drag[0]).dot(egui::vec2(1.0, -1.0)) / LENGTH).exp2(), Vec3::ONE),
            GizmoPart::Along(axis) => {
                along(axes[axis]).and_then(|[from, to]| moved(axes[axis] * snapped(to - from, self.step)))
            }
            GizmoPart::Across(axis) => {
                let [from, to] = on_plane(axes[axis])?;
                moved(
                    [1, 2]
                        .map(|next| axes[(axis + next) % 3])
                        .map(|it| it * snapped((to - from).dot(it), self.step))
                        .iter()
                        .sum(),
                )
            }
            GizmoPart::Ring(axis) => {
                // A ring that is seen nearly edge on is turned by going round the pivot on the screen.
                let is_open = toward_eye.normalize_or_zero().dot(axes[axis]).abs() > 0.2;
                let normal = if is_open {
                    axes[axis]
                } else {
                    toward_eye.normalize_or_zero() * toward_eye.dot(axes[axis]).signum()
                };
                let [from, to] = on_plane(normal)?;
                let degrees = snapped(from.cross(to).dot(normal).atan2(from.dot(to)).to_degrees(), self.angle);
                Some((
                    TransformEdit::Turn(Quat::from_axis_angle(axes[axis], degrees.to_radians()), pivot),
                    format!("{degrees:.1}°"),
                ))
            }
        }
    }
}
