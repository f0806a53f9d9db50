//! Documents with spans, read as kubectl reads them.
//!
//! [`split`] cuts a text into chunks and [`parse`] reads one, so a broken document does not hide the
//! others, and chunks can be read on any thread.

mod builder;
mod dialect;
mod document;
mod edit;
mod json;
mod keys;
mod node;
mod object;
mod reader;
mod scalar;
pub mod serde;
mod split;
mod syntax;

pub use builder::{MAX_ALIASED_NODES, MAX_DEPTH};
pub use document::{Document, Oddity, Style};
pub use edit::{Fragment, Indentation, Rewriter};
pub use node::{Node, Value};
pub use object::Object;
pub use scalar::{as_yaml_string, double_quoted, reads_as_string};
pub use split::{Chunk, Stream, micros_to_check, split};
pub use syntax::{CR_ENDINGS, SyntaxCause, SyntaxError, has_cr_separator};

/// Reads one chunk of `text`. This always gives a document: a broken one holds what came before its error.
pub fn parse(text: &str, chunk: Chunk) -> Document {
    let source = chunk.span.of(text);
    let mut builder = builder::Builder::new(source.len());
    let outcome = match chunk.syntax {
        split::Syntax::Json => json::read(source, &mut builder),
        split::Syntax::Yaml => dialect::read(source, &mut builder),
        split::Syntax::BadSeparator => Err(syntax::bad_separator(source)),
    };
    builder.finish(chunk.span, outcome.err().map(|error| syntax::blame_line_endings(source, error)))
}

/// The documents of `chunks`. Several short ones are read at a time, so that the parser and the caller
/// each run for longer from the processor's caches.
pub fn read_ahead(text: &str, mut chunks: &[Chunk]) -> impl Iterator<Item = Document> {
    const BYTES: usize = 32 * 1024;
    let next_few = move || {
        let start = chunks.first()?.span.start();
        let few =
            chunks.split_off(..chunks.partition_point(|chunk| chunk.span.end() <= start + BYTES).max(1))?;
        Some(few.iter().map(|&chunk| parse(text, chunk)).collect::<Vec<_>>())
    };
    std::iter::from_fn(next_few).flatten()
}

/// Reads every document of `text`, one at a time.
pub fn documents(text: &str) -> impl Iterator<Item = Document> {
    split(text).into_iter().map(|chunk| parse(text, chunk))
}
