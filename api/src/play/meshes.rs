//! Scripts' meshes. In Lua one is a buffer, and so counts as script memory; the world holds one copy of each.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use orrery_content::{Diagnostic, Result};
use orrery_sim::{Geometry, Mesh, World};
use rustc_hash::FxHashMap;

use crate::packs::PackId;

/// The most bytes of meshes that one pack may have in the world.
const MAX_BYTES: usize = 256 << 20;

/// The meshes that scripts have put in the world.
#[derive(Default)]
pub(crate) struct Meshes {
    /// Each has its pack and its size in bytes.
    pub by_id: FxHashMap<u64, (Weak<Mesh>, Option<PackId>, usize)>,
    /// Whether a snapshot has been taken, and so may hold some.
    pub are_kept: bool,
}

fn geometry_of(bytes: &[u8]) -> Result<Geometry> {
    Geometry::from_bytes(bytes)
        .ok_or_else(|| Diagnostic::error("the buffer is not a mesh").help("make one with the functions of `mesh`"))
}

impl Meshes {
    /// Returns the world's copy of the mesh in a buffer. A new one counts against the limit of `pack`.
    pub fn get(&mut self, buffer: &mlua::Buffer, pack: Option<PackId>, world: &RefCell<World>) -> Result<Arc<Mesh>> {
        let (bytes, meshes) = (buffer.to_vec(), &mut self.by_id);
        let id = Mesh::id_of(&bytes);
        if let Some(known) = meshes.get(&id).and_then(|(mesh, ..)| mesh.upgrade()) {
            return Ok(known);
        }
        meshes.retain(|_, (mesh, ..)| mesh.strong_count() > 0);
        let is_over = |counts: &dyn Fn(&u64) -> bool| {
            let own = meshes.iter().filter(|(id, (_, owner, _))| *owner == pack && counts(id));
            bytes.len() + own.map(|(_, (.., size))| size).sum::<usize>() > MAX_BYTES
        };
        // Snapshots keep meshes too, which is not the pack's doing.
        let is_still_over = || {
            let in_use = world.try_borrow().ok().filter(|_| self.are_kept).map(|world| world.meshes_in_use());
            in_use.is_none_or(|in_use| is_over(&|id| in_use.contains(id)))
        };
        if is_over(&|_| true) && is_still_over() {
            return Err(Diagnostic::error("the pack has over 256 MiB of meshes in the world")
                .help("destroy the objects that are no longer needed"));
        }
        let mesh = Mesh::new(geometry_of(&bytes)?);
        meshes.insert(id, (Arc::downgrade(&mesh), pack, bytes.len()));
        Ok(mesh)
    }
}
