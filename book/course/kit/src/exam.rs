//! A test's hold on the VM: its classes, calls into Java, and the events so far.

use std::fmt;
use std::ops::{Deref, DerefMut};

use siphon_classfile::{Code, Kind, descriptor};
use siphon_core::{ClassId, Cx, Event, LoaderId, MethodId, Pending, ThreadId, Value, arguments};

use crate::require;
use crate::sitting::{self, Desk};

/// A test passes, or says why not.
pub type Check = Result<(), String>;

const INTS: [i64; 12] = [0, 1, -1, 2, 7, -7, 31, 32, 33, 65536, i32::MAX as i64, i32::MIN as i64];
const LONGS: [i64; 8] = [0, 1, -1, 63, 64, 1 << 32, i64::MAX, i64::MIN];
const REALS: [f64; 7] = [0.0, -0.0, 1.0, -2.5, 1e30, f64::INFINITY, f64::NAN];
const RANDOM_INPUTS: usize = 12;

/// Between them they have nearly every instruction.
const LIBRARY: [&str; 8] = [
    "java/lang/String",
    "java/lang/Math",
    "java/lang/Character",
    "java/lang/ClassLoader",
    "java/lang/StringConcatHelper",
    "java/util/Arrays",
    "java/util/concurrent/ConcurrentHashMap",
    "java/util/concurrent/atomic/AtomicLong",
];

pub struct Exam {
    cx: Cx,
    thread: ThreadId,
    loader: LoaderId,
    /// It starts from the run's seed.
    pub random: fastrand::Rng,
    /// For the leaderboard. Less is better.
    pub score: Option<u64>,
}

/// How a call ended.
#[derive(Clone, PartialEq, Eq)]
pub enum Outcome {
    /// The bits of a value. All NaNs have the same.
    Returned(Option<Kind>, i64),
    /// The name of the exception's class.
    Threw(String),
}

impl Outcome {
    pub fn int(value: i32) -> Outcome {
        Outcome::Returned(Some(Kind::Int), value.into())
    }

    fn of(value: Value) -> Outcome {
        let bits = match value {
            Value::Float(real) if real.is_nan() => Value::Float(f32::NAN).bits(),
            Value::Double(real) if real.is_nan() => Value::Double(f64::NAN).bits(),
            _ => value.bits(),
        };
        Outcome::Returned(value.kind(), bits)
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Outcome::Threw(ref class) => write!(formatter, "throws {class}"),
            Outcome::Returned(kind, bits) => match Value::from_bits(kind, bits) {
                Value::Float(real) => real.fmt(formatter),
                Value::Double(real) => real.fmt(formatter),
                _ => bits.fmt(formatter),
            },
        }
    }
}

impl Exam {
    pub(crate) fn new(cx: Cx, Desk { thread, loader, random, score }: Desk) -> Exam {
        Exam { cx, thread, loader, random, score }
    }

    pub(crate) fn into_desk(self) -> Desk {
        Desk { thread: self.thread, loader: self.loader, random: self.random, score: self.score }
    }

    /// Says what comes next, in case it crashes or never ends.
    pub fn announce(&self, activity: String) {
        sitting::count_step(activity);
    }

    /// Likewise, and gives a debugger that waits for this step a place to stop.
    pub(crate) async fn step(&mut self, activity: String) {
        if sitting::count_step(activity) {
            let method = self.method("FailingCase.comesNext").await;
            let text = self.new_string(&sitting::activity());
            self.cx.call(method, arguments![text]).await.expect("it only returns");
        }
    }

    /// What `pick` makes of the events so far, the earliest first.
    pub fn events<T>(&self, pick: impl FnMut(&Event) -> Option<T>) -> Vec<T> {
        sitting::with_events(|events| events.iter().filter_map(pick).collect())
    }

    /// Loads and initializes a class, such as `Loops` or `java/util/HashMap`.
    pub async fn class(&mut self, name: &str) -> ClassId {
        self.try_class(name).await.unwrap_or_else(|mistake| panic!("{mistake}"))
    }

    pub(crate) async fn try_class(&mut self, name: &str) -> Result<ClassId, String> {
        let class = self.cx.load_class(self.loader, name).await;
        let class = class.map_err(|_| format!("The test is at fault: it has no class {name}."))?;
        self.cx.initialize(class).await.map_err(|_| format!("{name} cannot be initialized."))?;
        Ok(class)
    }

    /// The method with a name such as `Loops.sum`.
    pub async fn method(&mut self, path: &str) -> MethodId {
        self.try_method(path).await.unwrap_or_else(|mistake| panic!("{mistake}"))
    }

    pub(crate) async fn try_method(&mut self, path: &str) -> Result<MethodId, String> {
        let missing = || format!("The test is at fault: it has no method {path}.");
        let (class, name) = path.split_once('.').ok_or_else(missing)?;
        let class = self.try_class(class).await?;
        self[class].methods().find(|&method| self[method].name == name).ok_or_else(missing)
    }

    /// The static methods of a class that are not private.
    pub async fn entries(&mut self, class: &str) -> Vec<MethodId> {
        let class = self.class(class).await;
        let is_entry = |&method: &MethodId| {
            let flags = self[method].access_flags;
            flags.is_static() && !flags.is_private() && !self[method].name.starts_with('<')
        };
        self[class].methods().filter(is_entry).collect()
    }

    /// The methods with bytecode of these classes, and then of some in the library.
    pub async fn with_library(&mut self, classes: &[&str]) -> Vec<(MethodId, Code)> {
        let mut methods = Vec::new();
        for name in classes.iter().chain(&LIBRARY) {
            let class = self.class(name).await;
            methods.extend(self[class].methods().filter_map(|method| Some((method, self.code(method)?))));
        }
        methods
    }

    pub fn code(&self, method: MethodId) -> Option<Code> {
        self.class_file_of(method).code(&self[method].declaration)
    }

    /// The bits of arguments for a method that takes numbers: awkward ones, and random ones.
    pub fn inputs(&mut self, method: MethodId) -> Vec<Vec<i64>> {
        let kinds = self.parameters(method);
        if kinds.is_empty() {
            return vec![Vec::new()];
        }
        let mut inputs: Vec<Vec<i64>> = Vec::new();
        for index in 0..INTS.len() {
            inputs.push(kinds.iter().map(|&kind| awkward(kind, index)).collect());
            inputs.push(kinds.iter().map(|&kind| awkward(kind, self.random.usize(..840))).collect());
        }
        // The one division that overflows.
        inputs.push(
            kinds.iter().zip([11, 2].iter().cycle()).map(|(&kind, &index)| awkward(kind, index)).collect(),
        );
        for index in 0..RANDOM_INPUTS {
            let limit = if index % 2 == 0 { 100 } else { i32::MAX };
            inputs.push(kinds.iter().map(|&kind| from_int(kind, self.random.i32(-limit..limit))).collect());
        }
        inputs
    }

    /// Such as `Loops::sum(3, -1)`.
    pub fn describe_call(&self, method: MethodId, input: &[i64]) -> String {
        let arguments = self.parameters(method).into_iter().zip(input);
        let arguments: Vec<String> =
            arguments.map(|(kind, &bits)| format!("{:?}", Outcome::Returned(Some(kind), bits))).collect();
        format!("{}({})", self.qualified_name(method), arguments.join(", "))
    }

    /// Calls a static method with the bits of its arguments.
    pub async fn run(&mut self, method: MethodId, input: &[i64]) -> Outcome {
        self.step(format!("running {}", self.describe_call(method, input))).await;
        self.outcome_of(method, input).await
    }

    async fn outcome_of(&mut self, method: MethodId, input: &[i64]) -> Outcome {
        let thrown = match self.start(method, input).await {
            Ok(value) => return Outcome::of(value),
            Err(thrown) => thrown,
        };
        let exception = self.cx.exception_object(thrown).await;
        Outcome::Threw(self[self.class_of(exception.get())].java_name())
    }

    /// Likewise with a time slice that never ends, so that the VM has no cause to leave compiled code.
    pub async fn run_undisturbed(&mut self, method: MethodId, input: &[i64]) -> Outcome {
        self.step(format!("running {}", self.describe_call(method, input))).await;
        let ticks = self.scheduler_mut().replace_ticks(i32::MAX);
        self.scheduler_mut().ignore_clock(true);
        let outcome = self.outcome_of(method, input).await;
        self.scheduler_mut().ignore_clock(false);
        self.scheduler_mut().replace_ticks(ticks);
        outcome
    }

    /// Calls a static method that takes nothing and must not throw.
    pub async fn perform(&mut self, path: &str) -> Check {
        let method = self.try_method(path).await?;
        let outcome = self.run(method, &[]).await;
        require!(matches!(outcome, Outcome::Returned(..)), "{path}() {outcome:?}");
        Ok(())
    }

    /// Requires that one method gives what another does, whatever the input.
    pub async fn expect_same(&mut self, method: MethodId, model: &str) -> Check {
        let model = self.method(model).await;
        for input in self.inputs(method) {
            let expected = self.run(model, &input).await;
            let actual = self.run(method, &input).await;
            let call = self.describe_call(method, &input);
            let model = self.qualified_name(model);
            crate::expect!(actual, expected, "{call} should give what {model} does");
        }
        Ok(())
    }

    fn start(&mut self, method: MethodId, input: &[i64]) -> Pending<'_, Value> {
        let arguments = self.parameters(method).into_iter().zip(input);
        self.cx.call(method, arguments.map(|(kind, &bits)| Value::from_bits(Some(kind), bits)))
    }

    pub(crate) fn parameters(&self, method: MethodId) -> Vec<Kind> {
        descriptor::parameters(&self[method].descriptor).map(Kind::of).collect()
    }
}

fn awkward(kind: Kind, index: usize) -> i64 {
    match kind {
        Kind::Long => LONGS[index % LONGS.len()],
        Kind::Float => Value::Float(REALS[index % REALS.len()] as f32).bits(),
        Kind::Double => Value::Double(REALS[index % REALS.len()]).bits(),
        Kind::Int => INTS[index % INTS.len()],
        Kind::Reference => 0,
    }
}

fn from_int(kind: Kind, value: i32) -> i64 {
    match kind {
        Kind::Long => i64::from(value) * 1_000_003,
        Kind::Float => Value::Float(value as f32 / 7.0).bits(),
        Kind::Double => Value::Double(f64::from(value) / 7.0).bits(),
        Kind::Int => value.into(),
        Kind::Reference => 0,
    }
}

impl Deref for Exam {
    type Target = Cx;

    fn deref(&self) -> &Cx {
        &self.cx
    }
}

impl DerefMut for Exam {
    fn deref_mut(&mut self) -> &mut Cx {
        &mut self.cx
    }
}
