//! Parents and children, and what passes down from one to the other: scale and visibility.

use glam::Vec3;

use super::Objects;
use super::handle::Object;
use super::nodes::Visibility;
use crate::error::{Result, WorldError};
use crate::math::frame::Frame;
use crate::math::transform::Transform;

impl Objects {
    pub fn parent(&self, object: Object) -> Option<Object> {
        self.nodes[object].parent
    }

    /// Returns an object's children in the order in which they joined. A living object lists no destroyed child.
    pub fn children(&self, object: Object) -> impl Iterator<Item = Object> + use<'_> {
        self.nodes[object].children()
    }

    pub fn child_count(&self, object: Object) -> usize {
        self.nodes.child_count(object)
    }

    /// Returns the child at an index, which counts from 0.
    pub fn child_at(&self, object: Object, index: usize) -> Option<Object> {
        self.nodes.child_at(object, index)
    }

    /// Returns the frame that the object's children are placed in.
    pub fn frame(&mut self, object: Object) -> Frame {
        self.nodes.frame(object)
    }

    /// Returns the object and its descendants, nearest first.
    pub fn subtree(&self, root: Object) -> impl Iterator<Item = Object> + use<> {
        self.nodes.subtree(root).into_iter()
    }

    /// Returns the object and then its ancestors, nearest first.
    pub(crate) fn ancestry(&self, object: Object) -> impl Iterator<Item = Object> {
        self.nodes.ancestry(object)
    }

    /// Returns the transform that an object would have under a new parent, or an error if that is out of range.
    pub(crate) fn transform_under(
        &mut self,
        object: Object,
        parent: Option<Object>,
        keep_global: bool,
    ) -> Result<Transform> {
        let frame = parent.map(|parent| self.frame(parent)).unwrap_or_default();
        let local = if keep_global { frame.local_of(&self.global(object)) } else { self.nodes[object].local };
        self.check_subtree(object, &frame, local)?;
        Ok(local)
    }

    /// Moves an object under a new parent, which must not be one of its descendants.
    pub(crate) fn attach(&mut self, object: Object, parent: Option<Object>, local: Transform) {
        self.leave_parent(object);
        self.nodes.set_parent(object, parent, local);
        if let Some(parent) = parent.filter(|_| self.nodes[object].alive) {
            self.nodes.adopt(parent, object);
        }
        self.pass_down_visibility(object);
    }

    /// Returns an object's own scale, without its parents'.
    pub fn scale(&self, object: Object) -> Vec3 {
        self.nodes[object].local.scale
    }

    pub fn set_scale(&mut self, object: Object, scale: Vec3) -> Result<()> {
        let frame = self.nodes.parent_frame(object).unwrap_or_default();
        self.check_subtree(object, &frame, Transform { scale, ..self.nodes[object].local })?;
        self.nodes.edit(object).scale = scale;
        Ok(())
    }

    /// Returns an object's own visibility. A hidden ancestor hides it whatever this says.
    pub fn is_visible(&self, object: Object) -> bool {
        self.nodes[object].visibility != Visibility::Hidden
    }

    pub fn set_visible(&mut self, object: Object, visible: bool) {
        if self.is_visible(object) != visible {
            self.nodes[object].visibility = if visible { Visibility::Shown } else { Visibility::Hidden };
            self.pass_down_visibility(object);
        }
    }

    pub(super) fn leave_parent(&mut self, object: Object) {
        self.labels.forget_searches();
        self.nodes.leave_parent(object);
    }

    fn pass_down_visibility(&mut self, root: Object) {
        for object in self.subtree(root) {
            let inherited = self.parent(object).is_none_or(|parent| self.nodes[parent].is_shown());
            if self.is_visible(object) {
                self.nodes[object].visibility =
                    if inherited { Visibility::Shown } else { Visibility::HiddenByAncestor };
            }
        }
    }

    /// Scales multiply down a hierarchy, so small numbers can overflow far below the object that is changed.
    fn check_subtree(&self, root: Object, frame: &Frame, local: Transform) -> Result<()> {
        let mut pending = smallvec::SmallVec::<[_; 4]>::from_elem((root, frame.child(&local)), 1);
        while let Some((object, global)) = pending.pop() {
            if !local.in_range() || !global.transform.in_range() {
                return Err(WorldError::OutOfRange);
            }
            pending.extend(self.children(object).map(|child| (child, global.child(&self.nodes[child].local))));
        }
        Ok(())
    }
}
