//! Asks the C library about the locale that the environment names. Only it knows which locales are installed.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr;

/// Such as `UTF-8`. `None` if the system lacks the locale of any category.
///
/// The process's own locale stays as it is, since a program that embeds the VM may depend on it.
pub fn encoding() -> Option<String> {
    // SAFETY: the name is a C string, and there is no locale to build on.
    let locale = unsafe { libc::newlocale(libc::LC_ALL_MASK, c"".as_ptr(), ptr::null_mut()) };
    if locale.is_null() {
        return None;
    }
    // SAFETY: `nl_langinfo` gives a C string, which is copied while this thread still uses the locale. The locale
    // is freed only after that.
    unsafe {
        let usual = libc::uselocale(locale);
        let encoding = CStr::from_ptr(libc::nl_langinfo(libc::CODESET)).to_string_lossy().into_owned();
        libc::uselocale(usual);
        libc::freelocale(locale);
        Some(encoding)
    }
}
