//! Gathers what is known about the machine, the user and the process.

mod locale;
mod time_zone;

use std::os::unix::ffi::OsStringExt;
use std::{env, io, process, thread};

use nix::unistd::{Uid, User};
use siphon_jdk::os::SystemFacts;

pub fn gather() -> io::Result<SystemFacts> {
    let kernel = rustix::system::uname();
    // A container may run under a user that no database knows. OpenJDK then says "?" too.
    let (user_name, user_home) = match User::from_uid(Uid::current()) {
        Ok(Some(user)) => (user.name, user.dir.to_string_lossy().into_owned()),
        _ => ("?".to_owned(), env::var("HOME").unwrap_or_else(|_| "?".to_owned())),
    };
    let working_directory = env::current_dir()
        .map_err(|error| io::Error::other(format!("could not determine the working directory: {error}")))?;
    Ok(SystemFacts {
        environment: env::vars_os().map(|(name, value)| (name.into_vec(), value.into_vec())).collect(),
        working_directory: working_directory.to_string_lossy().into_owned(),
        user_name,
        user_home,
        host_name: kernel.nodename().to_string_lossy().into_owned(),
        version: kernel.release().to_string_lossy().into_owned(),
        locale_encoding: locale::encoding(),
        time_zone: time_zone::name,
        utc_offset: time_zone::offset,
        processors: thread::available_parallelism().map_or(1, |count| count.get() as u32),
        process_id: process::id(),
    })
}
