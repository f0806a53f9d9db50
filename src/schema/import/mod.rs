//! Importers from public schema formats into the graph.

pub mod crd;
mod file;
mod importer;

use super::tables;
pub use file::SchemaFile;
pub use importer::{Dialect, ImportError, Importer, METADATA_MARK};
