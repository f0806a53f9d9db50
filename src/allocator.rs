//! mimalloc, with room to grow in every small block.
//!
//! The YAML parser grows a new string for each key and value, through 8, 16 and 32 bytes. Here those steps
//! copy nothing. `docs/performance.md` has the gain.

#![expect(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

const SMALLEST: usize = 32;

pub struct Allocator;

/// The block that is really held for `layout`.
#[inline(always)]
fn block(layout: Layout) -> Layout {
    // SAFETY: the alignment is that of a valid layout, and a size that is raised stays far from overflow.
    unsafe { Layout::from_size_align_unchecked(layout.size().max(SMALLEST), layout.align()) }
}

// SAFETY: mimalloc is only ever given the `block` of a layout, which is at least as large and as aligned.
// A block is kept through a change of size only if both sizes have that same block.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc(block(layout)) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc_zeroed(block(layout)) }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(start, block(layout)) }
    }

    #[inline]
    unsafe fn realloc(&self, start: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if layout.size().max(size) <= SMALLEST {
            return start;
        }
        unsafe { MiMalloc.realloc(start, block(layout), size.max(SMALLEST)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[global_allocator]
    static ALLOCATOR: Allocator = Allocator;

    #[test]
    fn bytes_survive_growing_and_shrinking_across_the_smallest_block() {
        let mut lists = [Vec::new(), Vec::new()];
        for length in (1..80).chain((1..80).rev()) {
            for (byte, list) in (1u8..).zip(&mut lists) {
                list.resize(length, byte);
                list.shrink_to_fit();
            }
            assert_eq!(lists, [vec![1; length], vec![2; length]]);
        }
    }
}
