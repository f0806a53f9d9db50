//! What goes into the loop and what comes out of it.

use std::sync::mpsc::Sender;

use ratatui::layout::Position;

use super::App;

pub enum Event {
    Key(Key),
    Paste(String),
    Mouse(Mouse),
    Resize(u16, u16),
    /// The outcome of a job.
    Posted(Box<dyn FnOnce(&mut App) + Send>),
}

/// A key by the name that the keymap and the help use: `j`, `G`, `Space`, `Ctrl-d`, `Shift-Tab`, `PgDn`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(pub String);

impl Key {
    pub fn typing(character: char) -> Self {
        Self(if character == ' ' { "Space".into() } else { character.into() })
    }

    /// The text that it types, if it types any.
    pub fn text(&self) -> Option<&str> {
        if self.0 == "Space" { Some(" ") } else { (self.0.chars().count() == 1).then_some(&self.0) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mouse {
    pub action: MouseAction,
    pub at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseAction {
    Click,
    /// By this many rows, downward if positive.
    Scroll(isize),
    /// By this many columns, rightward if positive.
    Pan(isize),
}

pub type Job = Box<dyn FnOnce(Post) + Send>;

/// What an update asks the loop to do.
pub enum Effect {
    Quit,
    Suspend,
    /// Puts text on the clipboard.
    Copy(String),
    /// Quick I/O. What it posts is seen before the next key.
    Io(Job),
    /// Slow work, on a thread of its own.
    Background(Job),
    /// Runs with the terminal restored and nobody reading it. Ask for it only in answer to a key.
    HandOver(Job),
}

impl Effect {
    pub fn io(job: impl FnOnce(Post) + Send + 'static) -> Self {
        Self::Io(Box::new(job))
    }

    pub fn background(job: impl FnOnce(Post) + Send + 'static) -> Self {
        Self::Background(Box::new(job))
    }

    /// Frees what is large on another thread.
    pub fn discard(value: impl Send + 'static) -> Self {
        Self::background(move |_| drop(value))
    }

    pub fn hand_over(job: impl FnOnce(Post) + Send + 'static) -> Self {
        Self::HandOver(Box::new(job))
    }
}

/// What wakes the loop.
pub(super) enum Message {
    Event(Event),
    /// From the terminal, whose reader then waits to be asked for more.
    Input {
        event: Option<Event>,
        has_more: bool,
    },
    InputFailed(std::io::Error),
    Resized,
    #[cfg_attr(not(unix), expect(dead_code))]
    Suspend,
    /// Another thread has panicked.
    Panicked,
    /// One that ends the program.
    #[cfg_attr(not(unix), expect(dead_code))]
    Signal(i32),
}

/// The way back into the loop, from any thread and at any time.
#[derive(Clone)]
pub struct Post(pub(super) Sender<Message>);

impl Post {
    /// Has the loop run `update` and draw. Gives `false` once the explorer has ended.
    pub fn send(&self, update: impl FnOnce(&mut App) + Send + 'static) -> bool {
        self.0.send(Message::Event(Event::Posted(Box::new(update)))).is_ok()
    }
}
