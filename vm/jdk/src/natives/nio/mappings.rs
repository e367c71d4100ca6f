//! `FileChannel.map`, without help from the operating system: Wasm's memory cannot map a file.
//!
//! A mapping is a copy of the file's bytes. A writable one also remembers them as it last saw them, so
//! that comparing the two shows what the program has stored.
//!
//! Invariant: the program's own reads and writes of a file agree with its mappings. Other processes, and
//! other mappings, see a store after `force`, unmapping or exit.

use std::ops::Range;

use siphon_core::{Address, Memory, Natives, Ref, Result, Vm};

use crate::environment::{os, resources};
use crate::natives::files;
use crate::os::{self, Descriptor, OperatingSystem, Target};

const PAGE_SIZE: usize = 4096;

#[derive(Default)]
pub(crate) struct Mappings {
    /// All but the private ones, which have nothing more to do with their file.
    shared: Vec<Mapping>,
    /// What Java has closed, but a mapping still needs.
    kept_open: Vec<Descriptor>,
}

struct Mapping {
    address: Address,
    file: Descriptor,
    /// The file's device and inode.
    identity: (u64, u64),
    range: Range<u64>,
    /// `None` for a read-only mapping.
    last_seen: Option<Vec<u8>>,
}

pub(super) fn register(natives: &mut Natives) {
    natives
        .class("sun/nio/ch/UnixFileDispatcherImpl")
        .native("allocationGranularity0", |_: &mut Vm| PAGE_SIZE as i64)
        .native("map0", map)
        .native("unmap0", unmap);
    // A copy is always in memory.
    natives
        .class("java/nio/MappedMemoryUtils")
        .nothing(&["registerNatives", "load0", "unload0"])
        .native("isLoaded0", |_: &mut Vm, _address: i64, _length: i64, _pages: i64| true)
        .native("force0", force);
}

impl Mappings {
    /// Takes over a file that Java is closing, if a mapping needs it.
    pub fn keeps_open(&mut self, file: Descriptor) -> bool {
        let is_needed = self.shared.iter().any(|mapping| mapping.file == file);
        self.kept_open.extend(is_needed.then_some(file));
        is_needed
    }
}

impl Mapping {
    /// Writes the program's stores within a range of the file, and then reads that range again.
    fn reconcile(&mut self, os: &dyn OperatingSystem, memory: Memory, range: Range<u64>) -> os::Result<()> {
        let size = os.metadata(Target::Open(self.file))?.size;
        let (start, end) = (range.start.max(self.range.start), range.end.min(self.range.end).min(size));
        for position in (start..end).step_by(16 * PAGE_SIZE) {
            let (offset, length) =
                ((position - self.range.start) as usize, (end - position).min(16 * PAGE_SIZE as u64));
            let mut bytes = vec![0; length as usize];
            os.read_exact_at(self.file, &mut bytes, position)?;
            if let Some(last_seen) = &mut self.last_seen {
                let last_seen = &mut last_seen[offset..][..bytes.len()];
                let stored = memory.read_bytes(self.address + offset as u32, length as u32);
                if stored != last_seen {
                    let changes =
                        bytes.iter_mut().zip(stored).zip(&*last_seen).filter(|((_, new), old)| new != *old);
                    changes.for_each(|((byte, new), _)| *byte = new);
                    os.write_all_at(self.file, &bytes, position)?;
                }
                last_seen.copy_from_slice(&bytes);
            }
            memory.write_bytes(self.address + offset as u32, &bytes);
        }
        Ok(())
    }
}

/// Makes a part of a file and its mappings agree. If the file has any, returns where the part starts.
pub(crate) fn reconcile_mappings(
    vm: &Vm,
    file: Descriptor,
    position: Option<u64>,
    length: u32,
) -> os::Result<Option<u64>> {
    let (os, resources) = (os(vm), resources(vm));
    let shared = &mut resources.mappings.borrow_mut().shared;
    if shared.is_empty() {
        return Ok(None);
    }
    let metadata = os.metadata(Target::Open(file))?;
    let mut start = None;
    for mapping in shared.iter_mut().filter(|mapping| mapping.identity == (metadata.device, metadata.inode)) {
        let from = position.map_or_else(|| files::position(vm, file).map(|position| position as u64), Ok)?;
        mapping.reconcile(&*os, vm.memory, from..from + u64::from(length))?;
        start = Some(from);
    }
    Ok(start)
}

/// Writes what the program has stored in any mapping.
pub(crate) fn flush_mappings(vm: &Vm) -> os::Result<()> {
    let (os, resources) = (os(vm), resources(vm));
    let shared = &mut resources.mappings.borrow_mut().shared;
    let mut writable = shared.iter_mut().filter(|mapping| mapping.last_seen.is_some());
    writable.try_for_each(|mapping| mapping.reconcile(&*os, vm.memory, 0..u64::MAX))
}

fn map(vm: &mut Vm, file: Ref, mode: i32, position: i64, length: i64, _is_sync: bool) -> Result<i64> {
    const READ_WRITE: i32 = 1;
    const PRIVATE: i32 = 2;
    let (file, range) = (files::descriptor(vm, file), position as u64..(position + length) as u64);
    let metadata = os(vm).metadata(Target::Open(file))?;
    // The library answers this error by collecting garbage, which unmaps buffers, and trying again.
    let Some(address) = vm.allocate_native(length as u64) else { return Err(vm.out_of_memory("Map failed")) };
    vm.memory.fill(address, length as u32, 0);
    files::read(vm, file, address, length as u32, Some(range.start))
        .inspect_err(|_| vm.free_native(address))?;
    if mode != PRIVATE {
        let last_seen = (mode == READ_WRITE).then(|| vm.memory.read_bytes(address, length as u32));
        let mapping =
            Mapping { address, file, identity: (metadata.device, metadata.inode), range, last_seen };
        resources(vm).mappings.borrow_mut().shared.push(mapping);
    }
    Ok(address.into())
}

fn unmap(vm: &mut Vm, address: i64, _length: i64) -> Result<i32> {
    let (os, resources) = (os(vm), resources(vm));
    let mappings = &mut *resources.mappings.borrow_mut();
    if let Some(index) = mappings.shared.iter().position(|mapping| mapping.address == address as Address) {
        let mut mapping = mappings.shared.remove(index);
        if mapping.last_seen.is_some() {
            mapping.reconcile(&*os, vm.memory, 0..u64::MAX)?;
        }
        let was_closed = mappings.kept_open.extract_if(.., |file| *file == mapping.file).count() > 0;
        if was_closed && !mappings.keeps_open(mapping.file) {
            os.close(mapping.file)?;
        }
    }
    vm.free_native(address as Address);
    Ok(0)
}

/// The library rounds the address down to a page, and a copy does not start at one. So all are forced.
fn force(vm: &mut Vm, _file: Ref, _address: i64, _length: i64) -> Result<()> {
    flush_mappings(vm)?;
    let resources = resources(vm);
    let shared = &resources.mappings.borrow().shared;
    Ok(shared
        .iter()
        .filter(|mapping| mapping.last_seen.is_some())
        .try_for_each(|mapping| os(vm).flush(mapping.file))?)
}
