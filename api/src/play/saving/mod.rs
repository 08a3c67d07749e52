//! A game's state as plain data, and back. Each Lua value is a [`Root`] of the heap image that goes with the data.
//!
//! These types are the format of saved games: see [`orrery_sim::snapshot`].

mod behaviours;
mod jobs;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use orrery_content::Text;
use orrery_sim::snapshot::sharing::Shared;
use orrery_sim::{Mesh, Random, RestoredWorld, SavedWorld};
use serde::{Deserialize, Serialize};

use self::behaviours::BehaviourRecords;
use self::jobs::JobRecords;
use super::Gameplay;
use super::meshes::Meshes;
use super::scene_state::SceneState;
use super::touch::TouchScreen;
use crate::packs::PackId;
use crate::scripts::{LoadedFiles, PatchGuard};
use crate::vm::heap::{Root, Roots};

/// The state as it is written. Most of it is borrowed.
pub(crate) type SavedState<'a> = (SavedWorld<'a>, &'a SceneState, &'a TouchScreen, Records);
/// The same, as it is read.
pub(crate) type RestoredState = (RestoredWorld, SceneState, TouchScreen, Records);

/// The parts of the state that hold Lua values, or point at each other.
#[derive(Serialize, Deserialize)]
pub(crate) struct Records {
    seed: u64,
    random_streams: BTreeMap<Text, Random>,
    files: FileRecords,
    behaviours: BehaviourRecords,
    jobs: JobRecords,
    /// Scripts' meshes, each with its pack and its size.
    meshes: Vec<(Shared<Arc<Mesh>>, Option<PackId>, usize)>,
}

#[derive(Serialize, Deserialize)]
struct FileRecords {
    loaded: Vec<(Text, Root)>,
    requirers: BTreeMap<Text, BTreeSet<Text>>,
    names: BTreeMap<Text, Text>,
    kept: Vec<(Text, String, Root)>,
    guard: Option<[Root; 2]>,
}

/// What a state is restored with.
pub(crate) struct Restoring<'a> {
    pub roots: &'a Roots,
    /// The present number of each pack, by the number that it had.
    pub packs: &'a [PackId],
}

impl Restoring<'_> {
    fn pack(&self, saved: PackId) -> Option<PackId> {
        self.packs.get(saved.0).copied()
    }
}

impl FileRecords {
    fn of(files: &LoadedFiles, roots: &mut Roots, is_saved: impl Fn(&str) -> bool) -> mlua::Result<Self> {
        let loaded = files.loaded.iter().filter(|(label, _)| is_saved(label));
        let kept = files.kept.iter().filter(|((label, _), _)| is_saved(label));
        Ok(Self {
            loaded: loaded.map(|(label, value)| Ok((label.clone(), roots.add(value)?))).collect::<mlua::Result<_>>()?,
            kept: kept
                .map(|((label, name), it)| Ok((label.clone(), name.clone(), roots.add(it)?)))
                .collect::<mlua::Result<_>>()?,
            guard: files
                .guard
                .as_ref()
                .map(|it| mlua::Result::Ok([roots.add(&it.apply)?, roots.add(&it.switch_all_on)?]))
                .transpose()?,
            requirers: files.requirers.clone(),
            names: files.names.clone(),
        })
    }

    fn restore(self, roots: &Roots) -> Option<LoadedFiles> {
        let guard = |[apply, switch_all_on]: [Root; 2]| {
            Some(PatchGuard { apply: roots.get(apply)?, switch_all_on: roots.get(switch_all_on)? })
        };
        Some(LoadedFiles {
            loaded: self
                .loaded
                .into_iter()
                .map(|(label, root)| Some((label, roots.get(root)?)))
                .collect::<Option<_>>()?,
            kept: self
                .kept
                .into_iter()
                .map(|(label, name, root)| Some(((label, name), roots.get(root)?)))
                .collect::<Option<_>>()?,
            guard: self.guard.map_or(Some(None), |roots| guard(roots).map(Some))?,
            requirers: self.requirers,
            names: self.names,
            ..LoadedFiles::default()
        })
    }
}

impl Gameplay {
    /// Hands `write` the state, whose Lua values it adds to `roots`. `is_saved` picks the files whose results go in.
    pub fn with_saved_state<T>(
        &self,
        roots: &mut Roots,
        is_saved: impl Fn(&str) -> bool,
        write: impl FnOnce(&SavedState) -> T,
    ) -> mlua::Result<T> {
        let state = &self.state;
        let meshes = state.meshes.borrow();
        let living = meshes.by_id.values().filter_map(|(mesh, pack, size)| Some((mesh.upgrade()?, *pack, *size)));
        let in_use = if meshes.by_id.is_empty() { Default::default() } else { state.world.borrow().meshes_in_use() };
        let records = Records {
            seed: state.random_streams.seed.get(),
            random_streams: state.random_streams.positions().into_iter().collect(),
            files: FileRecords::of(&state.files.borrow(), roots, is_saved)?,
            behaviours: BehaviourRecords::of(state, roots)?,
            jobs: JobRecords::of(state, roots)?,
            meshes: living
                .filter(|(mesh, ..)| in_use.contains(&mesh.id))
                .map(|(it, pack, size)| (Shared(it), pack, size))
                .collect(),
        };
        let (world, scene_state, touch_screen) =
            (state.world.borrow(), state.scene_state.borrow(), state.touch_screen.borrow());
        Ok(write(&(world.saved(), &scene_state, &touch_screen, records)))
    }

    /// Replaces the state. Returns None if it is not sound, and then the game is left in pieces.
    pub fn restore_state(
        &self,
        (world, mut scene_state, touch_screen, records): RestoredState,
        restoring: &Restoring,
    ) -> Option<()> {
        let (state, mut world) = (&self.state, world.into_world()?);
        for pack in scene_state.spawned_by.values_mut().chain(scene_state.shaped_by.values_mut()) {
            *pack = restoring.pack(*pack)?;
        }
        scene_state.spawned_by.iter().for_each(|(_, pack)| scene_state.quota.take(*pack));
        // These outlines are the developer's choice, and not the game's.
        world.effects.outlines = state.world.borrow().effects.outlines;
        state.world.replace(world);
        state.scene_state.replace(scene_state);
        state.touch_screen.replace(touch_screen);

        state.random_streams.seed.set(records.seed);
        records.random_streams.keys().for_each(|pack| drop(state.random_streams.of(pack)));
        state.random_streams.restore(&records.random_streams.into_iter().collect());
        let mut meshes = Meshes { are_kept: true, ..Meshes::default() };
        for (Shared(mesh), pack, size) in records.meshes {
            meshes.by_id.insert(
                mesh.id,
                (Arc::downgrade(&mesh), pack.and_then(|pack| restoring.pack(pack)), size.min(1 << 30)),
            );
        }
        state.meshes.replace(meshes);
        let loading = std::mem::take(&mut state.files.borrow_mut().loading);
        state.files.replace(LoadedFiles { loading, ..records.files.restore(restoring.roots)? });
        self.vm.reset_accounts();
        let instances: Vec<Rc<_>> = records.behaviours.restore(self, restoring)?;
        records.jobs.restore(self, &instances, restoring)
    }
}
