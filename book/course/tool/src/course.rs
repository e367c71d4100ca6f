//! Where the tool finds the exercises and the VM: in Siphon's source, or in the archive of `./x dist`.

use std::fs::{self, File};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, path};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use siphon_syllabus::folder::Syllabus;
use tempfile::TempDir;

use crate::builder;

/// Its value is the top of the source. `./x` sets it.
const ROOT: &str = "SIPHON_ROOT";
/// Its value is the top of the archive, if the tool cannot tell that from its own path.
pub const ARCHIVE: &str = "SIPHON_ARCHIVE";
pub const EXAMINER_IN_ARCHIVE: &str = "lib/siphon-examiner";
pub const API_IN_ARCHIVE: &str = "lib/siphon-api.jar";

pub struct Course {
    /// The top of the repository, of an exported copy, or of the archive.
    pub root: PathBuf,
    /// Cargo's. The archive has none.
    target: Option<PathBuf>,
    /// Where the student's code and progress are.
    pub work: PathBuf,
    pub syllabus: Syllabus,
    scratch: PathBuf,
    examiner: OnceLock<PathBuf>,
}

/// As the user has typed it.
pub fn command_name() -> &'static str {
    if env::var_os(ROOT).is_some() { "./x course" } else { "siphon-course" }
}

pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))[..16].to_owned()
}

impl Course {
    pub fn open(more_exercises: &[PathBuf]) -> Result<Course> {
        let folder = |variable| env::var_os(variable).map(path::absolute).transpose();
        let mut syllabus = Syllabus::default();
        let (root, target, work, scratch) = match folder(ROOT)? {
            Some(root) => {
                syllabus.add_exercises(&root.join("book/exercises"))?;
                let target = folder("CARGO_TARGET_DIR")?.unwrap_or(root.join("target"));
                (root.clone(), Some(target.clone()), root.join("work"), target.join("course"))
            }
            None => {
                let beside = env::current_exe()?.canonicalize()?.ancestors().nth(2).map(Path::to_owned);
                let root = folder(ARCHIVE)?.or(beside).filter(|root| root.join(EXAMINER_IN_ARCHIVE).exists());
                let root = root.context("run this as ./x course, or from the bin/ of Siphon's archive")?;
                syllabus.add_exercises(&root.join("exercises"))?;
                let cache = folder("XDG_CACHE_HOME")?.or_else(|| Some(env::home_dir()?.join(".cache")));
                let scratch = cache.context("set HOME or XDG_CACHE_HOME")?.join("siphon/course");
                (root, None, path::absolute("work")?, scratch)
            }
        };
        more_exercises.iter().try_for_each(|folder| syllabus.add_exercises(folder))?;
        let work = folder("SIPHON_WORK")?.unwrap_or(work);
        Ok(Course { root, target, work, syllabus, scratch, examiner: OnceLock::new() })
    }

    pub fn has_source(&self) -> bool {
        self.target.is_some()
    }

    pub fn target(&self) -> Result<&Path> {
        self.target.as_deref().context("Rust needs Siphon's source and ./x course; this copy takes only Java")
    }

    /// The VM for javac, and for work in Java. In the source, the first call builds it.
    pub fn examiner(&self) -> Result<&Path> {
        if self.examiner.get().is_none() {
            let path = match self.has_source() {
                true => builder::build_examiner(self)?,
                false => self.root.join(EXAMINER_IN_ARCHIVE),
            };
            self.examiner.get_or_init(|| path);
        }
        Ok(self.examiner.get().expect("it has been set"))
    }

    /// The classes of `siphon.jit` and `siphon.exam`, for javac.
    pub fn api(&self) -> PathBuf {
        self.root.join(if self.has_source() { "vm/jdk/java/classes" } else { API_IN_ARCHIVE })
    }

    pub fn site(&self) -> Result<PathBuf> {
        let site = self.target.as_ref().unwrap_or(&self.root).join("site");
        ensure!(
            site.join("book/index.html").exists(),
            "there is no site in {}: ./x build makes it",
            site.display()
        );
        Ok(site)
    }

    /// Where the tool keeps what it makes.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.join(name)
    }

    /// It is this run's alone, and goes when it is dropped.
    pub fn temporary_folder(&self) -> Result<TempDir> {
        let all = self.scratch("temporary");
        let made = fs::create_dir_all(&all).and_then(|()| TempDir::new_in(&all));
        made.with_context(|| format!("cannot make a folder in {}", all.display()))
    }

    /// Keeps all others from building Rust, until it is dropped.
    pub fn lock(&self) -> Result<File> {
        fs::create_dir_all(&self.scratch)?;
        let file = File::create(self.scratch("lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// As the user would type it.
    pub fn shorten<'a>(&self, path: &'a Path) -> path::Display<'a> {
        let here = if self.has_source() { self.root.clone() } else { env::current_dir().unwrap_or_default() };
        path.strip_prefix(here).unwrap_or(path).display()
    }
}

impl Deref for Course {
    type Target = Syllabus;

    fn deref(&self) -> &Syllabus {
        &self.syllabus
    }
}
