use rayon::prelude::*;

use crate::schema::Catalog;
use crate::validate::{Findings, check_document};
use crate::yaml::{self, Chunk};

/// A shorter text is checked in less time than it takes to start threads.
const WORTH_THREADS: usize = 64 * 1024;

/// Checks every document of `text`, keeping none of them.
pub fn diagnose(text: &str, catalog: &Catalog) -> Findings {
    let check = |chunk: Chunk| check_document(text, &yaml::parse(text, chunk), catalog);
    let chunks = yaml::split(text);
    if text.len() < WORTH_THREADS || chunks.len() == 1 {
        chunks.into_iter().map(check).fold(Findings::default(), Findings::and)
    } else {
        chunks.into_par_iter().map(check).reduce(Findings::default, Findings::and)
    }
}
