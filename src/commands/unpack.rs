//! `orrery unpack`.

use std::path::PathBuf;

use orrery_content::Result;
use orrery_player::ModArgs;

use super::new::quoted;
use super::setup;
use crate::bundles::BUNDLES;
use crate::desktop::output;

#[derive(clap::Args)]
pub struct UnpackArgs {
    /// The name of a bundled pack, or a pack's zip
    pack: PathBuf,
    /// A new or empty folder for its files
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &UnpackArgs) -> Result<u8> {
    let pack = ModArgs::default().request(&args.pack, BUNDLES).open_alone()?;
    pack.unpack_to(&args.folder)?;
    setup::write(&args.folder)?;
    let folder = quoted(&args.folder);
    output::print_line(&format!(
        "unpacked `{}`\n  play it:  orrery run {folder}\n  test it:  orrery test {folder}",
        pack.name
    ));
    Ok(0)
}
