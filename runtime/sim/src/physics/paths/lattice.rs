//! Evenly spaced upright lines: parallel ones on flat ground, and on a planet those through the faces of a cube round
//! its centre.

use std::f32::consts::FRAC_PI_4;

use glam::Vec3;

/// Which line is meant: two steps across, and on a planet the cube's face.
pub(super) type Cell = [i32; 3];

/// The steps from a cell to its neighbours.
pub(super) const NEIGHBOURS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// Where a flat cell's line is within it. Off the middle, it misses the seams of tiles and the diagonals of meshes.
const WITHIN_CELL: [f32; 2] = [0.5, 0.47];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Flat {
        up: Vec3,
        across: [Vec3; 2],
    },
    Round {
        center: Vec3,
        /// The distance from the centre at which the lines have their spacing.
        radius: f32,
        /// This is 1 if up is away from the centre, and -1 inside a hollow world.
        sign: f32,
        /// How many cells lie between the middle of a face and its edge.
        cells: i32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Lattice {
    form: Form,
    pub spacing: f32,
}

impl Lattice {
    pub fn flat(up: Vec3, spacing: f32) -> Self {
        Self { form: Form::Flat { up, across: up.any_orthonormal_pair().into() }, spacing }
    }

    /// Makes the lattice for ground that is about `distance` from an attractor of that strength. The distance is
    /// rounded up to a power of the square root of two, so that searches on one planet share a lattice.
    pub fn round(center: Vec3, distance: f32, strength: f32, spacing: f32) -> Self {
        let radius = libm::exp2f((2.0 * libm::log2f(distance.max(spacing))).ceil() / 2.0);
        let cells = (radius * FRAC_PI_4 / spacing).ceil().clamp(2.0, 1e6) as i32;
        Self { form: Form::Round { center, radius, sign: strength.signum(), cells }, spacing }
    }

    pub fn up_at(&self, point: Vec3) -> Vec3 {
        match self.form {
            Form::Flat { up, .. } => up,
            Form::Round { center, sign, .. } => (point - center).normalize_or(Vec3::Y) * sign,
        }
    }

    /// Returns the lowest and the highest that ground is looked for on the line through a point, in metres above that.
    pub fn heights_at(&self, point: Vec3) -> [f32; 2] {
        let Form::Round { center, radius, sign, .. } = self.form else { return [f32::MIN, f32::MAX] };
        let [inner, outer] = [0.25, 2.0].map(|share| (share * radius - point.distance(center)) * sign);
        [inner.min(outer), inner.max(outer)]
    }

    pub fn cell_at(&self, point: Vec3) -> Cell {
        match self.form {
            Form::Flat { across, .. } => {
                let [u, v] = across.map(|axis| (point.dot(axis) / self.spacing).floor().clamp(-1e9, 1e9) as i32);
                [u, v, 0]
            }
            Form::Round { center, cells, .. } => cell_toward(point - center, cells),
        }
    }

    /// Returns a point on a cell's line.
    pub fn point_of(&self, cell: Cell) -> Vec3 {
        match self.form {
            Form::Flat { across, .. } => {
                [0, 1].map(|axis| across[axis] * (cell[axis] as f32 + WITHIN_CELL[axis]) * self.spacing).iter().sum()
            }
            Form::Round { center, radius, cells, .. } => center + direction_of(cell, cells).normalize() * radius,
        }
    }

    pub fn neighbour(&self, [u, v, face]: Cell, [right, ahead]: [i32; 2]) -> Cell {
        let next = [u + right, v + ahead, face];
        match self.form {
            Form::Round { cells, .. } if next[..2].iter().any(|step| !(-cells..cells).contains(step)) => {
                cell_toward(direction_of(next, cells), cells)
            }
            _ => next,
        }
    }

    /// Returns about the length of the shortest way over open ground between two points.
    pub fn distance(&self, from: Vec3, to: Vec3) -> f32 {
        let Form::Round { center, .. } = self.form else { return from.distance(to) };
        let (from, to) = (from - center, to - center);
        libm::atan2f(from.cross(to).length(), from.dot(to)) * from.length_squared().min(to.length_squared()).sqrt()
    }

    /// Returns the cells whose lines come within `margin` of a sphere, some of them several times, or None if there
    /// would be more than `most`.
    pub fn cells_near(
        &self,
        center: Vec3,
        radius: f32,
        margin: f32,
        most: usize,
    ) -> Option<impl Iterator<Item = Cell>> {
        let (reach, step) = match self.form {
            Form::Flat { .. } => (radius + margin, 0.7 * self.spacing),
            Form::Round { center: middle, radius: spaced_at, .. } => {
                // The lines fan out, so that they lie closer together lower down.
                let distance = center.distance(middle);
                let reach = radius + margin * (distance / spaced_at).max(1.0);
                (Some(1.16 * reach).filter(|_| reach < distance / 2.0)?, 0.4 * self.spacing * distance / spaced_at)
            }
        };
        let steps = Some((reach / step).ceil()).filter(|steps| steps * steps <= most as f32)? as i32;
        let (right, ahead) = self.up_at(center).any_orthonormal_pair();
        let offsets =
            (-steps..=steps).flat_map(move |u| (-steps..=steps).map(move |v| right * u as f32 + ahead * v as f32));
        Some(offsets.map(move |offset| self.cell_at(center + offset * step)))
    }
}

/// The cells of a face are at even angles, which keeps them all about one size.
fn cell_toward(direction: Vec3, cells: i32) -> Cell {
    let axis = direction.abs().max_position();
    let [u, v] = [1, 2].map(|next| {
        let angle = libm::atan2f(direction[(axis + next) % 3], direction[axis].abs());
        ((angle / FRAC_PI_4 * cells as f32).floor() as i32).clamp(-cells, cells - 1)
    });
    [u, v, 2 * axis as i32 + i32::from(direction[axis] < 0.0)]
}

fn direction_of(cell: Cell, cells: i32) -> Vec3 {
    let (axis, mut direction) = (cell[2] as usize / 2, Vec3::ZERO);
    direction[axis] = if cell[2] % 2 == 0 { 1.0 } else { -1.0 };
    for next in [0, 1] {
        direction[(axis + next + 1) % 3] = libm::tanf((cell[next] as f32 + 0.5) / cells as f32 * FRAC_PI_4);
    }
    direction
}
