//! One line of text being typed.

use ratatui::layout::Position;

use super::Input;
use crate::tui::canvas::{self, Canvas};
use crate::tui::keymap::Action;
use crate::tui::manifest::grapheme_beside;
use crate::tui::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEdit {
    Left,
    Right,
    Start,
    End,
    DeleteLeft,
    DeleteRight,
    DeleteWord,
    DeleteToStart,
}

#[derive(Default)]
pub struct LineInput {
    text: String,
    cursor: usize,
}

impl LineInput {
    pub fn new(text: String) -> Self {
        Self { cursor: text.len(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Says whether the text changed.
    pub fn handle(&mut self, input: Input) -> bool {
        const LONGEST: usize = 4096;
        let length = self.text.len();
        match input {
            Input::Typed(text) | Input::Pasted(text) => {
                let line = text.split(['\r', '\n']).next().unwrap_or_default();
                let line = &line[..line.floor_char_boundary(LONGEST.saturating_sub(length))];
                self.text.insert_str(self.cursor, line);
                self.cursor += line.len();
            }
            Input::Action(Action::Edit(edit)) => self.edit(edit),
            _ => {}
        }
        self.text.len() != length
    }

    fn edit(&mut self, edit: LineEdit) {
        use LineEdit::*;
        let to = match edit {
            Left | DeleteLeft => grapheme_beside(&self.text, self.cursor, false),
            Right | DeleteRight => grapheme_beside(&self.text, self.cursor, true),
            Start | DeleteToStart => 0,
            End => self.text.len(),
            DeleteWord => {
                let before = self.text[..self.cursor].trim_end_matches(|c: char| !c.is_alphanumeric());
                before.trim_end_matches(char::is_alphanumeric).len()
            }
        };
        if matches!(edit, Left | Right | Start | End) {
            self.cursor = to;
        } else {
            self.text.replace_range(self.cursor.min(to)..self.cursor.max(to), "");
            self.cursor = self.cursor.min(to);
        }
    }

    /// Draws on the first row, and gives the cursor's place.
    pub fn draw(&self, placeholder: &str, canvas: &mut Canvas) -> Option<Position> {
        let x = canvas.text(0, 0, "› ", theme::TITLE);
        let (before, after) = self.text.split_at(self.cursor);
        let cursor =
            canvas.text(x, 0, &canvas::tail(before, canvas.width().saturating_sub(x + 1)), theme::PLAIN);
        let (rest, style) =
            if self.text.is_empty() { (placeholder, theme::FAINT) } else { (after, theme::PLAIN) };
        canvas.text(cursor, 0, rest, style);
        canvas.position(cursor, 0)
    }
}
