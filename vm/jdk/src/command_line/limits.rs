//! Turns the [flags](super::java_flags) into the core's options and the library's properties, once all are known.
//!
//! A size that no flag has given gets its default here, and goes back into the flags, so that they report the truth.

use siphon_core::MAX_AGE;

use super::{CommandLine, Error, machine};
use crate::os::{Descriptor, OperatingSystem};

const SMALLEST_HEAP: u64 = 2 << 20;
const SMALLEST_NURSERY: u64 = 256 << 10;
const SMALLEST_STACK: u64 = 128 << 10;
/// In HotSpot, `MinRAMPercentage` applies below this size, and `MaxRAMPercentage` above.
const SMALL_HEAP: u64 = 130_862_280;

pub(super) fn settle(command: &mut CommandLine, os: &dyn OperatingSystem) -> Result<(), Error> {
    command.options.heap_size = heap_size(command, os)?;
    settle_nursery(command, os)?;
    if command.flags.thread_stack_size != 0 {
        command.options.stack_size =
            command.flags.thread_stack_size.saturating_mul(1 << 10).max(SMALLEST_STACK);
    }
    if command.is_given("ReservedCodeCacheSize") {
        command.options.code_cache_size = command.flags.reserved_code_cache_size;
    }
    if command.is_given("MaxMetaspaceSize") {
        command.options.metaspace_size = command.options.metaspace_size.min(command.flags.max_metaspace_size);
    }
    if command.is_given("MaxDirectMemorySize") {
        command.set_property("sun.nio.MaxDirectMemorySize", command.flags.max_direct_memory_size);
    }
    if command.is_given("AutoBoxCacheMax") {
        command.set_property("java.lang.Integer.IntegerCache.high", command.flags.auto_box_cache_max);
    }

    let CommandLine { flags, options, .. } = command;
    flags.max_heap_size = options.memory_map().heap_size.into();
    flags.thread_stack_size = options.stack_size >> 10;
    flags.reserved_code_cache_size = options.code_cache_size;
    flags.max_metaspace_size = options.metaspace_size;
    options.stack_trace_depth = match flags.max_stack_trace_depth {
        _ if !flags.stack_trace_in_throwable => 0,
        0 => usize::MAX,
        depth => usize::try_from(depth).unwrap_or(usize::MAX),
    };
    command.reduces_signal_use = flags.reduce_signal_usage;
    command.processors = match flags.active_processor_count {
        count @ 1.. => Some(count as u32),
        _ if flags.use_container_support => None,
        _ => machine::processors(os),
    };
    // The library asks for this while it boots, and keeps the answer.
    command.shuns_image |= !options.finalization;
    Ok(())
}

/// As in HotSpot, a size that does not fit is changed, and a ratio or a threshold that is out of range is refused.
fn settle_nursery(command: &mut CommandLine, os: &dyn OperatingSystem) -> Result<(), Error> {
    let CommandLine { flags, options, .. } = command;
    let refusal = |name: &str, value: i32, range: &str| {
        Error::new(format!("Error: -XX:{name} must be {range}, and not {value}"))
    };
    options.survivor_ratio = match flags.survivor_ratio {
        ratio @ 1.. => ratio as u32,
        ratio => return Err(refusal("SurvivorRatio", ratio, "at least 1")),
    };
    options.tenuring_threshold = match u8::try_from(flags.max_tenuring_threshold) {
        Ok(threshold) if threshold <= MAX_AGE + 1 => threshold,
        _ => {
            let range = format!("from 0 to {}", MAX_AGE + 1);
            return Err(refusal("MaxTenuringThreshold", flags.max_tenuring_threshold, &range));
        }
    };
    let wanted = [flags.max_new_size, flags.new_size].into_iter().find(|&size| size != 0);
    options.nursery_size = wanted.map(|size| size.clamp(SMALLEST_NURSERY, options.heap_size));
    let size = u64::from(options.memory_map().nursery_size);
    if flags.print_warnings && wanted.is_some_and(|wanted| wanted.abs_diff(size) >= 1 << 10) {
        let warning = format!(
            "Siphon warning: the nursery has {}k, which is the nearest size that fits this heap",
            size >> 10
        );
        os.print_line(Descriptor::STDERR, &warning);
    }
    [flags.new_size, flags.max_new_size] = [size; 2];
    Ok(())
}

/// Zero stands for the default.
pub(super) fn check_stack_size(option: &str, size: u64) -> Result<(), Error> {
    if (1..SMALLEST_STACK).contains(&size) {
        let least = SMALLEST_STACK >> 10;
        return Err(Error::new(format!("Too small thread stack size: {option}. Specify at least {least}k")));
    }
    Ok(())
}

/// The heap always starts small and grows, so an initial size only raises the default of the maximum.
fn heap_size(command: &CommandLine, os: &dyn OperatingSystem) -> Result<u64, Error> {
    let flags = &command.flags;
    let initial = flags.initial_heap_size.max(flags.min_heap_size);
    let size = match command.is_given("MaxHeapSize") {
        true => flags.max_heap_size,
        false => default_heap_size(command, os)?.max(initial),
    };
    if size < SMALLEST_HEAP {
        let least = SMALLEST_HEAP >> 10;
        return Err(Error::new(format!(
            "Too small maximum heap size: {size} bytes. Specify at least {least}k"
        )));
    }
    if initial > size {
        return Err(Error::new(
            "Error occurred during initialization of VM\n\
             Initial heap size set to a larger value than the maximum heap size",
        ));
    }
    Ok(size)
}

/// It depends on the machine only if a flag asks for that.
fn default_heap_size(command: &CommandLine, os: &dyn OperatingSystem) -> Result<u64, Error> {
    let flags = &command.flags;
    let mut size = command.options.heap_size;
    if ["MaxRAM", "MaxRAMPercentage", "MinRAMPercentage"].iter().any(|name| command.is_given(name)) {
        let memory = memory(command, os)?;
        let share = |percentage: f64| (memory as f64 * percentage / 100.0) as u64;
        size = match share(flags.min_ram_percentage) {
            small @ ..SMALL_HEAP => small,
            _ => share(flags.max_ram_percentage).max(SMALL_HEAP),
        };
    }
    Ok(if flags.ergo_heap_size_limit == 0 { size } else { size.min(flags.ergo_heap_size_limit) })
}

fn memory(command: &CommandLine, os: &dyn OperatingSystem) -> Result<u64, Error> {
    if command.flags.max_ram != 0 {
        return Ok(command.flags.max_ram);
    }
    let unknown =
        || Error::new("Error: this system does not say how much memory it has. Give -Xmx or -XX:MaxRAM.");
    let memory = machine::memory(os).ok_or_else(unknown)?;
    let limit = machine::memory_of_container(os).filter(|_| command.flags.use_container_support);
    Ok(limit.map_or(memory, |limit| limit.min(memory)))
}
