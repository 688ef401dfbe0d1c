//! `querent serve`, and the requests that the form makes to it.

use std::io::Write;
use std::net::TcpStream;
use std::process::Child;

use crate::support::Home;

pub struct FormServer {
    pub process: Child,
    address: String,
    authorization: String,
}

impl FormServer {
    pub fn start(home: &Home) -> Self {
        let process = home.start(&["serve", "--port", "0"]);
        home.finds("~/querent/web/server.json", "port");
        let link = home.run(&["open", "--print"]).out;
        let address = link.split('/').nth(2).unwrap().to_owned();
        Self { process, address, authorization: home.authorization() }
    }

    /// Sends a request, such as `GET /api/events`, and returns the stream that has the reply.
    pub fn request(&self, line: &str, body: &str) -> TcpStream {
        let Self { address, authorization, .. } = self;
        let request = format!(
            "{line} HTTP/1.1\r\nhost: {address}\r\nauthorization: {authorization}\r\nconnection: close\r\n\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }
}

impl Drop for FormServer {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
