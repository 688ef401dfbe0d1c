//! What follows the options in a command's `--help`.

pub const EXIT_CODES: &str = "\n\nExit codes: 0 submitted, 1 failure, 2 bad input, 3 cancelled, \
4 timed out or still pending, 5 unavailable.";

pub fn examples(lines: &[&str]) -> String {
    let heading = if lines.len() == 1 { "Example" } else { "Examples" };
    format!("{heading}:\n  {}", lines.join("\n  "))
}
