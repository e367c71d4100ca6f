use std::path::Path;
use std::{env, thread};

use anyhow::{Context, Result, bail};

const USAGE: &str = "usage: siphon-site build OUT         (web/build.sh calls this, with JAVA_HOME set)
       siphon-site serve DIR [PORT]  (8000 unless given; 0 picks a free one)";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["build", site] => {
            let java_home = env::var_os("JAVA_HOME").context("JAVA_HOME must name a JDK 25 for Linux")?;
            siphon_site::build(Path::new(&java_home), Path::new(site))
        }
        ["serve", site] => serve(site, 8000),
        ["serve", site, port] => serve(site, port.parse().with_context(|| format!("{port} is not a port"))?),
        _ => bail!(USAGE),
    }
}

fn serve(site: &str, port: u16) -> Result<()> {
    let address = siphon_site::serve(Path::new(site), port)?;
    println!("Serving the playground at http://{address}/ (Ctrl-C stops it)");
    loop {
        thread::park();
    }
}
