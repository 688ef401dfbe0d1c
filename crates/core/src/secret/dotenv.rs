//! Setting one variable in a dotenv file, so that Node's `--env-file`, the `dotenv` package and
//! `python-dotenv` all read it back exactly. They agree on no escape, so none is ever written.

use std::ops::Range;
use std::path::Path;

use zeroize::Zeroizing;

use super::{SecretError, SecretValue};

const BYTE_ORDER_MARK: char = '\u{feff}';
/// A dotenv file's name ends with one of these, or has one after a dot.
const MARKS: [&str; 6] = ["env", "dotenv", "flaskenv", "renviron", "vars", "secrets"];
/// Endings of templates that are meant to be shared, and of files in other languages.
#[rustfmt::skip]
const OTHER_ENDINGS: [&str; 20] = [
    "example", "sample", "template", "dist", "js", "cjs", "mjs", "ts", "json", "yaml", "yml", "toml",
    "py", "php", "rb", "sh", "fish", "ps1", "md", "html",
];

pub struct Dotenv<'a> {
    text: &'a str,
    variables: Vec<Variable<'a>>,
}

struct Variable<'a> {
    name: &'a str,
    /// From the name to the end of the value, and so without `export` and a comment.
    span: Range<usize>,
    has_value: bool,
}

/// A line that is not understood could swallow the new one, or the file is of another kind.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("its line {0} is not of the form NAME=value")]
pub struct NotDotenv(usize);

/// Whether a shell and every reader take this as a variable's name.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Whether a path is named as dotenv files are. Content cannot tell: an empty `.bashrc`, or a Python
/// file of constants, reads as one too.
pub fn is_file_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.rsplit(['.', '-', '_']).next().unwrap_or_default();
    let is_marked =
        |part: &str| part.split(['-', '_']).next().is_some_and(|it| MARKS.contains(&it));
    MARKS.contains(&ending)
        || name.split('.').skip(1).any(is_marked) && !OTHER_ENDINGS.contains(&ending)
}

impl<'a> Dotenv<'a> {
    pub fn parse(text: &'a str) -> Result<Self, NotDotenv> {
        let (mut rest, mut variables) = (text.trim_start_matches(BYTE_ORDER_MARK), Vec::new());
        loop {
            rest = rest.trim_start();
            if rest.is_empty() {
                return Ok(Self { text, variables });
            }
            if !rest.starts_with('#') {
                rest = rest.strip_prefix("export ").map_or(rest, skip_blanks);
                let start = text.len() - rest.len();
                let variable = Variable::at(start, rest)
                    .ok_or_else(|| NotDotenv(text[..start].matches('\n').count() + 1))?;
                rest = &text[variable.span.end..];
                variables.push(variable);
            }
            rest = &rest[first_line(rest).len()..];
        }
    }

    pub fn has_value_for(&self, name: &str) -> bool {
        self.variables.iter().any(|it| it.name == name && it.has_value)
    }

    /// The file with every definition of `name` replaced, or else with one added.
    pub fn with(&self, name: &str, value: &SecretValue) -> Result<Zeroizing<String>, SecretError> {
        let value = value.checked()?;
        let quote = quote_for(value)?;
        let definition = [name, "=", quote, value, quote];
        let (mut parts, mut copied) = (Vec::new(), 0);
        for Variable { span, .. } in self.variables.iter().filter(|it| it.name == name) {
            parts.extend(self.kept(copied..span.start));
            parts.extend(definition);
            parts.extend(self.text[span.end..].starts_with('#').then_some(" "));
            copied = span.end;
        }
        if copied > 0 {
            parts.push(&self.text[copied..]);
        } else {
            parts.extend(self.kept(0..self.text.len()));
            let line_break = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
            let is_ended = self.text.is_empty() || self.text.ends_with('\n');
            parts.extend((!is_ended).then_some(line_break));
            parts.extend(definition.into_iter().chain([line_break]));
        }
        // Some readers take the mark for a part of the first name.
        if self.variables.first().is_none_or(|first| first.name == name) {
            parts[0] = parts[0].trim_start_matches(BYTE_ORDER_MARK);
        }
        Ok(Zeroizing::new(parts.concat()))
    }

    /// The text that stays before a new definition. Node takes the line after `NAME= ` for that
    /// name's value, so those blanks are left out.
    fn kept(&self, range: Range<usize>) -> [&'a str; 2] {
        let mut ends = self.variables.iter().map(|it| it.span.end);
        let end = ends.rfind(|end| (range.start + 1..=range.end).contains(end));
        match end.map(|end| (&self.text[range.start..end], &self.text[end..range.end])) {
            Some((before, after))
                if before.ends_with('=') && first_line(after).trim().is_empty() =>
            {
                [before, skip_blanks(after)]
            }
            _ => [&self.text[range], ""],
        }
    }
}

impl<'a> Variable<'a> {
    /// `text` is the file from `start` on.
    fn at(start: usize, text: &'a str) -> Option<Self> {
        let after_name =
            text.trim_start_matches(|c: char| c.is_alphanumeric() || "_.-".contains(c));
        let name = Some(&text[..text.len() - after_name.len()]).filter(|it| !it.is_empty())?;
        let (after, has_value) = match skip_blanks(after_name).strip_prefix('=') {
            // Docker takes a bare name from the environment.
            None => (after_name, false),
            Some(assigned) => match skip_blanks(assigned) {
                value if value.starts_with(['\'', '"', '`']) => {
                    let length = quoted_length(value)?;
                    (&value[length..], length > 2)
                }
                _ => {
                    let length = bare_length(first_line(assigned));
                    (&assigned[length..], length > 0)
                }
            },
        };
        let left = first_line(after).trim_start();
        let span = start..start + text.len() - after.len();
        (left.is_empty() || left.starts_with('#')).then_some(Self { name, span, has_value })
    }
}

/// With both quotes. It may span lines.
fn quoted_length(value: &str) -> Option<usize> {
    let quote = value.chars().next()?;
    let mut ends = value.match_indices(quote).skip(1).map(|(at, _)| at);
    ends.find(|at| !value[..*at].ends_with('\\')).map(|at| at + 1)
}

/// Up to a comment. A `#` with no space before it may be part of the old secret.
fn bare_length(line: &str) -> usize {
    let mut signs = line.match_indices('#').map(|(at, _)| at);
    let comment = signs.find(|at| line[..*at].ends_with([' ', '\t']));
    line[..comment.unwrap_or(line.len())].trim_end().len()
}

fn first_line(text: &str) -> &str {
    &text[..text.find(['\r', '\n']).unwrap_or(text.len())]
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

/// What to put around the value. The first two ways suit a shell's `source` too.
pub(super) fn quote_for(value: &str) -> Result<&'static str, SecretError> {
    if value.contains(['\r', '\n', '\u{2028}', '\u{2029}']) {
        return Err(SecretError::SeveralLines);
    }
    // python-dotenv expands this even between single quotes.
    if value.split_once("${").is_some_and(|(_, rest)| rest.contains('}')) {
        return Err(SecretError::Unquotable("the ${…} in it"));
    }
    let is_plain = value.chars().all(|c| c.is_ascii_alphanumeric() || "_-.,:/+=@%".contains(c));
    let is_space = |c: char| c.is_whitespace() || c == BYTE_ORDER_MARK;
    let can_be_bare = !value.contains('#')
        && !value.starts_with(['\'', '"', '`'])
        && value.trim_matches(is_space) == value;
    if is_plain {
        Ok("")
    } else if !value.contains('\'') && !value.contains(r"\\") && !value.ends_with('\\') {
        Ok("'")
    } else if !value.contains(['"', '\\']) {
        Ok("\"")
    } else if can_be_bare {
        Ok("")
    } else {
        Err(SecretError::Unquotable("its mix of quotes, backslashes, spaces and #"))
    }
}
