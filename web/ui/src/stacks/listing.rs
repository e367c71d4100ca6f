//! A method's bytecode, with the current instruction marked and explained.

use siphon_protocol::debugger::{Listing, Part};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::parts;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub listing: Listing,
}

#[component]
pub fn Bytecode(Props { listing }: &Props) -> Html {
    let list = use_node_ref();
    use_effect_with((list.clone(), listing.title.clone(), listing.current), |(list, ..)| {
        scroll_to_current(list)
    });
    let current = listing.instructions.iter().find(|instruction| Some(instruction.bci) == listing.current);
    let previous_lines =
        [None].into_iter().chain(listing.instructions.iter().map(|instruction| instruction.line));
    html! {
        <section class="bytecode" aria-label="Bytecode">
            <h4 class="clipped" title={listing.title.clone()}>{&listing.title}</h4>
            if let Some(current) = current {
                <p id="explanation"><code>{current.text.split(' ').next()}</code>{" "}{&listing.explanation}</p>
            }
            <ol ref={list} tabindex="0" aria-label="Instructions">
                for (instruction, previous_line) in listing.instructions.iter().zip(previous_lines) {
                    <li class={classes!((Some(instruction.bci) == listing.current).then_some("is-current"))}
                        aria-current={(Some(instruction.bci) == listing.current).then_some("step")}>
                        <span class="number">{instruction.bci}</span>
                        <code title={instruction.text.clone()}>{&instruction.text}</code>
                        if let Some(line) = instruction.line.filter(|&line| Some(line) != previous_line) {
                            <span class="note">{"line "}{line}</span>
                        }
                    </li>
                }
            </ol>
            {parts::left_out(Part::Instructions, listing.left_out, "instruction")}
        </section>
    }
}

/// Only the list moves, and only if it has to.
fn scroll_to_current(list: &NodeRef) {
    let Some(list) = list.cast::<HtmlElement>() else { return };
    let Ok(Some(row)) = list.query_selector(".is-current") else { return };
    let row = row.get_bounding_client_rect();
    let frame = list.get_bounding_client_rect();
    if row.top() < frame.top() || row.bottom() + row.height() > frame.bottom() {
        list.set_scroll_top(list.scroll_top() + (row.top() - frame.top() - frame.height() / 3.0) as i32);
    }
}
