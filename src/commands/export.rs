//! `orrery export`, and starting the game that it wrote.

use std::path::{Path, PathBuf};

use clap::{Args as _, FromArgMatches};
use orrery_content::{Result, on_disk, writing};
use orrery_player::{ExportRecord, ModArgs, RunArgs};

use super::{check, run};
use crate::bundles::BUNDLES;
use crate::desktop::output;
use crate::shipping::players::Target;
use crate::shipping::{desktop_game, file_set, web_game};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// A pack's folder or zip, or the name of a bundled pack
    pack: PathBuf,
    /// The system that the game is for [default: this one]
    #[arg(long)]
    target: Option<Target>,
    /// The folder to write, which must be new or empty [default: NAME-VERSION, or NAME-VERSION-TARGET]
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Keep F3, F12's console, and the full errors of mods
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    mods: ModArgs,
}

/// Returns the exit status. A pack with errors is not written.
pub fn run(args: &ExportArgs) -> Result<u8> {
    let (request, target) = (args.mods.request(&args.pack, BUNDLES), args.target.unwrap_or(Target::THIS_SYSTEM));
    let status = check::run(&request, false)?;
    if status != 0 {
        return Ok(status);
    }
    let content = request.open()?;
    let (game, suffix) = (content.main(), args.target.map(|it| format!("-{}", it.name())).unwrap_or_default());
    let name = format!("{}-{}{suffix}", game.name, game.version());
    let folder = args.output.clone().unwrap_or_else(|| name.clone().into());
    writing::check_is_new(&folder)?;
    let zip = args.target.map(|_| zip_beside(&folder, &name));
    zip.as_deref().map(file_set::check_zip_is_replaceable).transpose()?;

    let files = match target {
        Target::Web => web_game::files(&content, args.debug)?,
        _ => desktop_game::files(&content, target, args.debug)?,
    };
    files.write(&folder)?;
    output::print_line(&format!("wrote {}", folder.display()));
    match &files.program {
        Some(program) => output::print_line(&format!("  play it:  {}", folder.join(program).display())),
        None => output::print_line("  play it:  put the folder on any web server"),
    }
    if let Some(zip) = zip {
        // itch.io wants index.html at the top. A program is better unzipped into a folder of its own.
        let prefix = if target == Target::Web { String::new() } else { format!("{name}/") };
        writing::write_file(&zip, &files.zip(&prefix)?)?;
        output::print_line(&format!("  share it: {}", zip.display()));
    }
    Ok(0)
}

/// Returns `DIR.zip`. A folder with no name of its own, such as `.`, gets the zip inside it.
fn zip_beside(folder: &Path, name: &str) -> PathBuf {
    match folder.file_name() {
        Some(own) => folder.with_file_name(Path::new(own).with_added_extension("zip")),
        None => folder.join(format!("{name}.zip")),
    }
}

/// Returns the folder of the exported game that this program is, if it is one.
pub fn own_folder() -> Option<PathBuf> {
    let program = std::env::current_exe().and_then(dunce::canonicalize).ok()?;
    Some(program.parent()?.to_owned()).filter(|folder| on_disk(folder, ExportRecord::PATH).is_file())
}

/// Plays the exported game in a folder, with the flags of `orrery run`.
pub fn play(folder: &Path) -> Result<u8> {
    let record = ExportRecord::read(folder, &std::fs::read(on_disk(folder, ExportRecord::PATH)).unwrap_or_default())?;
    let command = RunArgs::augment_args(clap::Command::new("game")).about(format!("Plays {}", record.pack));
    let command = command.mut_arg("pack", |pack| {
        pack.required(false).default_value("").hide(true).value_parser(|_: &str| Ok::<_, String>(PathBuf::new()))
    });
    let mut args = RunArgs::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());
    record.apply(folder, &mut args);
    run::run(args)
}
