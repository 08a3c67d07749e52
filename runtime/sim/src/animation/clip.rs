//! Clips, and reading their keyframes.

use std::sync::Arc;

use glam::{Quat, Vec4};
use serde::{Deserialize, Serialize};

use crate::math::{easing, rotation};
use crate::snapshot::sharing;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub name: Arc<str>,
    /// The clip's length in seconds.
    pub length: f32,
    #[serde(with = "sharing")]
    pub tracks: Arc<[Track]>,
    /// Whether the values are offsets from the rest pose. If they are, a rotation is Euler angles in degrees, so that
    /// two keys can be over half a turn apart.
    pub is_relative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AnimatedProperty {
    Translation,
    Rotation,
    Scale,
    /// The weight of the morph target with this index.
    Morph(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    /// Along the shortest arc between two quaternions, which are of unit length.
    Spherical,
    /// A cubic spline. Each time has three values: the tangent in, the value, and the tangent out.
    Cubic,
    /// By the easing of this name.
    Eased(Arc<str>),
}

/// The keyframes of one property of one node. There is at least one time, in seconds, with finite values for each.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// The name of the node that the track moves.
    pub node: Arc<str>,
    pub property: AnimatedProperty,
    pub interpolation: Interpolation,
    /// Tracks that share their times are quicker to play.
    pub times: Arc<[f32]>,
    pub values: Vec<Vec4>,
}

/// Where a moment lies among a track's times.
#[derive(Clone, Copy, Default)]
struct Interval {
    from: usize,
    to: usize,
    seconds: f32,
    /// How far the moment is from the first key to the second, from 0 to 1.
    part: f32,
}

impl Interval {
    fn around(time: f32, times: &[f32]) -> Self {
        let next = times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(times.len() - 1));
        let seconds = times[to] - times[from];
        let part = if seconds > 0.0 { ((time - times[from]) / seconds).clamp(0.0, 1.0) } else { 0.0 };
        Self { from, to, seconds, part }
    }
}

/// Reads tracks at one moment. It searches a list of times once for all the tracks that share it.
pub(super) struct Sampler<'a> {
    time: f32,
    searched: &'a [f32],
    interval: Interval,
}

impl<'a> Sampler<'a> {
    pub fn at(time: f32) -> Self {
        Self { time, searched: &[], interval: Interval::default() }
    }

    #[inline(always)]
    pub fn read(&mut self, track: &'a Track) -> Vec4 {
        let values = &track.values[..];
        if let [only] = values {
            return *only;
        }
        if !std::ptr::eq(self.searched, &*track.times) {
            (self.searched, self.interval) = (&track.times, Interval::around(self.time, &track.times));
        }
        let Interval { from, to, seconds, part: t } = self.interval;
        match &track.interpolation {
            Interpolation::Step => values[from],
            Interpolation::Linear => values[from].lerp(values[to], t),
            Interpolation::Spherical => {
                rotation::along_arc(Quat::from_vec4(values[from]), Quat::from_vec4(values[to]), t).into()
            }
            Interpolation::Cubic => {
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|at| values[at]);
                start.lerp(end, t * t * (3.0 - 2.0 * t))
                    + (leaving * (1.0 - t) - arriving * t) * (seconds * t * (1.0 - t))
            }
            Interpolation::Eased(name) => {
                values[from].lerp(values[to], easing::ease(name, t.into()).map_or(t, |eased| eased as f32))
            }
        }
    }
}
