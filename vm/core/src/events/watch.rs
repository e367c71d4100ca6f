//! What the VM keeps only for those who listen: the events' numbers, and how much detail they have had.

use rustc_hash::FxHashMap;
use siphon_classfile::VerifyError;
use siphon_jit::{ClassId, MethodId};

use super::{CollectionReport, Event, FailedGuard, Trigger};
use crate::Vm;
use crate::classes::ClassTable;
use crate::ids::{CompilationId, SiteId, ThreadId};

/// Bytes of graphs and Wasm after which only methods that are named get details. It bounds what watching costs.
const DETAIL_BUDGET: usize = 4 << 20;

/// About the bytes that one takes in the log.
const REMARK_SIZE: usize = 200;

/// An exit may be taken millions of times.
const THAWS_PER_SITE: u32 = 8;

type Listener = Box<dyn FnMut(&Vm, &Event)>;

#[derive(Default)]
pub(crate) struct Watch {
    pub(super) listeners: Vec<Listener>,
    pub keeps_details: bool,
    /// Whether a thread has ever awaited news of memory.
    pub has_memory_watcher: bool,
    /// Whether the broker at work is that of the plug-ins' own code.
    pub is_muted: bool,
    /// The thread that listeners were last told of.
    pub announced_thread: Option<ThreadId>,
    detail_size: usize,
    pub(super) event_count: u64,
    /// The number of the compilation that the event being heard is about.
    pub(super) heard_compilation: Option<u32>,
    /// The guard of the deoptimization that is being heard.
    pub heard_guard: Option<FailedGuard>,
    /// The collection that is being heard.
    pub heard_collection: Option<CollectionReport>,
    /// An index is used again when its code has been freed, and a number never.
    compilation_numbers: FxHashMap<CompilationId, u32>,
    compilation_count: u32,
    /// In nanoseconds.
    pub compile_time: u64,
    /// The site of a deoptimization whose frames are still to be reported, and the number of its event.
    leaving: Option<(SiteId, u64)>,
    /// By the number of the compilation, and the site.
    thaws: FxHashMap<(Option<u32>, SiteId), u32>,
    /// All that a method's compiled code has had, in any tier.
    samples: FxHashMap<MethodId, u32>,
    pub(super) load_triggers: FxHashMap<ClassId, Trigger>,
    pub(super) triggers: FxHashMap<ClassId, Trigger>,
    pub(super) verify_errors: FxHashMap<ClassId, VerifyError>,
}

impl Watch {
    pub(super) fn count(&mut self, event: &Event) {
        match event {
            Event::Graph { text, .. } => self.detail_size += text.len(),
            Event::Remarks { remarks, .. } => self.detail_size += REMARK_SIZE * remarks.len(),
            Event::Code(report) if report.is_whole => self.detail_size += report.weight(),
            _ => self.event_count += u64::from(!event.is_detail()),
        }
    }

    pub(super) fn has_room_for_details(&self) -> bool {
        self.detail_size < DETAIL_BUDGET
    }

    pub fn forget_unloaded(&mut self, classes: &ClassTable) {
        self.samples.retain(|&method, _| !classes.is_unloaded(method));
        self.verify_errors.retain(|&class, _| classes.has_class(class));
        for triggers in [&mut self.load_triggers, &mut self.triggers] {
            triggers.retain(|&class, _| classes.has_class(class));
            for trigger in triggers.values_mut() {
                let is_gone = match *trigger {
                    Trigger::Code(method, _) => classes.is_unloaded(method),
                    Trigger::Subclass(class) | Trigger::Verification(class) => !classes.has_class(class),
                    Trigger::Vm | Trigger::Unloaded => continue,
                };
                if is_gone {
                    *trigger = Trigger::Unloaded;
                }
            }
        }
    }

    pub fn count_sample(&mut self, method: MethodId) {
        let count = self.samples.entry(method).or_default();
        *count = count.saturating_add((!self.is_muted).into());
    }

    pub fn samples(&self, method: MethodId) -> u32 {
        self.samples.get(&method).copied().unwrap_or(0)
    }

    pub fn begin_compilation(&mut self, compilation: CompilationId) {
        if self.is_muted {
            self.compilation_numbers.remove(&compilation);
        } else {
            self.compilation_count += 1;
            self.compilation_numbers.insert(compilation, self.compilation_count);
        }
    }

    /// Its `id` in the event log.
    pub fn compilation_number(&self, compilation: CompilationId) -> Option<u32> {
        self.compilation_numbers.get(&compilation).copied()
    }

    /// The latest event was a deoptimization at this site. Its frames are reported later, when it has them.
    pub fn await_thaw(&mut self, compilation: CompilationId, site: SiteId) {
        if self.keeps_details && !self.is_muted {
            let count = self.thaws.entry((self.compilation_number(compilation), site)).or_default();
            *count = count.saturating_add(1);
            self.leaving = (*count <= THAWS_PER_SITE).then_some((site, self.event_count));
        }
    }

    pub fn awaits_thaw(&self, site: SiteId) -> bool {
        self.leaving.is_some_and(|leaving| leaving.0 == site)
    }

    /// The number of the deoptimization's event, if the frames at this site are awaited.
    pub fn take_awaited_thaw(&mut self, site: SiteId) -> Option<u64> {
        self.leaving.take_if(|leaving| leaving.0 == site).map(|leaving| leaving.1)
    }
}
