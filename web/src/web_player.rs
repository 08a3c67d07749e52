//! Carries out the page's requests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use orrery_api::ObjectRow;
use orrery_content::{Diagnostic, Result, printable, writing};
use orrery_player::{Edition, ExportRecord, Launcher, PackArgs, QualityGovernor, RunArgs, Session, profile};
use orrery_render::Renderer;
use orrery_sim::{Input, Object};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::messages::{FrameMessage, PageEvent, PageRequest};
use crate::unpacking::{self, GAME_FOLDER};

/// Stands for the data folder. It holds only the mods that have been dropped on the page.
const DATA_FOLDER: &str = "/data";

pub struct WebPlayer {
    browser: Rc<Browser>,
    load_gl: fn() -> glow::Context,
    renderer: Option<Renderer>,
    launcher: Option<Launcher>,
    governor: QualityGovernor,
}

impl WebPlayer {
    pub fn new(load_gl: fn() -> glow::Context) -> Self {
        Self { browser: Rc::default(), load_gl, renderer: None, launcher: None, governor: QualityGovernor::new(false) }
    }

    /// `file` is the file that came with the request, if any did.
    pub fn carry_out(&mut self, request: PageRequest, file: &[u8]) -> Result<Value> {
        match request {
            PageRequest::Unpack => self.unpack(file)?,
            PageRequest::AddMod { name, game } => return self.add_mod(&name, game, file),
            PageRequest::Start { stored, is_served, is_handheld } => {
                self.browser.storage.borrow_mut().entries = stored;
                self.governor = QualityGovernor::new(is_handheld);
                let args = game_args()?;
                let packs = PackArgs { data: Some(DATA_FOLDER.into()), ..args.packs };
                let args = RunArgs { packs, edition: if is_served { Edition::Pack } else { args.edition }, ..args };
                let launcher = self.launcher.insert(Launcher::new(Session::open(self.browser.clone(), args)?));
                return Ok(json!({ "hasTools": launcher.player.has_tools() }));
            }
            PageRequest::Frame(frame) => return self.frame(frame),
            PageRequest::Suspend => self.session().save_values(),
            PageRequest::ResetGraphics => self.renderer = None,
            PageRequest::LeaveFullscreen => self.session().game.change_setting("fullscreen", false.into())?,
            PageRequest::Evaluate { code } => {
                let answer = self.session().game.evaluate(&code).map_err(|error| Diagnostic::error(error.brief()))?;
                return Ok(printable(&answer).into());
            }
            PageRequest::Profile { is_showing: false } => drop(self.session().game.profiler().stop()),
            PageRequest::Profile { is_showing: true } => {
                let game = &self.session().game;
                let (ticks, objects) = (game.world().clock.ticks, game.world().objects.count());
                let table = profile::table(game, &game.profiler().take_recent());
                return Ok(format!("tick {ticks}, {objects} objects\n{table}").into());
            }
            PageRequest::Objects { unfolded, filter, chosen, pick } => {
                let game = &self.session().game;
                let mut unfolded: BTreeSet<u64> = unfolded.iter().filter_map(|digits| digits.parse().ok()).collect();
                let mut chosen = chosen.and_then(|digits| Object::from_bits(digits.parse().ok()?));
                if let Some(picked) = pick.map(|point| game.pick(point.into())) {
                    unfolded.extend(picked.iter().skip(1).map(|ancestor| ancestor.to_bits()));
                    chosen = picked.first().copied();
                }
                let row = |ObjectRow { object, label, depth, has_children }| json!({ "id": object.to_bits().to_string(), "label": label, "depth": depth, "hasChildren": has_children });
                return Ok(json!({
                    "rows": game.object_rows(&unfolded, &filter).into_iter().map(row).collect::<Value>(),
                    "unfolded": unfolded.iter().map(u64::to_string).collect::<Value>(),
                    "chosen": chosen.map(|object| object.to_bits().to_string()),
                    "details": chosen.and_then(|object| game.describe(object)),
                }));
            }
            PageRequest::CheckReplay { name } => return self.check_replay(&name, file),
        }
        Ok(Value::Null)
    }

    fn session(&self) -> &Session {
        &self.launcher.as_ref().expect("the page has started the game").player.session
    }

    fn unpack(&self, zip: &[u8]) -> Result<()> {
        let unpacked = unpacking::unpack(zip)?;
        match self.launcher {
            None => self.browser.bundles.set(unpacked.bundles.leak()),
            Some(_) => self.browser.saves.borrow_mut().extend(unpacked.saves),
        }
        Ok(())
    }

    /// The session's watcher finds the new file, as it would in a desktop's folder of mods.
    fn add_mod(&self, name: &str, game: Option<String>, zip: &[u8]) -> Result<Value> {
        let game = game.unwrap_or_else(|| self.session().game.content().main().name.to_string());
        let file = Path::new(DATA_FOLDER).join(&game).join("mods").join(name);
        unpacking::write(&file, zip).map_err(|error| writing::cannot_write(&file, &error))?;
        Ok(game.into())
    }

    fn frame(
        &mut self,
        FrameMessage { events, points, size, density, interval, mut steps }: FrameMessage,
    ) -> Result<Value> {
        let launcher = self.launcher.as_mut().expect("the page has started the game");
        self.governor.note_frame(Duration::try_from_secs_f32(interval / 1000.0).unwrap_or_default());
        events.into_iter().filter_map(PageEvent::translate).for_each(|event| launcher.player.handle_event(event));
        launcher.player.update(points, || {
            let may_tick = steps != Some(0);
            steps = steps.map(|left| left.saturating_sub(1));
            may_tick
        });
        if launcher.move_on(None)?.is_break() {
            return Ok(json!({ "isOver": true }));
        }
        let player = &launcher.player;
        player.session.game.set_default_quality(self.governor.quality());
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(Renderer::new(Arc::new((self.load_gl)()))?),
        };
        player.draw(renderer, size, density, None);
        Ok(json!({
            "wantsPointer": player.wants_pointer(),
            "wantsText": player.wants_text(),
            "wantsFullscreen": player.wants_fullscreen(),
            "resolution": self.governor.resolution(),
            "steps": steps,
        }))
    }

    fn check_replay(&self, name: &str, replay: &[u8]) -> Result<Value> {
        let file = Path::new("/tmp").join(name);
        unpacking::write(&file, replay).map_err(|error| writing::cannot_write(&file, &error))?;
        let mut session =
            Session::open(self.browser.clone(), RunArgs { headless: true, replay: Some(file), ..game_args()? })?;
        while session.tick(Input::default) {}
        let (ticks, hash) = (session.game.world().clock.ticks, session.game.hash());
        let verdict = if session.finish(None)? == 0 { "held" } else { "failed" };
        Ok(format!("{name} {verdict}: after {ticks} ticks the hash is {hash}").into())
    }

    pub fn render_sound(&mut self, samples: &mut [f32]) {
        if let Some(launcher) = &mut self.launcher {
            launcher.player.render_sound(samples);
        }
    }

    /// Returns the entries of the browser's storage that have changed since the last call. None removes one.
    pub fn take_saved(&self) -> BTreeMap<String, Option<String>> {
        std::mem::take(&mut self.browser.storage.borrow_mut().unwritten)
    }
}

/// Returns the flags that play the game that has been unpacked.
fn game_args() -> Result<RunArgs> {
    let (folder, mut args) = (Path::new(GAME_FOLDER), RunArgs::default());
    let bytes = std::fs::read(folder.join(ExportRecord::PATH)).unwrap_or_default();
    ExportRecord::read(folder, &bytes)?.apply(folder, &mut args);
    Ok(args)
}
