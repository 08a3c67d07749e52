//! A place that may move: a fixed point, or an object.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::handle::Object;
use super::nodes::TransformNodes;

/// What an object orbits or stands on, or where a sound comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Center {
    /// A fixed point in global space.
    Point(Vec3),
    Object(Object),
}

impl Center {
    /// Moves a fixed point along with the whole world.
    pub(crate) fn shift(&mut self, offset: Vec3) {
        if let Self::Point(point) = self {
            *point += offset;
        }
    }

    pub(crate) fn object(self) -> Option<Object> {
        match self {
            Self::Point(_) => None,
            Self::Object(object) => Some(object),
        }
    }

    #[inline(always)]
    pub(crate) fn position(self, nodes: &mut TransformNodes) -> DVec3 {
        match self {
            Self::Point(point) => point.as_dvec3(),
            Self::Object(object) => nodes.global(object).translation.as_dvec3(),
        }
    }
}
