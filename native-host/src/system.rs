//! The real operating system, Linux or macOS, presented as the Linux that the class library expects.
//!
//! Descriptors and addresses are the process's own, so that Java and C mean the same by them.

mod children;
pub mod descriptors;
mod doorbell;
mod facts;
pub mod files;
mod idle_waits;
mod interfaces;
pub mod mapped_files;
mod memory;
pub mod posix;
pub mod queue;
mod signals;
mod streams;
mod waiting;

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{self as unix, DirBuilderExt, FileExt, PermissionsExt};
use std::path::Path;
use std::rc::Rc;
use std::thread;
use std::time::SystemTime;

#[cfg(target_os = "linux")]
use rustix::fs::inotify;
use rustix::fs::{Access, AtFlags, CWD, OFlags};
use rustix::process::{Pid, Signal};
use rustix::time::ClockId;
use siphon_core::{HostMemory, JavaAddress, Natives, ProcessorTime, ThreadId, Vm};
use siphon_jdk::os::{
    Call, Child, Descriptor, Direction, Errno, Lock, Metadata, NetworkInterface, OpenOptions,
    OperatingSystem, Result, SignalAction, Space, Spawn, SystemFacts, Target, Timestamp,
};

use self::descriptors::{has_flag, with};
pub use self::doorbell::Doorbell;
use self::memory::ProcessMemory;
pub use self::streams::Kind;

/// The class files in the packages below `siphon`, by path.
static OWN_CLASSES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/own_classes.rs"));

pub struct System {
    facts: SystemFacts,
    /// If not, the signals and the standard streams are those of a program that embeds the VM.
    owns_process: bool,
    /// Of the files that this VM has opened. Any other is asked each time.
    kinds: RefCell<HashMap<Descriptor, Kind>>,
    waits: RefCell<waiting::Waits>,
    idle_waits: RefCell<idle_waits::IdleWaits>,
    doorbell: Doorbell,
    memory: ProcessMemory,
}

impl System {
    pub fn new() -> io::Result<System> {
        let mut system = System::without_signals()?;
        system.owns_process = true;
        posix::allow_many_open_files();
        signals::prepare(system.doorbell.wire()?);
        Ok(system)
    }

    /// For a rehearsal, which no variable may steer and whose image must hold none. It is not woken by signals.
    pub fn without_environment() -> io::Result<System> {
        let mut system = System::without_signals()?;
        system.facts.environment.clear();
        Ok(system)
    }

    /// Leaves the process's signals as they are.
    pub fn without_signals() -> io::Result<System> {
        let streams = [Descriptor::STDIN, Descriptor::STDOUT, Descriptor::STDERR];
        let kinds = streams.into_iter().filter_map(|stream| Some((stream, Kind::of(stream).ok()?)));
        Ok(System {
            facts: facts::gather()?,
            owns_process: false,
            kinds: RefCell::new(kinds.collect()),
            waits: RefCell::default(),
            idle_waits: RefCell::default(),
            doorbell: Doorbell::new()?,
            memory: ProcessMemory::default(),
        })
    }

    /// The one that the VM was launched with.
    pub fn of(vm: &Vm) -> Rc<System> {
        let system: Rc<dyn Any> = siphon_jdk::operating_system(vm);
        system.downcast().expect("this host has launched the VM")
    }

    pub fn doorbell(&self) -> Doorbell {
        self.doorbell.clone()
    }

    pub fn mapped_files(&self) -> &mapped_files::MappedFiles {
        &self.memory.mapped_files
    }
}

impl OperatingSystem for System {
    fn facts(&self) -> &SystemFacts {
        &self.facts
    }

    fn now(&self) -> Timestamp {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Timestamp { seconds: elapsed.as_secs() as i64, nanos: elapsed.subsec_nanos() }
    }

    fn monotonic_nanos(&self) -> u64 {
        nanos(ClockId::Monotonic)
    }

    fn entropy(&self, buffer: &mut [u8]) -> Result<()> {
        File::open("/dev/urandom").and_then(|mut device| device.read_exact(buffer)).map_err(errno)
    }

    fn memory(&self) -> &dyn HostMemory {
        &self.memory
    }

    fn open(&self, path: &[u8], options: OpenOptions) -> Result<Descriptor> {
        files::open(path, options).map(descriptors::give)
    }

    fn open_without_waiting(&self, path: &[u8], options: OpenOptions) -> Call<Descriptor> {
        match files::kind_unless_slow(path, options) {
            Some(kind) => Call::Done(files::open(path, options).map(|file| self.adopt(file, kind))),
            None => {
                let path = path.to_vec();
                Call::Slow(Box::new(move || files::open(&path, options).map(descriptors::give)))
            }
        }
    }

    fn close(&self, file: Descriptor) -> Result<()> {
        match self.close_without_waiting(file) {
            Call::Done(outcome) => outcome,
            Call::Slow(work) => work(),
        }
    }

    fn close_without_waiting(&self, file: Descriptor) -> Call<()> {
        self.start_closing(file)
    }

    fn read(&self, file: Descriptor, buffer: &mut [u8]) -> Result<usize> {
        self.kind(file)?.read(file, buffer)
    }

    fn write(&self, file: Descriptor, bytes: &[u8]) -> Result<usize> {
        self.kind(file)?.write(file, bytes)
    }

    fn is_blocking(&self, file: Descriptor) -> bool {
        !has_flag(file, OFlags::NONBLOCK)
    }

    fn is_appending(&self, file: Descriptor) -> bool {
        has_flag(file, OFlags::APPEND)
    }

    fn wake_when_ready(&self, thread: ThreadId, files: &[Descriptor], direction: Direction) {
        let events = waiting::events(direction);
        self.wake_on(thread, files.iter().map(|&file| (file, events)).collect());
    }

    fn block_until_ready(&self, file: Descriptor, direction: Direction) -> Result<()> {
        waiting::block_until_ready(file, direction)
    }

    fn in_background(&self, thread: ThreadId, work: Box<dyn FnOnce() + Send>) -> Result<()> {
        let doorbell = self.doorbell();
        let worker = thread::Builder::new().spawn(move || {
            work();
            doorbell.ring(thread);
        });
        worker.map(drop).map_err(errno)
    }

    fn add_natives(&self, natives: &mut Natives) {
        crate::natives::register(natives);
        crate::jni::register(natives, self.doorbell());
    }

    fn own_class_file(&self, path: &str) -> Option<Vec<u8>> {
        OWN_CLASSES.iter().find(|&&(own, _)| own == path).map(|(_, bytes)| bytes.to_vec())
    }

    fn own_class_paths(&self) -> Vec<&'static str> {
        OWN_CLASSES.iter().map(|&(path, _)| path).collect()
    }

    fn read_at(&self, file: Descriptor, buffer: &mut [u8], position: u64) -> Result<usize> {
        with(file, |file| file.read_at(buffer, position))
    }

    fn write_at(&self, file: Descriptor, bytes: &[u8], position: u64) -> Result<usize> {
        with(file, |file| file.write_at(bytes, position))
    }

    fn seek(&self, file: Descriptor, position: SeekFrom) -> Result<u64> {
        with(file, |mut file| file.seek(position))
    }

    fn set_length(&self, file: Descriptor, length: u64) -> Result<()> {
        with(file, |file| file.set_len(length))
    }

    fn available(&self, file: Descriptor) -> Result<usize> {
        with(file, |file| Ok(rustix::io::ioctl_fionread(file)? as usize))
    }

    fn is_terminal(&self, file: Descriptor) -> bool {
        with(file, |file| Ok(file.is_terminal())) == Ok(true)
    }

    fn metadata(&self, target: Target) -> Result<Metadata> {
        let metadata = match target {
            Target::Path(path) => fs::metadata(as_path(path)).map_err(errno),
            Target::Link(path) => fs::symlink_metadata(as_path(path)).map_err(errno),
            Target::Open(file) => with(file, File::metadata),
        };
        metadata.map(files::describe)
    }

    fn set_permissions(&self, target: Target, permissions: u32) -> Result<()> {
        let permissions = fs::Permissions::from_mode(permissions);
        match target {
            Target::Link(path) if as_path(path).is_symlink() => Err(Errno::NOTSUP),
            Target::Path(path) | Target::Link(path) => {
                fs::set_permissions(as_path(path), permissions).map_err(errno)
            }
            Target::Open(file) => with(file, |file| file.set_permissions(permissions.clone())),
        }
    }

    fn set_times(
        &self,
        target: Target,
        accessed: Option<Timestamp>,
        modified: Option<Timestamp>,
    ) -> Result<()> {
        let times = files::timestamps(accessed, modified);
        match target {
            Target::Path(path) => rustix::fs::utimensat(CWD, path, &times, AtFlags::empty()).map_err(errno),
            Target::Link(path) => {
                rustix::fs::utimensat(CWD, path, &times, AtFlags::SYMLINK_NOFOLLOW).map_err(errno)
            }
            Target::Open(file) => with(file, |file| Ok(rustix::fs::futimens(file, &times)?)),
        }
    }

    fn access(&self, path: &[u8], wanted: u32) -> Result<()> {
        rustix::fs::access(path, Access::from_bits_truncate(wanted as _)).map_err(errno)
    }

    fn real_path(&self, path: &[u8]) -> Result<Vec<u8>> {
        Ok(fs::canonicalize(as_path(path)).map_err(errno)?.into_os_string().into_vec())
    }

    fn list_directory(&self, path: &[u8]) -> Result<Vec<Vec<u8>>> {
        let entries = fs::read_dir(as_path(path)).map_err(errno)?;
        entries.map(|entry| Ok(entry.map_err(errno)?.file_name().into_vec())).collect()
    }

    fn create_directory(&self, path: &[u8], permissions: u32) -> Result<()> {
        fs::DirBuilder::new().mode(permissions).create(as_path(path)).map_err(errno)
    }

    fn remove_directory(&self, path: &[u8]) -> Result<()> {
        fs::remove_dir(as_path(path)).map_err(errno)
    }

    fn remove_file(&self, path: &[u8]) -> Result<()> {
        fs::remove_file(as_path(path)).map_err(errno)
    }

    fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        fs::rename(as_path(from), as_path(to)).map_err(errno)
    }

    fn flush(&self, file: Descriptor, with_metadata: bool) -> Call<()> {
        Call::Slow(Box::new(move || with(file, if with_metadata { File::sync_all } else { File::sync_data })))
    }

    fn lock(&self, file: Descriptor, lock: Lock, start: u64, length: u64) -> Result<()> {
        let outcome = with(file, |file| posix::lock(file, lock, start, length));
        // POSIX allows either error for a range that is taken.
        outcome.map_err(|error| if error == Errno::ACCESS { Errno::AGAIN } else { error })
    }

    fn create_hard_link(&self, existing: &[u8], link: &[u8]) -> Result<()> {
        fs::hard_link(as_path(existing), as_path(link)).map_err(errno)
    }

    fn create_symbolic_link(&self, contents: &[u8], link: &[u8]) -> Result<()> {
        unix::symlink(as_path(contents), as_path(link)).map_err(errno)
    }

    fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        Ok(fs::read_link(as_path(path)).map_err(errno)?.into_os_string().into_vec())
    }

    fn set_owner(&self, target: Target, user: Option<u32>, group: Option<u32>) -> Result<()> {
        match target {
            Target::Path(path) => unix::chown(as_path(path), user, group).map_err(errno),
            Target::Link(path) => unix::lchown(as_path(path), user, group).map_err(errno),
            Target::Open(file) => with(file, |file| unix::fchown(file, user, group)),
        }
    }

    fn space(&self, path: &[u8]) -> Result<Space> {
        let counts = rustix::fs::statvfs(path).map_err(errno)?;
        let [total, free, usable] = [counts.f_blocks, counts.f_bfree, counts.f_bavail]
            .map(|blocks| blocks.saturating_mul(counts.f_frsize));
        Ok(Space { block_size: counts.f_frsize, total, free, usable, longest_name: counts.f_namemax })
    }

    fn pipe(&self) -> Result<[Descriptor; 2]> {
        let (reader, writer) = io::pipe().map_err(errno)?;
        Ok([OwnedFd::from(reader), writer.into()].map(|end| self.adopt(end, Kind::Stream)))
    }

    #[cfg(target_os = "linux")]
    fn open_watcher(&self) -> Result<Descriptor> {
        Ok(self.adopt(inotify::init(inotify::CreateFlags::CLOEXEC).map_err(errno)?, Kind::Stream))
    }

    #[cfg(target_os = "linux")]
    fn watch(&self, watcher: Descriptor, path: &[u8], events: u32) -> Result<i32> {
        let events = inotify::WatchFlags::from_bits_retain(events);
        with(watcher, |watcher| Ok(inotify::add_watch(watcher, path, events)?))
    }

    #[cfg(target_os = "linux")]
    fn unwatch(&self, watcher: Descriptor, watch: i32) -> Result<()> {
        with(watcher, |watcher| Ok(inotify::remove_watch(watcher, watch)?))
    }

    fn set_echo(&self, terminal: Descriptor, on: bool) -> Result<bool> {
        with(terminal, |terminal| posix::set_echo(terminal, on))
    }

    fn spawn(&self, request: &Spawn) -> Result<Child> {
        children::spawn(self, request)
    }

    fn terminate(&self, process_id: u32, forcibly: bool) -> Result<()> {
        let process = Pid::from_raw(process_id as i32).ok_or(Errno::SRCH)?;
        rustix::process::kill_process(process, if forcibly { Signal::KILL } else { Signal::TERM })
            .map_err(errno)
    }

    fn has_signal(&self) -> bool {
        self.doorbell.is_ringing() || self.owns_process && signals::is_pending()
    }

    fn receives_signals(&self) -> bool {
        self.owns_process
    }

    fn set_signal_action(&self, name: &str, number: i32, action: SignalAction) -> Result<SignalAction> {
        signals::set_action(name, number, action)
    }

    fn processor_time(&self) -> Option<ProcessorTime> {
        let system = posix::system_time_of_thread();
        let total = nanos(ClockId::ThreadCPUTime);
        Some(ProcessorTime { total, system: system.min(total) })
    }

    fn page_size(&self) -> u32 {
        rustix::param::page_size() as u32
    }

    fn reallocate(&self, block: JavaAddress, size: u64) -> Option<JavaAddress> {
        memory::reallocate(block, size)
    }

    fn free(&self, block: JavaAddress) {
        memory::free(block);
    }

    fn network_interfaces(&self) -> Result<Vec<NetworkInterface>> {
        interfaces::list()
    }
}

pub fn nanos(clock: ClockId) -> u64 {
    let time = rustix::time::clock_gettime(clock);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

pub fn as_path(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Linux's number for an error of this system.
pub fn errno(error: impl Into<io::Error>) -> Errno {
    match error.into().raw_os_error() {
        // std itself refuses a path with a zero byte in it.
        None => Errno::INVAL,
        Some(libc::EAGAIN) => Errno::AGAIN,
        Some(libc::EDEADLK) => Errno::DEADLK,
        Some(libc::ENAMETOOLONG) => Errno::NAMETOOLONG,
        Some(libc::ENOSYS) => Errno::NOSYS,
        Some(libc::ENOTEMPTY) => Errno::NOTEMPTY,
        Some(libc::ELOOP) => Errno::LOOP,
        Some(libc::ENOTSUP) => Errno::NOTSUP,
        Some(libc::ECONNRESET) => Errno::CONNRESET,
        Some(libc::ECONNREFUSED) => Errno::CONNREFUSED,
        Some(libc::EMSGSIZE) => Errno::MSGSIZE,
        Some(libc::ENOTCONN) => Errno::NOTCONN,
        Some(libc::ETIMEDOUT) => Errno::TIMEDOUT,
        Some(libc::EHOSTUNREACH) => Errno::HOSTUNREACH,
        Some(libc::EDQUOT) => Errno::DQUOT,
        // Every Unix took the first 34 numbers from the same ancestor.
        Some(number) if number <= 34 || cfg!(target_os = "linux") => Errno(number),
        Some(_) => Errno::IO,
    }
}
