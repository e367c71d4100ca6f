//! Events as lines of JSON. Adding a kind or a key keeps the version; changing or removing one does not.

use serde_json::{Value, json};

use crate::{Event, MethodId, Vm};

const VERSION: u32 = 1;

impl Event {
    /// The first line of an event log.
    pub fn log_header() -> String {
        json!({ "kind": "header", "format": "siphon-events", "version": VERSION }).to_string()
    }

    /// Its line in the event log, if it has one. Only a listener that is hearing the event may ask.
    pub fn log_line(&self, vm: &Vm) -> Option<String> {
        let about = |kind: &str, method: MethodId, mut record: Value| {
            record["kind"] = kind.into();
            record["class"] = vm[vm[method].class].java_name().into();
            record["method"] = vm.qualified_name(method).into();
            record["descriptor"] = vm[method].descriptor.as_str().into();
            record
        };
        let mut record = match self {
            Event::ClassLoad { class } => json!({ "kind": "class-load", "class": vm[*class].java_name() }),
            Event::Compile { request, tier, size } => about(
                "compile",
                request.method,
                json!({ "tier": tier, "entry": request.osr_bci, "installed": true, "size": size }),
            ),
            Event::CompileFailure { request, tier, reason } => about(
                "compile",
                request.method,
                json!({ "tier": tier, "entry": request.osr_bci, "installed": false, "reason": reason }),
            ),
            Event::Invalidate { request, tier, reason } => about(
                "invalidate",
                request.method,
                json!({ "tier": tier, "entry": request.osr_bci, "reason": reason }),
            ),
            Event::Inline { request, tier, caller, bci, target, is_inlined, reason } => about(
                "inline",
                request.method,
                json!({
                    "tier": tier, "caller": vm.qualified_name(*caller), "bci": bci,
                    "target": vm.qualified_name(*target), "inlined": is_inlined, "reason": reason,
                }),
            ),
            Event::Intrinsic { request, tier, caller, bci, target, is_used, reason } => about(
                "intrinsic",
                request.method,
                json!({
                    "tier": tier, "caller": vm.qualified_name(*caller), "bci": bci,
                    "target": vm.qualified_name(*target), "used": is_used, "reason": reason,
                }),
            ),
            Event::Osr { method, bci, tier } => {
                let prologue = vm.top_frame().map(|frame| frame.prologue(vm));
                about("osr", *method, json!({ "tier": tier, "bci": bci, "prologue": prologue }))
            }
            Event::Deoptimize { method, bci, tier, reason } => {
                about("deopt", *method, json!({ "tier": tier, "bci": bci, "reason": reason.to_string() }))
            }
            Event::Collection { is_full, before, after, nanos } => {
                json!({ "kind": "gc", "full": is_full, "before": before, "after": after, "nanos": nanos })
            }
            Event::ThreadSwitch { to } => json!({ "kind": "thread-switch", "thread": vm.thread_name(*to) }),
            Event::Graph { .. } | Event::Wasm { .. } => return None,
        };
        record["time"] = (vm.uptime() / 1000).into();
        record.as_object_mut()?.retain(|_, value| !value.is_null());
        Some(record.to_string())
    }
}
