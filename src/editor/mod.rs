//! `orrery edit`: the window of the level editor, whose operations are in the crate `orrery-editor`.

mod commands;
mod dialogs;
mod fields;
mod handles;
mod inspector;
mod outliner;
mod palette;
mod scenery;
mod view;
mod viewport;
mod workbench;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use orrery_content::{Diagnostic, Result, Watcher};
use orrery_editor::{Drafts, Editor};
use orrery_render::Renderer;

use self::dialogs::Dialog;
use self::workbench::{Wish, Workbench};
use crate::loading::{self, ModArgs, PackArgs};
use crate::pacer::Pacer;
use crate::session::Session;
use crate::window::{self, App, Event, Overlay, Player};
use crate::{interrupts, output, run};

const DEFAULT_SIZE: (u32, u32) = (1440, 900);
/// The most work that a crash can lose.
const DRAFT_PERIOD: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct Args {
    /// A pack's folder. A zip or a bundled pack is saved as a copy
    pack: PathBuf,
    /// Open this scene, or begin it. Another pack's, as GAME:NAME, is edited as a patch
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    #[command(flatten)]
    mods: ModArgs,
    /// Where unsaved work is kept [default: the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The size of the window [default: 1440x900]
    #[arg(long, value_name = "WxH", value_parser = run::parse_size)]
    size: Option<(u32, u32)>,
}

pub fn run(mut args: Args) -> Result<u8> {
    args.data = args.data.or_else(loading::data_folder);
    let editor = Editor::open(args.mods.request(&args.pack), args.scene.as_deref())?;
    editor.content().left_out().iter().for_each(output::tell);
    window::open(&format!("Editing {}", editor.content().main().name), args.size.unwrap_or(DEFAULT_SIZE), || {
        interrupts::catch_interrupts();
        let (watcher, bench) = (Watcher::start(editor.stored()), Workbench::new(editor));
        let mut studio = Studio {
            args,
            bench,
            watcher,
            drafts: None,
            drafted_at: Instant::now(),
            pacer: Pacer::start(),
            player: None,
        };
        studio.claim_drafts();
        let recovered = studio.drafts.as_ref().map_or(Ok(false), |drafts| drafts.recover(&mut studio.bench.editor));
        if studio.bench.report(recovered) == Some(true) {
            studio.bench.say("Unsaved work was brought back. Undo drops it.");
        }
        studio.bench.look_at_scene();
        Ok(studio)
    })
}

/// The editor, and the game while it is played from there.
struct Studio {
    args: Args,
    bench: Workbench,
    watcher: Watcher,
    drafts: Option<Drafts>,
    drafted_at: Instant,
    pacer: Pacer,
    player: Option<Player>,
}

impl Studio {
    fn claim_drafts(&mut self) {
        let data = self.args.data.as_ref().ok_or_else(|| Diagnostic::error("there is no data folder"));
        let claimed = data.and_then(|data| Drafts::claim(data, &self.bench.editor));
        let warned = claimed.map_err(|error| error.help("unsaved work will not outlive a crash; give --data a folder"));
        self.drafts = self.bench.report(warned);
    }

    fn keep_draft(&mut self) {
        let kept = self.drafts.as_mut().map_or(Ok(()), |drafts| drafts.keep(&self.bench.editor));
        self.bench.report(kept);
        self.drafted_at = Instant::now();
    }

    /// It starts with nothing saved and keeps nothing, so that each try is the same.
    fn play(&mut self, is_from_here: bool) -> Result<()> {
        self.keep_draft();
        let start = is_from_here.then(|| self.bench.viewport.start_point(&self.bench.editor));
        let editor = &mut self.bench.editor;
        let mut args = run::Args::default();
        args.packs = PackArgs { pack: self.args.pack.clone(), mods: self.args.mods.clone(), ..PackArgs::default() };
        args.scene = Some(editor.scene().to_string());
        let content = editor.playable(start)?;
        self.player = Some(Player::new(Session::start_edited(content, Some(editor.stored()), args)?));
        Ok(())
    }

    fn stop(&mut self) {
        if let Some(mut player) = self.player.take() {
            player.follow_wishes(false, false);
            self.bench.report(player.session.finish(None));
        }
    }

    fn grant(&mut self, wish: Wish) -> Result<()> {
        match wish {
            Wish::Play { .. } if self.player.is_some() => self.stop(),
            Wish::Play { is_from_here } => self.play(is_from_here)?,
            Wish::SaveCopy { folder, then_quits } => {
                self.bench.editor.save_copy(&folder)?;
                self.bench.say(&format!("Saved a copy in {}", folder.display()));
                (self.args.pack, self.watcher) = (folder, Watcher::start(self.bench.editor.stored()));
                self.drafts.take().iter().for_each(Drafts::discard);
                self.claim_drafts();
                self.bench.wish = then_quits.then_some(Wish::Quit);
            }
            Wish::Quit => {
                self.drafts.iter().for_each(Drafts::discard);
                window::exit(Ok(0));
            }
        }
        Ok(())
    }
}

impl App for Studio {
    fn hear(&mut self, event: Event) {
        match (event, &mut self.player) {
            (_, Some(player)) => player.hear(event),
            (Event::Key { key: Overlay::KEY, is_down: true, repeats: false, .. }, None) => self.bench.overlay.toggle(),
            _ => {}
        }
    }

    fn update(&mut self, _: &mut Renderer) {
        if interrupts::is_interrupted() {
            self.stop();
            self.keep_draft();
            window::exit(Ok(0));
        }
        if let Some(wish) = self.bench.wish.take() {
            let granted = self.grant(wish);
            self.bench.report(granted);
        }
        if let Some(player) = &mut self.player {
            player.update();
            if player.session.is_over() {
                self.stop();
            }
            return;
        }
        let saves = self.watcher.take();
        if !saves.is_empty() {
            let noted = self.bench.editor.note_saves(&saves);
            self.bench.report(noted);
        }
        if self.drafted_at.elapsed() > DRAFT_PERIOD
            && self.drafts.as_ref().is_some_and(|it| it.is_behind(&self.bench.editor))
        {
            self.keep_draft();
        }
        self.pacer.catch_up(|| {
            self.bench.editor.stage.preview.idle();
            true
        });
    }

    fn draw(&mut self, renderer: &mut Renderer) {
        match &self.player {
            Some(player) => player.draw(renderer),
            None => scenery::draw(&self.bench, renderer),
        }
    }

    fn has_interface(&self) -> bool {
        true
    }

    fn interface(&mut self, context: &egui::Context) {
        let Some(player) = &mut self.player else { return self.bench.show(context) };
        let button = egui::Area::new("stop".into()).anchor(egui::Align2::CENTER_TOP, [0.0, 2.0]);
        // The game's own keys must not give it the focus, and then press it.
        let stop = |ui: &mut egui::Ui| ui.add(egui::Button::new("Stop (F5)").sense(egui::Sense::CLICK)).clicked();
        if button.show(context, stop).inner || context.input(|input| input.key_pressed(egui::Key::F5)) {
            self.bench.wish = Some(Wish::Play { is_from_here: false });
        }
        player.interface(context);
    }

    fn close(&mut self, _: &mut Renderer) {
        self.stop();
        self.bench.dialog = Some(Dialog::Closing);
    }
}
