//! The explorer: one loop of event, action, update and draw.
//!
//! [`App::update`] does no I/O. It returns [`Effect`]s, whose jobs answer through a [`Post`], so the
//! terminal's loop and the [`Headless`] one of tests and benchmarks run the same code.

mod app;
mod canvas;
mod detail;
mod edit;
mod event;
mod folder;
mod follow;
mod headless;
mod input;
pub mod keymap;
mod layout;
mod manifest;
mod navigate;
mod open;
mod overlay;
mod pickers;
mod prose;
mod recheck;
mod rows;
mod terminal;
mod theme;
mod tree;
mod view;

pub use app::{App, Pane};
pub use event::{Effect, Event, Key, Mouse, MouseAction, Post};
pub use headless::Headless;
pub use manifest::Manifest;
pub use overlay::{Choice, Flow, Input, Overlay, Picker, Prompt, Question, TextView};
pub use terminal::{Options, run};
