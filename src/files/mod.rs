//! Finding, reading and saving files.

mod discover;
mod read;
mod save;
pub mod schemas;
pub mod store;
mod watch;

pub use discover::{Discovered, Input, absolute, discover, has_manifest_extension, with_home};
pub use read::{Contents, MAX_INPUT_BYTES, read_file, read_stream};
pub use save::{Replacing, SaveError, behind_links, save};
pub use watch::{Watch, watch};
