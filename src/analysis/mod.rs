//! What front ends ask. Nothing here does I/O.

mod describe;
mod diagnose;
mod target;

pub use describe::{AllowedValue, Description, describe};
pub use diagnose::diagnose;
pub use target::{Target, TargetError};
