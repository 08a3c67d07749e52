//! Finding the player of each system, which is the program that an exported game runs in.

use std::path::{Path, PathBuf};

use orrery_content::{Diagnostic, Result};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Target {
    Linux,
    Windows,
    Macos,
    Web,
}

impl Target {
    pub const THIS_SYSTEM: Self = match () {
        () if cfg!(windows) => Self::Windows,
        () if cfg!(target_os = "macos") => Self::Macos,
        () => Self::Linux,
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::Windows => "windows",
            Self::Macos => "macos",
            Self::Web => "web",
        }
    }

    /// Returns the player's program. For this system, that is the one that is running.
    pub fn find_player(self) -> Result<PathBuf> {
        let own = std::env::current_exe().and_then(dunce::canonicalize);
        let own = own.map_err(|error| Diagnostic::error(format!("cannot find this program's file: {error}")))?;
        if self == Self::THIS_SYSTEM {
            return Ok(own);
        }
        let file = match self {
            Self::Linux | Self::Macos => "orrery",
            Self::Windows => "orrery.exe",
            Self::Web => "orrery.wasm",
        };
        // A release has them beside the program. In a checkout they are one folder up, beside `debug` and `release`.
        let folders: Vec<_> = match std::env::var_os("ORRERY_PLAYERS") {
            Some(folder) => vec![PathBuf::from(folder)],
            None => own.ancestors().skip(1).take(2).map(|folder| folder.join("players")).collect(),
        };
        let name = self.name();
        folders.iter().map(|folder| folder.join(name).join(file)).find(|path| path.is_file()).ok_or_else(|| {
            let built_on = if self == Self::Macos { " on a Mac" } else { "" };
            Diagnostic::error(format!("there is no player for {name} in `{}`", folders[0].display())).help(format!(
                "copy the `players` folder of a release there, or build it{built_on} with `tools/players {name}` in \
                 Orrery's source; ORRERY_PLAYERS can name another folder"
            ))
        })
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| cannot_read(path, &error))
}

pub fn cannot_read(path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read the player's `{}`: {}", path.display(), error.kind()))
}
