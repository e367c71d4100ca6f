//! One file of a program. The end of its name says what it is for.
//!
//! Invariant: a source is text with `\n` for line ends. A data file keeps its exact bytes until it is edited.

use std::rc::Rc;

use siphon_classfile::ClassFile;

use crate::{archive, assembly, zip};

const MAX_NAME: usize = 300;
/// The most bytes that the editor is given of a file from elsewhere.
pub(crate) const MAX_TEXT: usize = 1_000_000;
const MAX_MANIFEST: usize = 1_000_000;
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Relative, as in `Main.java` or `p/A.class`.
    pub name: String,
    pub contents: Contents,
}

#[derive(Clone, Debug)]
pub enum Contents {
    /// What the editor can change.
    Text(String),
    Binary(Rc<[u8]>),
}

/// A project is compared after every key, and a jar may have many megabytes.
impl PartialEq for Contents {
    fn eq(&self, other: &Contents) -> bool {
        match (self, other) {
            (Contents::Text(one), Contents::Text(other)) => one == other,
            (Contents::Binary(one), Contents::Binary(other)) => Rc::ptr_eq(one, other) || one == other,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Java, or assembly text.
    Source,
    Class,
    Jar,
    /// It is in the program's working directory.
    Data,
}

impl Kind {
    pub fn of(name: &str) -> Kind {
        match name.rsplit_once('.') {
            Some((_, "java" | "j")) => Kind::Source,
            Some((_, "class")) => Kind::Class,
            Some((_, "jar")) => Kind::Jar,
            _ => Kind::Data,
        }
    }
}

impl File {
    pub fn source(name: &str, text: &str) -> File {
        File { name: name.to_owned(), contents: Contents::Text(text.to_owned()) }
    }

    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<File, String> {
        let text = || str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = match Kind::of(name) {
            Kind::Source => {
                let text =
                    text().ok_or_else(|| format!("{name} is not in UTF-8. Save it in that encoding."))?;
                Some(as_edited(text))
            }
            Kind::Data if bytes.len() <= MAX_TEXT => text().map(str::to_owned),
            _ => None,
        };
        let contents = text.map_or_else(|| Contents::Binary(bytes.into()), Contents::Text);
        Ok(File { name: name.to_owned(), contents })
    }

    pub fn kind(&self) -> Kind {
        Kind::of(&self.name)
    }

    pub fn is_java(&self) -> bool {
        self.name.ends_with(".java")
    }

    /// Without its folders, as a class file's `SourceFile` attribute has it.
    pub fn base_name(&self) -> &str {
        base_name(&self.name)
    }

    pub fn bytes(&self) -> &[u8] {
        match &self.contents {
            Contents::Text(text) => text.as_bytes(),
            Contents::Binary(bytes) => bytes,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.contents {
            Contents::Text(text) => Some(text),
            Contents::Binary(_) => None,
        }
    }

    /// An editor knows one kind of line end, and no byte order mark.
    pub fn text_to_edit(&self) -> Option<String> {
        self.text().map(as_edited)
    }

    /// Takes what the editor has made of [`File::text_to_edit`]. A file from Windows stays one.
    pub fn edit(&mut self, edited: &str) {
        let Some(old) = self.text().filter(|old| as_edited(old) != edited) else { return };
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        self.contents = Contents::Text(mark.to_owned() + &edited.replace('\n', line_end));
    }

    /// The `Main-Class` of a jar's manifest.
    pub fn declared_main_class(&self) -> Option<String> {
        if self.kind() != Kind::Jar {
            return None;
        }
        let manifest = zip::read_one(self.bytes(), "META-INF/MANIFEST.MF", MAX_MANIFEST)?;
        // A line that starts with a space continues the one before.
        let manifest = String::from_utf8(manifest).ok()?.replace("\r\n", "\n").replace("\n ", "");
        let mut attributes = manifest.lines().map_while(|line| line.split_once(':'));
        Some(attributes.find(|(key, _)| key.eq_ignore_ascii_case("Main-Class"))?.1.trim().to_owned())
    }

    /// Whether a program seems to start here. Only javac could tell for certain.
    pub fn has_main(&self) -> bool {
        match self.kind() {
            Kind::Source if self.is_assembly() => self.text().is_some_and(assembly::has_main),
            Kind::Source => {
                let text = self.text().unwrap_or_default();
                text.split_whitespace().collect::<String>().contains("voidmain(")
            }
            Kind::Class => ClassFile::parse(self.bytes().into()).is_ok_and(|class| {
                class.methods.iter().any(|method| class.constant_pool.utf8(method.name) == "main")
            }),
            Kind::Jar => self.declared_main_class().is_some(),
            Kind::Data => false,
        }
    }

    pub(crate) fn check_name(&self) -> Result<(), String> {
        let name = &self.name;
        let is_plain = |part: &str| {
            !["", ".", ".."].contains(&part)
                && !part.contains(|c: char| c.is_control() || c == ':' || c == '\\')
        };
        if name.len() > MAX_NAME || !name.split('/').all(is_plain) {
            return Err(format!("“{name:.60}” is not a plain name, such as Main.java or data/scores.txt."));
        }
        match (self.kind(), &self.contents) {
            (Kind::Source, Contents::Binary(_)) => {
                Err(format!("“{name}” would be a source, but the file cannot be edited as text."))
            }
            (Kind::Class | Kind::Jar, Contents::Text(_)) => {
                Err(format!("“{name}” would be compiled code, but the file is text."))
            }
            (Kind::Data, _) if name.split('/').next() == Some(archive::FOLDER) => {
                Err(format!("The name {} is taken: a program's zip has its settings there.", archive::FOLDER))
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}

fn as_edited(text: &str) -> String {
    text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n").replace('\r', "\n")
}
