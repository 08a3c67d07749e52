//! `orrery new`.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use orrery_content::{Bundle, Result, writing};
use orrery_player::ModArgs;

use super::setup;
use crate::bundles::BUNDLES;
use crate::desktop::output;

/// The folders in `assets/templates/`.
const TEMPLATES: &[Bundle] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

#[derive(clap::Args)]
pub struct NewArgs {
    /// The folder to make, which gives the pack its name. It must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Make a mod of this pack, and not a game
    #[arg(long, value_name = "PACK")]
    mod_of: Option<PathBuf>,
    /// What the game starts as: `game` is a cube on a floor, and `adventure` a whole small game on two planets
    #[arg(long, value_name = "NAME", default_value = "game", value_parser = ["game", "adventure"], conflicts_with = "mod_of")]
    template: String,
}

pub fn run(args: &NewArgs) -> Result<u8> {
    writing::check_is_new(&args.folder)?;
    let game = args.mod_of.as_ref().map(|game| ModArgs::default().request(game, BUNDLES).open()).transpose()?;
    let mut name = name_for(&args.folder);
    if name == "std" || game.as_ref().is_some_and(|game| game.has_pack(&name)) {
        name += "-mod";
    }
    let (game_name, version) =
        game.as_ref().map(|game| (game.main().name.to_string(), game.main().version())).unwrap_or_default();
    let id = format!("{:08x}", RandomState::new().hash_one(()) as u32);
    let kind = if game.is_some() { "mod" } else { "game" };
    let chosen = if game.is_some() { kind } else { &args.template };
    // Before 0.1.0, a caret would allow only that very version.
    let requirement = if version.starts_with("0.0.") { "*".to_owned() } else { format!("^{version}") };
    let blanks = [("PACK_NAME", &name), ("GAME_NAME", &game_name), ("PACK_ID", &id), ("GAME_VERSION", &requirement)];
    for (path, bytes) in TEMPLATES.iter().filter(|template| template.name == chosen).flat_map(|template| template.files)
    {
        let fill = |text: &str| blanks.iter().fold(text.to_owned(), |text, (blank, value)| text.replace(blank, value));
        let text = str::from_utf8(bytes).ok().map(fill);
        writing::write_file(
            &orrery_content::on_disk(&args.folder, path),
            text.as_ref().map_or(bytes, String::as_bytes),
        )?;
    }
    setup::write(&args.folder)?;
    let own = quoted(&args.folder);
    let (play, test) = match args.mod_of.as_deref().map(quoted) {
        Some(game) if args.mod_of.as_deref().is_some_and(Path::exists) => {
            (format!("{game} --mod {own}"), format!("{own} --mod {game}"))
        }
        Some(game) => (format!("{game} --mod {own}"), own),
        None => (own.clone(), own),
    };
    output::print_line(&format!(
        "made the {kind} `{name}`\n  play it:  orrery run {play}\n  test it:  orrery test {test}"
    ));
    Ok(0)
}

/// Returns a path as it must be typed in a command.
pub(super) fn quoted(path: &Path) -> String {
    let path = path.display().to_string();
    output::for_shell(&if path.starts_with('-') { format!("./{path}") } else { path })
}

fn name_for(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "untitled".to_owned() } else { words.join("-") }
}
