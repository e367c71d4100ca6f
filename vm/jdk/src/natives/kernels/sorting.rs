//! Sorts arrays of ints, longs, floats and doubles with Rust's own sort, which has no branch to mispredict.
//!
//! The library has moved the NaNs away, and puts the negative zeros back afterwards. So elements that compare equal
//! have the same bits, and every correct sort gives the same array. Floats are sorted as integers.
//!
//! Rust's sort cannot pause, so a long range is first partitioned, as by quicksort, into parts that are quick to sort.

use std::ops::Range;

use siphon_core::layout::Plain;
use siphon_core::{Cx, Handle, Natives, Ref, Result, Value, Vm, arguments};

use crate::raw::slice;

const CLASS: &str = "java/util/DualPivotQuicksort";
const SORTER: &str = "Ljava/util/DualPivotQuicksort$Sorter;";

/// From this length on, it pays to ask the library whether the range is a few sorted runs, which it merges.
const MIN_MERGED: i32 = 1 << 10;
/// So many elements are sorted, or partitioned, between two polls.
const PART: i32 = 1 << 15;
/// The pivot is the median of this many.
const SAMPLES: usize = 15;
/// Only an input that is made to defeat the samples gets this deep.
const MAX_DEPTH: u32 = 64;

/// An integer as wide as the elements.
trait Bits: Plain + Ord + Send + Sync + 'static {
    /// Gives the bits of a float an integer's order, and back: a negative one has its magnitude inverted.
    fn reorder(self) -> Self;
}

impl Bits for i32 {
    fn reorder(self) -> i32 {
        self ^ (self >> 31 & i32::MAX)
    }
}

impl Bits for i64 {
    fn reorder(self) -> i64 {
        self ^ (self >> 63 & i64::MAX)
    }
}

/// The descriptor of the elements.
#[derive(Clone, Copy)]
struct Element(char);

impl Element {
    fn is_floating(self) -> bool {
        matches!(self.0, 'F' | 'D')
    }

    fn key<T: Bits>(self, bits: T) -> T {
        if self.is_floating() { bits.reorder() } else { bits }
    }
}

pub(super) fn register(natives: &mut Natives) {
    register_for::<i32>(natives, Element('I'));
    register_for::<i32>(natives, Element('F'));
    register_for::<i64>(natives, Element('J'));
    register_for::<i64>(natives, Element('D'));
}

/// The sorter is for sharing the work among processors, of which there is one.
fn register_for<T: Bits>(natives: &mut Natives, element: Element) {
    natives.kernels(CLASS).task_with_shortcut(
        &format!("sort({SORTER}[{}III)V", element.0),
        move |cx: Cx, _sorter: Handle, array: Handle, _depth: i32, low: i32, high: i32| {
            sort_long::<T>(cx, element, array, low..high)
        },
        move |vm: &mut Vm, _sorter: Ref, array: Ref, _depth: i32, low: i32, high: i32| {
            (high.wrapping_sub(low) < MIN_MERGED).then(|| sort::<T>(vm, element, array, low..high))
        },
    );
}

#[inline(never)]
fn sort<T: Bits>(vm: &mut Vm, element: Element, array: Ref, range: Range<i32>) -> Result<()> {
    let items = slice::<T>(vm, array, range.start, range.len() as i32)?;
    let reorder = |items: &mut [T]| {
        for item in items.iter_mut().filter(|_| element.is_floating()) {
            *item = item.reorder();
        }
    };
    reorder(items);
    items.sort_unstable();
    reorder(items);
    vm.charge_work(range.len() as u32);
    Ok(())
}

async fn sort_long<T: Bits>(mut cx: Cx, element: Element, array: Handle, range: Range<i32>) -> Result<()> {
    let descriptor = format!("({SORTER}[{}II)Z", element.0);
    let arguments = arguments![Ref::NULL, array.get(), range.start, range.len() as i32];
    if cx.call_static(CLASS, "tryMergeRuns", &descriptor, arguments).await? != Value::Int(0) {
        return Ok(());
    }
    let mut unsorted = vec![(range, 0)];
    while let Some((range, depth)) = unsorted.pop() {
        if range.len() <= PART as usize || depth == MAX_DEPTH {
            sort::<T>(&mut cx, element, array.get(), range)?;
            cx.poll().await;
            continue;
        }
        let items = slice::<T>(&mut cx, array.get(), range.start, range.len() as i32)?;
        let mut samples: [T; SAMPLES] =
            std::array::from_fn(|index| element.key(items[items.len() / SAMPLES * index]));
        samples.sort_unstable();
        let pivot = samples[SAMPLES / 2];
        let mut middle =
            partition(&mut cx, &array, range.clone(), |item| element.key::<T>(item) < pivot).await?;
        unsorted.push((range.start..middle, depth + 1));
        if middle == range.start {
            // The pivot is the least, so its equals need no sorting.
            middle =
                partition(&mut cx, &array, range.clone(), |item| element.key::<T>(item) == pivot).await?;
        }
        unsorted.push((middle..range.end, depth + 1));
    }
    Ok(())
}

/// Moves the elements that go first to the start of the range, and gives the index after them.
async fn partition<T: Bits>(
    cx: &mut Cx,
    array: &Handle,
    range: Range<i32>,
    goes_first: impl Fn(T) -> bool,
) -> Result<i32> {
    let mut boundary = 0;
    for start in (0..range.len()).step_by(PART as usize) {
        let end = range.len().min(start + PART as usize);
        let items = slice::<T>(cx, array.get(), range.start, end as i32)?;
        for index in start..end {
            // Always swapping is quicker than a branch that cannot be foreseen.
            let item = items[index];
            items.swap(index, boundary);
            boundary += usize::from(goes_first(item));
        }
        cx.charge_work((end - start) as u32 / 8);
        cx.poll().await;
    }
    Ok(range.start + boundary as i32)
}
