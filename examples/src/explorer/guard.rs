//! What every request must pass, and the headers of every response.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Nothing is loaded from elsewhere, and no script or style written into a page takes effect.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// A site on loopback answers only to loopback's names. Otherwise any web page could point its own
/// domain at this machine and read the project.
pub(super) async fn check(State(is_local): State<bool>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    let mut response = if is_local && !host.is_some_and(is_loopback) {
        let cause = "this server answers only to localhost; start it with --host to share it\n";
        (StatusCode::FORBIDDEN, cause).into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        // A build may change any answer.
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Any port passes, as a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_loopback_names_pass() {
        for host in ["localhost", "LOCALHOST:9", "127.0.0.1:8080", "[::1]:8080"] {
            assert!(super::is_loopback(host), "{host}");
        }
        for host in ["", "example.test", "localhost.example.test", "127.0.0.1.example.test:80"] {
            assert!(!super::is_loopback(host), "{host}");
        }
    }
}
