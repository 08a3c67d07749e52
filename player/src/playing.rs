//! A session that is played in real time, with controls, a picture and sound.

use orrery_audio::Mixer;
use orrery_render::{FrameRequest, Renderer};
use orrery_sim::{Camera, Input, Transform};

use crate::controls::{Controls, InputEvent};
use crate::session::pacer::Pacer;
use crate::session::run_args::Edition;
use crate::session::{Session, presenting};

pub struct Player {
    pub session: Session,
    /// This is None until there is a sound to play, and then holds None if there is no sound device.
    mixer: Option<Option<Mixer>>,
    controls: Controls,
    pacer: Pacer,
    /// Whether the last tick that was due was held back.
    is_held: bool,
    /// How often the world had been replaced when it was last heard.
    restorations_heard: u64,
}

impl Player {
    pub fn new(session: Session) -> Self {
        let pacer = Pacer::start(session.platform.host().clock);
        Self { session, mixer: None, controls: Controls::default(), pacer, is_held: false, restorations_heard: 0 }
    }

    /// Goes on to another game, with the same devices.
    pub(crate) fn switch_to(&mut self, session: Session) {
        self.session = session;
        if let Some(Some(mixer)) = &mut self.mixer {
            mixer.silence();
        }
        self.controls.release_all();
    }

    /// Says whether F3 and F12 are the developer's. Otherwise they are keys like any other.
    pub fn has_tools(&self) -> bool {
        self.session.args.edition != Edition::Export
    }

    pub fn handle_event(&mut self, event: InputEvent) {
        match event {
            InputEvent::Button("f3", true) if self.has_tools() => self.session.game.toggle_outlines(),
            _ => self.controls.handle_event(event),
        }
    }

    /// Runs the ticks that are due, in a view of this size. A tick is skipped unless `may_tick` allows it.
    pub fn update(&mut self, size: (u32, u32), mut may_tick: impl FnMut() -> bool) {
        let game = self.session.game.clone();
        // A designer watches the game from their text editor, so it must not pause as they turn to that.
        let is_being_edited = self.session.args.edition == Edition::Pack && game.content().main().folder().is_some();
        let mut forget_old_sounds = |mixer: &mut Option<Option<Mixer>>| {
            if std::mem::replace(&mut self.restorations_heard, game.restorations()) != game.restorations() {
                mixer.iter_mut().flatten().for_each(Mixer::silence);
            }
        };
        forget_old_sounds(&mut self.mixer);
        self.pacer.catch_up(|| {
            self.is_held = !may_tick();
            if self.is_held {
                return true;
            }
            let has_ticked = self.session.tick(|| {
                let input = self.controls.next_input(&game.bound_actions(&game.content()), size);
                Input { has_focus: input.has_focus || is_being_edited, ..input }
            });
            self.controls.is_typing = game.world().hud.is_typing();
            if self.mixer.is_none() && !game.world().sounds.voices.is_empty() {
                self.mixer = Some(self.session.platform.open_speakers());
            }
            forget_old_sounds(&mut self.mixer);
            if has_ticked && let Some(Some(mixer)) = &mut self.mixer {
                presenting::play_sounds(&game, mixer);
            }
            has_ticked
        });
    }

    /// Says whether the mouse's pointer should be hidden and held. A menu frees it.
    pub fn wants_pointer(&self) -> bool {
        let world = self.session.game.world();
        world.hud.captures_pointer && world.hud.buttons.is_empty() && !world.clock.paused && !self.controls.is_unfocused
    }

    /// Says whether a text field has the focus, so that a phone should show its keyboard.
    pub fn wants_text(&self) -> bool {
        self.controls.is_typing
    }

    pub fn wants_fullscreen(&self) -> bool {
        self.session.game.setting("fullscreen") == true
    }

    /// Draws a frame of this size in pixels. `density` is the pixels in a point. `eye` takes the place of the game's cameras.
    pub fn draw(&self, renderer: &mut Renderer, size: (u32, u32), density: f32, eye: Option<(Camera, Transform)>) {
        let progress = if self.is_held { 1.0 } else { self.pacer.progress() };
        presenting::with_frame(&self.session.game, progress, size, |frame| {
            renderer.draw_to_window(&FrameRequest { density, eye, ..frame });
        });
    }

    /// Fills `samples` with the next stereo frames, on a platform that plays them itself.
    pub fn render_sound(&mut self, samples: &mut [f32]) {
        match &mut self.mixer {
            Some(Some(mixer)) => mixer.render(samples),
            _ => samples.fill(0.0),
        }
    }
}
