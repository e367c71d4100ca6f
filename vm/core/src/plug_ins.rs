//! Plug-ins: all that is added to a VM from outside. Each has a name, by which a `-XX:` flag chooses it.

use std::rc::Rc;

use siphon_jit::{Options, Policy, Tier, Tiered};

use crate::jit::FrameModifier;
use crate::natives::Natives;
use crate::probes::Probe;
use crate::values::Result;

/// What a VM is made with. By default it has the `tiered` policy, and nothing else.
pub struct PlugIns {
    pub(crate) tiers: Vec<Rc<dyn Tier>>,
    pub(crate) policies: Vec<Rc<dyn Policy>>,
    pub(crate) probes: Vec<Rc<dyn Probe>>,
    pub(crate) frame_modifiers: Vec<Rc<dyn FrameModifier>>,
    pub(crate) natives: Option<Box<Natives>>,
}

impl Default for PlugIns {
    fn default() -> PlugIns {
        let policies: Vec<Rc<dyn Policy>> = vec![Rc::new(Tiered)];
        PlugIns { tiers: vec![], policies, probes: vec![], frame_modifiers: vec![], natives: None }
    }
}

impl PlugIns {
    /// Adds a tier above the earlier ones, or in the place of the one with the same name.
    pub fn tier(mut self, tier: impl Tier + 'static) -> PlugIns {
        match self.tiers.iter_mut().find(|earlier| earlier.name() == tier.name()) {
            Some(earlier) => *earlier = Rc::new(tier),
            None => self.tiers.push(Rc::new(tier)),
        }
        self
    }

    /// Adds a policy. It is used only if `-XX:Policy` names it.
    pub fn policy(mut self, policy: impl Policy + 'static) -> PlugIns {
        self.policies.push(Rc::new(policy));
        self
    }

    /// Adds a probe. It is used unless `-XX:Probes` is given and leaves it out.
    pub fn probe(mut self, probe: impl Probe + 'static) -> PlugIns {
        self.probes.push(Rc::new(probe));
        self
    }

    /// Adds a frame modifier. It is used unless `-XX:FrameModifiers` is given and leaves it out.
    pub fn frame_modifier(mut self, modifier: impl FrameModifier + 'static) -> PlugIns {
        self.frame_modifiers.push(Rc::new(modifier));
        self
    }

    /// Adds native methods for classes that are not the library's, whichever loader defines them.
    pub fn natives(mut self, register: impl FnOnce(&mut Natives)) -> PlugIns {
        register(self.natives.get_or_insert_default());
        self
    }

    /// Refuses options that name what is not here. A list that the user has not given becomes that of all names.
    pub fn complete(&self, options: &mut Options) -> Result<(), String> {
        self.tiers.iter().try_for_each(|tier| tier.check_options(options))?;
        let mut passes: Vec<&str> = self.tiers.iter().flat_map(|tier| tier.passes()).collect();
        passes.sort_unstable();
        passes.dedup();
        check("pass", &options.disabled_passes, &passes)?;
        let policies = names("policy", self.policies.iter().map(|policy| policy.name()))?;
        check("policy", std::slice::from_ref(&options.policy), &policies)?;
        complete("tier", &mut options.tiers, self.tiers.iter().map(|tier| tier.name()))?;
        complete("probe", &mut options.probes, self.probes.iter().map(|probe| probe.name()))?;
        let modifiers = self.frame_modifiers.iter().map(|modifier| modifier.name());
        complete("frame modifier", &mut options.frame_modifiers, modifiers)
    }

    /// Those that completed options choose.
    pub(crate) fn chosen(mut self, options: &Options) -> PlugIns {
        let has = |list: &Option<Vec<String>>, name: &str| list.iter().flatten().any(|chosen| chosen == name);
        self.tiers.retain(|tier| has(&options.tiers, tier.name()));
        self.policies.retain(|policy| policy.name() == options.policy);
        self.probes.retain(|probe| has(&options.probes, probe.name()));
        self.frame_modifiers.retain(|modifier| has(&options.frame_modifiers, modifier.name()));
        self
    }
}

fn names(what: &str, all: impl Iterator<Item = &'static str>) -> Result<Vec<&'static str>, String> {
    let mut names = Vec::new();
    for name in all {
        if names.contains(&name) {
            return Err(format!("there is more than one {what} called \"{name}\""));
        }
        names.push(name);
    }
    Ok(names)
}

fn complete(
    what: &str,
    wanted: &mut Option<Vec<String>>,
    all: impl Iterator<Item = &'static str>,
) -> Result<(), String> {
    let known = names(what, all)?;
    check(what, wanted.get_or_insert_with(|| known.iter().map(|&name| name.into()).collect()), &known)
}

fn check(what: &str, wanted: &[String], known: &[&str]) -> Result<(), String> {
    match wanted.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) if known.is_empty() => Err(format!("there is no {what} called \"{name}\", nor any other")),
        Some(name) => Err(format!("there is no {what} called \"{name}\"; choose from: {}", known.join(", "))),
        None => Ok(()),
    }
}
