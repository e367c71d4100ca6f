//! Runs one test natively. With no test on its command line it is the `siphon` command, on which the tool runs javac.
//!
//! Java gets a [confined](siphon::run_confined) system. On Linux the kernel also refuses the process all that it no longer
//! needs (`system_calls`), which holds for work in Rust too, and if a tier's code should corrupt the VM.
//!
//! Invariant: the process of a test exits with zero only if the kit says that it has passed.

#[cfg(target_os = "linux")]
mod system_calls;

use std::path::PathBuf;
use std::time::Duration;
use std::{env, panic, process, thread};

use siphon_kit::{Exercise, property};

/// A runaway exercise must not take the machine with it.
#[global_allocator]
static ALLOCATOR: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, 1 << 30);

/// `exercises` has the work and the tests that are in Rust.
pub fn run(exercises: &'static [Exercise]) -> ! {
    let as_property = |text: String| {
        let (key, value) = text.strip_prefix("-D")?.split_once('=')?;
        Some((key.to_owned(), value.to_owned()))
    };
    let properties: Vec<(String, String)> = env::args().filter_map(as_property).collect();
    let number = |key| property(&properties, key).and_then(|text| text.parse::<u64>().ok());
    let seconds = number("seconds");
    if !siphon_kit::is_sitting(&properties) {
        seconds.into_iter().for_each(end_after);
        siphon::run(siphon::plug_ins)
    }
    let tell_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        tell_panic(panic);
        tell_activity();
    }));

    let class_path = env::args().skip_while(|argument| argument != "-cp").nth(1);
    let folders =
        class_path.as_deref().into_iter().chain(property(&properties, "tests")).map(PathBuf::from).collect();
    let megabytes = number("megabytes");
    let plug_ins = move || {
        // The boot image has been built by now, if it had to be.
        seconds.into_iter().for_each(end_after);
        if let Some(megabytes) = megabytes {
            ALLOCATOR.set_limit((megabytes as usize) << 20).expect("the VM itself needs less");
        }
        #[cfg(target_os = "linux")]
        system_calls::give_up();
        siphon_kit::plug_ins(exercises, &properties)
    };
    siphon::run_confined(folders, plug_ins, |vm| {
        siphon_kit::invigilate(vm, |_, report| {
            println!("{}", report.text);
            process::exit((!report.has_passed).into())
        });
    })
}

fn end_after(seconds: u64) {
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(seconds));
        eprintln!("\nTime-out: still running after {seconds} seconds. Is there an endless loop?");
        tell_activity();
        process::exit(TIMED_OUT)
    });
}

/// As for the command `timeout`.
const TIMED_OUT: i32 = 124;

fn tell_activity() {
    let activity = siphon_kit::activity();
    if !activity.is_empty() {
        eprintln!("The test was {activity}.");
    }
}
