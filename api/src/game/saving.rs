//! Saved games: a snapshot in a file, which is loaded against the packs as they are by then.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mlua::{MultiValue, Table};
use orrery_content::{Content, Diagnostic, Field, Name, PackLibrary, Result, Severity, Text};
use orrery_sim::snapshot::{self, Origin};
use orrery_sim::{Post, Sky, cores};
use serde::{Deserialize, Serialize};

use super::Game;
use super::reload::SavedPacks;
use crate::bindings::math::random::stream_metatable;
use crate::machine::save_file::{self, SaveHeader, damaged, refusal};
use crate::packs::PackId;
use crate::play::prefabs::{ALIASES, ALIASES_CHUNK};
use crate::play::saving::{RestoredState, Restoring};
use crate::scripts::PatchGuard;
use crate::scripts::hooks::is_test_path;
use crate::vm::heap::{Finding, Findings, ImageOrigin, Roots};
use crate::vm::{TimeLimits, errors};

/// No game has had so many packs.
const MAX_PACKS: usize = 10_000;
/// The most losses that are named one by one.
const MAX_LOSSES: usize = 20;

/// What a saved game starts with. The state and the heap image follow it.
#[derive(Serialize, Deserialize)]
struct Contents {
    /// The names of the packs, by their numbers.
    numbered_packs: Vec<Text>,
    packs: SavedPacks,
    /// The labels of the chunks that the heap's functions are from.
    chunks: Vec<String>,
}

/// A saved game that has been read, and has yet to change anything.
struct Unpacked {
    packs: SavedPacks,
    numbers: Vec<PackId>,
    library: Rc<PackLibrary>,
    state: RestoredState,
    slots_needed: usize,
    roots: Roots,
    findings: Findings,
}

fn is_of_the_game(label: &str) -> bool {
    !label.split_once('/').is_some_and(|(_, path)| is_test_path(path))
}

fn warning(message: String, help: &str) -> Diagnostic {
    Diagnostic::new(Severity::Warning, message).help(help)
}

/// Splits off one of the state's parts, each of which starts with its length.
fn next_part<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, after) = rest.split_first_chunk()?;
    let part;
    (part, *rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some(part)
}

impl Game {
    /// Returns the file of the game as it is now, which must be between two ticks. `by` is the mod that asks for it.
    pub fn to_saved_game(&self, by: Option<&str>) -> Result<Vec<u8>> {
        let (play, content) = (&self.play, self.content());
        let ((models, names), mut roots) =
            (PackLibrary::names_in(&content), Roots::new(&play.vm.lua).map_err(errors::internal)?);
        let state = play.with_saved_state(&mut roots, is_of_the_game, |state| snapshot::encode_for_file(state, names));
        let (state, heap) =
            state.and_then(|state| Ok((state, play.vm.write_heap(&roots, None)?))).map_err(errors::internal)?;
        if heap.findings.iter().any(|(finding, ..)| *finding == Finding::LostValue) {
            let message = "the game holds a function of the console or of a test, which cannot be saved".to_owned();
            play.machine.host.console.log(&warning(message, "it fails if it is called after the game is loaded"));
        }
        let mut chunks: Vec<_> = heap.findings.into_iter().filter(|it| it.0 == Finding::Chunk).map(|it| it.1).collect();
        chunks.dedup();
        let packs =
            SavedPacks::of(&content, play.state.files.borrow().loaded.keys().filter(|it| is_of_the_game(it)), models);
        let contents = snapshot::encode_for_file(
            &Contents { numbered_packs: play.packs.names(), packs, chunks },
            Default::default(),
        );
        let parts = [contents, state, heap.bytes].map(|part| [&(part.len() as u32).to_le_bytes()[..], &part].concat());

        let mut header = SaveHeader::default();
        header.release = env!("CARGO_PKG_VERSION").to_owned();
        (header.game, header.id) = (content.game().name.to_string(), content.game().id().map(ToString::to_string));
        header.tick = self.world().clock.ticks;
        header.scene = play.state.scene_state.borrow().scene_name().map(|name| name.to_string());
        header.number = play.machine.slots.list().first().map_or(0, |(_, newest)| newest.number).saturating_add(1);
        header.by = by.map(String::from);
        save_file::pack(header, &parts.concat())
    }

    pub(super) fn save_as_requested(&self) {
        let requests = std::mem::take(&mut self.play.state.slot_requests.borrow_mut().saves);
        for (slot, by) in requests {
            let slots = &self.play.machine.slots;
            let save = || {
                slots
                    .check_may_change(&slot, by.as_deref())
                    .and_then(|()| slots.write(&slot, self.to_saved_game(by.as_deref())?))
            };
            if let Err(error) = self.play.vm.untimed(save).0 {
                let message = format!("the game was not saved as `{slot}`: {}", error.message);
                self.play.report.borrow_mut().notice(Diagnostic { message, ..error });
            }
        }
    }

    pub(super) fn load_as_requested(&self) {
        let slot = self.play.state.slot_requests.borrow_mut().load.take();
        if let Some(Err(error)) = slot.map(|slot| self.load(&slot)) {
            self.play.report.borrow_mut().notice(error);
        }
    }

    pub(super) fn load(&self, slot: &str) -> Result<()> {
        self.load_saved_game(slot, &self.play.machine.slots.read(slot)?)
    }

    /// Replaces the game with a saved one, between two ticks. With an error, the game is as it was.
    pub fn load_saved_game(&self, slot: &str, file: &[u8]) -> Result<()> {
        let (play, content) = (&self.play, self.content());
        let (header, bytes) = save_file::unpack(slot, file)?;
        let game = content.game();
        if header.game != *game.name || header.id.as_deref().zip(game.id()).is_some_and(|(saved, own)| *saved != **own)
        {
            return Err(refusal(slot, &format!("is of another game, `{}`", header.game), "load it in that game"));
        }
        // The file may be forged.
        cores::hand_nothing_over();
        let before = self.snapshot(false)?;
        let mut has_begun = false;
        let load = || {
            let unpacked = play.vm.untimed(|| self.unpack(&bytes)).0.ok_or_else(|| damaged(slot))?;
            // Reading the heap has replaced the counters that order tables' keys.
            has_begun = true;
            unpacked.packs.check_not_newer(slot, &content)?;
            self.take_up(unpacked).ok_or_else(|| damaged(slot))
        };
        // Not all of a forged state can be checked, and what cannot may make Rust panic.
        let attempt = || catch_unwind(AssertUnwindSafe(load)).unwrap_or_else(|_| Err(damaged(slot)));
        match play.vm.with_limits(TimeLimits::for_loading(&content), attempt) {
            Ok(losses) => {
                self.fallback.replace(Some((before, slot.to_owned())));
                self.tell_losses(slot, losses);
                Ok(())
            }
            Err(error) if has_begun => {
                // A game that came of an earlier forgery may be past restoring, and then the one before that comes back.
                let earlier =
                    |failure| self.fallback.take().map_or(Err(failure), |(earlier, _)| self.restore(&earlier));
                self.restore(&before).or_else(earlier).and(Err(error))
            }
            Err(error) => Err(error),
        }
    }

    /// Runs a tick. If a loaded game turns out to be forged, the one that it replaced comes back.
    pub(super) fn guard_loaded_game(&self, tick: impl FnOnce()) {
        if self.fallback.borrow().is_none() {
            return tick();
        }
        if let Err(panic) = catch_unwind(AssertUnwindSafe(tick)) {
            let (ticks, fallback) = (self.ticks_run(), self.fallback.take());
            let Some((_, slot)) = fallback.filter(|(before, _)| self.restore(before).is_ok()) else {
                std::panic::resume_unwind(panic)
            };
            self.set_ticks_run(ticks);
            self.play.report.borrow_mut().notice(damaged(&slot));
            // A run that began with the saved game has nothing to go back to.
            if self.world().objects.created() == 0 {
                self.play.state.quit_status.set(Some(2));
            }
        }
    }

    fn unpack(&self, mut bytes: &[u8]) -> Option<Unpacked> {
        let (play, content) = (&self.play, self.content());
        let [contents, state, heap] = [next_part(&mut bytes)?, next_part(&mut bytes)?, next_part(&mut bytes)?];
        let (Contents { numbered_packs, packs, chunks }, _) =
            snapshot::decode(contents, Origin::Memory(Rc::default()))?;
        (numbered_packs.len() <= MAX_PACKS && bytes.is_empty()).then_some(())?;
        let numbers: Vec<_> = numbered_packs.iter().map(|name| play.packs.id_of(name)).collect();
        let library = Rc::new(PackLibrary::new(content.clone(), &packs.models));
        let (state, slots_needed) = snapshot::decode(state, Origin::File(library.clone()))?;

        // The heap names the API's functions, and so they must all have been made.
        content.packs().iter().try_for_each(|pack| play.scripts.api_of(&pack.name).map(drop)).ok()?;
        stream_metatable(play).and_then(|_| play.scripts.guard_helpers()).ok()?;
        let (roots, mut findings) =
            play.vm.read_heap(heap, ImageOrigin::File(self.compile(&chunks, &content)?), &numbers)?;
        findings.extend(chunks.into_iter().map(|label| (Finding::Chunk, label, 0)));
        Some(Unpacked { packs, numbers, library, state, slots_needed, roots, findings })
    }

    /// Returns the function of each chunk that is still there, by the chunk's name. None of them is run.
    fn compile(&self, labels: &[String], content: &Content) -> Option<Table> {
        let (play, chunks) = (&self.play, self.play.vm.lua.create_table().ok()?);
        for label in labels.iter().collect::<std::collections::BTreeSet<_>>() {
            let function = match &**label {
                errors::GUARD_CHUNK => play.vm.load_own(label, PatchGuard::TEXT).ok(),
                ALIASES_CHUNK => play.vm.load_own(label, ALIASES).ok(),
                _ => (content.source_by_label(label).and_then(Result::ok))
                    .filter(|source| source.is_script() && play.scripts.hooks().takes_save(source.path()))
                    .and_then(|source| play.scripts.function_of(&source).ok()),
            };
            chunks.raw_set(format!("={label}"), function).ok()?;
        }
        Some(chunks)
    }

    /// Puts a saved game in this one's place, and brings it up to date. Returns what could not be carried over.
    fn take_up(
        &self,
        Unpacked { packs, numbers, library, state, slots_needed, roots, findings }: Unpacked,
    ) -> Option<Vec<Diagnostic>> {
        let (play, content) = (&self.play, self.content());
        let tests = play.state.files.borrow().clone();
        play.vm.untimed(|| play.restore_state(state, &Restoring { roots: &roots, packs: &numbers })).0?;
        self.restorations.update(|count| count + 1);
        {
            let (files, world) = (&mut *play.state.files.borrow_mut(), &mut *play.state.world.borrow_mut());
            files.loaded.extend(tests.loaded.into_iter().filter(|(label, _)| !is_of_the_game(label)));
            files.kept.extend(tests.kept.into_iter().filter(|((label, _), _)| !is_of_the_game(label)));
            world.hud.elements.clear();
            world.materials.redefine_all(|name| content.material(&Name::qualify(name, "")).unwrap_or_default());
            (slots_needed <= world.objects.slot_count() && world.is_sound()).then_some(())?;
        }
        play.state.stopped_mods.take();
        let were_plain = (self.world().sky == Sky::default(), self.world().post == Post::default());
        let mut losses = self.reloader.take_up_saved(&packs, &library.changed_models, &findings);
        self.read_looks_again(were_plain);
        play.events.broadcast_now("onLoad", MultiValue::new());
        play.state.world.borrow_mut().objects.update_transforms();

        let is_there = |label: &str| label.split_once('/').is_none_or(|(pack, _)| content.has_pack(pack));
        for (finding, label, line) in findings.into_iter().chain(self.snapshot(false).ok()?.findings) {
            let help = "keep what must outlast an update in `self`, and start it again in `onLoad`";
            losses.extend(match finding {
                Finding::LostCoroutine if is_there(&label) => Some(warning(
                    format!("a task that was waiting in the function at {label}:{line}, which has changed"),
                    help,
                )),
                // A test's own functions were named as the game was saved.
                Finding::LostFunction if label.contains('/') => {
                    Some(warning(format!("the function at {label}:{line}, which has changed or gone"), help))
                }
                _ => None,
            });
        }
        Some(losses)
    }

    /// Takes the sky and the post effects from the packs, since they name shaders. The flags say for each whether the
    /// saved game had none.
    fn read_looks_again(&self, (was_sky_plain, was_post_plain): (bool, bool)) {
        let (content, scene_state) = (self.content(), self.play.state.scene_state.borrow());
        let scene = scene_state.current.as_ref().map(|current| current.scene.clone()).unwrap_or_default();
        let sky = scene_state.sky.as_ref().and_then(|sky| content.sky(Field::new("sky", sky)).ok());
        let post = scene_state.post.as_ref().and_then(|post| content.post(Field::new("post", post)).ok());
        let world = &mut *self.play.state.world.borrow_mut();
        world.sky = sky.unwrap_or_else(|| if was_sky_plain { Sky::default() } else { scene.sky.clone() });
        world.post = post.unwrap_or_else(|| if was_post_plain { Post::default() } else { scene.post.clone() });
    }

    fn tell_losses(&self, slot: &str, mut losses: Vec<Diagnostic>) {
        let more = losses.split_off(losses.len().min(MAX_LOSSES)).len();
        losses.extend((more > 0).then(|| Diagnostic::new(Severity::Warning, format!("{more} more things"))));
        for loss in losses {
            let message = format!("the saved game `{slot}` was loaded without {}", loss.message);
            self.play.report.borrow_mut().notice(Diagnostic { message, severity: Severity::Warning, ..loss });
        }
    }
}
