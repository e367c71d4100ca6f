//! The line in the header that says how far a run has come.

use yew::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    Downloading {
        loaded: u32,
        total: u32,
    },
    Preparing,
    #[default]
    Ready,
    Compiling,
    Running,
    AwaitingInput,
    CompileErrors,
    Exited(i32),
    Stopped,
    Failed,
}

impl Status {
    pub fn view(self, is_paused: bool, run_number: u32) -> Html {
        let megabytes = |bytes: u32| f64::from(bytes) / 1e6;
        let (tone, text) = match self {
            _ if is_paused => ("calm", "Paused".into()),
            Status::Downloading { loaded, total } => {
                ("busy", format!("Downloading {:.1} of {:.1} MB", megabytes(loaded), megabytes(total)))
            }
            Status::Preparing => ("busy", "Starting the compiler".into()),
            Status::Ready => ("calm", "Ready".into()),
            Status::Compiling => ("busy", "Compiling".into()),
            Status::Running => ("busy", "Running".into()),
            Status::AwaitingInput => ("busy", "Waiting for input".into()),
            Status::CompileErrors => ("bad", "Did not compile".into()),
            Status::Exited(0) => ("good", "Finished".into()),
            Status::Exited(code) => ("bad", format!("Finished (exit {code})")),
            Status::Stopped => ("calm", "Stopped".into()),
            Status::Failed => ("bad", "Failed".into()),
        };
        html! {
            <div class={classes!("status", tone)}>
                if let Status::Downloading { loaded, total } = self {
                    <progress aria-label="Download" value={loaded.to_string()} max={total.to_string()} />
                }
                <span id="status" role="status" title={text.clone()} data-run={run_number.to_string()}>{text}</span>
            </div>
        }
    }
}
