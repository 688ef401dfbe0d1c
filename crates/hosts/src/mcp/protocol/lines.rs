//! Reading the client's messages, one a line, in bounded memory however long a line is.

use std::io::{self, BufRead, BufReader, Read};

use querent_core::limits;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// Room for a call at its limit, and for a form's reply in which every character is escaped.
const LONGEST: usize = 4 * limits::REQUEST_BYTES;

/// What is kept of a longer message: enough to refuse it to whoever sent it.
#[derive(Serialize, Deserialize)]
struct Envelope {
    jsonrpc: String,
    id: Box<RawValue>,
    method: String,
    params: Params,
}

#[derive(Serialize, Deserialize)]
struct Params {
    name: String,
    #[serde(rename = "_meta", skip_serializing_if = "Option::is_none")]
    meta: Option<Box<RawValue>>,
    #[serde(skip_deserializing)]
    arguments: String,
}

/// Ends at the next line feed.
struct RestOfLine<R>(Option<R>);

/// The next line without its line feed, or `None` at the end of the input.
pub fn next_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LONGEST as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.pop_if(|last| *last == b'\n').is_some() || line.len() < LONGEST {
            return Ok(Some(line));
        }
        let mut whole = BufReader::new(line.chain(RestOfLine(Some(&mut *input))));
        let envelope = serde_json::from_reader::<_, Envelope>(&mut whole);
        io::copy(&mut whole, &mut io::sink())?;
        let Ok(mut envelope) = envelope else {
            tracing::warn!("a message that is too long and is no call was dropped");
            continue;
        };
        // The reader refuses it for its length, in the words that it has for any call.
        envelope.params.arguments = " ".repeat(limits::REQUEST_BYTES + 1);
        return Ok(Some(serde_json::to_vec(&envelope)?));
    }
}

impl<R: BufRead> Read for RestOfLine<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(input) = &mut self.0 else { return Ok(0) };
        let mut part = Vec::new();
        input.take(buffer.len() as u64).read_until(b'\n', &mut part)?;
        if part.ends_with(b"\n") {
            self.0 = None;
        }
        part.as_slice().read(buffer)
    }
}
