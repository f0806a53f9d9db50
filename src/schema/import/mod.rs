//! Importers from public schema formats into the graph.

pub mod crd;
mod importer;

use super::tables;
pub use importer::{Dialect, ImportError, Importer, METADATA_MARK};
