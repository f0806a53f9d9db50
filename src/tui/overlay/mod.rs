//! What lies over the panes. Overlays are a stack, and the top one is offered input first.

mod dialog;
mod line_input;
mod picker;
mod text_view;

use std::any::Any;

use ratatui::layout::Position;

use super::canvas::Canvas;
use super::keymap::{Action, Scope};
use super::{App, Mouse};
pub use dialog::{Prompt, Question, Wait};
pub use line_input::LineEdit;
pub use picker::{Choice, Picker};
pub use text_view::TextView;

pub trait Overlay: Any {
    /// Whose keys it takes, and so which hints the footer shows.
    fn scopes(&self) -> &'static [Scope];

    /// It is off the stack meanwhile, so whatever it opens goes above it.
    fn handle(&mut self, input: Input, app: &mut App) -> Flow;

    /// Draws on the whole screen, and gives the place for the terminal's cursor if it takes text.
    fn draw(&self, app: &App, canvas: &mut Canvas) -> Option<Position>;

    /// Whether what lies under it fades.
    fn is_modal(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub enum Input<'e> {
    Action(Action),
    /// A character that is no key of the overlay's scopes.
    Typed(&'e str),
    Pasted(&'e str),
    Mouse(Mouse),
    /// Any other key.
    Unbound,
}

/// What becomes of an overlay, and of the input that it was offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Stay,
    Close,
    /// What lies under it gets the input.
    CloseAndPass,
}
