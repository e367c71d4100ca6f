//! Where everything is in linear memory. Rust and emitted Wasm both rely on these numbers.
//!
//! ```text
//! 0        START                                 NURSERY       OLD_SPACE
//! | host's | globals, cache, cards, roots, metadata | eden, survivors | old objects | stacks, off-heap |
//! ```
//!
//! This crate knows no class: it says how a class record is laid out, and not what any holds.
//!
//! Invariant: all up to the nursery, and the start of the old space, is at the same address on every host and in every run.
#![warn(missing_docs)]

mod memory;

pub use memory::{Address, Memory, Plain};

const MIB: u32 = 1 << 20;

/// What lies below belongs to the host. In the browser that is the core's own Rust data. The first 64 bytes must
/// stay zero, since compiled code reads the class and the length of null.
pub const START: Address = 32 * MIB;
/// Words in which compiled code leaves the class of a call's latest receiver, for the VM to sample.
pub const RECEIVER_CELLS: std::ops::Range<Address> = START + MIB / 4..DISPATCH_CACHE;
/// Where the entries of the [`dispatch_cache`] start.
pub const DISPATCH_CACHE: Address = START + MIB / 2;
/// One byte for each card of memory. After storing a reference at `a`, set `CARDS[a >> CARD_SHIFT]` to 1.
pub const CARDS: Address = START + MIB;
/// A card covers 512 bytes.
pub const CARD_SHIFT: u32 = 9;
/// References that stay at one address for good: static fields, constants, mirrors. They have cards too.
pub const ROOTS: Address = CARDS + 8 * MIB;
/// The Java stacks and the off-heap memory of a boot image, whose addresses may not depend on `-Xmx`.
pub const IMAGE_BLOCKS: Address = 56 * MIB;
/// Class records, method records, primitive static fields and decoded instructions.
pub const METADATA: Address = 64 * MIB;
/// The young objects: eden and the survivor spaces. A nursery that is too large for this place follows the old space.
pub const NURSERY: Address = 192 * MIB;
/// The objects that have outlived the nursery or are too large for it, after those of a boot image.
pub const OLD_SPACE: Address = 256 * MIB;
/// The nursery's size without `-Xmn`.
pub const NURSERY_SIZE: u32 = OLD_SPACE - NURSERY;
/// The largest `-Xmx` that leaves room for stacks.
pub const MAX_HEAP_SIZE: u64 = 3456 << 20;

/// A compiled method that calls nothing may use this many bytes of Java stack without checking the limit.
pub const UNCHECKED_FRAME_SIZE: u32 = 256;

/// A loop that goes round more often than this between two ticks has no poll.
pub const MAX_LAPS: u32 = 1 << 26;

/// Function-table entries below this belong to the host.
pub const FIRST_TABLE_INDEX: u32 = 16384;

/// Words that describe the running thread.
pub mod global {
    use super::{Address, ROOTS, START};

    /// Zero, or the [`status`](super::status) bits. Compiled code tests it after every call.
    pub const STATUS: Address = START;
    /// Counts down at method entries and back edges. When it is negative, the scheduler wants a look.
    pub const TICKS: Address = START + 4;
    /// No frame may end above this address.
    pub const STACK_LIMIT: Address = START + 8;
    /// The memory from here to `ALLOCATION_LIMIT` is free and zeroed.
    pub const ALLOCATION_TOP: Address = START + 12;
    /// An object that would end above this address is the runtime's to allocate.
    pub const ALLOCATION_LIMIT: Address = START + 16;
    /// The address after the last entry of the lock stack, which lists the objects that the thread has locked.
    pub const LOCK_TOP: Address = START + 20;
    /// The lock stack is full when `LOCK_TOP` is here.
    pub const LOCK_LIMIT: Address = START + 24;
    /// Never zero. Compare with [`class::INITIALIZER`](super::class::INITIALIZER).
    pub const THREAD_NUMBER: Address = START + 28;
    /// The high half of Java's addresses of linear memory.
    pub const ORIGIN: Address = START + 36;
    /// The values for `Helper::AccessOffHeap`, of up to 8 bytes each.
    pub const OPERANDS: [Address; 2] = [START + 40, START + 48];

    /// Only under `-XX:+CheckTiers`: the mark of the instruction that runs.
    pub const MARK: Address = START + 128;
    /// Only under `-XX:+CheckTiers`: the loop iterations since the latest tick.
    pub const LAPS: Address = START + 132;
    /// Nonzero while the debugger counts steps. Only code that a host has rewritten for it reads this.
    pub const STEPPING: Address = START + 192;

    /// How often the innermost continuation has been pinned, and not unpinned.
    pub const PINS: Address = START + 56;

    /// The `java.lang.Thread`, which may be a virtual one.
    pub const THREAD: Address = ROOTS;
    /// What is being thrown, while the status has `EXCEPTION`. No collection happens meanwhile.
    pub const EXCEPTION: Address = START + 32;
    /// The head of the list of cleared `java.lang.ref.Reference`s.
    pub const PENDING_REFERENCES: Address = ROOTS + 4;
    /// The platform thread. It differs from `THREAD` while it carries a virtual one.
    pub const CARRIER: Address = ROOTS + 8;
    /// The `Object[]` in which the library remembers the thread's scoped values.
    pub const SCOPED_VALUE_CACHE: Address = ROOTS + 12;
    /// The head of the list of virtual threads that may try again for a monitor.
    pub const THREADS_TO_UNBLOCK: Address = ROOTS + 16;
    /// The roots from here on are given out as they are needed.
    pub const FIRST_FREE_ROOT: Address = ROOTS + 20;
}

/// The bits of [`global::STATUS`].
pub mod status {
    /// An exception is in flight: catch it, or release the method's lock and return.
    pub const EXCEPTION: u32 = 1;
    /// The host stack is being dropped: return at once, and touch nothing.
    pub const UNWIND: u32 = 2;
}

/// An object is 8-byte aligned, and starts with this header.
pub mod object {
    /// The address of its class record.
    pub const CLASS: u32 = 0;
    /// `LOCKED`, `CONTENDED`, and above them the identity hash, which is zero until it is asked for.
    pub const MARK: u32 = 4;
    /// In bytes. The fields come after it.
    pub const HEADER_SIZE: u32 = 8;
    /// In bytes. An object's address and its size are multiples of this.
    pub const ALIGNMENT: u32 = 8;

    /// Some thread has the object's monitor. Which one is on that thread's lock stack.
    pub const LOCKED: u32 = 1;
    /// A thread waits to enter, so unlocking needs the runtime.
    pub const CONTENDED: u32 = 2;
    /// The mark, shifted right by this, is the identity hash.
    pub const HASH_SHIFT: u32 = 2;
}

/// An array is an [`object`] with a longer header. The offsets are in bytes.
pub mod array {
    /// The number of elements, as an int.
    pub const LENGTH: u32 = 8;
    /// Where the first element is, whatever its type.
    pub const ELEMENTS: u32 = 16;
    /// Longer arrays are left to the runtime, so that inline size arithmetic cannot overflow.
    pub const MAX_INLINE_LENGTH: u32 = 1 << 16;
}

/// A class record: what the collector and compiled code need of a class. It is 16-byte aligned.
pub mod class {
    /// The class's index in the VM's table.
    pub const ID: u32 = 0;
    /// The size of an instance, or of an array's header.
    pub const INSTANCE_SIZE: u32 = 4;
    /// Zero unless this is an array class.
    pub const ELEMENT_SIZE: u32 = 8;
    /// The component's record, for an array of references; otherwise zero.
    pub const COMPONENT: u32 = 12;
    /// The address of the offsets of the reference fields, which end with a zero.
    pub const REFERENCE_OFFSETS: u32 = 16;
    /// Nonzero for the subclasses of `java.lang.ref.Reference`.
    pub const REFERENCE_STRENGTH: u32 = 20;
    /// The address of the root that holds the `java.lang.Class`.
    pub const MIRROR: u32 = 24;
    /// Zero once the class is initialized; until then the initializing thread's number, or -1.
    pub const INITIALIZER: u32 = 28;
    /// The records of the first superclasses, from `Object` down to the class itself.
    pub const DISPLAY: u32 = 32;
    /// How many records the display holds. A test for a deeper class needs the dispatch cache.
    pub const DISPLAY_LENGTH: u32 = 8;
    /// The method records that `invokevirtual` selects.
    pub const VTABLE: u32 = 64;
}

/// A method record. It starts with the instruction by which the interpreter enters the method.
pub mod method {
    /// The method's index in the VM's table.
    pub const ID: u32 = 16;
    /// The table index that compiled callers call: compiled code, or an adapter into the interpreter.
    pub const ENTRY: u32 = 20;
    /// A byte, which is zero if the method is `void`.
    pub const HAS_RESULT: u32 = 24;
    /// That of the whole record, in bytes.
    pub const SIZE: u32 = 32;
}

/// Remembers recent answers to two questions about a class record. If the key is a method record, the answer
/// is the record of the method that the class selects. If it is a class record, the answer is 1 for a subtype.
pub mod dispatch_cache {
    use super::{Address, DISPATCH_CACHE};

    /// The offset in an entry of the class record that was asked about.
    pub const CLASS: u32 = 0;
    /// The offset in an entry of the method record or the class record that was the question.
    pub const KEY: u32 = 4;
    /// The offset in an entry of the answer. It counts only if the class and the key both match.
    pub const ANSWER: u32 = 8;
    /// Scrambles the key before [`entry`] mixes it with the class.
    pub const KEY_MULTIPLIER: u32 = 31;
    /// Turns a hash into the offset of one of 16,384 entries, of 16 bytes each.
    pub const MASK: u32 = 0x3fff0;

    /// The only entry that may hold the answer.
    #[inline(always)]
    pub const fn entry(class: Address, key: Address) -> Address {
        DISPATCH_CACHE + ((class ^ key.wrapping_mul(KEY_MULTIPLIER)) & MASK)
    }
}

/// The part of the map that depends on the options.
#[derive(Clone, Copy, Debug)]
pub struct MemoryMap {
    /// `-Xmx`, in bytes.
    pub heap_size: u32,
    /// The old space has this much beyond that, for a whole nursery and what Rust allocates between collections.
    pub old_space_reserve: u32,
    /// Where eden starts.
    pub nursery: Address,
    /// `-Xmn`, in bytes.
    pub nursery_size: u32,
    /// Where the heap ends, and the stacks and the off-heap memory start.
    pub native_area: Address,
    /// How many bytes of linear memory the VM needs, a whole number of Wasm pages.
    pub size: u64,
}

impl MemoryMap {
    /// The sizes are in bytes, and are cut down to what 32 bits can address.
    pub fn new(heap_size: u64, nursery_size: u64, native_area_size: u64) -> MemoryMap {
        let heap_size = heap_size.min(MAX_HEAP_SIZE).next_multiple_of(MIB.into()) as u32;
        // A large nursery takes its own size, and half as much again in the reserve.
        let room = MAX_HEAP_SIZE as u32 - heap_size + NURSERY_SIZE / 2 * 3;
        let largest = (room / MIB / 5 * 2 * MIB).max(NURSERY_SIZE);
        let nursery_size = nursery_size.min(largest.into()).next_multiple_of(1 << 10) as u32;
        let old_space_reserve = nursery_size.max(NURSERY_SIZE).next_multiple_of(2 * MIB) / 2 * 3;
        let old_space_end = OLD_SPACE + heap_size + old_space_reserve;
        let (nursery, native_area) = match nursery_size {
            ..=NURSERY_SIZE => (NURSERY, old_space_end),
            _ => (old_space_end, old_space_end + nursery_size.next_multiple_of(MIB)),
        };
        let end = u64::from(native_area) + native_area_size.next_multiple_of(MIB.into());
        let size = end.min((1 << 32) - u64::from(MIB));
        MemoryMap { heap_size, old_space_reserve, nursery, nursery_size, native_area, size }
    }
}
