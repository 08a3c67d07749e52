//! The `orrery` program.

mod junit;
mod output;
mod pacer;
mod run;
mod session;
mod stats;
mod test;
mod window;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use orrery_content::{Bundle, Diagnostic};

/// The packs in `scripts/`.
const BUNDLES: &[Bundle] = include!(concat!(env!("OUT_DIR"), "/bundles.rs"));
/// For wrong usage too, as clap has it.
const COULD_NOT_RUN: u8 = 2;

/// A 3D game runtime whose gameplay is hot-reloaded Lua.
///
/// With no command, it plays a bundled game. Exit status: 0 all well; 1 a script error or a failed test;
/// 2 wrong usage, or a pack that could not be loaded.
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
}

fn main() -> ExitCode {
    output::hide_panics();
    let outcome = std::panic::catch_unwind(|| match Cli::parse().command {
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Test(args)) => test::run(&args),
        None => run::run(run::Args::first_game(BUNDLES)),
    });
    let crashed = |_| Err(Diagnostic::error("Orrery failed, through no fault of the pack").help(output::HOW_TO_REPORT));
    ExitCode::from(outcome.unwrap_or_else(crashed).unwrap_or_else(|error| {
        output::tell(&error);
        COULD_NOT_RUN
    }))
}
