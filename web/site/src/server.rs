//! A static file server that does no more than the plainest host: no ranges, compression or special headers.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;

const LONGEST_REQUEST: usize = 64 * 1024;

/// For tests and benchmarks.
#[derive(Default)]
pub struct Traffic {
    pub requests: AtomicUsize,
    pub bytes_sent: AtomicUsize,
    pub fault: Mutex<Option<Fault>>,
}

/// A way in which hosts misbehave.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    HangsUp,
    NeverAnswers,
    /// Every answer has this status, such as `503 Service Unavailable`.
    Answers(&'static str),
    /// `index.html` is sent to its folder, and any other page to its name without the ending.
    RedirectsPages,
}

/// Serves `folder` on loopback until the process ends. Port 0 picks a free one.
pub fn serve(folder: &Path, port: u16) -> Result<SocketAddr> {
    serve_watched(folder, port, Arc::default())
}

pub fn serve_watched(folder: &Path, port: u16, traffic: Arc<Traffic>) -> Result<SocketAddr> {
    ensure!(folder.is_dir(), "{} is not a folder: build the site first", folder.display());
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))?;
    let address = listener.local_addr()?;
    let folder = folder.to_owned();
    thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let folder = folder.clone();
            let traffic = traffic.clone();
            // A connection's error is its own: most often the browser has stopped listening.
            thread::spawn(move || answer(&folder, connection, &traffic));
        }
    });
    Ok(address)
}

/// Answers one request after another, until the client hangs up.
fn answer(folder: &Path, mut connection: TcpStream, traffic: &Traffic) -> io::Result<()> {
    connection.set_nodelay(true)?;
    let mut buffer = vec![0; LONGEST_REQUEST];
    let mut filled = 0;
    loop {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..filled]).map_err(io::Error::other)? {
            httparse::Status::Complete(length) => {
                let fault = *traffic.fault.lock().expect("nothing panics with the lock");
                let response = match fault {
                    None => response_to(&request, folder)?,
                    Some(Fault::HangsUp) => return Ok(()),
                    Some(Fault::NeverAnswers) => Vec::new(),
                    Some(Fault::Answers(status)) => empty_response(status, ""),
                    Some(Fault::RedirectsPages) => redirecting_response_to(&request, folder)?,
                };
                traffic.requests.fetch_add(1, Relaxed);
                traffic.bytes_sent.fetch_add(response.len(), Relaxed);
                connection.write_all(&response)?;
                buffer.copy_within(length..filled, 0);
                filled -= length;
            }
            httparse::Status::Partial => match connection.read(&mut buffer[filled..])? {
                0 => return Ok(()),
                count => filled += count,
            },
        }
    }
}

fn response_to(request: &httparse::Request, folder: &Path) -> io::Result<Vec<u8>> {
    let (status, content_type, body) =
        match (request.method, request.path.and_then(|url| locate(folder, url))) {
            (Some("GET" | "HEAD"), Some(file)) => ("200 OK", content_type(&file), fs::read(file)?),
            (Some("GET" | "HEAD"), None) => ("404 Not Found", "text/plain", b"Not found\n".to_vec()),
            _ => ("501 Not Implemented", "text/plain", b"Only GET and HEAD are served\n".to_vec()),
        };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\r\n",
        body.len()
    );
    Ok([head.as_bytes(), if request.method == Some("HEAD") { &[] } else { &body }].concat())
}

fn redirecting_response_to(request: &httparse::Request, folder: &Path) -> io::Result<Vec<u8>> {
    let url = request.path.unwrap_or_default();
    if let Some(bare) = url.strip_suffix("index.html").or(url.strip_suffix(".html")) {
        return Ok(empty_response("308 Permanent Redirect", &format!("Location: {bare}\r\n")));
    }
    let page = format!("{url}.html");
    let path = Some(if locate(folder, &page).is_some() { &page } else { url });
    response_to(&httparse::Request { method: request.method, path, version: None, headers: &mut [] }, folder)
}

fn empty_response(status: &str, headers: &str) -> Vec<u8> {
    format!("HTTP/1.1 {status}\r\n{headers}Content-Length: 0\r\n\r\n").into_bytes()
}

/// The file that a URL names, if it is inside `folder`.
fn locate(folder: &Path, url: &str) -> Option<PathBuf> {
    let path = percent_decode_str(url.split('?').next()?).decode_utf8().ok()?;
    let relative = Path::new(path.trim_start_matches('/'));
    if !relative.components().all(|component| matches!(component, Component::Normal(_))) {
        return None;
    }
    let mut file = folder.join(relative);
    if path.ends_with('/') {
        file.push("index.html");
    }
    file.is_file().then_some(file)
}

fn content_type(path: &Path) -> &'static str {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_only_files_inside_the_folder() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        assert_eq!(locate(&folder, "/%6Cib.rs?version=2"), Some(folder.join("lib.rs")));
        for url in ["/absent.rs", "/", "/../Cargo.toml", "/%2e%2e/Cargo.toml"] {
            assert_eq!(locate(&folder, url), None, "{url}");
        }
    }
}
