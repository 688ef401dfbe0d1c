//! Reading an image from the clipboard, with the same programs as pi's editor.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use base64::prelude::*;
use querent_core::limits;
use querent_system::OrLog;

use crate::detached;
use crate::display::{is_over_ssh, is_set, is_wsl};

/// The owner of a clipboard may hang. PowerShell takes seconds to start.
const TIMEOUT: Duration = Duration::from_secs(8);
const TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/webp", "image/gif"];
const POWERSHELL_SCRIPT: &str = "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; \
    $image = [Windows.Forms.Clipboard]::GetImage(); $png = New-Object IO.MemoryStream; \
    if ($image) { $image.Save($png, [Drawing.Imaging.ImageFormat]::Png) }; \
    [Console]::Out.Write([Convert]::ToBase64String($png.ToArray()))";

#[derive(Debug, thiserror::Error)]
pub enum ClipboardError {
    #[error("Your clipboard cannot be read over SSH. Attach the image in the browser form.")]
    OverSsh,
    #[error("There is no display, and so no clipboard. Attach the image in the browser form.")]
    NoDisplay,
    #[error("Reading the clipboard needs {0}, which is not installed.")]
    NoProgram(&'static str),
    #[error("There is no image on the clipboard. Paste text with your terminal's own key.")]
    NoImage,
    #[error("The clipboard's image is {0}, and not PNG, JPEG, GIF or WebP.")]
    Format(String),
    #[error("The clipboard did not answer.")]
    TimedOut,
    #[error("{0} could not read the clipboard: {1}.")]
    Failed(&'static str, io::Error),
}

type Result<T> = std::result::Result<T, ClipboardError>;

/// It can take seconds, so call it on a thread.
pub fn read_image() -> Result<Vec<u8>> {
    let has_x11 = is_set(&["DISPLAY"]);
    let image = match () {
        // Only a forwarded X display is the person's own.
        _ if is_over_ssh() && !has_x11 => Err(ClipboardError::OverSsh),
        _ if is_over_ssh() => from_x11(),
        _ if cfg!(target_os = "macos") => from_macos(),
        _ if cfg!(windows) || is_wsl() => from_windows(),
        _ if is_set(&["WAYLAND_DISPLAY"]) => match from_wayland() {
            Err(missing @ ClipboardError::NoProgram(_)) if has_x11 => match from_x11() {
                Err(ClipboardError::NoProgram(_)) => Err(missing),
                other => other,
            },
            other => other,
        },
        _ if has_x11 => from_x11(),
        _ => Err(ClipboardError::NoDisplay),
    }?;
    if image.is_empty() { Err(ClipboardError::NoImage) } else { Ok(image) }
}

fn from_wayland() -> Result<Vec<u8>> {
    let kind = image_type(&output("wl-paste", &["--list-types"])?)?;
    output("wl-paste", &["--no-newline", "--type", kind])
}

fn from_x11() -> Result<Vec<u8>> {
    let read = |target| output("xclip", &["-selection", "clipboard", "-o", "-t", target]);
    read(image_type(&read("TARGETS")?)?)
}

/// AppleScript prints the bytes as `«data PNGf89504E47…»`.
fn from_macos() -> Result<Vec<u8>> {
    let printed = output("osascript", &["-e", "the clipboard as «class PNGf»"])?;
    let printed = String::from_utf8_lossy(&printed);
    let digits = printed.split_once("PNGf").map_or("", |(_, digits)| digits);
    let pairs = (0..digits.len()).step_by(2).map_while(|at| digits.get(at..at + 2));
    Ok(pairs.map_while(|pair| u8::from_str_radix(pair, 16).ok()).collect())
}

fn from_windows() -> Result<Vec<u8>> {
    let printed = output("powershell.exe", &["-NoProfile", "-STA", "-Command", POWERSHELL_SCRIPT])?;
    let decoded = BASE64_STANDARD.decode(printed.trim_ascii());
    decoded.map_err(|why| ClipboardError::Failed("powershell.exe", io::Error::other(why)))
}

fn image_type(listing: &[u8]) -> Result<&'static str> {
    let listing = String::from_utf8_lossy(listing);
    let offered: Vec<&str> = listing.lines().map(str::trim).collect();
    TYPES.into_iter().find(|kind| offered.contains(kind)).ok_or_else(|| {
        let other = offered.iter().find(|kind| kind.starts_with("image/"));
        other.map_or(ClipboardError::NoImage, |kind| {
            ClipboardError::Format(querent_core::text::excerpt(kind))
        })
    })
}

/// What the program prints. They all fail on an empty clipboard, so that is no error here.
fn output(program: &'static str, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(std::env::temp_dir());
    let started = detached::quiet(&mut command).stdout(Stdio::piped()).spawn();
    let mut child = started.map_err(|why| match why.kind() {
        io::ErrorKind::NotFound => ClipboardError::NoProgram(program),
        _ => ClipboardError::Failed(program, why),
    })?;
    let (pipe, (sender, printed)) = (child.stdout.take().expect("it is piped"), channel());
    std::thread::spawn(move || {
        // Room for the hexadecimal form of an image that is just too large.
        let (mut bytes, limit) = (Vec::new(), 2 * limits::UPLOAD_BYTES as u64 + 64);
        sender.send(pipe.take(limit).read_to_end(&mut bytes).map(|_| bytes))
    });
    let printed = printed.recv_timeout(TIMEOUT);
    child.kill().or_log("end a clipboard program");
    child.wait().or_log("wait for a clipboard program");
    printed
        .map_err(|_| ClipboardError::TimedOut)?
        .map_err(|why| ClipboardError::Failed(program, why))
}
