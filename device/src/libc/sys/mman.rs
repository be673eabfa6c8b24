//! `<sys/mman.h>`. A mapping is a block of the heap, and that of a file is a copy.

use core::ffi::{c_int, c_void};
use core::ptr::{with_exposed_provenance_mut, without_provenance_mut};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::arch;
use crate::errno::fail;
use crate::libc::fcntl::control_flags;
use crate::libc::host::unsupported;
use crate::libc::{EACCES, EINVAL, EISDIR, ENODEV, ENOMEM, ESPIPE, F_GETFL, O_ACCMODE, O_WRONLY};
use crate::libc::{aligned_alloc, errno, free, off_t, pread};

constants! {
    /// What may be done with a mapping. Nothing enforces it.
    c_int: PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2, PROT_EXEC = 4;
    /// A flag of `mmap`.
    c_int: MAP_SHARED = 1, MAP_PRIVATE = 2, MAP_FIXED = 0x10, MAP_ANONYMOUS = 0x20, MAP_ANON = 0x20,
        MAP_NORESERVE = 0x4000, MAP_POPULATE = 0x8000;
    /// Advice that changes no contents.
    c_int: MADV_NORMAL = 0, MADV_RANDOM = 1, MADV_SEQUENTIAL = 2, MADV_WILLNEED = 3;
}

/// What `mmap` returns when it fails.
pub const MAP_FAILED: *mut c_void = without_provenance_mut(usize::MAX);

pub(crate) const PAGE: usize = 4096;

/// A mapping's first page, above its number of pages; or 0. After its pages come a count of those that
/// are still mapped, and a bit for each that is not.
static MAPPINGS: [AtomicU64; 4096] = [const { AtomicU64::new(0) }; _];
/// Enough for the heap's largest block.
const COUNT_BITS: u32 = 25;

/// Zeros, or a private copy of a file. Returns `MAP_FAILED` if that fails.
pub extern "C" fn mmap(
    _hint: *mut c_void,
    len: usize,
    protection: c_int,
    flags: c_int,
    descriptor: c_int,
    offset: off_t,
) -> *mut c_void {
    let (is_file, pages) = (flags & MAP_ANONYMOUS == 0, len.div_ceil(PAGE));
    let failed = |error: c_int| fail(error as u32, MAP_FAILED);
    if len == 0 || flags & (MAP_SHARED | MAP_PRIVATE) == 0 || offset % PAGE as off_t != 0 {
        return failed(EINVAL);
    }
    if flags & MAP_FIXED != 0 || protection & PROT_EXEC != 0 {
        return unsupported(
            "mmap has failed: a kernel cannot have MAP_FIXED or PROT_EXEC",
            EINVAL,
            MAP_FAILED,
        );
    }
    match is_file.then(|| control_flags(descriptor, F_GETFL, 0)) {
        Some(-1) => return MAP_FAILED,
        Some(mode) if mode & O_ACCMODE == O_WRONLY => return failed(EACCES),
        Some(_) if flags & MAP_SHARED != 0 => {
            return unsupported(
                "mmap has failed: a kernel cannot share a file's pages; use MAP_PRIVATE",
                ENODEV,
                MAP_FAILED,
            );
        }
        _ if pages >> COUNT_BITS != 0 => return failed(ENOMEM),
        _ => {}
    }
    let size = pages * PAGE + 8 * (1 + pages.div_ceil(64));
    let block = aligned_alloc(PAGE, size);
    if block.is_null() {
        return MAP_FAILED;
    }
    // SAFETY: the block has that size, and nothing else knows of it yet.
    unsafe {
        let error = match if is_file {
            pread(descriptor, block, pages * PAGE, offset)
        } else {
            0
        } {
            ..0 if matches!(errno(), EISDIR | ESPIPE) => ENODEV,
            ..0 => errno(),
            copied => {
                block
                    .byte_offset(copied)
                    .write_bytes(0, size - copied as usize);
                block.byte_add(pages * PAGE).cast::<usize>().write(pages);
                let entry = ((block.expose_provenance() / PAGE) << COUNT_BITS | pages) as u64;
                if MAPPINGS
                    .iter()
                    .any(|slot| slot.compare_exchange(0, entry, Relaxed, Relaxed).is_ok())
                {
                    return block;
                }
                unsupported(
                    "mmap has failed: 4096 mappings exist already",
                    ENOMEM,
                    ENOMEM,
                )
            }
        };
        free(block);
        failed(error)
    }
}

/// Gives pages back. The heap gets a mapping's once all of them are. Returns 0 or -1.
pub unsafe extern "C" fn munmap(start: *mut c_void, len: usize) -> c_int {
    if len == 0 || !start.addr().is_multiple_of(PAGE) {
        return fail(EINVAL as u32, -1);
    }
    let (from, to) = (
        start.addr() / PAGE,
        start.addr() / PAGE + len.div_ceil(PAGE),
    );
    let mut left = to - from;
    for slot in &MAPPINGS {
        let entry = slot.load(Relaxed) as usize;
        let (first, pages) = (entry >> COUNT_BITS, entry % (1 << COUNT_BITS));
        let overlap = from.max(first)..to.min(first + pages);
        if overlap.is_empty() {
            continue;
        }
        left = left.saturating_sub(overlap.len());
        let words = with_exposed_provenance_mut::<AtomicU64>((first + pages) * PAGE);
        // SAFETY: the caller has pages of this mapping, so its block and these words are there.
        let word = |index: usize| unsafe { &*words.add(index) };
        let is_new = |&page: &usize| {
            let bit = 1 << ((page - first) % 64);
            word(1 + (page - first) / 64).fetch_or(bit, Relaxed) & bit == 0
        };
        let count = overlap.filter(is_new).count() as u64;
        // Pairs with the acquire of the thread that gives the last pages back.
        arch::fence(Release);
        if count > 0 && word(0).fetch_sub(count, Relaxed) == count {
            // Pairs with the release above.
            arch::fence(Acquire);
            slot.store(0, Relaxed);
            // SAFETY: `mmap` got the block from the heap, and none of its pages is mapped.
            unsafe { free(with_exposed_provenance_mut(first * PAGE)) };
        }
        if left == 0 {
            break;
        }
    }
    0
}

/// Takes advice that changes no contents, and does nothing. Returns 0 or -1.
/// Declared if `DEFAULT`.
pub extern "C" fn madvise(start: *mut c_void, _len: usize, advice: c_int) -> c_int {
    match advice {
        MADV_NORMAL..=MADV_WILLNEED if start.addr().is_multiple_of(PAGE) => 0,
        _ => fail(EINVAL as u32, -1),
    }
}
