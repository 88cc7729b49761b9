//! Makes every kind of line end a line feed.

use std::io::{self, Read};

/// Turns CRLF and CR into LF, so that no parser after it has to.
pub(super) struct LineFeeds<R> {
    input: R,
    after_return: bool,
}

impl<R> LineFeeds<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, after_return: false }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.input.read(out)?;
            if !self.after_return && memchr::memchr(b'\r', &out[..length]).is_none() {
                return Ok(length);
            }
            let mut kept = 0;
            for at in 0..length {
                let byte = out[at];
                out[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn agrees_with_replacing_wherever_the_input_is_cut(a in "[a\r\n]{0,9}", b in "[a\r\n]{0,9}") {
            let read = io::read_to_string(LineFeeds::new(a.as_bytes().chain(b.as_bytes())))?;
            prop_assert_eq!(read, (a + &b).replace("\r\n", "\n").replace('\r', "\n"));
        }
    }
}
