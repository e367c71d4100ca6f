//! Makes the plug-ins that `-XX:PlugIns` names, and gives the VM a stand-in for each.
//!
//! Invariant: if any cannot be made, the VM exits before the program starts.

use siphon_core::compiler::{
    Candidate, Compiled, CompilerInterface, Declined, IntrinsicSummary, Policy, Request, Tier,
};
use siphon_core::{Cx, Handle, LoaderId, Options, PlugIns, Ref, Result, Symbol, Throw, Vm};
use siphon_intrinsics::Intrinsic;
use siphon_optimizing::{Optimizing, PIPELINE};

use crate::calls::{self, PlugIn, call};
use crate::values::Java;
use crate::watching::{JavaModifier, JavaProbe};
use crate::{bridge, intrinsics, lodgers};

#[derive(Clone, Default)]
pub(crate) struct Loaded {
    pub instances: Vec<Handle>,
    /// Each with the names of its passes.
    pub tiers: Vec<(PlugIn, Vec<&'static str>)>,
    pub passes: Vec<PlugIn>,
    /// The optimizing tier's passes in order, if any of them is in Java.
    pub pipeline: Vec<&'static str>,
    pub policies: Vec<PlugIn>,
    pub probes: Vec<JavaProbe>,
    pub modifiers: Vec<JavaModifier>,
    pub has_rows: bool,
}

/// Why a plug-in cannot be used.
enum Refusal {
    Said(String),
    Thrown(Throw),
}

impl From<Throw> for Refusal {
    fn from(throw: Throw) -> Refusal {
        Refusal::Thrown(throw)
    }
}

pub(crate) async fn load_all(cx: &mut Cx, loader: LoaderId) -> Result<()> {
    lodgers::initialize_enums(cx).await?;
    let mut loaded = Loaded::default();
    let mut rows = Vec::new();
    for class in cx.options().plug_ins.clone() {
        let reason = match load(cx, loader, class.trim(), &mut loaded, &mut rows).await {
            Ok(()) => continue,
            Err(Refusal::Said(reason)) => reason,
            Err(Refusal::Thrown(throw)) => {
                format!("{class} could not be made:\n{}", calls::describe(cx, throw).await)
            }
        };
        return refuse(cx, &format!("-XX:PlugIns: {reason}"));
    }
    siphon_intrinsics::set_java_rows(&rows);
    loaded.has_rows = !rows.is_empty();
    bridge(cx).loaded.replace(loaded.clone());

    let writes_code = !loaded.tiers.is_empty() || !loaded.passes.is_empty() || loaded.has_rows;
    cx.plug_in(writes_code, |plug_ins| add_stand_ins(plug_ins, loaded))?.or_else(|reason| refuse(cx, &reason))
}

fn refuse(vm: &mut Vm, reason: &str) -> Result<()> {
    vm.report(&format!("Error: {reason}"));
    vm.halt(1);
    // No more Java runs, so this is never seen.
    Err(Throw::without_message("java/lang/InternalError"))
}

async fn load(
    cx: &mut Cx,
    loader: LoaderId,
    class: &str,
    loaded: &mut Loaded,
    rows: &mut Vec<&'static Intrinsic>,
) -> Result<(), Refusal> {
    let loader = cx.loader_object(loader);
    let loader = cx.handle(loader);
    let object: Ref = call(cx, "load", (class.to_owned(), &loader)).await?;
    let object = cx.handle(object);
    if let Ok(reason) = String::from_java(cx, object.get().into()) {
        return Err(Refusal::Said(reason));
    }
    loaded.instances.push(object.clone());
    let plug_in = PlugIn { name: call::<Symbol>(cx, "name", (&object,)).await?.as_str(), object };
    if matches!(plug_in.name, "" | "interpreter") || plug_in.name.contains([',', ' ']) {
        return Err(Refusal::Said(format!(
            "{class} cannot be called \"{}\", which no flag could choose.",
            plug_in.name
        )));
    }
    let texts = |names: Vec<Symbol>| Vec::from_iter(names.into_iter().map(Symbol::as_str));

    if is(cx, &plug_in, "siphon/jit/Tier") {
        let passes = texts(call(cx, "passes", (&plug_in,)).await?);
        loaded.tiers.retain(|(earlier, _)| earlier.name != plug_in.name);
        loaded.tiers.push((plug_in.clone(), passes));
    }
    if is(cx, &plug_in, "siphon/jit/Pass") {
        let built_in = || PIPELINE.iter().map(|pass| pass.name);
        let so_far = if loaded.passes.is_empty() { built_in().collect() } else { loaded.pipeline.clone() };
        let so_far = Vec::from_iter(so_far.into_iter().map(str::to_owned));
        loaded.pipeline = texts(call(cx, "pipeline", (&plug_in, so_far)).await?);
        loaded.passes.push(plug_in.clone());
        let is_known = |name: &str| {
            built_in().chain(loaded.passes.iter().map(|pass| pass.name)).any(|known| known == name)
        };
        if let Some(name) = loaded.pipeline.iter().find(|name| !is_known(name)) {
            return Err(Refusal::Said(format!(
                "the pipeline of {class} has \"{name}\", but no pass is called that."
            )));
        }
    }
    if is(cx, &plug_in, "siphon/jit/Intrinsics") {
        rows.extend(intrinsics::write_rows(cx, &plug_in).await?);
    }
    if is(cx, &plug_in, "siphon/jit/Policy") {
        loaded.policies.push(plug_in.clone());
    }
    if is(cx, &plug_in, "siphon/jit/Probe") {
        let keeps_interpreted = call(cx, "keepsInterpreted", (&plug_in,)).await?;
        loaded.probes.push(JavaProbe::new(plug_in.clone(), keeps_interpreted));
    }
    if is(cx, &plug_in, "siphon/jit/FrameModifier") {
        loaded.modifiers.push(JavaModifier::new(plug_in));
    }
    Ok(())
}

fn is(vm: &mut Vm, plug_in: &PlugIn, interface: &str) -> bool {
    let interface = vm.library_class(interface);
    vm.is_instance(plug_in.object.get(), interface)
}

fn add_stand_ins(mut plug_ins: PlugIns, loaded: Loaded) -> PlugIns {
    if !loaded.passes.is_empty() {
        plug_ins = plug_ins.tier(StandIn { name: Optimizing.name(), passes: loaded.pipeline });
    }
    for (tier, passes) in loaded.tiers {
        plug_ins = plug_ins.tier(StandIn { name: tier.name, passes });
    }
    for policy in loaded.policies {
        plug_ins = plug_ins.policy(StandIn { name: policy.name, passes: Vec::new() });
    }
    plug_ins = loaded.probes.into_iter().fold(plug_ins, PlugIns::probe);
    loaded.modifiers.into_iter().fold(plug_ins, PlugIns::frame_modifier)
}

/// Holds the place of a tier or a policy, for which the VM asks the bridge.
struct StandIn {
    name: &'static str,
    passes: Vec<&'static str>,
}

impl Tier for StandIn {
    fn name(&self) -> &'static str {
        self.name
    }

    fn passes(&self) -> Vec<&'static str> {
        self.passes.clone()
    }

    fn intrinsics(&self) -> Vec<IntrinsicSummary> {
        Optimizing.intrinsics()
    }

    fn check_options(&self, options: &Options) -> Result<(), String> {
        Optimizing.check_options(options)
    }

    fn runs_java(&self) -> bool {
        true
    }

    fn compile(&self, _: &mut CompilerInterface, _: Request) -> Result<Compiled, Declined> {
        Err(Declined("the tier runs Java, so only the bridge can ask it".into()))
    }
}

impl Policy for StandIn {
    fn name(&self) -> &'static str {
        self.name
    }

    fn runs_java(&self) -> bool {
        true
    }

    fn choose(&self, _: &Candidate) -> Option<usize> {
        None
    }
}
