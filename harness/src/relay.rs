//! A TCP relay on loopback, which stands in for kube-proxy and for a network that fails without a word.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

/// More than any answer to a probe or a small write.
const LARGE: usize = 8192;

pub struct Relay {
    pub address: SocketAddr,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    backends: Mutex<Vec<String>>,
    is_cut: AtomicBool,
    loses_next_large: AtomicBool,
    is_closed: AtomicBool,
    connections: AtomicUsize,
    /// A socket is closed once both of its pumps have ended.
    sockets: Mutex<Vec<Weak<TcpStream>>>,
    bytes: AtomicUsize,
}

impl Relay {
    pub fn start(address: &str, backends: &[String]) -> Self {
        let listener = TcpListener::bind(address).expect("the address is free");
        let relay = Self { address: listener.local_addr().expect("it is bound"), state: Arc::default() };
        relay.lead_to(backends);
        let state = relay.state.clone();
        thread::spawn(move || {
            for (turn, client) in listener.incoming().flatten().enumerate() {
                if state.is_closed.load(SeqCst) {
                    return;
                }
                state.connections.fetch_add(1, SeqCst);
                connect(&state, client, turn).ok();
            }
        });
        relay
    }

    /// New connections go to these in turn. Open ones stay where they are, as they do behind a Service.
    pub fn lead_to(&self, backends: &[String]) {
        *self.state.backends.lock().expect("no thread panics with it") = backends.to_vec();
    }

    pub fn connections(&self) -> usize {
        self.state.connections.load(SeqCst)
    }

    /// All that it has carried, either way.
    pub fn bytes(&self) -> usize {
        self.state.bytes.load(SeqCst)
    }

    /// Nothing passes until [`Relay::mend`], and no connection is closed.
    pub fn cut(&self) {
        self.state.is_cut.store(true, SeqCst);
    }

    pub fn mend(&self) {
        self.state.is_cut.store(false, SeqCst);
    }

    /// Closes every connection that is open. New ones are still taken.
    pub fn reset(&self) {
        let mut sockets = self.state.sockets.lock().expect("no thread panics with it");
        for socket in sockets.drain(..).filter_map(|socket| socket.upgrade()) {
            socket.shutdown(Shutdown::Both).ok();
        }
    }

    /// The next connection that carries much at once stays open, and delivers nothing more.
    pub fn lose_next_large_message(&self) {
        self.state.loses_next_large.store(true, SeqCst);
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.state.is_closed.store(true, SeqCst);
        self.mend();
        // Wakes the listener.
        TcpStream::connect(self.address).ok();
    }
}

fn connect(state: &Arc<State>, client: TcpStream, turn: usize) -> std::io::Result<()> {
    let backends = state.backends.lock().expect("no thread panics with it").clone();
    if backends.is_empty() {
        return Ok(());
    }
    let server = TcpStream::connect(&backends[turn % backends.len()])?;
    let (client, server) = (Arc::new(client), Arc::new(server));
    state.sockets.lock().expect("no thread panics with it").extend([&client, &server].map(Arc::downgrade));
    for (from, to) in [(client.clone(), server.clone()), (server, client)] {
        to.set_nodelay(true)?;
        let state = state.clone();
        thread::spawn(move || pump(&state, &from, &to));
    }
    Ok(())
}

fn pump(state: &State, mut from: &TcpStream, mut to: &TcpStream) {
    let mut buffer = vec![0; 8 * LARGE];
    let mut is_lost = false;
    loop {
        let length = from.read(&mut buffer).unwrap_or(0);
        state.bytes.fetch_add(length, SeqCst);
        while state.is_cut.load(SeqCst) {
            thread::sleep(Duration::from_millis(20));
        }
        if length >= LARGE && state.loses_next_large.swap(false, SeqCst) {
            is_lost = true;
        }
        if length == 0 || (!is_lost && to.write_all(&buffer[..length]).is_err()) {
            to.shutdown(Shutdown::Both).ok();
            return;
        }
    }
}
