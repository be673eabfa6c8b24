//! The environment. As in C, no other thread may use it while one changes it.

use core::ffi::{c_char, c_int};
use core::ptr::null_mut;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicPtr, AtomicUsize};

use wavelibc_wire::call::errno::EINVAL;

use crate::errno::fail;
use crate::libc::host::unsupported;
use crate::libc::{ENOSYS, calloc, malloc, strcmp, strcspn, strlen, strncmp};
use crate::program;

/// The address of C's `environ`.
#[doc(hidden)]
pub const ENVIRON: *mut *mut *mut c_char = program::ENVIRONMENT;

/// The list that [`add`] has made last, and how many entries it has room for.
static OWN: AtomicPtr<*mut c_char> = AtomicPtr::new(null_mut());
static ROOM: AtomicUsize = AtomicUsize::new(0);

/// The place in the list of the first entry with this name, or else of the null at its end.
///
/// # Safety
/// `name` has `len` bytes that are no NUL.
unsafe fn find(name: *const c_char, len: usize) -> *mut *mut c_char {
    let mut list = program::environment();
    // SAFETY: the caller's promise, and the list has C strings up to a null.
    unsafe {
        while !(*list).is_null()
            && (strncmp(*list, name, len) != 0 || *(*list).add(len) != b'=' as c_char)
        {
            list = list.add(1);
        }
    }
    list
}

/// Puts an entry in a place from [`find`]. An earlier list is not freed, since the program may have it.
///
/// # Safety
/// The list has not changed since.
unsafe fn add(place: *mut *mut c_char, entry: *mut c_char) -> c_int {
    let mut list = program::environment();
    // SAFETY: the caller's promise, and the list that gets the entry has room for it and a null.
    unsafe {
        let index = place.offset_from_unsigned(list);
        if (*place).is_null() && (list != OWN.load(Relaxed) || index + 2 > ROOM.load(Relaxed)) {
            let room = 2 * index + 8;
            let longer = calloc(room, size_of::<usize>()).cast::<*mut c_char>();
            if longer.is_null() {
                return -1;
            }
            longer.copy_from_nonoverlapping(list, index);
            OWN.store(longer, Relaxed);
            ROOM.store(room, Relaxed);
            (list, *ENVIRON) = (longer, longer);
        }
        *list.add(index) = entry;
    }
    0
}

/// The length of a name that is not empty and has no `=`.
///
/// # Safety
/// `name` is null or a C string.
unsafe fn checked_len(name: *const c_char) -> Option<usize> {
    // SAFETY: the caller's promise.
    let len = (!name.is_null()).then(|| unsafe { (strcspn(name, c"=".as_ptr()), strlen(name)) });
    match len {
        Some((len @ 1.., whole)) if len == whole => Some(len),
        _ => fail(EINVAL, None),
    }
}

/// The value of a variable that the host has given or the program has set, or null.
pub unsafe extern "C" fn getenv(name: *const c_char) -> *mut c_char {
    // SAFETY: the caller passes a C string, and an entry goes on after its name.
    unsafe {
        let len = strlen(name);
        match *find(name, len) {
            entry if len == 0 || entry.is_null() => null_mut(),
            entry => entry.add(len + 1),
        }
    }
}

/// Sets a variable for this code object, unless it has a value and `replaces` is 0. Returns 0 or -1.
/// Declared if `POSIX >= 2001`.
pub unsafe extern "C" fn setenv(
    name: *const c_char,
    value: *const c_char,
    replaces: c_int,
) -> c_int {
    // SAFETY: the caller passes C strings, and the block has room for both.
    unsafe {
        let Some(len) = checked_len(name) else {
            return -1;
        };
        let place = find(name, len);
        if !(*place).is_null() && (replaces == 0 || strcmp((*place).add(len + 1), value) == 0) {
            return 0;
        }
        let size = strlen(value) + 1;
        let entry = malloc(len + 1 + size).cast::<c_char>();
        if entry.is_null() {
            return -1;
        }
        entry.copy_from_nonoverlapping(name, len);
        entry.add(len).write(b'=' as c_char);
        entry.add(len + 1).copy_from_nonoverlapping(value, size);
        add(place, entry)
    }
}

/// Removes a variable. Returns 0 or -1.
/// Declared if `POSIX >= 2001`.
pub unsafe extern "C" fn unsetenv(name: *const c_char) -> c_int {
    // SAFETY: the caller passes a C string, and the list ends with a null, which moves too.
    unsafe {
        let Some(len) = checked_len(name) else {
            return -1;
        };
        loop {
            let mut place = find(name, len);
            if (*place).is_null() {
                return 0;
            }
            while !(*place).is_null() {
                *place = *place.add(1);
                place = place.add(1);
            }
        }
    }
}

/// Makes the program's own `NAME=VALUE` an entry, or removes a `NAME`. Returns 0 or -1.
/// Declared if `DEFAULT || XOPEN`.
pub unsafe extern "C" fn putenv(entry: *mut c_char) -> c_int {
    // SAFETY: the caller passes a C string that lasts.
    unsafe {
        let len = strcspn(entry, c"=".as_ptr());
        match *entry.add(len) {
            0 => unsetenv(entry).max(0),
            _ => add(find(entry, len), entry),
        }
    }
}

/// Says with 0 that there is no shell, if it gets null. Otherwise it fails.
pub extern "C" fn system(command: *const c_char) -> c_int {
    match command.is_null() {
        true => 0,
        false => unsupported(
            "system has failed: a kernel cannot start a program",
            ENOSYS,
            -1,
        ),
    }
}
