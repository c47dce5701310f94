//! Keeps private text from lingering in an instance's memory after a call.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// More stack than hashing the most deeply nested value uses.
const STACK_BYTES: usize = 16 * 1024;

static WIPES: AtomicBool = AtomicBool::new(false);

#[global_allocator]
static ALLOCATOR: Wiping = Wiping;

/// From now on, this instance zeroes every block that it frees. Off by default, because an index
/// holds nothing private and grows faster when its blocks can be resized in place.
pub fn freed_memory() {
    WIPES.store(true, Relaxed);
}

/// Runs `work`, which must free only blocks that were never written.
pub fn not_during(work: impl FnOnce()) {
    let wipes = WIPES.swap(false, Relaxed);
    work();
    WIPES.store(wipes, Relaxed);
}

/// Runs `work`, then zeroes the stack that it used.
pub fn stack_after<T>(work: impl FnOnce() -> T) -> T {
    let result = in_own_frame(work);
    in_own_frame(|| {
        black_box(&mut [0_u8; STACK_BYTES]);
    });
    result
}

#[inline(never)]
fn in_own_frame<T>(work: impl FnOnce() -> T) -> T {
    work()
}

struct Wiping;

// SAFETY: every block comes from `System` and returns to it, and writes stay inside the block.
unsafe impl GlobalAlloc for Wiping {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if WIPES.load(Relaxed) {
            unsafe { ptr::write_bytes(block, 0, layout.size()) };
            // Without this, the compiler drops the write, because nothing reads it.
            black_box(block);
        }
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !WIPES.load(Relaxed) {
            return unsafe { System.realloc(block, layout, size) };
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
