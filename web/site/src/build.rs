//! Adds to the site all that is not compiled from Rust: pages, scripts, the JDK, and a manifest of them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use siphon_syllabus::folder::Syllabus;

use crate::pack::{compress_hard, files_below, pack};
use crate::{bundles, images, offline, parts, repository, sources};

pub const ENGINE: Wasm =
    Wasm { module: "engine/siphon_engine_bg.wasm", compressed: "engine/siphon_engine.bin" };
pub const PAGE: Wasm = Wasm { module: "siphon_ui_bg.wasm", compressed: "siphon_ui.bin" };

/// The paths of a module in the site. A plain host compresses nothing, so the site has it compressed already.
pub struct Wasm {
    pub module: &'static str,
    compressed: &'static str,
}

/// Completes `site`, where `web/build.sh` has already put the engine, its scripts and the page.
pub fn build(java_home: &Path, site: &Path) -> Result<()> {
    let release = fs::read_to_string(java_home.join("release")).unwrap_or_default();
    ensure!(
        release.contains("JAVA_VERSION=\"25") && release.contains("OS_NAME=\"Linux\""),
        "{} is not a JDK 25 for Linux, going by its `release` file",
        java_home.display()
    );
    ENGINE.compress(site)?;
    PAGE.compress(site)?;
    copy_static_files(site)?;
    let mut syllabus = Syllabus::default();
    syllabus.add_exercises(&repository().join("book/exercises"))?;
    fs::write(site.join(siphon_syllabus::Pack::FILE), syllabus.pack(&[], &[])?)?;
    fs::write(site.join("openjdk-notices.txt"), notices(java_home, release)?)?;
    let mut pack = pack(java_home, &site.join("jdk"))?;
    pack.jdk.parts = parts::pack_packages(site)?;
    let images = images::make(java_home, site, &pack)?;
    pack.jdk.parts.push(parts::pack_assistant(site, &site.join(&images).join(images::TYPES))?);
    let sources = sources::publish(java_home, site)?;
    let download = |path: String| -> Result<Value> {
        Ok(json!({ "size": fs::metadata(site.join(&path))?.len(), "path": format!("../{path}") }))
    };
    let layers = images::LAYERS.iter().map(|name| download(format!("{images}/{name}")));
    let bundles = (0..bundles::AHEAD).map(|number| download(format!("{images}/{number}.bin")));
    let mut manifest = json!({
        "engine": download(ENGINE.compressed.into())?,
        "jdk": pack.jdk,
        "folders": {
            "bundle": format!("../{images}/"),
            "chunk": format!("../jdk/{}/", pack.folder),
            "part": format!("../{}/", parts::FOLDER),
            "siphon": format!("../{}/", sources.own),
        },
        "layers": layers.collect::<Result<Value>>()?,
        "bundles": bundles.collect::<Result<Value>>()?,
    });
    if let Some(folder) = sources.jdk {
        manifest["folders"]["java"] = format!("../{folder}/").into();
    }
    fs::write(site.join("engine/manifest.json"), manifest.to_string())?;
    offline::write_service_worker(site, &pack)
}

/// For a site whose engine has been replaced.
pub fn compress_engine(site: &Path) -> Result<()> {
    ENGINE.compress(site)
}

impl Wasm {
    fn compress(&self, site: &Path) -> Result<()> {
        let path = site.join(self.module);
        let module =
            fs::read(&path).with_context(|| format!("{} is missing: run web/build.sh", path.display()))?;
        Ok(fs::write(site.join(self.compressed), compress_hard(&module)?)?)
    }
}

fn copy_static_files(site: &Path) -> Result<()> {
    let folder = repository().join("web/ui/static");
    for file in files_below(&folder)? {
        if file.extension().is_none_or(|extension| extension != "ts") {
            fs::copy(&file, site.join(file.strip_prefix(&folder)?))?;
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
