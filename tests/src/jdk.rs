//! The real JDK 25: the oracle, and the class library that Siphon runs in the tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::{Context, Result};

pub struct Jdk {
    pub home: PathBuf,
    /// The text of its `release` file, which identifies the build.
    pub(crate) release: String,
}

impl Jdk {
    /// The JDK at `JAVA_HOME` if it has version 25, or else one from the usual places.
    pub fn get() -> Result<&'static Self> {
        static FOUND: LazyLock<Option<Jdk>> = LazyLock::new(|| {
            let installed = ["/usr/lib/jvm", "/Library/Java/JavaVirtualMachines"]
                .into_iter()
                .flat_map(fs::read_dir)
                .flatten()
                .flatten()
                .flat_map(|entry| [entry.path(), entry.path().join("Contents/Home")]);
            env::var_os("JAVA_HOME").map(PathBuf::from).into_iter().chain(installed).find_map(Jdk::at)
        });
        FOUND.as_ref().context("found no JDK 25: set JAVA_HOME to one, or use `./x test`, which gets one")
    }

    fn at(home: PathBuf) -> Option<Self> {
        let release = fs::read_to_string(home.join("release")).ok()?;
        let runs_here = release.contains("OS_NAME=\"Linux\"") == cfg!(target_os = "linux");
        let fits = release.contains("JAVA_VERSION=\"25") && runs_here && home.join("bin/javac").is_file();
        fits.then_some(Self { home, release })
    }

    /// One of the JDK's own programs, such as `java`, `javac` or `jar`.
    pub fn tool(&self, name: &str) -> Command {
        self.command(&self.home.join("bin").join(name))
    }

    /// A command in the environment that both VMs get, whatever the user's settings are.
    pub fn command(&self, binary: &Path) -> Command {
        let locale = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
        let mut command = Command::new(binary);
        command.env("LC_ALL", locale).env("TZ", "UTC");
        // Siphon needs a Linux class library. Elsewhere the user's JAVA_HOME names one.
        if cfg!(target_os = "linux") {
            command.env("JAVA_HOME", &self.home);
        }
        for variable in ["CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"] {
            command.env_remove(variable);
        }
        command
    }
}
