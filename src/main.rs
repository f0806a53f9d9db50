use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: kubescry::Allocator = kubescry::Allocator;

fn main() -> ExitCode {
    kubescry::cli::run()
}
