//! The `orrery` program.

mod bundle;
mod check;
mod editor;
mod export;
mod interrupts;
mod loading;
mod new;
mod output;
mod pacer;
mod packs;
mod presenting;
mod profile;
mod recording;
mod run;
mod saved;
mod session;
mod setup;
mod soundtrack;
mod stats;
mod test;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use orrery_content::{Bundle, Diagnostic};

/// It keeps things of one size together, on large pages, which a crowd of scripts is much the quicker for.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The packs in `scripts/`.
const BUNDLES: &[Bundle] = include!(concat!(env!("OUT_DIR"), "/bundles.rs"));
/// The one of them that plain `orrery` runs.
const MENU: &str = "menu";

/// For wrong usage too, as clap has it.
const COULD_NOT_RUN: u8 = 2;

/// A 3D game runtime whose gameplay is hot-reloaded Lua.
///
/// With no command, it shows a menu of the bundled games. Exit status: 0 all well; 1 a script error, a failed test, a
/// finding or a replay that diverged; 2 wrong usage, or a pack that could not be loaded.
#[derive(Parser)]
#[command(name = "orrery", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a pack, reloading its files as they are saved
    Run(run::Args),
    /// Run packs' script tests, with no display
    Test(test::Args),
    /// Report the mistakes in packs' files, and the conflicts between mods, without playing
    Check(check::Args),
    /// Edit a pack's scenes and materials in a window
    Edit(editor::Args),
    /// Print the load order, and which pack set each patched value
    Packs(loading::PackArgs),
    /// Check a pack, and write its zip
    Bundle(bundle::Args),
    /// Check a game, and write a folder that a player starts by its one program
    Export(export::Args),
    /// Make a small working game or mod, with a test
    New(new::Args),
    /// Write or refresh a pack's type definitions and schemas, for editors
    Setup(setup::Args),
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

fn obey(command: Option<Command>) -> Result<u8, Diagnostic> {
    match command {
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Test(args)) => test::run(&args),
        Some(Command::Check(args)) => check::run(&args.packs.request(), args.json),
        Some(Command::Edit(args)) => editor::run(args),
        Some(Command::Packs(args)) => packs::run(&args.request()),
        Some(Command::Bundle(args)) => bundle::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Setup(args)) => setup::run(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orrery", &mut script);
            output::say(String::from_utf8_lossy(&script).trim_end());
            Ok(0)
        }
        None => run::run(run::Args::playing(MENU, None)),
    }
}

fn main() -> ExitCode {
    output::hide_panics();
    let outcome = std::panic::catch_unwind(|| match export::own_folder() {
        Some(folder) => export::play(&folder),
        None => obey(Cli::parse().command),
    });
    let crashed = |_| Err(Diagnostic::error("Orrery failed, through no fault of the pack").help(output::HOW_TO_REPORT));
    ExitCode::from(outcome.unwrap_or_else(crashed).unwrap_or_else(|error| {
        output::tell(&error);
        COULD_NOT_RUN
    }))
}
