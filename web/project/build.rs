//! Lists the folders of `web/examples`, so that adding an example is adding a folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../examples");
    let mut list = String::new();
    for folder in entries(Path::new("../examples"))?.iter().filter(|entry| entry.is_dir()) {
        let files = entries(folder)?;
        let sources = files
            .iter()
            .filter(|file| file.extension().is_some_and(|extension| extension == "java" || extension == "j"));
        let sources: String = sources.map(|file| format!("({:?}, {}),", name(file), text_of(file))).collect();
        let description = text_of(&folder.join("example.json"));
        list += &format!("({:?}, {description}, &[{sources}]),\n", name(folder));
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("examples.rs"), format!("&[{list}]"))
}

/// With no absolute path, since one target folder may serve copies of the source in several places.
fn text_of(file: &Path) -> String {
    format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?}))"#)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries)
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
