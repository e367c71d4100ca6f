//! The system's time zone: its name in the time-zone database, and the C library's idea of the local time.
#![allow(unsafe_code)]

use std::path::Path;
use std::{fs, mem, ptr};

const DATABASE: &str = "/usr/share/zoneinfo";
/// Java knows no zone by these names.
const NOT_ZONES: [&str; 4] = ["ROC", "localtime", "posixrules", "right"];

/// `/etc/localtime` links into the database, or is a copy of a file there.
pub fn name() -> Option<String> {
    name_of(Path::new("/etc/localtime"), Path::new(DATABASE))
}

fn name_of(file: &Path, database: &Path) -> Option<String> {
    let linked = || Some(fs::read_link(file).ok()?.to_str()?.split_once("zoneinfo/")?.1.to_owned());
    linked().or_else(|| {
        let rules = fs::read(file).ok()?;
        let popular = ["UTC", "GMT"].into_iter().find(|name| holds(&database.join(name), &rules));
        popular.map(str::to_owned).or_else(|| search(database, &rules))
    })
}

/// The path below the folder of a file with these rules. Any of a zone's names will do.
fn search(folder: &Path, rules: &[u8]) -> Option<String> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        if name.starts_with('.') || NOT_ZONES.contains(&&*name) {
            None
        } else if entry.file_type().ok()?.is_dir() {
            search(&entry.path(), rules).map(|rest| format!("{name}/{rest}"))
        } else {
            holds(&entry.path(), rules).then_some(name)
        }
    })
}

fn holds(file: &Path, rules: &[u8]) -> bool {
    fs::metadata(file).is_ok_and(|metadata| metadata.len() == rules.len() as u64)
        && fs::read(file).is_ok_and(|bytes| bytes == rules)
}

/// How many seconds the local time is now ahead of UTC. The C library understands every form of `TZ`.
pub fn offset() -> Option<i32> {
    // SAFETY: all zeros are a valid `tm`, `time` takes null, and both pointers are to locals.
    let local = unsafe {
        let mut local: libc::tm = mem::zeroed();
        let now = libc::time(ptr::null_mut());
        libc::localtime_r(&now, &mut local).as_ref().copied()
    };
    local?.tm_gmtoff.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_or_a_copy_has_the_name_of_its_original() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::create_dir_all(path("zoneinfo/Asia")).unwrap();
        for (name, rules) in [("Asia/Seoul", "kst"), ("Asia/Tokyo", "jst"), ("posixrules", "est")] {
            fs::write(path("zoneinfo").join(name), rules).unwrap();
        }
        std::os::unix::fs::symlink("zoneinfo/Asia/Seoul", path("link")).unwrap();
        fs::write(path("copy"), "jst").unwrap();
        fs::write(path("stranger"), "est").unwrap();
        let name = |file: &str| name_of(&path(file), &path("zoneinfo"));
        assert_eq!(name("link").as_deref(), Some("Asia/Seoul"));
        assert_eq!(name("copy").as_deref(), Some("Asia/Tokyo"));
        assert_eq!(name("stranger"), None);
    }
}
