//! `orrery bundle`.

use std::path::PathBuf;

use orrery_content::{Diagnostic, Result, writing};
use orrery_player::ModArgs;

use super::check;
use crate::bundles::BUNDLES;
use crate::desktop::output;

#[derive(clap::Args)]
pub struct BundleArgs {
    /// The pack's folder
    pack: PathBuf,
    /// Where to write the zip [default: NAME-VERSION.zip]
    #[arg(long, short, value_name = "F.zip")]
    output: Option<PathBuf>,
    #[command(flatten)]
    mods: ModArgs,
}

/// Returns the exit status. A pack with errors is not written.
pub fn run(args: &BundleArgs) -> Result<u8> {
    if let Some(path) =
        args.output.as_ref().filter(|path| path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("zip")))
    {
        let error = Diagnostic::error(format!("`{}` would not be loaded as a pack", path.display()));
        return Err(error.help("give a name that ends in .zip"));
    }
    let request = args.mods.request(&args.pack, BUNDLES);
    let status = check::run(&request, false)?;
    if status == 0 {
        let content = request.open()?;
        let pack = content.main();
        let path = args.output.clone().unwrap_or_else(|| format!("{}-{}.zip", pack.name, pack.version()).into());
        writing::write_file(&path, &pack.zip()?)?;
        output::print_line(&format!("wrote {}", path.display()));
    }
    Ok(status)
}
