//! The lines below the toolbar, for what has happened to the user's files.
//!
//! Invariant: no later message takes an offer to undo away.

use yew::prelude::*;

use crate::icons;
use crate::store::{self, use_store};
use crate::workspace::{self, Library, Workspace, deletion, versions};

#[derive(Default)]
struct Notice {
    complaint: Option<String>,
    /// The last is shown.
    offers: Vec<Offer>,
}

struct Offer {
    /// What was done.
    text: String,
    undo: Box<dyn Fn()>,
    on_dismiss: fn(),
}

pub fn complain(text: impl Into<String>) {
    store::change(|notice: &mut Notice| notice.complaint = Some(text.into()));
}

pub fn offer_undo(text: String, undo: impl Fn() + 'static) {
    offer_lasting_undo(text, undo, || {});
}

/// For a caller that makes the offer again after a reload, until the user has dismissed it.
pub fn offer_lasting_undo(text: String, undo: impl Fn() + 'static, on_dismiss: fn()) {
    store::change(|notice: &mut Notice| notice.offers.push(Offer { text, undo: Box::new(undo), on_dismiss }));
}

pub fn withdraw_complaint() {
    store::change(|notice: &mut Notice| notice.complaint = None);
}

/// For another program.
pub fn clear() {
    store::change(|notice: &mut Notice| *notice = Notice::default());
}

/// A complaint goes first, and alone.
fn dismiss() {
    let offers = store::change(|notice: &mut Notice| match notice.complaint.take() {
        Some(_) => Vec::new(),
        None => std::mem::take(&mut notice.offers),
    });
    for offer in offers {
        (offer.on_dismiss)();
    }
}

fn undo() {
    withdraw_complaint();
    if let Some(offer) = store::change(|notice: &mut Notice| notice.offers.pop()) {
        (offer.undo)();
    }
}

#[component]
pub fn NoticeLine() -> Html {
    let notice = use_store::<Notice>();
    let done = notice.offers.last().map(|offer| &offer.text);
    let sentences: Vec<&str> = notice.complaint.iter().chain(done).map(String::as_str).collect();
    html! {
        <div role="alert">
            <Standing />
            if !sentences.is_empty() {
                <div class={classes!("notice", "page-notice", notice.complaint.is_some().then_some("bad"))}>
                    <span id="notice">{sentences.join(" ")}</span>
                    if done.is_some() {
                        <button id="undo" class="small" onclick={|_| undo()}>{"Undo"}</button>
                    }
                    {icons::button("dismiss", icons::CROSS, "Dismiss", Callback::from(|_| dismiss()))}
                </div>
            }
        </div>
    }
}

/// What stays true of the open program until the user does something about it.
#[component]
fn Standing() -> Html {
    let workspace = use_store::<Workspace>();
    let library = use_store::<Library>();
    html! {
        if workspace.is_stale(&library) {
            <div id="standing" class="notice page-notice">
                <span>{"Another tab has changed this program. An edit here saves a copy."}</span>
                <button id="reopen" class="small" onclick={|_| workspace::reopen()}>{"Show the latest"}</button>
            </div>
        } else if workspace.is_deleted() && workspace.awaited.is_none() {
            <div id="standing" class="notice page-notice">
                <span>{"This program has been deleted. It is kept for 30 days after that."}</span>
                <button id="restore" class="small" onclick={|_| deletion::restore()}>{"Restore"}</button>
                <button id="erase" class="small" onclick={|_| deletion::erase()}>{"Delete for good"}</button>
            </div>
        } else if workspace.is_superseded(&library) && workspace.awaited.is_none() {
            <div id="standing" class="notice page-notice">
                <span>{"You have later work on this exercise. An edit here makes this the version that you hand in."}</span>
                <button id="reopen" class="small" onclick={|_| versions::open_current()}>{"Show the latest"}</button>
                <button id="make-current" class="small" onclick={|_| versions::make_current()}>{"Use this one"}</button>
            </div>
        }
    }
}
