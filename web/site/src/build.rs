//! Adds to the site all that is not compiled from Rust: pages, scripts, the JDK, and a manifest of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::pack::{files_below, pack};

/// Folders of `web/` whose files go into the site as they are.
const STATIC_FOLDERS: [&str; 2] = ["ui/static", "engine/js"];

/// Completes `site`, where wasm-bindgen has already put the engine and the page.
pub fn build(java_home: &Path, site: &Path) -> Result<()> {
    let release = fs::read_to_string(java_home.join("release")).unwrap_or_default();
    ensure!(
        release.contains("JAVA_VERSION=\"25") && release.contains("OS_NAME=\"Linux\""),
        "{} is not a JDK 25 for Linux, going by its `release` file",
        java_home.display()
    );
    let engine = site.join("engine/siphon_engine_bg.wasm");
    let engine = fs::metadata(&engine)
        .with_context(|| format!("{} is missing: run web/build.sh", engine.display()))?;

    copy_static_files(site)?;
    fs::write(site.join("openjdk-notices.txt"), notices(java_home, release)?)?;
    let pack = pack(java_home, &site.join("jdk"))?;
    let bundle = |name: &str| -> Result<_> {
        let path = format!("jdk/{}/{name}.bin", pack.folder);
        Ok(json!({ "size": fs::metadata(site.join(&path))?.len(), "path": format!("../{path}") }))
    };
    let manifest = json!({
        "engineSize": engine.len(),
        "chunkFolder": format!("../jdk/{}/", pack.folder),
        "jdk": pack.jdk,
        "boot": bundle("boot")?,
        "javac": bundle("javac")?,
    });
    Ok(fs::write(site.join("engine/manifest.json"), manifest.to_string())?)
}

fn copy_static_files(site: &Path) -> Result<()> {
    for folder in STATIC_FOLDERS.map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder)) {
        for file in files_below(&folder)? {
            if file.extension().is_none_or(|extension| extension != "ts") {
                fs::copy(&file, site.join(file.strip_prefix(&folder)?))?;
            }
        }
    }
    Ok(())
}

/// The JDK's legal notices in one text. Most modules have the same ones, and each is given once.
fn notices(java_home: &Path, release: String) -> Result<Vec<u8>> {
    let mut files = files_below(&java_home.join("legal"))?;
    files.extend(Some(java_home.join("NOTICE")).filter(|notice| notice.is_file()));
    let mut names_by_text = BTreeMap::new();
    for file in &files {
        names_by_text.entry(fs::read(file)?).or_insert(file.strip_prefix(java_home)?);
    }
    let mut notices: Vec<_> = names_by_text.into_iter().collect();
    notices.sort_by_key(|(_, name)| *name);

    let mut text = release.into_bytes();
    for (notice, name) in notices {
        text.extend(format!("\n\n======== {} ========\n\n", name.display()).bytes());
        text.extend(notice);
    }
    Ok(text)
}
