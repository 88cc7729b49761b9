//! An HTTP server on the loopback interface, which stands in for the remote services.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub(crate) struct Request {
    /// The path and query string, or the address of a proxy's tunnel.
    pub(crate) target: String,
    /// By name in lower case.
    pub(crate) headers: HashMap<String, String>,
    pub(crate) form: HashMap<String, String>,
}

#[derive(Clone, Default)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: Vec<(&'static str, String)>,
    pub(crate) body: Vec<u8>,
    /// Hangs up after this many bytes of the body.
    pub(crate) cut: Option<usize>,
}

impl Reply {
    pub(crate) fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self { status, body: body.into(), ..Self::default() }
    }

    pub(crate) fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

pub(crate) struct Mock {
    /// With no slash at its end.
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Mock {
    /// Serves until the tests end. `answer` also gets the number of earlier requests for the target.
    pub(crate) fn start(mut answer: impl FnMut(&Request, usize) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = mock.requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client that hangs up early is for the test to judge.
                _ = serve(&stream, &requests, &mut answer);
            }
        });
        mock
    }

    /// The requests so far whose target holds `part`.
    pub(crate) fn requests(&self, part: &str) -> Vec<Request> {
        self.requests.lock().unwrap().iter().filter(|r| r.target.contains(part)).cloned().collect()
    }
}

fn serve(
    mut stream: &TcpStream,
    requests: &Mutex<Vec<Request>>,
    answer: &mut impl FnMut(&Request, usize) -> Reply,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let reply = loop {
        let lines: Vec<String> = (&mut reader)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        let Some(target) = lines.first().and_then(|line| line.split(' ').nth(1)) else {
            return Ok(());
        };
        let headers: HashMap<_, _> = lines
            .iter()
            .filter_map(|line| line.split_once(": "))
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            .collect();
        let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
        let body = io::read_to_string((&mut reader).take(length))?;
        let decode = |text: &str| {
            percent_encoding::percent_decode_str(&text.replace('+', " "))
                .decode_utf8_lossy()
                .into_owned()
        };
        let form = body
            .split('&')
            .filter_map(|field| field.split_once('='))
            .map(|(k, v)| (decode(k), decode(v)))
            .collect();
        let request = Request { target: target.to_owned(), headers, form };
        let mut requests = requests.lock().unwrap();
        let earlier = requests.iter().filter(|earlier| earlier.target == target).count();
        requests.push(request.clone());
        if !lines[0].starts_with("CONNECT") {
            break answer(&request, earlier);
        }
        // As a proxy, it is also the other end of the tunnel.
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    };
    let headers: String =
        reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!(
        "HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n",
        reply.status,
        reply.body.len()
    );
    stream.write_all(
        &[head.as_bytes(), &reply.body[..reply.cut.unwrap_or(reply.body.len())]].concat(),
    )
}
