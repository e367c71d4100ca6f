//! The file with all of a student's work: to hand in, or to take to another machine.
//!
//! Invariant: opening one loses nothing. Work that is here and differs stays, as an earlier version.

use std::collections::BTreeMap;

use siphon_project::{Attempt, Marks, Work, is_zip};
use siphon_syllabus::hand_in::{self, HandIn, MAX_FILES, MAX_TOTAL_SIZE};
use siphon_syllabus::{Paper, Progress, Standing, Track};
use yew::prelude::*;

use super::{load_pack, sources_of};
use crate::disk::{self, Chosen};
use crate::notice;
use crate::store::{self, use_store};
use crate::workspace::{Library, Workspace, versions};

const TITLE: &str = "siphon-work";

/// What has come of the latest download or opening, in sentences.
#[derive(Default)]
struct Account {
    done: Vec<String>,
    left_out: Vec<String>,
}

pub async fn download() {
    let all = match versions::read_all().await {
        Ok(all) => all,
        Err(message) => return notice::complain(message),
    };
    if all.is_empty() {
        return notice::complain("There is nothing to hand in, since you have not started any exercise.");
    }
    let mut sources = BTreeMap::new();
    let mut progress = Progress::default();
    let mut left_out = Vec::new();
    for (name, Work { project, attempt, .. }) in all {
        let attempt = attempt.unwrap_or_default();
        let mut standing = Standing { hints: attempt.hints, ..Standing::default() };
        standing.passed.extend(attempt.passed_by(&project).unwrap_or_default().iter().cloned());
        let others = project.files.iter().filter(|file| !file.is_java());
        left_out.extend(
            others.map(|file| format!("{} of {name} is left out, since it is no Java source.", file.name)),
        );
        progress.exercises.insert(name.clone(), standing);
        sources.insert(name, sources_of(&project));
    }
    disk::download_zip(TITLE, |time| hand_in::write(&sources, &progress, time));
    let names: Vec<&str> = sources.keys().map(String::as_str).collect();
    let done = vec![format!("{TITLE}.zip has your work on {}.", names.join(", "))];
    tell(Account { done, left_out }).await;
}

async fn tell(account: Account) {
    versions::show_progress().await;
    store::change(|shown: &mut Account| *shown = account);
}

/// Gives whether the files were taken for such work, zipped or not. On the page of progress, any are.
pub async fn open_if_one(chosen: &[Chosen]) -> bool {
    let is_expected = store::read::<Workspace>().shows_progress && !chosen.is_empty();
    let is_candidate = |file: &Chosen| is_zip(&file.path()) || file.path().ends_with(Progress::FILE);
    if !is_expected && !chosen.iter().any(is_candidate) {
        return false;
    }
    let file = read(chosen).await;
    if !is_expected && !file.as_ref().is_ok_and(|file| file.progress().is_some()) {
        return false;
    }
    let mut account = Account::default();
    if let Err(reason) = async { take_all(&file?, &mut account).await }.await {
        account.left_out.push(format!("That work cannot be opened. {reason}"));
    }
    tell(account).await;
    true
}

async fn read(chosen: &[Chosen]) -> Result<HandIn, String> {
    let files: Vec<&Chosen> = match chosen {
        [only] if is_zip(&only.path()) => vec![only],
        _ => chosen.iter().filter(|file| hand_in::matters(&file.path())).collect(),
    };
    if files.len() > MAX_FILES || files.iter().map(|file| file.size()).sum::<u64>() > MAX_TOTAL_SIZE {
        return Err(format!("It has more than {MAX_FILES} files or {} MB.", MAX_TOTAL_SIZE >> 20));
    }
    let mut unzipped = HandIn::default();
    for file in files {
        if is_zip(&file.path()) {
            return HandIn::from_zip(&file.read().await?);
        }
        unzipped.0.insert(file.path(), file.read().await);
    }
    Ok(unzipped)
}

async fn take_all(file: &HandIn, account: &mut Account) -> Result<(), String> {
    let pack = load_pack().await?;
    let here = versions::read_all().await?;
    let progress = file.progress().unwrap_or_default();
    for paper in &pack.papers {
        let name = &paper.exercise.name;
        let standing = progress.exercises.get(name).cloned().unwrap_or_default();
        if let Err(reason) = take(paper, file, standing, here.get(name), account).await {
            account.left_out.push(format!("{name} is left out. {reason}"));
        }
    }
    let names: Vec<&str> = pack.papers.iter().map(|paper| paper.exercise.name.as_str()).collect();
    let strays = file.strays(&names).join(", ");
    if !strays.is_empty() {
        account.left_out.push(format!("Left out, since this site has no such exercise: {strays:.300}."));
    }
    match account.done.is_empty() && account.left_out.is_empty() {
        true => Err("It has no work on any exercise.".into()),
        false => Ok(()),
    }
}

async fn take(
    paper: &Paper,
    file: &HandIn,
    mut standing: Standing,
    here: Option<&Work>,
    account: &mut Account,
) -> Result<(), String> {
    let name = &paper.exercise.name;
    let all = file.work_on(name)?;
    let sources = Track::Java.pick(all.clone());
    if sources.len() < all.len() {
        account.left_out.push(format!("The Rust in {name} is left out, since the page runs only Java."));
        // It may be the Rust that passed.
        standing.passed.clear();
    }
    if sources.is_empty() {
        return Ok(());
    }
    let own = here.map(|work| sources_of(&work.project));
    if own.as_ref().is_some_and(|own| *own == sources || sources == paper.starter) {
        account.done.push(format!("{name} has nothing new."));
        return Ok(());
    }
    let project = paper.project(&sources)?;
    let marks = (!standing.passed.is_empty()).then(|| Marks::new(Vec::from_iter(standing.passed), &project));
    let hints =
        here.and_then(|work| work.attempt.as_ref()).map_or(0, |attempt| attempt.hints).max(standing.hints);
    let earlier = store::read::<Library>().work_on(name).map(|entry| entry.title.clone());
    if !versions::add(&paper.exercise.title, project, Attempt { exercise: name.clone(), hints, marks }).await
    {
        return Err("The browser's storage is full or switched off.".into());
    }
    account.done.push(match earlier {
        Some(title) => {
            format!("{name} is now the file's. What you had here is kept among your programs, as “{title}”.")
        }
        None => format!("{name} has been added."),
    });
    Ok(())
}

/// For the page of progress. It is forgotten when that is left.
#[component]
pub fn Outcome() -> Html {
    let account = use_store::<Account>();
    use_effect_with((), |()| || store::change(|account: &mut Account| *account = Account::default()));
    html! {
        <div id="account" role="status">
            for (tone, sentences) in [("good", &account.done), ("bad", &account.left_out)] {
                if !sentences.is_empty() {
                    <p class={classes!("notice", tone)}>{sentences.join(" ")}</p>
                }
            }
        </div>
    }
}
