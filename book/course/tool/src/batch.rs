//! Grades a folder of submissions, several at a time, into a table.
//!
//! Each sheet goes into a *journal* beside the table as soon as it is complete. A run that was cut short leaves that
//! behind, and the next takes from it each sheet whose submission and tests have not changed.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use siphon_syllabus::files;

use crate::course::digest;
use crate::marking::{self, Marker};
use crate::process;
use crate::sheet::Sheet;

const JOURNAL_VERSION: u32 = 1;
/// Without it, Excel takes the table for its system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Serialize, Deserialize)]
struct JournalLine {
    version: u32,
    key: String,
    sheet: Sheet,
}

pub fn run(marker: &Marker, submissions: &Path, table: &Path, prints_json: bool) -> Result<()> {
    let students = students_in(submissions)?;
    ensure!(!table.is_dir(), "{} is a folder", table.display());
    let journal_path = table.with_file_name(format!("{}.unfinished", files::name_of(table)));
    let earlier = read_journal(&journal_path);
    let journal = File::options().create(true).append(true).open(&journal_path);
    let journal = Mutex::new(journal.with_context(|| format!("cannot write beside {}", table.display()))?);
    marker.prepare()?;
    let fingerprint = marker.fingerprint()?;

    let sheets = process::in_parallel(&students, |(student, path)| {
        let hand_in = marking::open(path);
        let key = digest(format!("{fingerprint} {student} {:?}", hand_in.as_ref().map(|files| &files.0)));
        let name = student.escape_debug();
        let sheet = match earlier.get(&key) {
            Some(sheet) => {
                eprintln!(
                    "{name}: {} points, from the run that was cut short",
                    sheet.points(&marker.exercises)
                );
                sheet.clone()
            }
            None => {
                let sheet =
                    marker.mark(&hand_in, |_| Ok(())).with_context(|| format!("while grading {name}"))?;
                let line = serde_json::to_string(&JournalLine {
                    version: JOURNAL_VERSION,
                    key,
                    sheet: sheet.clone(),
                })?;
                // The line before may be cut short.
                journal.lock().expect("no lane panics").write_all(format!("\n{line}").as_bytes())?;
                eprintln!("{name}: {} points, in {:.1} s", sheet.points(&marker.exercises), sheet.seconds);
                sheet
            }
        };
        sheet.remark.iter().for_each(|remark| eprintln!("Warning: {path:?}: {}", remark.escape_debug()));
        Ok((student.clone(), sheet))
    })?;

    let mut rows = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    rows.write_record(Sheet::heading(&marker.exercises))?;
    for (student, sheet) in &sheets {
        rows.write_record(sheet.to_record(student, &marker.exercises))?;
    }
    if table.is_file() {
        let kept = files::unused(table.parent().unwrap_or(table), &files::name_of(table));
        fs::copy(table, &kept)?;
        eprintln!("The earlier table is kept in {}", kept.display());
    }
    files::replace(table, rows.into_inner()?)?;
    fs::remove_file(journal_path)?;
    eprintln!("Wrote {}", table.display());
    if prints_json {
        let results = sheets.iter().map(|(student, sheet)| (student, sheet.to_json(&marker.exercises)));
        println!("{:#}", serde_json::json!(BTreeMap::from_iter(results)));
    }
    Ok(())
}

/// Each with a name of its own, in the order of those.
fn students_in(submissions: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut students = BTreeMap::new();
    for path in files::entries_in(submissions)? {
        let is_zip = path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"));
        if !path.is_dir() && !is_zip {
            eprintln!("Warning: {path:?} is neither a folder nor a zip, so it is not graded");
            continue;
        }
        let mut name = files::name_of(&if is_zip { path.with_extension("") } else { path.clone() });
        if students.contains_key(&name) {
            eprintln!("Warning: {name:?} has more than one submission, and each has a row");
            name = files::name_of(&path);
        }
        while students.contains_key(&name) {
            name += " again";
        }
        students.insert(name, path);
    }
    ensure!(!students.is_empty(), "there is no student's folder or zip among the submissions");
    Ok(students.into_iter().collect())
}

fn read_journal(path: &Path) -> HashMap<String, Sheet> {
    let bytes = fs::read(path).unwrap_or_default();
    let lines = bytes
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<JournalLine>(line).ok());
    lines.filter(|line| line.version == JOURNAL_VERSION).map(|line| (line.key, line.sheet)).collect()
}
