use std::process::ExitCode;

// Parsing allocates for every scalar, and this allocator does that faster than the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    kubescry::cli::run()
}
