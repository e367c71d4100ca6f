//! A JVM inside a Rust program.
//!
//! The VM has a host thread of its own, since it needs a deep stack and its Java threads go on between calls. Its
//! main thread takes one call at a time from a queue, and makes it with [the routine](crate::call) that JNI uses.

mod values;

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, OnceLock};
use std::{fmt, thread};

use siphon_classfile::descriptor;
use siphon_core::{Cx, Pending, ThreadId, Throw, arguments};
use siphon_jdk::{Action, CommandLine, LateProgram};

use self::values::Given;
pub use self::values::{Argument, Object, Returned};
use crate::call::{self, Fault, Outcome, Target, wrong};
use crate::system::{Doorbell, System};

/// Why a VM has not started, or a call has given no result.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// An option is wrong, or no JDK was found. The text is what the `siphon` command would print.
    Start(String),
    /// Java has thrown. A class or a method that does not exist is one such case.
    Exception {
        /// Such as `java.lang.NumberFormatException`.
        class: String,
        /// What `getMessage` gives. `None` if that is null, or throws.
        message: Option<String>,
        /// The `Throwable` itself, on which to call `getCause` or `printStackTrace`.
        object: Object,
    },
    /// The arguments or the result do not fit the method's descriptor.
    WrongCall(String),
    /// The VM has ended with this exit code, for example by `System.exit`.
    Exited(i32),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Start(text) | Error::WrongCall(text) => f.write_str(text),
            Error::Exception { class, message: Some(message), .. } => write!(f, "{class}: {message}"),
            Error::Exception { class, message: None, .. } => f.write_str(class),
            Error::Exited(code) => write!(f, "the VM has exited with code {code}"),
        }
    }
}

impl std::error::Error for Error {}

/// A running VM. Dropping it runs the shutdown hooks and ends it, as `System.exit(0)` would.
///
/// Classes are named as in `java.lang.String` or `java/lang/String`, and are looked for on the class path. Methods
/// have a name and a descriptor, which `javap -s` shows. Access is not checked.
pub struct Jvm {
    /// `None` once the VM has been asked to end.
    calls: Option<Sender<Call>>,
    doorbell: Doorbell,
    main_thread: ThreadId,
    exit_code: Arc<OnceLock<i32>>,
    host_thread: Option<thread::JoinHandle<()>>,
}

type Call = Box<dyn for<'a> FnOnce(&'a mut Cx) -> Pin<Box<dyn Future<Output = ()> + Send + 'a>> + Send>;
type Started = Result<(Doorbell, ThreadId), Error>;

// The launcher's hook takes no data.
thread_local!(static MAILBOXES: RefCell<Option<(Receiver<Call>, Sender<Started>)>> = const { RefCell::new(None) });

enum Receiving {
    Class(String),
    New(String),
    Object(Object),
}

impl Jvm {
    /// Starts a VM with options of the `siphon` command, such as `["-cp", "classes", "-Xmx256m"]`.
    pub fn new(options: &[&str]) -> Result<Jvm, Error> {
        const PLACEHOLDER: &str = "Embedded";
        let arguments: Vec<String> =
            options.iter().chain(&[PLACEHOLDER]).map(|&word| word.to_owned()).collect();
        let (calls, queue) = mpsc::channel();
        let (announcer, announcements) = mpsc::channel();
        let exit_code = Arc::new(OnceLock::new());
        let exit = ExitCode(exit_code.clone());
        let host_thread =
            thread::Builder::new().name("VM".into()).stack_size(crate::STACK_SIZE).spawn(move || {
                MAILBOXES.set(Some((queue, announcer.clone())));
                match run(&arguments, &exit) {
                    Ok(code) => {
                        announcer.send(Err(Error::Start(format!("the VM has exited with code {code}"))))
                    }
                    Err(reason) => announcer.send(Err(Error::Start(reason))),
                }
                .ok();
                crate::raw::free_symbols();
            });
        let host_thread = Some(host_thread.map_err(|error| Error::Start(error.to_string()))?);
        let (doorbell, main_thread) = announcements.recv().map_err(|_| Error::Exited(crate::CRASHED))??;
        Ok(Jvm { calls: Some(calls), doorbell, main_thread, exit_code, host_thread })
    }

    /// Makes an instance, with the constructor that has this descriptor.
    pub fn construct(&self, class: &str, descriptor: &str, arguments: &[Argument]) -> Result<Object, Error> {
        self.invoke(Receiving::New(class.to_owned()), "<init>", descriptor, arguments)
    }

    /// Calls an instance method, as the object's class overrides it.
    pub fn call<T: Returned>(
        &self,
        object: &Object,
        name: &str,
        descriptor: &str,
        arguments: &[Argument],
    ) -> Result<T, Error> {
        self.invoke(Receiving::Object(object.clone()), name, descriptor, arguments)
    }

    /// Calls a static method. Its class is loaded and initialized first, if need be.
    pub fn call_static<T: Returned>(
        &self,
        class: &str,
        name: &str,
        descriptor: &str,
        arguments: &[Argument],
    ) -> Result<T, Error> {
        self.invoke(Receiving::Class(class.to_owned()), name, descriptor, arguments)
    }

    fn invoke<T: Returned>(
        &self,
        receiving: Receiving,
        name: &str,
        descriptor: &str,
        arguments: &[Argument],
    ) -> Result<T, Error> {
        let name = name.to_owned();
        let descriptor = descriptor.to_owned();
        let arguments = arguments.to_vec();
        let (sender, results) = mpsc::channel();
        let call: Call = Box::new(move |cx| {
            Box::pin(async move {
                let result = match perform(cx, receiving, &name, &descriptor, arguments).await {
                    Ok(result) => Ok(result),
                    Err(Fault::Wrong(reason)) => Err(Error::WrongCall(reason)),
                    Err(Fault::Thrown(throw)) => Err(exception(cx, throw).await),
                };
                sender.send(result).ok();
            })
        });
        self.calls.as_ref().and_then(|calls| calls.send(call).ok());
        self.doorbell.ring(self.main_thread);
        results.recv().unwrap_or_else(|_| Err(Error::Exited(*self.exit_code.wait())))
    }
}

impl Drop for Jvm {
    fn drop(&mut self) {
        self.calls = None;
        self.doorbell.ring(self.main_thread);
        self.host_thread.take().map(thread::JoinHandle::join);
    }
}

/// Sees that there is one, even after a panic.
struct ExitCode(Arc<OnceLock<i32>>);

impl Drop for ExitCode {
    fn drop(&mut self) {
        self.0.get_or_init(|| crate::CRASHED);
    }
}

fn run(arguments: &[String], exit: &ExitCode) -> Result<i32, String> {
    let system = Rc::new(System::without_signals().map_err(|error| error.to_string())?);
    let mut command = CommandLine::parse(arguments, &*system).map_err(|error| error.message)?;
    if command.action != Action::RunClass(arguments[arguments.len() - 1].clone())
        || !command.arguments.is_empty()
    {
        return Err("an embedded VM takes only options, and no program to run".to_owned());
    }
    command.late_program = Some(serve);
    let mut vm = crate::launch_built_in(command, &system, crate::images::FirstRun::Waits)
        .map_err(|error| error.message)?;
    let code = crate::drive(&mut vm, &system);
    siphon_jdk::finish(&vm);
    Ok(*exit.0.get_or_init(|| code))
}

/// What the main thread does in place of a `main` method.
fn serve(cx: &mut Cx) -> Pending<'_, LateProgram> {
    let (calls, announcer) = MAILBOXES.take().expect("`Jvm::new` has left them");
    Box::pin(async move {
        siphon_jdk::load_plug_ins(cx).await?;
        announcer.send(Ok((System::of(cx).doorbell(), cx.current_thread()))).ok();
        loop {
            match calls.try_recv() {
                Ok(call) => call(cx).await,
                Err(TryRecvError::Empty) => cx.await_io().await,
                Err(TryRecvError::Disconnected) => {
                    cx.call_static("java/lang/System", "exit", "(I)V", arguments![0]).await?;
                }
            }
        }
    })
}

async fn perform<T: Returned>(
    cx: &mut Cx,
    receiving: Receiving,
    name: &str,
    signature: &str,
    arguments: Vec<Argument>,
) -> Outcome<T> {
    let (class, target) = match &receiving {
        Receiving::Object(object) => {
            let object = object.handle(cx)?;
            (cx.class_of(object.get().non_null()?), Target::Virtual(object))
        }
        Receiving::Class(class) | Receiving::New(class) => {
            let loader = call::system_loader(cx).await?;
            let class = cx.load_class(loader, &class.replace('.', "/")).await?;
            (class, if matches!(receiving, Receiving::New(_)) { Target::New(class) } else { Target::Static })
        }
    };
    let method = call::find_method(cx, class, name, signature, matches!(target, Target::Static)).await?;
    let expected = descriptor::parameters(signature).count();
    let given = arguments.len();
    if expected != given {
        let plural = if expected == 1 { "" } else { "s" };
        return wrong(format!(
            "{} takes {expected} argument{plural}, and was given {given}",
            cx.method_name(method)
        ));
    }
    let result = call::call(cx, target, method, &mut Given(arguments.into_iter()), T::TYPE).await?;
    T::from_java(cx, result).map_err(|reason| Fault::Wrong(format!("{} {reason}", cx.method_name(method))))
}

async fn exception(cx: &mut Cx, throw: Throw) -> Error {
    let exception = cx.exception_object(throw).await;
    let message = cx.call_virtual("getMessage", "()Ljava/lang/String;", arguments![&exception]).await;
    let message =
        message.ok().and_then(|message| message.reference().to_option()).map(|text| cx.string(text));
    Error::Exception {
        class: cx[cx.class_of(exception.get())].java_name(),
        message,
        object: Object::new(exception),
    }
}
