//! Scripts' meshes. In Lua one is a buffer, and so counts as script memory; the world holds one copy of each.

use std::sync::{Arc, Weak};

use orrery_content::{Diagnostic, Result};
use orrery_sim::{Geometry, Mesh};
use rustc_hash::FxHashMap;

use crate::packs::PackId;

/// The most bytes of meshes that one pack may have in the world.
const MAX_BYTES: usize = 256 << 20;

/// The meshes that scripts have put in the world, by id, each with its pack and its size in bytes.
#[derive(Default)]
pub(crate) struct Meshes(FxHashMap<u64, (Weak<Mesh>, Option<PackId>, usize)>);

fn geometry_of(bytes: &[u8]) -> Result<Geometry> {
    Geometry::from_bytes(bytes)
        .ok_or_else(|| Diagnostic::error("the buffer is not a mesh").help("make one with the functions of `mesh`"))
}

impl Meshes {
    /// Returns the world's copy of the mesh in a buffer. A new one counts against the limit of `pack`.
    pub fn get(&mut self, buffer: &mlua::Buffer, pack: Option<PackId>) -> Result<Arc<Mesh>> {
        let (bytes, meshes) = (buffer.to_vec(), &mut self.0);
        let id = Mesh::id_of(&bytes);
        if let Some(known) = meshes.get(&id).and_then(|(mesh, ..)| mesh.upgrade()) {
            return Ok(known);
        }
        meshes.retain(|_, (mesh, ..)| mesh.strong_count() > 0);
        if bytes.len() + meshes.values().filter(|(_, owner, _)| *owner == pack).map(|(.., size)| size).sum::<usize>()
            > MAX_BYTES
        {
            return Err(Diagnostic::error("the pack has over 256 MiB of meshes in the world")
                .help("destroy the objects that are no longer needed"));
        }
        let mesh = Mesh::new(geometry_of(&bytes)?);
        meshes.insert(id, (Arc::downgrade(&mesh), pack, bytes.len()));
        Ok(mesh)
    }
}
