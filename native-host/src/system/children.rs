//! Starts other processes.
//!
//! The VM has one host thread, which must never wait for a child. A thread of its own waits for each
//! one's end, and reports that through a pipe.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs, thread};

use rustix::fs::Access;
use rustix::io::{Errno, FdFlags};
use siphon_jdk::os::{Child, Descriptor, Result, Spawn};

use super::descriptors::{is_standard, with};
use super::{Kind, System, as_path, errno};

pub(super) fn spawn(system: &System, request: &Spawn) -> Result<Child> {
    let program = find_program(request).map_err(errno)?;
    let stream = |index: usize| match request.streams[index] {
        Some(file) => Ok((with(file, File::try_clone)?.into(), None)),
        None => new_pipe(index == 0).map(|(theirs, ours)| (theirs, Some(ours))).map_err(errno),
    };
    let [(input, to_input), (output, from_output), (errors, from_errors)] =
        [stream(0)?, stream(1)?, stream(2)?];
    let errors = if request.merge_errors { output.try_clone().map_err(errno)? } else { errors };
    let (exit, mut report) = io::pipe().map_err(errno)?;
    let mut child = start(request, &program, [input, output, errors]).map_err(errno)?;
    let process_id = child.id();
    let waiter = thread::Builder::new().spawn(move || {
        let status = child.wait()?;
        let exit_code = status.code().or(status.signal().map(|signal| 128 + signal));
        report.write_all(&[exit_code.unwrap_or_default() as u8])
    });
    waiter.map_err(errno)?;
    let adopt = |pipe: OwnedFd| system.adopt(pipe, Kind::Stream);
    let pipes = [to_input, from_output, from_errors].map(|pipe| pipe.map(adopt));
    Ok(Child { process_id, pipes, exit: adopt(exit.into()) })
}

/// Java takes a file that the system cannot execute for a shell script.
fn start(request: &Spawn, program: &Path, streams: [OwnedFd; 3]) -> io::Result<process::Child> {
    match attempt(Command::new(program).arg0(as_path(request.program)), request, &streams) {
        Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
            attempt(Command::new("/bin/sh").arg(program), request, &streams)
        }
        result => result,
    }
}

fn attempt(command: &mut Command, request: &Spawn, streams: &[OwnedFd; 3]) -> io::Result<process::Child> {
    let [input, output, errors] = streams;
    command.stdin(input.try_clone()?).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    command.args(request.arguments.iter().map(|word| OsStr::from_bytes(word)));
    if let Some(directory) = request.directory {
        command.current_dir(as_path(directory));
    }
    if let Some(entries) = &request.environment {
        command.env_clear().envs(entries.iter().filter_map(|entry| {
            let mut parts = entry.splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
            parts.next().zip(parts.next())
        }));
    }
    without_stray_files(|| command.spawn())
}

/// A child gets only its three streams. The VM's own files close by themselves when it starts, but not those that this
/// process has inherited, or that C has opened.
fn without_stray_files<T>(spawn: impl FnOnce() -> T) -> T {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten();
    let open = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).map(Descriptor);
    let is_inherited = |file| with(file, |file| Ok(rustix::io::fcntl_getfd(file)?)) == Ok(FdFlags::empty());
    let strays: Vec<Descriptor> = open.filter(|&file| !is_standard(file) && is_inherited(file)).collect();
    let mark = |flags| {
        for &file in &strays {
            let _ = with(file, |file| Ok(rustix::io::fcntl_setfd(file, flags)?));
        }
    };
    mark(FdFlags::CLOEXEC);
    let child = spawn();
    mark(FdFlags::empty());
    child
}

/// `Command` would search the child's `PATH`, but Java searches its own. And under an emulator, `Command` does not
/// learn that a program could not be started.
fn find_program(request: &Spawn) -> io::Result<PathBuf> {
    let name = as_path(request.program);
    let directory = as_path(request.directory.unwrap_or(b"."));
    let check =
        |file: PathBuf| Ok(rustix::fs::access(directory.join(&file), Access::EXEC_OK).map(|()| file)?);
    if request.program.contains(&b'/') {
        return check(name.to_owned());
    }
    let path = env::var_os("PATH").unwrap_or(":/bin:/usr/bin".into());
    let candidates = env::split_paths(&path).map(|folder| Path::new(".").join(folder).join(name));
    let files = candidates.filter(|file| directory.join(file).is_file());
    files.map(check).reduce(io::Result::or).unwrap_or(Err(Errno::NOENT.into()))
}

/// The child's end, and ours.
fn new_pipe(is_input: bool) -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    Ok(if is_input { (reader.into(), writer.into()) } else { (writer.into(), reader.into()) })
}
