//! What front ends ask. Nothing here does I/O.

mod describe;
mod diagnose;
mod diff;
mod fix;
mod target;

pub use describe::{AllowedValue, Description, describe};
pub use diagnose::diagnose;
pub use diff::{Change, Diff, FieldChange, KindChange, TypeChanges, diff};
pub use fix::{Applied, apply_safe_fixes};
pub use target::{Target, TargetError};
