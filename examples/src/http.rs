//! The HTTP client for every remote service: paced, retrying, and discreet in its errors.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::Body;

const ATTEMPTS: u32 = 6;
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The most that a reply held in memory may take.
const MAX_REPLY_BYTES: u64 = 256 << 20;

pub(crate) type Response = ureq::http::Response<Body>;

/// Why one attempt failed.
pub(crate) enum Failure {
    /// Another attempt may succeed, after at least this long.
    Transient(String, Duration),
    /// The attempt was cut off, but got further than the last, so it is not held against the next.
    Interrupted,
    Permanent(anyhow::Error),
}

impl Failure {
    pub(crate) fn transient(cause: impl ToString) -> Self {
        Self::Transient(cause.to_string(), Duration::ZERO)
    }
}

/// A local fault, such as a full disk.
impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Permanent(error.into())
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{BadUri, BodyExceedsLimit, Http, InvalidProxyUrl};
        match error {
            // Its message repeats the URL.
            BadUri(_) | Http(_) => Self::Permanent(anyhow!("not a valid URL")),
            InvalidProxyUrl | BodyExceedsLimit(_) => Self::Permanent(error.into()),
            _ => Self::transient(error),
        }
    }
}

/// A client for one service. It takes proxies from `HTTPS_PROXY`, `ALL_PROXY` and `NO_PROXY`.
///
/// Its errors never hold a query string, a form or the body of a reply, where keys can lie.
pub struct Client {
    agent: ureq::Agent,
    interval: Duration,
    first_wait: Duration,
    last_reply: Mutex<Option<Instant>>,
}

impl Client {
    /// A client that leaves `interval` between one reply and the next request.
    pub fn new(interval: Duration) -> Self {
        // This fails only if a provider is installed already.
        #[expect(deprecated, reason = "ring lacks only post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .user_agent(concat!("litmine/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_per_read(Some(Duration::from_secs(120)))
            .timeout_per_write(Some(Duration::from_secs(120)));
        let (agent, first_wait) = (config.build().into(), Duration::from_secs(1));
        Self { agent, interval, first_wait, last_reply: Mutex::new(None) }
    }

    /// Sets the wait before the first retry, which doubles for each further one.
    #[must_use]
    pub fn first_wait(self, first_wait: Duration) -> Self {
        Self { first_wait, ..self }
    }

    /// The body at `url`. Lost connections, server errors and rate limits are retried.
    pub fn get(&self, url: &str, headers: &[(&str, &str)]) -> Result<Vec<u8>> {
        self.retry(url, || body(self.send_get(url, headers)?))
    }

    pub(crate) fn send_get(
        &self,
        url: &str,
        headers: &[(&str, &str)],
    ) -> Result<Response, Failure> {
        let request =
            headers.iter().fold(self.agent.get(url), |r, (name, value)| r.header(*name, *value));
        self.paced(|| request.call())
    }

    pub(crate) fn send_form(&self, url: &str, form: &[(&str, &str)]) -> Result<Response, Failure> {
        self.paced(|| self.agent.post(url).send_form(form.iter().copied()))
    }

    fn paced(
        &self,
        send: impl FnOnce() -> Result<Response, ureq::Error>,
    ) -> Result<Response, Failure> {
        let mut last = self.last_reply.lock().unwrap_or_else(PoisonError::into_inner);
        std::thread::sleep(
            last.map_or(Duration::ZERO, |last| self.interval.saturating_sub(last.elapsed())),
        );
        let response = send();
        *last = Some(Instant::now());
        Ok(response?)
    }

    /// Repeats `attempt` until it succeeds, fails for good, or has failed too often in a row.
    pub(crate) fn retry<T>(
        &self,
        url: &str,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T> {
        let mut failures = 0;
        let error = loop {
            match attempt() {
                Ok(value) => return Ok(value),
                Err(Failure::Permanent(error)) => break error,
                Err(Failure::Interrupted) => failures = 0,
                Err(Failure::Transient(cause, asked)) if asked > LONGEST_WAIT => {
                    break anyhow!(
                        "{cause}; the server asks to come back in {} s",
                        asked.as_secs()
                    );
                }
                Err(Failure::Transient(cause, _)) if failures + 1 == ATTEMPTS => {
                    break anyhow!("{cause} (tried {ATTEMPTS} times)");
                }
                Err(Failure::Transient(_, asked)) => {
                    std::thread::sleep(asked.max(self.first_wait * (1 << failures)));
                    failures += 1;
                }
            }
        };
        Err(error.context(public(url)))
    }
}

/// The failure that a response's status stands for.
pub(crate) fn refusal(response: &Response) -> Failure {
    let cause = format!("HTTP {}", response.status());
    if !matches!(response.status().as_u16(), 408 | 429 | 500..) {
        return Failure::Permanent(anyhow!(cause));
    }
    let seconds = header(response, "retry-after").and_then(|value| value.trim().parse().ok());
    Failure::Transient(
        cause,
        seconds.and_then(|s| Duration::try_from_secs_f64(s).ok()).unwrap_or_default(),
    )
}

pub(crate) fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The body of a successful response.
pub(crate) fn body(mut response: Response) -> Result<Vec<u8>, Failure> {
    if !response.status().is_success() {
        return Err(refusal(&response));
    }
    Ok(response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec()?)
}

/// A URL without its query string, user name or password, for messages and records.
pub(crate) fn public(url: &str) -> String {
    let url = url.split('?').next().unwrap_or_default();
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let authority = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

/// Escapes `text` for use as one path segment or query value.
pub fn encode(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}
