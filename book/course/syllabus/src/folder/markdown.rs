//! A statement or a hint, as the page shows it.
//!
//! Invariant: no markup of the author's gets through, and a link leads to a page, never to a script.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

/// Leaves out the title, and any last paragraph for the Rust track.
/// The text is also part of a chapter, so its links start from `book/chapters/`.
pub fn to_html(markdown: &str) -> String {
    let markdown = markdown.split("\n\nIn Rust,").next().unwrap_or_default();
    let mut is_in_title = false;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter_map(|event| match event {
        Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })
        | Event::End(TagEnd::Heading(HeadingLevel::H1)) => {
            is_in_title = !is_in_title;
            None
        }
        _ if is_in_title => None,
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Link { link_type, dest_url, title, id }) => Some(Event::Start(Tag::Link {
            link_type,
            dest_url: from_top_of_site(&dest_url).into(),
            title,
            id,
        })),
        other => Some(other),
    });
    let mut text = String::new();
    html::push_html(&mut text, events);
    text.replace("<a href=", "<a target=\"_blank\" href=")
}

fn from_top_of_site(link: &str) -> String {
    match link.starts_with("https://") || link.starts_with("http://") {
        true => link.into(),
        false => format!("book/chapters/{}", link.replacen(".md", ".html", 1)),
    }
}
