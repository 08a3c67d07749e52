//! Plays one game, and those that it launches.

use std::ops::ControlFlow;

use orrery_api::Launch;
use orrery_content::{Diagnostic, Result, Severity, suggest};
use orrery_render::Renderer;

use crate::playing::Player;
use crate::session::Session;
use crate::session::pack_args::PackArgs;
use crate::session::platform::Platform;
use crate::session::run_args::RunArgs;

pub struct Launcher {
    pub player: Player,
    /// The run that launched this one, to go back to.
    first: Option<RunArgs>,
}

impl Launcher {
    pub fn new(session: Session) -> Self {
        Self { player: Player::new(session), first: None }
    }

    /// If the game is over, goes on to the one that it launched, or back to the one that launched it. Breaks with the
    /// exit status if there is none to go on to.
    pub fn move_on(&mut self, renderer: Option<&mut Renderer>) -> Result<ControlFlow<u8>> {
        let session = &mut self.player.session;
        if !session.is_over() {
            return Ok(ControlFlow::Continue(()));
        }
        let (outcome, platform) = (session.finish(renderer), session.platform.clone());
        let (console, mut copy) = (platform.host().console, None);
        let next = match session.game.launched() {
            Some(Launch { game, is_copy }) if platform.bundles().iter().any(|bundle| *bundle.name == *game) => {
                self.first.get_or_insert(session.args.restarted());
                let bundled = RunArgs::playing(&game, session.args.packs.data.clone());
                copy = is_copy.then(|| own_copy(&*platform, &bundled.packs));
                RunArgs { edition: session.args.edition, keeps_history: session.args.keeps_history, ..bundled }
            }
            Some(Launch { game, .. }) => {
                let error = Diagnostic::error(format!("application.launch: there is no bundled game `{game}`"));
                return Err(error.help(suggest(&game, platform.bundles().iter().map(|bundle| bundle.name))));
            }
            None => match self.first.take().filter(|_| !platform.is_interrupted()) {
                Some(first) => first,
                None => return outcome.map(ControlFlow::Break),
            },
        };
        outcome.inspect_err(|error| console.log(error)).ok();
        let packs = copy.unwrap_or_else(|| Ok(next.packs.clone()));
        let started =
            packs.and_then(|packs| Session::open(platform.clone(), RunArgs { packs, ..next })).or_else(|error| {
                let first = self.first.take().ok_or_else(|| error.clone())?;
                console.log(&error);
                Session::open(platform, first)
            });
        self.player.switch_to(started?);
        Ok(ControlFlow::Continue(()))
    }
}

/// Unpacks a bundled game for the user to change, unless they have done so before, and shows them its folder.
fn own_copy(platform: &dyn Platform, bundled: &PackArgs) -> Result<PackArgs> {
    let pack = bundled.request(platform.bundles()).open_alone()?;
    let Some((manager, data)) = platform.file_manager().zip(bundled.data.as_ref()) else {
        let error = Diagnostic::error("application.launchCopy: there is no data folder for the copy");
        return Err(error.help(format!("run `orrery unpack {0} {0}`", pack.name)));
    };
    let (folder, console) = (data.join("projects").join(&*pack.name), platform.host().console);
    manager.unpack(&pack, &folder)?;
    console.log(&Diagnostic::new(Severity::Note, format!("your copy is in {}", folder.display())));
    manager.open(&folder).unwrap_or_else(|error| console.log(&error));
    Ok(PackArgs { pack: folder, is_bundled: false, ..bundled.clone() })
}
