//! The book: what it quotes exists, its links lead somewhere, and its programs print what it says.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Jdk, files_below, run, siphon, test_data};

use crate::trial;

pub fn trials() -> Result<Vec<Trial>> {
    let mut trials = vec![trial("book::links".into(), links), trial("book::wildcards".into(), wildcards)];
    for (name, path) in files_below(&test_data("../book/src"))? {
        if let Some(name) = name.strip_suffix(".md") {
            trials.push(trial(format!("book::{name}"), move || run_programs(&with_includes(&path)?)));
        }
    }
    Ok(trials)
}

/// A page's text. mdBook itself would let a missing file or anchor pass.
fn with_includes(page: &Path) -> Result<String> {
    let text = fs::read_to_string(page)?;
    let mut pieces = text.split("{{#include ");
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (include, rest) = piece.split_once("}}").context("an include is not closed")?;
        let (file, part) = include.split_once(':').unwrap_or((include, ""));
        let source = fs::read_to_string(page.with_file_name(file)).with_context(|| file.to_owned())?;
        if part.starts_with(char::is_alphabetic) {
            let [start, end] = ["ANCHOR", "ANCHOR_END"].map(|mark| source.find(&format!("{mark}: {part}\n")));
            ensure!(start.is_some() && start < end, "{file} has no anchor called {part}");
        } else {
            whole += source.trim_end();
        }
        whole += rest;
    }
    Ok(whole)
}

/// Runs each `java` block that has a `main`. The `console` blocks after it are commands for it, with their output.
fn run_programs(page: &str) -> Result<()> {
    let blocks = page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let mut programs: Vec<(&str, String)> = Vec::new();
    for (language, text) in blocks {
        match (language, programs.last_mut()) {
            ("java", _) if text.contains("void main(") => programs.push((text, String::new())),
            ("console", Some((_, session))) => *session += &format!("\n{text}"),
            _ => {}
        }
    }
    for (source, session) in programs {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("Main.java"), source)?;
        let session = if session.is_empty() { "\n$ siphon Main.java\n…" } else { &session };
        for step in session.split("\n$ ").skip(1) {
            let (line, quoted) = step.split_once('\n').unwrap_or((step, ""));
            let mut words = line.split_whitespace();
            let mut command = match words.next() {
                Some("siphon") => siphon()?,
                Some(tool @ ("javac" | "javap")) => Jdk::get()?.tool(tool),
                _ => bail!("`{line}` is not a command that this test can run"),
            };
            let outcome = run(command.args(words).current_dir(&folder), "")?;
            let expectation = format!("`{line}` to print\n{quoted}");
            outcome.expect_exit_code(0)?.expect(matches(quoted, &outcome.stdout), &expectation)?;
        }
    }
    Ok(())
}

/// `…` stands for any text. The amount of white space does not count.
fn matches(quoted: &str, output: &str) -> bool {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let output = squeeze(output);
    let pieces = quoted.split('…').map(squeeze).collect::<Vec<_>>();
    let [first, middle @ .., last] = &pieces[..] else { return pieces[0] == output };
    let between = output.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between
        .and_then(|text| middle.iter().try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

fn wildcards() -> Result<()> {
    let output = "  12  one\ntwo\nthree\n";
    for quoted in ["12 one\ntwo\nthree", "… one\n…", "…\ntwo\n…\nthree", "…"] {
        ensure!(matches(quoted, output), "{quoted:?} should match");
    }
    for quoted in ["", "one…", "…two", "…two…one…", "…one\nthree", "…three…three"] {
        ensure!(!matches(quoted, output), "{quoted:?} should not match");
    }
    Ok(())
}

/// Builds the book at `book/` in a site that has nothing else, and follows each link within it.
fn links() -> Result<()> {
    let site = tempfile::tempdir()?;
    let site = site.path().canonicalize()?;
    let mut build = Command::new("mdbook");
    build.arg("build").arg(test_data("../book")).arg("--dest-dir").arg(site.join("book"));
    let built = run(&mut build, "").context("mdBook is needed, which `./x test book` installs")?;
    let is_clean = !built.stderr.contains("ERROR") && !built.stderr.contains("WARN");
    built.expect_exit_code(0)?.expect(is_clean, "no complaint from mdBook")?;
    fs::write(site.join("index.html"), "")?;

    let mut pages = BTreeMap::new();
    for (name, path) in files_below(&site)? {
        if name.ends_with(".html") && name != "book/print.html" {
            pages.insert(path.clone(), fs::read_to_string(path)?);
        }
    }
    let mut broken = Vec::new();
    for (page, html) in &pages {
        let text = html.split_once("<main>").and_then(|(_, rest)| rest.split_once("</main>"));
        for link in text.into_iter().flat_map(|(text, _)| addresses(text)) {
            if !link.contains("://") && !leads_somewhere(&site, &pages, page, link) {
                broken.push(format!("{}: {link}", page.strip_prefix(&site)?.display()));
            }
        }
    }
    ensure!(pages.len() > 20, "the book has only {} pages", pages.len());
    ensure!(broken.is_empty(), "these links are broken:\n{}", broken.join("\n"));
    Ok(())
}

fn addresses(html: &str) -> impl Iterator<Item = &str> {
    let starts = ["<a href=\"", "<img src=\""].into_iter().flat_map(|start| html.split(start).skip(1));
    starts.filter_map(|rest| Some(rest.split_once('"')?.0))
}

/// Whether `web/api.sh` makes the page of a Java type or package, or of a crate.
fn is_api_page(file: &str) -> bool {
    match file.split('/').collect::<Vec<_>>()[..] {
        ["java", ref path @ ..] => {
            let source = path.join("/").replace("package-summary", "package-info").replace(".html", ".java");
            test_data("../vm/jdk/java/src").join(source).is_file()
        }
        ["rust", name, "index.html"] => fs::read_to_string(test_data("../web/api.sh"))
            .is_ok_and(|script| script.contains(&format!("-p {}", name.replace('_', "-")))),
        _ => false,
    }
}

fn leads_somewhere(site: &Path, pages: &BTreeMap<PathBuf, String>, page: &Path, link: &str) -> bool {
    let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
    let depth = page.strip_prefix(site).map_or(0, |path| path.iter().count() - 1);
    if let Some(file) = file.strip_prefix(&format!("{}api/", "../".repeat(depth))) {
        return is_api_page(file);
    }
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let Ok(target) = target.canonicalize() else { return false };
    if fragment.is_empty() {
        true
    } else if target == site.join("index.html") {
        match fragment.split_once('=') {
            Some(("example", name)) => test_data("../web/examples").join(name).join("example.json").is_file(),
            Some(("exercise", name)) => {
                test_data("../book/exercises").join(name).join("java/Tests.java").is_file()
            }
            _ => fragment == "exercises",
        }
    } else {
        pages.get(&target).is_some_and(|html| html.contains(&format!("id=\"{fragment}\"")))
    }
}
