//! JSON's tokens, and those that models borrow from Python, JavaScript and Windows paths.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::syntax::{Result, SyntaxError};

const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: true,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub struct Tokens<'a> {
    text: &'a str,
    /// Where the last token starts and ends.
    start: usize,
    end: usize,
    /// Whether a string had a backslash that begins no escape, as in `C:\Users`.
    pub has_bare_backslash: bool,
    /// Whether the writer is known not to escape paths, so that `C:\new` holds no line break.
    has_bare_paths: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, has_bare_paths: bool) -> Self {
        Self { text, start: 0, end: 0, has_bare_backslash: false, has_bare_paths }
    }

    pub fn required(&mut self) -> Result<Token<'a>> {
        self.optional()?.ok_or(SyntaxError::CutOff)
    }

    pub fn optional(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            let mut scanner = Scanner::new(&self.text[self.end..], &OPTIONS);
            let scanned = scanner.scan();
            (self.start, self.end) =
                (self.end + scanner.token_start(), self.end + scanner.token_end());
            return match scanned {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => continue,
                Ok(Some(Token::String(_)))
                    if self.has_bare_paths && has_bare_drive(&self.text[self.start..self.end]) =>
                {
                    self.string().map(Some)
                }
                Ok(token) => Ok(token),
                Err(_) => self.foreign_token().map(Some),
            };
        }
    }

    /// Whether a bracket has opened, and none closes from the last token on.
    pub fn is_left_open(&self) -> bool {
        let (before, rest) = self.text.split_at(self.start);
        !rest.contains([']', '}']) && before.contains(['[', '{'])
    }

    /// An error at the last token. What stands there may tell the cause better than `why`.
    pub fn unexpected(&self, why: &'static str) -> SyntaxError {
        let (before, rest) = self.text.split_at(self.start);
        let why = match rest.chars().next().unwrap_or_default() {
            '+' if before.trim_end().ends_with(['"', '\'', '`']) => {
                "strings are joined with +, as in JavaScript; write one string"
            }
            '`' => "a JavaScript template has ${…} or a backslash; write a JSON string",
            '(' => "a list is in parentheses, as in Python; use square brackets",
            '#' => "a comment starts with #; remove it",
            '“' | '”' | '„' | '‘' | '’' => "a quotation mark is curly; use straight ones",
            '"' | '\'' if before.ends_with("\"\"") || before.ends_with("''") => {
                "a string has triple quotes, as in Python; write a JSON string"
            }
            _ => why,
        };
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        SyntaxError::Json { line: before.matches('\n').count() + 1, column, why }
    }

    /// A token that the scanner refused.
    fn foreign_token(&mut self) -> Result<Token<'a>> {
        let rest = &self.text[self.start..];
        let word = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        if rest.starts_with(['"', '\'', '`']) {
            self.string()
        } else if self.is_left_open() {
            Err(SyntaxError::CutOff)
        } else if word.is_empty() {
            Err(self.unexpected("this is no JSON value"))
        } else {
            self.end = self.start + word.len();
            Ok(Token::Word(word))
        }
    }

    /// A string that JSON's rules do not cover. If one backslash in it begins no escape, none is
    /// taken for one, so the person reads what was written.
    fn string(&mut self) -> Result<Token<'a>> {
        let rest = &self.text[self.start..];
        let quote = char::from(rest.as_bytes()[0]);
        let mut chars = rest.char_indices().skip(1);
        let (mut as_written, mut as_json) = (String::new(), String::from('"'));
        let length = loop {
            let (at, c) = chars.next().ok_or(SyntaxError::CutOff)?;
            let escaped = if c == '\\' { chars.next().map(|(_, next)| next) } else { None };
            match (c, escaped) {
                _ if c == quote => break at + 1,
                (c @ '"', _) | (_, Some(c @ ('"' | '\''))) => {
                    as_written.push(c);
                    as_json.push_str(if c == '"' { "\\\"" } else { "'" });
                }
                _ => {
                    as_written.extend([c].into_iter().chain(escaped));
                    as_json.extend([c].into_iter().chain(escaped));
                }
            }
        };
        self.end = self.start + length;
        let written = &rest[..length];
        if quote == '`' && (written.contains("${") || written.contains('\\')) {
            return Err(self.unexpected("this is no JSON string"));
        }
        as_json.push('"');
        match Scanner::new(&as_json, &OPTIONS).scan() {
            Ok(Some(Token::String(text))) if !(self.has_bare_paths && has_bare_drive(written)) => {
                Ok(Token::String(text.into_owned().into()))
            }
            _ => {
                self.has_bare_backslash = true;
                Ok(Token::String(as_written.into()))
            }
        }
    }
}

/// Whether a string, as written, has a drive such as `C:\` with a single backslash.
fn has_bare_drive(written: &str) -> bool {
    written.match_indices(r":\").any(|(at, colon)| {
        let before = written[..at].strip_suffix(|c: char| c.is_ascii_alphabetic());
        before.is_some_and(|before| !before.ends_with(char::is_alphanumeric))
            && !written[at + colon.len()..].starts_with('\\')
    })
}
