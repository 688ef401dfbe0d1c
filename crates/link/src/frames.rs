//! Messages to lines and back. All that the far side says passes through [`FrameReader`], which caps
//! it and cleans every string in it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use querent_core::text;
use serde::Serialize;

use crate::mutex::lock;
use crate::wire::{MARKER, PROTOCOL, ToFar, ToNear};

pub const LONGEST_LINE: usize = 16 << 20;
/// A value takes far more room in memory than its two bytes in a line.
const MOST_VALUES: usize = 2 << 20;
/// What a shell's start-up files may print before the greeting.
const MOST_NOISE: usize = 256 << 10;

/// No variant holds any of the line, which may be a person's words.
#[derive(Debug, PartialEq)]
pub enum FrameError {
    Ended,
    TooLarge,
    Malformed,
    TooMuchNoise,
    /// A terminal is between the two sides, and has turned the line break into two characters.
    Terminal,
    OtherProtocol {
        is_newer: bool,
        version: String,
    },
}

pub struct FrameReader<R> {
    input: BufReader<Timed<R>>,
}

/// When the other side last sent a byte. A long line on a slow link is no silence.
#[derive(Clone)]
pub struct LastHeard(Arc<Mutex<Instant>>);

struct Timed<R>(R, LastHeard);

pub fn greeting() -> Vec<u8> {
    // The first line break ends whatever a start-up file has left unfinished.
    format!("\n{MARKER}{PROTOCOL} {}\n", env!("CARGO_PKG_VERSION")).into_bytes()
}

pub fn encode(message: &impl Serialize) -> Result<Vec<u8>, FrameError> {
    let mut line = serde_json::to_vec(message).map_err(|_| FrameError::Malformed)?;
    line.push(b'\n');
    if line.len() > LONGEST_LINE { Err(FrameError::TooLarge) } else { Ok(line) }
}

/// Writes lines on a thread, so that a side that has stopped reading holds nobody up. The output
/// closes when the sender is dropped.
pub fn start_writer(mut output: impl Write + Send + 'static) -> (Sender<Vec<u8>>, JoinHandle<()>) {
    let (sender, lines) = channel::<Vec<u8>>();
    let write = move || {
        // If this fails, the reader finds that the other side has gone.
        let _ = lines.iter().try_for_each(|line| output.write_all(&line).and(output.flush()));
    };
    (sender, thread::spawn(write))
}

impl<R: Read> FrameReader<R> {
    pub fn new(input: R) -> Self {
        let heard = LastHeard(Arc::new(Mutex::new(Instant::now())));
        Self { input: BufReader::new(Timed(input, heard)) }
    }

    pub(crate) fn last_heard(&self) -> LastHeard {
        self.input.get_ref().1.clone()
    }

    /// Reads up to the far side's greeting, and returns its version. Each line of text before that
    /// goes to `on_noise`.
    pub fn greeting(&mut self, mut on_noise: impl FnMut(String)) -> Result<String, FrameError> {
        let mut room = MOST_NOISE;
        loop {
            let line = match self.line(room) {
                Err(FrameError::TooLarge) => return Err(FrameError::TooMuchNoise),
                line => line?,
            };
            room -= line.len();
            let line = String::from_utf8_lossy(&line);
            let Some((protocol, version)) = parse_greeting(&line) else {
                on_noise(text::clean(&line));
                continue;
            };
            return match protocol {
                _ if line.ends_with("\r\n") => Err(FrameError::Terminal),
                PROTOCOL => Ok(version),
                _ => Err(FrameError::OtherProtocol { is_newer: protocol > PROTOCOL, version }),
            };
        }
    }

    /// The far side's next message, with its length.
    pub(crate) fn next_from_far(&mut self) -> Result<(ToNear, usize), FrameError> {
        let line = self.line(LONGEST_LINE)?;
        let json = cleaned(str::from_utf8(&line).map_err(|_| FrameError::Malformed)?)?;
        Ok((serde_json::from_str(&json).map_err(|_| FrameError::Malformed)?, line.len()))
    }

    /// It is not cleaned: the rules do that to what the person types, and a secret must stay exact.
    pub(crate) fn next_from_near(&mut self) -> Result<ToFar, FrameError> {
        serde_json::from_slice(&self.line(LONGEST_LINE)?).map_err(|_| FrameError::Malformed)
    }

    fn line(&mut self, longest: usize) -> Result<Vec<u8>, FrameError> {
        let mut line = Vec::new();
        let read = self.input.by_ref().take(longest as u64).read_until(b'\n', &mut line);
        match read {
            Ok(_) if line.ends_with(b"\n") => Ok(line),
            Ok(length) if length == longest => Err(FrameError::TooLarge),
            _ => Err(FrameError::Ended),
        }
    }
}

fn parse_greeting(line: &str) -> Option<(u32, String)> {
    let mut words = line.strip_prefix(MARKER)?.split_whitespace();
    let protocol = words.next()?.parse().ok()?;
    Some((protocol, text::clean(words.next()?).chars().take(30).collect()))
}

/// The same JSON with each string cleaned as a model's text is. It is done here, and not field by
/// field, so that no field can be left out.
fn cleaned(json: &str) -> Result<String, FrameError> {
    let (mut kept, mut rest, mut values) = (String::with_capacity(json.len()), json, 0);
    loop {
        let (between, from_quote) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        values += between.bytes().filter(|byte| *byte == b',').count();
        if values > MOST_VALUES {
            return Err(FrameError::TooLarge);
        }
        kept += between;
        let mut strings = serde_json::Deserializer::from_str(from_quote).into_iter::<String>();
        let Some(string) = strings.next() else { return Ok(kept) };
        let string = string.map_err(|_| FrameError::Malformed)?;
        let (written, after) = from_quote.split_at(strings.byte_offset());
        match string.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            true => kept += written,
            false => kept += &text::quote(&text::clean(&string)),
        }
        rest = after;
    }
}

impl LastHeard {
    pub fn elapsed(&self) -> Duration {
        lock(&self.0).elapsed()
    }
}

impl<R: Read> Read for Timed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        *lock(&self.1.0) = Instant::now();
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_string_is_cleaned_and_the_rest_stays() {
        let json = r#"{"a\u001b[31m": ["x\u202ey", 1.50, "q\"\\", "é\n"], "b": null}"#;
        assert_eq!(cleaned(json).unwrap(), r#"{"a": ["xy", 1.50, "q\"\\", "é\n"], "b": null}"#);
        assert_eq!(cleaned(r#"["open"#), Err(FrameError::Malformed));
        assert_eq!(cleaned(&",".repeat(MOST_VALUES + 1)), Err(FrameError::TooLarge));
    }

    #[test]
    fn a_line_without_an_end_is_not_read_to_its_end() {
        let mut endless = FrameReader::new(io::repeat(b'['));
        assert_eq!(endless.greeting(drop), Err(FrameError::TooMuchNoise));
        assert_eq!(endless.next_from_far().err(), Some(FrameError::TooLarge));
    }
}
