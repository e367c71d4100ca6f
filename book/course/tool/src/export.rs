//! `export`: a copy of Siphon for students, with the chosen exercises and without their solutions.
//!
//! Invariant: exporting again loses nothing of the student's. `work/` is never written over, and a file elsewhere that
//! differs from what was exported is first moved to `work/.kept/`.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use siphon_syllabus::{Track, files};
use walkdir::WalkDir;

use crate::course::{Course, digest};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// At the top of an exported copy.
const RECORD: &str = ".siphon-export.json";
const FORMAT: u32 = 1;

/// A list, so that nothing else that the lecturer keeps here gets out.
const PARTS: [&str; 13] = [
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "README.md",
    "book",
    "native-host",
    "rustfmt.toml",
    "tests",
    "tiers",
    "vm",
    "web",
    "x",
];

#[derive(clap::Args)]
pub struct Options {
    /// A new or empty folder, or an earlier export
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The exercises to hand out [default: all]
    names: Vec<String>,
    /// The exercises whose solutions to hand out as well
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    solutions: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// The digest of each file as it was exported.
    files: BTreeMap<PathBuf, String>,
}

pub fn run(course: &Course, options: &Options) -> Result<()> {
    course.target()?;
    let folder = &path::absolute(&options.folder)?;
    let contents = contents(course, options)?;
    let earlier = earlier_record(course, folder)?;
    let kept = files::unused(&folder.join("work/.kept"), "export");
    for path in earlier.keys().chain(contents.keys()) {
        let Ok(present) = fs::read(folder.join(path)) else { continue };
        let present = digest(present);
        let new = contents.get(path).map(digest);
        // A file that the lecturer has not changed stays as the student has it.
        if new.as_ref() == Some(&present) || new.as_ref() == earlier.get(path) {
            continue;
        }
        if earlier.get(path) != Some(&present) {
            files::write(&kept.join(path), files::read(&folder.join(path))?)?;
            println!("{} had been changed. That version is kept in {}", path.display(), kept.display());
        }
        fs::remove_file(folder.join(path))?;
    }
    for (path, bytes) in contents.iter().filter(|(path, _)| !folder.join(path).exists()) {
        files::write(&folder.join(path), bytes)?;
        if fs::metadata(course.root.join(path)).is_ok_and(|source| source.permissions().mode() & 0o100 != 0) {
            fs::set_permissions(folder.join(path), fs::Permissions::from_mode(0o755))?;
        }
    }
    let digests = contents.iter().map(|(path, bytes)| (path.clone(), digest(bytes)));
    files::write(
        &folder.join(RECORD),
        serde_json::to_string_pretty(&Record { format: FORMAT, files: digests.collect() })?,
    )?;
    println!("Exported {} of the exercises to {}", course.chosen(&options.names)?.len(), folder.display());
    Ok(())
}

fn earlier_record(course: &Course, folder: &Path) -> Result<BTreeMap<PathBuf, String>> {
    let is_inside = PARTS.iter().any(|part| folder.starts_with(course.root.join(part)));
    let is_same = folder.canonicalize().ok() == Some(course.root.canonicalize()?);
    ensure!(!is_inside && !is_same, "{} is part of what would be exported", folder.display());
    if !folder.join(RECORD).exists() {
        let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
        ensure!(
            entries.all(|entry| entry.file_name() == ".git"),
            "{} is neither empty nor an earlier export",
            folder.display()
        );
        return Ok(BTreeMap::new());
    }
    let record: Record = serde_json::from_str(&files::read_text(&folder.join(RECORD))?)
        .with_context(|| format!("{RECORD} is damaged"))?;
    ensure!(record.format <= FORMAT, "{} was exported by a later release", folder.display());
    let is_plain = |path: &PathBuf| path.components().all(|part| matches!(part, path::Component::Normal(_)));
    ensure!(
        record.files.keys().all(|path| is_plain(path) && !path.starts_with("work")),
        "{RECORD} is damaged"
    );
    Ok(record.files)
}

fn contents(course: &Course, options: &Options) -> Result<Files> {
    let chosen = course.chosen(&options.names)?;
    let is_wanted = |path: &Path| {
        let Ok(inner) = path.strip_prefix("book/exercises") else { return true };
        match inner.iter().collect::<Vec<_>>()[..] {
            // The book quotes every statement.
            [_] => true,
            [_, file] if file == "README.md" => true,
            [name, part, ..] => part != "solution" && chosen.iter().any(|exercise| *name == *exercise.name),
            [] => false,
        }
    };
    let mut contents = Files::new();
    for part in PARTS {
        let is_source = |entry: &walkdir::DirEntry| {
            !["target", "node_modules", ".git"].contains(&files::name_of(entry.path()).as_str())
        };
        for entry in WalkDir::new(course.root.join(part)).into_iter().filter_entry(is_source) {
            let entry = entry?;
            let path = entry.path().strip_prefix(&course.root)?;
            // mdBook's own output would have whatever the lecturer's copy of the book has.
            if entry.path().is_file() && is_wanted(path) && !path.starts_with("book/book") {
                contents.insert(path.to_owned(), files::read(entry.path())?);
            }
        }
    }
    for name in &options.solutions {
        let folder = Path::new("book/exercises").join(&course.exercise(name)?.name).join("solution");
        for track in Track::BOTH {
            contents.extend(
                course
                    .solution(name, track)?
                    .into_iter()
                    .map(|(path, text)| (folder.join(path), text.into())),
            );
        }
    }
    // A student commits `work/`.
    let ignored = files::read_text(&course.root.join(".gitignore"))?.replace("/work\n", "");
    let added = [
        (".gitignore", ignored.as_str()),
        // Git for Windows would otherwise give the scripts line ends with which they do not run in the container.
        (".gitattributes", "* text=auto eol=lf\n"),
        (".cargo/config.toml", include_str!("../student-cargo.toml")),
        (".devcontainer/devcontainer.json", include_str!("../devcontainer/devcontainer.json")),
        (".devcontainer/Dockerfile", include_str!("../devcontainer/Dockerfile")),
    ];
    contents.extend(added.map(|(path, text)| (path.into(), text.into())));
    let readme = contents.entry("README.md".into()).or_default();
    readme.splice(..0, *b"> To start the course, run `./x course`, and read [With your own editor](book/src/own-editor.md).\n\n");
    Ok(contents)
}
