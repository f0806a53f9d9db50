//! Drawing, which changes nothing and costs only what is in view.

mod chrome;
mod manifest;
mod schema;
pub mod syntax;

use ratatui::buffer::Buffer;
use ratatui::layout::Position;

use super::canvas::Canvas;
use super::layout::Layout;
use super::{App, theme};
pub(super) use chrome::hints;
pub(super) use schema::arrow_column;
pub(super) use syntax::excerpt;

impl App {
    /// Draws a frame, and gives the place for the terminal's cursor if text is being typed.
    pub fn draw(&self, buffer: &mut Buffer) -> Option<Position> {
        let (mut canvas, layout) = (Canvas::new(buffer), Layout::of(self));
        if self.tree.is_none() && self.manifest.is_none() {
            chrome::welcome(&mut canvas.at(layout.body));
        } else {
            schema::draw(self, &layout, &mut canvas);
            manifest::draw(self, &layout, &mut canvas);
        }
        let mut cursor = super::edit::draw(self, &layout, &mut canvas);
        for overlay in &self.overlays {
            if overlay.is_modal() {
                canvas.at(layout.body).tint_all(theme::FAINT.not_bold().not_reversed());
            }
            cursor = overlay.draw(self, &mut canvas).or(cursor.filter(|_| !overlay.is_modal()));
        }
        chrome::header(self, &mut canvas.at(layout.header));
        chrome::footer(self, &layout, &mut canvas);
        cursor
    }
}
