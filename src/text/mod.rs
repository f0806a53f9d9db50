//! Text and places in it: spans, lines, edits and wording.

mod blocks;
mod bytes;
mod changes;
mod edit;
mod lines;
mod span;
mod undo;
pub mod words;

pub use blocks::blocks;
pub use bytes::{same_bytes, split_at_dot, split_at_last_dot};
pub use changes::LineChanges;
pub use edit::{Edit, apply_edits, offset_after};
pub use lines::{LineIndex, Position, line_around, margin, newline_at};
pub use span::Span;
pub use undo::Undo;
