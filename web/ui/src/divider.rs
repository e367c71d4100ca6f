//! The gap between two panels, which the pointer or the arrow keys move.

use web_sys::Element;
use yew::prelude::*;

use crate::browser;

const LEAST: f64 = 15.0;
const MOST: f64 = 85.0;
const STEP: f64 = 5.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Whether it stands between columns, and not between rows.
    pub is_upright: bool,
    /// The share of the panel before it, in hundredths, as the style sheets have it until it is moved.
    pub share: f64,
}

#[component]
pub fn Divider(&Props { is_upright, share }: &Props) -> Html {
    let moved_to = use_state(|| None);
    let node = use_node_ref();
    let (class, variable, orientation, label) = if is_upright {
        ("between-columns", "--editor-width", "vertical", "Width of the editor")
    } else {
        ("between-rows", "--editor-height", "horizontal", "Height of the editor")
    };
    let setter = moved_to.setter();
    let move_to = Callback::from(move |share: f64| {
        let share = share.clamp(LEAST, MOST);
        let _ = browser::root().style().set_property(variable, &format!("{share}%"));
        setter.set(Some(share));
    });
    let grab = |event: PointerEvent| {
        event.prevent_default();
        let _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
    };
    let divider = node.clone();
    let drag = move_to.filter_reform(move |event: PointerEvent| {
        let divider =
            divider.cast::<Element>().filter(|divider| divider.has_pointer_capture(event.pointer_id()))?;
        let whole = divider.parent_element()?.get_bounding_client_rect();
        Some(
            100.0
                * if is_upright {
                    (f64::from(event.client_x()) - whole.left()) / whole.width()
                } else {
                    (f64::from(event.client_y()) - whole.top()) / whole.height()
                },
        )
    });
    let now = moved_to.unwrap_or(share);
    let press = move_to.filter_reform(move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => Some(now - STEP),
        "ArrowRight" | "ArrowDown" => Some(now + STEP),
        _ => None,
    });
    html! {
        <div class={classes!("divider", class)} ref={node} role="separator" tabindex="0" aria-label={label}
            aria-orientation={orientation} aria-valuenow={format!("{now:.0}")}
            onpointerdown={grab} onpointermove={move |event| _ = drag.emit(event)}
            onkeydown={move |event| _ = press.emit(event)} />
    }
}
