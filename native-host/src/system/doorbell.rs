//! How other host threads wake a Java thread that waits for them.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError};

use siphon_core::ThreadId;
use siphon_jdk::os::Descriptor;

#[derive(Clone)]
pub struct Doorbell(Arc<Bell>);

struct Bell {
    threads: Mutex<Vec<ThreadId>>,
    /// A VM that is running looks at this. One that sleeps polls the pipe.
    is_ringing: AtomicBool,
    reader: PipeReader,
    writer: PipeWriter,
}

impl Doorbell {
    pub(super) fn new() -> io::Result<Doorbell> {
        let (reader, writer) = io::pipe()?;
        // A signal handler must not wait for room.
        rustix::io::ioctl_fionbio(&writer, true)?;
        Ok(Doorbell(Arc::new(Bell { threads: Mutex::default(), is_ringing: false.into(), reader, writer })))
    }

    /// Ends the thread's wait for input. If it is not waiting, nothing happens, so it must look before it waits.
    pub fn ring(&self, thread: ThreadId) {
        self.0.threads.lock().unwrap_or_else(PoisonError::into_inner).push(thread);
        if !self.0.is_ringing.swap(true, SeqCst) {
            let _ = (&self.0.writer).write(&[0]);
        }
    }

    pub(super) fn is_ringing(&self) -> bool {
        self.0.is_ringing.load(SeqCst)
    }

    /// It can be read when the bell has rung, or a signal has come.
    pub(super) fn pipe(&self) -> Descriptor {
        Descriptor(self.0.reader.as_raw_fd())
    }

    pub(super) fn wire(&self) -> io::Result<PipeWriter> {
        self.0.writer.try_clone()
    }

    /// The threads for which it has rung.
    pub(super) fn answer(&self, is_pipe_ready: bool) -> Vec<ThreadId> {
        if is_pipe_ready {
            let _ = (&self.0.reader).read(&mut [0; 64]);
        }
        self.0.is_ringing.store(false, SeqCst);
        std::mem::take(&mut self.0.threads.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
