//! What files from the user's disk stand for: more files for the open program, or a program of their own.

use siphon_classfile::ClassFile;

use crate::file::{MAX_TEXT, base_name};
use crate::files::check_size;
use crate::zip::Zip;
use crate::{File, Kind, MAX_FILES, Project, archive};

const MAX_BINARY: u64 = 50_000_000;

pub struct DiskFile {
    /// With the folders that were chosen or dropped along with it.
    pub path: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, PartialEq)]
pub enum Import {
    /// One that was downloaded from the playground, zipped or not.
    Program { title: String, project: Box<Project> },
    /// The one that is most worth showing comes first.
    Files(Vec<File>),
}

/// Says what can be known from the files' paths and sizes, before any is read.
pub fn check_import<'a>(files: impl IntoIterator<Item = (&'a str, u64)>) -> Result<(), String> {
    let mut count = 0;
    let mut total: u64 = 0;
    for (_, size) in files.into_iter().filter(|(path, _)| !archive::is_own_file(path)) {
        count += 1;
        total = total.saturating_add(size);
    }
    if count > MAX_FILES {
        return Err(format!("Nothing was added, since a program can have at most {MAX_FILES} files."));
    }
    check_size(total.try_into().unwrap_or(usize::MAX))
        .map_err(|reason| format!("Nothing was added. {reason}"))
}

impl Import {
    /// `refusals` is told of each file that is left out.
    pub fn of(mut files: Vec<DiskFile>, refusals: &mut Vec<String>) -> Result<Import, String> {
        if let [only] = &files[..]
            && let Some(unpacked) = unpack_code(only)?
        {
            files = unpacked;
        }
        if let Some((title, project)) = archive::open(&files, refusals)? {
            return Ok(Import::Program { title, project: project.into() });
        }
        let mut imported = Vec::new();
        for DiskFile { path, bytes } in files {
            match File::import(&path, &bytes) {
                Ok(file) => imported.push(file),
                Err(refusal) => refusals.push(refusal),
            }
        }
        imported.sort_by_cached_key(|file| (file.kind(), !file.has_main()));
        if let Some(folder) = working_directory(&imported) {
            for file in imported.iter_mut().filter(|file| file.kind() != Kind::Class) {
                file.name.drain(..folder.len());
            }
        }
        Ok(Import::Files(imported))
    }
}

/// A folder that holds a program together with its data is where that program is run, unless it is a package.
/// Gives it with its slash.
fn working_directory(files: &[File]) -> Option<String> {
    let start = files.iter().find(|file| file.kind() == Kind::Source && file.has_main())?;
    let (name, _) = start.name.split_once('/')?;
    let folder = format!("{name}/");
    let holds_all = files.iter().all(|file| file.kind() == Kind::Class || file.name.starts_with(&folder));
    let has_data = files.iter().any(|file| file.kind() == Kind::Data);
    let is_package = [';', '.']
        .iter()
        .any(|end| start.text().is_some_and(|text| text.contains(&format!("package {name}{end}"))));
    (holds_all && has_data && !is_package).then_some(folder)
}

/// A zip with Java in it stands for its files. Any other is data.
fn unpack_code(DiskFile { path, bytes }: &DiskFile) -> Result<Option<Vec<DiskFile>>, String> {
    if !is_zip(path) {
        return Ok(None);
    }
    let damaged = || format!("{path} is damaged, or is not a zip.");
    let zip = Zip::open(bytes).ok_or_else(damaged)?;
    let mut entries = zip.entries().ok_or_else(damaged)?;
    let is_own = entries.iter().any(|entry| archive::is_own_file(&entry.name));
    entries.retain(|entry| !is_litter(&entry.name) && (is_own || !is_in_hidden_folder(&entry.name)));
    if !is_own && entries.iter().all(|entry| Kind::of(&entry.name) == Kind::Data) {
        return Ok(None);
    }
    check_import(entries.iter().map(|entry| (entry.name.as_str(), entry.size())))?;
    let files = entries.iter().map(|entry| {
        let bytes = (entry.size() <= MAX_BINARY).then(|| entry.read()).flatten();
        let bytes = bytes.ok_or_else(|| {
            format!("{:.60} in {path} cannot be unpacked: it is damaged, encrypted or too large.", entry.name)
        })?;
        Ok(DiskFile { path: entry.name.clone(), bytes })
    });
    files.collect::<Result<_, String>>().map(Some)
}

/// It may hold a whole program, so the limit for one file does not apply before it is unpacked.
pub fn is_zip(path: &str) -> bool {
    path.to_lowercase().ends_with(".zip")
}

/// What macOS leaves in folders and zips.
fn is_litter(path: &str) -> bool {
    path.starts_with("__MACOSX/") || base_name(path) == ".DS_Store"
}

/// Such as `.git` and `.idea`.
fn is_in_hidden_folder(path: &str) -> bool {
    path.split('/').rev().skip(1).any(|folder| folder.starts_with('.') && folder != "..")
}

impl File {
    pub fn check_size(name: &str, size: u64) -> Result<(), String> {
        let limit = if Kind::of(name) == Kind::Source { MAX_TEXT as u64 } else { MAX_BINARY };
        if size > limit { Err(format!("{name} is larger than {} MB.", limit / 1_000_000)) } else { Ok(()) }
    }

    /// A class file is named after its class, since that is where the class path must have it.
    pub fn import(name: &str, bytes: &[u8]) -> Result<File, String> {
        File::check_size(name, bytes.len() as u64)?;
        match Kind::of(name) {
            Kind::Class => {
                let class = ClassFile::parse(bytes.into());
                let class = class.map_err(|error| format!("{name} cannot be loaded: {error}"))?;
                File::from_bytes(&format!("{}.class", class.name()), bytes)
            }
            Kind::Jar if Zip::open(bytes).is_none() => Err(format!("{name} is damaged, or is not a jar.")),
            _ => File::from_bytes(name, bytes),
        }
    }
}
