//! Finding, reading and saving files.

mod read;
mod save;

pub use read::{Contents, MAX_INPUT_BYTES, read_file, read_stream};
pub use save::{Replacing, SaveError, behind_links, save};
