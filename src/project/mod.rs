//! Many files taken together: their settings, what each is for, and checking them all.

mod layout;
mod survey;

pub use survey::{Survey, Surveyed};
