//! What an agent says of itself, in the manifest of its jar.

use super::jar::Jar;
use crate::os::OperatingSystem;

/// An agent that has not started yet.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    /// `None` if its class is on the class path anyway.
    pub jar: Option<String>,
    pub class: String,
    /// What its `premain` gets.
    pub options: Option<String>,
    pub can_redefine: bool,
    pub can_retransform: bool,
    pub can_set_prefix: bool,
    /// The jars and folders that it wants on the boot class path.
    pub boot_path: Vec<String>,
}

impl Description {
    /// For what follows `-javaagent:`.
    pub fn of_option(os: &dyn OperatingSystem, text: &str) -> Result<Description, String> {
        let (jar, options) = split_options(text);
        Ok(Description { options, ..Description::read(os, jar, "Premain-Class")? })
    }

    /// For what follows `-XX:Agent=`. With no manifest to ask, it may do everything.
    pub fn of_flag(text: &str) -> Description {
        let (class, options) = split_options(text);
        Description {
            jar: None,
            class: class.to_owned(),
            options,
            can_redefine: true,
            can_retransform: true,
            can_set_prefix: true,
            boot_path: Vec::new(),
        }
    }

    /// `attribute` is the one that names the class.
    pub(super) fn read(os: &dyn OperatingSystem, path: &str, attribute: &str) -> Result<Description, String> {
        let unreadable =
            |reason: &str| format!("Error opening zip file or JAR manifest missing : {path} ({reason})");
        let jar = Jar::open(os, path).map_err(|reason| unreadable(&reason))?;
        let manifest = jar.read("META-INF/MANIFEST.MF").ok_or_else(|| unreadable("it has no manifest"))?;
        let attributes = main_attributes(&manifest).map_err(|reason| unreadable(&reason))?;
        let value = |name: &str| {
            let found = attributes.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
        };
        let is_true = |name| value(name).is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let class = value(attribute)
            .ok_or_else(|| format!("Failed to find {attribute} manifest attribute in {path}"))?;
        let real_path = os.real_path(path.as_bytes()).unwrap_or_default();
        let real_path = String::from_utf8_lossy(&real_path);
        let folder = real_path.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let boot_path = value("Boot-Class-Path").unwrap_or_default().split_whitespace();
        Ok(Description {
            jar: Some(path.to_owned()),
            class: class.to_owned(),
            options: None,
            can_redefine: is_true("Can-Redefine-Classes"),
            can_retransform: is_true("Can-Retransform-Classes"),
            can_set_prefix: is_true("Can-Set-Native-Method-Prefix"),
            boot_path: boot_path.map(|uri| resolve(folder, uri)).collect(),
        })
    }
}

fn split_options(text: &str) -> (&str, Option<String>) {
    text.split_once('=').map_or((text, None), |(name, options)| (name, Some(options.to_owned())))
}

/// Those before the first empty line. A line that starts with a space continues the one above, even within a character.
fn main_attributes(manifest: &[u8]) -> Result<Vec<(String, String)>, String> {
    let lines = manifest.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let mut joined: Vec<Vec<u8>> = Vec::new();
    for line in lines.take_while(|line| !line.is_empty()) {
        match (line.strip_prefix(b" "), joined.last_mut()) {
            (Some(rest), Some(above)) => above.extend(rest),
            _ => joined.push(line.to_vec()),
        }
    }
    let attribute = |line: &Vec<u8>| {
        let line = String::from_utf8_lossy(line);
        let (name, value) =
            line.split_once(": ").ok_or_else(|| format!("its manifest has the malformed line \"{line}\""))?;
        Ok((name.to_owned(), value.trim().to_owned()))
    };
    joined.iter().map(attribute).collect()
}

/// The file that the path of a URI names, where `%20` is a space.
fn resolve(folder: &str, uri: &str) -> String {
    let mut pieces = uri.split('?').next().unwrap_or(uri).split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escaped = piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(b'%'));
        bytes.extend(&piece.as_bytes()[if escaped.is_some() { 2 } else { 0 }..]);
    }
    let path = String::from_utf8_lossy(&bytes);
    if path.starts_with('/') { path.into_owned() } else { format!("{folder}/{path}") }
}
