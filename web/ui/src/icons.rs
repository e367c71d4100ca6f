//! The frame's icons, as strokes on a grid of 16 by 16.

use yew::prelude::*;

pub const PLUS: &str = "M8 3v10M3 8h10";
pub const FOLDER: &str = "M2 12.5v-9h4l1.5 2H14v7z";
pub const UPLOAD: &str = "M8 10V2.5M4.8 5.5L8 2.5l3.2 3M2.5 10v3.5h11V10";
pub const DOWNLOAD: &str = "M8 2.5V10M4.8 7L8 10l3.2-3M2.5 10v3.5h11V10";
pub const PENCIL: &str = "M3 13l.6-3L11 2.6 13.4 5 6 12.4zM9.5 4.1l2.4 2.4";
pub const BIN: &str = "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9";
pub const CROSS: &str = "M4 4l8 8M12 4l-8 8";
pub const MOON: &str = "M13.5 9.6A5.8 5.8 0 016.4 2.5a5.8 5.8 0 107.1 7.1z";
pub const TURN_BACK: &str = "M6 2.5L3 5.5l3 3M3 5.5h6a3.75 3.75 0 010 7.5H6";
pub const WIDEN: &str = "M2 3v10M14 8H5M8.5 4.5L5 8l3.5 3.5";
pub const NARROW: &str = "M2 3v10M5 8h9M10.5 4.5L14 8l-3.5 3.5";

pub fn icon(strokes: &'static str) -> Html {
    html! {
        <svg viewBox="0 0 16 16" aria-hidden="true" fill="none" stroke="currentColor" stroke-width="1.4"
            stroke-linecap="round" stroke-linejoin="round">
            <path d={strokes} />
        </svg>
    }
}

pub fn button(id: &'static str, strokes: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button {id} type="button" class="icon quiet" title={&label} aria-label={&label} {onclick}>
            {icon(strokes)}
        </button>
    }
}
