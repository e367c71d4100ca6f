//! Gathers what is known about the machine, the user and the process.

mod locale;
mod time_zone;

use std::os::unix::ffi::OsStringExt;
use std::{env, io, process, thread};

use siphon_jdk::os::SystemFacts;

use super::posix;

pub fn gather() -> io::Result<SystemFacts> {
    let (host_name, version) = posix::host_name_and_version()?;
    // A container may run under a user that no database knows. OpenJDK then says "?" too.
    let (user_name, user_home) = posix::user_name_and_home(posix::user_id())
        .unwrap_or_else(|| ("?".to_owned(), env::var("HOME").unwrap_or_else(|_| "?".to_owned())));
    let working_directory = env::current_dir()
        .map_err(|error| io::Error::other(format!("could not determine the working directory: {error}")))?;
    Ok(SystemFacts {
        environment: env::vars_os().map(|(name, value)| (name.into_vec(), value.into_vec())).collect(),
        working_directory: working_directory.to_string_lossy().into_owned(),
        user_name,
        user_home,
        host_name,
        version,
        locale_encoding: locale::encoding(),
        time_zone: time_zone::name,
        utc_offset: time_zone::offset,
        processors: thread::available_parallelism().map_or(1, |count| count.get() as u32),
        process_id: process::id(),
    })
}
