//! A byte that stands for a name, so that a search for a key or field compares few names in full.
//!
//! The build script includes this file, so it uses nothing else from the crate.

/// Equal for equal names, and seldom for others.
#[inline(always)]
pub const fn tag_of(name: &[u8]) -> u8 {
    const GOLDEN_RATIO: u32 = 0x9e37_79b1;
    let Some(last) = name.len().checked_sub(1) else { return 0 };
    let sample = u32::from_le_bytes([name[0], name[last / 2], name[last], last as u8]);
    (sample.wrapping_mul(GOLDEN_RATIO) >> 24) as u8
}

/// One of 64 bits, so that one word can stand for a set of names.
#[inline]
pub const fn bit_of(tag: u8) -> u64 {
    1 << (tag >> 2)
}
