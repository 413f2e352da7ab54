//! A proxy in front of the real server that turns list pages away, as the server's flow control does under load.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use serde_json::json;
use ureq::http::Request;

use crate::{Api, Plane};

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Answers every third page of each kind's lists with 429. All else goes through.
pub struct Throttle {
    /// Leads to the proxy.
    pub kubeconfig: String,
    pages: Arc<Mutex<Pages>>,
}

/// The requests for pages, by path.
type Pages = HashMap<String, Vec<Page>>;

#[derive(Clone, Copy, PartialEq)]
enum Refusal {
    Throttled,
    Expired,
}

struct Page {
    query: String,
    at: Instant,
    is_refused: bool,
}

impl Throttle {
    /// Its clients act with `token`.
    pub fn start(plane: &Plane, token: &str) -> Self {
        Self::with(plane, token, Refusal::Throttled)
    }

    /// In place of the 429s, the second page of each kind gets a 410, as after a compaction.
    pub fn expiring(plane: &Plane, token: &str) -> Self {
        Self::with(plane, token, Refusal::Expired)
    }

    fn with(plane: &Plane, token: &str, refusal: Refusal) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let address = listener.local_addr().expect("it is bound");
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "proxy",
            "clusters": [{ "name": "proxy", "cluster": { "server": format!("http://{address}") } }],
            "users": [{ "name": "proxy", "user": {} }],
            "contexts": [{ "name": "proxy", "context": { "cluster": "proxy", "user": "proxy" } }],
        });
        let kubeconfig = plane.write(&format!("proxy-{}.kubeconfig", address.port()), &config.to_string());
        let throttle = Self { kubeconfig, pages: Arc::default() };

        let (server, pages) = (Api::new(&plane.url(), token), throttle.pages.clone());
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (server, pages) = (server.clone(), pages.clone());
                std::thread::spawn(move || answer(client, &server, &pages, refusal));
            }
        });
        throttle
    }

    /// How many pages of a collection were served, and how many were refused.
    pub fn served_and_refused(&self, collection: &str) -> (usize, usize) {
        let pages = self.pages.lock().expect("no thread panics");
        let pages = pages.get(collection).map_or(&[][..], Vec::as_slice);
        let refused = pages.iter().filter(|page| page.is_refused).count();
        (pages.len() - refused, refused)
    }

    /// How many refused pages of a collection were asked for again next, and no sooner than the answer said.
    pub fn patient_retries(&self, collection: &str) -> usize {
        let pages = self.pages.lock().expect("no thread panics");
        let pairs = pages.get(collection).map_or(&[][..], Vec::as_slice).windows(2);
        let is_patient = |first: &Page, next: &Page| next.query == first.query && next.at >= first.at + RETRY_AFTER;
        pairs.filter(|pair| pair[0].is_refused && is_patient(&pair[0], &pair[1])).count()
    }
}

/// One request a connection, so that the end of the connection can be the end of a watch.
fn answer(mut client: TcpStream, server: &Api, pages: &Mutex<Pages>, refusal: Refusal) -> io::Result<()> {
    let request = read_request(&mut BufReader::new(&client))?;
    if refuses(&request, pages, refusal) {
        if refusal == Refusal::Expired {
            return write!(client, "HTTP/1.1 410 Gone\r\nConnection: close\r\n\r\nThe continue token is too old.");
        }
        let head = format!("HTTP/1.1 429 Too Many Requests\r\nRetry-After: {}", RETRY_AFTER.as_secs());
        return write!(client, "{head}\r\nConnection: close\r\n\r\nToo many requests, please try again later.");
    }
    let response = server.forward(request).map_err(io::Error::other)?;
    write!(client, "HTTP/1.1 {}\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n", response.status())?;
    io::copy(&mut response.into_body().into_reader(), &mut client).map(drop)
}

fn refuses(request: &Request<Vec<u8>>, pages: &Mutex<Pages>, refusal: Refusal) -> bool {
    let query = request.uri().query().unwrap_or_default();
    if !query.contains("limit=") {
        return false;
    }
    let mut pages = pages.lock().expect("no thread panics");
    let earlier = pages.entry(request.uri().path().to_owned()).or_default();
    let is_refused = match refusal {
        Refusal::Throttled => earlier.len() % 3 == 2,
        Refusal::Expired => earlier.len() == 1 && query.contains("continue="),
    };
    earlier.push(Page { query: query.to_owned(), at: Instant::now(), is_refused });
    is_refused
}

pub(crate) fn read_request(reader: &mut impl BufRead) -> io::Result<Request<Vec<u8>>> {
    let mut lines = (&mut *reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut words = first.split(' ');
    let mut request = Request::builder().method(words.next().unwrap_or_default()).uri(words.next().unwrap_or_default());
    let mut length = 0;
    for line in lines {
        let (name, value) = line.split_once(": ").unwrap_or_default();
        match name.to_lowercase().as_str() {
            "content-length" => length = value.parse().map_err(io::Error::other)?,
            "accept" | "content-type" | "user-agent" => request = request.header(name, value),
            _ => {}
        }
    }
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    request.body(body).map_err(io::Error::other)
}
