//! Links and saved work.

use std::rc::Rc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use fastrand::Rng;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;
use siphon_project::{Condition, Contents, Example, File, Link, Place, Project, Target, View, Work};

fn decode(fragment: &str) -> Result<Project, String> {
    match Link::decode(fragment)?.target {
        Target::Project(project) => Ok(project),
        _ => Err("no project".into()),
    }
}

fn open_work(json: &str) -> Result<Work, String> {
    Work::from_json(json, |_| None).map(|(work, _)| work)
}

fn link_holding(json: &[u8]) -> String {
    format!("v=1&program={}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json, 1)))
}

#[track_caller]
fn is_refused(fragment: &str, reason: &str) {
    let message = Link::decode(fragment).err().expect("it opened");
    assert!(message.contains(reason), "{message}");
}

/// The files in `version-1/` are never changed: users hold others like them.
#[test]
fn version_1_still_opens() {
    let project = Project {
        files: vec![
            File::source("p/Main.java", "package p;\n// Zoë says <b>&</b>\nclass Main { void main() {} }\n"),
            File { name: "lib.jar".into(), contents: Contents::Binary([0, 1, 254, 255].into()) },
        ],
        main_class: "p.Main".into(),
        arguments: "one \"two words\"".into(),
        options: "-Xint -Dk=v".into(),
        input: "Ada\n".into(),
        input_ends: true,
        seed: Some(42),
        breakpoints: [Place { file: "p/Main.java".into(), line: 3 }].into(),
        conditions: [].into(),
        view: View::Compilation,
        paused_at: Some("12.34".into()),
        ..Project::default()
    };
    assert_eq!(decode(include_str!("version-1/link.txt").trim()), Ok(project.clone()));
    let project = Project { paused_at: None, ..project };
    assert_eq!(open_work(include_str!("version-1/work.json")), Ok(Work { project, ..Work::default() }));
}

#[test]
fn a_link_keeps_the_name() {
    let title = |title: &str| {
        Link::decode(&Link::encode_with_title(&Project::default(), title).unwrap()).unwrap().title
    };
    assert_eq!(title("Übung <3> & 4"), Some("Übung <3> & 4".into()));
    assert_eq!(title(&"é\n".repeat(1000)), Some("é".repeat(60)));
    assert_eq!(title(" "), None);
}

#[test]
fn work_whose_attachment_is_lost_opens_and_names_it() {
    let files = vec![File::source("A.java", ""), File::from_bytes("a.jar", b"PK").unwrap()];
    let work = Work { project: Project { files, ..Project::default() }, ..Work::default() };
    let (opened, missing) = Work::from_json(&work.to_json(|_| "lost".into()), |_| None).unwrap();
    assert_eq!(opened.project.files, work.project.files[..1]);
    assert_eq!(missing, ["a.jar"]);
}

#[test]
fn what_cannot_be_opened_says_why() {
    is_refused("v=2&program=anything", "a later release");
    is_refused("example=sorting", "the example “sorting”");
    is_refused("example=osr&view=heap", "the view “heap”");
    for damaged in ["v=1", "v=1&program=", "v=one&program=eJw", "program=eJw", "chapter-3"] {
        is_refused(damaged, "damaged");
    }
    is_refused(&link_holding(br#"{"seed":-1}"#), "damaged");
    is_refused(&link_holding(br#"{"files":[{"name":"../A.java","text":""}]}"#), "not a plain name");
    is_refused(&link_holding(br#"{"files":[{"name":"A.java","base64":""}]}"#), "cannot be edited as text");
    assert!(open_work(r#"{"version":4}"#).unwrap_err().contains("a later release"));
    assert_eq!(Work::salvage(r#"{"version":4}"#), None);
    assert!(open_work(r#"{"version":1,"#).unwrap_err().contains("damaged"));
}

#[test]
fn keys_and_views_of_later_releases_are_passed_over() {
    let link = link_holding(br#"{"input":"a","view":"registers","colour":"red"}"#);
    assert_eq!(decode(&format!("{link}).&zoom=2")), Ok(Project { input: "a".into(), ..Project::default() }));
}

#[test]
fn links_have_a_size_limit() {
    is_refused(&format!("v=1&program={}", "A".repeat(500_001)), "too large");
    is_refused(&link_holding(&vec![b' '; 4_000_001]), "too large");
    let mut random = Rng::with_seed(1);
    for input in [" ".repeat(4_000_000), (0..600_000).map(|_| random.alphanumeric()).collect()] {
        assert!(Link::encode(&Project { input, ..Project::default() }).unwrap_err().contains("too large"));
    }
}

fn random_project(random: &mut Rng) -> Project {
    fn text(random: &mut Rng) -> String {
        let character =
            |random: &mut Rng| if random.bool() { random.char('\0'..='~') } else { random.char(..) };
        (0..random.usize(..40)).map(|_| character(random)).collect()
    }

    let files = (0..random.usize(..4)).map(|number| match random.bool() {
        true => File::source(&format!("p/É{number}.java"), &text(random)),
        false => {
            File { name: format!("{number}.jar"), contents: Contents::Binary(text(random).as_bytes().into()) }
        }
    });
    Project {
        files: files.collect(),
        main_class: text(random),
        arguments: text(random),
        options: text(random),
        input: text(random),
        input_ends: random.bool(),
        seed: random.bool().then(|| random.u32(..)),
        breakpoints: (0..random.usize(..3))
            .map(|_| Place { file: text(random), line: random.u32(..) })
            .collect(),
        conditions: (0..random.usize(..3))
            .map(|_| {
                let place = Place { file: text(random), line: random.u32(..) };
                (place, Condition { expression: text(random), hit_count: random.u32(..) })
            })
            .collect(),
        view: random.choice(View::ALL).unwrap(),
        paused_at: random.bool().then(|| text(random)),
        ..Project::default()
    }
}

fn damage(random: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let (mut bytes, index) = (bytes.to_vec(), random.usize(..bytes.len()));
    match random.u8(..4) {
        0 => bytes.truncate(index),
        1 => _ = bytes.remove(index),
        2 => bytes.insert(index, random.u8(..)),
        _ => bytes[index] = random.u8(b' '..=b'~'),
    }
    bytes
}

/// `SIPHON_FUZZ_INPUTS` says how many damaged links to try. A seed gives twenty.
#[test]
fn a_link_gives_its_own_project_or_none() {
    let inputs: u64 = std::env::var("SIPHON_FUZZ_INPUTS").map_or(6000, |count| count.parse().unwrap());
    for seed in 0..inputs.div_ceil(20) {
        let mut random = Rng::with_seed(seed);
        let project = random_project(&mut random);
        let link = Link::encode(&project).unwrap();
        assert!(
            link.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"=&-_".contains(&byte)),
            "seed {seed}"
        );
        assert_eq!(decode(&link).as_ref(), Ok(&project), "seed {seed}");

        let mut work = Work { project: project.clone(), ..Work::default() };
        work.removals.extend(work.project.remove_file("0.jar"));
        let mut attachments: Vec<Rc<[u8]>> = Vec::new();
        let json = work.to_json(|bytes| {
            attachments.push(bytes.clone());
            (attachments.len() - 1).to_string()
        });
        let opened = Work::from_json(&json, |index| Some(attachments[index.parse::<usize>().ok()?].clone()));
        assert_eq!(opened, Ok((work, Vec::new())), "seed {seed}");

        let packed = BASE64_URL_SAFE_NO_PAD.decode(link.rsplit('=').next().unwrap()).unwrap();
        let inner = &decompress_to_vec_zlib(&packed).unwrap();
        for _ in 0..10 {
            let damaged = String::from_utf8_lossy(&damage(&mut random, link.as_bytes())).into_owned();
            assert!(decode(&damaged).ok().is_none_or(|opened| opened == project), "seed {seed}: {damaged}");
            // Damage beneath the checksum may give another project, which must be a sound one.
            if let Ok(opened) = decode(&link_holding(&damage(&mut random, inner))) {
                assert_eq!(decode(&Link::encode(&opened).unwrap()), Ok(opened), "seed {seed}");
            }
        }
    }
}

#[test]
fn every_example_opens_by_its_name() {
    assert_eq!(Example::all()[0].name, "welcome");
    for example in Example::all() {
        let link = Link::decode(&format!("#example={}&view=classes", example.name)).unwrap();
        assert!(matches!(link.target, Target::Example(found) if found.title == example.title));
        assert_eq!(link.view, Some(View::Classes));
        let project = example.project();
        assert!(project.vm_options().is_ok(), "{}", example.name);
        assert!(project.breakpoints.iter().all(|place| project.line(place).is_some()), "{}", example.name);
    }
}
