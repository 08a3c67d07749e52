//! Smooth noise.

use fastnoise_lite::{FastNoiseLite, NoiseType};
use glam::DVec3;

/// The largest coordinate of a point of noise. Beyond it, the lattice's cell numbers would overflow.
pub const MAX_COORDINATE: f64 = 1e8;

/// Returns openSimplex2 noise, from -1 to 1, with features about one unit across.
pub fn simplex(point: DVec3, seed: i32) -> f64 {
    let mut noise = FastNoiseLite::with_seed(seed);
    noise.set_noise_type(Some(NoiseType::OpenSimplex2));
    noise.set_frequency(Some(1.0));
    noise.get_noise_3d(point.x, point.y, point.z).clamp(-1.0, 1.0).into()
}
