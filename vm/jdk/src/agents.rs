//! Agents: Java code that starts before `main`, and may rewrite classes, as `-javaagent` asks.
//!
//! The library has the Java half of `java.lang.instrument`: an `InstrumentationImpl` for each agent, which calls its
//! `premain` and keeps its transformers. This module is the half that HotSpot has in C.
//!
//! Invariant: in a run with no agent and no added boot path, no class takes a detour through here.

mod boot_path;
mod jar;
mod manifest;
mod natives;
mod transformation;

use std::cell::RefCell;

use siphon_core::{Cx, Handle, Ref, Result, Symbol, ThreadId, Throw, arguments};

pub(crate) use self::boot_path::BootPath;
pub(crate) use self::manifest::Description;
pub(crate) use self::natives::register;
pub use self::transformation::define_class;
use crate::environment::{Environment, os, resources};
use crate::os::Descriptor;

const INSTRUMENTATION: &str = "sun/instrument/InstrumentationImpl";
const EXIT_CODE_OF_ABORT: i32 = 134;

/// In the order in which they have started. Java knows an agent by its index.
pub(crate) type Agents = RefCell<Vec<Agent>>;

pub(crate) struct Agent {
    description: Description,
    /// `None` until its constructor has returned.
    instrumentation: Option<Handle>,
    /// Whether it has transformers that are not retransformation capable, and whether it has some that are.
    has_transformers: [bool; 2],
    /// The native method prefixes of each kind of transformer.
    prefixes: [Vec<String>; 2],
    /// The threads that are in one of its transformers.
    busy_threads: Vec<ThreadId>,
}

/// Extends the boot class path, and calls each agent's `premain`. The library must have booted.
pub(crate) async fn start_all(cx: &mut Cx) -> Result<()> {
    let command = &cx.extension::<Environment>().command;
    let mut paths = command.boot_path.clone();
    let of_jars = command.agents.iter().map(|text| Description::of_option(&*os(cx), text));
    let of_classes = command.flags.agent_classes.iter().map(|text| Ok(Description::of_flag(text)));
    let agents: Vec<Description> = match of_jars.chain(of_classes).collect() {
        Ok(agents) => agents,
        Err::<_, String>(reason) => {
            os(cx).print_line(Descriptor::STDERR, &reason);
            return Err(end(cx, 1));
        }
    };
    paths.extend(agents.iter().flat_map(|agent| agent.boot_path.clone()));
    for path in paths {
        // As on the class path, what cannot be read is passed over.
        let _ = boot_path::append(cx, &path);
    }
    for description in agents {
        let failure = format!("Error: the agent {} has failed to start", description.class);
        if let Err(throw) = start(cx, description, "loadClassAndCallPremain").await {
            os(cx).print_line(Descriptor::STDERR, &failure);
            let exception = cx.exception_object(throw).await;
            let _ = cx.call_virtual("printStackTrace", "()V", arguments![&exception]).await;
            return Err(end(cx, EXIT_CODE_OF_ABORT));
        }
    }
    Ok(())
}

/// As on HotSpot, no shutdown hook runs and no thread is awaited. So the error that this gives is never seen.
fn end(cx: &mut Cx, exit_code: i32) -> Throw {
    cx.halt(exit_code);
    Throw::without_message("java/lang/InternalError")
}

/// `starter` is the method of `InstrumentationImpl` that finds the agent's own.
async fn start(cx: &mut Cx, description: Description, starter: &str) -> Result<()> {
    let Description { jar, class, options, can_redefine, can_set_prefix, .. } = description.clone();
    let index = resources(cx).agents.borrow().len();
    resources(cx).agents.borrow_mut().push(Agent {
        description,
        instrumentation: None,
        has_transformers: [false; 2],
        prefixes: Default::default(),
        busy_threads: Vec::new(),
    });
    let prints_warning = false;
    let arguments = arguments![index as i64, can_redefine, can_set_prefix, prints_warning];
    let instrumentation = cx.construct(INSTRUMENTATION, "(JZZZ)V", arguments).await?;
    resources(cx).agents.borrow_mut()[index].instrumentation = Some(instrumentation.clone());
    if let Some(jar) = jar {
        append_to_class_path(cx, &jar).await?;
    }
    let options = options.map_or(Ref::NULL, |options| cx.new_string(&options));
    let arguments = arguments![&instrumentation, cx.new_string(&class), options];
    cx.call_virtual(starter, "(Ljava/lang/String;Ljava/lang/String;)V", arguments).await.map(drop)
}

async fn append_to_class_path(cx: &mut Cx, jar: &str) -> Result<()> {
    const APPEND: &str = "appendToClassPathForInstrumentation";
    const TAKES_STRING: &str = "(Ljava/lang/String;)V";
    let loader =
        cx.call_static("java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;", []);
    let loader = loader.await?.reference();
    let class = cx.class_of(loader);
    let Some(append) = cx.find_method(class, Symbol::new(APPEND), Symbol::new(TAKES_STRING)) else {
        let message = format!("the system class loader, {}, has no method {APPEND}", cx[class].java_name());
        return Err(Throw::new("java/lang/UnsupportedOperationException", message));
    };
    let arguments = arguments![loader, cx.new_string(jar)];
    cx.call(append, arguments).await.map(drop)
}
