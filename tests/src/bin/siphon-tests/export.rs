//! The browser can run no oracle, so its tests read programs and expected results from `manifest.json`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use siphon_tests::{Program, files_below};

pub fn export(folder: &Path) -> Result<()> {
    let mut programs = Program::all()?;
    programs.retain(|program| !program.native_only);
    for mut workload in Program::workloads()? {
        workload.name.insert_str(0, "workloads/");
        programs.push(workload);
    }
    Program::precompile(&programs)?;
    let entries = programs.iter().map(|program| entry(program, folder).context(program.name.clone()));
    let manifest = entries.collect::<Result<Vec<_>>>()?;
    Ok(fs::write(folder.join("manifest.json"), serde_json::to_vec_pretty(&manifest)?)?)
}

/// Copies the program's files into `folder`, and describes it with paths relative to that.
fn entry(program: &Program, folder: &Path) -> Result<Value> {
    let copy = |from: &Path, relative: String| -> Result<Value> {
        let to = folder.join(&relative);
        fs::create_dir_all(to.parent().unwrap_or(folder))?;
        fs::copy(from, to)?;
        Ok(relative.into())
    };
    let mut classes = Map::new();
    for (name, path) in files_below(&program.classes()?)? {
        classes.insert(name.clone(), copy(&path, format!("{}/{name}", program.name))?);
    }
    let mut modes = Vec::new();
    for mode in &program.all_modes() {
        let mut classes = Map::new();
        for (name, path) in mode.plug_ins()?.map_or(Ok(Vec::new()), |plug_ins| files_below(&plug_ins))? {
            classes.insert(name.clone(), copy(&path, format!("plug-ins/{name}"))?);
        }
        modes.push(
            json!({ "name": mode.name, "options": Vec::from_iter(mode.options()), "classes": classes }),
        );
    }
    let oracle = program.oracle()?;
    Ok(json!({
        "name": program.name,
        "mainClass": program.main_class,
        "args": program.args,
        "stdin": program.stdin,
        "options": program.options,
        "classes": classes,
        "source": copy(&program.sources[0], format!("{}.java", program.name))?,
        "stdout": oracle.stdout,
        "exitCode": oracle.exit_code,
        "modes": modes,
    }))
}
