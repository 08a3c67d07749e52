//! The command line, with a file for each command.
//!
//! It may use every other module of the program.

mod bundle;
mod check;
mod explore;
pub mod export;
mod new;
mod packs;
mod run;
mod serve;
mod setup;
mod test;
mod threads;
mod unpack;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use orrery_content::Diagnostic;
use orrery_player::{PackArgs, RunArgs, parse_size};

use crate::bundles::{BUNDLES, MENU};
use crate::debugger;
use crate::desktop::output;
use crate::editor::{self, EditArgs};

/// A 3D game runtime whose gameplay is hot-reloaded Lua.
///
/// With no command, it shows a menu of the bundled games. Exit status: 0 all well; 1 a script error, a failed test, a
/// finding or a replay that diverged; 2 wrong usage, or a pack that could not be loaded.
#[derive(Parser)]
#[command(name = "orrery", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The size of the menu's window [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<(u32, u32)>,
    /// The data folder of the menu and its games [default: the user's]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Play a pack, reloading its files as they are saved
    Run(Box<RunArgs>),
    /// Run packs' script tests, with no display
    Test(test::TestArgs),
    /// Play a pack by itself to find its errors, and write a short replay of each
    Explore(explore::ExploreArgs),
    /// Let an editor debug scripts, by the Debug Adapter Protocol on standard input and output
    Debug,
    /// Report the mistakes in packs' files, and the conflicts between mods, without playing
    Check(check::CheckArgs),
    /// Edit a pack's scenes and materials in a window
    Edit(EditArgs),
    /// Print the load order, and which pack set each patched value
    Packs(PackArgs),
    /// Check a pack, and write its zip
    Bundle(bundle::BundleArgs),
    /// Write a bundled or zipped pack's files into a folder, to read or change
    Unpack(unpack::UnpackArgs),
    /// Check a game, and write a folder to give to players: for this system, another, or the web
    Export(export::ExportArgs),
    /// Play a pack in a browser, reloading its files as they are saved
    Serve(serve::ServeArgs),
    /// Make a small working game or mod, with a test
    New(new::NewArgs),
    /// Write or refresh a pack's type definitions and schemas, for editors
    Setup(setup::SetupArgs),
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the program was started with, and returns the exit status.
pub fn dispatch() -> Result<u8, Diagnostic> {
    let Cli { command, size, data } = Cli::parse();
    match command {
        Some(Command::Run(args)) => run::run(*args),
        Some(Command::Test(args)) => test::run(&args),
        Some(Command::Explore(args)) => explore::run(&args),
        Some(Command::Debug) => debugger::serve(),
        Some(Command::Check(args)) => check::run(&args.packs.request(BUNDLES), args.json),
        Some(Command::Edit(args)) => editor::run(args),
        Some(Command::Packs(args)) => packs::run(&args.request(BUNDLES)),
        Some(Command::Bundle(args)) => bundle::run(&args),
        Some(Command::Unpack(args)) => unpack::run(&args),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Serve(args)) => serve::run(args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Setup(args)) => setup::run(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orrery", &mut script);
            output::print_line(String::from_utf8_lossy(&script).trim_end());
            Ok(0)
        }
        None => run::run(RunArgs { size, ..RunArgs::playing(MENU, data) }),
    }
}
