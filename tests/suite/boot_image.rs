//! The boot image: what each run has of its own, its compiled code, and the cache that it is kept in.

use std::collections::HashSet;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, lchown, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use siphon_tests::{Jdk, Outcome, cached_folder, files_below, run, siphon, test_data};
use tempfile::TempDir;

use crate::trial;

const BUILDING: &str = "building the boot image";
const FROM_IMAGE: &str = "from the boot image";

type Test = fn() -> Result<()>;

pub fn trials() -> Vec<Trial> {
    let tests: [(&str, Test); 11] = [
        ("each_run_has_its_own_facts", each_run_has_its_own_facts),
        ("properties_are_as_after_booting", properties_are_as_after_booting),
        ("properties_are_read_when_openjdk_reads_them", properties_are_read_when_openjdk_reads_them),
        ("each_run_has_its_own_seeds", each_run_has_its_own_seeds),
        ("code_tiers_up_and_can_be_switched_off", code_tiers_up_and_can_be_switched_off),
        ("committed_classes_agree_with_their_source", committed_classes_agree_with_their_source),
        ("it_is_built_once_and_again_if_damaged", it_is_built_once_and_again_if_damaged),
        ("an_installed_image_is_as_safe_as_the_command", an_installed_image_is_as_safe_as_the_command),
        ("without_a_cache_the_library_is_booted", without_a_cache_the_library_is_booted),
        ("a_cache_that_others_could_write_is_not_used", a_cache_that_others_could_write_is_not_used),
        (
            "a_jdk_that_others_could_write_is_not_taken_from_the_cache",
            a_jdk_that_others_could_write_is_not_taken_from_the_cache,
        ),
    ];
    tests.into_iter().map(|(name, test)| trial(format!("boot_image::{name}"), test)).collect()
}

fn source() -> PathBuf {
    test_data("boot_image/Facts.java")
}

fn classes() -> Result<PathBuf> {
    cached_folder("facts", &[source()], |folder| {
        run(Jdk::get()?.tool("javac").arg("-d").arg(folder).arg(source()), "")?.expect_exit_code(0).map(drop)
    })
}

fn facts(vm: &mut Command, task: &str) -> Result<Outcome> {
    let outcome = run(vm.arg("-cp").arg(classes()?).args(["Facts", task]), "")?;
    outcome.expect_exit_code(0)?;
    Ok(outcome)
}

/// Each set of options is tried on both layers.
fn each_run_has_its_own_facts() -> Result<()> {
    let folder = TempDir::new()?;
    fs::write(folder.path().join("note.txt"), "a note")?;
    let class_path = format!("{}:.", classes()?.display());
    let temporary = format!("-Djava.io.tmpdir={}", folder.path().display());
    let settings: [&[&str]; 2] = [
        &[
            "-Dcolour=red",
            "-Duser.language=de",
            "-Duser.country=DE",
            "-Duser.home=/nowhere",
            "-ea",
            &temporary,
        ],
        &[
            "-Dstdout.encoding=US-ASCII",
            "-XX:MaxDirectMemorySize=1m",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
        ],
    ];
    for (options, zone) in settings.into_iter().zip(["Asia/Tokyo", "Europe/Lisbon"]) {
        for program in [PathBuf::from("Facts"), source()] {
            let output = |mut vm: Command| {
                vm.current_dir(&folder).env("COLOUR", zone).env("TZ", zone);
                let outcome =
                    run(vm.args(options).args(["-cp", &class_path]).arg(&program).arg("facts"), "")?;
                anyhow::Ok(outcome.expect_exit_code(0)?.stdout.clone())
            };
            let actual = output(siphon()?)?;
            let expected = output(Jdk::get()?.tool("java"))?;
            ensure!(actual == expected, "with {options:?}, Siphon printed\n{actual}and OpenJDK\n{expected}");
        }
        // Otherwise this would prove nothing.
        facts(siphon()?.args(options).args(["-Xbatch", "-XX:+PrintCompilation"]), "hot")?
            .expect_in_stdout(FROM_IMAGE)?;
    }
    Ok(())
}

fn properties_are_as_after_booting() -> Result<()> {
    for program in [PathBuf::from("Facts"), source()] {
        let properties = |share: &str| {
            let mut vm = siphon()?;
            vm.args([share, "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED", "-cp"]).arg(classes()?);
            anyhow::Ok(run(vm.arg(&program).arg("properties"), "")?.expect_exit_code(0)?.stdout.clone())
        };
        let resumed = properties("-Xshare:auto")?;
        let booted = properties("-Xshare:off")?;
        ensure!(resumed == booted && resumed.contains("java.version=25"), "{resumed}\nis not\n{booted}");
    }
    Ok(())
}

/// A property that is read only on OpenJDK is one that `main` sets in vain. Its reader must be a deferred class.
fn properties_are_read_when_openjdk_reads_them() -> Result<()> {
    let rehearsal = test_data("../vm/jdk/java/rehearsal");
    let source = test_data("boot_image/Reads.java");
    let classes = TempDir::new()?;
    run(Jdk::get()?.tool("javac").arg("-d").arg(classes.path()).arg(&source), "")?.expect_exit_code(0)?;
    let class_path = format!("{}:{}", classes.path().display(), rehearsal.join("classes").display());
    for program in [PathBuf::from("Reads"), source] {
        let reads = |mut vm: Command| {
            let folder = TempDir::new()?;
            vm.args(["-cp", &class_path]).arg(&program).arg(&rehearsal).arg(folder.path());
            anyhow::Ok(run(&mut vm, "")?.expect_exit_code(0)?.stdout.clone())
        };
        let actual = reads(siphon()?)?;
        let expected = reads(Jdk::get()?.tool("java"))?;
        ensure!(expected.contains("java.locale.providers"), "nothing was noted: {expected}");
        ensure!(actual == expected, "{} read\n{actual}and on OpenJDK\n{expected}", program.display());
    }
    Ok(())
}

fn each_run_has_its_own_seeds() -> Result<()> {
    // One order of a set comes in about every fourth run.
    let runs = (0..12).map(|_| Ok(facts(&mut siphon()?, "chance")?.stdout)).collect::<Result<Vec<_>>>()?;
    for line in 0..6 {
        let values: HashSet<_> = runs.iter().map(|output| output.lines().nth(line)).collect();
        ensure!(values.len() > 1, "line {line} is always {values:?}");
    }
    Ok(())
}

fn code_tiers_up_and_can_be_switched_off() -> Result<()> {
    let expected = facts(&mut Jdk::get()?.tool("java"), "hot")?.stdout;
    for flag in ["-XX:+UseAheadOfTimeCode", "-XX:-UseAheadOfTimeCode", "-Xshare:off"] {
        let folder = TempDir::new()?;
        let log = folder.path().join("events");
        let mut vm = siphon()?;
        let actual = facts(
            vm.args([flag, "-Xbatch", "-XX:CompileThreshold=250"])
                .arg(format!("-XX:EventLog={}", log.display())),
            "hot",
        )?
        .stdout;
        ensure!(actual == expected, "with {flag}, it printed {actual}");
        let log = fs::read_to_string(log)?;
        let about_parsing = |kind: &'static str| {
            let events = log.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
            events.filter(move |event| {
                event["kind"] == kind
                    && event["method"].as_str().is_some_and(|name| name.contains("parseInt"))
            })
        };
        let is_from_image =
            about_parsing("compile").any(|event| event["reason"].to_string().contains(FROM_IMAGE));
        ensure!(is_from_image == flag.contains('+'), "with {flag}, parseInt has the wrong origin");
        ensure!(
            about_parsing("compile").any(|event| event["tier"] == "optimizing"),
            "with {flag}, nothing tiered up"
        );
        ensure!(
            !is_from_image || about_parsing("deopt").any(|event| event["tier"] == "baseline"),
            "the code did not deoptimize"
        );
    }
    Ok(())
}

fn committed_classes_agree_with_their_source() -> Result<()> {
    let rehearsal = test_data("../vm/jdk/java/rehearsal");
    let fresh = TempDir::new()?;
    run(Jdk::get()?.command(&rehearsal.join("build.sh")).arg(fresh.path()), "")?.expect_exit_code(0)?;
    let contents = |folder: &Path| -> Result<Vec<_>> {
        files_below(folder)?.into_iter().map(|(name, path)| Ok((name, fs::read(path)?))).collect()
    };
    ensure!(
        contents(fresh.path())? == contents(&rehearsal.join("classes"))?,
        "run vm/jdk/java/rehearsal/build.sh"
    );
    Ok(())
}

/// The folder above the command's own.
fn prefix() -> Result<PathBuf> {
    let command = Path::new(siphon()?.get_program()).canonicalize()?;
    Ok(command.ancestors().nth(2).context("the command is in no folder")?.into())
}

/// The command in a folder of its own, where no image is installed.
struct BareCommand(TempDir);

impl BareCommand {
    fn new() -> Result<BareCommand> {
        let bare = BareCommand(TempDir::new_in(prefix()?)?);
        fs::create_dir(bare.0.path().join("bin"))?;
        fs::hard_link(siphon()?.get_program(), bare.0.path().join("bin/siphon"))?;
        Ok(bare)
    }

    fn with_cache(&self, cache: &Path) -> Result<Command> {
        let mut command = Jdk::get()?.command(&self.0.path().join("bin/siphon"));
        command.env("XDG_CACHE_HOME", cache);
        Ok(command)
    }
}

fn an_installed_image_is_as_safe_as_the_command() -> Result<()> {
    let bare = BareCommand::new()?;
    let lib = bare.0.path().join("lib");
    let mut images = Vec::new();
    for (name, original) in files_below(&prefix()?.join("lib"))? {
        if name.ends_with("library.image") {
            let copy = lib.join(name);
            fs::DirBuilder::new().recursive(true).mode(0o755).create(copy.parent().context("no folder")?)?;
            fs::copy(original, &copy)?;
            images.push(copy);
        }
    }
    // No cache can be made below a file, so an image can only be the installed one.
    let no_cache = bare.0.path().join("bin/siphon");
    let is_used = || {
        let outcome = facts(bare.with_cache(&no_cache)?.args(["-Xbatch", "-XX:+PrintCompilation"]), "hot")?;
        anyhow::Ok(outcome.stdout.contains(FROM_IMAGE))
    };
    ensure!(is_used()?, "it is not used");

    set_mode(&lib, 0o1777)?;
    ensure!(!is_used()?, "it is used from a folder that others can write to");
    let refusal = run(bare.with_cache(&no_cache)?.arg("--install-boot-image"), "")?;
    refusal
        .expect_exit_code(1)?
        .expect(refusal.stderr.contains("more users can write to it"), "the reason")?;
    set_mode(&lib, 0o755)?;

    images.iter().try_for_each(|image| set_mode(image, 0o666))?;
    ensure!(!is_used()?, "it is used though others can write to it");
    Ok(())
}

fn it_is_built_once_and_again_if_damaged() -> Result<()> {
    let bare = BareCommand::new()?;
    let cache = TempDir::new()?;
    let messages = || -> Result<String> {
        let outcome = facts(&mut bare.with_cache(cache.path())?, "properties")?;
        ensure!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
        Ok(outcome.expect_in_stdout("java.version")?.stderr.clone())
    };
    let builds = || anyhow::Ok(messages()?.matches(BUILDING).count());
    ensure!(messages()?.contains("in the background"), "the first run goes ahead");
    let at_once = thread::scope(|scope| [(); 3].map(|()| scope.spawn(builds)).map(|run| run.join().unwrap()));
    ensure!(at_once.into_iter().sum::<Result<usize>>()? == 0, "the next runs wait for that image");

    let (_, image) = files_below(cache.path())?
        .into_iter()
        .find(|(name, _)| name.ends_with(".image"))
        .context("no image")?;
    let mut bytes = fs::read(&image)?;
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    for damaged in [&bytes[..], &bytes[..middle]] {
        fs::write(&image, damaged)?;
        ensure!([builds()?, builds()?] == [1, 0], "a damaged image is built again, once");
    }
    set_mode(&image, 0o666)?;
    ensure!([builds()?, builds()?] == [1, 0], "an image that others could write is built again, once");
    Ok(())
}

fn set_mode(path: &Path, mode: u32) -> Result<()> {
    Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?)
}

fn a_cache_that_others_could_write_is_not_used() -> Result<()> {
    let temporary = TempDir::new()?;
    let top = temporary.path().canonicalize()?;
    let parent = top.join("parent");
    let link = top.join("link");
    fs::create_dir(&parent)?;
    symlink("parent/../parent/cache", &link)?;
    let bare = BareCommand::new()?;
    let start = || facts(bare.with_cache(&link)?.args(["-Xbatch", "-XX:+PrintCompilation"]), "hot");
    let expect_refusal = |path: &Path, flaw: &str| {
        let outcome = start()?;
        ensure!(outcome.stderr.contains(&format!("{} {flaw}", path.display())), "{}", outcome.stderr);
        ensure!(!outcome.stdout.contains(FROM_IMAGE), "the image in {} was used", path.display());
        Ok(())
    };

    // Anyone may add to a sticky folder, but not replace what is there.
    set_mode(&parent, 0o1777)?;
    start()?.expect_in_stdout(FROM_IMAGE)?;
    let (_, image) =
        files_below(&parent)?.into_iter().find(|(name, _)| name.ends_with(".image")).context("no image")?;
    let folder = image.parent().context("no folder")?;
    for (path, mode) in [(&*parent, 0o777), (folder, 0o770), (folder, 0o1777)] {
        set_mode(path, mode)?;
        expect_refusal(path, "can be written by other users")?;
        set_mode(path, 0o700)?;
    }
    // Only root can give a file away.
    let owner = fs::metadata(&top)?.uid();
    if owner == 0 {
        for path in [&*link, folder] {
            lchown(path, Some(12345), None)?;
            expect_refusal(path, "belongs to another user")?;
            lchown(path, Some(owner), None)?;
        }
    }
    Ok(())
}

fn a_jdk_that_others_could_write_is_not_taken_from_the_cache() -> Result<()> {
    let cache = TempDir::new()?;
    let home = cache.path().canonicalize()?.join("siphon/jdk/lib/jvm");
    fs::create_dir_all(home.join("lib"))?;
    set_mode(&home, 0o777)?;
    let mut vm = siphon()?;
    vm.env("XDG_CACHE_HOME", cache.path().canonicalize()?).arg("--java-home").arg(&home).arg("--version");
    let errors = run(&mut vm, "")?.expect_exit_code(1)?.stderr.clone();
    ensure!(errors.contains(&format!("{} can be written by other users", home.display())), "{errors}");
    Ok(())
}

fn without_a_cache_the_library_is_booted() -> Result<()> {
    let folder = TempDir::new()?;
    let unused = TempDir::new()?;
    let bare = BareCommand::new()?;
    // Not even root can make a folder below a file.
    let file = folder.path().join("file");
    fs::write(&file, "")?;
    for (cache, flag) in [(&*file, "-Xshare:auto"), (unused.path(), "-Xshare:off")] {
        let outcome = facts(bare.with_cache(cache)?.arg(flag), "properties")?;
        ensure!(outcome.expect_in_stdout("java.version")?.stderr.is_empty(), "{}", outcome.stderr);
    }
    ensure!(files_below(unused.path())?.is_empty(), "-Xshare:off writes no image");
    Ok(())
}
