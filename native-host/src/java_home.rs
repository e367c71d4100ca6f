//! Finds a JDK whose class library Siphon can run: version 25, built for Linux.
//!
//! Only the JDK's data files are ever read, so its processor does not matter, and the Linux one is
//! needed on every host.

use std::path::{Path, PathBuf};
use std::{env, fs};

use siphon_jdk::release::{self, Release};

use crate::cache;

/// Folders in which installers put JDKs.
const SYSTEM_FOLDERS: &[&str] =
    &["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java", "/Library/Java/JavaVirtualMachines"];
/// The same, within the user's home.
const USER_FOLDERS: &[&str] = &[".sdkman/candidates/java", ".jdks", ".gradle/jdks", ".asdf/installs/java"];

/// The folder given with `--java-home`, or else the first that fits of our own, `JAVA_HOME` and the usual places.
pub fn find(given: Option<&str>) -> Result<String, String> {
    let candidates: Box<dyn Iterator<Item = PathBuf>> = match given {
        Some(home) => Box::new([home.into()].into_iter()),
        None => {
            let named = env::var_os("JAVA_HOME").map(PathBuf::from);
            Box::new(bundled().into_iter().chain(named).chain(installed()))
        }
    };
    let mut passed_over = Vec::new();
    for home in candidates {
        match examine(&home) {
            Ok(real_home) => return Ok(real_home),
            Err(reason) => passed_over.push(format!("  {}: {reason}\n", home.display())),
        }
    }
    let found = if passed_over.is_empty() { "" } else { " Passed over:" };
    let version = release::FEATURE_VERSION;
    Err(format!(
        "Error: Siphon needs the class library of a JDK {version} for Linux, and found none.{found}\n{}\
         Unpack the Linux archive from https://adoptium.net/temurin/releases/?version={version} (on macOS too),\n\
         and name its folder with JAVA_HOME or --java-home.",
        passed_over.concat()
    ))
}

/// The archive of `./x dist` has `class-library` beside `bin`. The command may be reached through a link.
pub fn bundled() -> Option<PathBuf> {
    let command = env::current_exe().ok()?.canonicalize().ok()?;
    Some(command.parent()?.parent()?.join("class-library")).filter(|home| home.is_dir())
}

/// Where `./x` puts a JDK that it has had to fetch.
fn fetched() -> Option<PathBuf> {
    Some(cache::location()?.join("jdk/lib/jvm"))
}

fn installed() -> impl Iterator<Item = PathBuf> {
    let user_folders =
        env::home_dir().into_iter().flat_map(|home| USER_FOLDERS.iter().map(move |f| home.join(f)));
    let in_folders = SYSTEM_FOLDERS.iter().map(PathBuf::from).chain(user_folders).flat_map(|folder| {
        let mut homes: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|e| e.path()).collect();
        homes.sort();
        homes.into_iter().flat_map(|home| [home.join("Contents/Home"), home])
    });
    let on_path = std::iter::once_with(|| {
        let java =
            env::split_paths(&env::var_os("PATH")?).find_map(|bin| bin.join("java").canonicalize().ok())?;
        Some(java.parent()?.parent()?.to_owned())
    });
    in_folders.chain(fetched()).chain(on_path.flatten()).filter(|home| home.join("release").is_file())
}

/// The folder's real path if it fits, or the reason why not.
fn examine(home: &Path) -> Result<String, String> {
    if fetched().is_some_and(|fetched| fetched == home) {
        // A cache may be in a folder that others can write to, and a class library is code too.
        cache::check_installed(&home.join("lib")).map_err(|flaw| flaw.to_string())?;
    }
    let home = home.canonicalize().map_err(|error| error.to_string())?;
    let text = fs::read_to_string(home.join("release")).map_err(|_| "not a JDK: it has no `release` file")?;
    Release::new(text).check()?;
    if !home.join("lib/modules").is_file() {
        return Err("it has no `lib/modules`".into());
    }
    home.into_os_string().into_string().map_err(|_| "its path is not UTF-8".into())
}
