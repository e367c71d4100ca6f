//! The errors of the operating system.

use std::fmt;

/// An error, by its number on Linux.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errno(pub i32);

macro_rules! errors {
    ($($number:literal $name:ident $message:literal)*) => {
        impl Errno {
            $(#[doc = $message] pub const $name: Errno = Errno($number);)*
        }

        /// The wording of `strerror`, which Java programs see in their exceptions.
        impl fmt::Display for Errno {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self.0 {
                    $($number => f.write_str($message),)*
                    other => write!(f, "Unknown error {other}"),
                }
            }
        }
    };
}

errors! {
    1 PERM "Operation not permitted"
    2 NOENT "No such file or directory"
    3 SRCH "No such process"
    4 INTR "Interrupted system call"
    5 IO "Input/output error"
    6 NXIO "No such device or address"
    7 TOOBIG "Argument list too long"
    8 NOEXEC "Exec format error"
    9 BADF "Bad file descriptor"
    10 CHILD "No child processes"
    11 AGAIN "Resource temporarily unavailable"
    12 NOMEM "Cannot allocate memory"
    13 ACCESS "Permission denied"
    14 FAULT "Bad address"
    16 BUSY "Device or resource busy"
    17 EXIST "File exists"
    18 XDEV "Invalid cross-device link"
    19 NODEV "No such device"
    20 NOTDIR "Not a directory"
    21 ISDIR "Is a directory"
    22 INVAL "Invalid argument"
    23 NFILE "Too many open files in system"
    24 MFILE "Too many open files"
    25 NOTTY "Inappropriate ioctl for device"
    26 TXTBSY "Text file busy"
    27 FBIG "File too large"
    28 NOSPC "No space left on device"
    29 SPIPE "Illegal seek"
    30 ROFS "Read-only file system"
    31 MLINK "Too many links"
    32 PIPE "Broken pipe"
    34 RANGE "Numerical result out of range"
    35 DEADLK "Resource deadlock avoided"
    36 NAMETOOLONG "File name too long"
    37 NOLCK "No locks available"
    38 NOSYS "Function not implemented"
    39 NOTEMPTY "Directory not empty"
    40 LOOP "Too many levels of symbolic links"
    61 NODATA "No data available"
    75 OVERFLOW "Value too large for defined data type"
    84 ILSEQ "Invalid or incomplete multibyte or wide character"
    88 NOTSOCK "Socket operation on non-socket"
    90 MSGSIZE "Message too long"
    95 NOTSUP "Operation not supported"
    100 NETDOWN "Network is down"
    101 NETUNREACH "Network is unreachable"
    103 CONNABORTED "Software caused connection abort"
    104 CONNRESET "Connection reset by peer"
    105 NOBUFS "No buffer space available"
    107 NOTCONN "Transport endpoint is not connected"
    110 TIMEDOUT "Connection timed out"
    111 CONNREFUSED "Connection refused"
    113 HOSTUNREACH "No route to host"
    116 STALE "Stale file handle"
    122 DQUOT "Disk quota exceeded"
    125 CANCELED "Operation canceled"
}

impl std::error::Error for Errno {}
