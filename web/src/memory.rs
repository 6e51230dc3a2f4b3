//! The WebAssembly memory and its allocator.

/// A diff is mostly small allocations, for which this is quicker than Rust's own.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// What reading a text and recording a pipeline on it usually takes, for each byte of the text.
const BYTES_PER_TEXT_BYTE: usize = 16;
const MOST_BYTES_AHEAD: usize = 512 << 20;

/// Grows the memory in one step. The allocator would take 64 KiB at a time, and a browser spends
/// longer on those steps than the engine on its work. Pages cost nothing until they are used.
pub(crate) fn make_room_for(text: &str) {
    let wanted = text.len().saturating_mul(BYTES_PER_TEXT_BYTE).min(MOST_BYTES_AHEAD);
    let mut room: Vec<u8> = Vec::new();
    // If there is not that much, the text may fit all the same.
    let _ = room.try_reserve_exact(wanted.saturating_sub(size()));
    std::hint::black_box(room);
}

#[cfg(target_arch = "wasm32")]
fn size() -> usize {
    std::arch::wasm32::memory_size(0).saturating_mul(64 << 10)
}

#[cfg(not(target_arch = "wasm32"))]
fn size() -> usize {
    usize::MAX
}
