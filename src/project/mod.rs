//! Many files taken together: their settings, what each is for, and checking them all.

mod layout;
mod settings;
mod survey;

pub use settings::Settings;
pub use survey::{Survey, Surveyed};
