//! The Classes view: the loaded classes, and all about one of them.

use siphon_protocol::debugger::{Class, Classes, Part};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::listing::Bytecode;
use super::{frames, model, parts};
use crate::widgets::{self, Tabs};

const TABLES: [(&str, [&str; 3]); 3] = [
    ("Constant pool", ["Index", "Kind", "Value"]),
    ("Dispatch table", ["Slot", "A call runs", "Origin"]),
    ("Fields", ["Offset", "Field", "Declared in"]),
];
const DISPATCH_TABLE: usize = 1;
const DISPATCH_LEGEND: &str = "A call of a class's method goes through its slot. An override has a second slot if it is \
    package-private or has a narrower result. A call of an interface's method needs none: the VM searches once, and \
    remembers the answer.";

#[component]
pub fn ClassesView() -> Html {
    let model = model::use_model();
    let table = use_state(|| 0);
    let Some(classes) = model.snapshot.as_ref().and_then(|snapshot| snapshot.classes.as_ref()) else {
        return frames::nothing_to_show(&model, "classes");
    };
    let filter = model::refocus(|focus, event: InputEvent| {
        focus.class_filter = event.target_unchecked_into::<HtmlInputElement>().value();
        focus.class = None;
    });
    html! {
        <div class="classes">
            <nav aria-label="Loaded classes">
                <input id="class-filter" type="search" placeholder="Find any class" aria-label="Find any loaded class"
                    value={model.focus.class_filter.clone()} oninput={filter} />
                {list(classes)}
            </nav>
            if let Some(class) = &classes.chosen {
                {details(class, &table)}
            } else {
                {widgets::empty("No such class is loaded", "A class is loaded when it is first needed.")}
            }
        </div>
    }
}

fn list(classes: &Classes) -> Html {
    let chosen = classes.chosen.as_ref().map(|class| class.entry.id);
    html! {
        <div class="scrolls">
            for (id, entry) in classes.entries.iter().map(|entry| (Some(entry.id), entry)) {
                <button class={classes!("class-entry", (id == chosen).then_some("is-chosen"))} title={entry.name.clone()}
                    aria-current={(id == chosen).to_string()} onclick={model::refocus(move |focus, _| focus.class = id)}>
                    <span class="clipped">{entry.name.rsplit('.').next()}</span>
                    <span class="note">{&entry.state}</span>
                </button>
            }
            if classes.left_out > 0 {
                {parts::more(Part::Classes, format!("and {} more", classes.left_out))}
            }
        </div>
    }
}

fn details(class: &Class, table: &UseStateHandle<usize>) -> Html {
    let shown = [&class.constant_pool, &class.dispatch_table, &class.fields][**table];
    let is_unloaded = class.entry.state == "unloaded";
    let choose = table.setter();
    html! {
        <div id="class" class="scrolls">
            <div class="section">
                <h3>{&class.entry.name}</h3>
                if let Some((message, listing)) = &class.verify_error {
                    <pre id="verify-error" class="notice bad">{message}</pre>
                    if let Some(listing) = listing {
                        <Bytecode listing={listing.clone()} />
                    }
                }
                <dl class="facts">
                    for (name, text) in &class.facts {
                        <dt>{name}</dt><dd data-name={name.clone()}>{text}</dd>
                    }
                </dl>
                <div class="row" hidden={is_unloaded}>
                    <Tabs id="class-tables" class="segmented" label="Tables" chosen={**table}
                        titles={TABLES.map(|(title, _)| AttrValue::from(title)).to_vec()}
                        on_choose={move |index| choose.set(index)} />
                </div>
            </div>
            <table class="table" hidden={is_unloaded}>
                <thead><tr>for heading in TABLES[**table].1 { <th>{heading}</th> }</tr></thead>
                <tbody>
                    for row in &shown.rows {
                        <tr>for cell in row { <td>{cell}</td> }</tr>
                    }
                </tbody>
            </table>
            {parts::left_out(Part::Tables, shown.left_out, "row")}
            if **table == DISPATCH_TABLE && !is_unloaded {
                <p class="note legend">{DISPATCH_LEGEND}</p>
            }
        </div>
    }
}
