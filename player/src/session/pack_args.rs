//! The arguments that say which packs to load, for every command that loads some.

use std::path::{Path, PathBuf};

use orrery_content::{Bundle, LoadRequest};

#[derive(clap::Args, Clone, Default)]
pub struct PackArgs {
    /// A pack's folder or zip, or the name of a bundled pack
    pub pack: PathBuf,
    #[command(flatten)]
    pub mods: ModArgs,
    /// A data folder, whose NAME/mods is loaded too [default: the user's for a run in a window, else none]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    #[arg(skip)]
    pub is_bundled: bool,
    /// The `mods/` folder of an exported game.
    #[arg(skip)]
    pub mods_folder: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Default)]
pub struct ModArgs {
    /// Load this mod too: a folder, a zip or a bundled pack. May be given more than once
    #[arg(long = "mod", value_name = "PATH")]
    pub mods: Vec<PathBuf>,
}

impl ModArgs {
    /// Returns a request for `pack` with these mods and no others.
    pub fn request(&self, pack: &Path, bundles: &'static [Bundle]) -> LoadRequest {
        LoadRequest { pack: pack.to_owned(), mods: self.mods.clone(), bundles, ..LoadRequest::default() }
    }
}

impl PackArgs {
    pub fn request(&self, bundles: &'static [Bundle]) -> LoadRequest {
        let Self { data, is_bundled, mods_folder, .. } = self.clone();
        LoadRequest { with_mods_folder: true, data, is_bundled, mods_folder, ..self.mods.request(&self.pack, bundles) }
    }
}
