//! Grows memory in large steps. The allocator grows it a page at a time, and V8 may run a full garbage collection each
//! time. With a large input on V8's heap, that takes quadratic time.

use std::arch::wasm32::memory_size;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::wipe;

/// The unit in which memory grows.
pub const PAGE_BYTES: usize = 1 << 16;

/// The size of memory after the last step.
static PAGES: AtomicUsize = AtomicUsize::new(0);

/// If memory has grown since last time, grows it further by one part in `parts` of its size.
pub fn grow_ahead(parts: usize) {
    if PAGES.load(Relaxed) != memory_size(0) {
        make_room(memory_size(0) * (PAGE_BYTES / parts));
    }
}

/// Leaves the allocator this many free bytes, if they can be had.
pub fn make_room(bytes: usize) {
    let mut room = Vec::<u8>::new();
    let _ = room.try_reserve_exact(bytes);
    // Zeroing it would make the host back every page with real memory.
    wipe::not_during(|| drop(black_box(room)));
    PAGES.store(memory_size(0), Relaxed);
}
