//! Which allocations and checks a compilation does without, which loops have vectors, and why the others have stayed as
//! they were.

use siphon_history::Compilation;
use siphon_history::record::Remark;
use yew::prelude::*;

use super::parts::{counted, place, short};
use crate::widgets;

const MAX_REMARKS: usize = 1000;

pub(super) fn page(compilation: &Compilation) -> Html {
    if compilation.remarks.is_empty() {
        return widgets::empty(
            &format!("The {} tier has made no remark", compilation.tier),
            "The optimizing tier says here which loops have vectors, which allocations and checks it has removed, and why the others have stayed.",
        );
    }
    // In a method of the library, all of them are the library's.
    let has_own = compilation.remarks.iter().any(|remark| !remark.library);
    let (inlined, own): (Vec<&Remark>, Vec<&Remark>) =
        compilation.remarks.iter().partition(|remark| has_own && remark.library);
    html! {
        <div id="remarks" class="scrolls section" tabindex="0">
            {lists(&own)}
            if !inlined.is_empty() {
                <details>
                    <summary>{counted(inlined.len() as u64, "remark", "remarks")}{" on inlined methods of the library"}</summary>
                    {lists(&inlined)}
                </details>
            }
        </div>
    }
}

fn lists(remarks: &[&Remark]) -> Html {
    let about = |topic: &str| -> Vec<&Remark> {
        remarks.iter().copied().filter(|remark| remark.topic == topic).collect()
    };
    html! {
        for (title, remarks) in [("Loops", about("loop")), ("Allocations", about("allocation")), ("Checks", about("check"))] {
            if !remarks.is_empty() {
                <h4>{title}</h4>
                <ul class="jit-tree">{for remarks.iter().take(MAX_REMARKS).map(|remark| row(remark))}</ul>
                if remarks.len() > MAX_REMARKS {
                    <p class="jit-more note">{format!("{MAX_REMARKS} of {} are shown.", remarks.len())}</p>
                }
            }
        }
    }
}

fn row(remark: &Remark) -> Html {
    html! {
        <li style="--depth: 0">
            {widgets::badge(if remark.fate == "kept" { "bad" } else { "good" }, &remark.fate)}
            <span><b>{&remark.subject}</b>{" "}{&remark.reason}
                <span class="note">{format!(" · {}, {}", short(&remark.method), place(remark.line, remark.bci))}</span></span>
        </li>
    }
}
