//! The tabbed area beside the editor.

use siphon_project::{Project, View};
use yew::prelude::*;

use crate::store::{self, use_store};
use crate::widgets::Tabs;
use crate::workspace::Workspace;
use crate::{compilation, course, icons, intrinsics, stacks};

#[derive(Default)]
pub struct Layout {
    /// Whether the view takes the place of the editor and the console too.
    pub is_wide: bool,
}

pub(crate) fn install() {
    stacks::install();
    compilation::install();
    intrinsics::install();
}

fn title(view: View) -> &'static str {
    match view {
        View::Stacks => "Stacks",
        View::Objects => "Objects",
        View::Classes => "Classes",
        View::Compilation => "Compilation",
        View::Intrinsics => "Intrinsics",
        View::Exercise => "Exercise",
    }
}

fn contents(view: View) -> Html {
    match view {
        View::Stacks => html! { <stacks::StacksView /> },
        View::Objects => html! { <stacks::ObjectsView /> },
        View::Classes => html! { <stacks::ClassesView /> },
        View::Compilation => html! { <compilation::CompilationView /> },
        View::Intrinsics => html! { <intrinsics::IntrinsicsView /> },
        View::Exercise => html! { <course::ExerciseView /> },
    }
}

#[component]
pub(crate) fn Views() -> Html {
    let view = use_store::<Project>().view;
    let is_wide = use_store::<Layout>().is_wide;
    let own = use_store::<Workspace>().paper.map(|_| View::Exercise);
    let views: Vec<View> = own.into_iter().chain(View::ALL).collect();
    let titles: Vec<AttrValue> = views.iter().map(|&view| title(view).into()).collect();
    let chosen = views.iter().position(|&other| other == view).unwrap_or_default();
    let (strokes, label) = if is_wide {
        (icons::NARROW, "Show the editor again")
    } else {
        (icons::WIDEN, "Give the view the whole width")
    };
    html! {
        <section class="panel views" aria-label="Views of the VM">
            <header>
                <Tabs id="view-tabs" label="Views" {titles} {chosen}
                    on_choose={store::on(move |project: &mut Project, index: usize| project.view = views[index])} />
                {icons::button("widen", strokes, label, store::on(|layout: &mut Layout, _| layout.is_wide ^= true))}
            </header>
            <stacks::RunNotices />
            <course::CaseNotice />
            <div id="view" class={classes!("view", format!("view-{}", view.name()))}
                role="tabpanel" aria-label={title(view)}>
                {contents(view)}
            </div>
        </section>
    }
}
