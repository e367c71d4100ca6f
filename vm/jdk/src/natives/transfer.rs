//! Reading and writing, for streams and channels alike.
//!
//! A transfer is a task. It parks its thread while the file is not ready, and a long one goes in pieces, between
//! which other threads may run.
//!
//! Invariant: a descriptor stays open until the transfers that use it have ended, as it would for a thread that waits
//! inside the operating system. Otherwise its number could come to mean another file in the middle of one.

use std::cell::RefCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use siphon_core::{Cx, ThreadId, Vm};

use super::files;
use super::span::Span;
use crate::environment::{os, resources};
use crate::os::{self, Descriptor, Direction, Errno};

/// Bytes pass through a buffer of at most this size.
const PIECE: u32 = 1 << 20;
/// A file that has been full takes little at a time, and copying more for it would be in vain.
const SMALL_PIECE: u32 = 64 << 10;
/// What direct I/O asks of a buffer.
const ALIGNMENT: usize = 4096;

/// What to do when the file is not ready.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Patience {
    /// Answer [`Errno::AGAIN`].
    None,
    /// Wait if the file is in blocking mode. Answer [`Errno::INTR`] if the library signals the thread.
    Channel,
    /// Wait, whatever mode another process has left the file in.
    Stream,
}

/// A read or a write that is about to be made: of which file, where, and whether it may wait.
#[derive(Clone, Copy)]
pub struct Transfer {
    pub(crate) file: Descriptor,
    /// `None` is the file's own position.
    pub(crate) position: Option<u64>,
    pub(crate) patience: Patience,
}

#[derive(Default)]
pub(crate) struct Transfers {
    uses: RefCell<FxHashMap<Descriptor, Uses>>,
    signalled: RefCell<FxHashSet<ThreadId>>,
    buffer: RefCell<Vec<u8>>,
}

#[derive(Default)]
struct Uses {
    count: u32,
    is_closed: bool,
}

impl Transfers {
    /// If the file is in use, leaves closing it to the last transfer.
    pub fn postpone_close(&self, file: Descriptor) -> bool {
        self.uses.borrow_mut().get_mut(&file).map(|uses| uses.is_closed = true).is_some()
    }

    /// Says whether the file must now be closed.
    fn end_use(&self, file: Descriptor) -> bool {
        let mut all = self.uses.borrow_mut();
        let uses = all.entry(file).or_default();
        uses.count -= 1;
        uses.count == 0 && all.remove(&file).is_some_and(|uses| uses.is_closed)
    }
}

/// Ends a thread's wait for a channel, which the library is closing.
pub(super) fn signal(vm: &mut Vm, thread: ThreadId) {
    resources(vm).transfers.signalled.borrow_mut().insert(thread);
    vm.scheduler_mut().wake_io_waiter(thread);
}

impl Transfer {
    /// A transfer at the file's own position, which it advances.
    pub fn new(file: Descriptor, patience: Patience) -> Transfer {
        Transfer { file, position: None, patience }
    }

    /// Fills the spans with what there is. Zero bytes means the end.
    pub async fn read(self, cx: &mut Cx, spans: &[Span]) -> os::Result<u32> {
        self.run(cx, Direction::Read, spans).await
    }

    /// Writes all of the spans, unless it may not wait or is signalled.
    pub async fn write(self, cx: &mut Cx, spans: &[Span]) -> os::Result<u32> {
        self.run(cx, Direction::Write, spans).await
    }

    async fn run(self, cx: &mut Cx, direction: Direction, spans: &[Span]) -> os::Result<u32> {
        resources(cx).transfers.uses.borrow_mut().entry(self.file).or_default().count += 1;
        let mut done = 0;
        let outcome = self.move_pieces(cx, direction, spans, &mut done).await;
        if resources(cx).transfers.end_use(self.file) {
            // Whoever closed it has gone on, and cannot be told of an error.
            let _ = files::close(cx, self.file).await;
        }
        // What has been done must be reported. The error will come again with the next call, which a stream that
        // writes would not make.
        let is_all_or_nothing = direction == Direction::Write && self.patience == Patience::Stream;
        if done > 0 && !is_all_or_nothing { Ok(done) } else { outcome.map(|()| done) }
    }

    async fn move_pieces(
        self,
        cx: &mut Cx,
        direction: Direction,
        spans: &[Span],
        done: &mut u32,
    ) -> os::Result<()> {
        let total = spans.iter().map(|span| u64::from(span.length)).sum::<u64>().min(i32::MAX as u64) as u32;
        let mut piece = PIECE;
        while *done < total {
            let end = total.min(*done + piece);
            let outcome = match direction {
                Direction::Read => self.read_piece(cx, spans, done, end),
                Direction::Write => self.write_piece(cx, spans, done, end),
            };
            match outcome {
                Ok(()) if *done < end || *done == total => break,
                Ok(()) => cx.offer_turn().await,
                Err(Errno::AGAIN) if direction == Direction::Write || *done == 0 => {
                    self.wait(cx, direction).await?;
                    piece = if direction == Direction::Write { SMALL_PIECE } else { PIECE };
                }
                Err(errno) => return Err(errno),
            }
        }
        Ok(())
    }

    fn read_piece(self, vm: &Vm, spans: &[Span], done: &mut u32, end: u32) -> os::Result<()> {
        with_buffer(vm, end - *done, |buffer| {
            let count = match self.position {
                Some(position) => os(vm).read_at(self.file, buffer, position + u64::from(*done))?,
                None => os(vm).read(self.file, buffer)?,
            };
            for (span, offset, part) in parts(spans, *done..*done + count as u32) {
                span.write(vm, offset, &buffer[part]);
            }
            *done += count as u32;
            Ok(())
        })
    }

    fn write_piece(self, vm: &Vm, spans: &[Span], done: &mut u32, end: u32) -> os::Result<()> {
        with_buffer(vm, end - *done, |buffer| {
            for (span, offset, part) in parts(spans, *done..end) {
                span.read(vm, offset, &mut buffer[part]);
            }
            while *done < end {
                let rest = &buffer[buffer.len() - (end - *done) as usize..];
                *done += match self.position {
                    Some(position) => os(vm).write_at(self.file, rest, position + u64::from(*done))?,
                    None => os(vm).write(self.file, rest)?,
                } as u32;
            }
            Ok(())
        })
    }

    async fn wait(self, cx: &mut Cx, direction: Direction) -> os::Result<()> {
        match self.patience {
            Patience::None => return Err(Errno::AGAIN),
            Patience::Channel if !os(cx).is_blocking(self.file) => return Err(Errno::AGAIN),
            _ => {}
        }
        let thread = cx.current_thread();
        let take_signal = |vm: &Vm| resources(vm).transfers.signalled.borrow_mut().remove(&thread);
        take_signal(cx);
        os(cx).wake_when_ready(thread, &[self.file], direction);
        cx.await_io().await;
        if take_signal(cx) && self.patience == Patience::Channel { Err(Errno::INTR) } else { Ok(()) }
    }
}

fn with_buffer<T>(vm: &Vm, length: u32, action: impl FnOnce(&mut [u8]) -> T) -> T {
    let resources = resources(vm);
    let mut buffer = resources.transfers.buffer.borrow_mut();
    let capacity = buffer.len().max(length as usize + ALIGNMENT);
    buffer.resize(capacity, 0);
    let start = buffer.as_ptr().align_offset(ALIGNMENT);
    action(&mut buffer[start..][..length as usize])
}

/// With the spans laid end to end: each that has a part of `wanted`, where in the span that starts, and where in
/// `wanted` it lies.
fn parts(spans: &[Span], wanted: Range<u32>) -> impl Iterator<Item = (&Span, u32, Range<usize>)> {
    let mut span_end = 0u32;
    spans.iter().filter_map(move |span| {
        let span_start = span_end;
        span_end = span_start.saturating_add(span.length);
        let start = span_start.max(wanted.start);
        let end = span_end.min(wanted.end);
        let part = || (start - wanted.start) as usize..(end - wanted.start) as usize;
        (start < end).then(|| (span, start - span_start, part()))
    })
}
