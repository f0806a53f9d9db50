//! Finding, reading and saving files.

mod read;

pub use read::{Contents, MAX_INPUT_BYTES, read_file, read_stream};
