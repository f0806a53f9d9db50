//! Reads the terminal, one event each time that the loop asks. Between two events nothing is reading, so
//! the terminal can go to another program without losing a key.

use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::layout::Position;

use super::event::Message;
use super::{Event, Key, Mouse, MouseAction};

/// Starts the reader, and gives the means to ask it for the next event.
pub fn spawn_reader(messages: Sender<Message>) -> Sender<()> {
    let (ask, requests) = channel();
    std::thread::spawn(move || {
        for () in requests {
            let _ = messages.send(read().unwrap_or_else(Message::InputFailed));
        }
    });
    ask
}

fn read() -> std::io::Result<Message> {
    // With no time at all, crossterm does not look.
    const GLANCE: Duration = Duration::from_micros(50);
    let event = match event::read()? {
        event::Event::Key(key) if key.kind != KeyEventKind::Release => key_name(key).map(Event::Key),
        event::Event::Paste(text) => Some(Event::Paste(text)),
        event::Event::Resize(width, height) => Some(Event::Resize(width, height)),
        event::Event::Mouse(mouse) => mouse_action(mouse.kind, mouse.modifiers)
            .map(|action| Event::Mouse(Mouse { action, at: Position::new(mouse.column, mouse.row) })),
        _ => None,
    };
    Ok(Message::Input { event, has_more: event::poll(GLANCE)? })
}

fn mouse_action(kind: MouseEventKind, modifiers: KeyModifiers) -> Option<MouseAction> {
    const STEP: isize = 3;
    let along = if modifiers.contains(KeyModifiers::SHIFT) { MouseAction::Pan } else { MouseAction::Scroll };
    Some(match kind {
        MouseEventKind::Down(MouseButton::Left) => MouseAction::Click,
        MouseEventKind::ScrollDown => along(STEP),
        MouseEventKind::ScrollUp => along(-STEP),
        MouseEventKind::ScrollRight => MouseAction::Pan(STEP),
        MouseEventKind::ScrollLeft => MouseAction::Pan(-STEP),
        _ => return None,
    })
}

fn key_name(key: KeyEvent) -> Option<Key> {
    let mut modifiers = key.modifiers;
    let name = match key.code {
        KeyCode::Char(character) => {
            modifiers -= KeyModifiers::SHIFT;
            Key::typing(character).0
        }
        KeyCode::BackTab => {
            modifiers |= KeyModifiers::SHIFT;
            "Tab".into()
        }
        KeyCode::F(number) => format!("F{number}"),
        code => special_name(code)?.into(),
    };
    let prefixes =
        [(KeyModifiers::CONTROL, "Ctrl-"), (KeyModifiers::ALT, "Alt-"), (KeyModifiers::SHIFT, "Shift-")];
    let held = prefixes.into_iter().filter(|&(modifier, _)| modifiers.contains(modifier));
    Some(Key(held.map(|(_, prefix)| prefix).chain([name.as_str()]).collect()))
}

fn special_name(code: KeyCode) -> Option<&'static str> {
    Some(match code {
        KeyCode::Up => "Up",
        KeyCode::Down => "Down",
        KeyCode::Left => "Left",
        KeyCode::Right => "Right",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Enter => "Enter",
        KeyCode::Esc => "Esc",
        KeyCode::Tab => "Tab",
        KeyCode::Backspace => "Backspace",
        KeyCode::Delete => "Delete",
        _ => return None,
    })
}
