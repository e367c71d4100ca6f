//! One run of one test, from the properties that ask for it to the report. `siphon-syllabus` has the other end of both.
//!
//! Invariant: a test has passed only if its function has returned to [`sit`], and no class of the student's has broken a
//! rule. That is kept here, outside the memory that Java and compiled code can write.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use siphon_bridge::lodgers;
use siphon_core::{ClassId, Cx, Event, Handle, LoaderId, MethodId, Result, ThreadId, Throw, Vm, arguments};

use crate::{Check, Exam, Test, rules};

/// Those on the command line, in order.
pub type Properties = [(String, String)];

/// What the host is to print last.
pub struct Report {
    pub has_passed: bool,
    pub text: String,
}

#[derive(Default)]
struct Sitting {
    test: String,
    tests_in_rust: &'static [(&'static str, Test)],
    seed: u64,
    /// Only work in Java has such a list.
    forbidden: Option<Vec<String>>,
    pause: Option<u32>,
    on_step: Option<fn(u32, &str)>,

    steps: u32,
    events: Vec<Event>,
    objection: Option<String>,
    has_begun: bool,
    /// It is gone while the test's latest call of the kit lasts, and so while the student's compiled code runs.
    desk: Option<Desk>,
    outcome: Option<Result<Option<u64>, String>>,
}

/// What an [`Exam`] keeps between the calls of a test in Java.
pub(crate) struct Desk {
    pub thread: ThreadId,
    pub loader: LoaderId,
    pub random: fastrand::Rng,
    pub score: Option<u64>,
}

thread_local!(static SITTING: RefCell<Sitting> = RefCell::default());
static ACTIVITY: Mutex<String> = Mutex::new(String::new());

/// The value of `siphon.KEY`.
pub fn property<'a>(properties: &'a Properties, key: &str) -> Option<&'a str> {
    let found = properties.iter().rfind(|(name, _)| name.strip_prefix("siphon.") == Some(key));
    found.map(|(_, value)| value.as_str())
}

/// Whether the VM is started for a test.
pub fn is_sitting(properties: &Properties) -> bool {
    property(properties, "test").is_some() && property(properties, "tests").is_some()
}

/// What the test was doing last, for the report of a crash or a time-out. Any thread may ask.
pub fn activity() -> String {
    ACTIVITY.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub(crate) fn prepare(properties: &Properties, tests_in_rust: &'static [(&'static str, Test)]) {
    let get = |key| property(properties, key);
    SITTING.set(Sitting {
        test: get("test").unwrap_or_default().into(),
        tests_in_rust,
        seed: get("seed").and_then(|text| text.parse().ok()).unwrap_or(0),
        forbidden: get("forbidden").map(|list| list.split_terminator(',').map(String::from).collect()),
        pause: get("pause").and_then(|text| text.parse().ok()),
        ..Sitting::default()
    });
}

/// Call it before the VM runs any Java. However that ends, `tell` then gets the report.
pub fn invigilate(vm: &mut Vm, tell: fn(&Vm, Report)) {
    vm.keep_details();
    vm.add_listener(move |vm, event| match *event {
        Event::Exit { .. } => tell(vm, SITTING.with_borrow(Sitting::report)),
        _ => SITTING.with_borrow_mut(|sitting| sitting.hear(vm, event)),
    });
    // So far it has heard only of the boot image's classes.
    SITTING.with_borrow_mut(|sitting| sitting.objection = None);
}

/// For a host that cannot ask for the [`activity`] of a VM that hangs. It hears of each step, with its number.
pub fn follow_steps(on_step: fn(u32, &str)) {
    SITTING.with_borrow_mut(|sitting| sitting.on_step = Some(on_step));
}

impl Sitting {
    fn hear(&mut self, vm: &Vm, event: &Event) {
        if let (&Event::ClassLoad { class }, Some(forbidden), None) =
            (event, &self.forbidden, &self.objection)
            && is_students(vm, class)
        {
            self.objection = rules::objection(vm[class].class_file(), forbidden);
        }
        self.events.push(event.clone());
    }

    /// It begins by ending any line that the student's code has left unfinished.
    fn report(&self) -> Report {
        let text = match (&self.objection, &self.outcome) {
            (Some(objection), _) => format!("\n----\n{objection}\nfailed at step 0"),
            (_, None) => {
                format!("\n----\nThe VM has ended before the test did.\nfailed at step {}", self.steps)
            }
            (_, Some(Err(reason))) => format!("\n----\n{reason}\nfailed at step {}", self.steps),
            (_, Some(Ok(Some(score)))) => format!("\npassed with the score {score}"),
            (_, Some(Ok(None))) => "\npassed".into(),
        };
        Report { has_passed: self.has_passed(), text }
    }

    fn has_passed(&self) -> bool {
        self.objection.is_none() && matches!(self.outcome, Some(Ok(_)))
    }
}

/// Whether it is one of the tests, or of the classes that they run.
pub(crate) fn is_examiners(vm: &Vm, class: ClassId) -> bool {
    !vm.is_library_class(class) && {
        let loader = vm.class_of(vm.loader_object(vm[class].loader));
        vm.is_library_class(loader) && vm[loader].name == "siphon/exam/TestLoader"
    }
}

pub(crate) fn is_students(vm: &Vm, class: ClassId) -> bool {
    vm[class].methods().next().is_some_and(|method| !vm.is_library_method(method)) && !is_examiners(vm, class)
}

pub(crate) fn with_events<T>(action: impl FnOnce(&[Event]) -> T) -> T {
    SITTING.with_borrow(|sitting| action(&sitting.events))
}

/// Gives whether a debugger waits for this step.
pub(crate) fn count_step(activity: String) -> bool {
    SITTING.with_borrow_mut(|sitting| {
        sitting.steps += 1;
        if let Some(on_step) = sitting.on_step {
            on_step(sitting.steps, &activity);
        }
        *ACTIVITY.lock().unwrap_or_else(PoisonError::into_inner) = activity;
        sitting.pause == Some(sitting.steps)
    })
}

pub(crate) fn take_desk(vm: &Vm) -> Result<Desk> {
    let thread = vm.current_thread();
    let desk = SITTING.with_borrow_mut(|sitting| sitting.desk.take_if(|desk| desk.thread == thread));
    desk.ok_or_else(not_the_test)
}

pub(crate) fn put_desk_back(desk: Desk) {
    SITTING.with_borrow_mut(|sitting| sitting.desk = Some(desk));
}

fn not_the_test() -> Throw {
    Throw::new("java/lang/IllegalStateException", "only the test itself may use its Exam, on its own thread")
}

/// Runs the test, and ends the VM.
pub(crate) async fn sit(mut cx: Cx, exam_in_java: Handle, loader: Handle) -> Result<()> {
    if SITTING.with_borrow_mut(|sitting| std::mem::replace(&mut sitting.has_begun, true)) {
        return Err(not_the_test());
    }
    let (name, tests, seed) =
        SITTING.with_borrow(|sitting| (sitting.test.clone(), sitting.tests_in_rust, sitting.seed));
    let loader = cx.loader_of(loader.get());
    let desk =
        Desk { thread: cx.current_thread(), loader, random: fastrand::Rng::with_seed(seed), score: None };
    let (check, mut exam) = match tests.iter().find(|test| test.0 == name) {
        Some((_, test)) => {
            let mut exam = Exam::new(cx, desk);
            (test(&mut exam).await, exam)
        }
        None => {
            lodgers::initialize_enums(&mut cx).await?;
            put_desk_back(desk);
            let check = call_test(&mut cx, loader, &name, &exam_in_java).await;
            let desk = take_desk(&cx)?;
            (check, Exam::new(cx, desk))
        }
    };
    let has_passed = SITTING.with_borrow_mut(|sitting| {
        sitting.outcome = Some(check.map(|()| exam.score));
        sitting.has_passed()
    });
    exam.halt(i32::from(!has_passed));
    Ok(())
}

async fn call_test(cx: &mut Cx, loader: LoaderId, path: &str, exam: &Handle) -> Check {
    let missing = || format!("The test is at fault: there is no static void {path}(Exam).");
    let (class, name) = path.split_once('.').ok_or_else(missing)?;
    let class = cx.load_class(loader, class).await.map_err(|_| missing())?;
    let is_test = |&method: &MethodId| {
        let method = &cx[method];
        method.name == name && method.descriptor == "(Lsiphon/exam/Exam;)V" && method.access_flags.is_static()
    };
    let method = cx[class].methods().find(is_test).ok_or_else(missing)?;
    let outcome = match cx.initialize(class).await {
        Ok(()) => cx.call(method, arguments![exam]).await.map(drop),
        thrown => thrown,
    };
    let Err(throw) = outcome else { return Ok(()) };
    let thrown = cx.exception_object(throw).await;
    let step = cx.new_string(&activity());
    let descriptor = "(Ljava/lang/Throwable;Ljava/lang/String;)Ljava/lang/String;";
    let text = cx.call_static("siphon/exam/Failure", "describe", descriptor, arguments![&thrown, step]).await;
    Err(text.map_or_else(|_| cx[cx.class_of(thrown.get())].java_name(), |text| cx.string(text.reference())))
}
