//! How large the machine is, for the few flags that ask. Linux tells it in files.

use crate::os::OperatingSystem;

fn read(os: &dyn OperatingSystem, path: &str) -> Option<String> {
    String::from_utf8(os.read_file(path.as_bytes()).ok()?).ok()
}

/// What follows the label in a file of `/proc`.
fn entry(os: &dyn OperatingSystem, path: &str, label: &str) -> Option<String> {
    Some(read(os, path)?.lines().find_map(|line| line.strip_prefix(label))?.trim().to_owned())
}

/// In bytes.
pub(super) fn memory(os: &dyn OperatingSystem) -> Option<u64> {
    let kibibytes: u64 = entry(os, "/proc/meminfo", "MemTotal:")?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes << 10)
}

/// The least limit of this process's control group and of those above it, in either version of them.
pub(super) fn memory_of_container(os: &dyn OperatingSystem) -> Option<u64> {
    let mut limits = Vec::new();
    for line in read(os, "/proc/self/cgroup")?.lines() {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => continue,
        };
        for end in group.match_indices('/').map(|(end, _)| end).chain([group.len()]) {
            let text = read(os, &format!("{root}{}/{file}", &group[..end]));
            limits.extend(text.and_then(|text| text.trim().parse::<u64>().ok()));
        }
    }
    limits.into_iter().min()
}

/// Those that this process may run on, whatever share of their time a container gives it.
pub(super) fn processors(os: &dyn OperatingSystem) -> Option<u32> {
    let mask = entry(os, "/proc/self/status", "Cpus_allowed:")?;
    Some(mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum())
}
