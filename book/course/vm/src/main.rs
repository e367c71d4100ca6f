//! Siphon with some exercises plugged in: natively the `siphon` command, and for a browser the site's engine.
//!
//! All the exercises of one run are modules of this one crate, so the VM is linked once. A system property says which
//! of them a VM gets.

include!(concat!(env!("OUT_DIR"), "/exercises.rs"));

#[cfg(target_arch = "wasm32")]
fn main() {
    siphon_engine::choose_plug_ins(|properties| {
        let name = properties.iter().find(|(key, _)| key == siphon_kit::PROPERTY);
        siphon_kit::plug_ins(EXERCISES, name.map(|(_, name)| name.as_str()))
    });
}

/// A runaway exercise must not take the machine with it.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, 1 << 30);

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use std::time::Duration;
    use std::{env, panic, process, thread};

    let property =
        |key: &str| env::args().find_map(|text| Some(text.strip_prefix(&format!("-D{key}="))?.to_owned()));
    let Some(name) = property(siphon_kit::PROPERTY) else { siphon::run(siphon::plug_ins) };
    let tell_activity = || {
        if let activity = siphon_kit::activity()
            && !activity.is_empty()
        {
            eprintln!("The test was {activity}.");
        }
    };
    let tell_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        tell_panic(panic);
        tell_activity();
    }));
    if let Some(seconds) = property("siphon.seconds").and_then(|text| text.parse().ok()) {
        thread::spawn(move || {
            thread::sleep(Duration::from_secs(seconds));
            eprintln!("Time-out: still running after {seconds} seconds. Is there an endless loop?");
            tell_activity();
            process::exit(1)
        });
    }
    siphon::run(move || siphon_kit::plug_ins(EXERCISES, Some(&name)))
}
