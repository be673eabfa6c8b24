//! `<dirent.h>`. A folder is listed whole at the first `readdir`.

use core::ffi::{c_char, c_int, c_uchar, c_ushort};
use core::mem::offset_of;
use core::ptr::null_mut;

use wavelibc_wire::call::Op;
use wavelibc_wire::file::FolderEntry;

use super::buffer::Buffer;
use super::fcntl::open_with;
use super::host::stream_of;
use super::{O_CLOEXEC, O_DIRECTORY, close, free, ino_t, malloc, off_t};
use crate::request::Request;

constants! {
    /// A kind of entry.
    /// Declared if `DEFAULT`.
    c_uchar: DT_UNKNOWN = 0, DT_FIFO = 1, DT_CHR = 2, DT_DIR = 4, DT_BLK = 6, DT_REG = 8, DT_LNK = 10, DT_SOCK = 12;
}

/// An entry of a folder.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs, reason = "the fields are C's")]
pub struct dirent {
    pub d_ino: ino_t,
    pub d_off: off_t,
    pub d_reclen: c_ushort,
    pub d_type: c_uchar,
    pub d_name: [c_char; 256],
}

const _: () = assert!(offset_of!(dirent, d_name) == size_of::<FolderEntry>());

/// An open folder.
pub struct DIR {
    descriptor: c_int,
    list: Buffer<u8>,
    /// The list's bytes, once the host has sent it.
    len: Option<usize>,
    next: usize,
}

impl DIR {
    fn fetch(&mut self) -> Option<usize> {
        let mut room = 2048;
        loop {
            // Programs copy a whole `dirent`, though the last name is short.
            let place = self.list.reserve(room + size_of::<dirent>())?;
            let request = Request::on(stream_of(self.descriptor), Op::ListFolder);
            // SAFETY: the list has that room.
            match usize::try_from(unsafe { request.output(place, room).send() }.value).ok()? {
                len if len <= room => return Some(len),
                len => room = len,
            }
        }
    }
}

/// Opens a folder that may be read. Null if that fails.
pub unsafe extern "C" fn opendir(path: *const c_char) -> *mut DIR {
    // SAFETY: the caller passes a C string.
    let descriptor @ 0.. = (unsafe { open_with(path, O_DIRECTORY | O_CLOEXEC, 0) }) else {
        return null_mut();
    };
    let folder = malloc(size_of::<DIR>()).cast::<DIR>();
    match folder.is_null() {
        true => _ = close(descriptor),
        // SAFETY: the block has that size.
        false => unsafe {
            folder.write(DIR {
                descriptor,
                list: Buffer::new(),
                len: None,
                next: 0,
            })
        },
    }
    folder
}

/// The next entry, or null.
pub unsafe extern "C" fn readdir(folder: *mut DIR) -> *mut dirent {
    // SAFETY: the caller passes an open folder.
    let folder = unsafe { &mut *folder };
    folder.len = folder.len.or_else(|| folder.fetch());
    if folder.next >= folder.len.unwrap_or(0) {
        return null_mut();
    }
    let entry = folder
        .list
        .start()
        .wrapping_add(folder.next)
        .cast::<dirent>();
    // SAFETY: an entry starts there.
    folder.next += usize::from(unsafe { (*entry).d_reclen });
    entry
}

/// Has the next `readdir` list the folder anew.
pub unsafe extern "C" fn rewinddir(folder: *mut DIR) {
    // SAFETY: the caller passes an open folder.
    unsafe { ((*folder).len, (*folder).next) = (None, 0) }
}

/// The folder's descriptor.
/// Declared if `POSIX >= 2008`.
pub unsafe extern "C" fn dirfd(folder: *mut DIR) -> c_int {
    // SAFETY: the caller passes an open folder.
    unsafe { (*folder).descriptor }
}

/// Closes a folder. Returns 0 or -1.
pub unsafe extern "C" fn closedir(folder: *mut DIR) -> c_int {
    // SAFETY: the caller passes an open folder, and has finished with it.
    unsafe {
        let descriptor = folder.read().descriptor;
        free(folder.cast());
        close(descriptor)
    }
}
