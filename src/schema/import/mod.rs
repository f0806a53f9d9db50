//! Importers from public schema formats into the graph.

mod adapt;
pub mod crd;
mod file;
mod importer;
mod json_schema;
mod layout;
mod openapi;
mod reader;
mod references;
mod skim;

use super::tables;
pub use file::SchemaFile;
pub use importer::{Dialect, ImportError, Importer, METADATA_MARK, NAME_MARK};
pub use layout::sure_names;
pub use reader::{Part, Reader, kinds_of};
