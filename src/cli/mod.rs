//! The command line. Each command has a file with its arguments and its `run`.

mod check;
mod diff;
mod example;
mod explain;
mod global;
mod kinds;
mod migrate;
mod prose;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::text::words::inert;

/// Explore Kubernetes schemas, and check manifests as the API server would, offline.
#[derive(Parser)]
#[command(name = "kubescry", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: global::Global,
}

#[derive(Subcommand)]
enum Command {
    /// Report what the API server would refuse in manifests
    Check(check::Arguments),
    /// Print a starter manifest for a kind, or one with a given field filled in
    Example(example::Arguments),
    /// Describe a kind or one of its fields
    Explain(explain::Arguments),
    /// List the kinds that can be browsed and checked
    Kinds(kinds::Arguments),
    /// Show what changed in the API between two Kubernetes releases
    Diff(diff::Arguments),
    /// Rewrite manifests that use old API versions for the chosen release
    Migrate(migrate::Arguments),
}

/// The exit code when a command could not do its job.
const TROUBLE: u8 = 2;

pub fn run() -> ExitCode {
    let Arguments { command, global } = Arguments::parse();
    let outcome = match command {
        Command::Check(arguments) => check::run(&global, &arguments),
        Command::Example(arguments) => example::run(&global, &arguments),
        Command::Explain(arguments) => explain::run(&global, &arguments),
        Command::Kinds(arguments) => kinds::run(&global, &arguments),
        Command::Migrate(arguments) => migrate::run(&global, &arguments),
        Command::Diff(arguments) => diff::run(&global, &arguments),
    };
    outcome.unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        eprintln!("kubescry: {}", inert(&format!("{error:#}")));
        ExitCode::from(TROUBLE)
    })
}
