//! Which files a project may hold, and how one from the user's disk becomes such a file.

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use rawzip::{CompressionMethod, ZipArchive};
use siphon_classfile::ClassFile;

use crate::{Contents, File, Place, Project};

const MAX_FILES: usize = 200;
const MAX_NAME: usize = 300;
const MAX_SOURCE: u64 = 1_000_000;
const MAX_BINARY: u64 = 50_000_000;
const MAX_MANIFEST: usize = 1_000_000;

impl File {
    /// Says what can be known before a file is read.
    pub fn check_import(name: &str, size: u64) -> Result<(), String> {
        let limit = match name.rsplit_once('.') {
            Some((_, "java")) => MAX_SOURCE,
            Some((_, "class" | "jar")) => MAX_BINARY,
            _ => return Err(format!("{name} is not a .java, .class or .jar file.")),
        };
        if size > limit { Err(format!("{name} is larger than {} MB.", limit / 1_000_000)) } else { Ok(()) }
    }

    /// A class file is named after its class, since that is where the class path must have it.
    pub fn import(name: &str, bytes: &[u8]) -> Result<File, String> {
        File::check_import(name, bytes.len() as u64)?;
        if name.ends_with(".java") {
            let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
            let text = text.ok_or_else(|| format!("{name} is not in UTF-8. Save it in that encoding."))?;
            let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
            return Ok(File::source(name, &text));
        }
        let name = if name.ends_with(".class") {
            let class = ClassFile::parse(bytes.into());
            format!("{}.class", class.map_err(|error| format!("{name} cannot be loaded: {error}"))?.name())
        } else {
            ZipArchive::from_slice(bytes).map_err(|_| format!("{name} is damaged, or is not a jar."))?;
            name.to_owned()
        };
        Ok(File { name, contents: Contents::Binary(bytes.into()) })
    }

    pub fn is_jar(&self) -> bool {
        self.name.ends_with(".jar")
    }

    /// The `Main-Class` of a jar's manifest.
    pub fn declared_main_class(&self) -> Option<String> {
        let Contents::Binary(bytes) = &self.contents else { return None };
        // A line that starts with a space continues the one before.
        let manifest = String::from_utf8(manifest(bytes)?).ok()?.replace("\r\n", "\n").replace("\n ", "");
        let mut attributes = manifest.lines().map_while(|line| line.split_once(':'));
        Some(attributes.find(|(key, _)| key.eq_ignore_ascii_case("Main-Class"))?.1.trim().to_owned())
    }

    fn check_name(&self) -> Result<(), String> {
        let name = &self.name;
        let is_plain = |part: &str| {
            !["", ".", ".."].contains(&part)
                && !part.contains(|c: char| c.is_control() || c == ':' || c == '\\')
        };
        let endings: &[&str] = if self.text().is_some() { &[".java"] } else { &[".class", ".jar"] };
        if name.len() > MAX_NAME || !name.split('/').all(is_plain) {
            Err(format!("“{name:.60}” is not a plain name, such as Main.java or shapes/Circle.java."))
        } else if !endings.iter().any(|ending| name.ends_with(ending)) {
            Err(format!("The name “{name}” must end with {}.", endings.join(" or ")))
        } else {
            Ok(())
        }
    }
}

fn manifest(jar: &[u8]) -> Option<Vec<u8>> {
    let archive = ZipArchive::from_slice(jar).ok()?;
    let mut entries = archive.entries().map_while(Result::ok);
    let entry = entries.find(|entry| entry.file_path().as_ref() == b"META-INF/MANIFEST.MF")?;
    let data = archive.get_entry(entry.wayfinder()).ok()?.data();
    match entry.compression_method() {
        CompressionMethod::Store => Some(data.to_vec()),
        _ => decompress_to_vec_with_limit(data, MAX_MANIFEST).ok(),
    }
}

impl Project {
    pub fn add_file(&mut self, file: File) -> Result<(), String> {
        self.check_new_name(&file)?;
        if self.files.len() >= MAX_FILES {
            return Err(format!("A program can have at most {MAX_FILES} files. Put the classes in a jar."));
        }
        self.files.push(file);
        Ok(())
    }

    /// Gives the file of the same name whose place it took.
    pub fn put_file(&mut self, file: File) -> Result<Option<File>, String> {
        match self.files.iter_mut().find(|other| other.name == file.name) {
            Some(other) => Ok(Some(std::mem::replace(other, file))),
            None => self.add_file(file).map(|()| None),
        }
    }

    pub fn remove_file(&mut self, name: &str) -> Option<File> {
        self.breakpoints.retain(|place| place.file != name);
        self.conditions.retain(|place, _| place.file != name);
        self.files.extract_if(.., |file| file.name == name).next()
    }

    pub fn rename_file(&mut self, old: &str, new: &str) -> Result<(), String> {
        let Some(index) = self.files.iter().position(|file| file.name == old && old != new) else {
            return Ok(());
        };
        let file = File { name: new.to_owned(), ..self.files[index].clone() };
        self.check_new_name(&file)?;
        self.files[index] = file;
        let moved: Vec<Place> = self.breakpoints.extract_if(.., |place| place.file == old).collect();
        for place in moved {
            let new_place = Place { file: new.to_owned(), line: place.line };
            if let Some(condition) = self.conditions.remove(&place) {
                self.conditions.insert(new_place.clone(), condition);
            }
            self.breakpoints.insert(new_place);
        }
        Ok(())
    }

    /// The one that was typed, or else that of the first jar that has one, if there are only jars.
    /// Otherwise the engine finds it.
    pub fn class_to_run(&self) -> Option<String> {
        match self.main_class.trim() {
            "" if self.files.iter().all(File::is_jar) => {
                self.files.iter().find_map(File::declared_main_class)
            }
            "" => None,
            name => Some(name.to_owned()),
        }
    }

    fn check_new_name(&self, file: &File) -> Result<(), String> {
        if self.files.iter().any(|other| other.name == file.name) {
            return Err(format!("There is already a file called {}.", file.name));
        }
        file.check_name()
    }
}
