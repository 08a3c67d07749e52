//! Parents and children, and what passes down from one to the other: scale and visibility.

use glam::Vec3;

use crate::nodes::Visibility;
use crate::{Error, Frame, Object, Result, Transform, World};

impl World {
    pub fn parent(&self, object: Object) -> Option<Object> {
        self.nodes[object].parent
    }

    /// In the order in which they joined. A living object lists no destroyed child.
    pub fn children(&self, object: Object) -> impl Iterator<Item = Object> + use<'_> {
        self.nodes[object].children()
    }

    pub fn child_count(&self, object: Object) -> usize {
        self.nodes.child_count(object)
    }

    /// The index counts from 0.
    pub fn child_at(&self, object: Object, index: usize) -> Option<Object> {
        self.nodes.child_at(object, index)
    }

    /// The frame that the object's children are placed in.
    pub fn frame(&mut self, object: Object) -> Frame {
        self.nodes.frame(object)
    }

    /// The object and its descendants, nearest first.
    pub fn subtree(&self, root: Object) -> impl Iterator<Item = Object> + use<> {
        self.nodes.subtree(root).into_iter()
    }

    /// With `keep_global` the object stays where it is; without, its own transform stays as it is.
    /// Whoever puts a living object under a destroyed one must destroy it too.
    pub fn set_parent(&mut self, object: Object, parent: Option<Object>, keep_global: bool) -> Result<()> {
        if parent == self.parent(object) {
            return Ok(());
        }
        if let Some(parent) = parent
            && self.depends_on(parent, object)
        {
            let is_below = self.subtree(object).any(|descendant| descendant == parent);
            return Err(if is_below { Error::ParentCycle } else { Error::CenterCycle });
        }
        let frame = parent.map(|parent| self.frame(parent)).unwrap_or_default();
        let local = if keep_global { frame.local_of(&self.global(object)) } else { self.nodes[object].local };
        self.check_subtree(object, &frame, local)?;

        self.leave_parent(object);
        self.nodes.set_parent(object, parent, local);
        if let Some(parent) = parent.filter(|_| self.nodes[object].alive) {
            self.nodes.adopt(parent, object);
        }
        self.note_compound_change(object);
        self.pass_down_visibility(object);
        self.note_placed(object);
        self.leave_ground(object);
        Ok(())
    }

    /// Its own scale, without its parents'.
    pub fn scale(&self, object: Object) -> Vec3 {
        self.nodes[object].local.scale
    }

    pub fn set_scale(&mut self, object: Object, scale: Vec3) -> Result<()> {
        let frame = self.nodes.parent_frame(object).unwrap_or_default();
        self.check_subtree(object, &frame, Transform { scale, ..self.nodes[object].local })?;
        self.nodes.edit(object).scale = scale;
        Ok(())
    }

    /// Its own setting; a hidden ancestor hides it all the same.
    pub fn is_visible(&self, object: Object) -> bool {
        self.nodes[object].visibility != Visibility::Hidden
    }

    pub fn set_visible(&mut self, object: Object, visible: bool) {
        if self.is_visible(object) != visible {
            self.nodes[object].visibility = if visible { Visibility::Shown } else { Visibility::Hidden };
            self.pass_down_visibility(object);
        }
    }

    pub(crate) fn leave_parent(&mut self, object: Object) {
        self.labels.forget_searches();
        self.note_compound_change(object);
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
                return Err(Error::OutOfRange);
            }
            pending.extend(self.children(object).map(|child| (child, global.child(&self.nodes[child].local))));
        }
        Ok(())
    }
}
