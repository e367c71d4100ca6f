//! Shows the start of a file that is not in the editor: as text if it is that, or else as bytes.

use yew::prelude::*;

const TEXT_SHOWN: usize = 100_000;
const BYTES_SHOWN: usize = 1024;
const BYTES_IN_A_ROW: usize = 16;

/// Such as `12 bytes` or `3.4 MB`.
pub fn describe_size(size: usize) -> String {
    match size {
        1 => "1 byte".into(),
        0..1000 => format!("{size} bytes"),
        1000..999_950 => format!("{:.1} kB", size as f64 / 1e3),
        _ => format!("{:.1} MB", size as f64 / 1e6),
    }
}

/// `bytes` are the start of a file of that size, or all of it.
pub fn preview(bytes: &[u8], size: usize) -> Html {
    let start = &bytes[..bytes.len().min(TEXT_SHOWN)];
    let (shown, text) = match as_text(start, start.len() < size) {
        Some(text) => (text.len(), text.to_owned()),
        None => (start.len().min(BYTES_SHOWN), hex_dump(&start[..start.len().min(BYTES_SHOWN)])),
    };
    html! {
        <>
            <pre class="preview" tabindex="0" aria-label="Contents">{text}</pre>
            if shown < size {
                <p class="note">{format!("This is the first {}. Download the file for the rest.", describe_size(shown))}</p>
            }
        </>
    }
}

/// A cut may go through the last character.
fn as_text(bytes: &[u8], is_cut: bool) -> Option<&str> {
    let text = match str::from_utf8(bytes) {
        Err(error) if is_cut && error.error_len().is_none() => str::from_utf8(&bytes[..error.valid_up_to()]),
        text => text,
    };
    text.ok().filter(|text| !text.contains('\0'))
}

fn hex_dump(bytes: &[u8]) -> String {
    let rows = bytes.chunks(BYTES_IN_A_ROW).enumerate().map(|(number, row)| {
        let digits: String = row.iter().map(|byte| format!("{byte:02x} ")).collect();
        let letters: String =
            row.iter().map(|&byte| if byte.is_ascii_graphic() { byte as char } else { '.' }).collect();
        format!("{:04x}  {digits:<width$} {letters}\n", number * BYTES_IN_A_ROW, width = 3 * BYTES_IN_A_ROW)
    });
    rows.collect()
}
