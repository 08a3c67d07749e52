//! Orbits, as closed forms of time. They move a body and leave its rotation alone.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::clock::TICK_SECONDS;
use crate::error::Result;
use crate::hierarchy::Objects;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::math::BATCH;
use crate::math::prefetch::{self, LINE_BYTES};
use crate::math::rotation::PARALLEL;
use crate::math::trigonometry::{sin_cos, sines_and_cosines};

/// How the plane of an orbit lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OrbitPlane {
    /// Tilted by so many degrees about the line from the centre to the start.
    Bank(f64),
    /// The axis to turn about. Its part along the line from the centre to the start is ignored; if nothing is left, the
    /// bank is 0.
    Axis(Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum OrbitPath {
    /// An ellipse about the centre: its width across the start, over its length along it.
    Ratio(f64),
    /// A Kepler orbit, from 0 up to 1: the centre is a focus and the start is the nearest point.
    Eccentricity(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    /// The angular speed, in degrees a second.
    pub speed: f64,
    pub plane: OrbitPlane,
    pub path: OrbitPath,
}

/// Returns the axis that a body at `radial` from its centre turns about.
pub fn normal(radial: DVec3, bank: f64) -> DVec3 {
    let Some(r) = radial.try_normalize() else { return DVec3::Y };
    let (sin, cos) = sin_cos(bank);
    let level = libm::hypot(r.x, r.z);
    // Without the minus sign, `tangent` would be parallel to `r` at (1, 0, 1).
    let tangent = if level < PARALLEL {
        DVec3::new(sin, 0.0, cos)
    } else {
        DVec3::new(-cos * r.z / level, sin, cos * r.x / level)
    };
    tangent.cross(r).normalize_or(DVec3::Y)
}

/// Solves Kepler's equation, in radians. From π, Newton's method converges for every eccentricity under 1.
fn eccentric_anomaly(mean: f64, eccentricity: f64) -> f64 {
    let mean = mean - TAU * (mean / TAU).floor();
    let mut anomaly = PI;
    for _ in 0..64 {
        let (sin, cos) = libm::sincos(anomaly);
        let step = (anomaly - eccentricity * sin - mean) / (1.0 - eccentricity * cos);
        anomaly -= step;
        if step.abs() < 1e-12 {
            break;
        }
    }
    anomaly
}

/// Returns where a Kepler orbit is after so many degrees of mean anomaly: along and across the way to its start, as
/// parts of that.
#[inline(never)]
fn on_ellipse(degrees: f64, e: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(eccentric_anomaly(degrees.to_radians(), e));
    ((cos - e) / (1.0 - e), (1.0 - e * e).sqrt() * sin / (1.0 - e))
}

/// An orbit under way.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct OrbitState {
    pub center: Center,
    orbit: Orbit,
    /// The offset from the centre to the start.
    radial: DVec3,
    /// The offset `radial`, turned a quarter of the way round the orbit.
    across: DVec3,
    /// The degrees gone by when the speed last changed, and the steps since.
    base_angle: f64,
    steps: f64,
    measured: bool,
}

impl OrbitState {
    fn angle(&self) -> f64 {
        self.base_angle + self.orbit.speed * self.steps * TICK_SECONDS
    }

    fn orient_plane(&mut self) {
        let axis = match self.orbit.plane {
            OrbitPlane::Bank(bank) => normal(self.radial, bank),
            OrbitPlane::Axis(axis) => {
                let left = axis.as_dvec3().normalize_or_zero().reject_from_normalized(self.radial.normalize_or_zero());
                if left.length() > PARALLEL { left.normalize() } else { normal(self.radial, 0.0) }
            }
        };
        self.across = axis.cross(self.radial);
    }

    /// Returns the offset from the centre after so many degrees.
    pub fn offset_at(&self, angle: f64) -> DVec3 {
        self.offset_given(angle, sin_cos(angle))
    }

    pub fn offset(&self) -> DVec3 {
        self.offset_at(self.angle())
    }

    #[inline(always)]
    fn offset_given(&self, angle: f64, (sin, cos): (f64, f64)) -> DVec3 {
        let (along, across) = match self.orbit.path {
            OrbitPath::Ratio(ratio) => (cos, ratio * sin),
            OrbitPath::Eccentricity(eccentricity) => on_ellipse(angle, eccentricity),
        };
        self.radial * along + self.across * across
    }

    #[inline(always)]
    pub fn advance(&mut self, ticks: f64) {
        self.steps += ticks;
    }

    /// Has the one in its place in the next batch brought into the cache.
    #[inline(always)]
    pub fn fetch_ahead(&self) {
        prefetch::lines_after(&self.measured, BATCH * size_of::<Self>(), size_of::<Self>().div_ceil(LINE_BYTES));
    }
}

/// How far round each of a batch of orbits has gone.
pub(super) struct Angles {
    degrees: [f64; BATCH],
    sines: [f64; BATCH],
    cosines: [f64; BATCH],
}

impl Angles {
    /// Takes each orbit so many ticks on.
    #[inline(always)]
    pub fn after(batch: &mut [OrbitState], ticks: f64) -> Self {
        let mut degrees = [0.0; BATCH];
        advance_each(batch, ticks, &mut degrees);
        let (sines, cosines) = sines_and_cosines(&degrees);
        Self { degrees, sines, cosines }
    }

    /// Returns the offset from its centre of the orbit at an index of the batch.
    #[inline(always)]
    pub fn offset_of(&self, orbiting: &OrbitState, index: usize) -> DVec3 {
        orbiting.offset_given(self.degrees[index], (self.sines[index], self.cosines[index]))
    }
}

/// It is kept out of line, where the compiler cannot use AVX-512's gathers for it, which are slower than plain loads.
#[inline(never)]
fn advance_each(batch: &mut [OrbitState], ticks: f64, degrees: &mut [f64; BATCH]) {
    for (orbiting, angle) in batch.iter_mut().zip(degrees) {
        orbiting.advance(ticks);
        *angle = orbiting.angle();
    }
}

impl Objects {
    /// Starts an orbit from wherever the body is in the next step.
    pub fn start_orbit(&mut self, object: Object, center: Center, orbit: Orbit) -> Result<()> {
        self.follow(object, center)?;
        let (radial, across) = (DVec3::ZERO, DVec3::ZERO);
        let orbiting = OrbitState { center, orbit, radial, across, base_angle: 0.0, steps: 0.0, measured: false };
        self.set_component(object, Some(orbiting));
        self.orbits_to_measure.push(object);
        Ok(())
    }

    /// Changes an orbit under way, keeping its centre, its start and the angle gone by. False if there is none.
    pub fn adjust_orbit(&mut self, object: Object, orbit: Orbit) -> bool {
        let Some(orbiting) = self.component_mut::<OrbitState>(object) else { return false };
        *orbiting = OrbitState { orbit, base_angle: orbiting.angle(), steps: 0.0, ..*orbiting };
        orbiting.orient_plane();
        true
    }

    pub fn stop_orbit(&mut self, object: Object) {
        self.set_component::<OrbitState>(object, None);
    }

    #[inline]
    pub(crate) fn restart_orbit(&mut self, object: Object) {
        if self.nodes[object].following.follows
            && let Some(orbiting) = self.component_mut::<OrbitState>(object)
            && std::mem::take(&mut orbiting.measured)
        {
            self.orbits_to_measure.push(object);
        }
    }

    pub(crate) fn measure_orbits(&mut self) {
        for object in self.orbits_to_measure.drain(..) {
            if let Ok(orbiting) = self.entities.query_one_mut::<&mut OrbitState>(object.entity()) {
                let radial =
                    Center::Object(object).position(&mut self.nodes) - orbiting.center.position(&mut self.nodes);
                *orbiting = OrbitState { radial, base_angle: 0.0, steps: 0.0, measured: true, ..*orbiting };
                orbiting.orient_plane();
            }
        }
    }
}
