//! `orrery edit`: the window of the level editor, whose operations are in the crate `orrery-editor`.
//!
//! It may use `window` and the modules below that.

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

use orrery_content::{Diagnostic, FileWatcher, Result};
use orrery_editor::{Drafts, Editor};
use orrery_player::controls::InputEvent;
use orrery_player::{ModArgs, Pacer, PackArgs, Platform, RunArgs, Session, parse_size};

use self::dialogs::Dialog;
use self::workbench::{WindowRequest, Workbench};
use crate::bundles::BUNDLES;
use crate::desktop::{Desktop, data_folder, icons, interrupts, output};
use crate::window::{self, App, Overlay, Screen, WindowMode, WindowOptions, WindowedGame};

const DEFAULT_SIZE: (u32, u32) = (1440, 900);
/// The most work that a crash can lose.
const DRAFT_PERIOD: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct EditArgs {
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
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
}

pub fn run(mut args: EditArgs) -> Result<u8> {
    args.data = args.data.or_else(data_folder::of_user);
    let editor =
        Editor::open(args.mods.request(&args.pack, BUNDLES), args.scene.as_deref(), orrery_api::host::Host::native())?;
    editor.content().left_out().iter().for_each(output::log);
    let splash = format!("Editing {}", editor.content().main().name);
    let (title, icon) = (format!("{splash} - Orrery"), icons::of_game(editor.content(), icons::WINDOW_SIDE));
    window::open(WindowOptions { title, splash, icon, size: args.size, default_size: DEFAULT_SIZE }, || {
        interrupts::catch_interrupts();
        let (watcher, workbench) = (FileWatcher::start(editor.stored()), Workbench::new(editor));
        let mut app = EditorApp {
            args,
            workbench,
            watcher,
            drafts: None,
            drafted_at: Instant::now(),
            pacer: Pacer::start(Desktop::new().host().clock),
            game: None,
        };
        app.claim_drafts();
        let recovered = app.drafts.as_ref().map_or(Ok(false), |drafts| drafts.recover(&mut app.workbench.editor));
        if app.workbench.report(recovered) == Some(true) {
            app.workbench.say("Unsaved work was brought back. Undo drops it.");
        }
        app.workbench.look_at_scene();
        Ok(app)
    })
}

/// The editor, and the game while it is played from there.
struct EditorApp {
    args: EditArgs,
    workbench: Workbench,
    watcher: FileWatcher,
    drafts: Option<Drafts>,
    drafted_at: Instant,
    pacer: Pacer,
    game: Option<WindowedGame>,
}

impl EditorApp {
    fn claim_drafts(&mut self) {
        let data = self.args.data.as_ref().ok_or_else(|| Diagnostic::error("there is no data folder"));
        let claimed = data.and_then(|data| Drafts::claim(data, &self.workbench.editor));
        let warned = claimed.map_err(|error| error.help("unsaved work will not outlive a crash; give --data a folder"));
        self.drafts = self.workbench.report(warned);
    }

    fn keep_draft(&mut self) {
        let kept = self.drafts.as_mut().map_or(Ok(()), |drafts| drafts.keep(&self.workbench.editor));
        self.workbench.report(kept);
        self.drafted_at = Instant::now();
    }

    /// Plays the scene. The game starts with nothing saved and keeps nothing, so that each try is the same.
    fn play(&mut self, is_from_here: bool) -> Result<()> {
        self.keep_draft();
        let start = is_from_here.then(|| self.workbench.viewport.start_point(&self.workbench.editor));
        let editor = &mut self.workbench.editor;
        let packs = PackArgs { pack: self.args.pack.clone(), mods: self.args.mods.clone(), ..PackArgs::default() };
        let args =
            RunArgs { packs, scene: Some(editor.scene().to_string()), keeps_history: true, ..RunArgs::default() };
        let content = editor.playable(start)?;
        self.game = Some(WindowedGame::new(Session::start_edited(Desktop::new(), content, editor.stored(), args)?));
        Ok(())
    }

    fn stop(&mut self) {
        if let Some(mut game) = self.game.take() {
            self.workbench.report(game.launcher.player.session.finish(None));
        }
    }

    fn carry_out(&mut self, request: WindowRequest) -> Result<()> {
        match request {
            WindowRequest::Play { .. } if self.game.is_some() => self.stop(),
            WindowRequest::Play { is_from_here } => self.play(is_from_here)?,
            WindowRequest::SaveCopy { folder, then_quits } => {
                self.workbench.editor.save_copy(&folder)?;
                self.workbench.say(&format!("Saved a copy in {}", folder.display()));
                (self.args.pack, self.watcher) = (folder, FileWatcher::start(self.workbench.editor.stored()));
                if let Some(drafts) = self.drafts.take() {
                    drafts.discard();
                }
                self.claim_drafts();
                self.workbench.request = then_quits.then_some(WindowRequest::Quit);
            }
            WindowRequest::Quit => {
                if let Some(drafts) = &self.drafts {
                    drafts.discard();
                }
                window::exit(Ok(0));
            }
        }
        Ok(())
    }
}

impl App for EditorApp {
    fn handle_event(&mut self, event: InputEvent) {
        match (event, &mut self.game) {
            (_, Some(game)) => game.handle_event(event),
            (InputEvent::Button(Overlay::KEY, true), None) => self.workbench.overlay.toggle(),
            _ => {}
        }
    }

    fn update(&mut self, screen: &mut Screen) {
        if interrupts::is_interrupted() {
            self.stop();
            self.keep_draft();
            window::exit(Ok(0));
        }
        if let Some(request) = self.workbench.request.take() {
            let granted = self.carry_out(request);
            self.workbench.report(granted);
        }
        if let Some(game) = &mut self.game {
            game.catch_up(screen);
            if game.launcher.player.session.is_over() {
                self.stop();
            }
            return;
        }
        let saves = self.watcher.take();
        if !saves.is_empty() {
            let noted = self.workbench.editor.note_saves(&saves);
            self.workbench.report(noted);
        }
        if self.drafted_at.elapsed() > DRAFT_PERIOD
            && self.drafts.as_ref().is_some_and(|it| it.is_behind(&self.workbench.editor))
        {
            self.keep_draft();
        }
        self.pacer.catch_up(|| {
            self.workbench.editor.scene_view.preview.idle();
            true
        });
    }

    fn draw(&mut self, screen: &mut Screen) {
        match &mut self.game {
            Some(game) => game.draw(screen),
            None => scenery::draw(&self.workbench, screen),
        }
    }

    fn mode(&self) -> WindowMode {
        self.game.as_ref().map(App::mode).unwrap_or_default()
    }

    fn has_interface(&self) -> bool {
        true
    }

    fn interface(&mut self, context: &egui::Context) {
        let Some(game) = &mut self.game else { return self.workbench.show(context) };
        let button = egui::Area::new("stop".into()).anchor(egui::Align2::CENTER_TOP, [0.0, 2.0]);
        // The game's own keys must not give it the focus, and then press it.
        let stop = |ui: &mut egui::Ui| ui.add(egui::Button::new("Stop (F5)").sense(egui::Sense::CLICK)).clicked();
        if button.show(context, stop).inner || context.input(|input| input.key_pressed(egui::Key::F5)) {
            self.workbench.request = Some(WindowRequest::Play { is_from_here: false });
        }
        game.interface(context);
    }

    fn close(&mut self, _: &mut Screen) {
        self.stop();
        self.workbench.dialog = Some(Dialog::Closing);
    }
}
