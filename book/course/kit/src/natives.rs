//! The natives of `siphon.exam`. Each copies its arguments, makes one call of the Rust [`Exam`], and copies the result.

use siphon_bridge::lodgers::{self, Java};
use siphon_classfile::{BasicType, Code, Liveness};
use siphon_core::{ClassId, Cx, Event, Handle, MethodId, Natives, Ref, Result, Throw, Value, Vm, layout};
use siphon_history::wasm_text;
use siphon_optimizing::ir::Op;

use crate::{Exam, Meter, Outcome, compile_loops_of, graphs, sitting};

/// `"name"(argument: Type) -> Result => body;` The arguments are objects, and the body may use `await` and `?`.
macro_rules! natives {
    ($class:ident, |$exam:ident| { $($name:literal($($argument:ident: $type:ty),*) -> $result:ty => $body:expr;)* }) => {$(
        $class.task($name, |cx: Cx, _: Handle, $($argument: Handle),*| async move {
            $(let $argument = <$type as Given>::read(&cx, $argument)?;)*
            let mut lent = Lent::new(cx)?;
            #[allow(unused_variables, reason = "some only need to be the test's own calls")]
            let $exam = lent.exam();
            let result: $result = $body;
            Ok::<_, Throw>(result)
        });
    )*};
}

pub(crate) fn register(natives: &mut Natives) {
    lodgers::add_questions(natives);
    natives.class("siphon/exam/PassUnderTest").native("noteNodes", |vm: &mut Vm, side: i32| {
        lodgers::with_graph(vm, |graph| graphs::note(graph, usize::from(side != 0)))
    });
    let class = natives.class("siphon/exam/Exam");
    class.task("sit", sitting::sit).task("score", score).task("expectFewerNodes", expect_fewer_nodes);
    class
        .native("bytesOf", bytes_of)
        .native("referenceOffsets", reference_offsets)
        .native("referenceAt", reference_at);
    natives!(class, |exam| {
        "step"(activity: String) -> () => exam.step(activity).await;
        "plugIn"(mirror: Handle) -> Ref => {
            lodgers::plug_in_of(exam, exam.class_of_mirror(mirror.get())).unwrap_or(Ref::NULL)
        };

        "vm"() -> Ref => {
            let class = exam.library_class("siphon/jit/Questions");
            exam.instantiate(class).await?
        };
        "class_"(name: String) -> Ref => give(exam.try_class(&name).await.map_err(failure)?, exam);
        "method"(path: String) -> Ref => give(exam.try_method(&path).await.map_err(failure)?, exam);
        "methods"(class: ClassId) -> Ref => give(Vec::from_iter(exam[class].methods()), exam);
        "entries"(class: Subject) -> Ref => {
            let class = class.load(exam).await?;
            give(exam.entries(class).await, exam)
        };
        "family"(class: String) -> Ref => give(exam.family(&class), exam);
        "withLibrary"(classes: Vec<String>) -> Ref => {
            for class in &classes {
                exam.try_class(class).await.map_err(failure)?;
            }
            let methods = exam.with_library(&Vec::from_iter(classes.iter().map(String::as_str))).await;
            give(Vec::from_iter(methods.into_iter().map(|(method, _)| method)), exam)
        };
        "bytecode"(method: MethodId) -> Ref => {
            let code = exam.code(method).ok_or_else(|| Throw::illegal_argument("the method has no bytecode"))?;
            exam.new_array_from(&Vec::from_iter(code.bytecode.into_iter().map(u8::cast_signed)))
        };
        "liveLocals"(method: MethodId) -> Ref => give(live_locals(exam, method)?, exam);
        "decode"(bytecode: Handle) -> Ref => decode(exam, bytecode.get().non_null()?)?;

        "inputs"(method: MethodId) -> Ref => {
            let inputs = exam.inputs(method);
            give(Vec::from_iter(inputs.iter().map(|input| exam.new_array_from(input))), exam)
        };
        "describeCall"(method: MethodId, input: Input) -> Ref => give(exam.describe_call(method, &input.0), exam);
        "run"(method: MethodId, input: Input) -> Ref => {
            let outcome = exam.run(method, input.fitting(exam, method)?).await;
            boxed(exam, outcome)
        };
        "runUndisturbed"(method: MethodId, input: Input) -> Ref => {
            let outcome = exam.run_undisturbed(method, input.fitting(exam, method)?).await;
            boxed(exam, outcome)
        };
        "perform"(path: String) -> () => exam.perform(&path).await.map_err(failure)?;
        "trace"(method: MethodId, input: Input) -> Ref => {
            Meter::begin_trace(method);
            exam.run(method, input.fitting(exam, method)?).await;
            exam.new_array_from(&Meter::end_trace())
        };
        "interpreted(Lsiphon/jit/MethodId;)J"(method: MethodId) -> i64 => {
            Meter::read().iter().filter(|part| part.method == method).map(|part| part.count as i64).sum()
        };
        "interpreted()J"() -> i64 => Meter::total() as i64;
        "fuelUsed"() -> i64 => exam.fuel_used().ok_or_else(|| Throw::illegal_argument("-XX:+MeterFuel is off"))? as i64;
        "collectGarbage"() -> () => exam.collect_garbage();

        "compile"(method: MethodId, tier: String) -> bool => exam.try_compile(method, &tier).await.map_err(failure)?;
        "requireCompiled"(method: MethodId, tier: String) -> () => exam.require_compiled(method, &tier).await.map_err(failure)?;
        "whyNotCompiled"(method: MethodId) -> Ref => give(exam.why_not_compiled(method), exam);
        "tierOf"(method: MethodId) -> Ref => give(exam.tier_of(method).to_owned(), exam);
        "compileLoopsOf"(method: MethodId) -> () => compile_loops_of(method);
        "compareWithInterpreter"(class: Subject, tier: String) -> () => {
            let class = class.load(exam).await?;
            exam.compare_with_interpreter(class, &tier).await.map_err(failure)?
        };
        "loopDepths"(method: MethodId, sort: String) -> Ref => give(graphs::loop_depths(method, |op| is_of_sort(op, &sort)), exam);
        "wasmOf"(method: MethodId) -> Ref => give(wasm_of(exam, method), exam);
        "partsOfEvents"(method: MethodId) -> Ref => give(exam.events(|event| parts_of(event, method)).concat(), exam);
    });
}

/// The exam, for as long as one native lasts.
struct Lent(Option<Exam>);

impl Lent {
    fn new(cx: Cx) -> Result<Lent> {
        let desk = sitting::take_desk(&cx)?;
        Ok(Lent(Some(Exam::new(cx, desk))))
    }

    fn exam(&mut self) -> &mut Exam {
        self.0.as_mut().expect("it is only taken when this is dropped")
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        if let Some(exam) = self.0.take() {
            sitting::put_desk_back(exam.into_desk());
        }
    }
}

trait Given: Sized {
    fn read(vm: &Vm, argument: Handle) -> Result<Self>;
}

macro_rules! copied {
    ($($type:ty),*) => {$(
        impl Given for $type {
            fn read(vm: &Vm, argument: Handle) -> Result<Self> {
                Java::from_java(vm, argument.get().into())
            }
        }
    )*};
}

copied!(String, Vec<String>, MethodId, ClassId);

impl Given for Handle {
    fn read(_: &Vm, argument: Handle) -> Result<Handle> {
        Ok(argument)
    }
}

/// The name of a class, which the test's author may have misspelt.
struct Subject(String);

impl Given for Subject {
    fn read(vm: &Vm, argument: Handle) -> Result<Subject> {
        String::read(vm, argument).map(Subject)
    }
}

impl Subject {
    async fn load(&self, exam: &mut Exam) -> Result<&str> {
        exam.try_class(&self.0).await.map(|_| self.0.as_str()).map_err(failure)
    }
}

struct Input(Vec<i64>);

impl Given for Input {
    fn read(vm: &Vm, argument: Handle) -> Result<Input> {
        Ok(Input(vm.elements(argument.get().non_null()?)))
    }
}

impl Input {
    fn fitting(&self, exam: &Exam, method: MethodId) -> Result<&[i64]> {
        let kinds = exam.parameters(method);
        let is_number_or_null =
            |(kind, bits): (&_, &i64)| *kind != siphon_classfile::Kind::Reference || *bits == 0;
        let fits = kinds.len() == self.0.len() && kinds.iter().zip(&self.0).all(is_number_or_null);
        match fits && exam[method].access_flags.is_static() {
            true => Ok(&self.0),
            false => Err(Throw::illegal_argument(
                "the method must be static, and have a number for each parameter",
            )),
        }
    }
}

fn failure(message: String) -> Throw {
    Throw::new("siphon/exam/Failure", message)
}

fn give(value: impl Java, vm: &mut Vm) -> Ref {
    value.to_java(vm).reference()
}

fn boxed(vm: &mut Vm, outcome: Outcome) -> Ref {
    match outcome {
        Outcome::Returned(None, _) => Ref::NULL,
        Outcome::Returned(kind, bits) => vm.box_value(Value::from_bits(kind, bits)),
        Outcome::Threw(exception) => {
            let class = vm.library_class("siphon/exam/Exam$Threw");
            let name = exception.to_java(vm);
            vm.new_record(class, &[name])
        }
    }
}

async fn score(cx: Cx, _: Handle, score: i64) -> Result<()> {
    Lent::new(cx)?.exam().score = Some(score.max(0) as u64);
    Ok(())
}

async fn expect_fewer_nodes(cx: Cx, _: Handle, class: Handle, most: i32, sorts: Handle) -> Result<()> {
    let class = Subject::read(&cx, class)?;
    let sorts = Vec::<String>::read(&cx, sorts)?;
    let is_counted = |op: Op| sorts.iter().any(|sort| is_of_sort(op, sort));
    let mut lent = Lent::new(cx)?;
    let class = class.load(lent.exam()).await?;
    lent.exam().expect_fewer_nodes(class, most as usize, is_counted).await.map_err(failure)
}

/// A sort is such as `Binary`, or `Binary(Multiply)`.
fn is_of_sort(op: Op, sort: &str) -> bool {
    let text = format!("{op:?}");
    text == sort || text.split(['(', ' ']).next() == Some(sort)
}

fn live_locals(vm: &mut Vm, method: MethodId) -> Result<Vec<Vec<u16>>> {
    let body = vm.with_interface(|vm| vm.body(method));
    let body = body.ok_or_else(|| Throw::illegal_argument("the method has no bytecode"))?;
    let liveness = Liveness::analyze(&body.code, &body.types);
    let live_at = |bci| Vec::from_iter((0..body.code.max_locals).filter(|&slot| liveness.is_live(bci, slot)));
    let reachable = (0..body.code.end()).filter(|&bci| body.types.stack_height(bci).is_some());
    Ok(reachable.map(live_at).collect())
}

fn decode(vm: &mut Vm, bytecode: Ref) -> Result<Ref> {
    let bytecode: Vec<u8> = vm.elements::<i8>(bytecode).into_iter().map(i8::cast_unsigned).collect();
    if bytecode.len() > usize::from(u16::MAX) {
        return Err(failure(format!("The bytecode has {} bytes, which no method may.", bytecode.len())));
    }
    let code = Code { bytecode, ..Code::default() };
    let mut instructions = Vec::new();
    let mut bci = 0;
    while bci < code.end() {
        let malformed = |error| failure(format!("The bytecode is malformed at {bci}: {error}"));
        let (instruction, next) = code.decode(bci).map_err(malformed)?;
        instructions.push((bci, instruction, next));
        bci = next;
    }
    Ok(give(instructions, vm))
}

fn wasm_of(exam: &Exam, method: MethodId) -> Vec<String> {
    let mut functions = exam.events(|event| match event {
        Event::Code(report) if report.request.method == method => Some(report.wasm.clone()),
        _ => None,
    });
    let lines = functions.pop().map(|body| wasm_text::function(&body, &wasm_text::Names::default()));
    lines.into_iter().flatten().map(|line| line.text).collect()
}

/// The fields of an `Exam.Event`.
fn parts_of(event: &Event, wanted: MethodId) -> Option<[String; 3]> {
    let (method, kind, tier, reason) = match *event {
        Event::Compile { request, tier, .. } if request.osr_bci.is_some() => {
            (request.method, "loop compiled", tier, String::new())
        }
        Event::Compile { request, tier, .. } => (request.method, "compiled", tier, String::new()),
        Event::CompileFailure { request, tier, ref reason } => {
            (request.method, "not compiled", tier, reason.clone())
        }
        Event::Invalidate { request, tier, ref reason } => {
            (request.method, "invalidated", tier, reason.clone())
        }
        Event::Osr { method, tier, .. } => (method, "loop entered", tier, String::new()),
        Event::Deoptimize { method, tier, reason, .. } => {
            (method, "deoptimized", tier, format!("{reason:?}"))
        }
        Event::Intrinsic { target, tier, is_used: true, reason, .. } => {
            (target, "replaced", tier, reason.into())
        }
        _ => return None,
    };
    (method == wanted).then(|| [kind.into(), tier.into(), reason])
}

/// Its size, and the offsets of its references.
fn shape_of(vm: &Vm, object: Ref) -> (u32, Vec<i32>) {
    let class = vm.class_of(object);
    let Some(component) = vm[class].component() else {
        let fields = vm.superclasses(class).flat_map(|class| vm[class].fields()).map(|field| &vm[field]);
        let references = fields
            .filter(|field| !field.access_flags.is_static() && field.basic_type == BasicType::Reference);
        let record: u32 = vm.read(object.address() + layout::object::CLASS);
        return (
            vm.read(record + layout::class::INSTANCE_SIZE),
            references.map(|field| field.offset as i32).collect(),
        );
    };
    let element = vm[component].basic_type();
    let end = layout::array::ELEMENTS + element.size() * vm.array_length(object);
    let offsets = (layout::array::ELEMENTS..end).step_by(4).take_while(|_| element == BasicType::Reference);
    (end.next_multiple_of(8), offsets.map(u32::cast_signed).collect())
}

fn bytes_of(vm: &mut Vm, _: Ref, object: Ref) -> Result<Ref> {
    let bytes = vm.read_bytes(object.non_null()?.address(), shape_of(vm, object).0);
    Ok(vm.new_array_from(&Vec::from_iter(bytes.into_iter().map(u8::cast_signed))))
}

fn reference_offsets(vm: &mut Vm, _: Ref, object: Ref) -> Result<Ref> {
    let (_, offsets) = shape_of(vm, object.non_null()?);
    Ok(vm.new_array_from(&offsets))
}

fn reference_at(vm: &mut Vm, _: Ref, object: Ref, offset: i32) -> Result<Ref> {
    if vm[vm.class_of(object.non_null()?)].component().is_some() {
        let index = offset.wrapping_sub_unsigned(layout::array::ELEMENTS) / 4;
        return Ok(vm.element(object, index as u32));
    }
    Ok(vm.get_at(object, offset as u32))
}
