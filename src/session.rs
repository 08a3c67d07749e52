//! A game being played, with or without a window.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use orrery_api::{Game, Options};
use orrery_content::{Content, Diagnostic, ModsWatcher, Result, Severity, Watcher};
use orrery_render::{Frame, Picture, Renderer};
use orrery_sim::Input;

use crate::output::{self, Terminal};
use crate::run::Args;
use crate::stats;

/// The overlay has room for no more.
const MAX_ERRORS_SHOWN: usize = 8;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Session {
    pub args: Args,
    pub game: Rc<Game>,
    seed: u64,
    /// None in a run that goes flat out.
    watchers: Option<(Watcher, ModsWatcher)>,
    /// In milliseconds; kept only for `--stats`.
    tick_times: Vec<f64>,
}

impl Session {
    pub fn start(content: Content, args: Args) -> Result<Self> {
        // Short enough to type into --seed.
        let fresh_seed = || RandomState::new().hash_one(()) % 1_000_000_000;
        let seed = args.seed.unwrap_or_else(|| if args.headless { 0 } else { fresh_seed() });
        let request = args.packs.request();
        let watchers =
            (!args.is_flat_out()).then(|| (Watcher::start(&content), ModsWatcher::start(&request, &content)));
        // A game that is not in a folder has no other place for mods, and its players must be able to find this one.
        if let Some(folder) = request.mod_folders(content.main()).first().filter(|_| content.main().folder().is_none())
            && std::fs::create_dir_all(folder).is_ok()
        {
            output::tell(&Diagnostic::new(Severity::Note, format!("mods go in {}", folder.display())));
        }
        // The first Ctrl-C ends the run in good order, and a second at once. With no handler, the first does that.
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })
        .ok();
        let game = Game::start(Rc::new(content), Options { seed, console: Rc::new(Terminal) }, args.scene.as_deref())?;
        Ok(Self { args, game, seed, watchers, tick_times: Vec::new() })
    }

    pub fn is_over(&self) -> bool {
        let is_out_of_ticks = self.args.ticks.is_some_and(|ticks| self.game.world().clock.ticks >= ticks);
        is_out_of_ticks || self.game.wants_to_quit() || INTERRUPTED.load(Ordering::Relaxed)
    }

    /// Runs one tick, unless the run is over.
    pub fn tick(&mut self, input: impl FnOnce() -> Input) -> bool {
        if self.is_over() {
            return false;
        }
        self.pass_on_changes();
        let started = Instant::now();
        self.game.tick(input());
        if self.args.stats.is_some() {
            self.tick_times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        true
    }

    fn pass_on_changes(&mut self) {
        let Some((files, mods)) = &mut self.watchers else { return };
        files.take().into_iter().for_each(|save| self.game.save(save));
        if !(mods.has_changed() | self.game.wants_reopening()) {
            return;
        }
        let request = self.args.packs.request();
        let reopened = request.reopen(&self.game.content()).and_then(orrery_api::check::without_broken_mods);
        match reopened {
            Ok(content) => {
                (*files, *mods) = (Watcher::start(&content), ModsWatcher::start(&request, &content));
                self.game.change_packs(content);
            }
            Err(error) => output::tell(&error),
        }
    }

    /// Hands `draw` the frame, the part `progress` of the way through the last tick.
    pub fn with_frame<T>(&self, progress: f32, size: (u32, u32), density: f32, draw: impl FnOnce(&Frame) -> T) -> T {
        let describe = |(error, count): (Diagnostic, u64)| {
            let message = if count > 1 { format!("{} ({count} times)", error.message) } else { error.message };
            format!("{}\n", Diagnostic { message, traceback: Vec::new(), ..error })
        };
        let errors: String = self.game.errors().into_iter().take(MAX_ERRORS_SHOWN).map(describe).collect();
        draw(&Frame { world: self.game.world().drawn(progress), errors: &errors, size, density })
    }

    /// Writes the files that were asked for, runs `onQuit`, and returns the exit status.
    pub fn finish(&mut self, mut renderer: Option<&mut Renderer>) -> Result<u8> {
        let screenshot = self.args.screenshot.as_ref().zip(renderer.as_mut()).map_or(Ok(()), |(path, renderer)| {
            write_png(path, &self.with_frame(1.0, self.args.size(), 1.0, |frame| renderer.capture(frame)))
        });
        let draw_calls = renderer.and_then(|renderer| renderer.draw_calls());
        let stats = self
            .args
            .stats
            .as_ref()
            .map_or(Ok(()), |path| stats::write(path, &self.game, self.seed, &mut self.tick_times, draw_calls));
        let status = self.game.finish();
        screenshot.and(stats).map(|()| status)
    }
}

fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
    encoder.set_color(png::ColorType::Rgba);
    let encoded = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&picture.rgba).and_then(|()| writer.finish()));
    encoded.map_err(|error| Diagnostic::error(format!("cannot encode the screenshot: {error}")))?;
    output::write_file(path, &bytes)
}
