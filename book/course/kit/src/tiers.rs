//! Testing compiled code: the interpreter runs a method first, and is the oracle.

use std::cell::RefCell;

use siphon_baseline::Baseline;
use siphon_core::compiler::{Candidate, Compiled, CompilerInterface, Declined, Policy, Request, Tier};
use siphon_core::{ClassId, Event, MethodId, PlugIns};
use siphon_optimizing::Optimizing;

use crate::wasm::{self, Recorded};
use crate::{Check, Exam, Meter, Outcome, expect, require, sitting};

/// A call can be interpreted through no fault of the tier's, as when it loses a bet. That does not go on.
const ATTEMPTS: usize = 5;

thread_local!(static HOT_LOOPS: RefCell<Vec<MethodId>> = const { RefCell::new(Vec::new()) });

pub fn built_in_tiers() -> PlugIns {
    PlugIns::default().tier(Baseline).tier(Optimizing)
}

/// A VM for testing a tier, which is its lowest. The baseline tier is there to compare with.
pub fn with_tier(tier: impl Tier + 'static) -> PlugIns {
    PlugIns::default().tier(Recorded(tier)).tier(Baseline).probe(Meter)
}

/// A VM whose one tier compiles the program's own methods, so that an unfinished tier cannot break the library.
pub fn for_the_program(tier: impl Tier + 'static) -> PlugIns {
    PlugIns::default().tier(ForTheProgram(tier))
}

struct ForTheProgram<T>(T);

impl<T: Tier> Tier for ForTheProgram<T> {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn passes(&self) -> Vec<&'static str> {
        self.0.passes()
    }

    fn compile(&self, vm: &mut CompilerInterface, request: Request) -> Result<Compiled, Declined> {
        if vm.class(vm.method(request.method).class).is_boot_class {
            return Err(Declined("an exercise compiles only the program's own methods".into()));
        }
        self.0.compile(vm, request)
    }
}

/// From now on the tier under test gets the hot loops of this method.
pub fn compile_loops_of(method: MethodId) {
    HOT_LOOPS.with_borrow_mut(|methods| methods.push(method));
}

/// Compiles nothing but what the test asks for.
pub(crate) struct OnRequest {
    tier_for_loops: usize,
}

impl OnRequest {
    pub const FOR_LOWEST_TIER: OnRequest = OnRequest { tier_for_loops: 0 };
    /// A tier in Java lies above the built-in ones.
    pub const FOR_HIGHEST_TIER: OnRequest = OnRequest { tier_for_loops: usize::MAX };
}

impl Policy for OnRequest {
    fn name(&self) -> &'static str {
        "on-request"
    }

    fn choose(&self, candidate: &Candidate) -> Option<usize> {
        let Request { method, osr_bci } = candidate.request;
        (osr_bci.is_some() && HOT_LOOPS.with_borrow(|methods| methods.contains(&method)))
            .then_some(self.tier_for_loops)
    }
}

impl Exam {
    /// Installs a tier's code for a method, or fails with the tier's reason.
    pub async fn require_compiled(&mut self, method: MethodId, tier: &str) -> Check {
        require!(self.try_compile(method, tier).await?, "{}", self.why_not_compiled(method));
        Ok(())
    }

    pub(crate) async fn try_compile(&mut self, method: MethodId, tier: &str) -> Result<bool, String> {
        self.step(format!("compiling {}", self.qualified_name(method))).await;
        self.compile(method, tier).await.map_err(|_| format!("no tier is called \"{tier}\""))
    }

    pub fn why_not_compiled(&self, method: MethodId) -> String {
        let mut failures = self.events(|event| match event {
            Event::CompileFailure { request, reason, .. } if request.method == method => Some(reason.clone()),
            _ => None,
        });
        let name = self.qualified_name(method);
        let reason = failures.pop().unwrap_or("nothing asked".into());
        format!("{name} was not compiled: {reason}{}", wasm::fault_in(method).unwrap_or_default())
    }

    /// The instructions of the latest function that the tier under test made of a method, such as `I32Add` and
    /// `I32Const { value: 1 }`.
    pub fn wasm_of(&self, method: MethodId) -> Vec<String> {
        wasm::instructions(method)
    }

    /// The methods with bytecode of a class, and the methods and constructors of the loaded classes that are nested in it.
    pub fn family(&self, class: &str) -> Vec<MethodId> {
        let classes = self.events(|event| match *event {
            Event::ClassLoad { class } => Some(class),
            _ => None,
        });
        let is_member = |&member: &ClassId| {
            self[member].name.split('$').next() == Some(class) && !sitting::is_students(self, member)
        };
        let members = classes.into_iter().filter(is_member);
        let methods = members.flat_map(|member| self[member].methods());
        let is_wanted = |&method: &MethodId| match self[method].name.as_str() {
            "<clinit>" => false,
            "<init>" => self[self[method].class].name != class,
            _ => self.code(method).is_some(),
        };
        methods.filter(is_wanted).collect()
    }

    /// Runs each [entry](Exam::entries) of a class in the interpreter, has a tier compile the class's
    /// [family](Exam::family), and runs the entries again. They must give the same, and unless they throw, without the
    /// interpreter's help.
    pub async fn compare_with_interpreter(&mut self, class: &str, tier: &str) -> Check {
        let entries = self.entries(class).await;
        for method in self.family(class) {
            self.require_compiled(method, "interpreter").await?;
        }
        let mut cases = Vec::new();
        for method in entries {
            for input in self.inputs(method) {
                let expected = self.run(method, &input).await;
                cases.push((method, input, expected));
            }
        }
        let family = self.family(class);
        for (method, input, expected) in cases {
            self.run_compiled(method, &input, &expected, &family, tier).await?;
        }
        Ok(())
    }

    async fn run_compiled(
        &mut self,
        method: MethodId,
        input: &[i64],
        expected: &Outcome,
        family: &[MethodId],
        tier: &str,
    ) -> Check {
        let call = self.describe_call(method, input);
        for attempt in 1.. {
            // Code that loses a bet is thrown away.
            for &member in family {
                if self.tier_of(member) != tier {
                    self.require_compiled(member, tier).await?;
                }
            }
            Meter::read();
            let actual = self.run_undisturbed(method, input).await;
            expect!(actual, *expected, "the {tier} tier's code for {call} differs from the interpreter");
            let help = Meter::read().into_iter().find(|help| family.contains(&help.method));
            let (Some(help), Outcome::Returned(..)) = (help, actual) else { break };
            require!(
                attempt < ATTEMPTS,
                "{call} gave the right result, but the interpreter ran {} instructions of {}, from index {} on",
                help.count,
                self.qualified_name(help.method),
                help.first_bci
            );
        }
        Ok(())
    }
}
