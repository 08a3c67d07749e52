//! `orrery serve`.
//!
//! Every answer comes from memory, so no address can name any other file on the disk.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use orrery_content::{Diagnostic, LoadRequest, Result};
use orrery_player::{ModArgs, Platform};
use tiny_http::{HTTPVersion, Header, Method, Request, Response, Server};

use crate::bundles::BUNDLES;
use crate::desktop::{Desktop, interrupts, output};
use crate::shipping::file_set::FileSet;
use crate::shipping::live_game::LiveGame;
use crate::shipping::web_game::{self, PACKS, PAGE};

/// The longest time between looks for saves.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A page that asks for changes is kept waiting for so long, and is then told that there are none.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
pub struct ServeArgs {
    /// A pack's folder or zip, or the name of a bundled pack
    pack: PathBuf,
    #[command(flatten)]
    mods: ModArgs,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 8460)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in a phone, and all else on your network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
}

pub fn run(ServeArgs { pack, mods, port, host }: ServeArgs) -> Result<u8> {
    let game = LiveGame::open(LoadRequest { with_mods_folder: true, ..mods.request(&pack, BUNDLES) })?;
    let page = web_game::page(&game.content, None)?;
    let server = Server::http((&*host, port)).map_err(|error| {
        Diagnostic::error(format!("cannot listen on {host}, port {port}: {error}"))
            .help("give --port another number, or --host an address of this machine")
    })?;
    interrupts::catch_interrupts();
    for address in server.server_addr().to_ip().into_iter().flat_map(reachable_at) {
        output::print_line(&format!("serving {} at http://{address}/", game.content.main().name));
    }
    let mut site = Site { game, page, host, run: Desktop::new().random_number(), waiting: Vec::new() };
    while !interrupts::is_interrupted() {
        if let Ok(Some(request)) = server.recv_timeout(POLL_INTERVAL) {
            site.answer(request);
        }
        site.pass_on_changes();
    }
    Ok(0)
}

/// Returns the addresses to type into a browser. One that stands for all of the machine's is no use there.
fn reachable_at(listening: SocketAddr) -> Vec<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return vec![listening];
    }
    let own = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|interface| interface.ip());
    own.filter(|ip| ip.is_ipv4() == listening.is_ipv4()).map(|ip| SocketAddr::new(ip, listening.port())).collect()
}

struct Site {
    game: LiveGame,
    /// The player's files.
    page: FileSet,
    host: String,
    /// This tells a page that was loaded from an earlier run of the server.
    run: u64,
    /// The requests for changes, each with the version that its page has and the time at which it came.
    waiting: Vec<(Request, u64, Instant)>,
}

impl Site {
    fn answer(&mut self, request: Request) {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        if !self.is_meant_for_us(&request) {
            return self.refuse(request, 403, "Open this game by its address, as `orrery serve` printed it.");
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return self.refuse(request, 405, "Files can only be read.");
        }
        match path.strip_prefix('/').unwrap_or(path) {
            "changes" => match query.strip_prefix(&format!("since={}.", self.run)).and_then(|it| it.parse().ok()) {
                Some(version) => self.waiting.push((request, version, Instant::now())),
                None => self.send(request, 205, "text/plain", Vec::new()),
            },
            PACKS => self.send_zip(request, self.game.zip()),
            // The title and the icon may have changed.
            "" | PAGE => match web_game::page(&self.game.content, None) {
                Ok(page) => {
                    self.page = page;
                    self.send(request, 200, media_type(PAGE), self.page.files[PAGE].to_vec());
                }
                Err(error) => self.refuse(request, 500, &error.message),
            },
            name => match self.page.files.get(name) {
                Some(bytes) => self.send(request, 200, media_type(name), bytes.to_vec()),
                None => self.refuse(request, 404, "There is no such file."),
            },
        }
    }

    /// Another site could point a name of its own at this machine, and so read the game through a visitor's browser.
    /// Only names that no other site can own are let in.
    fn is_meant_for_us(&self, request: &Request) -> bool {
        request.headers().iter().filter(|header| header.field.equiv("Host")).all(|header| {
            let value = header.value.as_str();
            let name = value.rsplit_once(':').filter(|_| !value.ends_with(']')).map_or(value, |(name, _)| name);
            let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
            is_address || name == "localhost" || name.ends_with(".local") || name.eq_ignore_ascii_case(&self.host)
        })
    }

    fn pass_on_changes(&mut self) {
        self.game.update();
        for (request, version, since) in std::mem::take(&mut self.waiting) {
            if version < self.game.version {
                self.send_zip(request, self.game.zip_of_changes(version));
            } else if since.elapsed() > LONGEST_WAIT {
                self.send(request, 204, "text/plain", Vec::new());
            } else {
                self.waiting.push((request, version, since));
            }
        }
    }

    fn send_zip(&self, request: Request, zip: Result<Vec<u8>>) {
        match zip {
            Ok(zip) => self.send(request, 200, "application/zip", zip),
            Err(error) => self.refuse(request, 500, &error.message),
        }
    }

    fn refuse(&self, request: Request, status: u16, reason: &str) {
        self.send(request, status, "text/plain; charset=utf-8", reason.into());
    }

    fn send(&self, request: Request, status: u16, media_type: &str, body: Vec<u8>) {
        let version = format!("{}.{}", self.run, self.game.version);
        let headers = [("Content-Type", media_type), ("Cache-Control", "no-store"), ("Orrery-Version", &version)];
        let mut response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
        for (name, value) in headers {
            response.add_header(Header::from_bytes(name, value).expect("these headers are ASCII"));
        }
        // A slow phone must not hold up other pages. A page that has gone needs no answer.
        std::thread::spawn(move || {
            // tiny_http can leave a new connection waiting until an old one closes, and a page would then never load.
            // In HTTP/1.0, a browser closes each connection once it has its answer.
            let is_head = *request.method() == Method::Head;
            let mut writer = request.into_writer();
            response.raw_print(&mut writer, HTTPVersion(1, 0), &[], is_head, None).and_then(|()| writer.flush()).ok()
        });
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("png") => "image/png",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
