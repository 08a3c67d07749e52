//! `orrery export`, and starting the game that it wrote.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use clap::{Args as _, FromArgMatches};
use orrery_content::{Diagnostic, Result, writing};
use serde_json::{Value, json};

use super::{check, run};
use crate::desktop::output;
use crate::session::pack_args::ModArgs;
use crate::session::run_args::RunArgs;

const FORMAT: u64 = 1;
/// When this file lies beside the program, the program is that game and no longer `orrery`.
const MARK: &str = "packs/export.json";

const LICENCES: [(&str, &str); 3] = [
    ("orrery.txt", include_str!("../../LICENSE")),
    ("fonts.txt", include_str!("../../assets/fonts/LICENSE.txt")),
    ("libraries.txt", include_str!("../../THIRD-PARTY.txt")),
];

#[derive(clap::Args)]
pub struct ExportArgs {
    /// A pack's folder or zip, or the name of a bundled pack
    pack: PathBuf,
    /// The folder to write, which must be new or empty [default: NAME-VERSION]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    mods: ModArgs,
}

/// Returns the exit status. A pack with findings is not written.
pub fn run(args: &ExportArgs) -> Result<u8> {
    let request = args.mods.request(&args.pack);
    let status = check::run(&request, false)?;
    if status != 0 {
        return Ok(status);
    }
    let content = request.open()?;
    let game = content.main();
    let folder = args.output.clone().unwrap_or_else(|| format!("{}-{}", game.name, game.version()).into());
    writing::check_is_new(&folder)?;
    for pack in content.packs().iter().filter(|pack| !pack.is_bundled() || *pack.name != *"std") {
        let shelf = if content.is_mod(&pack.name) { "mods" } else { "packs" };
        pack.copy_to(&folder.join(shelf).join(&*pack.name), |path| !path.starts_with("tests/"))?;
    }
    writing::write_file(
        &folder.join(MARK),
        format!("{}\n", json!({ "format": FORMAT, "pack": *game.name })).as_bytes(),
    )?;
    writing::write_file(&folder.join("mods/README.txt"), b"Put mods here, each as a folder or a zip.\n")?;
    LICENCES
        .iter()
        .try_for_each(|(name, text)| writing::write_file(&folder.join("licences").join(name), text.as_bytes()))?;

    let is_taken = folder.join(&*game.name).exists();
    let program = folder.join(format!("{}{}{EXE_SUFFIX}", game.name, if is_taken { "-game" } else { "" }));
    let copied = std::env::current_exe().and_then(|own| std::fs::copy(own, &program));
    copied.map_err(|error| writing::cannot_write(&program, &error))?;
    output::print_line(&format!("wrote {}\n  play it:  {}", folder.display(), program.display()));
    Ok(0)
}

/// Returns the folder of the exported game that this program is, if it is one.
pub fn own_folder() -> Option<PathBuf> {
    let program = std::env::current_exe().ok()?.canonicalize().ok()?;
    Some(program.parent()?.to_owned()).filter(|folder| folder.join(MARK).is_file())
}

/// Plays the exported game in a folder, with the flags of `orrery run`.
pub fn play(folder: &Path) -> Result<u8> {
    let mark: Value = serde_json::from_slice(&std::fs::read(folder.join(MARK)).unwrap_or_default()).unwrap_or_default();
    let Some(name) = mark["pack"].as_str().filter(|_| mark["format"] == FORMAT) else {
        let error = Diagnostic::error(format!("`{}` is damaged, or from a newer Orrery", folder.join(MARK).display()));
        return Err(error.help("export the game again"));
    };
    let command = RunArgs::augment_args(clap::Command::new("game")).about(format!("Plays {name}"));
    let command = command.mut_arg("pack", |pack| {
        pack.required(false).default_value("").hide(true).value_parser(|_: &str| Ok::<_, String>(PathBuf::new()))
    });
    let mut args = RunArgs::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());
    (args.packs.pack, args.packs.mods_folder) = (folder.join("packs").join(name), Some(folder.join("mods")));
    run::run(args)
}
