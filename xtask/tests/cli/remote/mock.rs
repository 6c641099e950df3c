//! A server on loopback that keeps what is put, and lets a test answer any request in its place.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Request {
    pub method: String,
    /// Without its query.
    pub path: String,
    pub body: Vec<u8>,
    /// How many requests had this method and path before.
    pub repeats: usize,
}

pub enum Reply {
    /// As a folder that takes GET and PUT would.
    Usual,
    /// A status, header lines that each end in CRLF, and a body.
    With(u16, &'static str, &'static str),
    /// The start of an answer, and then zeros until the client leaves.
    Endless(&'static str),
    HangUp,
}

#[derive(Default)]
pub struct Log {
    pub entries: BTreeMap<String, Vec<u8>>,
    pub requests: Vec<(String, String)>,
    /// The most bytes of an endless answer that a client took.
    pub longest_taken: usize,
}

pub struct Mock {
    pub socket: SocketAddr,
    pub log: Arc<Mutex<Log>>,
}

type Answer = dyn Fn(&mut Request) -> Reply + Send + Sync;

impl Mock {
    pub fn new(answer: impl Fn(&mut Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { socket: listener.local_addr().unwrap(), log: Arc::default() };
        let (log, answer) = (mock.log.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, answer) = (log.clone(), answer.clone());
                std::thread::spawn(move || serve(&stream, &log, &*answer));
            }
        });
        mock
    }

    pub fn address(&self) -> String {
        format!("http://{}", self.socket)
    }

    pub fn count(&self, method: &str) -> usize {
        self.log.lock().unwrap().requests.iter().filter(|(found, _)| found == method).count()
    }

    pub fn entries(&self) -> BTreeMap<String, Vec<u8>> {
        self.log.lock().unwrap().entries.clone()
    }
}

fn serve(mut stream: &TcpStream, log: &Mutex<Log>, answer: &Answer) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty());
        let head: Vec<_> = lines.collect();
        let Some(first) = head.first() else { return Ok(()) };
        let mut words = first.split([' ', '?']).map(str::to_owned);
        let asked = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let length =
            |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
        let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
        reader.read_exact(&mut body)?;

        let mut kept = log.lock().unwrap();
        let repeats = kept.requests.iter().filter(|it| **it == asked).count();
        kept.requests.push(asked.clone());
        let mut request = Request { method: asked.0, path: asked.1, body, repeats };
        let (status, headers, body) = match answer(&mut request) {
            Reply::Usual if request.method == "PUT" => {
                kept.entries.insert(request.path, request.body);
                (201, "", Vec::new())
            }
            Reply::Usual => match kept.entries.get(&request.path) {
                Some(body) => (200, "", body.clone()),
                None => (404, "", Vec::new()),
            },
            Reply::With(status, headers, body) => (status, headers, body.into()),
            Reply::HangUp => return Ok(()),
            Reply::Endless(start) => {
                drop(kept);
                stream.write_all(start.as_bytes())?;
                let sent =
                    (0..).take_while(|_| stream.write_all(&[0; 1 << 16]).is_ok()).count() << 16;
                let mut kept = log.lock().unwrap();
                kept.longest_taken = kept.longest_taken.max(sent);
                return Ok(());
            }
        };
        drop(kept);
        let head =
            format!("HTTP/1.1 {status} Mock\r\n{headers}Content-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), &body].concat())?;
    }
}
