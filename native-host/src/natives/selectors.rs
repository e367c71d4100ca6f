//! What selectors, pipes and asynchronous channels are made of: `EPoll`, `EventFD`, and closing a channel on which
//! another thread waits. Virtual threads wait for their sockets by way of these too.

use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use siphon_core::{Cx, Handle, JavaAddress, Natives, Ref, Result, Vm};
use siphon_jdk::native_support::{Span, close, descriptor, finish};
use siphon_jdk::os::{self, Descriptor, Errno, OperatingSystem};

use crate::raw;
use crate::system::{Kind, System, descriptors, errno, queue};

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/EPoll")
        .native("create", |_: &mut Vm| Ok(descriptors::give(queue::new().map_err(errno)?).0))
        .native("ctl", |_: &mut Vm, selector: i32, change: i32, file: i32, events: i32| {
            let outcome = descriptors::with(Descriptor(selector), |selector| {
                descriptors::lend(Descriptor(file), |file| {
                    queue::control(selector, change, file, events as u32)
                })
            });
            outcome.map_or_else(|errno| errno.0, |()| 0)
        })
        .task("wait", wait);
    natives.class("sun/nio/ch/PollSelectorImpl").task("poll", poll);
    natives
        .class("sun/nio/ch/EventFD")
        .native("eventfd0", |vm: &mut Vm| {
            Ok(System::of(vm).adopt(queue::event().map_err(errno)?, Kind::Stream).0)
        })
        .native("set0", |vm: &mut Vm, event: i32| {
            Ok(System::of(vm).write(Descriptor(event), &1u64.to_ne_bytes())? as i32)
        });
    natives
        .class("sun/nio/ch/IOUtil")
        .native("configureBlocking", |vm: &mut Vm, file: Ref, is_blocking: bool| {
            Ok(set_blocking(descriptor(vm, file), is_blocking)?)
        })
        .native("makePipe", open_pipe)
        .native("write1", |vm: &mut Vm, file: i32, byte: i8| {
            Ok(System::of(vm).write(Descriptor(file), &[byte as u8])? as i32)
        })
        .native("drain", |vm: &mut Vm, file: i32| Ok(drain(vm, file, 4096)? > 0))
        .native("drain1", |vm: &mut Vm, file: i32| drain(vm, file, 1));
    natives
        .class("sun/nio/ch/UnixDispatcher")
        .task("close0", |mut cx: Cx, file: Handle| async move {
            let file = descriptor(&cx, file.get());
            if file.0 == -1 { Ok(()) } else { Ok(close(&mut cx, file).await?) }
        })
        .task("preClose0", make_useless);
}

fn set_blocking(file: Descriptor, is_blocking: bool) -> os::Result<()> {
    descriptors::with(file, |file| Ok(rustix::io::ioctl_fionbio(file, !is_blocking)?))
}

/// The number stays taken until its waiters have left. Meanwhile it stands for a socket whose other end is closed.
async fn make_useless(mut cx: Cx, file: Handle) -> Result<()> {
    let (useless, _) = UnixStream::pair().map_err(errno)?;
    let call = System::of(&cx).replace(descriptor(&cx, file.get()), useless);
    Ok(finish(&mut cx, call).await?)
}

/// Waits for the files until `look` counts something, or the time is up. A negative time is for ever.
async fn until_ready(
    cx: &mut Cx,
    files: &[(Descriptor, i16)],
    millis: i32,
    look: impl Fn(&Vm) -> Result<usize>,
) -> Result<i32> {
    let deadline = u64::try_from(millis).ok().map(|millis| Instant::now() + Duration::from_millis(millis));
    loop {
        let count = look(cx)?;
        let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if count > 0 || time_left == Some(Duration::ZERO) {
            return Ok(count as i32);
        }
        System::of(cx).pause_until_ready(cx, files.to_vec(), time_left);
        cx.await_turn().await;
    }
}

/// A selector can be read while it has events to give.
async fn wait(mut cx: Cx, selector: i32, to: JavaAddress, capacity: i32, millis: i32) -> Result<i32> {
    let selector = Descriptor(selector);
    let look = |vm: &Vm| {
        let ready = descriptors::with(selector, |selector| queue::take_ready(selector, capacity as usize))?;
        let words = ready.iter().flat_map(|&(file, events)| [events.to_le_bytes(), file.0.to_le_bytes()]);
        raw::anywhere(vm).write(to, words.collect::<Vec<_>>().as_flattened());
        Ok(ready.len())
    };
    until_ready(&mut cx, &[(selector, libc::POLLIN)], millis, look).await
}

/// Each request is a `struct pollfd`: a descriptor, the events that are wanted, and those that have happened.
async fn poll(mut cx: Cx, array: JavaAddress, count: i32, millis: i32) -> Result<i32> {
    let requests = Span::off_heap(array, 8 * count);
    let decode = |&request| {
        (Descriptor(i64::from_le_bytes(request) as i32), (i64::from_le_bytes(request) >> 32) as i16)
    };
    let files: Vec<(Descriptor, i16)> = requests.bytes(&cx).as_chunks().0.iter().map(decode).collect();
    let look = |vm: &Vm| {
        let happened = descriptors::poll(&files, Some(Duration::ZERO));
        for (index, events) in (0..).zip(&happened) {
            requests.write(vm, 8 * index + 6, &events.to_le_bytes());
        }
        Ok(happened.iter().filter(|&&events| events != 0).count())
    };
    until_ready(&mut cx, &files, millis, look).await
}

/// The reading end is in the upper half of the result.
fn open_pipe(vm: &mut Vm, is_blocking: bool) -> Result<i64> {
    let [reader, writer] = System::of(vm).pipe()?;
    set_blocking(reader, is_blocking)?;
    set_blocking(writer, is_blocking)?;
    Ok(i64::from(reader.0) << 32 | i64::from(writer.0))
}

fn drain(vm: &Vm, file: i32, length: usize) -> Result<i32> {
    match System::of(vm).read(Descriptor(file), &mut vec![0; length]) {
        Err(Errno::AGAIN) => Ok(0),
        count => Ok(count? as i32),
    }
}
