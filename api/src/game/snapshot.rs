//! Snapshots of the whole game. Tests, the timeline and saved games all take them in the same way: the state is
//! serialised, and the Lua values that it holds go into a heap image beside it.

use std::collections::BTreeMap;
use std::rc::Rc;

use orrery_content::{Content, Diagnostic, Result, Text};
use orrery_sim::snapshot::{self, Kept, Origin};

use super::Game;
use super::console::LuaConsole;
use super::reload::Pending;
use crate::packs::PackId;
use crate::play::saving::Restoring;
use crate::play::state::{Launch, SlotRequests};
use crate::report::Report;
use crate::vm::errors;
use crate::vm::heap::{Findings, HeapLinks, ImageOrigin, Root, Roots};

/// About how many bytes an object takes in the serialised state.
const BYTES_PER_OBJECT: usize = 200;
/// About how many more it takes in what is kept by reference, as does each value that is.
const KEPT_BYTES: usize = 32;

/// A game at one moment. It can be restored any number of times, into the game that it was taken of.
pub(crate) struct Snapshot {
    state: Box<[u8]>,
    kept: Kept,
    heap: Vec<u8>,
    links: HeapLinks,
    /// What taking it came across.
    pub findings: Findings,
    /// About how many bytes it takes, but for scripts' meshes.
    pub bytes: usize,
    /// The id and the size of each of scripts' meshes that it keeps.
    pub meshes: Vec<(u64, usize)>,
    run: RunState,
}

/// What belongs to this run, and so is in no saved game.
struct RunState {
    ticks: u64,
    content: Rc<Content>,
    pending: Pending,
    report: Report,
    console: Option<(LuaConsole, Root)>,
    stopped_mods: BTreeMap<Text, Diagnostic>,
    slot_requests: SlotRequests,
    launched: Option<Launch>,
    quit_status: Option<u8>,
    has_changed_declared_setting: bool,
}

impl Game {
    /// Takes a snapshot, between two ticks. With `is_in_place`, restoring it changes the very tables that it was taken
    /// of, for the sake of a test that holds some. Otherwise it makes new ones.
    pub(crate) fn snapshot(&self, is_in_place: bool) -> Result<Snapshot> {
        let (play, state) = (&self.play, &self.play.state);
        let take = || {
            let (mut roots, links) = (Roots::new(&play.vm.lua)?, play.vm.heap_links(is_in_place)?);
            let size_hint = BYTES_PER_OBJECT * self.world().objects.slot_count();
            let (bytes, kept) =
                play.with_saved_state(&mut roots, |_| true, |state| snapshot::encode(state, size_hint))?;
            let console = self.lua_console.borrow().clone().map(|it| roots.add(&it.globals).map(|root| (it, root)));
            Ok((bytes, kept, console.transpose()?, play.vm.write_heap(&roots, Some(&links))?, links))
        };
        let (bytes, kept, console, heap, links) = play.vm.untimed(take).0.map_err(errors::internal)?;
        let meshes = &mut *state.meshes.borrow_mut();
        meshes.are_kept = true;
        let in_use = if meshes.by_id.is_empty() { Default::default() } else { self.world().meshes_in_use() };
        Ok(Snapshot {
            bytes: bytes.len()
                + heap.bytes.len()
                + KEPT_BYTES * (kept.len() + self.world().objects.slot_count())
                + self.world().physics.copied_bytes(),
            meshes: in_use.into_iter().filter_map(|id| Some((id, meshes.by_id.get(&id)?.2))).collect(),
            state: bytes.into(),
            kept,
            heap: heap.bytes,
            links,
            findings: heap.findings,
            run: RunState {
                ticks: self.ticks_run(),
                content: self.content(),
                pending: self.reloader.pending(),
                report: play.report.borrow().clone(),
                console,
                stopped_mods: state.stopped_mods.borrow().clone(),
                slot_requests: state.slot_requests.borrow().clone(),
                launched: self.launched(),
                quit_status: state.quit_status.get(),
                has_changed_declared_setting: play.machine.has_changed_declared_setting.get(),
            },
        })
    }

    /// Puts the game back as a snapshot has it, with the packs' files as they were then.
    pub(crate) fn restore(&self, Snapshot { state: bytes, kept, heap, links, run, .. }: &Snapshot) -> Result<()> {
        let (play, state) = (&self.play, &self.play.state);
        let packs: Vec<_> = (0..play.packs.names().len()).map(PackId).collect();
        let is_running =
            || Diagnostic::error("a coroutine of the snapshot is running").help("restore it from the test itself");
        let (roots, _) = play.vm.read_heap(heap, ImageOrigin::Memory(links), &packs).ok_or_else(is_running)?;
        play.packs.replace(run.content.clone());
        let restored = snapshot::decode(bytes, Origin::Memory(kept.clone()));
        restored
            .and_then(|(restored, _)| play.restore_state(restored, &Restoring { roots: &roots, packs: &packs }))
            .ok_or_else(|| Diagnostic::error("the snapshot could not be restored, through no fault of the pack"))?;

        self.reloader.set_pending(run.pending.clone());
        play.report.borrow_mut().go_back_to(&run.report);
        self.set_ticks_run(run.ticks);
        self.lua_console.replace(run.console.clone().and_then(|(mut console, globals)| {
            console.globals = roots.get(globals)?;
            Some(console)
        }));
        run.stopped_mods.keys().filter_map(|name| play.vm.mod_account(name)).for_each(|account| play.vm.halt(&account));
        state.stopped_mods.replace(run.stopped_mods.clone());
        state.slot_requests.replace(run.slot_requests.clone());
        state.launched.replace(run.launched.clone());
        state.quit_status.set(run.quit_status);
        play.machine.has_changed_declared_setting.set(run.has_changed_declared_setting);
        self.load_limit.set(run.content.load_limit());
        self.restorations.update(|count| count + 1);
        // Reading an image does not run the collector, and what it has replaced is now garbage.
        play.vm.collect_as_if_allocated(heap.len());
        Ok(())
    }
}
