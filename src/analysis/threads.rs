//! Shares the documents of a text among the cores, when that pays.

use rayon::prelude::*;

use crate::yaml::Chunk;

pub(super) fn is_worth_threads(chunks: impl ExactSizeIterator<Item = Chunk>) -> bool {
    /// Less text than this is checked in less time than it takes to start threads.
    const LEAST_BYTES: usize = 64 * 1024;
    chunks.len() > 1 && chunks.map(|chunk| chunk.span.len()).sum::<usize>() >= LEAST_BYTES
}

/// All that `work` gives for each chunk, in order.
pub(super) fn gather<T: Send, Items: IntoIterator<Item = T>>(
    chunks: &[Chunk],
    work: impl Fn(Chunk) -> Items + Send + Sync,
) -> Vec<T> {
    if is_worth_threads(chunks.iter().copied()) {
        chunks.par_iter().copied().flat_map_iter(work).collect()
    } else {
        chunks.iter().copied().flat_map(work).collect()
    }
}
